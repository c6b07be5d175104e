"""A good support in floats, from which the exact subset search starts."""

import time

import numpy as np
from numpy.typing import NDArray

from certify.kernel.optimality.branches import Selection
from certify.kernel.optimality.loss import Loss

Floats = NDArray[np.float64]
_DEPENDENT = 1e-12


def loss_in_floats(loss: Loss) -> tuple[Floats, Floats, list[int], int]:
    """G and b once each column and y is divided by a power of two near its norm, and those exponents."""
    exact = loss.block(range(loss.d), range(loss.d)).tolist()
    shifts, last = [row[j].bit_length() // 2 for j, row in enumerate(exact)], loss.c.bit_length() // 2
    gram = [
        [int(entry) / (1 << i + j) for entry, j in zip(row, shifts, strict=True)]
        for row, i in zip(exact, shifts, strict=True)
    ]
    b = [int(entry) / (1 << j + last) for entry, j in zip(loss.b, shifts, strict=True)]
    return np.array(gram), np.array(b), shifts, last


def good_support(problem: Selection, starts: int, deadline: float) -> list[int]:
    """Add, drop and swap columns until no step helps, from each of the `starts` best single columns."""
    loss = problem.loss
    if not loss.c or not problem.k or problem.penalty * loss.divisor >= loss.c:
        return []
    gram, b, _, last = loss_in_floats(loss)
    penalty = float(problem.penalty * loss.divisor / (1 << 2 * last))
    best: tuple[float, list[int]] = (0.0, [])
    for first in np.argsort(-(b**2) / np.maximum(gram.diagonal(), _DEPENDENT))[:starts]:
        if b[first]:
            best = min(best, _improve(gram, b, [int(first)], problem.k, penalty, deadline))
        if time.monotonic() > deadline:
            break
    return best[1]


def _improve(
    gram: Floats, b: Floats, support: list[int], k: int, penalty: float, deadline: float
) -> tuple[float, list[int]]:
    best: tuple[float, list[int]] = (np.inf, support)
    while True:
        rows = gram[support]
        try:
            inverse = np.linalg.inv(rows[:, support])
        except np.linalg.LinAlgError:
            return best
        beta, weights, diagonal = inverse @ b[support], inverse @ rows, inverse.diagonal()
        value = penalty * len(support) - float(beta @ b[support])
        if not value < best[0] - _DEPENDENT or not diagonal.min() > 0:
            return best
        best = (value, support)
        if time.monotonic() > deadline:
            return best
        correlations, norms = b - beta @ rows, gram.diagonal() - (rows * weights).sum(axis=0)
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
