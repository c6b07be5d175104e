"""Judging another solver's answer: its exact gap, and the convention that it follows if not ours."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from flint import fmpq

from certify.estimators.certified import Solution, solve
from certify.estimators.stopping import Timeout
from certify.fitting.certificate import criterion_on, data_record, model_means
from certify.fitting.coefficients import Answer
from certify.kernel.errors import InputError
from certify.kernel.meter import seconds_left, time_share
from certify.kernel.optimality import best_intercept
from certify.kernel.optimality.criterion import Criterion
from certify.kernel.optimality.loss import Sparse, dense, norm1, sparse
from certify.kernel.rationals import as_fraction, square_root_below
from certify.tables.table import Table

# An entry is rounding if its column adds less than this share of |y| to the fit.
_ROUNDING = fmpq(1, 10**10)
# Gaps as shares of the objective: one that needs no explaining, and the most that a convention may leave.
NEGLIGIBLE = fmpq(1, 10**8)
_FITS = fmpq(1, 10**3)
_SECONDS_FOR_CONVENTIONS = 15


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


def without_rounding(criterion: Criterion, slopes: Sparse, optimum: Sparse) -> Sparse:
    """Zero the entries that add nothing to the fit, unless the optimum's own entry is about as small."""
    loss = criterion.loss

    def is_rounding(j: int, value: fmpq) -> bool:
        share = value**2 * loss.block([j], [j])[0, 0] / loss.c if loss.c else value**2
        small = share <= _ROUNDING**2 if share else abs(value) <= _ROUNDING
        return small and (j not in optimum or 1000 * abs(value) < abs(optimum[j]))

    return {j: value for j, value in slopes.items() if not is_rounding(j, value)}


def compare(
    answer: Answer, given: Table, model: Table, criterion: Criterion, solution: Solution, timeout: Timeout
) -> Compared:
    slopes = without_rounding(criterion, answer.slopes, solution.theta)
    best = best_intercept(model_means(model), slopes)
    intercept = best if answer.intercept is None else answer.intercept
    objective = criterion.objective(slopes) + (intercept - best) ** 2
    gap, conventions = abs(objective - criterion.objective(solution.theta)), []
    if gap > NEGLIGIBLE * objective:
        with timeout.search(), time_share(_SECONDS_FOR_CONVENTIONS):
            conventions = _conventions(Answer(slopes, answer.intercept), given, model, criterion, gap, timeout)
    return Compared(
        coefficients=list(map(as_fraction, dense(slopes, model.d))),
        intercept=as_fraction(intercept),
        intercept_given=answer.intercept is not None,
        support=[model.predictors[j].name for j in sorted(slopes)],
        rounded=[model.predictors[j].name for j in sorted(set(answer.slopes) - set(slopes))],
        feasible=criterion.feasible(slopes),
        objective=as_fraction(objective),
        conventions=conventions,
    )


def _conventions(
    answer: Answer, given: Table, model: Table, criterion: Criterion, gap: fmpq, timeout: Timeout
) -> list[str]:
    """The simplest changes to the problem that make the answer optimal, or nearly so."""
    matches: list[tuple[int, fmpq, str]] = []
    for reading, other, slopes, offset in _readings(answer, given, model, criterion):
        for convention, parameter in _parameters(criterion):
            words = [text for text in (convention, reading) if text]
            changed = replace(other, parameter=parameter)
            if not words or not seconds_left() or not _nearly_feasible(changed, slopes):
                continue
            objective = changed.objective(slopes) + offset**2
            allowed = min(gap / 30, _FITS * objective + NEGLIGIBLE * changed.objective({}))
            if offset**2 + _gain_by_rescaling(changed, slopes) <= allowed:
                left = objective - solve(changed, timeout, ties=False).lower
                if left <= allowed:
                    matches.append((len(words), abs(left), "; and ".join(words)))
    closest = min((left for _, left, _ in matches), default=fmpq(0))
    matches = [match for match in matches if match[1] <= 30 * closest]
    return [text for changes, _, text in matches if changes == min(matches)[0]]


def _nearly_feasible(criterion: Criterion, slopes: Sparse) -> bool:
    return criterion.feasible({j: value * (1 - _FITS) for j, value in slopes.items()})


def _gain_by_rescaling(criterion: Criterion, slopes: Sparse) -> fmpq:
    """A quick lower bound on the gap, so that most conventions need no solve."""
    if criterion.radius is not None or not slopes:
        return fmpq(0)
    loss = criterion.loss
    along = sum((value * loss.b[j] for j, value in slopes.items()), fmpq(0)) / loss.divisor
    curvature = loss.value(slopes) - loss.value({}) + 2 * along
    best = max(along - criterion.l1_penalty * norm1(slopes), fmpq(0))
    return (curvature - best) ** 2 / curvature if curvature else fmpq(0)


def _parameters(criterion: Criterion) -> Iterator[tuple[str, fmpq]]:
    tau, n = criterion.parameter, criterion.loss.n
    yield "", tau
    if criterion.estimator == "lasso" and tau:
        advice = "in place of τ (scikit-learn's alpha is τ itself)"
        factors: dict[str, fmpq | int] = {
            "2τ": 2,
            "τ/2": fmpq(1, 2),
            "nτ": n,
            "τ/n": fmpq(1, n),
            "2nτ": 2 * n,
            "τ/(2n)": fmpq(1, 2 * n),
        }
        yield from ((f"{name} {advice}", tau * factor) for name, factor in factors.items())
    if criterion.estimator == "bic" and tau:
        penalties = {"τ": tau, "2τ²": 2 * tau**2, "τ²/n": tau**2 / n, "nτ²": tau**2 * n}
        yield from ((f"a penalty of {name} in place of τ²", square_root_below(p, 20)) for name, p in penalties.items())


def _readings(
    answer: Answer, given: Table, model: Table, criterion: Criterion
) -> Iterator[tuple[str, Criterion, Sparse, fmpq]]:
    """Each model that the answer may belong to, its slopes there, and how far off its intercept is."""
    slopes, intercept = answer
    criteria = {model.model: criterion}

    def reading(words: str, table: Table, theta: Sparse, constant: fmpq | None) -> tuple[str, Criterion, Sparse, fmpq]:
        if table.model not in criteria:
            criteria[table.model] = criterion_on(data_record(table), criterion.estimator, criterion.parameter)
        offset = fmpq(0) if constant is None else constant - best_intercept(model_means(table), theta)
        return words, criteria[table.model], theta, offset

    yield reading("", model, slopes, intercept)
    if intercept is not None:
        *others, last = [intercept, *dense(slopes, model.d)]
        yield reading("the intercept written last, where it is read first", model, sparse(others), last)
    if model.model != "as given":
        yield reading("no intercept, on the table as it stands", given, slopes, intercept)
    if model.model != "centred":
        words = "an intercept (--intercept), which scikit-learn and glmnet fit by default"
        unscaled = "an intercept and unscaled predictors (--intercept)"
        yield reading(words if model.model == "as given" else unscaled, given.centred(), slopes, intercept)
    with suppress(InputError):  # A constant column cannot be standardized.
        scaled = given.standardized()
        if model.model != "standardized":
            yield reading("standardized predictors (--standardize)", scaled, slopes, intercept)
        if criterion.estimator in ("lasso", "l1_ball"):  # The others do not depend on the columns' scales.
            words = "standardized predictors (--standardize) and coefficients in the table's units, as in glmnet"
            yield reading(words, scaled, {j: t / scaled.predictors[j].scale for j, t in slopes.items()}, None)
