"""A claim's bound and constants as sympy expressions."""

from collections.abc import Callable
from typing import Any

import sympy

from certify.audit.constants import families
from certify.audit.records import ClaimRecord, Expression, Scope
from certify.kernel.errors import InputError
from certify.kernel.notation import HIDDEN, parse
from certify.kernel.printing import show
from certify.kernel.statement import Statement
from certify.kernel.terms import Term, subterms

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": sympy.Add, "mul": sympy.Mul, "pow": sympy.Pow, "neg": lambda x: -x, "div": lambda x, y: x / y,
    "sqrt": sympy.sqrt, "log": sympy.log, "exp": sympy.exp, "abs": sympy.Abs, "min": sympy.Min, "max": sympy.Max,
    "floor": sympy.floor, "ceil": sympy.ceiling, "factorial": sympy.factorial, "binomial": sympy.binomial,
    "e": lambda: sympy.E, "pi": lambda: sympy.pi,
}  # fmt: skip


def as_sympy(expression: Expression, context: Scope) -> Any:
    if not isinstance(expression, str):
        return sympy.sympify(expression, strict=True)
    if expression in context.definitions:
        return as_sympy(context.definitions[expression], context)
    statement = Statement.read("True", context.hypotheses, context.lines)
    return _converted(parse(expression, statement.names), statement, context)


def _converted(term: Term, statement: Statement, context: Scope) -> Any:
    """What sympy has no word for, such as a norm, becomes a symbol named as the module writes it."""
    for name, definition in context.definitions.items():
        if statement.names.get(name) is term and not isinstance(definition, str):
            return definition
    if term.value is not None:
        return sympy.Rational(int(term.value.p), int(term.value.q))
    if term.op in _OPERATIONS and all(arg.scalar for arg in term.args):
        return _OPERATIONS[term.op](*[_converted(arg, statement, context) for arg in term.args])
    return sympy.Symbol(show(term, statement.names))


def bound_of(claim: ClaimRecord) -> Any:
    if claim.declared_bound is not None:
        return as_sympy(claim.declared_bound, claim.context)
    if claim.quoted:
        raise InputError(f"{claim.id} is quoted in words, so it has no bound")
    statement = claim.statement
    comparisons = [term for term in subterms(statement.conclusion) if term.op in ("le", "lt")]
    if not comparisons:
        raise InputError(f"{claim.id} is not an inequality, so it has no bound")
    # In P(error <= bound) >= 1 - delta, the bound is inside the event.
    outer = comparisons[0]
    inner = [term for term in comparisons[1:] if outer.args[1].op == "P" and term is outer.args[1].args[0]]
    side = (inner or comparisons)[0].args[1]
    return _converted(side.args[1] if side.op == "mul" and side.args[0] is HIDDEN else side, statement, claim.context)


def constant_in_sympy(claim: ClaimRecord) -> Any:
    return None if claim.declared_constant is None else as_sympy(claim.declared_constant, claim.context)


def declared_constants(claim: ClaimRecord) -> dict[str, Any]:
    family = next((family for family in families([claim.root]) if claim in (family.root, *family.forms)), None)
    if family is None:
        return dict.fromkeys(("printed", "proved", "lower"))
    first = [form for form in family.printed if not form.label] + [form for form in family.forms[:1] if form.scaled]
    upper = [constant_in_sympy(form) for form in family.forms if form.declared_constant is not None and not form.fails]
    return {
        "printed": constant_in_sympy(first[0]) if first else None,
        "proved": min(upper, default=None),
        "lower": max((constant_in_sympy(probe) for probe in family.lower), default=None),
    }
