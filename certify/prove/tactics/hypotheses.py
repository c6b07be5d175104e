"""Using the hypotheses about all values, at more and more points until the goal follows."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from certify.kernel.normal import canonical, gap
from certify.kernel.operations import ESTIMATORS
from certify.kernel.sorts import FINITE_KINDS
from certify.kernel.terms import TRUE, Term
from certify.prove import laws
from certify.prove.arithmetic import LIGHT, MODERATE, Effort
from certify.prove.derivation import Known
from certify.prove.logic import Universal, universals
from certify.prove.search import FAIR, briefly, by_arithmetic, refute, with_witness, within
from certify.prove.state import ProofState, is_comparison
from certify.prove.tactics import arrays, minimisers, points

MOST_POINTS = 10  # for one hypothesis at one stage
_STEPS_PER_CONDITION, _STEPS_PER_STAGE = 10_000, 25_000
_DUALS = {"norm1": "norminf", "norm2": "norm2", "norminf": "norm1"}
_USING = "using the hypotheses"  # a condition is proved from the instances so far, and takes no more


def _usable(state: ProofState) -> list[Universal]:
    """Those over one index or subset are taken at the goal's as a matter of course."""
    found = [each for each in universals(state) if any(var.sort.kind not in FINITE_KINDS for var in each.variables)]
    return sorted(found, key=lambda each: (not points.anchor_of(each), each.condition is not TRUE))


def _take(state: ProofState, source: points.Source, among: Sequence[Universal] | None = None) -> None:
    for each in _usable(state) if among is None else among:
        for point in dict.fromkeys(islice(source(state, each), MOST_POINTS)):
            if (key := ("taken", each.known, *map(canonical, point))) not in state.done and not state.falsum:
                state.done.add(key)
                if known := each.at(state, point, within(_STEPS_PER_CONDITION, state.without_goals(), FAIR)):
                    state.add(known)
    laws.settle(state)


def _first_order(state: ProofState) -> None:
    """A first-order condition says more than the comparison of objectives, and has none of their norms."""
    replaced = []
    for each in _usable(state):
        outer = state.without_goals()
        outer.done.discard(_USING)
        if (anchor := points.anchor_of(each)) and (known := minimisers.first_order_condition(outer, each, anchor)):
            state.add(known)
            replaced.append(each)
    for each in _usable(state):
        if len(each.variables) == 1:
            minimisers.add_dual_bounds(state, each)
    _take(state, points.nearest, [each for each in _usable(state) if each not in replaced])


def _nearest(state: ProofState) -> None:
    _take(state, points.nearest)
    arrays.add_isometry_bounds(state)


def _sharpest(state: ProofState) -> None:
    _take(state, points.sharpest)
    _take(state, points.nearest)


def _further(state: ProofState) -> None:
    _take(state, points.further)


def _follows(state: ProofState, effort: Effort) -> Known | None:
    if result := by_arithmetic(state, LIGHT):
        return result
    trial = state.child()
    with state.budget.share(_STEPS_PER_STAGE):
        laws.relate(trial, partial(briefly, trial))
        return by_arithmetic(trial, effort)
    return None


def _directions(state: ProofState) -> Iterator[tuple[str, Term]]:
    """The lemmas that give a unit vector at which a norm of the goal, or of a vector in it, is seen."""
    for goal in [goal.formula for goal in state.goals if goal.formula.op in ("le", "lt")]:
        for monomial, coefficient in gap(goal).items():
            for atom in sorted([atom for atom, _ in monomial if atom.op in _DUALS], key=lambda atom: atom.digest):
                if any(each.variables[-1].sort == atom.args[0].sort for each in _usable(state)):
                    if coefficient > 0:
                        yield f"best_direction_{_DUALS[atom.op]}", atom.args[0]
                    elif atom.op == "norm2" and any(is_comparison(each.condition) for each in _usable(state)):
                        yield "direction", atom.args[0]


def _along(state: ProofState) -> Known | None:
    _take(state, partial(points.along, state.scope.variable))
    _nearest(state)
    return _follows(state, MODERATE)


def by_hypotheses(state: ProofState, level: int) -> Known | None:
    if _USING in state.done or not (_usable(state) or any(k.formula.op in ESTIMATORS for k in state.others)):
        return None
    state.done.add(_USING)
    start = len(state.stated)
    minimisers.unfold_estimators(state)
    minimisers.meet_errors(state)
    # Most often it is enough to compare the objectives.
    if anchored := [each for each in _usable(state) if points.anchor_of(each)]:
        _take(trial := state.child(), points.nearest, anchored)
        if result := _follows(trial, LIGHT):
            return result
    for stage in (_first_order, _nearest, _sharpest, _further):
        size = len(state.facts)
        stage(state)
        if result := ((len(state.facts) > size or state.falsum) and _follows(state, MODERATE)) or None:
            return result
    for name, vector in list(_directions(state))[:2]:
        if (exists := state.cite(name, {"g": vector}, state.lookup)) and (
            result := with_witness(state, exists, _along, goal=False)
        ):
            return result
    return refute(state, level) if len(state.stated) > start else None
