"""Ball arithmetic on a bounded range, bisected until it decides. It serves where an inequality has room to spare."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from flint import arb, fmpq

from certify.kernel import balls
from certify.kernel.normal import polynomial, term_of
from certify.kernel.precision import working_bits
from certify.kernel.rationals import as_rational, round_to_digits
from certify.kernel.terms import ZERO, Term, make, negate, number
from certify.prove.derivation import Known
from certify.prove.inequalities.algebra import difficulty, leaves
from certify.prove.inequalities.cases import by_cases
from certify.prove.inequalities.polynomial import rational_bound
from certify.prove.inequalities.region import Goal, Move, Region

MAX_BOXES = 120
Box = dict[Term, tuple[fmpq, fmpq]]
Plan = tuple[Term, fmpq, "Plan", "Plan"] | None  # where to cut, and how to go on below and above the cut


def _plan(region: Region, term: Term, box: Box, left: list[int], turn: int = 0) -> Plan:
    """Raises OverflowError where more boxes would be needed."""
    region.budget.spend(1 + term.size / 3)
    with working_bits(256):
        known = {leaf: arb(low).union(arb(high)) for leaf, (low, high) in box.items()}
    if balls.ball(term, 256, known) > 0:
        return None
    left[0] -= 1
    if left[0] < 0 or turn > 12 * len(box):
        raise OverflowError
    leaf = list(box)[turn % len(box)]
    low, high = box[leaf]
    middle = (
        round_to_digits(as_rational(float(low * high) ** 0.5, ""), 2)
        if 0 < 16 * low < high < 10**100
        else (low + high) / 2
    )
    halves = [_plan(region, term, box | {leaf: half}, left, turn + 1) for half in ((low, middle), (middle, high))]
    return leaf, middle, halves[0], halves[1]


def _followed(
    region: Region, term: Term, plan: Plan, bounds: dict[tuple[Term, int], Known], denial: Known
) -> Known | None:
    if plan is None:
        return region.clash(denial, region.logic.enclosed(make("lt", ZERO, term), list(bounds.values())))
    leaf, middle, below, above = plan
    inner = region.inside(region.assume(make("le", leaf, number(middle))))
    scope = inner.logic.scope
    if not (contradiction := _followed(inner, term, below, bounds | {(leaf, -1): scope.assumption}, denial)):
        return None
    return _followed(region, term, above, bounds | {(leaf, 1): region.derivation.have(scope, contradiction)}, denial)


def _by_boxes(region: Region, goal: Goal, box: Box, plan: Plan, _: int) -> Known | None:
    bounds = {}
    for leaf, (low, high) in box.items():
        for way, formula in ((1, make("le", number(low), leaf)), (-1, make("le", leaf, number(high)))):
            if not (known := region.prove(formula)):
                return None
            bounds[leaf, way] = region.logic.restated(known, formula)  # the rule reads a bound as it is written
    outer = region.inside(region.assume(negate(goal.formula)))
    denial = outer.logic.scope
    return region.denied(denial, _followed(outer, term_of(goal.value), plan, bounds, denial.assumption))


def interval_moves(region: Region, goal: Goal) -> Iterator[Move]:
    term = term_of(goal.value)
    variables = leaves(term)
    if not 1 <= len(variables) <= 2 or any(leaf.op != "var" for leaf in variables):
        return
    ends = {leaf: (rational_bound(region, leaf, 1), rational_bound(region, leaf, -1)) for leaf in variables}
    box = {leaf: (low[0], high[0]) for leaf, (low, high) in ends.items() if low and high}
    if len(box) == len(variables) and region.samples.allow(goal.value, True):
        left = [MAX_BOXES]
        try:
            plan = _plan(region, term, box, left)
        except OverflowError:
            pass
        else:
            yield Move((MAX_BOXES - left[0]) / 4, partial(_by_boxes, region, goal, box, plan))
            return
    if len(variables) == 1 and ("cut", *variables) not in region.marks and (cuts := _cuts(region, goal, variables[0])):
        inner = region.kept(("cut", *variables), partial(region.inside, None))
        inner.marks |= {("cut", *variables)}
        yield Move(difficulty(goal.value) + 2, partial(_in_pieces, inner, goal, variables[0], cuts))


def _in_pieces(region: Region, goal: Goal, leaf: Term, cuts: list[fmpq], depth: int) -> Known | None:
    if not cuts:
        return region.sign(*goal, depth)
    rest = partial(_in_pieces, goal=goal, leaf=leaf, cuts=cuts[1:], depth=depth)
    return by_cases(region, goal, Goal(polynomial(-leaf + cuts[0])), depth, otherwise=rest)


def _cuts(region: Region, goal: Goal, leaf: Term) -> list[fmpq]:
    """Short numbers on each side of the turning points that have room to spare. The curve is monotone elsewhere."""
    places, order = np.unique(region.samples.blurred(leaf)[0], return_index=True)
    values, errors = (column[order] for column in region.samples.of(goal.value))
    steps = np.diff(values)
    clear = np.abs(steps) > 100 * (errors[1:] + errors[:-1])
    turns = np.flatnonzero(np.diff(np.sign(steps[clear])))
    if not 0 < len(turns) < 5:
        return []
    spots, heights = places[1:][clear][turns], values[1:][clear][turns]
    ends, cuts = [places[0], *spots, places[-1]], []
    for before, turn, after, height in zip(ends, spots, ends[2:], heights, strict=False):
        room = min(turn - before, after - turn, max(abs(turn), 1)) / 3
        for cut in (turn - room, turn + room) if height > heights.max() / 100 else ():
            rounded = (round_to_digits(as_rational(float(cut), ""), digits) for digits in range(1, 8))
            cuts += [near for near in rounded if abs(float(near) - cut) < room / 3][:1]
    return sorted(set(cuts))
