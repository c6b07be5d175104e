"""Which undeclared letters are random."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from certify.latex.kinds import ARRAYS, CONSTANTS, Kinds, is_moment_norm
from certify.latex.syntax import OVER_OUTCOMES, Node, conjuncts, free_names
from certify.latex.tokens import two_readings

_FIXED = CONSTANTS | {"a", "b", "e", "B", "M", "mu", "nu", "beta", "theta", "pi", "epsilon", "I", "Sigma"}


def find_random(kinds: Kinds, formulas: Sequence[Node], is_random: Callable[[str], bool | None]) -> None:
    """Each mean or probability needs something random. What also stands outside all of them is fixed."""
    means = [node for formula in formulas for node in formula.walk() if is_over_outcomes(node)]
    outside: set[str] = set()
    for formula in formulas:
        for link in conjuncts(formula):
            if any(map(is_over_outcomes, link.walk())) and link.text not in (":=", "=:"):
                outside |= outside_means(link)
    binders = [node for formula in formulas for node in formula.walk() if node.binds]
    doubtful: dict[str, Node] = {}
    for mean in sorted(means, key=lambda node: len(free_names(node))):
        law = mean.args[-1]
        operands = mean.args[:1] if mean.op in ("norm", "relation") else mean.args
        symbols = [symbol for operand in operands if operand.op != "law" for symbol in _symbols(operand)]
        bound = {name for node in binders if any(part is mean for part in node.walk()) for name in node.binds}
        names = {symbol.head.text for symbol in symbols} & free_names(mean) - bound
        has_one = any(is_random(name) or name in kinds.random for name in names)
        open_names = {name for name in names if is_random(name) is None and not (name == "e" and not kinds.known("e"))}
        named = free_names(law) & open_names if law.op == "law" else set()
        if named and (law.font == "drawn" or not named & {"theta", "mu", "beta", "p", "n", "t", "k"}):
            kinds.random |= named
            continue
        free = open_names - outside
        arrays = {s.head.text for s in symbols if s.op == "sub" or kinds.kind(s) in ARRAYS}
        first = {name for name in free if _is_random_by_custom(name, name in arrays) or kinds.known(name) == "formula"}
        matrices = {name for name in first if kinds.known(name) == "matrix"}
        first -= matrices if has_one or first - matrices else set()
        if not (first or has_one):
            customary = {name for name in open_names if _is_random_by_custom(name, name in arrays)}
            first = (
                free - _FIXED or {"epsilon"} & free or customary or free & arrays or (free if len(free) == 1 else set())
            ) | (free & arrays & {"sigma"})
        kinds.random |= first
        doubtful |= dict.fromkeys((open_names & outside & set("XYZ")) - arrays, mean)
    for name in sorted(doubtful.keys() - kinds.random):
        raise two_readings(f"a random {name}", "a fixed one", doubtful[name].token, f"declare {name}")


def _is_random_by_custom(name: str, is_array: bool) -> bool:
    stem, _, marks = name.partition("_")
    if "hat" in marks or stem == "xi":
        return True
    return (stem == "epsilon" and is_array) or (len(stem) == 1 and stem.isupper() and stem not in _FIXED)


def is_over_outcomes(node: Node) -> bool:
    return node.op in OVER_OUTCOMES or is_moment_norm(node) or (node.op == "relation" and node.text == "∼")


def _symbols(node: Node) -> Iterable[Node]:
    """The letters that stand for quantities, and not those in their subscripts."""
    if node.op in ("name", "sub") and node.head.op == "name":
        yield node
    elif node.op != "law":
        for arg in node.args[:1] if node.op in ("norm", "sub") else node.args[2:] if node.op == "binder" else node.args:
            if not (
                node.op == "apply"
                and arg is node.args[0]
                and "hat" not in arg.head.text
                and node.args[1].text not in CONSTANTS
            ):
                yield from _symbols(arg) if not (node.op == "sup" and arg.is_name("T", "c")) else ()


def outside_means(node: Node) -> set[str]:
    if node.op in OVER_OUTCOMES or is_moment_norm(node):
        return set()
    if node.op == "relation" and node.text == "∼":
        return set()
    if node.op in ("name", "sub") and node.head.op == "name":
        return {node.head.text}
    return set().union(*map(outside_means, node.args[2:] if node.op == "binder" else node.args)) - set(node.binds)
