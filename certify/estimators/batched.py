"""The estimators in floats, for many responses on one design.

Y has shape (n,) or (n, draws), and the coefficients have shape (d,) or (d, draws). A problem that floats
cannot solve to the stated accuracy goes to the exact solvers, and their answer is rounded.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import ArrayLike

from certify.estimators import exact, l0_floats, l1_floats
from certify.estimators.rounding import Floats, pseudoinverse, rational
from certify.kernel.errors import InputError


def least_squares(X: ArrayLike, Y: ArrayLike) -> Floats:
    """The shortest minimiser of |y - Xt|². Columns that are dependent up to rounding count as dependent."""
    batch = _Batch(X, Y)
    if batch.beyond_floats:
        return batch.finish(exact.least_squares)
    return batch.finish(exact.least_squares, pseudoinverse(batch.X) @ batch.Y)


def lasso(X: ArrayLike, Y: ArrayLike, tau: float) -> Floats:
    """A minimiser of (1/n)|y - Xt|² + 2τ|t|₁, to a duality gap of 1e-8 of the objective."""
    batch, tau = _Batch(X, Y), _nonnegative("tau", tau)
    if tau == 0:
        return least_squares(X, Y)
    level = batch.n * _shifted(tau, -batch.x_shift - batch.y_shift)
    solved = None if batch.beyond_floats else _l1(batch.X, batch.Y, level, math.inf)
    return batch.finish(lambda A, y: exact.lasso(A, y, rational(tau)), solved)


def l1_ball(X: ArrayLike, Y: ArrayLike, radius: float) -> Floats:
    """A minimiser of |y - Xt|² over |t|₁ ≤ radius, to a gap of 1e-8 of the objective plus 1e-12 |y|²."""
    batch, radius = _Batch(X, Y), _nonnegative("radius", radius)
    solved = None
    if not batch.beyond_floats:
        bound = _shifted(radius, batch.x_shift - batch.y_shift)
        solved = pseudoinverse(batch.X) @ batch.Y if radius else np.zeros((batch.d, batch.draws))
        outside = np.abs(solved).sum(axis=0) > bound
        if outside.any():
            solved[:, outside] = _l1(batch.X, batch.Y[:, outside], 0.0, bound)
            solved *= bound / np.maximum(np.abs(solved).sum(axis=0), bound)
    return batch.finish(lambda A, y: exact.l1_ball(A, y, rational(radius)), solved)


def best_subset(X: ArrayLike, Y: ArrayLike, k: int) -> Floats:
    """A minimiser of |y - Xt|² over |t|₀ ≤ k, by exhaustive branch and bound."""
    batch, most = _Batch(X, Y), _nonnegative("k", k)
    if not most.is_integer():
        raise InputError(f"k must be a whole number, not {k}")
    if most >= batch.d:
        return least_squares(X, Y)
    solved = None if batch.beyond_floats else l0_floats.solve(batch.X, batch.Y, int(most), 0.0)
    return batch.finish(lambda A, y: exact.best_subset(A, y, int(most)), solved)


def bic(X: ArrayLike, Y: ArrayLike, tau: float) -> Floats:
    """A minimiser of (1/n)|y - Xt|² + τ²|t|₀, by exhaustive branch and bound."""
    batch, tau = _Batch(X, Y), _nonnegative("tau", tau)
    if tau == 0:
        return least_squares(X, Y)
    penalty = batch.n * _shifted(tau, -batch.y_shift) ** 2
    solved = None if batch.beyond_floats else l0_floats.solve(batch.X, batch.Y, batch.d, penalty)
    return batch.finish(lambda A, y: exact.bic(A, y, rational(tau) ** 2), solved)


def ridge(X: ArrayLike, Y: ArrayLike, mu: float) -> Floats:
    """The minimiser of (1/n)|y - Xt|² + μ|t|²."""
    batch, mu = _Batch(X, Y), _nonnegative("mu", mu)
    if mu == 0:
        return least_squares(X, Y)
    solved = None
    if not batch.beyond_floats and (level := batch.n * _shifted(mu, -2 * batch.x_shift)) > 0:
        left, sizes, right = np.linalg.svd(batch.X, full_matrices=False)
        # Rounding blurs a singular value near 0, which a small penalty would magnify.
        if sizes[-1] ** 2 + level > 1e-8 * sizes[0] ** 2:
            solved = right.T * (sizes / (sizes**2 + level)) @ (left.T @ batch.Y)
    return batch.finish(lambda A, y: exact.ridge(A, y, rational(mu)), solved)


class _Batch:
    """Checked input, divided by powers of two where its squares would overflow or vanish."""

    def __init__(self, X: ArrayLike, Y: ArrayLike) -> None:
        design, response = _array("X", X, (2,)), _array("Y", Y, (1, 2))
        self.n, self.d = design.shape
        if not design.size or len(response) != self.n:
            raise InputError(f"X has shape {design.shape} and Y {response.shape}; they need the same n ≥ 1 and d ≥ 1")
        self._given = design, response[:, None] if response.ndim == 1 else response
        self._shape = (self.d, *response.shape[1:])
        self.draws = self._given[1].shape[1]
        self.X, self.x_shift, wild_x = _rescaled("X", design)
        self.Y, self.y_shift, wild_y = _rescaled("Y", self._given[1])
        self.beyond_floats = wild_x or wild_y or not self.draws

    def finish(self, solver: Callable[[fmpq_mat, list[fmpq]], list[fmpq]], solved: Floats | None = None) -> Floats:
        """Undo the scaling, and solve exactly each draw that is marked by NaN."""
        result = np.full((self.d, self.draws), np.nan) if solved is None else solved
        failed = np.flatnonzero(np.isnan(result[0]))
        try:
            if self.x_shift != self.y_shift:
                with np.errstate(over="raise"):
                    result = np.ldexp(result, self.y_shift - self.x_shift)
            if len(failed):
                design = fmpq_mat(self.n, self.d, [rational(value) for value in self._given[0].flat])
            for draw in failed:
                theta = solver(design, [rational(value) for value in self._given[1][:, draw]])
                result[:, draw] = [int(value.p) / int(value.q) for value in theta]
        except (OverflowError, FloatingPointError):
            raise InputError("a coefficient is too large for a float; certify.fit gives it exactly") from None
        return result.reshape(self._shape)


def _array(name: str, values: ArrayLike, dimensions: tuple[int, ...]) -> Floats:
    try:
        if np.iscomplexobj(values) or np.ma.is_masked(values):
            raise TypeError("it has complex or masked entries")
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be an array of real numbers: {error}") from None
    if array.ndim not in dimensions:
        raise InputError(f"{name} must have {' or '.join(map(str, dimensions))} dimensions, not {array.ndim}")
    return array


def _rescaled(name: str, array: Floats) -> tuple[Floats, int, bool]:
    """The array near 1, the power of two taken out, and whether its columns differ too much in size."""
    sizes = np.maximum(array.max(axis=0), -array.min(axis=0))
    if not np.isfinite(sizes).all():
        row, column = np.argwhere(~np.isfinite(array))[0]
        raise InputError(f"{name} must be finite, but holds {array[row, column]} in row {row}, column {column}")
    largest = sizes.max(initial=0)
    shift = 0 if 1e-20 < largest < 1e20 else math.frexp(largest)[1]
    wild = bool((sizes[sizes > 0] < 1e-60 * largest).any())
    return np.ldexp(array, -shift) if shift else array, shift, wild


def _nonnegative(name: str, value: Any) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not 0 <= number < math.inf:
        raise InputError(f"{name} must be a finite number, at least 0, not {value!r}")
    return number


def _shifted(value: float, shift: int) -> float:
    """value·2^shift, capped where a penalty already forces zero and a radius no longer binds."""
    return math.ldexp(value, min(shift, 400 - math.frexp(value)[1]))


def _l1(X: Floats, Y: Floats, level: float, radius: float) -> Floats:
    solved, levels = l1_floats.solve(X, Y, level, radius)
    solved[0, np.isnan(levels)] = math.nan
    return solved
