"""Judging another solver's answer: its exact gap, and the neighbouring problem that it solves if not this one."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from flint import fmpq

from certify.estimators.certified import solve
from certify.estimators.stopping import Timeout
from certify.fitting.certifying import Certain, Regression, model_means
from certify.fitting.coefficients import Answer
from certify.kernel.errors import InputError
from certify.kernel.meter import check_time, time_share
from certify.kernel.optimality import best_intercept
from certify.kernel.optimality.criterion import Criterion
from certify.kernel.optimality.loss import Sparse, dense, dot, norm1, sparse
from certify.kernel.rationals import as_fraction, square_root_below
from certify.tables.results import fractions
from certify.tables.table import Model, Table

# An entry is rounding if its column adds less than this share of |y| to the fit.
_ROUNDING = fmpq(1, 10**10)
# Gaps as shares of the objective: one that needs no explaining, what a solver's default tolerance leaves, and the
# most that a convention may leave.
_NEGLIGIBLE, _TOLERANCE, _FITS = fmpq(1, 10**8), fmpq(1, 10**4), fmpq(1, 10**3)
_SECONDS_FOR_CONVENTIONS = 15


@dataclass(frozen=True, repr=False)
class Compared:
    """Another solver's answer in the model's units, with the entries named in `rounded` set to zero."""

    verdict: str  # "exact", "within tolerance", "off", or "undecided" where the optimum is not known
    reading: list[str]
    units: str  # in which it was given: "table" or "standardized"
    coefficients: list[Fraction]
    intercept: Fraction
    original_coefficients: list[Fraction]
    original_intercept: Fraction
    intercept_given: bool
    support: list[str]
    rounded: list[str]
    feasible: bool
    loss: Fraction
    objective: Fraction
    conventions: list[str]


def in_table_units(table: Table, theta: Sparse, offset: fmpq) -> tuple[list[Fraction], Fraction]:
    """The slopes and the intercept, for an intercept that is `offset` above the best."""
    original = {j: value * table.predictors[j].scale for j, value in theta.items()}
    intercept = best_intercept([column.mean for column in table.columns], original) + offset
    return fractions(original, table.d), as_fraction(intercept)


def without_rounding(table: Table, slopes: Sparse, optimum: Sparse) -> Sparse:
    """Zero the entries that add nothing to the fit, unless the optimum's own entry is about as small."""
    total = table.columns[-1].squared_norm()

    def is_rounding(j: int, value: fmpq) -> bool:
        share = value**2 * table.predictors[j].squared_norm() / total if total else value**2
        small = share <= _ROUNDING**2 if share else abs(value) <= _ROUNDING
        return small and (j not in optimum or 1000 * abs(value) < abs(optimum[j]))

    return {j: value for j, value in slopes.items() if not is_rounding(j, value)}


class _Scored(NamedTuple):
    answer: Answer
    slopes: Sparse  # without its rounding
    criterion: Criterion
    inward: Sparse  # those slopes, on the criterion's columns
    offset: fmpq  # of its intercept from the best

    @property
    def objective(self) -> fmpq:
        return self.criterion.objective(self.inward) + self.offset**2

    @property
    def nearly_feasible(self) -> bool:
        return self.criterion.feasible({j: value * (1 - _FITS) for j, value in self.inward.items()})


def _scored(regression: Regression, parameter: fmpq, answer: Answer, slopes: Sparse) -> _Scored:
    posed, best = regression.posed(parameter, slopes), best_intercept(model_means(regression.table), slopes)
    offset = fmpq(0) if answer.intercept is None else answer.intercept - best
    return _Scored(answer, slopes, posed.criterion, posed.inward(slopes), offset)


def compare(
    answers: list[Answer], given: Table, regression: Regression, parameter: fmpq, ours: Certain, timeout: Timeout
) -> Compared:
    """Of several readings, the one that comes nearest to the optimum is judged."""
    model, is_known = regression.table, ours.certificate["optimal"]
    with timeout.needed("judging the coefficients"):
        scored = [
            _scored(regression, parameter, one, without_rounding(model, one.slopes, ours.theta)) for one in answers
        ]
        best = min(scored, key=lambda one: (not one.nearly_feasible, one.objective))
        objective, feasible = best.objective, best.criterion.feasible(best.inward)
        gap, slack = abs(objective - ours.objective), _NEGLIGIBLE * best.criterion.objective({})
    conventions = []
    if gap > _NEGLIGIBLE * objective:
        with timeout.search(), time_share(_SECONDS_FOR_CONVENTIONS):
            conventions = _conventions(scored, best, given, regression, gap, timeout)
    if not best.nearly_feasible or objective - ours.objective > _TOLERANCE * ours.objective + slack:
        verdict = "off"
    elif not is_known:
        verdict = "undecided"
    elif gap > _TOLERANCE * ours.objective + slack:  # below the optimum, by breaking the constraint
        verdict = "off"
    else:
        verdict = "exact" if feasible and not gap else "within tolerance"
    original = in_table_units(model, best.slopes, best.offset)
    given_as = (original[0], in_table_units(model, ours.theta, fmpq(0))[0])
    if not best.answer.in_table_units:
        given_as = (fractions(best.slopes, model.d), fractions(ours.theta, model.d))
    if verdict == "off" and is_known and not conventions and _is_rounded(*given_as):
        conventions = ["its coefficients rounded to the few digits that you gave; give more digits"]
    return Compared(
        verdict=verdict,
        reading=list(best.answer.reading),
        units="standardized" if model.model == "standardized" and not best.answer.in_table_units else "table",
        coefficients=fractions(best.slopes, model.d),
        intercept=as_fraction(best_intercept(model_means(model), best.slopes) + best.offset),
        original_coefficients=original[0],
        original_intercept=original[1],
        intercept_given=best.answer.intercept is not None,
        support=[model.predictors[j].name for j in sorted(best.slopes)],
        rounded=[model.predictors[j].name for j in sorted(set(best.answer.slopes) - set(best.slopes))],
        feasible=feasible,
        loss=as_fraction(best.criterion.loss.value(best.inward) + best.offset**2),
        objective=as_fraction(objective),
        conventions=conventions,
    )


