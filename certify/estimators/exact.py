"""The estimators in rational arithmetic, for an n × d matrix X and a response y.

Where there are several minimisers, each function returns one whose nonzero columns are independent, except
that `least_squares` returns the shortest.
"""

from collections.abc import Sequence

from flint import fmpq, fmpq_mat

from certify.estimators.active_set import minimise
from certify.estimators.pruning import select
from certify.kernel.errors import InputError
from certify.kernel.optimality.loss import DataLoss, GramLoss, Loss, dense, sign, solve


def least_squares(X: fmpq_mat, y: Sequence[fmpq]) -> list[fmpq]:
    """The minimiser of |y - Xt|² with the least Euclidean norm."""
    return shortest_solution(loss_of(X, y))


def lasso(X: fmpq_mat, y: Sequence[fmpq], tau: fmpq | int) -> list[fmpq]:
    """A minimiser of (1/n)|y - Xt|² + 2τ|t|₁."""
    return dense(minimise(loss_of(X, y), _nonnegative("tau", tau)), X.ncols())


def l1_ball(X: fmpq_mat, y: Sequence[fmpq], radius: fmpq | int) -> list[fmpq]:
    """A minimiser of |y - Xt|² over |t|₁ ≤ radius."""
    return dense(minimise(loss_of(X, y), fmpq(0), _nonnegative("radius", radius)), X.ncols())


def best_subset(X: fmpq_mat, y: Sequence[fmpq], k: int) -> list[fmpq]:
    """A minimiser of |y - Xt|² over |t|₀ ≤ k."""
    return _select(X, y, int(_nonnegative("k", k).floor()), fmpq(0))


def bic(X: fmpq_mat, y: Sequence[fmpq], tau_squared: fmpq | int) -> list[fmpq]:
    """A minimiser of (1/n)|y - Xt|² + τ²|t|₀."""
    return _select(X, y, X.ncols(), _nonnegative("tau_squared", tau_squared))


def hard_threshold(y: Sequence[fmpq], level: fmpq | int) -> list[fmpq]:
    """Keep the entries with |y_j| > level."""
    cut = _nonnegative("level", level)
    return [value if abs(value) > cut else fmpq(0) for value in y]


def soft_threshold(y: Sequence[fmpq], level: fmpq | int) -> list[fmpq]:
    """Move each entry towards zero by `level`, and no further than zero."""
    return [value - sign(value) * level for value in hard_threshold(y, level)]


def loss_of(X: fmpq_mat, y: Sequence[fmpq], *, whole_gram: bool = False) -> Loss:
    if X.nrows() != len(y) or len(y) == 0:
        raise InputError(f"X has {X.nrows()} rows and y has {len(y)} entries; they must match, and not be 0")
    if X.ncols() > 16 and not whole_gram:
        return DataLoss(X, y)
    table, scale = fmpq_mat(X.ncols() + 1, len(y), [*X.transpose().entries(), *y]).numer_denom()
    return GramLoss(table * table.transpose(), scale * scale, len(y))


def shortest_solution(loss: Loss) -> list[fmpq]:
    everything = range(loss.d)
    basis, _ = loss.dependencies(everything)
    right = [loss.b[j] for j in basis]
    rows = loss.block(basis, everything)
    if len(basis) == loss.d:
        return solve(rows, right)
    # The shortest solution lies in the row space of G.
    weights = solve(rows * rows.transpose(), right)
    return (fmpq_mat(1, len(basis), weights) * rows).entries()


def _select(X: fmpq_mat, y: Sequence[fmpq], k: int, penalty: fmpq) -> list[fmpq]:
    found = select(loss_of(X, y, whole_gram=True), k, penalty, ties=False)
    if found.lower < found.value:
        raise InputError(f"there are too many supports to search among {X.ncols()} columns")
    return dense(found.theta, X.ncols())


def _nonnegative(name: str, value: fmpq | int) -> fmpq:
    if value < 0:
        raise InputError(f"{name} must be at least 0, not {value}")
    return fmpq(value)
