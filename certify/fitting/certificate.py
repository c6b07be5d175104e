"""Writing a table and its fit in the form that the kernel checks."""

from typing import Any

from flint import fmpq

from certify.estimators.certified import Solution
from certify.kernel.errors import InputError, Rejected
from certify.kernel.optimality import best_intercept
from certify.kernel.optimality.criterion import Criterion
from certify.kernel.optimality.loss import dense
from certify.kernel.optimality.reading import MAX_GRAM_COLUMNS, new_budget, read_loss
from certify.kernel.rationals import write_rational
from certify.tables.table import Table, dataset


def model_means(table: Table) -> list[fmpq]:
    """The means of the columns that the coefficients multiply. Standardized predictors have none."""
    means = [column.mean for column in table.columns]
    return [*[fmpq(0)] * table.d, means[-1]] if table.model == "standardized" else means


def data_record(table: Table) -> dict[str, Any]:
    """A tall table goes in as its Gram matrix, and a wide one as it is."""
    record = dataset(table.columns, as_gram=table.d <= min(table.n, MAX_GRAM_COLUMNS))
    record |= {"model": table.model, "names": [column.name for column in table.columns]}
    return record if table.model == "as given" else record | {"means": list(map(write_rational, model_means(table)))}


def criterion_on(record: dict[str, Any], estimator: str, parameter: fmpq) -> Criterion:
    """The problem exactly as the checker will read it."""
    try:
        return Criterion(read_loss(record, new_budget()), estimator, parameter)
    except Rejected as error:
        raise InputError(f"the table is beyond the limits of fit: {error}") from None


def make_certificate(record: dict[str, Any], table: Table, criterion: Criterion, solution: Solution) -> dict[str, Any]:
    objective = criterion.objective(solution.theta)
    vectors = {
        "coefficients": solution.theta,
        "another": solution.another,
        "separator": solution.separator,
        "weights": solution.weights,
    }
    return {
        "format": 1,
        "kind": "fit",
        "estimator": criterion.estimator,
        "parameter": write_rational(criterion.parameter),
        "objective": write_rational(objective),
        "lower_bound": write_rational(solution.lower),
        "optimal": solution.lower == objective,
        "unique": solution.unique,
        "intercept": write_rational(best_intercept(model_means(table), solution.theta)),
        **{key: list(map(write_rational, dense(v, table.d))) for key, v in vectors.items() if v is not None},
        **({} if solution.tree is None else {"tree": solution.tree}),
        "data": record,
    }
