"""A claim's bound and constants as sympy expressions."""

from collections.abc import Callable
from typing import Any

import sympy

from certify.audit.records import ClaimRecord, Expression, Scope
from certify.audit.wording import written_with_greater
from certify.kernel.errors import InputError
from certify.kernel.macros import Names
from certify.kernel.normal import canonical
from certify.kernel.notation import HIDDEN, parse
from certify.kernel.printing import show
from certify.kernel.terms import Term
from certify.spelling import as_notation

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": sympy.Add, "mul": sympy.Mul, "pow": sympy.Pow, "neg": lambda x: -x, "div": lambda x, y: x / y,
    "sqrt": sympy.sqrt, "log": sympy.log, "exp": sympy.exp, "abs": sympy.Abs, "min": sympy.Min, "max": sympy.Max,
    "floor": sympy.floor, "ceil": sympy.ceiling, "factorial": sympy.factorial, "binomial": sympy.binomial,
    "e": lambda: sympy.E, "pi": lambda: sympy.pi,
}  # fmt: skip


def _converted(term: Term, leaf: Callable[[Term], Any], known: dict[Term, Any]) -> Any:
    """What sympy has no word for, such as a norm, is left to `leaf`."""
    if term in known:
        return known[term]
    if term.value is not None:
        return sympy.Rational(int(term.value.p), int(term.value.q))
    if term.op in _OPERATIONS and all(arg.scalar for arg in term.args):
        return _OPERATIONS[term.op](*[_converted(arg, leaf, known) for arg in term.args])
    return leaf(term)


def _in_sympy(term: Term, names: Names, context: Scope) -> Any:
    """With the module's own sympy objects where it has spliced them in, and its names for the rest."""
    spliced = {names.get(name): value for name, value in context.definitions.items() if not isinstance(value, str)}
    known = {entry: value for entry, value in spliced.items() if isinstance(entry, Term)}
    return _converted(term, lambda part: sympy.Symbol(show(part, names)), known)


def as_sympy(expression: Expression, context: Scope) -> Any:
    if not isinstance(expression, str):
        return sympy.sympify(expression, strict=True)
    names = context.read("True").names
    return _in_sympy(parse(expression, names), names, context)


def constant_in_sympy(claim: ClaimRecord) -> Any:
    return None if claim.declared_constant is None else as_sympy(claim.declared_constant, claim.context)


def alike(first: Term, second: Term) -> bool:
    """Whether two terms differ only in their algebra, for positive values. No verdict rests on this."""
    if canonical(first) is canonical(second):
        return True
    if first.free != second.free:
        return False
    if first.op == second.op and len(first.args) == len(second.args) > 0 and all(map(alike, first.args, second.args)):
        return True
    if not (first.scalar and second.scalar):
        return False
    symbols: dict[Term, Any] = {}

    def leaf(part: Term) -> Any:
        return symbols.setdefault(canonical(part), sympy.Dummy(positive=True))

    difference = _converted(first, leaf, {}) - _converted(second, leaf, {})
    return bool(sympy.expand(sympy.powdenest(difference, force=True), force=True) == 0)


def _bounds_in(formula: Term, text: str) -> list[Term]:
    """In P(error <= bound) >= 1 - delta, the bound is inside the event. Of an implication, it is in the consequent."""
    if formula.op in ("and", "or", "all"):
        parts = formula.args if formula.op == "and" else formula.args[-1:]
        return [bound for part in parts for bound in _bounds_in(part, text)]
    if formula.op not in ("le", "lt"):
        return []
    left, right = formula.args
    if right.op == "P" and not left.probabilistic:
        return _bounds_in(right.args[0], text)
    return [left if HIDDEN not in right.free and written_with_greater(formula, text) else right]


def bound_of(claim: ClaimRecord) -> Any:
    """Read from the claim. One that the module gives must be the same, and is returned in the module's symbols."""
    if claim.quoted:
        raise InputError(f"{claim.id} is quoted in words, so it has no bound")
    forms = [claim.context.read(text) for text in (claim.text, claim.scaled) if text]
    bounds = [bound for form in forms for bound in _bounds_in(form.conclusion, form.claim) if bound.scalar]
    bounds.sort(key=lambda bound: HIDDEN not in bound.free)
    bounds = [bound.args[1] if bound.op == "mul" and bound.args[0] is HIDDEN else bound for bound in bounds]
    if not bounds:
        raise InputError(f"{claim.id} bounds no quantity, so it has no bound")
    names = forms[0].names
    if claim.declared_bound is None:
        return _in_sympy(bounds[0], names, claim.context)
    declared = parse(as_notation(claim.declared_bound), names)
    if not any(alike(declared, bound) for bound in bounds):
        raise InputError(f"`bound` is {claim.declared_bound}, but the claim's bound is {show(bounds[0], names)}")
    return as_sympy(claim.declared_bound, claim.context)
