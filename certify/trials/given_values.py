"""A claim at a user's own values."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from certify.instances.building import Instance
from certify.instances.choices import Choices, Style
from certify.instances.equations import linear_part
from certify.instances.hints import Instances
from certify.instances.plan import Plan
from certify.instances.quantifiers import checkable
from certify.instances.records import read_values, written
from certify.instances.special_cases import SpecialCase
from certify.instances.tightness import tightest
from certify.kernel.definedness import meaning
from certify.kernel.errors import InputError, TooLarge
from certify.kernel.evaluation import Evaluator
from certify.kernel.sorts import REAL
from certify.kernel.statement import Statement
from certify.kernel.terms import FALSE, TRUE, Term, conjunction, make, parts, substitute, variable
from certify.kernel.values import NOUGHT, Undecided
from certify.theories.conversions import as_float
from certify.theories.records import SOLVERS
from certify.theories.solving import nearest_solution
from certify.trials.experiments import Experiment, testable
from certify.trials.judging import tail_of
from certify.trials.results import ENOUGH_DRAWS, Evaluation
from certify.trials.simulation import Log, observe


def evaluate_at(statement: Statement, values: Mapping[str, object], seed: int = 0) -> Evaluation:
    """Values are numbers, lists, arrays or notation. Raises InputError for a missing or misshapen one.

    Estimators and defined variables are computed unless they are given. A probabilistic claim is simulated, or,
    if the noise is given, its event is judged on that outcome. The law of given noise is not checked.
    """
    if statement.hides_constant:
        raise InputError("a claim with <~ can be evaluated only with a number for its constant")
    for name in values:
        if name not in statement.names:
            close = "".join(f": did you mean {word}?" for word in get_close_matches(name, statement.names, 1))
            raise InputError(f"the claim has no variable {name}{close}")
    read = read_values(statement.names, values)
    known = {term: value for term, value in read.items() if term.op == "var"}
    defined = {term: value for term, value in read.items() if term.op != "var"}
    lines = [checkable([formula]) for formula in statement.hypotheses]
    hypotheses = [part for line in lines for part in line]
    plan = Plan(hypotheses, statement.variables, set(known))
    solved = _complete(plan, known, defined)
    evaluator = Evaluator(known)
    for name, term in statement.names.items():
        if name in values and isinstance(term, Term) and term in defined and term.free <= known.keys():
            other = variable("$given", term.sort if term.sort.dims else REAL)
            if _decided(make("eq", term, other), evaluator.where({other: defined[term]})) is False:
                raise InputError(f"{name} is defined as {term}, which differs from the value given for it")
    missing = [var for var in statement.variables if var not in known]
    simulated = statement.probabilistic and any(var.random for var in missing)
    if needed := [var.name for var in missing if var not in plan.rules and not (simulated and var.random)]:
        raise InputError(f"give a value for {', '.join(needed)}")
    # What a solver has just returned needs no second check, which for 2^d supports would be the slow part.
    checked = [
        conjunction(p for p in line if not p.probabilistic and p.free <= known.keys() and p not in solved)
        for line in lines
    ]
    met = [_decided(formula, evaluator) for formula in checked]
    unmet = tuple(text for text, held in zip(statement.given, met, strict=True) if held is False)
    hypotheses_held = False if unmet else None if None in met else True
    texts = {var.name: written(value) for var, value in known.items()}
    if missing and not simulated:
        if unmet:
            return Evaluation(False, None, unmet=unmet, values=texts)
        raise InputError(f"{missing[0].name} cannot be computed from these values, so give it one")
    if simulated:
        held, left, right, draws = _simulated(statement, hypotheses, known, seed)
    else:
        held, left, right, draws = (*_at_outcome(statement.conclusion, evaluator), 0)
    return Evaluation(hypotheses_held, held, left, right, unmet, texts, draws)


def _decided(formula: Term, evaluator: Evaluator) -> bool | None:
    try:
        value = evaluator.value(meaning(formula))
    except (Undecided, TooLarge):
        return None
    return value is TRUE if value in (TRUE, FALSE) else None


def _complete(plan: Plan, known: dict[Term, Any], defined: Mapping[Term, Any]) -> set[Term]:
    """Add what follows from the values to `known`, and return the hypotheses that were solved exactly."""
    solved: set[Term] = set()
    for _ in plan.variables:
        for term, value in defined.items():
            # A value for Y = X @ theta + eps gives eps.
            unknown = [var for var in term.free if var not in known and var not in plan.rules]
            if len(unknown) == 1 and unknown[0].sort.kind == term.sort.kind == "vector":
                _solve_for(unknown[0], term, value, known)
        for var, rule in plan.rules.items():
            if var not in known and rule.needs <= known.keys() and (rule.terms or rule.source.op != "all"):
                try:
                    known[var] = rule.value(Evaluator(known))
                except (Undecided, TooLarge):
                    continue
                if rule.source.op in SOLVERS and SOLVERS[rule.source.op].tries_subsets:
                    solved.add(rule.source)
    return solved


def _solve_for(var: Term, term: Term, value: Any, known: dict[Term, Any]) -> None:
    matrix = linear_part(term, var)
    if matrix is not None and term.free - {var} <= known.keys():
        evaluator = Evaluator(known)
        wanted = variable("$given", term.sort)
        residual = substitute(term, {var: make("zeros", *var.sort.dims)}) - wanted
        origin = [NOUGHT] * evaluator.size(var.sort.dims[0])
        offset = evaluator.where({wanted: value}).value(residual)
        known[var] = nearest_solution(evaluator.value(matrix), list(origin), offset)


def _at_outcome(conclusion: Term, evaluator: Evaluator) -> tuple[bool | None, float | None, float | None]:
    tail = tail_of(conclusion)
    formula = tail.event if tail else conclusion
    held = None if formula.probabilistic else _decided(formula, evaluator)
    for mean in [part for part in parts(formula) if part.op == "E" and part.free <= formula.free]:
        # One outcome shows the term inside a mean, and says nothing of the claim.
        evaluator.known[mean] = evaluator.value(mean.args[0])
    sides = tightest(formula, evaluator)
    return (held, as_float(sides.left), as_float(sides.right)) if sides else (held, None, None)


def _simulated(
    statement: Statement, hypotheses: Sequence[Term], known: dict[Term, Any], seed: int
) -> tuple[bool | None, float | None, float | None, int]:
    if drawn := [var.name for var in known if var.random]:
        others = ", ".join(var.name for var in statement.variables if var.random and var not in known)
        raise InputError(f"{drawn[0]} is random: give {others} too, or leave them all to be simulated")
    claim = SpecialCase(statement, tuple(hypotheses), statement.conclusion, statement.variables, {}, ())
    log = Log(claim, testable(statement.conclusion))
    try:
        experiment = Experiment([claim], Instances(), seed % 2**32)
    except Undecided:
        return None, None, None, 0
    for at, law in enumerate(experiment.laws):
        observe(
            experiment,
            [log],
            Instance(Evaluator(known), Style(Choices.seeded(seed)), known),
            law,
            ENOUGH_DRAWS,
            (0, at),
        )
    if not log.scenarios:
        return None, None, None, 0
    worst = log.alarm or max(log.scenarios, key=lambda scenario: scenario.left.value - scenario.right.value)
    return log.alarm is None, worst.left.value, worst.right.value, log.result().draws
