"""The squared loss (1/n)|y - Xt|², held in integers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from operator import mul

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat

# A vector given by its nonzero entries.
Sparse = Mapping[int, fmpq]


def dense(theta: Sparse, d: int) -> list[fmpq]:
    zero = fmpq(0)
    return [theta.get(j, zero) for j in range(d)]


def sparse(theta: Sequence[fmpq]) -> dict[int, fmpq]:
    return {j: value for j, value in enumerate(theta) if value}


def dot(theta: Sparse, others: Sequence[fmpq | fmpz | int]) -> fmpq:
    """With one number for each nonzero entry. Over a common denominator, a long sum needs only one gcd."""
    return (fmpq_mat(1, len(theta), list(theta.values())) * fmpq_mat(len(theta), 1, others))[0, 0]


def norm1(theta: Sparse) -> fmpq:
    return dot(theta, [sign(value.p) for value in theta.values()])


def sign(value: fmpq | fmpz | float) -> int:
    return (value > 0) - (value < 0)


def solve(matrix: fmpz_mat, right: Sequence[fmpq | fmpz]) -> list[fmpq]:
    """Solve a square system. Raises ZeroDivisionError if it is singular."""
    size, column = len(right), fmpq_mat(len(right), 1, right)
    if not 4 < size <= 22:
        return fmpq_mat(matrix).solve(column).entries() if right else []
    # At these sizes, elimination in integers takes about half as long.
    integers, denominator = column.numer_denom()
    augmented = fmpz_mat([[*row, entry] for row, entry in zip(matrix.tolist(), integers.entries(), strict=True)])
    reduced, _, _ = augmented.rref()
    denominator *= reduced[size - 1, size - 1]  # every pivot, or 0 if the matrix is singular
    return [fmpq(reduced[i, size], denominator) for i in range(size)]


class Loss(ABC):
    """The function (tᵀGt - 2bᵀt + c) / divisor, where [[G, b], [bᵀ, c]] is a Gram matrix of integers."""

    n: int
    b: list[fmpz]
    c: fmpz
    divisor: fmpz

    @property
    def d(self) -> int:
        return len(self.b)

    @property
    @abstractmethod
    def bits(self) -> int:
        """The length of the largest entry of G, b and c, or a little more."""

    @abstractmethod
    def block(self, rows: Sequence[int], columns: Sequence[int]) -> fmpz_mat:
        """A submatrix of G."""

    @abstractmethod
    def _times(self, support: Sequence[int], row: fmpz_mat) -> fmpz_mat:
        """The product of a row vector and some rows of G."""

    def spanning(self, columns: Sequence[int]) -> fmpz_mat:
        """A matrix whose columns have the same linear dependencies as these."""
        return self.block(columns, columns)

    def elimination_steps(self, size: int) -> int:
        """About what exact elimination on so many columns costs, in the steps of a `Budget`."""
        return 300 + 4 * size**2 + size**2 * min(size, self.n) * (self.bits + 50) // 250 * (1 + self.bits // 4096)

    def times(self, theta: Sparse) -> tuple[list[fmpz], fmpz]:
        """Gθ, as numerators over one positive denominator."""
        row, denominator = fmpq_mat(1, len(theta), list(theta.values())).numer_denom()
        return self._times(list(theta), row).entries(), denominator

    def correlations(self, theta: Sparse) -> tuple[list[fmpz], fmpz]:
        """Xᵀ(y - Xθ)/n, as numerators over one positive denominator."""
        image, denominator = self.times(theta)
        return [b * denominator - g for b, g in zip(self.b, image, strict=True)], denominator * self.divisor

    def value(self, theta: Sparse) -> fmpq:
        image, denominator = self.times(theta)
        change = dot(theta, [image[j] - 2 * self.b[j] * denominator for j in theta])
        return (self.c + change / denominator) / self.divisor

    def independent(self, columns: Sequence[int]) -> bool:
        return len(columns) <= self.n and self.spanning(columns).rank() == len(columns)

    def dependencies(self, columns: Sequence[int]) -> tuple[list[int], set[int]]:
        """A basis among the columns, and the columns that some linear dependency involves."""
        if self.independent(columns):
            return list(columns), set()
        reduced, _, rank = self.spanning(columns).rref()
        basis, involved = [], set()
        for row in reduced.tolist()[:rank]:
            pivot, *others = (j for j, entry in zip(columns, row, strict=True) if entry)
            basis.append(pivot)
            if others:
                involved.add(pivot)
        return basis, involved | (set(columns) - set(basis))

    def regress(self, columns: Sequence[int]) -> tuple[fmpq, dict[int, fmpq]]:
        """The least loss on these columns, and a vector that attains it."""
        values = None
        if len(columns) <= self.n:
            with suppress(ZeroDivisionError):
                values = solve(self.block(columns, columns), [self.b[j] for j in columns])
        if values is None:
            return self.regress(self.dependencies(columns)[0])
        theta = {j: value for j, value in zip(columns, values, strict=True) if value}
        return (self.c - dot(theta, [self.b[j] for j in theta])) / self.divisor, theta


class GramLoss(Loss):
    """The loss given by `gram` = [X y]ᵀ[X y] / scale, which the caller knows to be a Gram matrix."""

    def __init__(self, gram: fmpz_mat, scale: fmpz, n: int) -> None:
        *rows, last = gram.tolist()
        self._rows = [row[:-1] for row in rows]
        self.n, self.b, self.c, self.divisor = n, last[:-1], last[-1], scale * n

    @cached_property
    def bits(self) -> int:
        return max([self.c, *(row[j] for j, row in enumerate(self._rows))]).bit_length()

    def block(self, rows: Sequence[int], columns: Sequence[int]) -> fmpz_mat:
        return fmpz_mat(len(rows), len(columns), [self._rows[i][j] for i in rows for j in columns])

    def _times(self, support: Sequence[int], row: fmpz_mat) -> fmpz_mat:
        return row * (fmpz_mat([self._rows[i] for i in support]) if support else fmpz_mat(0, self.d))


class DataLoss(Loss):
    """The loss given by the data [design response] / scale. G is never formed whole, so X may be wide."""

    def __init__(self, design: fmpz_mat, response: list[fmpz], scale: fmpz) -> None:
        row = fmpz_mat([response])
        self._design, self.response, self._scale = design, response, scale
        self.n, self.divisor = len(response), scale * scale * len(response)
        self.b, self.c = (row * design).entries(), (row * row.transpose())[0, 0]
        self.entries = self._design.entries()
        self._last_taken: tuple[list[int], fmpz_mat] = [], fmpz_mat(0, self.n)

    @cached_property
    def bits(self) -> int:
        return 2 * max(map(fmpz.bit_length, chain(self.entries, self.response))) + self.n.bit_length()

    def spanning(self, columns: Sequence[int]) -> fmpz_mat:
        return self._take(columns).transpose()

    def residual(self, theta: Sparse) -> tuple[list[int], fmpq]:
        """y − Xθ, as integers and their unit."""
        row, denominator = fmpq_mat(1, len(theta), list(theta.values())).numer_denom()
        scaled = fmpz_mat([self.response]) * denominator - row * self._take(list(theta))
        return list(map(int, scaled.entries())), fmpq(1, denominator * self._scale)

    def value(self, theta: Sparse) -> fmpq:
        residual, unit = self.residual(theta)
        return sum(map(mul, residual, residual)) * unit**2 / self.n

    def _take(self, columns: Sequence[int]) -> fmpz_mat:
        """These columns of X, as rows. A solve and its check ask for the same ones."""
        if not columns:
            return fmpz_mat(0, self.n)
        if list(columns) != self._last_taken[0]:
            d = self.d
            is_all = list(columns) == list(range(d))
            taken = self._design.transpose() if is_all else fmpz_mat([self.entries[j::d] for j in columns])
            self._last_taken = list(columns), taken
        return self._last_taken[1]

    def block(self, rows: Sequence[int], columns: Sequence[int]) -> fmpz_mat:
        left = self._take(rows)
        return left * (left if columns is rows else self._take(columns)).transpose()

    def _times(self, support: Sequence[int], row: fmpz_mat) -> fmpz_mat:
        return row * self._take(support) * self._design
