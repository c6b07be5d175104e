"""One quadratic lower bound for every support at once.

Take t with |t_off|₁ ≤ 3|t_S|₁, and write t_S = s∘w with signs s and w ≥ 0. Since G is positive semidefinite,
tᵀGt ≥ 2vᵀGt − vᵀGv for every v. The screen is a matrix Y, and v = Σ_{i∈S} t_i·Y_i. With Z = YG,
P = Z + Zᵀ − ZYᵀ and μ_i = max_{j≠i} |Z_ij|, that gives

    tᵀGt ≥ Σ_{i,j∈S} w_i·w_j·(s_i·s_j·P_ij − 3μ_i − 3μ_j).

It is computed for the rounded G. That moves Y_iᵀGt by at most |Y_i|₁·|t|₁ ≤ 4|Y_i|₁·|w|₁, and vᵀGv by at most
|v|₁² ≤ |w|₁·Σ w_i·|Y_i|₁². Both are added to 3μ_i, and the sum is called the drift.
"""

from collections.abc import Sequence

from flint import fmpq, fmpz_mat

from certify.kernel import datasets
from certify.kernel.datasets import MAX_BITS
from certify.kernel.fields import field
from certify.kernel.meter import Budget
from certify.kernel.spectrum.gram import Gram, Rounded

CONE = 3

Matrix = list[list[int]]


class Screen:
    """The claim is tᵀGt ≥ lower·|w|₂², or tᵀGt ≥ lower·|w|₁²/k for the compatibility constant.

    Y is the proof's "screen" over its "denominator". Everything here is an integer, in units of
    `rounded.unit / denominator²`; `level` is the claim's factor in those units, rounded up.
    """

    def __init__(self, gram: Gram, k: int, compatibility: bool, lower: fmpq, proof: object, work: Budget) -> None:
        self.d, self.k, self.work = gram.d, k, work
        self.rounded = Rounded(gram, datasets.bounded(proof, "shift", -MAX_BITS, MAX_BITS), work)
        self.denominator = scale = 1 << datasets.bounded(proof, "denominator_bits", 0, MAX_BITS)
        self.level = int((lower * scale**2 / self.rounded.unit / (k if compatibility else 1)).ceil())
        rows = datasets.square_matrix(field(proof, "screen", list), gram.d, "the screen")
        lengths = [sum(map(abs, row)) for row in rows]
        self.bits = self.rounded.bits + 2 * datasets.height([*lengths, scale]) + self.level.bit_length()
        screen = fmpz_mat(rows)
        images = datasets.product(screen, fmpz_mat(self.rounded.rows), self.bits, work)
        squares = datasets.product(images, screen.transpose(), self.bits, work)
        self.products = datasets.plain((images + images.transpose()) * scale - squares)
        self.drift = []
        for i, (image, length) in enumerate(zip(datasets.plain(images), lengths, strict=True)):
            image[i] = 0
            self.drift.append(scale * (CONE * max(map(abs, image)) + (CONE + 1) * length) + length**2 // 2 + 1)
        # The claim's right side is wᵀ·claim·w.
        self.claim = [[self.level * (compatibility or a == b) for b in range(k)] for a in range(k)]

    def bound(self, support: Sequence[int], signs: Sequence[int]) -> Matrix:
        """M with tᵀGt ≥ wᵀMw."""
        signed, products, drift = list(zip(support, signs, strict=True)), self.products, self.drift
        return [[s * t * products[i][j] - drift[i] - drift[j] for j, t in signed] for i, s in signed]

    def clears_every_sign(self, support: Sequence[int]) -> bool:
        """As 2·w_i·w_j ≤ w_i² + w_j², all that does not depend on signs can be charged to the diagonal."""
        shared = sum(self.drift[i] for i in support) + sum(self.claim[0])
        matrix = [[self.products[i][j] for j in support] for i in support]
        for position, i in enumerate(support):
            matrix[position][position] -= self.k * self.drift[i] + shared
        return _is_definite(matrix, self.work)

    def is_copositive(self, form: Matrix) -> bool:
        """Two sufficient tests. Positive entries off the diagonal only help, so they may be dropped."""
        worst = [[x if x < 0 or a == b else 0 for b, x in enumerate(row)] for a, row in enumerate(form)]
        return _is_definite(worst, self.work) or _is_definite(form, self.work)


def _is_definite(matrix: Matrix, work: Budget) -> bool:
    """Sylvester's criterion, by Bareiss's elimination on the lower triangle, which it overwrites."""
    size, previous = len(matrix), 1
    work.spend((20 + size**3) * datasets.words(size * matrix[0][0].bit_length()))
    for step in range(size):
        pivot = matrix[step][step]
        if pivot <= 0:
            return False
        for i in range(step + 1, size):
            row = matrix[i]
            for j in range(step + 1, i + 1):
                row[j] = (pivot * row[j] - row[step] * matrix[j][step]) // previous
        previous = pivot
    return True
