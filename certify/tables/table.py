"""A table of exact numbers: its columns, centring, standardising and the Gram matrix."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from flint import fmpq, fmpz_mat
from numpy.typing import NDArray

from certify.kernel.datasets import integer_text
from certify.kernel.errors import InputError
from certify.kernel.meter import check_time
from certify.kernel.rationals import quoted, square_root_below, write_rational

SCALE_DIGITS = 16
_MOST_LIMBS = 6

Model = Literal["as given", "centred", "standardized"]


@dataclass(frozen=True, eq=False)
class Column:
    """The numbers `unit * integers`, which are the user's numbers minus `mean`, times `scale`."""

    name: str
    integers: NDArray[Any]  # int64, or Python integers where those would overflow
    unit: fmpq
    mean: fmpq = fmpq(0)  # noqa: RUF009 (fmpq is immutable)
    scale: fmpq = fmpq(1)  # noqa: RUF009

    @property
    def bits(self) -> int:
        return max(int(self.integers.max()), -int(self.integers.min())).bit_length()

    def values(self) -> list[fmpq]:
        return [self.unit * integer for integer in self.integers.tolist()]

    def squared_norm(self) -> fmpq:
        return inner_products([self], self)[0]

    def centred(self) -> "Column":
        n = len(self.integers)
        integers = self.integers if self.bits + n.bit_length() < 62 else self.integers.astype(object)
        total = int(integers.sum())
        mean = self.mean + self.unit * total / n / self.scale
        return replace(self, integers=n * integers - total, unit=self.unit / n, mean=mean)

    def standardized(self) -> "Column":
        """Centred, then scaled by a rational that is rounded down, so that the norm is at most √n exactly."""
        centred = self.centred()
        squared_norm = centred.squared_norm()
        if squared_norm == 0:
            raise InputError(
                f"column {quoted(self.name)} is constant, so it cannot be standardized; leave it out with --ignore"
            )
        factor = square_root_below(len(self.integers) / squared_norm, SCALE_DIGITS)
        return replace(centred, unit=centred.unit * factor, scale=centred.scale * factor)


@dataclass(frozen=True, eq=False)
class Table:
    """The predictors X and perhaps a response. `notes` says what the reader left out or assumed."""

    predictors: tuple[Column, ...]
    response: Column | None = None
    notes: tuple[str, ...] = ()
    model: Model = "as given"

    @property
    def n(self) -> int:
        return len(self.predictors[0].integers)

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

    def centred(self) -> "Table":
        """Every column minus its mean: the model with a free intercept."""
        return self._with([column.centred() for column in self.predictors], "centred")

    def standardized(self) -> "Table":
        """Predictors centred and scaled to norm √n, or just under; the response is only centred."""
        return self._with([column.standardized() for column in self.predictors], "standardized")

    def _with(self, predictors: list[Column], model: Model) -> "Table":
        return Table(tuple(predictors), self.response and self.response.centred(), self.notes, model)


def dataset(columns: Sequence[Column], as_gram: bool) -> dict[str, Any]:
    """The columns as a certificate holds them."""
    record = {"n": len(columns[0].integers), "units": [write_rational(column.unit) for column in columns]}
    if as_gram:
        return record | {"gram": [integer_text(row[: i + 1]) for i, row in enumerate(integer_gram(columns))]}
    return record | {"columns": [integer_text(column.integers.tolist()) for column in columns]}


def inner_products(columns: Sequence[Column], other: Column) -> list[fmpq]:
    return [column.unit * other.unit * int(integer_gram([column, other])[0, 1]) for column in columns]


def integer_gram(columns: Sequence[Column]) -> NDArray[np.object_]:
    """The inner products of the columns' `integers`, as Python integers.

    Entries are cut into limbs so short that BLAS adds up their products without any rounding.
    """
    width = (53 - len(columns[0].integers).bit_length()) // 2
    count = max(column.bits for column in columns) // width + 1
    if count > _MOST_LIMBS:
        rows = fmpz_mat([column.integers.tolist() for column in columns])
        return np.array([list(map(int, row)) for row in (rows * rows.transpose()).tolist()], dtype=object)
    limbs = np.empty((count, len(columns), len(columns[0].integers)))
    for index, column in enumerate(columns):
        rest = column.integers
        for limb in limbs[:-1]:
            limb[index] = rest & ((1 << width) - 1)
            rest = rest >> width
        limbs[-1, index] = rest
    places = np.zeros((2 * count - 1, len(columns), len(columns)), dtype=np.int64)
    for high in range(count):
        for low in range(high + 1):
            check_time()
            product = (limbs[high] @ limbs[low].T).astype(np.int64)
            places[high + low] += product if low == high else product + product.T
    gram: NDArray[np.object_] = places[-1].astype(object)
    for place in places[-2::-1]:
        gram = (gram << width) + place
    return gram
