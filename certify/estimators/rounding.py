"""Between exact numbers and floats, with care for columns of very different size."""

import math
from typing import Any

import numpy as np
from flint import fmpq, fmpz
from numpy.typing import NDArray

from certify.kernel.optimality.loss import DataLoss, Loss

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]


def rational(value: float) -> fmpq:
    return fmpq(*value.as_integer_ratio())


def rational_vector(values: Floats, exponent: int) -> dict[int, fmpq]:
    """The nonzero entries of values·2^exponent."""
    return {j: rational(value) * fmpq(2) ** exponent for j, value in enumerate(values.tolist()) if value}


def to_floats(integers: Any, exponent: int) -> Floats:
    """Integers over 2^exponent, also where the integers themselves are too large for a float."""
    if exponent < 900:
        return np.array(integers, dtype=np.float64) * 2.0**-exponent
    return np.array(np.array(integers, dtype=object) / (1 << exponent), dtype=np.float64)


def to_integers(values: Floats, bits: int) -> Any:
    """Nested lists of the integers nearest to values·2^bits."""
    scaled = np.rint(np.ldexp(values, bits))
    if np.abs(scaled).max() < 2.0**62:
        return scaled.astype(np.int64).tolist()
    return np.vectorize(int, otypes=[object])(scaled).tolist()


def binary_exponent(value: fmpq) -> int:
    """An integer within 1 of log₂ of a positive value."""
    return int(value.p.bit_length() - value.q.bit_length())


def in_floats(loss: Loss) -> tuple[Floats, Floats, int, int]:
    """X, y and exponents p, q such that [2^p·X  2^q·y] has about the loss's Gram matrix."""
    if isinstance(loss, DataLoss):
        (X, x_shift), (y, y_shift) = _near_one(loss.entries), _near_one(loss.response)
        return X.reshape(loss.n, loss.d), y, x_shift, y_shift
    rows = loss.block(range(loss.d), range(loss.d)).tolist()
    rows = [*([*row, b] for row, b in zip(rows, loss.b, strict=True)), [*loss.b, loss.c]]
    shifts = [row[j].bit_length() // 2 for j, row in enumerate(rows)]
    gram = [
        [int(entry) / (1 << i + j) for entry, j in zip(row, shifts, strict=True)]
        for row, i in zip(rows, shifts, strict=True)
    ]
    values, vectors = np.linalg.eigh(gram)
    root = (vectors * np.sqrt(values * (values > 1e-15 * values[-1]))).T * (np.diagonal(gram) > 0)
    x_shift = max(shifts[:-1])
    return np.ldexp(root[:, :-1], np.subtract(shifts[:-1], x_shift)), root[:, -1], x_shift, shifts[-1]


def _near_one(integers: list[fmpz]) -> tuple[Floats, int]:
    """The integers over a power of two near the largest of them, and its exponent."""
    try:
        values = np.fromiter(map(float, integers), float, len(integers))
    except OverflowError:
        exponent = max(map(fmpz.bit_length, integers))
        return to_floats(list(map(int, integers)), exponent), exponent
    exponent = math.frexp(np.abs(values).max())[1]
    return np.ldexp(values, -exponent), exponent


def unit_columns(X: Floats) -> tuple[Floats, Floats]:
    norms = np.linalg.norm(X, axis=0)
    norms[norms == 0] = 1
    return X / norms, norms


def pseudoinverse(X: Floats) -> Floats:
    """The rank is judged on unit columns, so that it does not depend on their units."""
    unit, norms = unit_columns(X)
    left, values, right = np.linalg.svd(unit, full_matrices=False)
    rank = int((values > values[0] * max(X.shape) * np.finfo(float).eps).sum())
    coordinates = (left[:, :rank] / values[:rank]).T
    if rank == X.shape[1]:
        return np.asarray(right.T @ coordinates / norms[:, None])
    # Householder QR stays accurate on rows of very different size when the large ones come first.
    order = np.argsort(-norms)
    basis, triangle = np.linalg.qr((right[:rank] * norms).T[order])
    return np.asarray((basis @ np.linalg.solve(triangle.T, coordinates))[np.argsort(order)])
