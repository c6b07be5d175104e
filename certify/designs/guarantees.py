"""Which proved claims apply to a user's design, and their bounds there.

Nothing here knows a particular theorem. A bound is the term in the statement that the kernel accepted, evaluated at
the design's certified facts and the user's assumptions.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from flint import fmpq

from certify.designs import conditions
from certify.designs.conditions import Judgement
from certify.designs.facts import Facts
from certify.kernel import values as exact
from certify.kernel.evaluation import Evaluator
from certify.kernel.normal import polynomial, term_of
from certify.kernel.notation import parse
from certify.kernel.printing import show
from certify.kernel.rationals import as_fraction, as_rational
from certify.kernel.statement import Statement
from certify.kernel.terms import FALSE, TRUE, ZERO, Term, lift, parts, subterms, variable
from certify.kernel.values import Scalar
from certify.proved_bounds import INTERCEPT, ProvedBound, proved_bounds, rounded_up

# The option that settles each symbol. κ is certified only for a given k.
_OPTIONS = {"k": "--k", "kappa": "--k", "sigma": "--sigma", "l1_norm": "--l1-norm"}


@dataclass(frozen=True)
class Bound:
    """One proved claim about the mean squared error ‖X(θ̂ − θ*)‖²/n, for one design."""

    id: str
    label: str
    estimator: str
    printed: bool  # the form that the notes print, rather than the best one proved
    in_expectation: bool  # or else with probability 1 − δ
    applies: bool | None
    reason: str
    bound: Fraction | None = None  # rounded up; None unless it applies and every assumption in it is given
    useful: bool | None = None  # whether it is below the variance of y
    formula: str | None = None
    tau: Fraction | None = None
    tau_formula: str | None = None
    assumes: tuple[str, ...] = ()  # the hypotheses that no table can confirm


def _formula(value: Scalar) -> str:
    """With the numbers multiplied out and rounded up."""
    terms = conditions.split(polynomial(lift(value)), lift(value).free)
    rounded = [(monomial, rounded_up(coefficient)) for monomial, coefficient in terms.items()]
    return show(term_of({monomial: value for monomial, value in rounded if value}))


def _values(design: Facts, statement: Statement) -> dict[Term, Any]:
    """Numbers for what the design and the user's assumptions settle. The rest stays a symbol."""
    assumed = design.assumptions
    given = {"k": assumed.k, "sigma": assumed.sigma, "delta": assumed.delta, "l1_norm": assumed.l1_norm}
    named: dict[str, Scalar] = {
        name: variable(name) if value is None else as_rational(value, name) for name, value in given.items()
    }
    named["radius"] = named["l1_norm"]
    known: dict[Term, Any] = {var: named[var.name] for var in statement.variables if var.name in named}
    for var in statement.variables:
        if var.sort.kind == "matrix":
            known |= dict(zip(var.sort.dims, (fmpq(design.n), fmpq(design.d)), strict=True))
    for condition in filter(None, map(conditions.recognised, statement.hypotheses)):
        # A limit that is a multiple of a free symbol, or of its square, is met most tightly by solving for it.
        for symbol in condition.limit.free - known.keys():
            if condition.fact in conditions.MINIMA and not assumed.k:
                known[symbol] = variable("kappa")
                continue
            one, two = (Evaluator(known | {symbol: fmpq(x)}).value(condition.limit) for x in (1, 2))
            solved = exact.function("div", conditions.certified_value(design, condition.fact), one)
            is_square = conditions.at_most(exact.times(fmpq(3), one), two)
            known[symbol] = exact.function("sqrt", solved) if is_square else solved
    for term in subterms(statement.conclusion, *statement.hypotheses):
        if term.op == "rank":
            known[term] = fmpq(design.rank or 0)
        elif term.op in ("norm0", "norm1") and term.args[0].op == "var" and not term.random:
            known[term] = named["k" if term.op == "norm0" else "l1_norm"]
    return known


def _is_a_sign(formula: Term) -> bool:
    """Whether it only says that a symbol which awaits an option is positive."""
    return formula.op in ("le", "lt") and formula.args[0] is ZERO and formula.args[1].name in _OPTIONS


def _missing(term: Term, opening: str) -> str:
    options = [option for name, option in _OPTIONS.items() if any(var.name == name for var in term.free)]
    return opening + " and ".join(dict.fromkeys(options)) if options else ""


