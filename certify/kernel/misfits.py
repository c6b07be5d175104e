"""Telling shapes that do not fit from a usual meaning that the notation lacks. Only the first is a verdict."""

from certify.kernel.sorts import COMPARISONS, ESTIMATORS
from certify.kernel.terms import ZERO, Term

_NORMS = frozenset({"norm0", "norm1", "norm2", "norminf"})
_ON_ARRAYS = _NORMS | {"matmul", "dot", "transpose", "lambda_min", "rank", "pinv", "proj", "card", "support"}
# Where one of these fails in any other way than those below, no convention gives it a meaning.
_STRICT = _NORMS | COMPARISONS | ESTIMATORS | {"add", "matmul", "dot", "lambda_min", "union", "intersection", "in"}


def advice(op: str, args: tuple[Term, ...]) -> str:
    """What to write instead of `op(args)`, or nothing if the shapes are really at fault."""
    kinds = {arg.sort.kind for arg in args}
    if op in _ON_ARRAYS and any(map(is_plain_number, args)):
        return "a name is a real number unless it is declared, as in `u: vector(d)`"
    if op == "position" or (op == "in" and args[0].sort.kind != "index"):
        return "declare an index, as in `j: index(d)`"
    if kinds == {"subset"} and op in ("add", "neg", "lt"):
        return "write S | T, S & ~T or S <= T"
    if op in ("le", "lt") and kinds & {"vector", "matrix"} and (args[0].sort == args[1].sort or ZERO in args):
        return "compare the entries, as in all(u[j] >= 0 for j in index(d))"
    if op in _NORMS and kinds == {"matrix"}:
        return "the only norm of a matrix is norminf, its largest entry"
    if op == "dot" and "matrix" in kinds:
        return "write X @ v for a product with a matrix"
    if op not in _STRICT or kinds & {"formula", "function", "property"}:
        return "the notation has no such form"
    return ""


def is_plain_number(term: Term) -> bool:
    """A number in which no array takes part."""
    return term.scalar and not any(var.sort.all_dims() for var in term.free)
