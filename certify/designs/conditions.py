"""Judging a claim's hypotheses about a design matrix from the facts that `design` has certified.

A hypothesis is known by what it bounds, in the kernel's normal form, so that it may be written in any way.
"""

from functools import cache
from typing import Any, NamedTuple

from flint import fmpq

from certify.designs.facts import Facts, Interval
from certify.estimators.stopping import TIME_OUT
from certify.kernel import polynomials as ring
from certify.kernel import values as exact
from certify.kernel.evaluation import Evaluator
from certify.kernel.normal import canonical, gap, monomial_term, polynomial
from certify.kernel.rationals import as_rational, write_decimal
from certify.kernel.sorts import DIMENSION
from certify.kernel.statement import Statement
from certify.kernel.terms import FALSE, TRUE, ZERO, Term, conjunction, lift, make, opened, substitute, variable
from certify.kernel.values import Scalar

_LET = ("X: matrix(n, d)", "u: vector(d)", "T: subset(d)", "j: index(d)", "k: integer")
_CONE = "card(T) <= k and norm1(u[~T]) <= 3*norm1(u[T])"
# Each fact is an extreme of a ratio over a domain. The last entry turns that ratio into the fact.
_RATIOS = (
    ("incoherence", "norminf(X.T @ X/n - eye(d))", "1", "True", "ratio"),
    ("incoherence", "norminf(X.T @ X - n*eye(d))", "1", "True", "ratio/n"),
    ("largest_squared_norm", "norm2(X[:, j])", "1", "True", "ratio*abs(ratio)/n"),
    ("largest_squared_norm", "norm2(X[:, j])^2", "1", "True", "ratio/n"),
    ("restricted_eigenvalue", "norm2(X @ u)^2", "norm2(u[T])^2", _CONE, "ratio/n"),
    ("compatibility", "norm2(X @ u)^2", "norm1(u[T])^2", _CONE, "k*ratio/n"),
)
MINIMA = ("restricted_eigenvalue", "compatibility")


class Condition(NamedTuple):
    """A fact of the design must be at most `limit`, or for one of the MINIMA at least that."""

    fact: str
    limit: Term


class Judgement(NamedTuple):
    holds: bool | None
    reason: str = ""
    awaits_option: bool = False  # it is open only because the user has not stated an assumption


def split(sum_: ring.Polynomial, variables: frozenset[Term]) -> dict[ring.Monomial, Scalar]:
    """The coefficient of each product of the atoms that hold these variables."""
    parts: dict[ring.Monomial, list[Scalar]] = {}
    for monomial, coefficient in sum_.items():
        inner = frozenset([item for item in monomial if item[0].free & variables])
        parts.setdefault(inner, []).append(monomial_term(monomial - inner, coefficient))
    return {monomial: exact.total(summands) for monomial, summands in parts.items()}


@cache
def recognised(hypothesis: Term) -> Condition | None:
    """The limit that a hypothesis puts on one fact of the design, if that is all it says."""
    body, domain, ours = hypothesis, TRUE, {var.sort.kind: var for var in hypothesis.free if var.sort.dims}
    if set(ours) != {"matrix"} or hypothesis.random:
        return None
    while body.op == "all":
        var, condition, body = opened(body, *ours.values())
        if ours.setdefault(var.sort.kind, var) is not var:
            return None
        domain = conjunction([domain, condition])
    if body.op == "eq" and body.args[0].sort.kind == "matrix":
        body = make("le", make("norminf", body.args[0] - body.args[1]), ZERO)
    if body.op != "le":
        return None
    coefficients = split(gap(body), frozenset(ours.values()))
    for fact, top, bottom, where, conversion in _RATIOS:
        form = Statement.read(f"{top} <= {bottom}", [where, f"{conversion} >= 0"], _LET)
        names = {var: ours[var.sort.kind] for var in form.variables if var.sort.kind in ours}
        names |= dict(zip((variable(name, DIMENSION) for name in "nd"), ours["matrix"].sort.dims, strict=True))
        if any(var.sort.dims and var not in names for var in form.variables):
            continue
        ((above, a),), ((below, b),) = (polynomial(substitute(side, names)).items() for side in form.conclusion.args)
        same_domain = canonical(substitute(form.hypotheses[0], names)) is canonical(domain)
        if not same_domain or not {above} <= coefficients.keys() <= {above, below}:
            continue
        slope, offset = lift(coefficients[above]) / a, lift(coefficients.get(below, ZERO)) / b
        if _is_positive(slope if fact in MINIMA else -slope):
            return Condition(fact, substitute(form.hypotheses[1].args[1], names | {variable("ratio"): -offset / slope}))
    return None


