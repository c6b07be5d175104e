"""When a term has a value.

Inside proofs every function is total: 1/0 is 0, and the other undefined terms have values of which no axiom
speaks. A claim is proved together with the conditions here, so it never rests on such a value.
"""

from certify.kernel.errors import TooLarge
from certify.kernel.sorts import BINDERS, MAY_DIVERGE
from certify.kernel.terms import (
    FALSE,
    MAX_SIZE,
    TRUE,
    ZERO,
    Term,
    bind,
    conjunction,
    conjuncts,
    disjunction,
    implies,
    make,
    negate,
    opened,
)


def _compared(op: str, left: Term, right: Term) -> Term:
    if left.value is None or right.value is None:
        return make(op, left, right)
    gap = right.value - left.value
    return TRUE if {"lt": gap > 0, "le": gap >= 0, "ne": gap != 0}[op] else FALSE


def _whole(term: Term) -> Term:
    if term.value is not None:
        return TRUE if term.value.q == 1 else FALSE
    return TRUE if term.whole else make("eq", make("floor", term), term)


def _power(base: Term, exponent: Term) -> Term:
    if base.op == "e":
        return TRUE
    if _whole(exponent) is TRUE:
        return disjunction([_compared("ne", base, ZERO), _compared("le", ZERO, exponent)])
    return disjunction(
        [
            _compared("lt", ZERO, base),
            conjunction([_compared("le", ZERO, base), _compared("le", ZERO, exponent)]),
            conjunction([_compared("lt", base, ZERO), _whole(exponent)]),
        ]
    )


def own_condition(term: Term) -> Term:
    """What the outermost operation asks of its operands."""
    args = term.args
    match term.op:
        case "div":
            return _compared("ne", args[1], ZERO)
        case "log":
            return _compared("lt", ZERO, args[0])
        case "sqrt":
            return _compared("le", ZERO, args[0])
        case "pow":
            return _power(*args)
        case "factorial" | "binomial":
            return conjunction([_compared("le", ZERO, args[0]), *map(_whole, args)])
        case "lambda_min":
            return make("eq", args[0], make("transpose", args[0]))
    return make("finite", term) if term.op in MAY_DIVERGE else TRUE


def _for_all(var: Term, condition: Term, formula: Term) -> Term:
    """One quantifier for each conjunct, so that each can be proved and cited by itself."""
    return conjunction(bind("all", var, condition, part) for part in conjuncts(formula))


def defined(term: Term) -> Term:
    """The condition under which a term, or each side of a formula, has a value. `and` and `or` read lazily."""
    if "defined" in term.memo:
        cached: Term = term.memo["defined"]
        return cached
    op, args = term.op, term.args
    if op in BINDERS:
        var, condition, body = opened(term)
        parts = [_for_all(var, TRUE, defined(condition)), _for_all(var, condition, defined(body))]
    elif op == "if":
        parts = [
            defined(args[0]),
            implies(args[0], defined(args[1])),
            implies(negate(args[0]), defined(args[2])),
        ]
    elif op in ("and", "or"):
        settled = [negate(arg) if op == "and" else arg for arg in args]
        needs = [(at, defined(arg)) for at, arg in enumerate(args) if defined(arg) is not TRUE]
        if sum(at for at, _ in needs) > MAX_SIZE:
            raise TooLarge(f"the conditions of definedness have more than {MAX_SIZE:,} parts")
        parts = [disjunction([*settled[:at], need]) for at, need in needs]
    elif op == "finite":
        parts = [part for part in conjuncts(defined(args[0])) if part is not term]
    else:
        parts = [defined(arg) for arg in args]
    term.memo["defined"] = result = conjunction([*parts, own_condition(term)])
    return result


def meaning(formula: Term) -> Term:
    """The formula is true, and what makes it true is defined."""
    if formula.op == "and":
        return conjunction(map(meaning, formula.args))
    if formula.op == "or":
        return disjunction(map(meaning, formula.args))
    if formula.op in ("all", "any"):
        var, condition, body = opened(formula)
        domain = _for_all(var, TRUE, defined(condition))
        return conjunction([domain, bind(formula.op, var, condition, meaning(body))])
    return conjunction([defined(formula), formula])
