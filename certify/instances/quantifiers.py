"""Hypotheses about infinitely many values, and the forms of them that can be checked at one point."""

from collections.abc import Iterable, Iterator

from certify.instances.equations import linear_part, replaced, solutions
from certify.kernel.normal import polynomial, term_of
from certify.kernel.operations import OPERATIONS, unfolded
from certify.kernel.sorts import BINDERS, FINITE_KINDS
from certify.kernel.suprema import closed_form
from certify.kernel.terms import (
    TRUE,
    ZERO,
    Term,
    bind,
    conjunction,
    conjuncts,
    make,
    opened,
    parts,
    substitute,
    variable,
)
from certify.kernel.vocabulary import compare
from certify.theories.records import SOLVERS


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
    return [_as_estimator(part) or _as_supremum(part) or part for part in _apart(conjunction(hypotheses))]


def _apart(formula: Term) -> Iterator[Term]:
    for part in conjuncts(formula):
        if part.op == "all" and part.args[0].sort.kind in FINITE_KINDS:
            # One quantifier for each law, moment or equation, one for the other random parts, and one for the rest.
            var, condition, body = opened(part)
            groups: dict[object, list[Term]] = {}
            for inner in conjuncts(body):
                groups.setdefault(inner if inner.probabilistic or inner.op == "eq" else inner.random, []).append(inner)
            yield from (bind("all", var, condition, conjunction(group)) for group in groups.values())
        else:
            yield part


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


def minimiser_of(formula: Term) -> Term | None:
    """The point b, if the formula says that f(b) ≤ f(t) for all t of some set."""
    if formula.op != "all" or formula.args[0].sort.kind in FINITE_KINDS or formula.args[2].op != "le":
        return None
    var, _, body = opened(formula)
    point = _counterpart(body.args[1], body.args[0], var)
    fitting = point.sort == var.sort and var not in point.free and point.free <= formula.free
    return point if fitting and substitute(body.args[1], {var: point}) is body.args[0] else None


def _regression(formula: Term) -> tuple[Term, Term, dict[str, Term]] | None:
    """For a minimiser of least squares: the design, the response, and each norm's weight or bound."""
    var, condition, body = opened(formula)
    losses = [
        part for part in parts(body.args[1]) if part.op == "norm2" and var in part.free and part.args[0] is not var
    ]
    if len(losses) != 1 or (design := linear_part(-losses[0].args[0], var)) is None:
        return None
    norms = {make(op, var): variable(f"${op}") for op in ("norm0", "norm1", "norm2")}
    atoms, weights = norms | {losses[0]: variable("$loss")}, dict[str, Term]()
    for monomial, value in polynomial(replaced(body.args[1], atoms)).items():
        if own := frozenset(item for item in monomial if item[0].free & {var, *atoms.values()}):
            key = " ".join(f"{atom.name}^{power}" for atom, power in own)
            weights[key] = weights.get(key, ZERO) + term_of({monomial - own: value})
    if (unit := weights.pop("$loss^2", None)) is None:
        return None
    weights = {key: weight / unit for key, weight in weights.items()}
    if condition.op == "le" and condition.args[0] in norms and var not in condition.args[1].free:
        weights[condition.args[0].op] = condition.args[1]
    elif kept := _support_allowed(condition, var):
        design = design @ make("diag", kept)
    elif var in condition.free:
        return None
    return design, substitute(losses[0].args[0], {var: make("zeros", *var.sort.dims)}), weights


def _support_allowed(condition: Term, var: Term) -> Term | None:
    for kept in [part for part in parts(condition) if part.sort.kind == "subset" and part.op == "var"]:
        outside = make("eq", make("diag", make("complement", kept)) @ var, make("zeros", *var.sort.dims))
        if condition in (outside, compare("<=", make("support", var), kept)):
            return kept
    return None


def _as_estimator(formula: Term) -> Term | None:
    """The predicate for `minimises(b, ...)`, if an estimator has its objective up to a factor."""
    point = minimiser_of(formula)
    if point is None or point.sort.kind != "vector" or (wanted := _regression(formula)) is None:
        return None
    design, response, weights = wanted
    parameters = [variable("$parameter")][: len(weights)]
    for op in [op for op in SOLVERS if len(OPERATIONS[op].forms[0]) == 4 + len(weights)]:
        own = _regression(conjuncts(unfolded(make(op, point, design, response, *parameters)) or TRUE)[-1])
        if own and own[2].keys() == weights.keys():
            values = [solutions(make("eq", own[2][key], weights[key]), *parameters)[0] for key in weights]
            return make(op, point, design, response, *values)
    return None