def _is_rounded(theirs: list[Fraction], ours: list[Fraction]) -> bool:
    """Whether they are ours to two or more decimal places, and not ours exactly."""
    pairs = [pair for pair in zip(theirs, ours, strict=True) if any(pair)]
    return theirs != ours and any(all(a == round(b, places) for a, b in pairs) for places in range(2, 9))


def _conventions(
    scored: list[_Scored], best: _Scored, given: Table, regression: Regression, gap: fmpq, timeout: Timeout
) -> list[str]:
    """The simplest changes to the problem that make the answer optimal, or nearly so."""

    @cache
    def regression_on(model: Model) -> Regression:
        return (
            regression if model == regression.table.model else Regression(given.as_model(model), regression.estimator)
        )

    as_written = next(one for one in (best, *scored) if not one.answer.in_table_units)
    candidates = [("", regression, best.answer._replace(slopes=best.slopes))]
    if best is not as_written:
        candidates.append(("coefficients in standardized units", regression, as_written.answer))
    candidates += _other_models(as_written.answer._replace(slopes=as_written.slopes), regression, regression_on)
    matches: list[tuple[int, fmpq, str]] = []
    for change, other, answer in candidates:
        for convention, parameter in _parameters(best.criterion):
            check_time()
            words = [text for text in (convention, change) if text]
            if not words or not (one := _scored(other, parameter, answer, answer.slopes)).nearly_feasible:
                continue
            objective = one.objective
            allowed = min(gap / 30, _FITS * objective + _NEGLIGIBLE * one.criterion.objective({}))
            if one.offset**2 + _gain_by_rescaling(one.criterion, one.inward) <= allowed:
                posed = other.posed(parameter, [*answer.slopes, *other.likely_columns(parameter)])
                left = objective - solve(posed.criterion, timeout, ties=False).lower
                if left <= allowed:
                    matches.append((len(words), abs(left), "; and ".join(words)))
    closest = min((left for _, left, _ in matches), default=fmpq(0))
    matches = [match for match in matches if match[1] <= 30 * closest]
    return [text for changes, _, text in matches if changes == min(matches)[0]]


def _gain_by_rescaling(criterion: Criterion, slopes: Sparse) -> fmpq:
    """A quick lower bound on the gap, so that most conventions need no solve."""
    if criterion.radius is not None or not slopes:
        return fmpq(0)
    loss = criterion.loss
    along = dot(slopes, [loss.b[j] for j in slopes]) / loss.divisor
    curvature = loss.value(slopes) - loss.value({}) + 2 * along
    best = max(along - criterion.l1_penalty * norm1(slopes), fmpq(0))
    return (curvature - best) ** 2 / curvature if curvature else fmpq(0)


def _parameters(criterion: Criterion) -> Iterator[tuple[str, fmpq]]:
    tau, n = criterion.parameter, criterion.loss.n
    yield "", tau
    if criterion.estimator == "lasso" and tau:
        values = {
            "2τ": 2 * tau,
            "τ/2": tau / 2,
            "nτ": n * tau,
            "τ/n": tau / n,
            "2nτ": 2 * n * tau,
            "τ/(2n)": tau / 2 / n,
        }
        yield from ((f"{name} in place of τ (scikit-learn's alpha is τ itself)", v) for name, v in values.items())
    if criterion.estimator == "bic" and tau:
        penalties = {"τ": tau, "2τ²": 2 * tau**2, "τ²/n": tau**2 / n, "nτ²": tau**2 * n}
        yield from ((f"a penalty of {name} in place of τ²", square_root_below(p, 20)) for name, p in penalties.items())


def _other_models(
    answer: Answer, regression: Regression, on: Callable[[Model], Regression]
) -> Iterator[tuple[str, Regression, Answer]]:
    """Each other model that the answer may belong to, and the answer there."""
    model, d = regression.table.model, regression.table.d
    if answer.intercept is not None:
        *others, last = [answer.intercept, *dense(answer.slopes, d)]
        yield "the intercept written last, where it is read first", regression, Answer(sparse(others), last)
    if model != "as given":
        yield "no intercept, on the table as it stands", on("as given"), answer
    if model == "as given":
        yield "an intercept (--intercept), which scikit-learn and glmnet fit by default", on("centred"), answer
    if model == "standardized":
        yield "an intercept and unscaled predictors (--intercept)", on("centred"), answer
    with suppress(InputError):  # A constant column cannot be standardized.
        scaled = on("standardized")
        if model != "standardized":
            yield "standardized predictors (--standardize)", scaled, answer
        if regression.estimator in ("lasso", "l1_ball"):  # The others do not depend on the columns' scales.
            words = "standardized predictors (--standardize) and coefficients in the table's units, as in glmnet"
            slopes = {j: value / scaled.table.predictors[j].scale for j, value in answer.slopes.items()}
            yield words, scaled, Answer(slopes, None)
