"""Exact least squares: the shortest solution, and the directions that leave a fit unchanged."""

from collections.abc import Sequence
from math import inf

from flint import fmpq, fmpq_mat, fmpz_mat

from certify.kernel import datasets
from certify.kernel.meter import OutOfTime, check_time, seconds_left
from certify.kernel.optimality.loss import Loss, Sparse, solve, sparse


def require_time(loss: Loss, size: int, entries: int = 0) -> None:
    """An exact solve on so many columns cannot be interrupted, so it starts only if it should end in time.

    That includes reducing, writing and checking so many further `entries`, which are as long as the solution's.
    """
    if size > 30 and seconds_left() < inf:
        seconds = 2e-7 * loss.elimination_steps(size) + 2.5e-10 * entries * (size * loss.bits) ** 1.5
        if seconds > seconds_left():
            raise OutOfTime
    check_time()


def independent_columns(matrix: fmpz_mat) -> list[int]:
    """The columns that are not combinations of earlier ones. They are nearly always a basis."""
    echelon, rank = datasets.modulo_a_prime(matrix).rref()
    pivots: list[int] = []
    for j in range(matrix.ncols()):
        if len(pivots) < rank and int(echelon[len(pivots), j]):
            pivots.append(j)
    return pivots


def shortest_solution(loss: Loss) -> tuple[Sparse, Sparse | None]:
    """The solution θ of least norm. If G is singular, also a w with θ = Gw, which shows that it is."""
    everything = range(loss.d)
    require_time(loss, min(loss.d, loss.n) * (2 if loss.d > loss.n else 1), loss.d)
    if loss.independent(everything):
        return loss.regress(everything)[1], None
    theta, weights = _in_row_space(loss, independent_columns(loss.spanning(everything)))
    if any(loss.correlations(theta)[0]):
        return _in_row_space(loss, loss.dependencies(everything)[0])
    return theta, weights


def _in_row_space(loss: Loss, basis: list[int]) -> tuple[Sparse, Sparse]:
    rows = loss.block(basis, range(loss.d))
    weights = solve(rows * rows.transpose(), [loss.b[j] for j in basis])
    numerators, denominator = fmpq_mat(1, len(basis), weights).numer_denom()
    theta = []
    for numerator in (numerators * rows).entries():
        check_time()
        theta.append(fmpq(numerator, denominator))
    return sparse(theta), {j: weight for j, weight in zip(basis, weights, strict=True) if weight}


def null_vector(loss: Loss, columns: Sequence[int]) -> Sparse | None:
    """A nonzero v on these columns with Xv = 0, if there is one."""
    columns = columns[: loss.n + 1]
    if loss.independent(columns):
        return None
    null, _ = loss.spanning(columns).nullspace()
    largest = max(abs(null[i, 0]) for i in range(len(columns)))
    return {j: fmpq(null[i, 0], largest) for i, j in enumerate(columns) if null[i, 0]}


def moved(theta: Sparse, direction: Sparse, step: fmpq) -> Sparse:
    total = {j: theta.get(j, 0) + step * direction.get(j, 0) for j in (*theta, *direction)}
    return {j: value for j, value in total.items() if value}
