"""A bound on the error of a fit: a proved claim about any estimator, evaluated at the fit's residuals."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from flint import arb_mat, fmpq

from certify.estimators.normal_equations import require_time
from certify.estimators.rounding import rational
from certify.estimators.stopping import Timeout
from certify.fitting.certifying import loss_of
from certify.kernel.evaluation import Evaluator
from certify.kernel.meter import check_time
from certify.kernel.notation import parse
from certify.kernel.optimality.loss import Loss
from certify.kernel.precision import working_bits
from certify.kernel.rationals import as_fraction, round_to_digits
from certify.kernel.terms import TRUE, Term, parts
from certify.kernel.values import function
from certify.proved_bounds import proved_bounds, rounded_up
from certify.tables.table import Table

MAX_COLUMNS = 500  # for the least-squares fit that the bound compares with


@dataclass(frozen=True)
class Guarantee:
    """With probability 1 − delta, the mean over the rows of (fitted value − true mean)² is at most `bound`."""

    bound: Fraction
    delta: Fraction
    sigma: Fraction  # the user's, or else an upper confidence limit
    sigma_given: bool
    assumes: list[str]
    id: str
    variance_of_y: Fraction


class Question(NamedTuple):
    """What the guarantee is worked out from. `table` is None where least squares on it is out of reach."""

    table: Table | None
    n: int
    d: int
    model: str
    loss: fmpq
    variance_of_y: fmpq
    sigma: fmpq | None
    delta: fmpq
    seconds: float

    @staticmethod
    def of(table: Table, given: Table, loss: fmpq, sigma: fmpq | None, delta: fmpq, seconds: float) -> "Question":
        variance = given.variance_of_y()
        return Question(
            given if table.d <= MAX_COLUMNS else None,
            table.n,
            table.d,
            table.model,
            loss,
            variance,
            sigma,
            delta,
            seconds,
        )


def answered(question: Question) -> Guarantee | str:
    """The guarantee, or why there is none."""
    n, sigma, delta = question.n, question.sigma, question.delta
    # The claim holds for the identity in place of X too, whose least-squares fit is y itself.
    rank, least, most, why = n, fmpq(0), fmpq(0), f"σ is estimated only for up to {MAX_COLUMNS} predictors"
    if question.table:
        with Timeout(question.seconds).search() as ending:
            # Scaling would leave the span of the columns as it is, and only lengthen the numbers.
            table = question.table.as_model("as given" if question.model == "as given" else "centred")
            rank, least, most = _least_squares(loss_of(table.columns, as_gram=table.d < n))
            rank += table.model == "centred"
        why = "the search for least squares was stopped" if ending.shortfall else "least squares fits every row"
    elif question.d >= n:
        why = "there are as many predictors as rows, or more"
    if sigma is None and rank >= n:
        return f"{why}, so nothing bounds the noise; give --sigma"
    values = {"n": fmpq(n), "delta": delta, "excess": question.loss - least, "rss": n * most}
    values |= {"sigma": sigma} if sigma else {"c": _share_of_mean(n - rank, delta)}
    for proved in proved_bounds("fit"):
        statement = proved.statement
        if ("c" in statement.names) != (sigma is None):
            continue
        known: dict[Term, fmpq] = {var: values[var.name] for var in statement.variables if var.name in values}
        known |= {term: fmpq(rank) for term in parts(proved.bound) if term.op == "rank"}
        evaluator = Evaluator(known)
        arithmetic = [
            one for one in statement.hypotheses if not one.random and "sigma" not in {v.name for v in one.free}
        ]
        bound = rounded_up(evaluator.value(proved.bound))
        if bound is not None and all(evaluator.value(one) is TRUE for one in arithmetic):
            limit = (
                sigma or rounded_up(function("sqrt", evaluator.value(parse("variance", statement.names)))) or fmpq(0)
            )
            return Guarantee(
                as_fraction(bound), as_fraction(delta), as_fraction(limit), sigma is not None,
                _assumptions(question), proved.id, as_fraction(question.variance_of_y),
            )  # fmt: skip
    return "no proved bound applies"


def _assumptions(question: Question) -> list[str]:
    model = "Xθ*" if question.model == "as given" else "an intercept + Xθ*"
    noise = "independent and Gaussian, with mean 0 and the same variance σ² in every row"
    if question.sigma is not None:
        noise = "sub-Gaussian with your σ, as independent Gaussian noise of that standard deviation is"
    return [f"y is {model} + noise, for some θ* and these fixed predictors", f"the noise is {noise}"]


def _least_squares(loss: Loss) -> tuple[int, fmpq, fmpq]:
    """The rank, and two ends between which the least loss lies."""
    basis, _ = loss.dependencies(range(loss.d))
    check_time()
    if len(basis) > 20:
        with working_bits(192):
            b = arb_mat([[loss.b[j]] for j in basis])
            rss = loss.c - (b.transpose() * arb_mat(loss.block(basis, basis)).solve(b, nonstop=True))[0, 0]
            if rss.is_finite() and rss.rad() * 10**12 < loss.c:
                return len(basis), max(rss.lower().fmpq(), fmpq(0)) / loss.divisor, rss.upper().fmpq() / loss.divisor
    require_time(loss, len(basis))
    least = loss.regress(basis)[0]
    return len(basis), least, least


def _share_of_mean(freedom: int, delta: fmpq) -> fmpq:
    """A c just below the root of freedom·(c − 1 − log c) = 2·log(2/δ). The kernel checks it."""
    level = 2 * (math.log(2 * int(delta.q)) - math.log(int(delta.p))) / freedom
    low, high = -level - 1, 0.0  # for log c
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if math.expm1(middle) - middle > level else (low, middle)
    whole, part = divmod((low - 1e-6) / math.log(2), 1)
    return round_to_digits(rational(2**part) * fmpq(2) ** int(whole), 8, "down")
