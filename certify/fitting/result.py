"""What `certify.fit` returns."""

import os
from dataclasses import asdict, dataclass, field, fields
from fractions import Fraction
from typing import Any

from flint import fmpq

from certify import files
from certify.estimators.certified import Solution
from certify.fitting.certificate import model_means
from certify.fitting.comparison import Comparison
from certify.kernel.optimality import best_intercept
from certify.kernel.optimality.criterion import Criterion
from certify.kernel.optimality.loss import Sparse, dense
from certify.kernel.rationals import as_fraction, write_rational
from certify.tables.table import Table


@dataclass(frozen=True, repr=False)
class Compared:
    """Another solver's answer, with the entries named in `rounded` set to zero."""

    coefficients: list[Fraction]
    intercept: Fraction
    intercept_given: bool
    support: list[str]
    rounded: list[str]
    feasible: bool
    objective: Fraction
    conventions: list[str]


@dataclass(frozen=True, repr=False)
class Fit:
    """The fields are those of `fit --json`, with exact numbers as fractions."""

    estimator: str
    parameter: Fraction | None
    model: str
    n: int
    d: int
    response: str
    columns: list[str]
    notes: list[str]
    objective: Fraction
    lower_bound: Fraction
    coefficients: list[Fraction]
    intercept: Fraction
    original_coefficients: list[Fraction]
    original_intercept: Fraction
    support: list[str]
    optimal: bool
    unique: bool | None
    gap: Fraction | None
    compared: Compared | None
    statement: str
    certificate: dict[str, Any] = field(compare=False)

    @staticmethod
    def of(
        table: Table,
        criterion: Criterion,
        solution: Solution,
        comparison: Comparison | None,
        certificate: dict[str, Any],
        statement: str,
    ) -> "Fit":
        def vector(theta: Sparse) -> list[Fraction]:
            return list(map(as_fraction, dense(theta, table.d)))

        names, theta, objective = table.names, solution.theta, criterion.objective(solution.theta)
        original = {j: value * table.predictors[j].scale for j, value in theta.items()}
        compared = (
            None
            if comparison is None
            else Compared(
                coefficients=vector(comparison.slopes),
                intercept=as_fraction(comparison.intercept),
                intercept_given=comparison.intercept_given,
                support=[names[j] for j in sorted(comparison.slopes)],
                rounded=[names[j] for j in comparison.rounded],
                feasible=comparison.feasible,
                objective=as_fraction(comparison.objective),
                conventions=comparison.conventions,
            )
        )
        return Fit(
            estimator=criterion.estimator,
            parameter=None if criterion.estimator == "least_squares" else as_fraction(criterion.parameter),
            model=table.model,
            n=table.n,
            d=table.d,
            response=table.columns[-1].name,
            columns=list(names),
            notes=list(table.notes),
            objective=as_fraction(objective),
            lower_bound=as_fraction(solution.lower),
            coefficients=vector(theta),
            intercept=as_fraction(best_intercept(model_means(table), theta)),
            original_coefficients=vector(original),
            original_intercept=as_fraction(best_intercept([column.mean for column in table.columns], original)),
            support=[names[j] for j in sorted(theta)],
            optimal=certificate["optimal"],
            unique=certificate["unique"],
            gap=as_fraction(comparison.objective - objective) if comparison and certificate["optimal"] else None,
            compared=compared,
            statement=statement,
            certificate=certificate,
        )

    def to_json(self) -> dict[str, Any]:
        """The object that `fit --json` prints."""
        shown = {item.name: getattr(self, item.name) for item in fields(self) if item.name != "certificate"}
        return {key: _plain(value) for key, value in shown.items()}

    def write_certificate(self, path: str | os.PathLike[str]) -> None:
        files.write_certificate(path, self.certificate)

    def __repr__(self) -> str:
        return f"<Fit: {self.statement}>"


def _plain(value: Any) -> Any:
    if isinstance(value, Fraction):
        return write_rational(fmpq(value.numerator, value.denominator))
    if isinstance(value, Compared):
        return {key: _plain(item) for key, item in asdict(value).items()}
    return list(map(_plain, value)) if isinstance(value, list) else value
