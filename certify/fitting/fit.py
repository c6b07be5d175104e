"""`certify.fit`: an exact fit to a table, called optimal only once the kernel accepts its certificate."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import fmpq

from certify.estimators.certified import solve
from certify.estimators.stopping import Timeout
from certify.fitting.certificate import criterion_on, data_record, make_certificate, model_means
from certify.fitting.coefficients import read_coefficients
from certify.fitting.comparison import Compared, compare, without_rounding
from certify.kernel.errors import InputError, Rejected
from certify.kernel.optimality import best_intercept, check_fit
from certify.kernel.optimality.loss import dense
from certify.kernel.rationals import as_fraction, as_rational
from certify.tables.loading import load_table
from certify.tables.results import Certified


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
    compared: Compared | None
    statement: str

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
    timeout: Any = 120,
    **reading: Any,
) -> Fit:
    """Fit one estimator exactly. The arguments are the options of `certify fit`.

    `table` is a path, a DataFrame or an array, and `response` a column's name or its values. `coefficients`
    is another solver's answer: a path, a sequence, or a mapping from names. `reading` holds `ignore`,
    `skip_rows`, `header`, `decimal` and `sheet`.
    """
    chosen = {"least_squares": 0 if least_squares else None, "lasso": lasso, "l1_ball": l1_ball}
    estimator, parameter = _estimator(chosen | {"subset": subset, "bic": bic})
    allowed = Timeout(timeout)
    if response is None:
        raise InputError("say which column is the response, with --response")
    with allowed.needed("reading the table"):
        given = load_table(table, response, **reading)
        model = given.standardized() if standardize else given.centred() if intercept else given
        theirs = None if coefficients is None else read_coefficients(coefficients, model)
        record = data_record(model)
        criterion = criterion_on(record, estimator, parameter)
    hint = theirs and without_rounding(criterion, theirs.slopes, {})
    solution = solve(criterion, allowed, hint if hint and criterion.feasible(hint) else None)
    with allowed.needed("checking the fit"):
        evidence = make_certificate(record, model, criterion, solution)
        try:
            statement = check_fit(evidence)
        except Rejected as error:
            raise InputError(f"the fit cannot be certified: {error}") from None
    compared = theirs and compare(theirs, given, model, criterion, solution, allowed)
    theta, objective = solution.theta, as_fraction(criterion.objective(solution.theta))
    original = {j: value * model.predictors[j].scale for j, value in theta.items()}
    return Fit(
        n=model.n,
        d=model.d,
        model=model.model,
        certificate=evidence,
        estimator=estimator,
        parameter=None if estimator == "least_squares" else as_fraction(parameter),
        response=model.columns[-1].name,
        columns=list(model.names),
        notes=list(model.notes),
        objective=objective,
        lower_bound=as_fraction(solution.lower),
        coefficients=list(map(as_fraction, dense(theta, model.d))),
        intercept=as_fraction(best_intercept(model_means(model), theta)),
        original_coefficients=list(map(as_fraction, dense(original, model.d))),
        original_intercept=as_fraction(best_intercept([column.mean for column in model.columns], original)),
        support=[model.predictors[j].name for j in sorted(theta)],
        optimal=evidence["optimal"],
        unique=evidence["unique"],
        shortfall=solution.shortfall,
        gap=compared.objective - objective if compared and evidence["optimal"] else None,
        compared=compared,
        statement=statement,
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