def _judged(design: Facts, statement: Statement, known: dict[Term, Any]) -> tuple[Judgement, list[str]]:
    evaluator, judgements, arithmetic, assumes = Evaluator(known), [], [], []
    at_one = Evaluator(known | {var: fmpq(1) for var in statement.variables if var.name == "k"})
    for text, hypothesis in zip(statement.given, statement.hypotheses, strict=True):
        if condition := conditions.recognised(hypothesis):
            judgement = conditions.judge(design, condition, evaluator)
            if judgement.holds is None and design.assumptions.k is None:
                easiest = conditions.judge(design, condition, at_one)
                judgement = easiest if easiest.holds is False else Judgement(None, "it depends on k: give --k", True)
            judgements.append(judgement)
            continue
        about_the_model = any(var.random or var.sort.kind == "vector" for var in hypothesis.free)
        assumes += [text] * about_the_model
        try:
            truth = TRUE if hypothesis.random or hypothesis.probabilistic else evaluator.value(hypothesis)
        except exact.Undecided:
            truth = hypothesis
        if truth is FALSE:
            arithmetic.append(Judgement(False, f"it needs {text}"))
        elif truth is not TRUE and not _is_a_sign(truth):
            missing = _missing(truth, ": give ")
            arithmetic.append(Judgement(None, f"it needs {text}{missing}", bool(missing)))
    # A condition on the design explains a failure better than the arithmetic that follows from it.
    failed = sorted((j for j in judgements + arithmetic if not j.holds), key=lambda j: j.awaits_option)
    return failed[0] if failed else Judgement(True, "every hypothesis about the design holds"), assumes


def _evaluated(design: Facts, proved: ProvedBound) -> Bound:
    """With an intercept, the claims speak of the slopes on the centred table, and the intercept's error is added."""
    has_intercept, whole, statement = design.model != "as given", design, proved.statement
    if has_intercept and proved.estimator == "least_squares":  # for which it is only one more column
        design, has_intercept = (
            replace(design, d=design.d + 1, rank=None if design.rank is None else design.rank + 1),
            False,
        )
    elif has_intercept:
        design = replace(design, assumptions=replace(design.assumptions, delta=design.assumptions.delta / 2))
    known = _values(design, statement)
    tuning = None if proved.tau is None else Evaluator(known).value(parse(proved.tau, statement.names))
    tau = next((var for var in statement.variables if var.name == "tau"), None)
    if tau and tuning is not None:
        # The τ that is shown is the one that the bound is for, wherever the claim allows a larger one.
        rounded = rounded_up(tuning)
        roomy = rounded is not None and _judged(design, statement, known | {tau: rounded})[0].holds
        known[tau] = tuning = rounded if roomy else tuning
    (holds, reason, awaits_option), assumes = _judged(design, statement, known)
    if design.rank is None and any(term.op == "rank" for term in parts(proved.bound)):
        holds, reason, awaits_option = None, "the rank of this table is not known", False
    fields: dict[str, Any] = {}
    if holds or awaits_option:
        value = Evaluator(known).value(proved.bound)
        value = _with_intercept(whole, value, proved.in_expectation) if has_intercept else value
        for name, formula, scalar in (("bound", "formula", value), ("tau", "tau_formula", tuning)):
            if scalar is not None:
                number = rounded_up(scalar) if holds else None
                fields |= {name: None if number is None else as_fraction(number), formula: _formula(scalar)}
        reason += _missing(lift(value), "; for a number give ") * bool(holds)
        if fields["bound"] is not None and design.variance_of_y is not None:
            fields["useful"] = fields["bound"] < design.variance_of_y
    return Bound(
        proved.id, proved.label, proved.estimator, proved.printed, proved.in_expectation, holds, reason,
        assumes=tuple(assumes), **fields,
    )  # fmt: skip


def _with_intercept(design: Facts, slopes: Scalar, in_expectation: bool) -> Any:
    """The bound for the whole model, from that for the slopes at the level δ/2."""
    proved = next(
        one for one in proved_bounds("design") if (one.estimator, one.in_expectation) == (INTERCEPT, in_expectation)
    )
    known = _values(design, proved.statement) | {variable("slopes"): slopes}
    return Evaluator(known).value(proved.bound)


def _for_designs() -> list[ProvedBound]:
    return [proved for proved in proved_bounds("design") if proved.estimator != INTERCEPT]


def conditions_on(fact: str) -> list[conditions.Condition]:
    found = (conditions.recognised(one) for proved in _for_designs() for one in proved.statement.hypotheses)
    return [condition for condition in dict.fromkeys(found) if condition and condition.fact == fact]


def bounds_for(design: Facts) -> tuple[Bound, ...]:
    """What each guarantee says of the design, the least bound first."""
    found = [_evaluated(design, proved) for proved in _for_designs()]
    order = {True: 0, None: 1, False: 2}
    return tuple(
        sorted(found, key=lambda b: (order[b.applies], b.in_expectation, b.bound is None, b.bound or 0, b.printed))
    )
