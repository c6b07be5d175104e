"""A good support in floats, from which the exact subset search starts."""

import numpy as np
from flint import fmpq

from certify.estimators.rounding import Floats, in_floats, unit_columns
from certify.kernel.meter import seconds_left
from certify.kernel.optimality.branches import Selection

_DEPENDENT = 1e-12


def good_support(problem: Selection, starts: int) -> list[int]:
    """Add, drop and swap columns until no step helps, from each of the `starts` best single columns."""
    loss = problem.loss
    if not loss.c or not problem.k or problem.penalty * loss.divisor >= loss.c:
        return []
    X, y, _, y_shift = in_floats(loss)
    X, _ = unit_columns(X)
    b, penalty = y @ X, float(problem.penalty * loss.divisor / fmpq(4) ** y_shift)
    best: tuple[float, list[int]] = (0.0, [])
    for first in np.argsort(-abs(b))[:starts]:
        if b[first]:
            best = min(best, _improve(X, b, [int(first)], problem.k, penalty))
        if not seconds_left():
            break
    return best[1]


def _improve(X: Floats, b: Floats, support: list[int], k: int, penalty: float) -> tuple[float, list[int]]:
    best: tuple[float, list[int]] = (np.inf, support)
    while True:
        rows = X[:, support].T @ X
        try:
            inverse = np.linalg.inv(rows[:, support])
        except np.linalg.LinAlgError:
            return best
        beta, weights, diagonal = inverse @ b[support], inverse @ rows, inverse.diagonal()
        value = penalty * len(support) - float(beta @ b[support])
        if not value < best[0] - _DEPENDENT or not diagonal.min() > 0:
            return best
        best = (value, support)
        if not seconds_left():
            return best
        correlations, norms = b - beta @ rows, 1 - (rows * weights).sum(axis=0)
        rises = beta**2 / diagonal
        added = _gains(correlations, norms, support)
        if len(support) < k and added.max() > penalty + _DEPENDENT:
            support = [*support, int(added.argmax())]
        elif len(support) > 1 and rises.min() < penalty:
            support = [j for j in support if j != support[rises.argmin()]]
        else:
            freed = norms + weights**2 / diagonal[:, None]
            swapped = _gains(correlations + weights * (beta / diagonal)[:, None], freed, support)
            leaving, entering = divmod(int((swapped - rises[:, None]).argmax()), len(b))
            if entering in support:
                return best
            support = [entering if j == support[leaving] else j for j in support]


def _gains(correlations: Floats, norms: Floats, support: list[int]) -> Floats:
    gains: Floats = correlations**2 / np.where(norms > _DEPENDENT, norms, np.inf)
    gains[..., support] = -1
    return gains
