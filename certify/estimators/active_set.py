"""The exact Lasso and ℓ₁-ball estimators: an active-set method in rationals, started from a guess."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from certify.estimators.normal_equations import require_time
from certify.kernel.meter import check_time
from certify.kernel.optimality.loss import Loss, Sparse, sign, solve

# Up to this many columns, exact steps cost less than loading the compiled solver.
_SMALL = 12
Point = dict[int, fmpq]


def minimise(loss: Loss, tau: fmpq, radius: fmpq | None = None) -> Sparse:
    """Minimise loss + 2τ|t|₁, or with τ = 0 the loss over |t|₁ ≤ radius, on independent columns."""
    return deque(approach(loss, tau, radius), 1).pop()


def approach(loss: Loss, tau: fmpq, radius: fmpq | None, patience: int = 0) -> Iterator[Point]:
    """Points that end with that minimiser. `patience` exact steps are tried before a guess is made in floats."""
    yield {}
    if radius == 0 or not loss.d:
        return
    level = tau * loss.divisor
    points = _descend(loss, _marginal(loss, level) if loss.d <= min(_SMALL, loss.n) else {}, level, radius)
    if loss.d > _SMALL:
        for _ in range(patience):
            if (point := next(points, None)) is None:
                return
            yield point
        from certify.estimators.l1_floats import guess

        check_time()
        yield (start := guess(loss, tau, radius))
        points = _descend(loss, start, level, radius)
    yield from points


def nonnegative_least_squares(loss: Loss) -> Sparse:
    return deque(_descend(loss, {}, fmpq(0), None, one_sided=True), 1).pop()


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
    require_time(loss, len(active))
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
