"""Reading the data and the vectors of a fit's certificate."""

from flint import arb_mat, fmpq, fmpz, fmpz_mat

from certify.kernel.errors import Rejected
from certify.kernel.optimality.budget import Budget
from certify.kernel.optimality.convex import independent
from certify.kernel.optimality.loss import DataLoss, GramLoss, Loss, Sparse, sparse
from certify.kernel.precision import working_bits
from certify.kernel.spectrum import fields

MAX_CELLS = 10_000_000
MAX_GRAM_COLUMNS = 1_500
# Of the data over their common denominator, and of a vector's common denominator.
MAX_DATA_BITS = 20_000
MAX_VECTOR_BITS = 3_000_000


def read_loss(record: object, budget: Budget) -> Loss:
    """Each column of [X y] is a unit times integers. They come as "columns", or as their "gram" triangle."""
    n = fields.bounded(record, "n", 1, 10**12)
    units = [fields.rational(unit, "a unit") for unit in fields.field(record, "units", list)]
    if len(units) < 2 or min(units) <= 0:
        raise Rejected("there must be a positive unit for each predictor and for the response")
    scale = common_denominator(units, MAX_DATA_BITS)
    multiples, size = [(unit * scale).p for unit in units], len(units)
    as_columns = isinstance(record, dict) and "columns" in record
    if n * size > MAX_CELLS if as_columns else size > MAX_GRAM_COLUMNS + 1:
        raise Rejected(f"the limit is {MAX_CELLS:,} cells, or {MAX_GRAM_COLUMNS:,} columns in a Gram matrix")
    texts = fields.sized(fields.field(record, "columns" if as_columns else "gram", list), size, "the matrix")
    lines = [fields.integers(text, n if as_columns else i + 1, "a line of it") for i, text in enumerate(texts)]
    bits = max(map(fields.height, lines)) // (1 if as_columns else 2) + max(multiples).bit_length()
    if bits > MAX_DATA_BITS:
        raise Rejected(f"the entries need more than {MAX_DATA_BITS:,} bits over a common denominator")
    budget.spend(size * (n if as_columns else size) * (1 + bits // 16))
    if as_columns:
        *columns, y = ([multiple * entry for entry in line] for multiple, line in zip(multiples, lines, strict=True))
        return DataLoss(fmpz_mat(columns).transpose(), y, scale)
    rows = [
        [left * right * (lines[i][j] if j <= i else lines[j][i]) for j, right in enumerate(multiples)]
        for i, left in enumerate(multiples)
    ]
    return GramLoss(fmpz_mat(rows), scale * scale, n)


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
    theta = sparse([fields.rational(text, "an entry") for text in fields.sized(texts, loss.d, "it")])
    values = list(theta.values())
    bits = common_denominator(values, MAX_VECTOR_BITS).bit_length()
    words = 1 + (bits + max((value.p.bit_length() for value in values), default=0)) // 128
    products = loss.d * (loss.n if isinstance(loss, DataLoss) else len(theta))
    budget.spend(products * words * (1 + loss.bits // 128) // 200 + len(theta) * words * words.bit_length() ** 2 // 8)
    return theta


def common_denominator(values: list[fmpq], most_bits: int) -> fmpz:
    denominator = fmpz(1)
    for value in values:
        denominator = denominator.lcm(value.q) if denominator % value.q else denominator
        if denominator.bit_length() > most_bits:
            raise Rejected(f"the common denominator has more than {most_bits:,} bits")
    return denominator
