"""Telling shapes that do not fit from a usual meaning that the notation lacks. Only the first is a verdict."""

from certify.kernel.terms import BINDERS, COMPARISONS, ESTIMATORS, ZERO, Term

_ON_ANY_SHAPE = COMPARISONS | ESTIMATORS | {"add", "div", "if", "list"}
_ON_NUMBERS_ONLY = frozenset(
    {"abs", "min", "max", "floor", "ceil", "log", "exp", "sqrt", "E", "subgaussian", "gaussian"}
)


def advice(op: str, args: tuple[Term, ...]) -> str:
    """What to write instead of `op(args)`, or nothing if the shapes are really at fault."""
    kinds = {arg.sort.kind for arg in args}
    if op in BINDERS or op == "finite" or kinds & {"formula", "function", "property"}:
        return "the notation has no such form"
    if op == "position":
        return "declare an index, as in `j: index(d)`"
    if kinds == {"subset"} and op in ("add", "neg", "lt"):
        return "write S | T, S & ~T or S <= T"
    if op in ("le", "lt") and "subset" not in kinds and (args[0].sort == args[1].sort or ZERO in args):
        return "compare the entries, as in all(u[j] >= 0 for j in index(d))"
    if op in _ON_NUMBERS_ONLY:
        return "apply it to the entries"
    if op in ("norm0", "norm1", "norm2") and kinds == {"matrix"}:
        return "the only norm of a matrix is norminf, its largest entry"
    if op not in _ON_ANY_SHAPE and any(map(is_plain_number, args)):
        return "a name is a real number unless it is declared, as in `u: vector(d)`"
    return ""


def is_plain_number(term: Term) -> bool:
    """A number in which no array takes part."""
    return term.scalar and not any(var.sort.all_dims() for var in term.free)
