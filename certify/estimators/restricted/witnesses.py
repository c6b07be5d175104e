"""Upper bounds: vectors of the cone with a small ratio, and exact null vectors."""

import math

import numpy as np
from flint import fmpq_mat, fmpz_mat

from certify.estimators.normal_equations import independent_columns
from certify.estimators.restricted.cone_solver import VALUE, Program, solve
from certify.estimators.restricted.records import Record, vector_record
from certify.estimators.rounding import Floats, Indices, to_integers
from certify.kernel.spectrum.gram import Gram
from certify.kernel.spectrum.screen import CONE


def ratios(gram: Floats, vectors: Floats, k: int, compatibility: bool) -> Floats:
    """The ratio of each row, with S at its k largest entries."""
    top = np.sort(np.abs(vectors), axis=1)[:, -k:]
    divisors = top.sum(axis=1) ** 2 / k if compatibility else (top**2).sum(axis=1)
    found: Floats = ((vectors @ gram) * vectors).sum(axis=1) / divisors
    return found


def suspicious_vectors(matrix: Floats, k: int, count: int) -> Floats:
    """Vectors v of k signs with a large vᵀ·matrix·v, grown greedily from every column; the best few."""
    d = len(matrix)
    rows, vectors, images, diagonal = np.arange(d), np.eye(d), matrix.copy(), matrix.diagonal()
    for _ in range(k - 1):
        chosen = np.where(vectors == 0, diagonal + 2 * np.abs(images), -np.inf).argmax(axis=1)
        vectors[rows, chosen] = signs = np.copysign(1.0, images[rows, chosen])
        images += signs[:, None] * matrix[chosen]
    _, distinct = np.unique(-(vectors * images).sum(axis=1).astype(np.float32), return_index=True)
    return vectors[distinct[:count]]


def descend(
    program: Program,
    vector: Floats,
    compatibility: bool,
    tolerance: float,
    cone: float = CONE,
    rounds: int = 60,
) -> Floats:
    """Inverse iteration: move S to the largest entries, and solve with the ratio's divisor linearised."""
    k = len(program.support)
    program.radii[:] = cone
    value, best = math.inf, vector
    for _ in range(rounds):
        support: Indices = np.argsort(-np.abs(best), kind="stable")[:k]
        sizes = np.abs(best[support])
        weights = np.ones(k) if compatibility else np.maximum(sizes, 1e-3 * sizes[0])
        program.support[:], program.rays[:] = support, np.diag(np.copysign(1.0, best[support]))
        program.weights[:] = weights / math.sqrt(weights @ weights)
        solve(program, tolerance, 0.0)
        if not program.scalars[VALUE] < value:
            break
        value, previous, best = program.scalars[VALUE], value, program.t.copy()
        if not 0 < value < previous * (1 - 10 * tolerance):
            break
    return best


def looks_null(gram: Floats, vector: Floats) -> bool:
    return bool(vector @ gram @ vector <= 1e-12 * (np.abs(vector) @ np.sqrt(gram.diagonal())) ** 2)


def rounded_witness(gram: Floats, vector: Floats, k: int) -> Record:
    """Integers in the cone that are close to a multiple of the vector."""
    vector = vector / np.abs(vector).max()
    value = max(float(vector @ gram @ vector), 1e-30 * gram.diagonal().min(), 1e-290)
    bits = 24 + len(gram).bit_length() + max(0, int(math.log2(gram.diagonal().max() / value)) // 2)
    values = to_integers(vector, bits)
    order = sorted(range(len(values)), key=lambda j: -abs(values[j]))
    allowed, used = CONE * sum(abs(values[j]) for j in order[:k]), sum(abs(values[j]) for j in order[k:])
    if used > allowed:
        for j in order[k:]:
            values[j] = abs(values[j]) * allowed // used * (1 if values[j] > 0 else -1)
    return vector_record(range(len(values)), values)


def null_witness(gram: Gram, floats: Floats, vector: Floats) -> Record | None:
    """An exact null vector near this one, if its columns are dependent. It may lie outside the cone."""
    shares = np.abs(vector) * np.sqrt(floats.diagonal())
    # The columns with the least share come last, and are the ones that keep their rounded value.
    at = [int(j) for j in np.argsort(-shares, kind="stable") if shares[j] > 1e-11 * shares.max()]
    pivots = [at[place] for place in independent_columns(fmpz_mat([[gram.rows[i][j] for j in at] for i in at]))]
    free = sorted(set(at) - set(pivots))
    if not free:
        return None
    kept = to_integers(vector[free] / np.abs(vector[free]).max(), 40)
    block = fmpq_mat([[gram.rows[i][j] for j in pivots] for i in pivots])
    right = fmpq_mat([[-sum(gram.rows[i][j] * x for j, x in zip(free, kept, strict=True))] for i in pivots])
    solution, denominator = block.solve(right).numer_denom()
    values = [int(x) for x in solution.entries()] + [x * int(denominator) for x in kept]
    common = math.gcd(*values)
    return vector_record(pivots + free, [value // common for value in values])
