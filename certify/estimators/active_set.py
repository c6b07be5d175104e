"""The exact Lasso and ℓ₁-ball estimators: an active-set method in rationals, started from a guess."""

import math
import time
from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from certify.kernel.optimality.loss import Loss, Sparse, norm1, sign, solve

# Up to this many columns, exact steps cost less than loading the compiled solver.
_SMALL = 12
Point = dict[int, fmpq]


def minimise(
    loss: Loss, tau: fmpq, radius: fmpq | None = None, *, deadline: float = math.inf, patience: int = 0
) -> Sparse:
    """Minimise loss + 2τ|t|₁, or with τ = 0 the loss over |t|₁ ≤ radius, on independent columns.

    `patience` exact steps are tried before a guess is made in floats. If `time.monotonic()` passes the
    deadline, the point is only feasible. Ctrl-C brings a deadline forward.
    """
    if radius == 0 or not loss.d:
        return {}
    level = tau * loss.divisor
    points = _descend(loss, _marginal(loss, level) if loss.d <= min(_SMALL, loss.n) else {}, level, radius)
    point: Point | None = {}
    best: Point = {}
    steps = 0
    with suppress(*interruptions(deadline)):
        while point is not None:
            best = point
            if time.monotonic() > deadline:
                break
            if steps == patience and loss.d > _SMALL:
                from certify.estimators.l1_floats import guess

                best = guess(loss, tau, radius)
                if not has_time(loss, len(best), deadline):
                    break
                points = _descend(loss, best, level, radius)
            point, steps = next(points, None), steps + 1
    if radius is not None and (norm := norm1(best)) > radius:
        best = {j: value * radius / norm for j, value in best.items()}
    return {j: value for j, value in best.items() if value}


def interruptions(deadline: float) -> tuple[type[BaseException], ...]:
    """A caller who sets a deadline takes a partial result, and so gets one on Ctrl-C too."""
    return (KeyboardInterrupt,) if deadline < math.inf else ()


def has_time(loss: Loss, size: int, deadline: float) -> bool:
    """Whether an exact solve on so many columns, which cannot be interrupted, should end by the deadline."""
    return deadline == math.inf or time.monotonic() + 2e-7 * loss.elimination_steps(size) < deadline


def nonnegative_least_squares(loss: Loss, deadline: float) -> Sparse | None:
    """The minimiser over t ≥ 0, or None if the deadline passes."""
    for point in _descend(loss, {}, fmpq(0), None, one_sided=True):  # noqa: B007
        if time.monotonic() > deadline:
            return None
    return point


def _marginal(loss: Loss, level: fmpq) -> Point:
    """A point with the signs that the solution would have if the columns were orthogonal."""
    cut = level.floor()
    return {j: fmpq(b) for j, b in enumerate(loss.b) if abs(b) > cut}


def _descend(loss: Loss, point: Point, tau: fmpq, radius: fmpq | None, *, one_sided: bool = False) -> Iterator[Point]:
    """Yield points that end with the minimiser of tᵀGt - 2bᵀt + 2τ|t|₁, within the radius if there is one.

    The active columns stay independent and each round lowers the objective, so no signed support recurs.
    """
    signs = {j: sign(value.p) for j, value in point.items()}
    try:
        target, level = _face_optimum(loss, signs, tau, radius)
    except ZeroDivisionError:  # The start has dependent columns.
        point, target, level = {}, {}, tau
    # A small problem's start is rough, so its wrong signs are all dropped at once.
    while loss.d <= _SMALL and (wrong := _wrong_signs(target, signs)):
        target, level = _face_optimum(loss, {j: signs[j] for j in target if j not in wrong}, tau, radius)
    while True:
        if _wrong_signs(target, signs):
            point = _until_a_zero(point, signs, {j: value - point[j] for j, value in target.items()})
            yield point
        else:
            point = {j: value for j, value in target.items() if value}
            yield point
            numerators, denominator = loss.correlations(point)
            sizes = numerators if one_sided else list(map(abs, numerators))
            largest = max(sizes)
            if largest * loss.divisor * level.q <= level.p * denominator:
                return
            column, active = sizes.index(largest), list(point)
            direction = signs[column] = sign(numerators[column])
            point = {**point, column: fmpq(0)}
            with suppress(ZeroDivisionError):
                target, level = _face_optimum(loss, {j: signs[j] for j in point}, tau, radius)
                continue
            # The column depends on the active ones. Trading them for it keeps the fit and lowers the norm.
            weights = solve(loss.block(active, active), loss.block(active, [column]).entries())
            trade = {j: -direction * weight for j, weight in zip(active, weights, strict=True)}
            point = _until_a_zero(point, signs, {**trade, column: fmpq(direction)})
        target, level = _face_optimum(loss, {j: signs[j] for j in point}, tau, radius)


def _wrong_signs(target: Point, signs: dict[int, int]) -> list[int]:
    return [j for j, value in target.items() if value.p * signs[j] < 0]


def _face_optimum(loss: Loss, signs: dict[int, int], tau: fmpq, radius: fmpq | None) -> tuple[Point, fmpq]:
    """The optimum on these columns when |t|₁ is read as Σ signs_j t_j, and its multiplier."""
    active = list(signs)
    gram = loss.block(active, active)
    target = dict(zip(active, solve(gram, [loss.b[j] - tau * signs[j] for j in active]), strict=True))
    if radius is None or (excess := sum(t * signs[j] for j, t in target.items()) - radius) <= 0:
        return target, tau
    slope = dict(zip(active, solve(gram, [fmpq(signs[j]) for j in active]), strict=True))
    level = excess / sum(v * signs[j] for j, v in slope.items())
    return {j: t - level * slope[j] for j, t in target.items()}, level


def _until_a_zero(point: Point, signs: dict[int, int], move: Point) -> Point:
    step, leaving = min((-point[j] / move[j], j) for j in point if move[j].p * signs[j] < 0)
    return {j: value + step * move[j] for j, value in point.items() if j != leaving}
