"""Rewriting a statement into one that can be evaluated at a point."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count

from certify.kernel.errors import InputError
from certify.kernel.normal import combination, polynomial, term_of, word_term
from certify.kernel.sorts import BINDERS, FINITE_KINDS, FORMULA, REAL, Sort
from certify.kernel.statement import Statement
from certify.kernel.suprema import closed_form
from certify.kernel.terms import (
    TRUE,
    ZERO,
    Term,
    bind,
    conjunction,
    conjuncts,
    fresh,
    instance,
    make,
    negate,
    opened,
    parts,
    substitute,
    variable,
)
from certify.kernel.vocabulary import entry


@dataclass(frozen=True, eq=False)
class Problem:
    """A special case of a statement, so that a point at which it fails is one at which the statement fails."""

    statement: Statement
    hypotheses: tuple[Term, ...]
    conclusion: Term
    variables: tuple[Term, ...]
    functions: dict[Term, Term]  # the family that stands for each function, property or formula
    sampled: tuple[Term, ...]  # what an outer `all` of the conclusion, or `any` of a hypothesis, binds


def problem_of(statement: Statement) -> Problem:
    if statement.hides_constant:
        raise InputError("a claim with <~ can be tried only with a number for its constant")
    functions = {var: _family(var) for var in statement.variables if var.sort.domain or var.sort == FORMULA}
    *given, conclusion = [substitute(part, functions) for part in (*statement.hypotheses, statement.conclusion)]
    names = (name for k in count(1) if (name := f"point{k}") not in statement.names)
    sampled = []
    while True:
        if conclusion.op == "or" and not conclusion.probabilistic:
            given += map(negate, conclusion.args[:-1])
            conclusion = conclusion.args[-1]
        elif unbounded := [part for part in conjuncts(conclusion) if is_endless(part)]:
            sampled.append(variable(next(names), unbounded[0].args[0].sort))
            condition, body = instance(unbounded[0], sampled[-1])
            others = [part for part in conjuncts(conclusion) if part is not unbounded[0]]
            given.append(condition)
            conclusion = conjunction([*others, body])
        else:
            break
    while existing := [part for part in conjuncts(conjunction(given)) if part.op == "any" and is_open(part)]:
        sampled.append(variable(next(names), existing[0].args[0].sort))
        given = [part for part in conjuncts(conjunction(given)) if part is not existing[0]]
        given += instance(existing[0], sampled[-1])
    hypotheses = tuple(as_estimator(part) or _as_supremum(part) or part for part in conjuncts(conjunction(given)))
    free = variables_of([*hypotheses, conclusion])
    declared = [var for var in statement.variables if var not in functions]
    variables = dict.fromkeys([*declared, *free, *variables_of(functions.values()), *sampled])
    return Problem(statement, hypotheses, conclusion, tuple(variables), functions, tuple(sampled))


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


def linear_part(vector: Term, var: Term) -> Term | None:
    """The matrix A of a vector that is A @ var plus something free of var."""
    summands = []
    for word, factor in combination(vector).items():
        weight = term_of(factor)
        if any(var in term.free for term in (weight, *word[:-1])) or (word[-1] is not var and var in word[-1].free):
            return None
        if word[-1] is var:
            summands.append(weight * (word_term(word[:-1]) if word[:-1] else make("eye", *var.sort.dims)))
    return make("add", *summands) if len(summands) > 1 else summands[0] if summands else None


def _family(var: Term) -> Term:
    """Linear functions, tables, half-lines and l1 balls, with new variables for their parameters."""

    def parameter(sort: Sort = REAL, name: str = "parameter") -> Term:
        return variable(f"{var.name}${name}", sort, var.random)

    domain = var.sort.domain
    if domain is None:
        return make("le", parameter(), ZERO)
    point, weights = fresh(domain), parameter(Sort("vector", domain.dims[-1:]), "weights")
    match domain.kind:
        case "index":
            value = entry(weights, point)
        case "subset":
            value = make("dot", make("ones", *domain.dims), make("diag", point) @ weights)
        case "vector":
            value = make("dot", weights, point) if var.sort.kind == "function" else make("norm1", point) - parameter()
        case "matrix":
            value = make("norm1", point @ weights) - parameter()
        case _:
            value = parameter(name="slope") * point + parameter()
    if var.sort.kind == "property":
        value = make("le", make("norm1", point), parameter()) if domain.kind == "vector" else make("le", value, ZERO)
    return bind("lambda", point, TRUE, value)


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


def as_estimator(formula: Term) -> Term | None:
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
