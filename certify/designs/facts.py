"""The facts that `design` certifies about a matrix."""

from dataclasses import dataclass
from fractions import Fraction

from certify.tables.results import Certified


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
class Facts(Certified):
    """Exact facts about G = XᵀX/n, where X is the table as it stands, centred or standardized, as `model` says."""

    columns: tuple[str, ...]
    response: str | None
    notes: tuple[str, ...]
    means: tuple[Fraction, ...]  # X_j = (the user's column − means[j]) · scales[j]
    scales: tuple[Fraction, ...]
    constant_columns: tuple[str, ...]
    squared_norms: tuple[Fraction, ...]  # |X_j|²/n
    longest_column: str
    largest_squared_norm: Fraction
    lambda_min: Interval
    k: int  # of the next two: the user's, or 1
    restricted_eigenvalue: Interval
    compatibility: Interval
    tau_zero: Fraction | None  # |Xᵀy|∞/n: the Lasso is zero from this τ on
    zero_error: Fraction | None  # |y|²/n: the mean squared error of predicting zero
    variance_of_y: Fraction | None  # that of predicting the mean
    gap: Fraction
    assumptions: Assumptions
    shortfall: str | None  # why G was out of reach, so that there is no certificate and what follows may be None
    rank: int | None = None
    incoherence: Fraction | None = None  # the largest entry of |G − I|
    incoherence_at: tuple[str, str] | None = None  # one name twice if that entry is on the diagonal
    ort: bool | None = None
    null_vector: dict[str, Fraction] | None = None  # Xt = 0 with t in the cone, when the two constants are 0
