"""Rational matrices with a given Gram matrix, or one near it, and rational orthonormal bases."""

from functools import cache
from itertools import product
from math import isqrt

import numpy as np
from flint import fmpq, fmpq_mat

from certify.instances.choices import Choices
from certify.kernel import values as exact
from certify.kernel.rationals import square_root_below
from certify.kernel.values import Matrix, Undecided, Vector
from certify.theories.conversions import as_float

_GRID = 2**14


@cache
def _identity(size: int) -> fmpq_mat:
    return fmpq_mat(size, size, [int(i == j) for i in range(size) for j in range(size)])


def rotation(choices: Choices, size: int) -> fmpq_mat:
    """An orthogonal matrix: the reflection in a short integer vector."""
    normal = [0] * size
    for at in choices.sample(range(size), 4):
        normal[at] = choices.pick((1, -1, 1, -1, 2))
    column = fmpq_mat(size, 1, normal)
    return _identity(size) - column * column.transpose() * fmpq(2, sum(entry * entry for entry in normal))


def on_sphere(direction: Vector) -> Vector:
    """A vector of length 1 with the same support: a coordinate axis, reflected in the direction."""
    length = exact.dot(direction, direction)
    if not isinstance(length, fmpq) or not length:
        return direction
    axis = next(at for at, entry in enumerate(direction) if entry != 0)
    weight = exact.times(2 / length, direction[axis])
    return [exact.minus(exact.times(weight, entry), fmpq(int(at == axis))) for at, entry in enumerate(direction)]


@cache
def _block(square: int) -> list[list[int]]:
    """A smallest matrix B with BᵀB = square·I: a number, a complex number or a quaternion."""
    if square > 10**5:
        raise Undecided("the scale of the frame is too large")
    for b, c, d in ((b, c, d) for d, c, b in product(range(isqrt(square) + 1), repeat=3)):
        rest = square - b * b - c * c - d * d
        if rest >= 0 and (a := isqrt(rest)) ** 2 == rest:
            size = 4 if c or d else 2 if b else 1
            return [row[:size] for row in [[a, -b, -c, -d], [b, a, -d, c], [c, d, a, -b], [d, -c, b, a]][:size]]
    raise Undecided("four squares")


def frame(choices: Choices, n: int, d: int, scale: fmpq) -> fmpq_mat:
    """An n × d matrix X with XᵀX = scale·I."""
    if scale <= 0:
        raise Undecided("a frame needs a positive scale")
    block = _block(int(scale.p * scale.q))
    size = len(block)
    if -(-d // size) * size > n:
        raise Undecided(f"there is no rational frame of {d} columns in {n} rows")
    cells = [block[i % size][j % size] if i // size == j // size else 0 for i in range(n) for j in range(d)]
    plain = fmpq_mat(n, d, cells) / scale.q
    return rotation(choices, n) * plain if choices.chance(0.7) else plain


def near_frame(choices: Choices, n: int, d: int, scale: fmpq, slack: fmpq, extreme: bool) -> fmpq_mat:
    """A matrix X with every entry of XᵀX/scale − I at most `slack` in size, and often nearly that."""
    if n == d - 1:
        # The corners of a regular simplex, which are incoherent once there are more than 1/slack of them.
        helmert = np.tri(n, d) - np.eye(n, d, 1) * np.arange(1, d)[:, None]
        corners = helmert / np.linalg.norm(helmert, axis=1, keepdims=True) * as_float(scale) ** 0.5
        return fmpq_mat(np.rint(corners * _GRID).astype(int).tolist()) / _GRID
    if extreme:
        # (I − a·ssᵀ)² = I − slack·ssᵀ for a vector s of signs: the least that incoherence lets |Xs| be.
        signs = fmpq_mat(d, 1, choices.picks((1, -1), d) if choices.chance(0.15) else [1] * d)
        outer, way = signs * signs.transpose(), (-1 if choices.chance(0.15) else 1)
        left = max(1 - way * slack * d, fmpq(0))
        root = square_root_below(left, 4) if way < 0 or not left else 1 / square_root_below(1 / left, 4)
        return frame(choices, n, d, scale) * (_identity(d) - outer * ((1 - root) / d))
    if slack <= 0 or not choices.chance(0.85):
        return frame(choices, n, d, scale)
    pool = choices.pick(((1.0, -1.0), (1.0, -1.0, 0.0), (1.0, -1.0, 0.5, -0.5, 0.0)))
    pattern = np.triu(np.reshape(choices.picks(pool, d * d), (d, d)))
    size = max(0.0, min(as_float(slack), 0.9 / d**0.5 / 2) - 4 * d**0.5 / _GRID)
    try:
        factor = np.linalg.cholesky(np.eye(d) + size * (pattern + np.triu(pattern, 1).T))
    except np.linalg.LinAlgError:
        return frame(choices, n, d, scale)
    return frame(choices, n, d, scale) * fmpq_mat(np.rint(factor.T * _GRID).astype(int).tolist()) / _GRID


def with_rational_bases(choices: Choices, n: int, d: int, every_subset: bool) -> fmpq_mat:
    """A matrix whose columns, or each subset of them, span a space that has a rational orthonormal basis."""
    weights, rank = fmpq_mat(n, d), 0
    for j in range(d):
        height = choices.pick((1, -1, 2, 3, 1, 0 if j else 1))
        if every_subset and n > 1 and choices.chance(0.3):
            weights[0, j], weights[1, j] = 3 * height, 4 * height
        elif every_subset:
            weights[choices.below(n), j] = height
        else:
            for i in range(rank):
                weights[i, j] = choices.pick((0, 1, -1, 2, -2))
            if rank < n and height:
                weights[rank, j], rank = height, rank + 1
    return rotation(choices, n) * weights


def orthonormal_basis(spanning: fmpq_mat) -> Matrix:
    """Gram–Schmidt on the columns. The entries are irrational where a length is."""
    found: list[tuple[fmpq_mat, fmpq]] = []
    for cells in spanning.transpose().tolist():
        rest = fmpq_mat([cells])
        for earlier, square in found:
            rest -= earlier * ((rest * earlier.transpose())[0, 0] / square)
        if square := (rest * rest.transpose())[0, 0]:
            found.append((rest, square))
    if not found:
        raise Undecided("the zero matrix has no basis")
    lengths = [exact.function("sqrt", 1 / square) for _, square in found]
    rows = [[exact.times(by, cell) for cell in row.entries()] for (row, _), by in zip(found, lengths, strict=True)]
    return exact.transpose(exact.from_rows(rows))
