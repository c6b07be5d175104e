"""Comparing a claim of a module with the line of the document that it transcribes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from pathlib import Path

from certify.kernel.errors import InputError
from certify.kernel.macros import Macro
from certify.kernel.normal import canonical
from certify.kernel.notation import parse
from certify.kernel.sorts import COMPARISONS, FORMULA
from certify.kernel.statement import Statement
from certify.kernel.terms import Term, conjuncts
from certify.latex.displays import links
from certify.latex.document import Document, Piece
from certify.latex.habits import Habits, Usage
from certify.latex.question import typeset
from certify.latex.spellings import EIGENVALUES
from certify.latex.syntax import Node, conjunction, label, relation
from certify.latex.tokens import Unreadable
from certify.latex.translation import Translation

_MOST_RENAMINGS, _MOST_UNRELATED = 60, 2
_LIKELY = re.compile(r"(prob\w*\.?|w\.p\.)[^.]{0,30}1 ?[-−] ?(\\delta|δ)")
_NEARBY = 12  # lines, within which the words "with probability" belong to a display
Renaming = Mapping[str, str]


class Transcribed:
    """A document whose formulas are looked up by their lines."""

    def __init__(self, path: Path) -> None:
        document = Document(path, follow=False)
        self._lines = document.source.text.split("\n")
        self._formulas = [piece for piece in document.pieces if piece.kind in ("inline", "display") and piece.tokens]

    def _at(self, line: int, reach: int = 0) -> list[Piece]:
        return [piece for piece in self._formulas if piece.token.line - reach <= line <= piece.tokens[-1].line + reach]

    def line(self, line: int) -> str:
        """The whole of a display, if the line is part of one."""
        displays = [piece.text for piece in self._at(line) if piece.kind == "display"]
        return "\n".join(displays or self._lines[max(line - 1, 0) : line]).strip()

    def compare(self, statement: Statement, line: int) -> tuple[bool, str]:
        """Whether the two sides of each relation have the same normal forms, and a remark on that."""
        is_likely = bool(_LIKELY.search(" ".join(self._lines[max(line - _NEARBY, 0) : line + _NEARBY])))
        usage = Usage()
        for piece in self._at(line, _NEARBY // 2):
            with suppress(Unreadable):
                usage.survey(typeset(piece.tokens))
        comparison = _Comparison(statement, is_likely, {letter for letter, _ in usage.values})
        formulas = [formula for piece in self._at(line) for formula in comparison.formulas(piece)]
        obstacle = "the line holds no formula"
        for unrelated in range(_MOST_UNRELATED + 1):
            for formula in formulas:
                for renaming in islice(comparison.renamings(formula, unrelated), _MOST_RENAMINGS):
                    if comparison.agrees(formula, renaming):
                        changed = ", ".join(f"{old} as {new}" for old, new in renaming.items() if old != new)
                        return True, f"it takes {changed}" * bool(changed)
            obstacle = comparison.obstacle() if not unrelated and self._at(line) else obstacle
        return False, obstacle


class _Comparison:
    def __init__(self, statement: Statement, is_likely: bool, letters_nearby: set[str]) -> None:
        self.statement, self.names, self.letters_nearby = statement, statement.names, letters_nearby
        self.scope = Translation(lenient=True)
        self.scope.adopt(self.names, set(self.names))
        self.targets = [statement.conclusion]
        if (
            is_likely
            and re.fullmatch(r"P\(.*\) >= 1 - delta", statement.claim)
            and statement.conclusion.args[1].op == "P"
        ):
            self.targets.append(statement.conclusion.args[1].args[0])
        self.own = [name for name in self.names if self._is_in_claim(name)]
        self.readings: list[str] = []
        self.errors: list[str] = []

    def _is_in_claim(self, name: str) -> bool:
        entry = self.names[name]
        is_free = isinstance(entry, Term) and entry in self.statement.conclusion.free
        return is_free or bool(re.search(rf"\b{name}\b", self.statement.claim))

    def formulas(self, piece: Piece) -> Iterator[Node]:
        """Each link, each whole chain, and the parts of each implication."""
        try:
            items = typeset(piece.tokens)
            found = links(items, Habits(self.scope.kind_of, Usage().survey(items), infers_functions=True))
        except Unreadable as error:
            self.errors.append(error.reason)
            return
        chains: dict[int, list[Node]] = {}
        for link in found:
            if isinstance(link.formula, Unreadable):
                self.errors.append(link.formula.reason)
                continue
            link.formula = _with_balls_as_norms(link.formula)
            chains.setdefault(link.chain, []).append(link.formula)
            yield link.formula
            if link.formula.op in ("implies", "iff"):
                yield from (part for side in link.formula.args for part in (side, *side.args * (side.op == "and")))
        for first, *rest in chains.values():
            yield from [conjunction([first, *rest])] * bool(rest)
            if rest and first.text == "=" and rest[0].op == "relation":  # a = b <= c speaks of a
                yield rest[0].with_args(first.args[0], rest[0].args[1])

    def renamings(self, formula: Node, unrelated: int) -> Iterator[Renaming]:
        """A letter may lose a star or a label, as θ̂ᴸ does in theta_hat. So many may have another name altogether.

        That is never a letter which the module has, nor the name of one that the document uses nearby.
        """
        spelled = list(dict.fromkeys(map(label, self._atoms(formula, frozenset()))))
        akin = {name: self._akin(name) for name in spelled}
        others = [name for name in self.own if not isinstance(self.names[name], Macro)] * (unrelated > 0)
        others = [name for name in others if name not in self.letters_nearby]
        options = [akin[name] + others * (not self.scope.find(name)) for name in spelled]
        for chosen in islice(product(*map(dict.fromkeys, options)), 20_000):
            strangers = sum(new not in akin[old] for old, new in zip(spelled, chosen, strict=True))
            if strangers == unrelated and _keeps_apart(spelled, chosen):
                yield dict(zip(spelled, chosen, strict=True))

    def _akin(self, name: str) -> list[str]:
        if known := self.scope.find(name):
            return [known.name]
        words = name.replace("epsilon", "eps").split("_")
        shorter = ["_".join(words[:count]) for count in range(len(words), 0, -1)]
        shorter = [old for old in shorter if "at" in words or {*_core(old), "star"} >= {*_core("_".join(words))}]
        found = [new for old in shorter for new in self.names if new.lower() == old.lower()]
        return found[:2] or [name] * (name in ("e", "pi", "I"))

    def _atoms(self, node: Node, bound: frozenset[str]) -> Iterator[Node]:
        if self._is_atom(node, bound):
            yield node
        elif node.op not in ("law", "space") and not (node.op == "name" or node.op == "label"):
            for arg in self._operands(node):
                yield from self._atoms(arg, bound | set(node.binds))

    def _operands(self, node: Node) -> Sequence[Node]:
        if node.op == "norm" or (node.op == "sup" and node.args[1].is_name("T", "c")):
            return node.args[:1]
        if node.op == "relation" and node.text == "∼":
            return node.args[0], *node.args[1].args[1:]
        if node.op == "sub":
            return [arg for arg in node.args if arg is node.args[0] or not self._is_index(arg)]
        return node.args[node.op == "apply" :]

    def _is_index(self, key: Node) -> bool:
        return key.is_name(*self.scope.uses.indices) or (key.op == "product" and all(map(self._is_index, key.args)))

    def _is_atom(self, node: Node, bound: frozenset[str]) -> bool:
        """One quantity, as opposed to a part of an array or the value of a known function."""
        if node.head.op != "name" or node.head.text in bound:
            return False
        if node.op == "apply":
            return label(node.args[0]) not in EIGENVALUES and self.scope.kind_of(label(node.args[0])) != "function"
        if node.op == "sub":
            selects = [
                self._is_index(key) or key.head.text in bound or key.head.text[:1] == "S" for key in node.args[1:]
            ]
            return not (all(selects) or node.head.is_name("I"))
        return node.op == "name" or (node.op == "sup" and node.args[1].op == "tuple")

    def _renamed(self, node: Node, renaming: Renaming, bound: frozenset[str] = frozenset()) -> Node:
        if self._is_atom(node, bound):
            return (
                Node("name", node.token, text=renaming.get(label(node), label(node)))
                if label(node) in renaming
                else node
            )
        if node.op == "norm" and node.args[1:] and label(node.args[1]) == "inf":  # the notation's, on a matrix too
            node = node.with_args(node.args[0], replace(node.args[1], text="max"))
        operands = self._operands(node)
        inner = bound | set(node.binds)
        if node.op == "relation" and node.text == "∼":
            law = node.args[1].with_args(
                *node.args[1].args[:1], *(self._renamed(arg, renaming, inner) for arg in operands[1:])
            )
            return node.with_args(self._renamed(operands[0], renaming, inner), law)
        return node.with_args(*(self._renamed(arg, renaming, inner) if arg in operands else arg for arg in node.args))

    def agrees(self, formula: Node, renaming: Renaming) -> bool:
        renamed = self._renamed(formula, renaming)
        for is_quantified in (False, True)[: 1 + any(target.op == "all" for target in self.targets)]:
            scope = self.scope.copy()
            try:
                scope.study([renamed])
                text = scope.sizes.filled(scope.hypothesis(renamed, ()) if is_quantified else scope.text(renamed))
                term = parse(text, self.names, FORMULA)
                self.readings.append(text)
                with suppress(InputError):
                    if any(_same(term, target) for target in self.targets):
                        return True
            except InputError as error:
                self.errors.append(
                    error.reason if isinstance(error, Unreadable) else str(error).partition(" (column")[0]
                )
        return False

    def obstacle(self) -> str:
        if self.readings:
            words = set(re.findall(r"\w+|\S", self.statement.claim))
            nearest = max(self.readings, key=lambda text: len(words & set(re.findall(r"\w+|\S", text))))
            return f"the nearest reading is {nearest}"
        return self.errors[0] if self.errors else "its letters are not the module's names"


def _with_balls_as_norms(node: Node) -> Node:
    """The notation has no sets of vectors. `u \\in \\mathcal{B}_p(r)` bounds a norm, by 1 if no radius is given."""
    node = node.with_args(*map(_with_balls_as_norms, node.args))
    if node.op != "relation" or node.text != "∈" or not (node.args[1].head.is_name("B") and node.args[1].head.font):
        return node
    ball, *radius = node.args[1].args if node.args[1].op == "apply" else node.args[1:]
    ball = ball.args[0] if ball.op == "sup" else ball
    if ball.op != "sub":
        return node
    norm = Node("norm", node.token, (node.args[0], *ball.args[1:]))
    return relation("<=", norm, radius[0] if radius else Node("number", node.token, text="1"))


def _keeps_apart(spelled: Sequence[str], chosen: Sequence[str]) -> bool:
    """Two spellings may share a name if they differ in a label, but not in an accent or a star."""
    first: dict[str, str] = {}
    return all(_core(first.setdefault(new, old)) == _core(old) for old, new in zip(spelled, chosen, strict=True))


def _core(name: str) -> list[str]:
    stem, *marks = name.split("_")
    return [stem, *(mark for mark in marks if mark in ("hat", "tilde", "bar", "star", "prime"))]


def _same(read: Term, written: Term) -> bool:
    """Side by side, since two identities have one normal form whatever they say."""
    if read.op == written.op and read.op in COMPARISONS:
        sides, others = ([canonical(side) for side in term.args] for term in (read, written))
        return sides == others or (read.op in ("eq", "ne") and sides == others[::-1])
    if read.op == written.op == "and":
        return all(any(_same(a, b) for a in conjuncts(read)) for b in conjuncts(written))
    return canonical(read) is canonical(written) and canonical(read).op not in ("true", "false")
