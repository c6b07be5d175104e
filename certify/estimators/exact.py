"""The estimators in rational arithmetic, for an n × d matrix X and a response y.

Where there are several minimisers, each function returns one whose nonzero columns are independent, except
that `least_squares` returns the shortest.
"""

from collections.abc import Sequence

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat

from certify.estimators.active_set import minimise
from certify.estimators.normal_equations import shortest_solution
from certify.estimators.pruning import SubsetSearch
from certify.kernel.errors import InputError
from certify.kernel.meter import OutOfBudget, check_time
from certify.kernel.optimality.loss import DataLoss, GramLoss, Loss, Sparse, dense, sign
from certify.kernel.values import diagonal


def least_squares(X: fmpq_mat, y: Sequence[fmpq]) -> list[fmpq]:
    """The minimiser of |y - Xt|² with the least Euclidean norm."""
    cleared = _Cleared(X, y)
    return cleared.undo(shortest_solution(cleared.loss)[0])


def lasso(X: fmpq_mat, y: Sequence[fmpq], tau: fmpq | int) -> list[fmpq]:
    """A minimiser of (1/n)|y - Xt|² + 2τ|t|₁."""
    cleared = _Cleared(X, y)
    return cleared.undo(minimise(cleared.loss, _nonnegative("tau", tau) * cleared.p * cleared.q))


def l1_ball(X: fmpq_mat, y: Sequence[fmpq], radius: fmpq | int) -> list[fmpq]:
    """A minimiser of |y - Xt|² over |t|₁ ≤ radius."""
    cleared = _Cleared(X, y)
    return cleared.undo(minimise(cleared.loss, fmpq(0), _nonnegative("radius", radius) * cleared.q / cleared.p))


def best_subset(X: fmpq_mat, y: Sequence[fmpq], k: int) -> list[fmpq]:
    """A minimiser of |y - Xt|² over |t|₀ ≤ k."""
    return _select(X, y, int(_nonnegative("k", k).floor()), fmpq(0))


def bic(X: fmpq_mat, y: Sequence[fmpq], tau_squared: fmpq | int) -> list[fmpq]:
    """A minimiser of (1/n)|y - Xt|² + τ²|t|₀."""
    return _select(X, y, X.ncols(), _nonnegative("tau_squared", tau_squared))


def ridge(X: fmpq_mat, y: Sequence[fmpq], mu: fmpq | int) -> list[fmpq]:
    """The minimiser of (1/n)|y - Xt|² + μ|t|²."""
    if _nonnegative("mu", mu) == 0 or X.nrows() != len(y):
        return least_squares(X, y)
    gram = X.transpose() * X + diagonal(X.ncols()) * (X.nrows() * mu)
    return gram.solve(X.transpose() * fmpq_mat(len(y), 1, list(y))).entries()


def hard_threshold(y: Sequence[fmpq], level: fmpq | int) -> list[fmpq]:
    """Keep the entries with |y_j| > level."""
    cut = _nonnegative("level", level)
    return [value if abs(value) > cut else fmpq(0) for value in y]


def soft_threshold(y: Sequence[fmpq], level: fmpq | int) -> list[fmpq]:
    """Move each entry towards zero by `level`, and no further than zero."""
    return [value - sign(value) * level for value in hard_threshold(y, level)]


class _Cleared:
    """The loss of the integers pX and qy. Separate denominators keep the numbers short."""

    def __init__(self, X: fmpq_mat, y: Sequence[fmpq], *, whole_gram: bool = False) -> None:
        n, d = X.nrows(), X.ncols()
        if n != len(y) or n == 0:
            raise InputError(f"X has {n} rows and y has {len(y)} entries; they must match, and not be 0")
        (design, self.p), (response, self.q) = X.numer_denom(), fmpq_mat(1, n, y).numer_denom()
        if d > 16 and not whole_gram:
            self.loss: Loss = DataLoss(design, response.entries(), fmpz(1))
        else:
            table = fmpz_mat(d + 1, n, design.transpose().entries() + response.entries())
            self.loss = GramLoss(table * table.transpose(), fmpz(1), n)

    def undo(self, theta: Sparse) -> list[fmpq]:
        ratio = fmpq(self.p, self.q)
        return dense({j: value * ratio for j, value in theta.items()}, self.loss.d)


def _select(X: fmpq_mat, y: Sequence[fmpq], k: int, penalty: fmpq) -> list[fmpq]:
    cleared = _Cleared(X, y, whole_gram=True)
    search = SubsetSearch(cleared.loss, k, penalty * cleared.q**2, ties=False)
    try:
        search.complete()
    except OutOfBudget:
        check_time()
        if search.outline()[1] < search.value:
            raise InputError(f"there are too many supports to search among {X.ncols()} columns") from None
    return cleared.undo(search.theta)


def _nonnegative(name: str, value: fmpq | int) -> fmpq:
    if value < 0:
        raise InputError(f"{name} must be at least 0, not {value}")
    return fmpq(value)
