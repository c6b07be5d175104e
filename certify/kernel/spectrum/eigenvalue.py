"""Lower bounds on the smallest eigenvalue of G, or of a principal block of it."""

from collections.abc import Sequence

from flint import fmpq, fmpz_mat

from certify.kernel import datasets
from certify.kernel.datasets import MAX_BITS
from certify.kernel.errors import Rejected
from certify.kernel.fields import field
from certify.kernel.meter import Budget
from certify.kernel.spectrum.gram import Gram, Rounded


def dominance(rows: list[list[int]]) -> int:
    """Gershgorin's lower bound on the eigenvalues of a symmetric matrix."""
    return min(row[i] + abs(row[i]) - sum(map(abs, row)) for i, row in enumerate(rows))


def check_definite(gram: Gram, block: Sequence[int], lower: fmpq, proof: object, work: Budget) -> None:
    """Check that the block of G − lower·I is positive definite.

    A is so if VAVᵀ is strictly diagonally dominant for some square V, which is then invertible.
    Rounding G moves an eigenvalue by less than the size of the block.
    """
    rounded = Rounded(gram, datasets.bounded(proof, "shift", -MAX_BITS, MAX_BITS), work)
    congruence = datasets.square_matrix(field(proof, "congruence", list), len(block), "the congruence")
    taken = int((lower / rounded.unit).ceil()) + len(block)
    matrix = fmpz_mat([[rounded.rows[i][j] - taken * (i == j) for j in block] for i in block])
    bits = rounded.bits + taken.bit_length() + 2 * max(map(datasets.height, congruence))
    left = fmpz_mat(congruence)
    if (
        dominance(
            datasets.plain(datasets.product(datasets.product(left, matrix, bits, work), left.transpose(), bits, work))
        )
        <= 0
    ):
        raise Rejected("the congruence does not make the matrix diagonally dominant")


def check_lambda_min(gram: Gram, part: object, work: Budget) -> tuple[fmpq, fmpq]:
    """The enclosure of λ_min. Accepting it also shows that G is positive semidefinite."""
    lower, upper = (datasets.number(part, end) for end in ("lower", "upper"))
    proof = part.get("proof") if isinstance(part, dict) else None
    if gram.rank < gram.d:
        if lower != 0 or upper != 0:
            raise Rejected("G is singular, so both ends must be 0")
        if gram.rank > 0 and not gram.from_columns:
            # A definite block as large as the rank leaves a Schur complement of zero.
            basis = datasets.indices(field(proof, "basis", str), gram.d, "the basis")
            if len(basis) != gram.rank:
                raise Rejected("the basis is not as large as the rank")
            check_definite(gram, basis, lower, proof, work)
        return lower, upper
    at, values = read_vector(gram, field(part, "witness", dict))
    if gram.form(at, values, work) > upper * sum(value * value for value in values):
        raise Rejected("the witness has a Rayleigh quotient above the upper end")
    if lower < 0:
        raise Rejected("the lower end is negative")
    if proof is not None:
        check_definite(gram, range(gram.d), lower, proof, work)
    elif lower > gram.unit * dominance(gram.rows) and not (lower == 0 and gram.from_columns):
        raise Rejected("the lower end has no proof, and is above Gershgorin's bound")
    return lower, upper


def read_vector(gram: Gram, witness: object) -> tuple[list[int], list[int]]:
    at = datasets.indices(field(witness, "at", str), gram.d, "the witness's columns")
    values = datasets.integers(field(witness, "values", str), len(at), "the witness", 10**7)
    if not any(values):
        raise Rejected("the witness is zero")
    return at, values
