"""Reading the data and the vectors of a fit's certificate."""

from flint import arb_mat, fmpz, fmpz_mat

from certify.kernel import datasets
from certify.kernel.errors import Rejected
from certify.kernel.meter import Budget
from certify.kernel.optimality.convex import independent
from certify.kernel.optimality.loss import DataLoss, GramLoss, Loss, Sparse, sparse
from certify.kernel.precision import working_bits

MAX_STEPS = 300_000_000  # one step is the work of ruling out one subset in a list, some 0.2 µs
MAX_CELLS = 10_000_000
MAX_GRAM_COLUMNS = 1_500
# Of the data over their common denominator, and of a vector's common denominator.
MAX_DATA_BITS = 20_000
MAX_VECTOR_BITS = 3_000_000


def new_budget() -> Budget:
    return Budget(MAX_STEPS, Rejected, "checking")


def read_loss(record: object, budget: Budget) -> Loss:
    """The last column is the response."""
    n, scale, multiples, lines, from_columns = datasets.read_dataset(record, MAX_GRAM_COLUMNS + 1, MAX_CELLS)
    if len(lines) < 2:
        raise Rejected("there must be a predictor and a response")
    bits = max(map(datasets.height, lines)) // (1 if from_columns else 2) + max(multiples).bit_length()
    if max(bits, scale.bit_length()) > MAX_DATA_BITS:
        raise Rejected(f"the entries need more than {MAX_DATA_BITS:,} bits over a common denominator")
    budget.spend(len(lines) * len(lines[0]) * (1 + bits // 16))
    if not from_columns:
        return GramLoss(fmpz_mat(datasets.scaled(lines, multiples)), scale * scale, n)
    *columns, y = ([multiple * entry for entry in line] for multiple, line in zip(multiples, lines, strict=True))
    return DataLoss(fmpz_mat(columns).transpose(), list(map(fmpz, y)), scale)


def check_is_gram(loss: Loss, budget: Budget) -> None:
    """Check that the matrix is positive semidefinite with rank at most n, so that it belongs to some data.

    A symmetric matrix is so if its block on a basis of its columns is positive definite.
    """
    if isinstance(loss, DataLoss):
        return
    size = loss.d + 1
    rows = [[*row, b] for row, b in zip(loss.block(range(loss.d), range(loss.d)).tolist(), loss.b, strict=True)]
    rows.append([*loss.b, loss.c])
    if any(rows[i][j] ** 2 > rows[i][i] * rows[j][j] or rows[i][i] < 0 for i in range(size) for j in range(i + 1)):
        raise Rejected("the Gram matrix is not positive semidefinite")
    # The same matrix as the G of a loss with no response, to find a basis of all its columns.
    whole = GramLoss(fmpz_mat([[*row, fmpz(0)] for row in [*rows, [fmpz(0)] * size]]), fmpz(1), size)
    basis = list(range(size))
    if not independent(whole, basis, budget):
        basis, _ = whole.dependencies(basis)
    if len(basis) > loss.n:
        raise Rejected("the rank of the Gram matrix exceeds the number of rows")
    if not basis:
        return
    for precision in (128 << doubling for doubling in range(11)):
        budget.spend(len(basis) ** 2 * (len(basis) + 200) * precision // 2500)
        with working_bits(precision):
            if _is_definite(arb_mat(whole.block(basis, basis))):
                return
    raise Rejected("the Gram matrix is not shown to be positive semidefinite")


def _is_definite(matrix: arb_mat) -> bool:
    """By halves: the leading block and its Schur complement. False if the balls are too wide to tell."""
    size = matrix.nrows()
    if size == 1:
        if matrix[0, 0] <= 0:
            raise Rejected("the Gram matrix is not positive semidefinite")
        return matrix[0, 0] > 0
    half, rows = size // 2, matrix.tolist()
    leading, border = (
        arb_mat([row[:half] for row in rows[:half]]),
        arb_mat([row[half:] for row in rows[:half]]),
    )
    trailing = arb_mat([row[half:] for row in rows[half:]])
    return _is_definite(leading) and _is_definite(trailing - border.transpose() * leading.solve(border, nonstop=True))


def read_vector(texts: object, loss: Loss, budget: Budget) -> Sparse:
    """A vector of d exact numbers. The budget pays for its products with G."""
    theta = sparse([datasets.rational(text, "an entry") for text in datasets.sized(texts, loss.d, "it")])
    values = list(theta.values())
    bits = datasets.common_denominator(values, MAX_VECTOR_BITS).bit_length()
    words = 1 + (bits + max((value.p.bit_length() for value in values), default=0)) // 128
    products = loss.d * (loss.n if isinstance(loss, DataLoss) else len(theta))
    budget.spend(products * words * (1 + loss.bits // 128) // 200 + len(theta) * words * words.bit_length() ** 2 // 8)
    return theta
