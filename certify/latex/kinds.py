"""The kind of a term, as far as the kinds of its names are known."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from certify.kernel.meter import Budget
from certify.latex.syntax import INDEX_LETTERS, Node, label
from certify.latex.tokens import allowance

ARRAYS = ("vector", "row", "matrix")
FLIPPED = {"vector": "row", "row": "vector"}
# Custom settles only which of several factors is the array, and which of several letters is the random one.
CONSTANTS = frozenset(
    {*"cdkmnpqrstijCKLNT", "alpha", "gamma", "delta", "eta", "kappa", "lambda", "rho", "sigma", "tau"}
)


@dataclass
class Kinds:
    """`kinds` goes by label. `x_#` stands for x with any index as its subscript."""

    declared: Callable[[str], str | None]
    kinds: dict[str, str] = field(default_factory=dict)
    random: set[str] = field(default_factory=set)
    numbers: set[str] = field(default_factory=set)  # names that stand where only a number can
    capital_vectors: bool = False  # X, Y, Z, U, V and W are taken for vectors, where they could be matrices
    indices: set[str] = field(default_factory=lambda: set(INDEX_LETTERS))
    budget: Budget = field(default_factory=allowance)

    def known(self, name: str) -> str | None:
        return self.declared(name) or self.kinds.get(name)

    def key(self, node: Node) -> str:
        if node.op == "sub" and len(node.args) == 2 and node.args[1].is_name(*self.indices):
            return f"{label(node.args[0])}_#"
        return label(node)

    def own_kind(self, node: Node) -> str | None:
        """That of the whole spelling, as a name."""
        return self.known(label(node)) or self.kinds.get(self.key(node))

    def kind(self, node: Node) -> str | None:
        self.budget.spend()
        args = node.args
        match node.op:
            case "name":
                return self.known(node.text)
            case "transpose" | "sup" if args[0].text == "entries":
                return self.kind(args[0])
            case "relation" | "and":
                return "formula"
            case "Var" | "Cov":
                return "matrix" if self.kind(args[0]) == "vector" else self.kind(args[0])
            case "binder" if node.text in ("entries", "argmin", "argmax"):
                listed = "matrix" if self.kind(args[2]) == "row" else "vector"
                return listed if node.text == "entries" else self.known(node.binds[0])
            case "brackets" | "neg" | "divide" | "E" | "cases":
                return self.kind(args[0])
            case "add":
                return next((kind for kind in map(self.kind, args) if kind in ARRAYS), None) or self._all_real(args)
            case "transpose":
                return FLIPPED.get(kind := self.kind(args[0]) or "", kind or None)
            case "product":
                return self._product_kind(args)
            case "sub":
                return self.own_kind(node) or self._part_kind(node)
            case "sup":
                base = self.kind(args[0])
                if self.transposes(node):
                    return FLIPPED.get(base or "", base)
                return (
                    self.own_kind(node) or (base if base != "vector" else None) or ("real" if is_power(node) else None)
                )
            case "apply":
                return (
                    self.own_kind(node)
                    or self.kinds.get(f"{label(args[0])}()")
                    or ("real" if self.declared(label(args[0])) else None)
                )
            case "binder":
                return "subset" if node.text == "set" else self.kind(args[2]) if node.text == "sum" else "real"
            case "call" if node.text in ("sign", "raised_plus", "union", "intersection", "difference"):
                return self.kind(args[0])
            case "call":
                return {"support": "subset", "pinv": "matrix", "inv": "matrix", "diag": "matrix"}.get(node.text, "real")
        if node.is_number("1") and node.font in ("bold", "blackboard"):
            return "vector"
        return None if node.is_number("0") or node.op in ("table", "tuple") else "real"

    def transposes(self, node: Node) -> bool:
        """Whether `^T` is no power."""
        return node.op == "sup" and node.args[1].is_name("T", "t") and self.kind(node.args[0]) in ARRAYS

    def _all_real(self, nodes: Iterable[Node]) -> str | None:
        has_number = any(node.op == "number" and node.text != "0" and not node.font for node in nodes)
        return "real" if has_number or all(self.kind(node) == "real" for node in nodes) else None

    def _product_kind(self, factors: Sequence[Node]) -> str | None:
        kinds = [self.kind(factor) for factor in factors]
        arrays = [kind for kind in kinds if kind in ARRAYS]
        if not arrays:
            return None if None in kinds else "real"
        is_open = kinds[-1] is None and not self.is_constant(factors[-1])
        if arrays[-1] == "vector":
            dotted = arrays.count("vector") == 2 and "row" not in arrays
            return "real" if dotted or arrays.count("row") == arrays.count("vector") else "vector"
        return None if is_open else "row" if arrays.count("row") > arrays.count("vector") else "matrix"

    def _part_kind(self, node: Node) -> str | None:
        base, keys = self.kind(node.args[0]), node.args[1:]
        if base not in ("vector", "matrix", "row"):
            return None
        if all(self.is_set(key) for key in keys):
            return base
        is_index = [key.is_name(*self.indices) or self.kind(key) == "index" for key in keys]
        if base == "matrix" and len(keys) == 1 and is_index[0]:
            return "vector"
        return (
            "real"
            if (base == "matrix" and keys[0].op == "product") or (self.declared(label(node.args[0])) and all(is_index))
            else None
        )

    def is_set(self, node: Node) -> bool:
        return self.kind(node) == "subset"

    def is_constant(self, node: Node) -> bool:
        if node.op in ("brackets", "neg", "add", "product", "divide"):
            return all(self.kind(arg) == "real" or self.is_constant(arg) for arg in node.args)
        if node.op == "sup" and is_power(node):
            return self.is_constant(node.args[0])
        head = node.head
        return self.kind(node) not in ARRAYS and (
            label(node) in self.numbers or (head.text in CONSTANTS and head.font != "bold")
        )


def is_moment_norm(node: Node) -> bool:
    """`\\|X\\|_{L^p}` and `\\|X\\|_{\\psi_2}`."""
    if node.op != "norm" or len(node.args) != 2:
        return False
    return node.args[1].op in ("sub", "sup") and node.args[1].head.is_name("L", "psi", "Psi")


def is_power(node: Node) -> bool:
    base, exponent = node.args
    if base.head.is_name("e") or base.op not in ("name", "sub", "brackets"):
        return True
    is_numeric = exponent.op in ("number", "divide") and not exponent.is_number("0")
    return is_numeric and base.op != "brackets" and not node.head.text[:1].isupper()
