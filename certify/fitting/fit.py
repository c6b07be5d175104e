"""`certify.fit`: an exact fit to a table, called optimal only once the kernel accepts its certificate."""

import os
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

from flint import fmpq

from certify.estimators.stopping import Timeout
from certify.fitting import scikit
from certify.fitting.certifying import Regression, model_means
from certify.fitting.coefficients import readings
from certify.fitting.comparison import Compared, compare, in_table_units, without_rounding
from certify.fitting.guarantee import Guarantee, Question, answered
from certify.kernel.errors import InputError
from certify.kernel.optimality import best_intercept
from certify.kernel.rationals import as_fraction, as_rational
from certify.tables.loading import load_table
from certify.tables.results import Certified, fractions, noise_options
from certify.tables.table import model_named


@dataclass(frozen=True, repr=False)
class Fit(Certified):
    estimator: str
    parameter: Fraction | None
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
    shortfall: str | None  # why the search stopped early
    gap: Fraction | None
    relative_gap: Fraction | None
    compared: Compared | None
    statement: str
    _question: Question = field(compare=False)

    @cached_property
    def guarantee(self) -> Guarantee | None:
        """A bound on the error of these coefficients, and of those that were compared. Worked out when first read."""
        return self._answer if isinstance(self._answer, Guarantee) else None

    @cached_property
    def guarantee_reason(self) -> str | None:
        """Why there is no guarantee."""
        return self._answer if isinstance(self._answer, str) else None

    @cached_property
    def _answer(self) -> Guarantee | str:
        return answered(self._question)

    def __repr__(self) -> str:
        return f"<Fit: {self.statement}>"


def fit(
    table: Any,
    response: Any = None,
    *,
    least_squares: bool = False,
    lasso: Any = None,
    l1_ball: Any = None,
    subset: Any = None,
    bic: Any = None,
    intercept: bool = False,
    standardize: bool = False,
    coefficients: Any = None,
    model: Any = None,
    sigma: Any = None,
    delta: Any = "0.05",
    timeout: Any = 120,
    **reading: Any,
) -> Fit:
    """Fit one estimator exactly. The arguments are the options of `certify fit`.

    `table` is a path, a DataFrame or an array, and `response` a column's name or its values. `coefficients`
    is another solver's answer: a path, a sequence, or a mapping from names. `model` is a fitted scikit-learn
    estimator, which gives both the problem and the answer. `reading` holds `ignore`, `drop_missing`, `skip_rows`,
    `header`, `decimal` and `sheet`.
    """
    chosen = {"least_squares": 0 if least_squares else None, "lasso": lasso, "l1_ball": l1_ball}
    chosen |= {"subset": subset, "bic": bic}
    if model is not None:
        if intercept or standardize or any(value is not None for value in (coefficients, *chosen.values())):
            raise InputError("model gives the estimator, the intercept and the coefficients; leave those out")
        taken = scikit.options_of(model, hasattr(table, "columns") or isinstance(table, str | os.PathLike))
        return fit(table, response, sigma=sigma, delta=delta, timeout=timeout, **taken, **reading)
    (estimator, parameter), (sigma, delta), allowed = _estimator(chosen), noise_options(sigma, delta), Timeout(timeout)
    if response is None:
        raise InputError("say which column is the response, with --response")
    with allowed.needed("reading the table"):
        given = load_table(table, response, intercept or standardize, **reading)
        regression = Regression(data := given.as_model(model_named(intercept, standardize)), estimator)
        answers = [] if coefficients is None else readings(coefficients, data)
        hint = without_rounding(data, answers[0].slopes, {}) if answers else {}
    ours = regression.certified(parameter, allowed, hint)
    compared = compare(answers, given, regression, parameter, ours, allowed) if answers else None
    objective, optimal = as_fraction(ours.objective), ours.certificate["optimal"]
    gap = compared.objective - objective if compared and optimal else None
    original_coefficients, original_intercept = in_table_units(data, ours.theta, fmpq(0))
    loss = max(ours.loss, as_rational(compared.loss if compared else 0, "the loss"))
    return Fit(
        n=data.n,
        d=data.d,
        model=data.model,
        certificate=ours.certificate,
        estimator=estimator,
        parameter=None if estimator == "least_squares" else as_fraction(parameter),
        response=data.columns[-1].name,
        columns=list(data.names),
        notes=list(data.notes),
        objective=objective,
        lower_bound=as_fraction(ours.solution.lower),
        coefficients=fractions(ours.theta, data.d),
        intercept=as_fraction(best_intercept(model_means(data), ours.theta)),
        original_coefficients=original_coefficients,
        original_intercept=original_intercept,
        support=[data.predictors[j].name for j in sorted(ours.theta)],
        optimal=optimal,
        unique=ours.certificate["unique"],
        shortfall=ours.solution.shortfall,
        gap=gap,
        relative_gap=gap and (gap / objective if objective else None),
        compared=compared,
        statement=ours.statement,
        _question=Question.of(data, given, loss, sigma, delta, allowed.seconds_left),
    )


def _estimator(options: dict[str, Any]) -> tuple[str, fmpq]:
    flags = {name: "--" + name.replace("_", "-") for name in options}
    chosen = [name for name, value in options.items() if value is not None]
    if len(chosen) != 1:
        extra = f", not {' and '.join(flags[name] for name in chosen)}" if chosen else ""
        raise InputError(f"choose one of {', '.join(flags.values())}{extra}")
    estimator = chosen[0]
    parameter = as_rational(options[estimator], flags[estimator])
    if estimator == "subset" and (parameter < 0 or parameter.q != 1):
        raise InputError("--subset must be a whole number, at least 0")
    if parameter < 0:
        raise InputError(f"{flags[estimator]} must be at least 0")
    return estimator, parameter
