"""The estimators in floats, for many responses on one design.

Y has shape (n,) or (n, draws), and the coefficients have shape (d,) or (d, draws). A problem that floats
cannot solve to the stated accuracy goes to the exact solvers, and their answer is rounded.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import ArrayLike, NDArray

from certify.estimators import exact, l0_loops, l1_loops
from certify.kernel.errors import InputError

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

RELATIVE_GAP = 1e-8
# Past this many columns the Gram matrix is formed only for those that the solutions need.
_WHOLE_GRAM = 4096
# About ten seconds of search for one draw.
_MAX_STEPS = 10_000_000_000
_MAX_TABLE_ENTRIES = 2**27
_WELL_CONDITIONED = 1e-4


def least_squares(X: ArrayLike, Y: ArrayLike) -> Floats:
    """The shortest minimiser of |y - Xt|². Columns that are dependent up to rounding count as dependent."""
    batch = _Batch(X, Y)
    if batch.beyond_floats:
        return batch.finish(exact.least_squares)
    return batch.finish(exact.least_squares, _pseudoinverse(batch.X) @ batch.Y)


def lasso(X: ArrayLike, Y: ArrayLike, tau: float) -> Floats:
    """A minimiser of (1/n)|y - Xt|² + 2τ|t|₁, to a duality gap of 1e-8 of the objective."""
    batch, tau = _Batch(X, Y), _nonnegative("tau", tau)
    if tau == 0:
        return least_squares(X, Y)
    level = batch.n * _shifted(tau, -batch.x_shift - batch.y_shift)
    solved = None if batch.beyond_floats else _l1(batch.X, batch.Y, level, math.inf)
    return batch.finish(lambda A, y: exact.lasso(A, y, _rational(tau)), solved)


def l1_ball(X: ArrayLike, Y: ArrayLike, radius: float) -> Floats:
    """A minimiser of |y - Xt|² over |t|₁ ≤ radius, to a gap of 1e-8 of the objective plus 1e-12 |y|²."""
    batch, radius = _Batch(X, Y), _nonnegative("radius", radius)
    solved = None
    if not batch.beyond_floats:
        bound = _shifted(radius, batch.x_shift - batch.y_shift)
        solved = _pseudoinverse(batch.X) @ batch.Y if radius else np.zeros((batch.d, batch.draws))
        outside = np.abs(solved).sum(axis=0) > bound
        if outside.any():
            solved[:, outside] = _l1(batch.X, batch.Y[:, outside], 0.0, bound)
            solved *= bound / np.maximum(np.abs(solved).sum(axis=0), bound)
    return batch.finish(lambda A, y: exact.l1_ball(A, y, _rational(radius)), solved)


def best_subset(X: ArrayLike, Y: ArrayLike, k: int) -> Floats:
    """A minimiser of |y - Xt|² over |t|₀ ≤ k, by exhaustive branch and bound."""
    batch, most = _Batch(X, Y), _nonnegative("k", k)
    if not most.is_integer():
        raise InputError(f"k must be a whole number, not {k}")
    if most >= batch.d:
        return least_squares(X, Y)
    solved = None if batch.beyond_floats else _l0(batch.X, batch.Y, int(most), 0.0)
    return batch.finish(lambda A, y: exact.best_subset(A, y, int(most)), solved)


def bic(X: ArrayLike, Y: ArrayLike, tau: float) -> Floats:
    """A minimiser of (1/n)|y - Xt|² + τ²|t|₀, by exhaustive branch and bound."""
    batch, tau = _Batch(X, Y), _nonnegative("tau", tau)
    if tau == 0:
        return least_squares(X, Y)
    penalty = batch.n * _shifted(tau, -batch.y_shift) ** 2
    solved = None if batch.beyond_floats else _l0(batch.X, batch.Y, batch.d, penalty)
    return batch.finish(lambda A, y: exact.bic(A, y, _rational(tau) ** 2), solved)


class _Batch:
    """Checked input, divided by powers of two where its squares would overflow or vanish."""

    def __init__(self, X: ArrayLike, Y: ArrayLike) -> None:
        design, response = _array("X", X, (2,)), _array("Y", Y, (1, 2))
        self.n, self.d = design.shape
        if not design.size or len(response) != self.n:
            raise InputError(
                f"X has shape {design.shape} and Y {response.shape}; they need the same n ≥ 1 and d ≥ 1"
            )
        self._given = design, response[:, None] if response.ndim == 1 else response
        self._shape = (self.d, *response.shape[1:])
        self.draws = self._given[1].shape[1]
        self.X, self.x_shift, wild_x = _rescaled("X", design)
        self.Y, self.y_shift, wild_y = _rescaled("Y", self._given[1])
        self.beyond_floats = wild_x or wild_y or not self.draws

    def finish(
        self, solver: Callable[[fmpq_mat, list[fmpq]], list[fmpq]], solved: Floats | None = None
    ) -> Floats:
        """Undo the scaling, and solve exactly each draw that is marked by NaN."""
        result = np.full((self.d, self.draws), np.nan) if solved is None else solved
        failed = np.flatnonzero(np.isnan(result[0]))
        try:
            if self.x_shift != self.y_shift:
                with np.errstate(over="raise"):
                    result = np.ldexp(result, self.y_shift - self.x_shift)
            if len(failed):
                design = fmpq_mat(self.n, self.d, [_rational(value) for value in self._given[0].flat])
            for draw in failed:
                theta = solver(design, [_rational(value) for value in self._given[1][:, draw]])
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
        raise InputError(
            f"{name} must be finite, but holds {array[row, column]} in row {row}, column {column}"
        )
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


def _rational(value: float) -> fmpq:
    return fmpq(*value.as_integer_ratio())


def _unit_columns(X: Floats) -> tuple[Floats, Floats]:
    norms = np.linalg.norm(X, axis=0)
    norms[norms == 0] = 1
    return X / norms, norms


def _pseudoinverse(X: Floats) -> Floats:
    """The rank is judged on unit columns, so that it does not depend on their units."""
    unit, norms = _unit_columns(X)
    left, values, right = np.linalg.svd(unit, full_matrices=False)
    rank = int((values > values[0] * max(X.shape) * np.finfo(float).eps).sum())
    coordinates = (left[:, :rank] / values[:rank]).T
    if rank == X.shape[1]:
        return np.asarray(right.T @ coordinates / norms[:, None])
    # Householder QR stays accurate on rows of very different size when the large ones come first.
    order = np.argsort(-norms)
    basis, triangle = np.linalg.qr((right[:rank] * norms).T[order])
    return np.asarray((basis @ np.linalg.solve(triangle.T, coordinates))[np.argsort(order)])


def _l1(X: Floats, Y: Floats, level: float, radius: float) -> Floats:
    d, draws = X.shape[1], Y.shape[1]
    if d <= min(_WHOLE_GRAM, 300 + 20 * draws):
        return _l1_on_all(X, Y, level, radius)[0]
    return np.hstack([_l1_on_few(X, Y[:, at : at + 16], level, radius) for at in range(0, draws, 16)])


def _l1_on_few(X: Floats, Y: Floats, level: float, radius: float) -> Floats:
    """Grow a set of columns until none outside it violates the optimality conditions."""
    used, excess = np.zeros(X.shape[1], dtype=bool), np.abs(X.T @ Y)
    while True:
        used[np.argsort(-excess.max(axis=1))[: max(100, used.sum() // 2)]] = True
        columns = X[:, used]
        part, levels = _l1_on_all(columns, Y, level, radius)
        excess = np.nan_to_num(np.abs(X.T @ (Y - columns @ part)) - levels, nan=-1.0)
        excess[used] = -math.inf
        if excess.max() <= 0:
            solved = np.zeros(excess.shape)
            solved[used] = part
            solved[0, np.isnan(levels)] = math.nan
            return solved


def _l1_on_all(X: Floats, Y: Floats, level: float, radius: float) -> tuple[Floats, Floats]:
    (n, d), draws = X.shape, Y.shape[1]
    room = min(n, d) + 1
    products, squares = np.empty((draws + 1, d)), np.empty(draws + 1)
    np.matmul(Y.T, X, out=products[1:])
    mean = Y.mean(axis=1)
    products[0], squares[0], squares[1:] = mean @ X, mean @ mean, np.einsum("ij,ij->j", Y, Y)
    solutions, levels = np.zeros((draws + 1, d)), np.full(draws + 1, math.nan)
    state, warm = (
        (np.empty((room, room)), np.zeros((l1_loops.VECTORS, room)), np.empty(room, np.int64))
        for _ in range(2)
    )
    work = state, warm, np.empty(d), np.empty(d, np.int64)
    l1_loops.solve_draws(X.T @ X, products, squares, level, radius, RELATIVE_GAP, *work, solutions, levels)
    solutions[np.isnan(levels), 0] = math.nan
    return solutions[1:].T, levels[1:]


def _l0(X: Floats, Y: Floats, k: int, penalty: float) -> Floats:
    solved = np.zeros((X.shape[1], Y.shape[1]))
    unit, norms = _unit_columns(X)
    columns = _distinct_directions(unit)
    if k and len(columns):
        basis, design = np.linalg.qr(unit[:, columns])
        responses = Y.T @ basis
        supports = _supports(design, responses, min(k, len(design)), penalty)
        solved[columns] = _regress(design, responses, supports).T / norms[columns, None]
    return solved


def _distinct_directions(unit: Floats) -> NDArray[np.intp]:
    """The columns that are neither zero nor plus or minus an earlier one."""
    leading = unit[np.argmax(unit != 0, axis=0), np.arange(unit.shape[1])]
    first = {
        (column + 0.0).tobytes(): j for j, column in reversed(list(enumerate((unit * np.sign(leading)).T)))
    }
    return np.array(sorted(j for j in first.values() if leading[j]), dtype=np.intp)


def _supports(design: Floats, responses: Floats, k: int, penalty: float) -> Flags:
    (rows, d), draws = design.shape, len(responses)
    supports = np.zeros((draws, d), dtype=bool)
    if penalty:
        k = int(min(k, np.einsum("ij,ij->i", responses, responses).max() / max(penalty, 1e-200)))
    tall = rows == d and (d + 2) ** 3 < _MAX_TABLE_ENTRIES
    if tall and np.linalg.svd(design, compute_uv=False)[-1] > _WELL_CONDITIONED:
        root = np.linalg.inv(design)
        given = root @ root.T, responses @ root.T
        tables, vectors = np.empty((d + 1, d, d)), np.empty((d + 2, 3, d))
        work = np.empty((d + 1, 2, d), np.int64), np.empty((d + 1, 2), np.int64), np.empty(d + 1)
        done = l0_loops.drop_columns(*given, k, penalty, _MAX_STEPS, tables, vectors, *work, supports)
    else:
        # The step limit ends a search long before it needs more tables than these.
        depth = min(k, max(_MAX_TABLE_ENTRIES // (d * rows), 4)) + 1
        tables = np.empty((depth, d + 1, rows))
        tables[0, :d] = design.T
        path, losses = np.empty(depth, np.int64), np.empty(depth)
        done = l0_loops.add_columns(responses, depth - 1, penalty, _MAX_STEPS, tables, path, losses, supports)
    if not done:
        raise InputError(
            f"there are too many supports to search among {d} columns; try a larger tau or smaller k"
        )
    return supports


def _regress(design: Floats, responses: Floats, supports: Flags) -> Floats:
    """Least squares on each draw's support, with the draws of one size stacked."""
    solved, sizes = np.zeros(supports.shape), supports.sum(axis=1)
    for size in np.unique(sizes[sizes > 0]):
        same = np.flatnonzero(sizes == size)
        for draws in np.array_split(same, 1 + len(same) * size * len(design) // 2**22):
            columns = np.nonzero(supports[draws])[1].reshape(-1, size)
            stacked = np.concatenate([design.T[columns], responses[draws, None]], axis=1)
            triangle = np.asarray(np.linalg.qr(stacked.transpose(0, 2, 1), mode="r"))[:, :size]
            solved[draws[:, None], columns] = np.linalg.solve(triangle[..., :size], triangle[..., size:])[
                ..., 0
            ]
    return solved
