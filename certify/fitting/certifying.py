"""Posing a table as the kernel reads it, and solving it until the kernel accepts the fit."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from flint import fmpq

from certify.estimators.certified import Solution, solve
from certify.estimators.rounding import Floats
from certify.estimators.stopping import Timeout
from certify.kernel.errors import InputError, Rejected
from certify.kernel.meter import check_time
from certify.kernel.optimality import best_intercept, check_fit
from certify.kernel.optimality.criterion import Criterion
from certify.kernel.optimality.loss import Loss, Sparse
from certify.kernel.optimality.reading import MAX_CELLS, MAX_GRAM_COLUMNS, new_budget, read_loss
from certify.kernel.optimality.screening import SCREENED, NotScreened
from certify.kernel.rationals import write_rational
from certify.tables.table import Column, Table, dataset, in_floats

# A column is kept if floats put its correlation this near the largest.
_NEARLY = 0.999


def model_means(table: Table) -> list[fmpq]:
    """The means of the columns that the coefficients multiply. Standardized predictors have none."""
    means = [column.mean for column in table.columns]
    return [*[fmpq(0)] * table.d, means[-1]] if table.model == "standardized" else means


def form_of(n: int, d: int, estimator: str) -> Literal["gram", "columns", "packed"]:
    """A Gram matrix is short and hides the rows, but checking one takes the cube of its size."""
    if d <= n and (d <= 400 or (d <= 1000 and n >= 10 * d)):
        return "gram"
    if estimator in SCREENED and d > 300:
        return "packed"
    if n * (d + 1) <= MAX_CELLS:
        return "gram" if d <= min(n, 800) else "columns"
    if d > min(n, MAX_GRAM_COLUMNS):
        raise InputError(
            f"with more than {MAX_CELLS:,} cells, only the Lasso and the ℓ₁ ball take more predictors than rows, "
            f"or more than {MAX_GRAM_COLUMNS:,}"
        )
    return "gram"


def _loss(record: dict[str, Any]) -> Loss:
    try:
        return read_loss(record, new_budget())
    except Rejected as error:
        raise InputError(f"the table is beyond the limits of fit: {error}") from None


def loss_of(columns: Sequence[Column], as_gram: bool = False) -> Loss:
    return _loss(dataset(columns, "gram" if as_gram else "columns"))


class Posed(NamedTuple):
    """A criterion whose columns are those that are `kept` of a table."""

    criterion: Criterion
    kept: Sequence[int]

    def inward(self, theta: Sparse) -> Sparse:
        return {place: theta[j] for place, j in enumerate(self.kept) if j in theta}

    def outward(self, theta: Sparse) -> Sparse:
        return {self.kept[place]: value for place, value in theta.items()}


class Certain(NamedTuple):
    """A fit that the kernel has accepted. `theta` is for the whole table."""

    theta: Sparse
    loss: fmpq
    objective: fmpq
    solution: Solution
    certificate: dict[str, Any]
    statement: str


class Regression:
    """One estimator on one table, at any value of its parameter."""

    def __init__(self, table: Table, estimator: str) -> None:
        self.table, self.estimator, self.form = table, estimator, form_of(table.n, table.d, estimator)

    @cached_property
    def record(self) -> dict[str, Any]:
        table = self.table
        record = dataset(table.columns, self.form) | {"model": table.model}
        record["names"] = [column.name for column in table.columns]
        if table.model != "as given":
            record["means"] = list(map(write_rational, model_means(table)))
        return record

    @cached_property
    def whole_loss(self) -> Loss:
        return loss_of(self.table.columns, as_gram=True) if self.form == "packed" else _loss(self.record)

    def posed(self, parameter: fmpq, columns: Iterable[int]) -> Posed:
        """On all the columns, or in a wide table on these alone."""
        if self.form != "packed":
            return Posed(Criterion(self.whole_loss, self.estimator, parameter), range(self.table.d))
        kept, table = sorted(set(columns)) or [0], self.table
        loss = loss_of([*(table.predictors[j] for j in kept), table.columns[-1]], as_gram=2 * len(kept) < table.n)
        return Posed(Criterion(loss, self.estimator, parameter), kept)

    def likely_columns(self, parameter: fmpq) -> list[int]:
        """Those that a solution in floats uses, or nearly does."""
        if self.form != "packed":
            return []
        from certify.estimators import l1_floats

        (X, x_shift), (y, y_shift) = in_floats(self.table.predictors), in_floats(self.table.columns[-1:])
        tau, radius = (parameter, None) if self.estimator == "lasso" else (fmpq(0), parameter)
        level, theta = l1_floats.solve_scaled(X.T, y[0], x_shift, y_shift, tau * self.table.n, radius)
        sizes: Floats = np.abs(X @ (y[0] - theta @ X))
        return np.flatnonzero((theta != 0) | (sizes >= _NEARLY * max(level, sizes.max()))).tolist()

    def certified(self, parameter: fmpq, timeout: Timeout, hint: Sparse) -> Certain:
        """`hint` is a point for a subset search to beat."""
        columns: list[int] = []
        with timeout.search(0.5) as screening:
            columns = self.likely_columns(parameter)
        while True:
            with timeout.needed("setting up the problem"):
                posed = self.posed(parameter, columns)
            start = posed.inward(hint)
            is_small = self.form != "packed" and self.table.d * max(self.table.n, posed.criterion.loss.bits) < 40_000
            solution = solve(
                posed.criterion, timeout, start if posed.criterion.feasible(start) else {}, patient=is_small
            )
            with timeout.needed("checking the fit"):
                try:
                    return self._accepted(posed, solution)
                except NotScreened as error:
                    if shortfall := solution.shortfall or screening.shortfall:
                        return self._accepted(posed, Solution(solution.theta, fmpq(0), shortfall=shortfall))
                    columns = [*posed.kept, *error.columns]

    def _accepted(self, posed: Posed, solution: Solution) -> Certain:
        criterion, theta = posed.criterion, posed.outward(solution.theta)
        loss = criterion.loss.value(solution.theta)
        objective = loss + criterion.penalty(solution.theta)
        certificate = {
            "format": 1,
            "kind": "fit",
            "estimator": criterion.estimator,
            "parameter": write_rational(criterion.parameter),
            "objective": write_rational(objective),
            "lower_bound": write_rational(solution.lower),
            "optimal": solution.lower == objective,
            "unique": solution.unique,
            "intercept": write_rational(best_intercept(model_means(self.table), theta)),
        }
        vectors = (solution.theta, solution.another, solution.separator, solution.weights)
        for key, vector in zip(("coefficients", "another", "separator", "weights"), vectors, strict=True):
            if vector is not None:
                certificate[key] = texts = ["0"] * self.table.d
                for j, value in posed.outward(vector).items():
                    check_time()
                    texts[j] = write_rational(value)
        if solution.tree is not None:
            certificate["tree"] = solution.tree
        certificate["data"] = self.record | {"kept": list(posed.kept)} if self.form == "packed" else self.record
        try:
            return Certain(theta, loss, objective, solution, certificate, check_fit(certificate))
        except NotScreened:
            raise
        except Rejected as error:
            raise InputError(f"the fit cannot be certified: {error}") from None
