"""The exact matrix G = XᵀX/n that a certificate speaks of, and a rounded copy that is quick to multiply."""

import math
import sys
from collections.abc import Sequence
from functools import cached_property
from operator import mul

from flint import fmpq, fmpz, fmpz_mat

from certify.kernel import datasets
from certify.kernel.datasets import MAX_BITS, MAX_COLUMNS
from certify.kernel.errors import Rejected
from certify.kernel.fields import field
from certify.kernel.meter import Budget


class Gram:
    """G = unit·rows, with integer rows."""

    def __init__(self, record: object, work: Budget) -> None:
        self.d = d = len(field(record, "units", list))
        if d > MAX_COLUMNS:
            raise Rejected(f"there are more than {MAX_COLUMNS:,} columns")
        self.n, scale, multiples, lines, self.from_columns = datasets.read_dataset(record, d, 10**8)
        common = math.gcd(*multiples)
        multiples = [multiple // common for multiple in multiples]
        self.unit = fmpq(common, scale) ** 2 / self.n
        self.bits = (1 + self.from_columns) * max(map(datasets.height, lines)) + 2 * datasets.height(multiples)
        if self.bits > MAX_BITS:
            raise Rejected(f"the Gram matrix has entries of more than {MAX_BITS:,} bits")
        self.bits += self.n.bit_length()
        work.spend(20 * d * d * datasets.words(self.bits))
        spanning = fmpz_mat(lines)
        if self.from_columns:
            lines = datasets.plain(datasets.product(spanning, spanning.transpose(), self.bits, work))
        self.rank = _rank(spanning, self.bits, work)  # positive units do not change it
        self.rows = lines if set(multiples) == {1} else datasets.scaled(lines, multiples)

    def entry(self, i: int, j: int) -> fmpq:
        return self.unit * self.rows[i][j]

    @cached_property
    def longest_column(self) -> int:
        return max(range(self.d), key=lambda j: self.rows[j][j])

    @cached_property
    def incoherence(self) -> tuple[fmpq, tuple[int, int]]:
        """The largest entry of |G − I|, and where it is."""
        places = [(j, j) for j in range(self.d)]
        if self.d > 1:
            j = max(range(1, self.d), key=lambda j: max(map(abs, self.rows[j][:j])))
            places.append((max(range(j), key=lambda i: abs(self.rows[j][i])), j))
        return max(((abs(self.entry(i, j) - int(i == j)), (i, j)) for i, j in places), key=lambda x: x[0])

    def form(self, at: list[int], values: list[int], work: Budget) -> fmpq:
        """tᵀGt for the vector t that has `values` at the columns `at`."""
        work.spend(len(at) * (len(at) + 100) * datasets.words(self.bits) * (1 + datasets.height(values) // 2048))
        images = (sum(map(mul, map(self.rows[i].__getitem__, at), values)) for i in at)
        return self.unit * sum(map(mul, values, images))


def _rank(matrix: fmpz_mat, bits: int, work: Budget) -> int:
    """The rank modulo a prime is a lower bound. If it is not full, it tells what the exact rank will cost."""
    tall = matrix if matrix.nrows() >= matrix.ncols() else matrix.transpose()
    at_least = int(datasets.modulo_a_prime(tall).rank())
    if at_least == tall.ncols():
        return at_least
    work.spend(at_least**3 * (tall.ncols() - at_least) * bits // 2000)
    return int(tall.rank())


class Rounded:
    """Symmetric integer rows such that every entry of G/unit − rows lies in [0, 1)."""

    def __init__(self, gram: Gram, shift: int, work: Budget) -> None:
        self.d = gram.d
        self.unit = gram.unit * fmpq(2) ** shift
        work.spend(4 * self.d**2 * datasets.words(gram.bits + abs(shift)))
        if shift >= 0:
            self.rows = [[entry >> shift for entry in row] for row in gram.rows]
        else:
            self.rows = [[entry << -shift for entry in row] for row in gram.rows]
        self._on_diagonal = max(abs(row[i]) for i, row in enumerate(self.rows))
        self._off_diagonal = max(max(map(abs, row[:i]), default=0) for i, row in enumerate(self.rows))
        self.bits = max(self._on_diagonal, self._off_diagonal).bit_length()
        self._packed: dict[int, tuple[fmpz, fmpz, dict[int, fmpz]]] = {}

    def times(
        self, at: list[int], values: list[int], without: Sequence[int], work: Budget
    ) -> tuple[Sequence[int], int]:
        """z = rows·y for the y that has `values` at the distinct columns `at`, and max |z_j| for j not in `without`.

        A row is packed into one long integer, Σ_j entry_j·2^(j·width), so a combination of rows is a few
        operations. With half = 2^(width − 1) added to it, a lane's top bit says that its entry is not negative.
        The width keeps every |z_j| below half/2, so no lane borrows or carries, even when the peak is subtracted.
        """
        sizes = list(map(abs, values))
        most = self._on_diagonal * max(sizes) + self._off_diagonal * sum(sizes)
        size = 4 << ((max(most.bit_length(), self.bits) + 1) // 32).bit_length()  # the width in bytes
        work.spend(self.d * (1 + len(at) // 64) * (size // 4) * datasets.words(max(sizes).bit_length()))
        ones, tops, packed = self._pack(at, size, work)
        sums: dict[int, fmpz] = {}  # rows with coefficients of one size are combined first, which is cheaper
        for i, value in zip(at, values, strict=True):
            if value in sums:
                sums[value] += packed[i]
            elif -value in sums:
                sums[-value] -= packed[i]
            else:
                sums[value] = packed[i]
        total = sum(map(mul, sums.values(), sums), tops)
        image = _unpack(total ^ tops, size, self.d)  # flipping each top bit back leaves two's complement
        # The peak starts at its value on y's columns, and rises for as long as some ±z_j − peak − 1 ≥ 0.
        peak, watched = max([abs(image[j]) for j in at if j not in without], default=0), tops
        for j in set(without):
            watched ^= fmpz(1) << (8 * size * (j + 1) - 1)
        for lanes in (total, tops + tops - total):
            while above := (lanes - (peak + 1) * ones) & watched:
                work.spend((10 + self.d // 32) * (size // 4) * datasets.words(8 * size))
                peak = abs(image[above.bit_length() // (8 * size) - 1])
        return image, peak

    def _pack(self, at: list[int], size: int, work: Budget) -> tuple[fmpz, fmpz, dict[int, fmpz]]:
        """For lanes of `size` bytes: 1 in every lane, half in every lane, and the packed rows, these among them."""
        half = 1 << (8 * size - 1)
        if size not in self._packed:
            ones = fmpz(int.from_bytes((1).to_bytes(size, "little") * self.d, "little"))
            self._packed[size] = ones, ones * half, {}
        ones, tops, packed = self._packed[size]
        for i in set(at).difference(packed):
            work.spend(self.d * size)
            lanes = b"".join([(entry + half).to_bytes(size, "little") for entry in self.rows[i]])
            packed[i] = int.from_bytes(lanes, "little") - tops
        return ones, tops, packed


def _unpack(lanes: fmpz, size: int, count: int) -> Sequence[int]:
    data = int(lanes).to_bytes(size * count, "little")
    if size <= 8 and sys.byteorder == "little":
        return memoryview(data).cast("i" if size == 4 else "q")
    return [int.from_bytes(data[i : i + size], "little", signed=True) for i in range(0, len(data), size)]
