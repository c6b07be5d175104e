"""A table of exact numbers: its columns, centring, standardising and the Gram matrix."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any, Literal, NamedTuple

import numpy as np
from flint import fmpq, fmpz_mat
from numpy.typing import NDArray

from certify.estimators.rounding import Floats, binary_exponent
from certify.kernel import datasets
from certify.kernel.errors import InputError
from certify.kernel.meter import check_time
from certify.kernel.rationals import quoted, square_root_below, write_rational

SCALE_DIGITS = 16
_MOST_WORDS = 12  # for BLAS; flint multiplies longer integers faster
_ROWS_AT_ONCE = 2048

Model = Literal["as given", "centred", "standardized"]


class Column(NamedTuple):
    """The numbers `unit * integers()`, which are the user's numbers minus `mean`, times `scale`.

    words[k, i] holds bits 16k to 16k + 15 of row i's integer, in two's complement. Centring does not rewrite them:
    it records their `total`.
    """

    name: str
    words: NDArray[np.uint16]
    unit: fmpq
    mean: fmpq = fmpq(0)
    scale: fmpq = fmpq(1)
    total: int | None = None

    @staticmethod
    def of(name: str, integers: Sequence[int] | NDArray[Any], unit: fmpq) -> "Column":
        if isinstance(integers, np.ndarray):
            count = max(int(integers.max()), -int(integers.min())).bit_length() // 16 + 1
            words = integers.astype("<i8").view("<u2").reshape(-1, 4)[:, :count]
        else:
            count = max(max(integers), -min(integers)).bit_length() // 16 + 1
            data = b"".join([integer.to_bytes(2 * count, "little", signed=True) for integer in integers])
            words = np.frombuffer(data, "<u2").reshape(-1, count)
        return Column(name, np.ascontiguousarray(words.T, np.uint16), unit)

    @property
    def n(self) -> int:
        return int(self.words.shape[1])

    @property
    def first(self) -> fmpq:
        """The first number, in a column that is not centred."""
        return self.unit * int.from_bytes(self.words[:, 0].astype("<u2").tobytes(), "little", signed=True)

    @property
    def is_constant(self) -> bool:
        return bool((self.words == self.words[:, :1]).all())

    def packed(self, rows: slice = slice(None)) -> bytes:
        return self.words[:, rows].T.astype("<u2", order="C").tobytes()

    def integers(self, rows: slice = slice(None)) -> list[int]:
        stored, n = datasets.unpacked(self.packed(rows), 2 * len(self.words)), self.n
        return stored if self.total is None else [n * integer - self.total for integer in stored]

    def values(self, rows: slice = slice(None)) -> list[fmpq]:
        return [self.unit * integer for integer in self.integers(rows)]

    def limbs(self, out: Floats, rows: slice = slice(None)) -> Floats:
        """The words as floats, the last with its sign."""
        out[:-1], out[-1] = self.words[:-1, rows], self.words[-1, rows].view(np.int16)
        return out

    def squared_norm(self) -> fmpq:
        return self.unit**2 * inner_product(self, self)

    def centred(self) -> "Column":
        n, sums = self.n, self.words.sum(axis=1, dtype=np.int64).tolist()
        total = _joined(sums) - (int(np.count_nonzero(self.words[-1] >> 15)) << 16 * len(sums))
        return Column(self.name, self.words, self.unit / n, self.unit * total / n, self.scale, total)

    def standardized(self) -> "Column":
        """Centred, then scaled by a rational that is rounded down, so that the norm is at most √n exactly."""
        centred = self.centred()
        squared_norm = centred.squared_norm()
        if squared_norm == 0:
            raise InputError(
                f"column {quoted(self.name)} is constant, so it cannot be standardized; leave it out with --ignore"
            )
        factor = square_root_below(self.n / squared_norm, SCALE_DIGITS)
        return centred._replace(unit=centred.unit * factor, scale=factor)


@dataclass(frozen=True, eq=False)
class Table:
    """The predictors X and perhaps a response. `notes` says what the reader left out or assumed."""

    predictors: tuple[Column, ...]
    response: Column | None = None
    notes: tuple[str, ...] = ()
    model: Model = "as given"
    levels: tuple[tuple[str, str], ...] = ()  # the column and the word that each indicator of a factor stands for

    @property
    def n(self) -> int:
        return self.predictors[0].n

    @property
    def d(self) -> int:
        return len(self.predictors)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.predictors)

    @property
    def columns(self) -> tuple[Column, ...]:
        """The predictors, then the response if there is one."""
        return self.predictors if self.response is None else (*self.predictors, self.response)

    def variance_of_y(self) -> fmpq:
        """For a table as it is given."""
        return self.columns[-1].centred().squared_norm() / self.n

    def as_model(self, model: Model) -> "Table":
        """Centring gives a free intercept. Standardizing also scales the predictors to norm √n, or just under."""
        if model == "as given":
            return self
        predictors = []
        for column in self.predictors:
            check_time()
            predictors.append(column.centred() if model == "centred" else column.standardized())
        response = self.response and self.response.centred()
        return replace(self, predictors=tuple(predictors), response=response, model=model)


def model_named(intercept: bool, standardize: bool) -> Model:
    return "standardized" if standardize else "centred" if intercept else "as given"


def dataset(columns: Sequence[Column], form: Literal["gram", "columns", "packed"]) -> dict[str, Any]:
    """The columns as a certificate holds them."""
    if form == "gram":
        lines = [datasets.integer_text(row[: i + 1]) for i, row in enumerate(integer_gram(columns).tolist())]
    else:
        lines = []
        for column in columns:
            check_time()
            is_packed = form == "packed"
            lines.append(b64encode(column.packed()).decode() if is_packed else datasets.integer_text(column.integers()))
    return {"n": columns[0].n, "units": [write_rational(column.unit) for column in columns], form: lines}


def inner_product(first: Column, second: Column) -> int:
    """Of the `integers` of two columns, which are both centred or both not."""
    if max(len(first.words), len(second.words)) > _MOST_WORDS or first.n > 2**20:
        return int(integer_gram([first, second])[0, 1])
    left, right = (column.limbs(np.empty(column.words.shape)) for column in (first, second))
    stored = _joined([_joined(row) for row in (left @ right.T).astype(np.int64).tolist()])
    return stored if first.total is None else first.n * (first.n * stored - first.total * (second.total or 0))


def _joined(parts: list[int]) -> int:
    return sum([part << 16 * k for k, part in enumerate(parts)])


def integer_gram(columns: Sequence[Column]) -> NDArray[np.object_]:
    """The inner products of the columns' `integers`. BLAS adds up the products of words without any rounding."""
    n, counts = columns[0].n, [len(column.words) for column in columns]
    if max(counts) > _MOST_WORDS:
        rows = fmpz_mat([column.integers() for column in columns])
        return np.array(datasets.plain(rows * rows.transpose()), dtype=object)
    starts = [0, *accumulate(counts)]
    limbs, products = np.empty((starts[-1], min(n, _ROWS_AT_ONCE))), np.zeros((starts[-1] + 1,) * 2, np.int64)
    for at in range(0, n, _ROWS_AT_ONCE):
        check_time()
        part = limbs[:, : n - at]
        for column, start, end in zip(columns, starts, starts[1:], strict=False):
            column.limbs(part[start:end], slice(at, at + _ROWS_AT_ONCE))
        np.add(products[:-1, :-1], (part @ part.T).astype(np.int64), out=products[:-1, :-1])
    # A column that has no word k takes the row of zeros at the end.
    word = [np.where(k < np.array(counts), np.array(starts[:-1]) + k, -1) for k in range(max(counts))]
    gram: Any = 0
    for place in reversed(range(2 * len(word) - 1)):
        check_time()
        pairs = [(word[k], word[place - k]) for k in range(len(word)) if 0 <= place - k < len(word)]
        gram = (gram << 16) + np.sum([products[np.ix_(*pair)] for pair in pairs], axis=0).astype(object)
    if columns[0].total is not None:
        totals = np.array([column.total for column in columns], dtype=object)
        gram = n * (n * gram - np.outer(totals, totals))
    return np.asarray(gram)


def in_floats(columns: Sequence[Column]) -> tuple[Floats, int]:
    """A row for each column, which holds its values over the power of two that is returned."""
    n, is_centred = columns[0].n, columns[0].total is not None
    found, step = np.empty((len(columns), n)), 1 + 2**15 // n
    for at in range(0, len(columns), step):
        check_time()
        part = found[at : at + step]
        highest = np.zeros((6, *part.shape), np.uint16)
        for j, column in enumerate(columns[at : at + step]):
            highest[-len(column.words) :, j] = column.words[-6:]
        part[:] = highest[-1].view(np.int16)
        for k in range(1, 6):
            part += highest[-1 - k] * 2.0 ** (-16 * k)
        part -= part.mean(axis=1, keepdims=True) * is_centred
    weights = [column.unit * (n if is_centred else 1) * (1 << 16 * len(column.words) - 16) for column in columns]
    exponent = binary_exponent(max(weights))
    unit = fmpq(2) ** exponent
    found *= np.array([float(weight / unit) for weight in weights])[:, None]
    return found, exponent
