"""Suprema of linear forms over balls and the simplex, as dual norms and largest vertices."""

from certify.kernel.normal import canonical, polynomial, term_of
from certify.kernel.sorts import Sort
from certify.kernel.terms import TRUE, ZERO, Term, bind, fresh, make, opened, substitute
from certify.kernel.vocabulary import simplex

_DUAL = {"norm1": "norminf", "norm2": "norm2", "norminf": "norm1"}


def _uses(word: Term, var: Term) -> int:
    """How often `var` is a factor of a product; any other dependence counts as too often."""
    if word.op in ("dot", "matmul"):
        return sum(_uses(arg, var) for arg in word.args)
    return 1 if word is var else 2 * (var in word.free)


def closed_form(supremum: Term) -> tuple[Term, Term] | None:
    """When the supremum exists, and its value then. None if it is not of an affine form, or of a linear
    form's absolute value or square, over `norm(u) <= R` or `simplex(u)`."""
    if "closed_form" not in supremum.memo:
        supremum.memo["closed_form"] = _closed_form(supremum) if supremum.args[0].sort.kind == "vector" else None
    result: tuple[Term, Term] | None = supremum.memo["closed_form"]
    return result


def _closed_form(supremum: Term) -> tuple[Term, Term] | None:
    var, condition, body = opened(supremum)
    if body.op == "sup" and (inner := closed_form(body)) and canonical(inner[0]) is TRUE:
        body = inner[1]
    squared = body.op == "pow" and body.args[1].value == 2
    even = squared or body.op == "abs"
    form = polynomial(body.args[0] if even else body)
    degrees = {monomial: sum(_uses(atom, var) * k for atom, k in monomial) for monomial in form}
    if not set(degrees.values()) <= ({1} if even else {0, 1}):
        return None
    offset, linear = (term_of({m: value for m, value in form.items() if degrees[m] == k}) for k in (0, 1))
    index = fresh(Sort("index", var.sort.dims), supremum, var)
    vertex = {var: make("unit", index)}
    if condition is simplex(var):
        return TRUE, bind("sup", index, TRUE, substitute(body, vertex))
    if condition.op != "le" or condition.args[0].op not in _DUAL:
        return None
    norm, radius = condition.args
    if norm.args[0] is not var or var in radius.free:
        return None
    peak = radius * make(_DUAL[norm.op], bind("entries", index, TRUE, substitute(linear, vertex)))
    return make("le", ZERO, radius), peak**2 if squared else offset + peak
