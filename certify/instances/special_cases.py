"""Rewriting a statement into one that can be evaluated at a point."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

from certify.instances.quantifiers import checkable, is_endless, is_open, variables_of
from certify.kernel.errors import InputError
from certify.kernel.sorts import FORMULA, REAL, Sort
from certify.kernel.statement import Statement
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
    substitute,
    variable,
)
from certify.kernel.vocabulary import entry


@dataclass(frozen=True, eq=False)
class SpecialCase:
    """A point at which it fails is one at which the statement fails."""

    statement: Statement
    hypotheses: tuple[Term, ...]
    conclusion: Term
    variables: tuple[Term, ...]
    functions: dict[Term, Term]  # the family that stands for each function, property or formula
    sampled: tuple[Term, ...]  # what an outer `all` of the conclusion, or `any` of a hypothesis, binds


def special_case(statement: Statement) -> SpecialCase:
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
    hypotheses = tuple(checkable(given))
    free = variables_of([*hypotheses, conclusion])
    declared = [var for var in statement.variables if var not in functions]
    variables = dict.fromkeys([*declared, *free, *variables_of(functions.values()), *sampled])
    return SpecialCase(statement, hypotheses, conclusion, tuple(variables), functions, tuple(sampled))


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


def by_hypotheses(statements: Iterable[Statement]) -> list[list[SpecialCase]]:
    """The statements in groups that can share their instances."""
    groups: dict[frozenset[Term], list[SpecialCase]] = {}
    for claim in map(special_case, dict.fromkeys(statements)):
        groups.setdefault(frozenset(claim.hypotheses), []).append(claim)
    return list(groups.values())
