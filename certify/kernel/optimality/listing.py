"""Ruling out all subsets of one size, at a few integer operations each.

With c > level, the least loss on independent columns S exceeds `level` exactly when the principal submatrix
on S of M = (c - level)G - bbᵀ is positive definite. That is tested by elimination in fixed point. Rounding
moves each entry by less than 1, and so an s × s submatrix by less than s in norm; s is taken off the diagonal
each time. What passes is therefore definite, and what does not is handed back to be decided exactly.
"""

from collections.abc import Iterator, Sequence
from math import comb

from flint import fmpq

from certify.kernel.meter import Budget
from certify.kernel.optimality.loss import Loss

_BITS = 56
_ROWS_AT_ONCE = 256
# A symmetric matrix as its rows from the diagonal onwards.
_Triangle = list[list[int]]
# Every subset made of all the first columns and some of the second.
Doubt = tuple[tuple[int, ...], Sequence[int]]


def listing_steps(forced: int, free: int, size: int) -> int:
    """The steps that `doubtful` takes: its set-up, and every entry that elimination computes."""
    if _few(free, size):
        return 400 * comb(free, size)
    return 200 + (forced + 3) * (forced + free) ** 2 + comb(free + 2, size) + 10 * comb(free, size - 1)


def _few(free: int, size: int) -> bool:
    """Whether it is quicker to decide every subset exactly than to round the matrix."""
    return size == 0 or 400 * comb(free, size) < free**2


def doubtful(
    loss: Loss, forced: Sequence[int], free: Sequence[int], size: int, level: fmpq, budget: Budget
) -> Iterator[Doubt]:
    """Cover each set of `forced` and `size` of `free` whose least loss is not shown to exceed `level`."""
    room = loss.c - level * loss.divisor
    if room <= 0 or _few(len(free), size):
        yield tuple(forced), free
        return
    columns = [*forced, *free]
    budget.spend(200 + (len(forced) + 3) * len(columns) ** 2)
    matrix = _rounded(loss, columns, room, len(forced) + size)
    for done in range(len(forced)):
        if matrix[0][0] <= 0:
            yield tuple(forced), free
            return
        matrix = _eliminate(matrix, 0, len(forced) - done - 1 + size)
    pending = [(tuple(forced), list(free), matrix, size, 0)]
    while pending:
        chosen, rest, matrix, wanted, start = pending.pop()
        if start == 0:
            keep = [i for i, row in enumerate(matrix) if row[0] > 0]
            if len(keep) < len(rest):
                yield from _around_failures(chosen, rest, matrix)
                matrix = [[matrix[i][j - i] for j in keep[at:]] for at, i in enumerate(keep)]
                rest = [rest[i] for i in keep]
        if wanted == 2:
            budget.spend(10 * len(rest) + comb(len(rest), 2))
            yield from (((*chosen, rest[i], rest[j]), ()) for i, j in _indefinite_pairs(matrix))
        elif wanted > 2 and start + wanted <= len(rest):
            if wanted > 3:
                budget.spend(comb(len(rest) - start, 2))
            pending.append((chosen, rest, matrix, wanted, start + 1))
            smaller = _eliminate(matrix, start, wanted - 1)
            pending.append(((*chosen, rest[start]), rest[start + 1 :], smaller, wanted - 1, 0))


def _rounded(loss: Loss, columns: Sequence[int], room: fmpq, size: int) -> _Triangle:
    """M with its rows and columns scaled by powers of two to a diagonal near 2^_BITS, and rounded."""
    b = [loss.b[j] for j in columns]
    p, q = room.p, room.q
    shift: dict[int, int] = {}
    matrix: _Triangle = []
    for start in reversed(range(0, len(b), _ROWS_AT_ONCE)):
        gram = loss.block(columns[start : start + _ROWS_AT_ONCE], columns[start:]).tolist()
        for i, row in reversed(list(enumerate(gram, start))):
            own = shift[i] = (p * row[i - start] - q * b[i] ** 2).bit_length() // 2
            left, right = p << _BITS, q * b[i] << _BITS
            matrix.append([int((left * row[j - start] - right * b[j]) >> (own + shift[j])) for j in range(i, len(b))])
            matrix[-1][0] -= size
    return matrix[::-1]


def _eliminate(matrix: _Triangle, at: int, size: int) -> _Triangle:
    """The Schur complement of the positive entry (at, at) in the rows and columns after it, rounded."""
    pivot, *border = matrix[at]
    result = []
    for i, row in enumerate(matrix[at + 1 :]):
        factor = border[i]
        result.append([entry - factor * other // pivot for entry, other in zip(row, border[i:], strict=True)])
        result[i][0] -= size
    return result


def _around_failures(chosen: tuple[int, ...], rest: Sequence[int], matrix: _Triangle) -> Iterator[Doubt]:
    """The subsets that hold a column whose diagonal entry is not positive."""
    others = list(rest)
    for column, row in zip(rest, matrix, strict=True):
        if row[0] <= 0:
            others.remove(column)
            yield (*chosen, column), tuple(others)


def _indefinite_pairs(matrix: _Triangle) -> Iterator[tuple[int, int]]:
    diagonal = [row[0] for row in matrix]
    for i, row in enumerate(matrix):
        first = row[0]
        for j in range(1, len(row)):
            if row[j] * row[j] >= first * diagonal[i + j]:
                yield i, i + j
