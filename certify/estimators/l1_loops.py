"""Compiled loops for the Lasso and the ℓ₁ ball: an active-set method on an updated Cholesky factor.

A state is the factor L of the active columns' Gram matrix, the `vectors` named below, and those columns.
With z = L⁻¹b and w = L⁻¹signs, the optimum on a face is L⁻ᵀ(z - level·w).
"""

import math
from typing import cast

import numpy as np

from certify.estimators.compiled import compiled
from certify.estimators.rounding import Floats, Indices

State = tuple[Floats, Floats, Indices]

SIGN, VALUE, Z, W, SPARE, VECTORS = range(6)
# Typed, since numba would compile each function a second time for a literal 0.
ZERO = cast(int, np.int64(0))
_DEPENDENT = 1e-13
# So many columns enter between two moves of the point.
_TOGETHER = 6
_ROUNDING = 4e-16


@compiled
def _forward(factor: Floats, vector: Floats, start: int, size: int) -> None:
    for i in range(start, size):
        total = 0.0
        for j in range(i):
            total += factor[i, j] * vector[j]
        vector[i] = (vector[i] - total) * (1 / factor[i, i])


@compiled
def _backward(factor: Floats, vector: Floats, size: int) -> None:
    for i in range(size - 1, -1, -1):
        value = vector[i] * (1 / factor[i, i])
        vector[i] = value
        for j in range(i):
            vector[j] -= value * factor[i, j]


@compiled
def _move(factor: Floats, vectors: Floats, active: Indices, size: int, longest: float) -> tuple[float, int]:
    """Move along SPARE, and remove the first entry that reaches zero. Returns the step and the new size."""
    step, leaving = longest, size
    for i in range(size):
        if vectors[SPARE, i] * vectors[SIGN, i] < 0 and -vectors[VALUE, i] / vectors[SPARE, i] < step:
            step, leaving = -vectors[VALUE, i] / vectors[SPARE, i], i
    for i in range(size):
        vectors[VALUE, i] += step * vectors[SPARE, i]
    for i in range(leaving, size - 1):
        active[i], vectors[SIGN, i], vectors[VALUE, i] = (
            active[i + 1],
            vectors[SIGN, i + 1],
            vectors[VALUE, i + 1],
        )
        for j in range(i + 2):
            factor[i, j] = factor[i + 1, j]
    for i in range(leaving, size - 1):  # Rotations make the factor triangular again.
        length = math.sqrt(factor[i, i] ** 2 + factor[i, i + 1] ** 2)
        cos, sin = factor[i, i] / length, factor[i, i + 1] / length
        for j in range(i, size - 1):
            left, right = factor[j, i], factor[j, i + 1]
            factor[j, i], factor[j, i + 1] = cos * left + sin * right, cos * right - sin * left
        for j in range(Z, W + 1):
            left, right = vectors[j, i], vectors[j, i + 1]
            vectors[j, i], vectors[j, i + 1] = cos * left + sin * right, cos * right - sin * left
    return step, size - (leaving < size)


@compiled
def _settle(
    factor: Floats, vectors: Floats, active: Indices, size: int, tau: float, radius: float
) -> tuple[float, int]:
    """Go to the optimum of the face, dropping what changes sign. Returns the multiplier and the size."""
    while True:
        level = tau
        if size and radius < math.inf:
            norm, slope = 0.0, 0.0
            for i in range(size):
                norm += vectors[W, i] * vectors[Z, i]
                slope += vectors[W, i] * vectors[W, i]
            level = (norm - radius) / slope if norm > radius else 0.0
        for i in range(size):
            vectors[SPARE, i] = vectors[Z, i] - level * vectors[W, i]
        _backward(factor, vectors[SPARE], size)
        for i in range(size):
            vectors[SPARE, i] -= vectors[VALUE, i]
        before = size
        _, size = _move(factor, vectors, active, size, 1.0)
        if size == before:
            return level, size


@compiled
def _enter(
    gram: Floats,
    b: Floats,
    factor: Floats,
    vectors: Floats,
    active: Indices,
    size: int,
    column: int,
    sign: float,
) -> int:
    """Make a column active. One that depends on the others is traded against them. -1 means failure."""
    value = 0.0
    while True:
        border = factor[size]
        for i in range(size):
            border[i] = gram[column, active[i]]
        _forward(factor, border, ZERO, size)
        pivot = gram[column, column]
        for i in range(size):
            pivot -= border[i] * border[i]
        if pivot > _DEPENDENT * gram[column, column] and size + 1 < len(active):
            break
        for i in range(size):
            vectors[SPARE, i] = -sign * border[i]
        _backward(factor, vectors[SPARE], size)
        step, size = _move(factor, vectors, active, size, math.inf)
        if not step < math.inf:
            return -1
        value += sign * step
    border[size] = math.sqrt(pivot)
    active[size], vectors[SIGN, size], vectors[VALUE, size] = column, sign, value
    vectors[Z, size], vectors[W, size] = b[column], sign
    _forward(factor, vectors[Z], size, size + 1)
    _forward(factor, vectors[W], size, size + 1)
    return size + 1


