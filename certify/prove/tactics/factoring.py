"""Factoring a goal about norms and the like, after their definitions have been put in."""

from functools import partial

from certify.kernel import polynomials as ring
from certify.kernel.polynomials import Polynomial
from certify.prove.arithmetic import LIGHT
from certify.prove.derivation import Known
from certify.prove.inequalities import algebra
from certify.prove.inequalities.region import Goal, Part, combined
from certify.prove.search import FAIR, briefly
from certify.prove.state import ProofState
from certify.prove.tactics.algebra import is_scalar

MAX_TERMS = 60


def _expanded(state: ProofState, value: Polynomial) -> Polynomial:
    """Without the squares of norms that a known equation spells out."""
    for source, entry in state.arithmetic.entries.items():
        if isinstance(source, Known) and source.formula.op == "eq" and entry.reduced:
            atom = max(ring.atoms_of(entry.reduced), key=lambda atom: atom.size)
            lead = algebra.coefficients(entry.reduced, atom).get(2, {})
            is_plain = all(power > 0 for monomial in entry.reduced for _, power in monomial)
            if is_plain and algebra.degree(entry.reduced, atom) == 2 and ring.as_constant(lead):
                value = algebra.divided(value, entry.reduced, atom).remainder
    return value


def by_factoring(state: ProofState, level: int) -> Known | None:
    """A contradiction from the sign of each factor, where the denied goal is a product such as t(1 − t)·Q."""
    prove = partial(briefly, state.without_goals(), level=FAIR)
    for denial in () if is_scalar(state) else state.goals:
        entry = state.arithmetic.entries.get(denial)
        if not entry or denial.formula.op != "lt" or len(entry.reduced) > MAX_TERMS:
            continue
        if any(power < 0 for monomial in entry.reduced for _, power in monomial):
            continue
        value = _expanded(state, entry.reduced)
        content, factors = algebra.factors(value)
        if sum(len(factor) > 1 for factor, _ in factors) < 2:
            continue
        odd = [factor for factor, power in factors if power % 2]
        signs, sign = [], -1 if content > 0 else 1
        for factor in odd:
            for way in (sign,) if factor is odd[-1] else (1, -1):
                goal = Goal(ring.scaled(factor, way))
                if known := (prove if factor is odd[-1] else state.quick)(goal.formula):
                    signs.append(state.restated(known, goal.formula))
                    sign *= way
                    break
            else:
                return None
        root = algebra.product(ring.power(factor, power // 2) for factor, power in factors)
        scope = state.derivation.assume(state.scope, Goal(value, True).formula)
        if contradiction := combined(state, [Part([scope.assumption]), Part(signs, root, abs(content))]):
            state.add(state.derivation.have(scope, contradiction))
            return state.falsum or state.arithmetic.contradiction([denial], LIGHT)
    return None
