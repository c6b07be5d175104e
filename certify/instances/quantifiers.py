"""Hypotheses about infinitely many values, and the forms of them that can be checked at one point."""

from collections.abc import Iterable, Mapping

from certify.instances.equations import linear_part
from certify.kernel.normal import polynomial, term_of
from certify.kernel.sorts import BINDERS, FINITE_KINDS, Sort
from certify.kernel.suprema import closed_form
from certify.kernel.terms import (
    TRUE,
    ZERO,
    Term,
    bind,
    conjunction,
    conjuncts,
    fresh,
    make,
    opened,
    parts,
    substitute,
    variable,
)


def variables_of(terms: Iterable[Term]) -> list[Term]:
    return sorted({var for term in terms for var in term.free}, key=lambda var: (var.name, var.digest))


def is_endless(formula: Term) -> bool:
    """Whether it is an `all` over infinitely many values, perhaps inside one over finitely many."""
    return formula.op == "all" and (formula.args[0].sort.kind not in FINITE_KINDS or is_endless(formula.args[2]))


def is_open(term: Term) -> bool:
    """Whether it has a binder over infinitely many values that the evaluator cannot remove."""
    if term.op == "sup" and (form := closed_form(term)):
        return is_open(form[1])
    return (term.op in BINDERS and term.args[0].sort.kind not in FINITE_KINDS) or (
        term.height > 0 and any(map(is_open, term.args))
    )


def checkable(hypotheses: Iterable[Term]) -> list[Term]:
    """The conjuncts, with an estimator's predicate or a closed form in the place of an `all` where there is one."""
    return [_as_estimator(part) or _as_supremum(part) or part for part in conjuncts(conjunction(hypotheses))]


def replaced(term: Term, new: Mapping[Term, Term]) -> Term:
    if term in new or not term.args or term.op in BINDERS:
        return new.get(term, term)
    return make(term.op, *[replaced(arg, new) for arg in term.args])


def _counterpart(pattern: Term, term: Term, var: Term) -> Term:
    """What stands in `term` where `var` first stands in `pattern`."""
    for inner, other in zip(pattern.args, term.args, strict=False):
        if var in inner.free:
            return _counterpart(inner, other, var)
    return term


def _as_supremum(formula: Term) -> Term | None:
    """A bound for every point of a ball as a bound on the supremum, where that has a closed form."""
    if not is_endless(formula):
        return None
    var, condition, body = opened(formula)
    body = _as_supremum(body) or body
    if body.op != "le" or var in body.args[1].free:
        return None
    supremum = bind("sup", var, condition, body.args[0])
    return make("le", supremum, body.args[1]) if closed_form(supremum) else None


def _as_estimator(formula: Term) -> Term | None:
    """The predicate for `minimises(b, ...)`, if its objective is penalised or constrained least squares."""
    if formula.op != "all" or formula.args[0].sort.kind != "vector" or formula.args[2].op != "le":
        return None
    var, condition, body = opened(formula)
    reached, objective = body.args
    point = _counterpart(objective, reached, var)
    norms = [part for part in parts(objective) if part.op == "norm2" and var in part.free]
    if point.sort != var.sort or len(norms) != 1 or substitute(objective, {var: point}) is not reached:
        return None
    design = linear_part(-norms[0].args[0], var)
    atoms = {norms[0]: variable("$loss"), **{make(op, var): variable(f"${op}") for op in ("norm1", "norm0")}}
    weights: dict[str, Term] = {}
    for monomial, value in polynomial(replaced(objective, atoms)).items():
        own = frozenset(item for item in monomial if item[0].free & {var, *atoms.values()})
        key = " ".join(f"{atom.name}^{power}" for atom, power in own)
        weights[key] = weights.get(key, ZERO) + term_of({monomial - own: value})
    weights.pop("", None)
    if design is None or "$loss^2" not in weights:
        return None
    response = substitute(norms[0].args[0], {var: make("zeros", *var.sort.dims)})
    unit = weights.pop("$loss^2") * design.sort.dims[0]
    if condition is TRUE and list(weights) in (["$norm1^1"], ["$norm0^1"]):
        ((key, weight),) = weights.items()
        op, penalty = ("lasso", weight / unit / 2) if key == "$norm1^1" else ("bic", weight / unit)
        return make(op, point, design, response, penalty)
    if weights:
        return None
    if condition is TRUE:
        return make("least_squares", point, design, response)
    for norm, op in (("norm1", "l1_ball"), ("norm0", "best_subset")):
        if condition.op == "le" and condition.args[0] is make(norm, var) and var not in condition.args[1].free:
            return make(op, point, design, response, condition.args[1])
    for kept in [part for part in parts(condition) if part.sort.kind == "subset" and part.op == "var"]:
        outside = make("diag", make("complement", kept)) @ var
        index = fresh(Sort("index", var.sort.dims), var, kept)
        inside = bind("all", index, make("in", index, make("support", var)), make("in", index, kept))
        if condition in (inside, make("eq", outside, make("zeros", *var.sort.dims))):
            return make("least_squares", point, design @ make("diag", kept), response)
    return None
