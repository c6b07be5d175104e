"""From a minimiser's inequality to one about its error alone, as on the way to a cone or a fast rate."""

from flint import fmpq

from certify.kernel import polynomials as ring
from certify.kernel.normal import canonical, combination, gap, term_of
from certify.kernel.polynomials import Polynomial
from certify.kernel.terms import Term, make, subterms
from certify.prove import laws
from certify.prove.arithmetic import HEAVY, MODERATE
from certify.prove.derivation import Known
from certify.prove.logic import Universal
from certify.prove.state import ProofState, eq, is_comparison, le
from certify.prove.tactics.points import errors, in_sight

_ABSORBED = "the noise is absorbed"


def _supports(state: ProofState, vector: Term) -> list[Term]:
    seen, support = in_sight(state), make("support", vector)
    subsets = [term for term in seen if term.op == "var" and term.sort == support.sort]
    found = [subset for subset in subsets if state.lookup(eq(make("diag", subset) @ vector, vector))]
    return found or [support] * (support in seen or make("norm0", vector) in seen)


def split_on_support(state: ProofState, anchor: Term, rival: Term) -> list[Known]:
    """For a sparse rival: the l1 norm gains off its support, and on it the error's is within a root of its length."""
    found, error = list[Known](), canonical(anchor - rival)
    for subset in _supports(state, rival):
        size = make("card", subset)
        sizes = [var for goal in state.goals for var in sorted(goal.formula.free, key=lambda v: v.name) if var.scalar]
        state.meet(size)
        bound = next((k for k in sizes if k.sort.kind != "dimension" and state.quick(le(size, k))), size)
        state.add(*filter(None, [state.cite("norm1_by_root", {"u": error, "S": subset, "k": bound}, state.quick)]))
        state.law("norm1_splitting", eliminate=canonical(make("norm1", error)), u=error, S=subset)
        found += filter(None, [state.cite("norm1_decomposable", {"u": anchor, "v": rival, "S": subset}, state.quick)])
    state.add(*found, law=True)
    return found


def _aims(state: ProofState, anchor: Term) -> list[Known]:
    """The goals that speak of the minimiser. Any other, such as a bound on the noise, serves as a hypothesis."""
    return [goal for goal in state.goals if anchor in goal.formula.free and is_comparison(goal.formula)]


def _is_incidental(aims: list[Known], atom: Term) -> bool:
    """Whether it is of the minimiser, the rival or the noise by itself, and the goal does not speak of it."""
    if any(atom is part for goal in aims for part in subterms(canonical(goal.formula))):
        return False
    if atom.op == "var":
        return atom.sort.kind != "dimension"
    return atom.op in ("dot", "norminf") or (atom.op in ("norm1", "norm2") and len(combination(atom.args[0])) == 1)


def _cancelling(state: ProofState, aims: list[Known], value: Polynomial, fact: Polynomial) -> Polynomial | None:
    """The value plus the positive multiple of the fact that cancels one of its incidental terms."""
    for monomial, coefficient in value.items():
        for other, weight in fact.items():
            shared = [atom for atom, _ in monomial & other if _is_incidental(aims, atom)]
            multiplier = ring.monomial_product(monomial, frozenset((atom, -power) for atom, power in other))
            is_positive = state.arithmetic.monomial_sign(multiplier)[0] > 0 and all(
                k > 0 or a.op == "var" for a, k in multiplier
            )
            # A number that weighs terms of both signs, as the penalty does, stays.
            is_one_sided = all(
                atom.op != "var" or all(c * coefficient > 0 for m, c in value.items() if atom in dict(m))
                for atom in shared
            )
            if shared and is_positive and is_one_sided and coefficient * weight < 0:
                return ring.total([value, ring.product({multiplier: -coefficient / weight}, fact)])
    return None


def absorb_noise(state: ProofState, condition: Universal, anchor: Term, rival: Term) -> None:
    """Bound the noise by Hölder's inequality and then by the hypotheses, and split the penalty."""
    if not (used := split_on_support(state, anchor, rival)) or not (start := condition.at(state, [rival], state.quick)):
        return
    state.add(start)
    for peak in [atom for atom in state.present("norminf") if atom.args[0].sort == anchor.sort]:
        holder = state.cite("holder", {"u": canonical(anchor - rival), "v": peak.args[0]}, state.quick)
        used += state.derivation.parts(holder) if holder else []
    state.add(*used, law=True)
    bounds = [known for known in state.stated if anchor not in known.formula.free and is_comparison(known.formula)]
    used += [known for known in bounds if len(gap(known.formula)) == 2]
    laws.settle(state)
    reduce = state.arithmetic.rewriter.reduce
    value = reduce(gap(start.formula))
    for fact in used * 3:
        if fact.formula.op in ("le", "lt"):
            value = _cancelling(state, _aims(state, anchor), value, reduce(gap(fact.formula))) or value
    lowest = {atom: min(dict(monomial).get(atom, 0) for monomial in value) for atom in ring.atoms_of(value)}
    value = ring.product(value, {frozenset((atom, -k) for atom, k in lowest.items() if k < 0): fmpq(1)})
    if all(atom.op != "dot" for atom in ring.atoms_of(value)) and (
        known := state.quick(le(0, term_of(value)), MODERATE)
    ):
        state.add(known)
        state.done.add((_ABSORBED, anchor))


def by_the_error_alone(state: ProofState) -> Known | None:
    """Once the noise is absorbed, the facts about anything but the error only distract the search."""
    anchors = [anchor for anchor, _ in errors(state) if (_ABSORBED, anchor) in state.done]
    if not anchors or not (aims := _aims(state, anchors[0])):
        return None
    focus = state.arithmetic.copy()
    for source, entry in state.arithmetic.entries.items():
        if any(atom.op != "var" and _is_incidental(aims, atom) for atom in ring.atoms_of(entry.reduced)):
            del focus.entries[source]
    return focus.contradiction(aims, HEAVY)
