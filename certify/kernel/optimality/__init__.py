"""Checking the certificates of `fit`. docs/fit.md describes their fields."""

from typing import Any

from flint import fmpq

from certify.kernel.errors import Rejected
from certify.kernel.fields import step
from certify.kernel.optimality.branches import Selection
from certify.kernel.optimality.budget import Budget
from certify.kernel.optimality.convex import check_unique, lower_bound
from certify.kernel.optimality.loss import Sparse
from certify.kernel.optimality.problem import ESTIMATORS, Problem
from certify.kernel.optimality.reading import (
    MAX_VECTOR_BITS,
    check_is_gram,
    common_denominator,
    read_loss,
    read_vector,
)
from certify.kernel.optimality.tree import check_tree
from certify.kernel.rationals import write_decimal
from certify.kernel.spectrum import fields


def check_fit(certificate: dict[str, Any]) -> str:
    """What the certificate establishes, in words. Raises Rejected, and nothing else, if it does not."""
    if fields.field(certificate, "format", int) != 1 or certificate.get("kind") != "fit":
        raise Rejected('expected "format": 1 and "kind": "fit"')
    budget = Budget()
    with step("data"):
        loss = read_loss(certificate.get("data"), budget)
        check_is_gram(loss, budget)
    with step("estimator"):
        estimator, parameter = fields.field(certificate, "estimator", str), _number(certificate, "parameter")
        if estimator not in ESTIMATORS:
            raise Rejected(f"it is not one of {', '.join(ESTIMATORS)}")
        if (
            parameter < 0
            or (estimator == "subset" and parameter.q != 1)
            or (estimator == "least_squares" and parameter)
        ):
            raise Rejected("its parameter is out of range")
    problem = Problem(loss, estimator, parameter)
    with step("coefficients"):
        value, lower = _number(certificate, "objective"), _number(certificate, "lower_bound")
        theta = _point(certificate.get("coefficients"), problem, value, budget)
    with step("intercept"):
        if _number(certificate, "intercept") != best_intercept(_means(certificate, loss.d), theta):
            raise Rejected("it is not the mean of the residuals")
    optimal, unique = certificate.get("optimal"), certificate.get("unique", "missing")
    if optimal is not (lower == value):
        raise Rejected('optimal: it must be true exactly when "lower_bound" equals "objective"')
    if unique is not None and not (optimal and isinstance(unique, bool)):
        raise Rejected("unique: it must be null, or true or false for an optimal fit")
    if problem.is_selection:
        with step("tree"):
            selection = Selection(loss, problem.most_columns, problem.l0_penalty, Budget())
            check_tree(selection, fields.field(certificate, "tree", list), lower, theta if unique else None)
    elif lower > lower_bound(problem, theta):
        raise Rejected("lower_bound: it is above the dual bound" + optimal * ", so the KKT conditions fail")
    with step("unique"):
        if unique is False and _point(certificate.get("another"), problem, value, budget) == theta:
            raise Rejected("the second minimiser is the same as the first")
        if unique and not problem.is_selection:
            separator = read_vector(certificate["separator"], loss, budget) if "separator" in certificate else {}
            check_unique(problem, theta, separator, budget)
    shortest = "weights" in certificate
    if shortest:
        with step("weights"):
            # All minimisers of a convex problem differ by null vectors, to which the range of G is orthogonal.
            if problem.is_selection:
                raise Rejected("they cannot compare minimisers that have different supports")
            image, denominator = loss.times(read_vector(certificate["weights"], loss, budget))
            if not optimal or any(entry != theta.get(j, 0) * denominator for j, entry in enumerate(image)):
                raise Rejected("they do not show that the fit is the shortest minimiser")
    return _statement(problem, certificate["data"], len(theta), value, lower, unique, shortest)


def best_intercept(means: list[fmpq], theta: Sparse) -> fmpq:
    """For the means of the predictors, and then that of the response."""
    return means[-1] - sum((means[j] * t for j, t in theta.items()), fmpq(0))


def _number(record: object, key: str) -> fmpq:
    return fields.rational(fields.field(record, key, str), key)


def _point(texts: object, problem: Problem, value: fmpq, budget: Budget) -> Sparse:
    theta = read_vector(texts, problem.loss, budget)
    if not problem.feasible(theta):
        raise Rejected("the vector breaks the estimator's constraint")
    if problem.objective(theta) != value:
        raise Rejected("the vector does not have the stated objective")
    return theta


def _means(certificate: dict[str, Any], d: int) -> list[fmpq]:
    """With "means", the data are what is left after subtracting them, and the model has an intercept."""
    data = certificate["data"]
    if "means" not in data:
        return [fmpq(0)] * (d + 1)
    if any(sum(fields.integers(column, data["n"], "a column")) for column in data.get("columns", ())):
        raise Rejected("the columns are not centred")
    means = [fields.rational(mean, "a mean") for mean in fields.sized(data["means"], d + 1, '"means"')]
    common_denominator(means, MAX_VECTOR_BITS)
    return means


def _statement(
    problem: Problem,
    data: dict[str, Any],
    size: int,
    value: fmpq,
    lower: fmpq,
    unique: bool | None,
    shortest: bool,
) -> str:
    name, symbol = ESTIMATORS[problem.estimator]
    setting = f"{name} with {symbol} = {write_decimal(problem.parameter, 12)}" if symbol else name
    model = ", with a free intercept" if "means" in data else ""
    opening = (
        f"On the {problem.loss.n} × {problem.loss.d} data in the certificate{model}, "
        f"the fit with {size} nonzero coefficient{'s' * (size != 1)}"
    )
    if lower < value:
        return (
            f"{opening} is not shown to be optimal for {setting}. Its objective is at most "
            f"{write_decimal(value, 10, 'up')}, and the optimum at least {write_decimal(lower, 10, 'down')}."
        )
    which = {True: "the only minimiser", False: "one of several minimisers", None: "a minimiser"}[unique]
    which += ", and the shortest," * shortest
    return f"{opening} is {which} for {setting}. Its objective is {write_decimal(value, 10)}."
