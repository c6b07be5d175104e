"""The algebra between the probabilistic steps. Most of the conditions asked are false, so samples screen them."""

from contextlib import suppress

import numpy as np

from certify.kernel.errors import InputError, Rejected
from certify.kernel.normal import canonical
from certify.kernel.operations import OVER_OUTCOMES
from certify.kernel.terms import Term, negate
from certify.kernel.values import Undecided
from certify.prove.chance.shapes import is_entry
from certify.prove.derivation import Known
from certify.prove.inequalities.algebra import is_arithmetic, leaves
from certify.prove.inequalities.samples import Samples
from certify.prove.search import BRIEF, FAIR, THOROUGH, briefly, prove
from certify.prove.state import ProofState, is_comparison

_FAIR_STEPS, _THOROUGH_STEPS = 35_000, 90_000
_MOST_FACTS = 30


def seems_true(state: ProofState, formula: Term) -> bool | None:
    """Whether it holds at points that meet what is known. None where a failure may be for want of a law."""
    formula = canonical(formula)
    if not is_arithmetic(formula):
        return None
    state = state.child()
    variables, facts = set(leaves(formula)), list[Term]()
    stated = [fact for known in state.stated if is_arithmetic(fact := canonical(known.formula))]
    while new := [fact for fact in stated if fact not in facts and not variables.isdisjoint(leaves(fact))]:
        facts += new
        variables.update(leaf for fact in new for leaf in leaves(fact))
    for leaf in sorted(variables, key=lambda leaf: leaf.digest):
        if leaf.scalar:
            state.meet(leaf)
    opaque = {leaf for leaf in variables if leaf.op != "var" or leaf.sort.kind in ("dimension", "index")}
    laws = [
        fact for fact in state.facts if is_comparison(fact) and fact not in facts and set(leaves(fact)) <= variables
    ]
    facts += [law for law in laws if not opaque.isdisjoint(leaves(law)) and law.size < 14]
    if len(facts) > _MOST_FACTS or not all(leaf.scalar for leaf in variables):
        return None
    with np.errstate(all="ignore"), suppress(Undecided, InputError, Rejected, ArithmeticError):
        samples = state.kept((Samples, frozenset(variables), *facts), lambda: _samples(state, facts, formula))
        if len(samples) and samples.holds(formula).all():
            return True
        if len(samples) and all(_is_free(leaf, formula, state) for leaf in leaves(formula)):
            return False
    return None


def _samples(state: ProofState, facts: list[Term], formula: Term) -> Samples:
    return Samples.meeting(facts, [formula], state.budget)


def _is_free(leaf: Term, formula: Term, state: ProofState) -> bool:
    """Whether the facts about numbers say all that is known of it. Means have had their bounds added by now."""
    if leaf.op in OVER_OUTCOMES:
        return True
    own = {leaf} if leaf.op == "var" else {var for var in leaf.free if not var.scalar}
    if leaf.sort.kind in ("dimension", "index"):
        return True
    hidden = [k.formula for k in state.others if not k.formula.probabilistic and k.formula.random <= formula.random]
    related = [fact for fact in hidden if fact.op not in ("or", "ne") and not (is_entry(leaf) and fact.op == "all")]
    if leaf.op != "var":
        related += [
            other for other in leaves(formula) if other is not leaf and not (is_entry(leaf) and is_entry(other))
        ]
    return all(own.isdisjoint(other.free) for other in related)


def side_condition(state: ProofState, formula: Term) -> Known | None:
    key = (side_condition, canonical(formula), state.scope, len(state.stated))
    if key in state.shared.failed:
        return None
    state.shared.failed.add(key)
    if known := state.child().quick(formula) or _searched(state, formula):
        state.shared.failed.discard(key)
    return known and state.remember(known)


def _searched(state: ProofState, formula: Term) -> Known | None:
    if formula.op == "or":
        standing = [option for option in formula.args if not state.probe(negate(option))]
        for option in standing:
            if (len(standing) == 1 or seems_true(state, option)) and (known := side_condition(state, option)):
                return state.from_alternative(formula, known)
        if len(standing) < 2:
            return None
    if (evidence := seems_true(state, formula)) is False:
        return None
    if formula.op == "le" and formula.args[0].op == formula.args[1].op == "exp":
        low, high = (side.args[0] for side in formula.args)
        return state.cite("exp_monotone", {"a": low, "b": high}, lambda guard: side_condition(state, guard))
    if evidence and (known := briefly(state, formula, BRIEF)):
        return known
    with state.budget.share(_THOROUGH_STEPS if evidence else _FAIR_STEPS):
        return prove(state, formula, THOROUGH if evidence else FAIR)
    return None
