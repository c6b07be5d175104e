"""When a term has a value.

Inside proofs every function is total: 1/0 is 0, and the other undefined terms have values of which no axiom
speaks. A claim is proved together with the conditions here, so it never rests on such a value.
"""

from collections.abc import Callable

from certify.kernel.errors import TooLarge
from certify.kernel.operations import MAY_DIVERGE, OPERATIONS, OVER_OUTCOMES
from certify.kernel.sorts import BINDERS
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


def compared(op: str, left: Term, right: Term) -> Term:
    if left.value is None or right.value is None:
        return make(op, left, right)
    gap = right.value - left.value
    return TRUE if {"lt": gap > 0, "le": gap >= 0, "ne": gap != 0}[op] else FALSE


def is_whole(term: Term) -> Term:
    if term.value is not None:
        return TRUE if term.value.q == 1 else FALSE
    return TRUE if term.whole else make("eq", make("floor", term), term)


def _power(base: Term, exponent: Term) -> Term:
    if base.op == "e":
        return TRUE
    if is_whole(exponent) is TRUE:
        return disjunction([compared("ne", base, ZERO), compared("le", ZERO, exponent)])
    return disjunction(
        [
            compared("lt", ZERO, base),
            conjunction([compared("le", ZERO, base), compared("le", ZERO, exponent)]),
            conjunction([compared("lt", base, ZERO), is_whole(exponent)]),
        ]
    )


def own_condition(term: Term) -> Term:
    """What the outermost operation asks of its operands."""
    if term.op in MAY_DIVERGE:
        return make("finite", term)
    if term.op in OPERATIONS:
        domain = OPERATIONS[term.op].domain
        return domain(term) if domain else TRUE
    return compared("ne", term.args[1], ZERO) if term.op == "div" else _power(*term.args) if term.op == "pow" else TRUE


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
    elif op in OVER_OUTCOMES:
        # A mean needs its operand at every outcome, whichever outcome is at hand.
        parts = [make("always", part) if part.random else part for arg in args for part in conjuncts(defined(arg))]
    else:
        parts = [defined(arg) for arg in args]
    term.memo["defined"] = result = conjunction([*parts, own_condition(term)])
    return result


def meaning_at_outcome(formula: Term) -> Term:
    """The formula is true at the outcome at hand, and what makes it true is defined."""
    if formula.op == "and":
        return conjunction(map(meaning_at_outcome, formula.args))
    if formula.op == "or":
        return disjunction(map(meaning_at_outcome, formula.args))
    if formula.op in ("all", "any"):
        var, condition, body = opened(formula)
        domain = _for_all(var, TRUE, defined(condition))
        return conjunction([domain, bind(formula.op, var, condition, meaning_at_outcome(body))])
    return conjunction([defined(formula), formula])


def meaning(formula: Term) -> Term:
    """The same for a hypothesis or a claim, which speaks of every outcome, so that most of `always` can be left out."""
    return _for_every_outcome(meaning_at_outcome(formula))


def _demands(formula: Term) -> frozenset[Term]:
    """The parts `always(A)` that can only help to make the formula true."""
    if not formula.probabilistic or formula.op not in ("and", "or", "all", "any"):
        return frozenset([formula] if formula.op == "always" else [])
    return frozenset().union(*map(_demands, formula.args[2:] if formula.op in BINDERS else formula.args))


def _inside(formula: Term, change: Callable[[Term], Term]) -> Term:
    """A connective or a quantifier, with its parts changed."""
    if formula.op in BINDERS:
        var, condition, body = opened(formula)
        return bind(formula.op, var, condition, change(body))
    return (conjunction if formula.op == "and" else disjunction)(map(change, formula.args))


def _for_every_outcome(formula: Term) -> Term:
    """A formula that holds for every outcome just when this one does.

    `always(A) or B` is `A or B` for a fixed B, but `always(A) or always(B)` is stronger than `A or B`.
    """
    demands, op = _demands(formula), formula.op
    if not demands:
        return formula
    if op == "always":
        return _for_every_outcome(formula.args[0])
    if op == "and" or (op == "all" and not formula.args[1].random):
        return _inside(formula, _for_every_outcome)
    if formula.random:
        return formula
    if op == "or" and sum(bool(_demands(option)) for option in formula.args) == 1:
        return _inside(formula, _for_every_outcome)
    return _without_always(formula) if len(demands) == 1 and next(iter(demands)).free <= formula.free else formula


def _without_always(formula: Term) -> Term:
    if not _demands(formula):
        return formula
    return formula.args[0] if formula.op == "always" else _inside(formula, _without_always)