def _is_positive(term: Term) -> bool:
    """Whether it is a positive number times powers of n, d and k, which are positive."""
    (monomial, coefficient), *others = polynomial(term).items()
    factors = [atom.args[1] if atom.op == "div" else atom for atom, _ in monomial]
    return not others and coefficient > 0 and all(one.op == "var" and one.name in ("n", "d", "k") for one in factors)


def certified_value(facts: Facts, fact: str) -> fmpq:
    """The end of what is known of a fact with which a condition is surely met."""
    value = getattr(facts, fact)
    return as_rational(value.lower if isinstance(value, Interval) else value, fact)


def at_most(value: Scalar, limit: Scalar) -> bool | None:
    return {TRUE: True, FALSE: False}.get(exact.compare("le", value, limit))


def judge(facts: Facts, condition: Condition, evaluator: Evaluator) -> Judgement:
    """Whether the condition holds; if not, what is at fault and what would mend it."""
    if getattr(facts, condition.fact) is None:
        return Judgement(None, f"the {condition.fact} of this table is not known")
    value, limit = certified_value(facts, condition.fact), evaluator.value(condition.limit)
    size = write_decimal(value, 4, "up")
    if condition.fact == "largest_squared_norm":
        reason = f"{facts.longest_column} has |X_j|²/n = {size}"
        if at_most(fmpq(1), limit) and len(facts.constant_columns) < facts.d:
            ignored = "".join(f" --ignore {name}" for name in facts.constant_columns[:3])
            reason += f"; --standardize{ignored}{' …' * (len(facts.constant_columns) > 3)} would mend it"
        return Judgement(at_most(value, limit), reason)
    if condition.fact == "incoherence" and facts.incoherence_at:
        first, second = facts.incoherence_at
        fault = f"the norm of {first}" if first == second else f"the pair {first} and {second}"
        mend = f"; it holds up to k = {most}" if (most := largest_k(facts, condition)) else ""
        return Judgement(at_most(value, limit), f"XᵀX/n differs from I by {size} at {fault}{mend}")
    words = condition.fact.replace("_", " ").replace("compatibility", "compatibility constant")
    if getattr(facts, condition.fact).upper == 0:
        names = ", ".join(list(facts.null_vector or ())[:6])
        return Judgement(False, f"the {words} is 0, since a combination of {names} vanishes")
    if value == 0:
        is_late = getattr(facts, condition.fact).shortfall == TIME_OUT
        return Judgement(None, f"the {words} is not shown to be positive" + "; the search timed out" * is_late)
    if facts.assumptions.k and at_most(limit, value):
        return Judgement(True)
    return Judgement(None, f"the {words} depends on k: give --k", True)


def limit_at(facts: Facts, condition: Condition, k: int) -> Any:
    """For a limit that depends on the sizes and k alone."""
    sizes = {"n": facts.n, "d": facts.d, "k": k}
    return Evaluator({var: fmpq(sizes[var.name]) for var in condition.limit.free}).value(condition.limit)


def largest_k(facts: Facts, condition: Condition) -> int:
    """The largest k at which a limit that falls with k is met, for a fact that is not 0. Otherwise 0."""
    value, most = certified_value(facts, condition.fact), 0
    if value and {var.name for var in condition.limit.free} - {"n", "d"} == {"k"}:
        for bit in reversed(range(max(value.q.bit_length() - value.p.bit_length(), 0) + 20)):
            most += bool(at_most(value, limit_at(facts, condition, most + (1 << bit)))) << bit
    return most
