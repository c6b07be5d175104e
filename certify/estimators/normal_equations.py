"""Exact least squares: the shortest solution, and the directions that leave a fit unchanged."""

from collections.abc import Sequence

from flint import fmpq, fmpq_mat, nmod_mat

from certify.kernel.optimality.loss import Loss, Sparse, solve, sparse

_PRIME = 2**61 - 1


def shortest_solution(loss: Loss) -> tuple[Sparse, Sparse | None]:
    """The solution θ of least norm. If G is singular, also a w with θ = Gw, which shows that it is."""
    everything = range(loss.d)
    if loss.independent(everything):
        return loss.regress(everything)[1], None
    # A basis modulo a prime saves exact elimination on a wide X. It is nearly always a true basis.
    reduced, rank = nmod_mat(loss.spanning(everything), _PRIME).rref()
    theta, weights = _in_row_space(loss, [next(j for j in everything if reduced[i, j]) for i in range(rank)])
    if any(loss.correlations(theta)[0]):
        return _in_row_space(loss, loss.dependencies(everything)[0])
    return theta, weights


def _in_row_space(loss: Loss, basis: list[int]) -> tuple[Sparse, Sparse]:
    rows = loss.block(basis, range(loss.d))
    weights = solve(rows * rows.transpose(), [loss.b[j] for j in basis])
    theta = (fmpq_mat(1, len(basis), weights) * rows).entries()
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
