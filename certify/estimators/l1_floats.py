"""The Lasso and the ℓ₁ ball in floats: choosing the columns and memory for the compiled loops."""

import math

import numpy as np
from flint import fmpq

from certify.estimators import l1_loops
from certify.estimators.rounding import Floats, in_floats, rational_vector
from certify.kernel.meter import check_time
from certify.kernel.optimality.loss import Loss

RELATIVE_GAP = 1e-8
# Past this many columns the Gram matrix is formed only for those that the solutions need.
_WHOLE_GRAM = 4096


def solve(X: Floats, Y: Floats, level: float, radius: float) -> tuple[Floats, Floats]:
    """Minimise |y - Xt|² + 2·level·|t|₁, or with level 0 stay within a finite radius.

    Returns the points, and their multipliers, which are NaN where the duality gap did not close.
    """
    d, draws = X.shape[1], Y.shape[1]
    if d <= min(_WHOLE_GRAM, 300 + 20 * draws):
        return _on_all(X, Y, level, radius)
    parts = [_on_few(X, Y[:, at : at + 16], level, radius) for at in range(0, draws, 16)]
    return np.hstack([points for points, _ in parts]), np.hstack([levels for _, levels in parts])


def guess(loss: Loss, tau: fmpq, radius: fmpq | None) -> dict[int, fmpq]:
    """A point near the optimum of an exact problem, or zero if floats cannot find one."""
    X, y, x_shift, y_shift = in_floats(loss)
    _, point = solve_scaled(X, y, x_shift, y_shift, tau * loss.divisor, radius)
    return rational_vector(point, y_shift - x_shift)


def solve_scaled(
    X: Floats, y: Floats, x_shift: int, y_shift: int, level: fmpq, radius: fmpq | None
) -> tuple[float, Floats]:
    """For the data 2^x_shift·X and 2^y_shift·y, the level and the point in the units of X and y."""
    huge = fmpq(2**400)
    scaled = float(min(level / fmpq(2) ** (x_shift + y_shift), huge))
    bound = math.inf if radius is None else float(min(radius * fmpq(2) ** (x_shift - y_shift), huge))
    point = solve(X, y[:, None], scaled, bound)[0][:, 0]
    return scaled, point if np.isfinite(point).all() else np.zeros(len(point))


def _on_few(X: Floats, Y: Floats, level: float, radius: float) -> tuple[Floats, Floats]:
    """Grow a set of columns until none outside it violates the optimality conditions."""
    used, excess = np.zeros(X.shape[1], dtype=bool), np.abs(X.T @ Y)
    while True:
        used[np.argsort(-excess.max(axis=1))[: max(100, used.sum() // 2)]] = True
        check_time()
        columns = X[:, used]
        part, levels = _on_all(columns, Y, level, radius)
        sizes = np.abs(X.T @ (Y - columns @ part))
        excess = np.nan_to_num(sizes - np.where(np.isnan(levels), sizes[used].max(axis=0), levels))
        excess[used] = -math.inf
        if excess.max() <= 0:
            solved = np.zeros(excess.shape)
            solved[used] = part
            return solved, levels


def _on_all(X: Floats, Y: Floats, level: float, radius: float) -> tuple[Floats, Floats]:
    (n, d), draws = X.shape, Y.shape[1]
    room = min(n, d) + 1
    solutions, levels = np.zeros((draws, d)), np.full(draws, math.nan)
    state, warm = (
        (np.empty((room, room)), np.zeros((l1_loops.VECTORS, room)), np.empty(room, np.int64)) for _ in range(2)
    )
    work = state, warm, np.empty(d), np.empty(d, np.int64)
    gram = X.T @ X

    def run(responses: Floats, kept: int, *results: Floats) -> int:
        products, squares = responses.T @ X, np.einsum("ij,ij->j", responses, responses)
        return l1_loops.solve_draws(gram, products, squares, level, radius, RELATIVE_GAP, kept, *work, *results)

    kept = 0
    if draws > 1:  # The solution for the mean response is where every draw starts.
        kept = max(run(Y.mean(axis=1, keepdims=True), 0, np.empty((1, d)), np.empty(1)), 0)
        for part, last in zip(warm, state, strict=True):
            part[:] = last
    chunk = 128 + 2**16 // d  # XᵀY is made in pieces that stay in the cache.
    for at in range(0, draws, chunk):
        run(Y[:, at : at + chunk], kept, solutions[at : at + chunk], levels[at : at + chunk])
    return solutions.T, levels
