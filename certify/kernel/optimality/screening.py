"""Wide tables: exact work on a few kept columns, and a rounding bound for all the others.

The Lasso's dual bound and its tight columns depend only on the correlations with the residual that reach
level = max(τ, the largest among the kept columns), and those of the ℓ₁ ball likewise with τ = 0. So if every
other column is strictly below that level, what is shown for the kept columns holds for the whole table.
"""

from binascii import a2b_base64
from functools import cache
from operator import mul
from struct import Struct
from typing import Any

from flint import fmpq

from certify.kernel import datasets
from certify.kernel.errors import Rejected
from certify.kernel.fields import field, typed
from certify.kernel.meter import Budget
from certify.kernel.optimality.criterion import Criterion
from certify.kernel.optimality.loss import DataLoss, Sparse
from certify.kernel.optimality.reading import MAX_CELLS, MAX_DATA_BITS

SCREENED = ("lasso", "l1_ball")


class NotScreened(Rejected):
    def __init__(self, columns: list[int]) -> None:
        super().__init__(f"kept: column {columns[0]} is left out, but its correlation is not shown to be small enough")
        self.columns = columns


class Packed:
    """Each "packed" column is the base64 of n integers x of one width in bytes, the response last.

    It stands for its unit times x, or where the record has "means", times n·x − Σx.
    """

    def __init__(self, record: dict[str, Any]) -> None:
        self.record, self.n = record, datasets.bounded(record, "n", 1, MAX_CELLS)
        self.texts = field(record, "packed", list)
        self.d, self.centred = len(self.texts) - 1, "means" in record
        self.units = datasets.sized(record.get("units"), self.d + 1, '"units"')
        self.kept = [typed(j, int, "a kept column") for j in field(record, "kept", list)]
        if not self.kept or self.kept != sorted(set(self.kept)) or not 0 <= self.kept[0] <= self.kept[-1] < self.d:
            raise Rejected('"kept" is not an increasing list of columns')
        if self.n * (len(self.kept) + 1) > MAX_CELLS:
            raise Rejected(f"the kept columns have more than the limit of {MAX_CELLS:,} cells")

    def _bytes(self, j: int) -> tuple[bytes, int]:
        try:
            data = a2b_base64(typed(self.texts[j], str, "a packed column"), strict_mode=True)
        except ValueError:
            raise Rejected("a packed column is not base64") from None
        width, rest = divmod(len(data), self.n)
        if rest or not 0 < width <= MAX_DATA_BITS // 8:
            raise Rejected(f"a packed column does not hold {self.n} integers of at most {MAX_DATA_BITS:,} bits")
        return data, width

    def kept_data(self) -> dict[str, Any]:
        """The record of the table that has only the kept columns."""
        chosen, lines = [*self.kept, self.d], []
        for j in chosen:
            integers = datasets.unpacked(*self._bytes(j))
            total = sum(integers)
            lines.append(datasets.integer_text([self.n * x - total for x in integers] if self.centred else integers))
        data = {"n": self.n, "units": [self.units[j] for j in chosen], "columns": lines}
        if self.centred:
            means = datasets.sized(self.record["means"], self.d + 1, '"means"')
            data["means"] = [means[j] for j in chosen]
        return data

    def narrowed(self, certificate: dict[str, Any]) -> dict[str, Any]:
        """The same certificate, for that table."""
        if certificate.get("estimator") not in SCREENED or "weights" in certificate:
            raise Rejected("columns can be left out only for the Lasso and the ℓ₁ ball")
        narrow: dict[str, Any] = certificate | {"data": self.kept_data()}
        for key in {"coefficients", "another", "separator"} & certificate.keys():
            entries = datasets.sized(certificate[key], self.d, key)
            narrow[key] = [entries[j] for j in self.kept]
            if entries.count("0") - narrow[key].count("0") != self.d - len(self.kept):
                raise Rejected(f'{key}: an entry outside the kept columns is not "0"')
        return narrow

    def check_the_rest(self, criterion: Criterion, theta: Sparse, budget: Budget) -> None:
        """Write x = 2^s·(h + α) and the residual as a multiple of 2^t·(q + β), with α and β in [0, 1).

        Then |(h + α)·(q + β)| ≤ |h·q| + Σ|h| + Σ|q| + n, and the last two terms fall away where s = 0.
        A centred residual sums to 0, so Σx does not matter.
        """
        n, loss = self.n, criterion.loss
        if not isinstance(loss, DataLoss):
            raise Rejected("the kept columns are not given as data")
        numerators, denominator = loss.correlations(theta)
        level = max(criterion.l1_penalty, fmpq(max(map(abs, numerators)), denominator))
        residual, residual_unit = loss.residual(theta)
        most = level * (1 if self.centred else n) / residual_unit

        @cache
        def rounded(taken: int) -> tuple[list[int], int, int]:
            t = max(datasets.height(residual) - 8 * taken - 27, 0)
            q = [entry >> t for entry in residual]
            return q, t, sum(map(abs, q))

        @cache
        def room(unit_text: str, width: int, taken: int) -> int:
            """What |h·q| must stay below, where h is the highest bytes of x."""
            (_, t, length), unit = rounded(taken), datasets.rational(unit_text, "a unit")
            if unit <= 0:
                raise Rejected("a unit is not positive")
            budget.spend(100 + most.height_bits() // 16 + unit.height_bits())
            allowed = (most / unit).floor() >> (t + 8 * (width - taken))
            return int(allowed) - (n << 8 * taken - 1 if t else 0) - (length + n if taken < width else 0)

        @cache
        def highest(width: int) -> Struct:
            return Struct(f"<{n}h" if width < 4 else "<" + f"{width - 4}xi" * n)

        doubtful = []
        for j in sorted(set(range(self.d)) - set(self.kept)):
            (data, width), unit_text = self._bytes(j), typed(self.units[j], str, "a unit")
            budget.spend(50 + n * (1 + width // 16))
            if width == 2 or width >= 4:
                taken = min(width, 4)
                if abs(sum(map(mul, highest(width).unpack(data), rounded(taken)[0]))) < room(unit_text, width, taken):
                    continue
            budget.spend(n * 2 * datasets.words(8 * width))
            if abs(sum(map(mul, datasets.unpacked(data, width), rounded(width)[0]))) >= room(unit_text, width, width):
                doubtful.append(j)
        if doubtful:
            raise NotScreened(doubtful)
