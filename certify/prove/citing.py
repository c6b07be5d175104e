"""Citing a fact by name in an outline: which statement is meant, at which values, and the proofs of its hypotheses."""

from __future__ import annotations

from difflib import get_close_matches
from itertools import islice

from certify.kernel.certificates import statement_of
from certify.kernel.errors import InputError
from certify.kernel.facts import FACTS
from certify.kernel.normal import canonical
from certify.kernel.notation import parse
from certify.kernel.sorts import COMPARISONS, Sort, fits
from certify.kernel.statement import Statement
from certify.kernel.terms import FALSE, Term, conjuncts, substitute, subterms
from certify.prove import library
from certify.prove.derivation import Known, Miswritten, Unproved
from certify.prove.diagnosis import failure
from certify.prove.matching import PLAIN, Values, completions, match
from certify.prove.search import THOROUGH, prove_each, refute
from certify.prove.state import ProofState, statement_named, with_dimensions
from certify.prove.steps import Step, Written

STEPS_PER_GOAL = 1_500_000
_MOST_INSTANCES = 8


def read(state: ProofState, text: Step | Written, sort: Sort | None = None) -> Term:
    """In a term, a variable stands for what has its name here, which `fix` or `obtain` may have given it."""
    if isinstance(text, Term):
        here = {var: new for var in text.free if isinstance(new := state.names.get(var.name), Term)}
        return substitute(
            text,
            {
                var: new
                for var, new in here.items()
                if new in state.derivation.homes and var not in state.derivation.homes
            },
        )
    try:
        return parse(str(text), state.names, sort)
    except InputError as error:
        raise Miswritten(str(error)) from None


def require(state: ProofState, claim: Term, role: str = "") -> Known:
    """A proof found without hints, or Unproved."""
    failing: list[Known] | Term = claim
    state.shared.remaining[:] = [claim]
    with state.budget.share(STEPS_PER_GOAL):
        if claim is FALSE:
            inner = state.child()
            inner.goals = inner.stated[-2:]
            failing = [contradiction] if (contradiction := refute(inner)) else claim
        else:
            failing = prove_each(state, list(conjuncts(claim)) or [claim], THOROUGH, claim)
    if isinstance(failing, Term):
        raise Unproved(failure(state, failing, role))
    return failing[0] if len(failing) == 1 else state.by_cases(claim, failing)


def facts_named(state: ProofState, name: str) -> list[tuple[str, Statement, bool]]:
    """The statements that a name may mean, each with its full name and whether it is a claim of a suite."""
    if citation := state.shared.lemmas(name):
        state.shared.cites[name] = citation
        return [(name, statement_of(citation), True)]
    found = [
        (full, statement_named(full), False)
        for full in (*FACTS, *library.LEMMAS)
        if name in (full, full.partition("[")[0])
    ]
    if not found:
        close = get_close_matches(name, [full.partition("[")[0] for full in (*FACTS, *library.LEMMAS)], 1)
        raise Miswritten(
            f"there is no axiom, lemma or proved claim called {name}" + "".join(f"; did you mean {c}?" for c in close)
        )
    return found


def values_for(state: ProofState, statement: Statement, step: Step, by_name: bool) -> dict[str, Term]:
    variables = {var.name: var for var in statement.variables}
    if unknown := step.options.keys() - variables.keys():
        raise Miswritten(f"it has no variable {min(unknown)}; it has {', '.join(variables)}")
    values = {name: read(state, text) for name, text in step.options.items()}
    if step.inner[0]:
        subject, parts = read(state, step.inner[0]), subterms(statement.conclusion, *statement.hypotheses)
        found = [match(part, [subject], values) or {} for part in parts if part.args and part.op == subject.op]
        if not (values := max(found, key=len, default={})):
            raise Unproved(f"no part of it looks like {step.inner[0]}")
    # A hypothesis such as subgaussian(Z, v) or lasso(b, X, Y, tau) takes its values from a known one.
    for hypothesis in () if by_name else statement.hypotheses:
        if hypothesis.op not in COMPARISONS and {arg.op for arg in hypothesis.args} == {"var"}:
            values = match(hypothesis, [known.formula for known in reversed(state.others)], values) or values
    for dimensions in (False, True):
        values |= {var.name: value for var, value in with_dimensions(statement, values).items()}
        for name, var in variables.items():
            if name not in values and (var.sort.kind == "dimension") == dimensions:
                if not isinstance(here := state.names.get(name), Term):
                    raise Miswritten(f"give a value for its variable {name}: {var.sort}")
                values[name] = here
    sized = with_dimensions(statement, values)
    for var, value in sized.items():
        if not fits(value, var.sort.resized(sized)):
            raise Miswritten(f"{var.name} must be {var.sort.resized(sized)}, but {value} is {value.sort}")
    return values


def fitting_values(state: ProofState, statement: Statement) -> list[Values]:
    """Values at which parts of the statement are parts of the goal, or else of what is known."""
    formulas = [state.shared.aim, *[known.formula for known in state.stated]]
    subjects = list(subterms(*formulas, *map(canonical, formulas)))
    parts = [
        part for part in subterms(statement.conclusion, *statement.hypotheses) if part.free and part.op not in PLAIN
    ]
    unknowns = [var for var in statement.variables if var.sort.kind != "dimension"]

    def by_name(var: Term) -> list[Term]:
        return [here for here in [state.names.get(var.name)] if isinstance(here, Term)]

    return list(islice(completions(unknowns, parts, subjects, {}, by_name), _MOST_INSTANCES))


def cited(state: ProofState, name: str, values: dict[str, Term], lemma: Statement | None = None) -> Known:
    guards = state.child()

    def guard(formula: Term) -> Known:
        known = require(guards, formula, "its hypothesis ")
        guards.add(known)
        return known

    if not (known := state.cite(name, values, guard, lemma)):
        raise Unproved("a hypothesis is needed for every outcome, but is only known under an assumption on this one")
    return known
