"""What `certify.design` returns."""

from __future__ import annotations

import os
from dataclasses import asdict, dataclass, field, fields, is_dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from certify import files
from certify.kernel.rationals import as_rational, write_rational
from certify.tables.table import Model

if TYPE_CHECKING:
    from certify.designs.guarantees import Bound


@dataclass(frozen=True)
class Interval:
    """lower ≤ the quantity ≤ upper.

    If the gap is wider than was asked, `shortfall` is "time-out", "interrupted", "size limit" or "rounding".
    """

    lower: Fraction
    upper: Fraction
    shortfall: str | None = None


@dataclass(frozen=True)
class Assumptions:
    """The user's word about the model, which no table can confirm. None where it was not given."""

    k: int | None
    sigma: Fraction | None
    delta: Fraction
    l1_norm: Fraction | None


@dataclass(frozen=True, repr=False)
class Design:
    """Exact facts about G = XᵀX/n, where X is the table as it stands or standardized, as `model` says."""

    n: int
    d: int
    columns: tuple[str, ...]
    response: str | None
    notes: tuple[str, ...]
    model: Model
    means: tuple[Fraction, ...]  # X_j = (the user's column − means[j]) · scales[j]
    scales: tuple[Fraction, ...]
    rank: int
    squared_norms: tuple[Fraction, ...]  # |X_j|²/n
    longest_column: str
    largest_squared_norm: Fraction
    incoherence: Fraction  # the largest entry of |G − I|
    incoherence_at: tuple[str, str]  # one name twice if that entry is on the diagonal
    ort: bool
    largest_inc_k: int | None  # 0 if INC(1) fails; None under ORT, where every k holds
    lambda_min: Interval
    k: int  # of the next two: the user's, or 1
    restricted_eigenvalue: Interval
    compatibility: Interval
    null_vector: dict[str, Fraction] | None  # Xt = 0 with t in the cone, when those two are 0
    tau_zero: Fraction | None  # |Xᵀy|∞/n: the Lasso is zero from this τ on
    zero_error: Fraction | None  # |y|²/n: the mean squared error of predicting zero
    gap: Fraction
    assumptions: Assumptions
    certificate: dict[str, Any] = field(compare=False)

    @cached_property
    def guarantees(self) -> tuple[Bound, ...]:
        """Which proved bounds apply, the least first. Their proofs are checked when this is first read."""
        from certify.designs.guarantees import guarantees

        return guarantees(self)

    def to_json(self) -> dict[str, Any]:
        """The object that `design --json` prints."""
        names = [key.name for key in fields(self) if key.name != "certificate"]
        return {name: _json(getattr(self, name)) for name in (*names, "guarantees")}

    def write_certificate(self, path: str | os.PathLike[str]) -> None:
        files.write_certificate(path, self.certificate)

    def __repr__(self) -> str:
        return f"<Design: {self.n} × {self.d}, rank {self.rank}, {self.model}>"


def _json(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        value = asdict(value)
    if isinstance(value, dict):
        return {key: _json(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return list(map(_json, value))
    return write_rational(as_rational(value, "a result")) if isinstance(value, Fraction) else value
