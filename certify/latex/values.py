"""Pieces of notation with their sorts, and the sizes that they must share."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

CONDITIONAL, OR, AND, NOT, RELATION, SUM, PRODUCT, SIGNED, POWER, ATOM = range(10)  # how tightly the text binds
SCALARS = ("real", "index")
_SIZE = re.compile("⟨([0-9]+)⟩")


@dataclass(frozen=True)
class Value:
    """A `row` has the text of the column that it is the transpose of. An `index` is also a number."""

    text: str
    kind: str = "real"
    sizes: tuple[int, ...] = ()
    level: int = ATOM

    @property
    def is_scalar(self) -> bool:
        return self.kind in SCALARS

    def at(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"

    def saying(self, text: str, level: int = ATOM) -> Value:
        """Another value of the same sort."""
        return Value(text, level=level) if self.is_scalar else replace(self, text=text, level=level)


def call(name: str, *operands: Value, kind: str = "real", sizes: tuple[int, ...] = ()) -> Value:
    return Value(f"{name}({', '.join(operand.text for operand in operands)})", kind, sizes)


def formula(text: str, level: int = RELATION) -> Value:
    return Value(text, "formula", level=level)


def joined(word: str, parts: Sequence[Value]) -> Value:
    if len(parts) == 1:
        return parts[0]
    level = AND if word == "and" else OR
    return formula(f" {word} ".join(part.at(level) for part in parts), level)


def size_text(size: int) -> str:
    """It stands in the text until the size has its name."""
    return f"⟨{size}⟩"


def sort_text(kind: str, sizes: Sequence[int]) -> str:
    return f"{kind}({', '.join(map(size_text, sizes))})" if sizes else kind


@dataclass
class Sizes:
    """Sizes that are found to be equal are merged. Two that have different names are left for the kernel to refuse."""

    merged_into: list[int] = field(default_factory=list)
    names: dict[int, str] = field(default_factory=dict)
    invented: list[str] = field(default_factory=list)

    def copy(self) -> Sizes:
        return Sizes(list(self.merged_into), dict(self.names), list(self.invented))

    def new(self, name: str | None = None) -> int:
        if name in self.names.values():
            return next(size for size, known in self.names.items() if known == name)
        self.merged_into.append(size := len(self.merged_into))
        if name:
            self.names[size] = name
        return size

    def root(self, size: int) -> int:
        while self.merged_into[size] != size:
            size = self.merged_into[size]
        return size

    def name(self, size: int) -> str | None:
        return self.names.get(self.root(size))

    def merge(self, *sizes: int) -> None:
        roots = sorted({self.root(size) for size in sizes}, key=lambda size: (size not in self.names, size))
        for other in roots[1:]:
            if other not in self.names:
                self.merged_into[other] = roots[0]

    def filled(self, text: str) -> str:
        """A size that nothing names is given a name of its own."""

        def named(found: re.Match[str]) -> str:
            if (root := self.root(int(found[1]))) not in self.names:
                self.invented.append(f"dim{len(self.invented) + 1}")
                self.names[root] = self.invented[-1]
            return self.names[root]

        return _SIZE.sub(named, text)
