"""The axioms that need nothing but a pattern, and citing every fact whose patterns match."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from certify.kernel.notation import parse
from certify.kernel.sorts import FORMULA
from certify.kernel.statement import Statement
from certify.kernel.terms import Term, substitute, subterms
from certify.prove import library
from certify.prove.matching import Values, matches
from certify.prove.state import ProofState, Prove, statement_named, with_dimensions
from certify.prove.triggers import OWN, RELATED, Trigger

MOST_INSTANCES = 12  # of one trigger in one round
NORMS = ("norm0", "norm1", "norm2", "norminf")
AXIOM_TRIGGERS = (
    Trigger("exp_positive", "exp(a)"),
    Trigger("floor_bounds", "floor(a)"),
    Trigger("factorial_positive", "factorial(k)"),
    Trigger("binomial_positive", "binomial(m, k)"),
    Trigger("binomial_nonnegative", "binomial(m, k)"),
    *[
        Trigger(f"{name}_{law}", atom)
        for name, atom in {"abs": "abs(a)", "min": "min(a, b)", "max": "max(a, b)", "indicator": "ind(A)"}.items()
        for law in ("bounds", "cases")
    ],
    *[Trigger(f"{norm}_nonnegative", f"{norm}(u)") for norm in NORMS],
    Trigger("largest_entry_nonnegative", "norminf(A)"),
    Trigger("norm0_bound", "norm0(u)"),
    Trigger("card_bounds", "card(S)"),
    Trigger("card_complement", "card(~S)"),
    Trigger("card_union", "card(S | T)"),
    Trigger("card_union", "card(S & T)"),
    Trigger("rank_bounds", "rank(A)"),
    Trigger("rank_of_gram", "rank(A.T @ A)", solve=True),
    Trigger("rank_product", "rank(A @ M)"),
    Trigger("rank_diagonal", "rank(diag(S))"),
    Trigger("rank_identity", "rank(eye(d))"),
    Trigger("rank_of_transpose", ("rank(A)", "rank(A.T)"), RELATED),
    Trigger("projection_definition", ("proj(A)", "pinv(A)"), RELATED),
)


class _Read(NamedTuple):
    trigger: Trigger
    statement: Statement
    patterns: list[Term]


@cache
def _triggers(round: int) -> dict[str, list[_Read]]:
    """By the outermost operation of the first pattern."""
    found: dict[str, list[_Read]] = {}
    for trigger in (*AXIOM_TRIGGERS, *library.TRIGGERS):
        if trigger.round == round:
            statement = statement_named(trigger.name)
            texts = [trigger.on] if isinstance(trigger.on, str) else trigger.on
            patterns = [parse(text, statement.names) for text in texts]
            found.setdefault(patterns[0].op, []).append(_Read(trigger, statement, patterns))
    return found


def _subjects(state: ProofState, pattern: Term, depth: int) -> list[Term]:
    if pattern.scalar:
        return state.present(pattern.op, generation=depth)
    if pattern.sort != FORMULA:
        return [part for part in subterms(*state.atoms) if part.op == pattern.op]
    return [known.formula for known in (*state.stated, *state.others) if known.formula.op == pattern.op]


def _completed(state: ProofState, read: _Read, patterns: Sequence[Term], values: Values) -> Iterator[Values]:
    if not patterns:
        known = with_dimensions(read.statement, values)
        yield values | {k: substitute(parse(v, read.statement.names), known) for k, v in read.trigger.values.items()}
    for subject in _subjects(state, patterns[0], read.trigger.depth) if patterns else ():
        state.budget.spend(1)
        for found in matches(patterns[0], subject, values, read.statement.probabilistic):
            yield from _completed(state, read, patterns[1:], found)


def _cite(state: ProofState, read: _Read, subject: Term, prove: Prove | None) -> None:
    starts = matches(read.patterns[0], subject, {}, read.statement.probabilistic)
    found = (values for start in starts for values in _completed(state, read, read.patterns[1:], start))
    seen = set()
    prove = prove if read.statement.probabilistic or any(p.op == "all" for p in read.statement.premises) else None
    for values in list(islice(found, MOST_INSTANCES)):
        if (key := frozenset(values.values())) not in seen or len(read.patterns) > 1:  # min(b, a) says nothing new
            seen.add(key)
            state.law(read.trigger.name, subject if read.trigger.solve else None, prove, **values)


def on_atom(state: ProofState, atom: Term) -> None:
    for read in _triggers(OWN).get(atom.op, ()):
        _cite(state, read, atom, None)


def in_round(state: ProofState, round: int, prove: Prove) -> None:
    for reads in _triggers(round).values():
        for read in reads:
            for subject in _subjects(state, read.patterns[0], read.trigger.depth):
                _cite(state, read, subject, prove)
