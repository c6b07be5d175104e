"""Judging a claim's hypotheses about a design matrix from the facts that `design` has certified."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq

from certify.kernel import values as exact
from certify.kernel.evaluation import Evaluator
from certify.kernel.rationals import as_rational, write_decimal
from certify.kernel.statement import Statement
from certify.kernel.terms import FALSE, TRUE, Term
from certify.kernel.values import Scalar
from certify.prove.matching import match

if TYPE_CHECKING:
    from certify.designs.result import Design, Interval

_IN_CONE = "for T in subset(d) for u in vector(d) if card(T) <= k and norm1(u[~T]) <= 3*norm1(u[T])"
_FORMS = {
    "orthogonal": "X.T @ X/n == eye(d)",
    "incoherent": "norminf(X.T @ X/n - eye(d)) <= limit",
    "short_columns": "all(norm2(X[:, j]) <= limit for j in index(d))",
    "compatibility": f"all(limit*norm1(u[T])^2 <= k*norm2(X @ u)^2/n {_IN_CONE})",
    "restricted_eigenvalue": f"all(limit*norm2(u[T])^2 <= norm2(X @ u)^2/n {_IN_CONE})",
}


class Judgement(NamedTuple):
    holds: bool | None
    reason: str = ""
    awaits_option: bool = False  # it is open only because the user has not stated an assumption


def rational(value: Fraction | int) -> fmpq:
    return as_rational(value, "a fact")


def recognised(hypothesis: Term) -> tuple[str, dict[str, Term]] | None:
    """Which condition on the design this is, and its parts."""
    for name, text in _FORMS.items():
        if parts := match(Statement.read(text, let=["X: matrix(n, d)"]).conclusion, [hypothesis]):
            return name, parts
    return None


def enclosure_of(design: Design, form: str) -> Interval:
    return design.compatibility if form == "compatibility" else design.restricted_eigenvalue


def _at_most(value: Scalar, limit: Scalar) -> bool | None:
    return {TRUE: True, FALSE: False}.get(exact.compare("le", value, limit))


def judge(design: Design, form: str, parts: dict[str, Term], evaluator: Evaluator) -> Judgement:
    """Whether the condition holds; if not, what is at fault and what would mend it."""
    first, second = design.incoherence_at
    fault = f"the norm of {first}" if first == second else f"the pair {first} and {second}"
    size = write_decimal(rational(design.incoherence), 4, "up")
    mend = "--standardize would mend the norms" if first == second else "drop or combine one of the two"
    if form == "orthogonal":
        return Judgement(design.ort, f"XᵀX/n differs from I by {size} at {fault}; {mend}")
    limit = evaluator.value(parts["limit"])
    if form == "incoherent":
        if design.largest_inc_k:
            mend = f"it holds up to k = {design.largest_inc_k}"
        return Judgement(_at_most(rational(design.incoherence), limit), f"the incoherence is {size} at {fault}; {mend}")
    if form == "short_columns":
        longest = exact.function("sqrt", design.n * rational(design.largest_squared_norm))
        size = write_decimal(rational(design.largest_squared_norm), 4, "up")
        reason = f"{design.longest_column} has |X_j|²/n = {size}"
        return Judgement(_at_most(longest, limit), f"{reason}; --standardize would mend it")
    interval, words = (
        enclosure_of(design, form),
        form.replace("_", " ").replace("compatibility", "compatibility constant"),
    )
    if interval.upper == 0:
        names = ", ".join(list(design.null_vector or ())[:6])
        return Judgement(False, f"the {words} is 0, since a combination of {names} vanishes; drop one, or lower --k")
    if interval.lower == 0:
        return Judgement(None, f"the {words} is not yet shown to be positive; try a longer --timeout or a smaller --k")
    covered = _at_most(evaluator.value(parts["k"]), fmpq(design.k)) and _at_most(limit, rational(interval.lower))
    return Judgement(True) if covered else Judgement(None, f"the {words} depends on k: give --k", True)
