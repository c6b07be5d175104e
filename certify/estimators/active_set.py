"""The exact Lasso and ℓ₁-ball estimators: an active-set method, started from its own run in floats."""

import math
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, Protocol

from flint import fmpq, fmpz

from certify.kernel.optimality.loss import Loss, Sparse, norm1, sign, solve

# Up to this many columns, exact steps cost less than setting up a guess.
_SMALL = 12
_GUESSES = 12
# Rationals in the exact run and floats in the guess.
Number = Any


class System(Protocol):
    """The function tᵀGt - 2bᵀt."""

    b: Sequence[Number]

    def solve(self, active: list[int], right: list[Number]) -> list[Number]:
        """Solve with the block of G on independent columns."""

    def steepest(self, point: dict[int, Number], level: Number) -> tuple[int, int] | None:
        """The j with the largest |b - Gt|_j and the sign of that entry, if it exceeds `level`."""

    def expansion(self, active: list[int], column: int) -> list[Number] | None:
        """The column as a combination of the active ones, if it is one."""


def descend(
    system: System, start: dict[int, Number], tau: Number, radius: Number | None = None
) -> Iterator[dict[int, Number]]:
    """Yield ever better points for the penalty 2τ|t|₁, or within |t|₁ ≤ radius. The last is optimal.

    The active columns stay independent and each round lowers the objective, so no signed support recurs.
    """
    point = dict(start)
    signs = {j: sign(value) for j, value in point.items()}
    while True:
        active = list(point)
        target, level = _face_optimum(system, signs, active, tau, radius)
        if any(value * signs[j] < 0 for j, value in zip(active, target, strict=True)):
            point = _until_a_zero(
                point, signs, {j: t - point[j] for j, t in zip(active, target, strict=True)}
            )
            yield point
            continue
        point = {j: value for j, value in zip(active, target, strict=True) if value}
        yield point
        entering = system.steepest(point, level)
        if entering is None:
            return
        column, direction = entering
        active = list(point)
        weights = system.expansion(active, column)
        signs[column] = direction
        point = {**point, column: 0 * level}
        if weights is not None:
            # Trading the active columns for this one keeps the fit and lowers the norm.
            trade = {j: -direction * w for j, w in zip(active, weights, strict=True)}
            point = _until_a_zero(point, signs, {**trade, column: direction})


def _face_optimum(
    system: System, signs: dict[int, int], active: list[int], tau: Number, radius: Number | None
) -> tuple[list[Number], Number]:
    """The optimum when |t|₁ is read as Σ signs_j t_j on the active columns, and its multiplier."""
    target = system.solve(active, [system.b[j] - tau * signs[j] for j in active])
    excess = 0 if radius is None else sum(t * signs[j] for j, t in zip(active, target, strict=True)) - radius
    if excess <= 0:
        return target, tau
    slope = system.solve(active, [signs[j] for j in active])
    level = excess / sum(v * signs[j] for j, v in zip(active, slope, strict=True))
    return [t - level * v for t, v in zip(target, slope, strict=True)], level


def _until_a_zero(
    point: dict[int, Number], signs: dict[int, int], move: dict[int, Number]
) -> dict[int, Number]:
    step, leaving = min((-point[j] / move[j], j) for j in point if move[j] * signs[j] < 0)
    return {j: value + step * move[j] for j, value in point.items() if j != leaving}


class ExactSystem:
    """A loss in rationals. With `one_sided`, only positive entries may enter."""

    def __init__(self, loss: Loss, *, one_sided: bool = False) -> None:
        self.loss, self.one_sided = loss, one_sided
        self.b: Sequence[Number] = loss.b

    def solve(self, active: list[int], right: list[Number]) -> list[Number]:
        return solve(self.loss.block(active, active), right)

    def steepest(self, point: dict[int, Number], level: Number) -> tuple[int, int] | None:
        numerators, denominator = self.loss.correlations(point)
        sizes = numerators if self.one_sided else list(map(abs, numerators))
        largest = max(sizes)
        if largest * self.loss.divisor <= level * denominator:
            return None
        column = sizes.index(largest)
        return column, sign(numerators[column])

    def expansion(self, active: list[int], column: int) -> list[Number] | None:
        if self.loss.independent([*active, column]):
            return None
        return self.solve(active, self.loss.block(active, [column]).entries())


