"""Checking the certificates of `fit`. docs/data_certificates.md describes their fields."""

from typing import Any

from flint import fmpq

from certify.kernel import datasets
from certify.kernel.errors import Rejected
from certify.kernel.fields import field, step
from certify.kernel.meter import Budget
from certify.kernel.optimality.branches import Selection
from certify.kernel.optimality.convex import check_unique, lower_bound
from certify.kernel.optimality.criterion import ESTIMATORS, Criterion
from certify.kernel.optimality.loss import Sparse, dot
from certify.kernel.optimality.reading import (
    MAX_VECTOR_BITS,
    check_is_gram,
    new_budget,
    read_loss,
    read_vector,
)
from certify.kernel.optimality.screening import Packed
from certify.kernel.optimality.tree import check_tree
from certify.kernel.rationals import write_decimal


def check_fit(certificate: dict[str, Any]) -> str:
    """What the certificate establishes, in words. Raises Rejected, and nothing else, if it does not."""
    if field(certificate, "format", int) != 1 or certificate.get("kind") != "fit":
        raise Rejected('expected "format": 1 and "kind": "fit"')
    budget = new_budget()
    with step("data"):
        packed = Packed(certificate["data"]) if "packed" in field(certificate, "data", dict) else None
        certificate = packed.narrowed(certificate) if packed else certificate
        loss = read_loss(certificate.get("data"), budget)
        check_is_gram(loss, budget)
    with step("estimator"):
        estimator, parameter = field(certificate, "estimator", str), datasets.number(certificate, "parameter")
        if estimator not in ESTIMATORS:
            raise Rejected(f"it is not one of {', '.join(ESTIMATORS)}")
        if (
            parameter < 0
            or (estimator == "subset" and parameter.q != 1)
            or (estimator == "least_squares" and parameter)
        ):
            raise Rejected("its parameter is out of range")
    criterion = Criterion(loss, estimator, parameter)
    with step("coefficients"):
        value, lower = datasets.number(certificate, "objective"), datasets.number(certificate, "lower_bound")
        theta = _point(certificate.get("coefficients"), criterion, value, budget)
    with step("intercept"):
        if datasets.number(certificate, "intercept") != best_intercept(_means(certificate, loss.d), theta):
            raise Rejected("it is not the mean of the residuals")
    optimal, unique = certificate.get("optimal"), certificate.get("unique", "missing")
    if optimal is not (lower == value):
        raise Rejected('optimal: it must be true exactly when "lower_bound" equals "objective"')
    if unique is not None and not (optimal and isinstance(unique, bool)):
        raise Rejected("unique: it must be null, or true or false for an optimal fit")
    if criterion.is_selection:
        with step("tree"):
            selection = Selection(loss, criterion.most_columns, criterion.l0_penalty, new_budget())
            check_tree(selection, field(certificate, "tree", list), lower, theta if unique else None)
    elif lower > 0 and lower > lower_bound(criterion, theta):
        raise Rejected("lower_bound: it is above the dual bound" + optimal * ", so the KKT conditions fail")
    with step("unique"):
        if unique is False and _point(certificate.get("another"), criterion, value, budget) == theta:
            raise Rejected("the second minimiser is the same as the first")
        if unique and not criterion.is_selection:
            separator = read_vector(certificate["separator"], loss, budget) if "separator" in certificate else {}
            check_unique(criterion, theta, separator, budget)
    if packed and (lower > 0 or unique):  # no objective is below 0, whatever the other columns are
        packed.check_the_rest(criterion, theta, new_budget())
    shortest = "weights" in certificate
    if shortest:
        with step("weights"):
            # All minimisers of a convex problem differ by null vectors, to which the range of G is orthogonal.
            if criterion.is_selection:
                raise Rejected("they cannot compare minimisers that have different supports")
            image, denominator = loss.times(read_vector(certificate["weights"], loss, budget))
            if not optimal or any(entry != theta.get(j, 0) * denominator for j, entry in enumerate(image)):
                raise Rejected("they do not show that the fit is the shortest minimiser")
    data = f"{loss.n} × {packed.d if packed else loss.d} data in the certificate"
    data += ", with a free intercept" * ("means" in certificate["data"])
    return _statement(criterion, data, len(theta), value, lower, unique, shortest)


def best_intercept(means: list[fmpq], theta: Sparse) -> fmpq:
    """For the means of the predictors, and then that of the response."""
    return means[-1] - dot(theta, [means[j] for j in theta])


def _point(texts: object, criterion: Criterion, value: fmpq, budget: Budget) -> Sparse:
    theta = read_vector(texts, criterion.loss, budget)
    if not criterion.feasible(theta):
        raise Rejected("the vector breaks the estimator's constraint")
    if criterion.objective(theta) != value:
        raise Rejected("the vector does not have the stated objective")
    return theta


def _means(certificate: dict[str, Any], d: int) -> list[fmpq]:
    """With "means", the data are what is left after subtracting them, and the model has an intercept."""
    data = certificate["data"]
    if "means" not in data:
        return [fmpq(0)] * (d + 1)
    if any(sum(datasets.integers(column, data["n"], "a column")) for column in data.get("columns", ())):
        raise Rejected("the columns are not centred")
    means = [datasets.rational(mean, "a mean") for mean in datasets.sized(data["means"], d + 1, '"means"')]
    datasets.common_denominator(means, MAX_VECTOR_BITS)
    return means


def _statement(
    criterion: Criterion,
    data: str,
    size: int,
    value: fmpq,
    lower: fmpq,
    unique: bool | None,
    shortest: bool,
) -> str:
    _, name, symbol, _ = ESTIMATORS[criterion.estimator]
    setting = f"{name} with {symbol} = {write_decimal(criterion.parameter, 12)}" if symbol else name
    opening = f"On the {data}, the fit with {size} nonzero coefficient{'s' * (size != 1)}"
    if lower < value:
        return (
            f"{opening} is not shown to be optimal for {setting}. Its objective is at most "
            f"{write_decimal(value, 10, 'up')}, and the optimum at least {write_decimal(lower, 10, 'down')}."
        )
    which = {True: "the only minimiser", False: "one of several minimisers", None: "a minimiser"}[unique]
    which += ", and the shortest," * shortest
    return f"{opening} is {which} for {setting}. Its objective is {write_decimal(value, 10)}."
