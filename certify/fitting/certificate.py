"""Writing a table and its fit in the form that the kernel checks."""

from collections.abc import Iterable
from typing import Any

from flint import fmpq, fmpz

from certify.estimators.certified import Solution
from certify.kernel.errors import InputError, Rejected
from certify.kernel.optimality import best_intercept
from certify.kernel.optimality.budget import Budget
from certify.kernel.optimality.loss import dense
from certify.kernel.optimality.problem import Problem
from certify.kernel.optimality.reading import MAX_CELLS, MAX_GRAM_COLUMNS, read_loss
from certify.kernel.rationals import write_rational
from certify.tables.table import Table, integer_gram


def model_means(table: Table) -> list[fmpq]:
    """The means of the columns that the coefficients multiply. Standardized predictors have none."""
    means = [column.mean for column in table.columns]
    return [*[fmpq(0)] * table.d, means[-1]] if table.model == "standardized" else means


def data_record(table: Table) -> dict[str, Any]:
    """A tall table goes in as its Gram matrix, and a wide one as it is."""
    record: dict[str, Any] = {
        "n": table.n,
        "model": table.model,
        "names": [column.name for column in table.columns],
        "units": [write_rational(column.unit) for column in table.columns],
    }
    if table.model != "as given":
        record["means"] = list(map(write_rational, model_means(table)))
    if table.d <= min(table.n, MAX_GRAM_COLUMNS):
        return record | {"gram": [_line(row[: i + 1]) for i, row in enumerate(integer_gram(table.columns))]}
    if table.n * (table.d + 1) > MAX_CELLS:
        raise InputError(
            f"fit takes at most {MAX_CELLS:,} cells when there are more predictors than rows, "
            f"or more than {MAX_GRAM_COLUMNS:,}"
        )
    return record | {"columns": [_line(column.integers.tolist()) for column in table.columns]}


def _line(integers: Iterable[int]) -> str:
    return " ".join(map(str, map(fmpz, integers)))


def problem_on(record: dict[str, Any], estimator: str, parameter: fmpq) -> Problem:
    """The problem exactly as the checker will read it."""
    try:
        return Problem(read_loss(record, Budget()), estimator, parameter)
    except Rejected as error:
        raise InputError(f"the table is beyond the limits of fit: {error}") from None


def make_certificate(record: dict[str, Any], table: Table, problem: Problem, solution: Solution) -> dict[str, Any]:
    objective = problem.objective(solution.theta)
    vectors = {
        "coefficients": solution.theta,
        "another": solution.another,
        "separator": solution.separator,
        "weights": solution.weights,
    }
    return {
        "format": 1,
        "kind": "fit",
        "estimator": problem.estimator,
        "parameter": write_rational(problem.parameter),
        "objective": write_rational(objective),
        "lower_bound": write_rational(solution.lower),
        "optimal": solution.lower == objective,
        "unique": solution.unique,
        "intercept": write_rational(best_intercept(model_means(table), solution.theta)),
        **{key: list(map(write_rational, dense(v, table.d))) for key, v in vectors.items() if v is not None},
        **({} if solution.tree is None else {"tree": solution.tree}),
        "data": record,
    }
