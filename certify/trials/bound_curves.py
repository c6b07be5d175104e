"""A bound beside the simulated error, as one size or the confidence level moves."""

from collections.abc import Mapping, Sequence
from typing import Any

from flint import fmpq

from certify.instances.building import Instance
from certify.instances.choices import Choices, Style
from certify.instances.hints import Instances
from certify.instances.records import written
from certify.instances.special_cases import special_case
from certify.kernel.sorts import DIMENSION, INTEGER, REAL
from certify.kernel.statement import Statement
from certify.kernel.terms import Term, conjuncts
from certify.kernel.values import Undecided
from certify.theories.conversions import as_float
from certify.trials.experiments import Experiment, error_and_bound, fixed_batch
from certify.trials.judging import tail_of
from certify.trials.results import Curve

DRAWS = 1000
_SIZES = (2, 4, 8, 16, 32, 64, 128)
_THRESHOLDS = tuple(fmpq(k, 2) for k in (1, 2, 3, 4, 5, 6, 8))
_LEVELS = tuple(fmpq(1, k) for k in (100, 50, 20, 10, 5, 2))


def curves(statement: Statement, instances: Instances | None = None, seed: int = 0) -> list[Curve]:
    """One curve for each dimension and for the confidence level or threshold, if the claim bounds an error."""
    if statement.hides_constant or not statement.conclusion.probabilistic:
        return []
    claim = special_case(statement)
    formula = conjuncts(claim.conclusion)[-1]
    if formula.op not in ("le", "lt") or all(side.probabilistic for side in formula.args):
        return []
    try:
        experiment = Experiment([claim], instances or Instances(), seed % 2**32)
    except Undecided:
        return []
    free = [var for var in experiment.variables if var.scalar and var not in experiment.builder.plan.rules]
    dims = [var for var in free if var.sort == DIMENSION]
    tail = tail_of(formula)
    levels = [var for var in free if var.sort == REAL and tail and tail.level.free == {var}]
    usual = {var: fmpq(1, 10) for var in levels}
    usual |= {var: fmpq(4 if at or len(dims) == 1 else 16) for at, var in enumerate(dims)}
    usual |= {var: fmpq(1) for var in free if var not in usual and var.sort in (REAL, INTEGER)}
    # Where the hypotheses refuse the usual values, the builder chooses more and more of them.
    small = usual | dict.fromkeys(dims, fmpq(2))
    choices = [usual, *[{var: value for var, value in small.items() if var is not dim} for dim in dims]]
    choices += [{var: usual[var] for var in kept} for kept in ([*dims, *levels], levels, [])]
    centre = next(filter(None, (_setting(experiment, pinned) for pinned in choices)), None)
    if centre is None:
        return []
    held = {var: centre.values[var] for var in free}
    ladders = {var: _LEVELS if var in levels else _ladder(experiment, var, held[var]) for var in (*dims, *levels)}
    if tail and not levels and tail.event.op in ("le", "lt") and tail.event.args[1] in held:
        ladders[tail.event.args[1]] = _THRESHOLDS
    found = (_curve(experiment, formula, var, ladder, held, quantile=bool(levels)) for var, ladder in ladders.items())
    return [curve for curve in found if curve]


def _ladder(experiment: Experiment, dim: Term, centre: fmpq) -> list[fmpq]:
    if dim in experiment.builder.drawer.listed:
        return [fmpq(size) for size in (2, 3, 4, 6, 8, 10)]
    return [centre * k for k in (1, 2, 3)] if centre > _SIZES[-1] else [fmpq(size) for size in _SIZES]


def _setting(experiment: Experiment, pinned: Mapping[Term, Any]) -> Instance | None:
    return experiment.builder.build(Style(Choices.seeded(experiment.seed), 1.0, design="signs", signal="spike"), pinned)


def _curve(
    experiment: Experiment, formula: Term, var: Term, ladder: Sequence[fmpq], held: dict[Term, Any], quantile: bool
) -> Curve | None:
    points: dict[float, list[tuple[str, float, float]]] = {}
    for x in ladder:
        if (instance := _setting(experiment, held | {var: x})) is None:
            continue
        fixed = fixed_batch(instance)
        try:
            judges = [experiment.judge(fixed, law, DRAWS, (0, at)) for at, law in enumerate(experiment.laws)]
            measured = [error_and_bound(judge.reading(formula), judge.batch, quantile) for judge in judges]
        except Undecided:
            continue
        if all(measured):
            points[as_float(x)] = [one for one in measured if one]
    if len(points) < 2:
        return None
    rows = list(points.values())
    return Curve(
        variable=var.name,
        x=tuple(points),
        bound=tuple(row[0][2] for row in rows),
        simulated={law: tuple(row[at][1] for row in rows) for at, law in enumerate(experiment.laws)},
        measure=rows[0][0][0],
        fixed={other.name: written(value) for other, value in held.items() if other is not var},
    )