@compiled
def _admit(
    gram: Floats,
    b: Floats,
    state: State,
    size: int,
    correlations: Floats,
    candidates: Indices,
    count: int,
    tau: float,
    radius: float,
    level: float,
    square: float,
) -> tuple[float, int]:
    """Let violators in, worst first. Each is looked at afresh, as the earlier ones have moved the point."""
    factor, vectors, active = state
    unsettled = 0
    while count:
        at, worst = 0, 0.0
        for i in range(count):
            if correlations[i] > worst:
                at, worst = i, correlations[i]
        if worst <= level:
            break
        column = candidates[at]
        now = b[column]
        for i in range(size):
            now -= gram[column, active[i]] * vectors[VALUE, i]
        if abs(now) > level + 1e-14 * math.sqrt(gram[column, column] * square):
            if abs(now) - level < 0.5 * (worst - level):
                correlations[at] = abs(now)
                continue
            size = _enter(gram, b, factor, vectors, active, size, column, 1.0 if now > 0 else -1.0)
            if size < 0:
                return level, size
            unsettled += 1
            if unsettled == _TOGETHER or size + _TOGETHER >= len(active):
                level, size = _settle(factor, vectors, active, size, tau, radius)
                unsettled = 0
        count -= 1
        candidates[at], correlations[at] = candidates[count], correlations[count]
    return _settle(factor, vectors, active, size, tau, radius) if unsettled else (level, size)


@compiled
def solve_draws(
    gram: Floats,
    products: Floats,
    squares: Floats,
    tau: float,
    radius: float,
    tolerance: float,
    kept: int,
    state: State,
    warm: State,
    correlations: Floats,
    candidates: Indices,
    solutions: Floats,
    levels: Floats,
) -> int:
    """Minimise |y - Xt|² + 2τ|t|₁, or |y - Xt|² in the ball, for each row Xᵀy of `products`.

    Every draw starts from the `kept` columns of `warm`. `levels` gets the multiplier, or stays NaN where the
    duality gap, with an allowance for rounding, did not come under `tolerance` times the objective.
    Returns the size of the last point.
    """
    d, size = len(gram), ZERO
    factor, vectors, active = state
    for draw in range(len(products)):
        b, square = products[draw], squares[draw]
        for i in range(kept):
            active[i] = warm[2][i]
            for j in range(VECTORS):
                vectors[j, i] = warm[1][j, i]
            for j in range(i + 1):
                factor[i, j] = warm[0][i, j]
            vectors[Z, i] = b[active[i]]
        _forward(factor, vectors[Z], ZERO, kept)
        level, size = _settle(factor, vectors, active, kept, tau, radius)
        for _ in range(50 + 4 * len(active)):
            for j in range(d):
                correlations[j] = b[j]
            for i in range(size):
                value, row = vectors[VALUE, i], gram[active[i]]
                for j in range(d):
                    correlations[j] -= value * row[j]
            norm, reach, aligned, rss, largest = 0.0, 0.0, 0.0, square, level
            for i in range(size):
                column, value = active[i], vectors[VALUE, i]
                norm += abs(value)
                reach += abs(value) * math.sqrt(gram[column, column])
                aligned += value * correlations[column]
                rss -= value * (b[column] + correlations[column])
                largest = max(largest, abs(correlations[column]))
                correlations[column] = 0.0
            count = ZERO
            for j in range(d):  # The violators are packed at the front.
                if abs(correlations[j]) > level:
                    largest = max(largest, abs(correlations[j]))
                    candidates[count], correlations[count] = j, abs(correlations[j])
                    count += 1
            if radius < math.inf:
                gap = 2 * (radius * largest - aligned)
                gap, allowed = rss if rss < gap else gap, tolerance * (rss + 1e-4 * square)
            else:
                shrink = tau / largest
                gap = (1 - shrink) ** 2 * rss + 2 * (tau * norm - shrink * aligned)
                allowed = tolerance * (rss + 2 * tau * norm)
            if gap + _ROUNDING * reach * (reach + math.sqrt(square)) <= allowed:
                levels[draw] = level
                break
            level, size = _admit(gram, b, state, size, correlations, candidates, count, tau, radius, level, square)
            if size < 0 or count == 0:
                break
        for i in range(size):
            solutions[draw, active[i]] = vectors[VALUE, i]
    return size