class _FloatSystem:
    """Some columns of a loss in floats, with G and b divided by powers of two so that nothing overflows."""

    def __init__(self, loss: Loss, columns: list[int]) -> None:
        import numpy as np

        self._np = np
        gram = list(map(int, loss.block(columns, columns).entries()))
        gram_unit = 1 << max(gram[:: len(columns) + 1]).bit_length()
        self.b_unit = 1 << max(loss.b[j].bit_length() for j in columns)
        self.unit = fmpq(self.b_unit, gram_unit)
        self.gram = np.array([entry / gram_unit for entry in gram]).reshape(len(columns), -1)
        self._b = np.array([int(loss.b[j]) / self.b_unit for j in columns])
        self.b: Sequence[Number] = self._b.tolist()

    def solve(self, active: list[int], right: list[Number]) -> list[Number]:
        block = self.gram.take(active, 0).take(active, 1)
        return list(self._np.linalg.solve(block, right).tolist()) if active else []

    def steepest(self, point: dict[int, Number], level: Number) -> tuple[int, int] | None:
        active = list(point)
        correlations = self._b - self._np.dot(list(point.values()), self.gram.take(active, 0))
        correlations[active] = 0
        column = int(abs(correlations).argmax())
        found = float(correlations[column])
        return (column, sign(found)) if abs(found) > level + 1e-13 else None

    def expansion(self, active: list[int], column: int) -> list[Number] | None:
        border = self.gram[column].take(active)
        weights = self.solve(active, border.tolist())
        return weights if border @ weights >= self.gram[column, column] * (1 - 1e-12) else None


def _guess(loss: Loss, tau: fmpq, radius: fmpq | None, deadline: float) -> dict[int, fmpq]:
    """Solve in floats on a growing set of columns, so that most of a wide X is never converted."""
    point: dict[int, fmpq] = {}
    columns: list[int] = []
    for _ in range(_GUESSES):
        numerators, denominator = loss.correlations(point) if point else (loss.b, loss.divisor)
        sizes = list(map(abs, numerators))
        level: fmpz = max([(tau * denominator).floor(), *(sizes[j] for j in point)])
        violators = sorted((j for j, size in enumerate(sizes) if size > level), key=lambda j: -sizes[j])
        fresh = [j for j in violators if j not in columns][: max(24, 2 * len(point))]
        if not fresh:
            break
        columns = [*point, *fresh]
        system = _FloatSystem(loss, columns)
        try:
            start = {i: float(point[j] / system.unit) for i, j in enumerate(point)}
            bound = None if radius is None else float(min(radius / system.unit, fmpq(10**100)))
            points = descend(system, start, float(tau * loss.divisor / system.b_unit), bound)
            found = _last(islice(points, 20 * len(columns)), deadline)
            point = {columns[i]: fmpq(*t.as_integer_ratio()) * system.unit for i, t in found.items() if t}
        except (ArithmeticError, ValueError):  # Floats are not up to this problem: the exact steps go on.
            break
    return point if loss.independent(list(point)) else {}


def _last(points: Iterator[dict[int, Number]], deadline: float) -> dict[int, Number]:
    point: dict[int, Number] = {}
    for point in points:  # noqa: B007
        if time.monotonic() > deadline:
            break
    return point


def minimise(loss: Loss, tau: fmpq, radius: fmpq | None = None, deadline: float = math.inf) -> Sparse:
    """A minimiser on independent columns, or a feasible point if `time.monotonic()` passes the deadline."""
    if radius == 0 or not loss.d:
        return {}
    start = _guess(loss, tau, radius, deadline) if loss.d > _SMALL else {}
    point = _last(descend(ExactSystem(loss), start, tau * loss.divisor, radius), deadline)
    shrink = radius / norm1(point) if radius is not None and norm1(point) > radius else 1
    return {j: value * shrink for j, value in point.items() if value}


def nonnegative_least_squares(loss: Loss) -> Sparse:
    return _last(descend(ExactSystem(loss, one_sided=True), {}, fmpq(0)), math.inf)
