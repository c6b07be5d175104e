"""The smallest eigenvalue of G, to many digits however badly G is conditioned."""

from typing import Any

import numpy as np
from flint import fmpq, fmpz_mat

from certify.estimators.normal_equations import independent_columns
from certify.estimators.restricted.records import DIGITS, Enclosure, Record, vector_record
from certify.estimators.rounding import Floats, binary_exponent, to_floats, to_integers
from certify.estimators.stopping import ROUNDING
from certify.kernel.datasets import integer_text, plain
from certify.kernel.errors import Rejected
from certify.kernel.meter import Budget, check_time
from certify.kernel.rationals import round_to_digits, write_rational
from certify.kernel.spectrum.eigenvalue import check_lambda_min, dominance
from certify.kernel.spectrum.gram import Gram


def enclose_lambda_min(gram: Gram, gap: fmpq, work: Budget) -> Enclosure:
    """The same proof shows that G is positive semidefinite."""
    if gram.rank < gram.d:
        part: Record = {"lower": "0", "upper": "0"}
        if gram.rank > 0 and not gram.from_columns:
            basis = independent_columns(fmpz_mat(gram.rows))
            whitened = _Whitened([[gram.rows[i][j] for j in basis] for i in basis], 1e-8)
            part["proof"] = {"basis": integer_text(basis), **whitened.proof(fmpq(0))}
        return Enclosure(*check_lambda_min(gram, part, work), part)
    # Many digits cost little for a small matrix.
    width = fmpq(1, 10**11) if gram.d <= 100 else min(gap / 2, fmpq(1, 10**4))
    whitened = _Whitened(gram.rows, 1e-14 / float(width))
    shortest = min(range(gram.d), key=lambda j: gram.rows[j][j])
    witness, upper = vector_record([shortest], [1]), gram.entry(shortest, shortest)
    if whitened.quotient * gram.unit < upper:
        witness = vector_record(range(gram.d), whitened.vector)
        upper = min(upper, round_to_digits(whitened.quotient * gram.unit, DIGITS, "up"))
    part = {"upper": write_rational(upper), "witness": witness}
    if (lower := gram.unit * dominance(gram.rows)) >= upper * (1 - width):
        part["lower"] = write_rational(lower)
        return Enclosure(*check_lambda_min(gram, part, work), part)
    while True:
        lower = round_to_digits(upper * (1 - min(width, fmpq(1))), DIGITS, "down")
        try:
            part |= {"lower": write_rational(lower), "proof": whitened.proof(lower / gram.unit)}
            check_lambda_min(gram, part, work)
        except (Rejected, np.linalg.LinAlgError):
            if lower == 0:
                raise
            width *= 100
        else:
            return Enclosure(lower, upper, part, None if upper <= lower * (1 + gap) else ROUNDING)


class _Whitened:
    """An integer matrix W for which C = WAWᵀ is well conditioned, so that floats can do the rest.

    Each round factors C in floats and multiplies exactly, which takes some 13 digits off the condition.
    """

    def __init__(self, rows: list[list[int]], enough: float) -> None:
        self.rows, size = rows, len(rows)
        halves = [row[i].bit_length() // 2 for i, row in enumerate(rows)]
        scales = np.array([1 << (max(halves) - half) for half in halves], dtype=object)
        self.whitener = fmpz_mat(np.diag(scales).tolist())
        exact: Any = np.array(rows, dtype=object) * scales * scales[:, None]
        while True:
            check_time()
            exponent = max(exact.diagonal()).bit_length()
            self.exponent, self.matrix = exponent, to_floats(exact, exponent)
            least = np.linalg.eigvalsh(self.matrix)[0]
            if least > enough:
                break
            ridge = 1e-15 * size - 2 * min(least, 0)
            update = _inverse_factor(self.matrix + ridge * np.eye(size))
            self.whitener = fmpz_mat(to_integers(update, 60)) * self.whitener
            exact = np.array(plain(self.whitener * fmpz_mat(rows) * self.whitener.transpose()), dtype=object)
        entries = plain(self.whitener)
        self.bits = max(max(map(abs, row)) for row in entries).bit_length()
        self.floats = to_floats(entries, self.bits)
        # A⁻¹ = WᵀC⁻¹W = BᵀB, whose largest eigenvector floats find well.
        factor = _inverse_factor(self.matrix)
        root = factor @ self.floats
        top = factor.T @ np.linalg.eigh(root @ root.T)[1][:, -1]
        vector = fmpz_mat([to_integers(top / np.abs(top).max(), 50)]) * self.whitener
        self.vector = plain(vector)[0]
        image = vector * fmpz_mat(rows) * vector.transpose()
        self.quotient = fmpq(image[0, 0], sum(entry * entry for entry in self.vector))

    def proof(self, lower: fmpq) -> Record:
        """That A − lower·I is positive definite."""
        taken = float(lower * fmpq(2) ** (2 * self.bits - self.exponent))
        factor = _inverse_factor(self.matrix - taken * self.floats @ self.floats.T)
        # Rounding the factor at 2^-bits moves VAVᵀ, which is near I, by about 2^-bits·size.
        bits = 8 + 2 * len(self.rows).bit_length()
        congruence = plain(fmpz_mat(to_integers(factor, bits)) * self.whitener)
        return {
            "shift": binary_exponent(self.quotient - lower) - bits,
            "congruence": [integer_text(row) for row in congruence],
        }


def _inverse_factor(matrix: Floats) -> Floats:
    inverse: Floats = np.tril(np.linalg.inv(np.linalg.cholesky(matrix)))
    return inverse
