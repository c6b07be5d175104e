"""A user's hints: claims to prove on the way, and names of lemmas."""

from collections.abc import Sequence
from difflib import get_close_matches

from certify.kernel.errors import InputError
from certify.kernel.notation import HIDDEN, parse
from certify.kernel.rationals import quoted
from certify.kernel.sorts import FORMULA
from certify.kernel.statement import Statement
from certify.kernel.theories import FACTS
from certify.prove import library
from certify.prove.steps import Outline, have, use


def is_name(hint: str) -> bool:
    return hint.strip().isidentifier()


def outline_of(hints: Sequence[str]) -> Outline:
    return [use(hint.strip()) if is_name(hint) else have(hint) for hint in hints]


def require_readable(hints: Sequence[str], statement: Statement) -> None:
    facts = {name.partition("[")[0] for name in (*FACTS, *library.LEMMAS)}
    for hint in hints:
        if is_name(hint):
            if hint.strip() not in facts:
                close = ", ".join(get_close_matches(hint.lower(), sorted(facts), 3, 0.5))
                raise InputError(f"no lemma is called {quoted(hint)}" + f"; the nearest are {close}" * bool(close))
            continue
        try:
            formula = parse(hint, statement.names, FORMULA)
        except InputError as error:
            raise InputError(f"in a hint: {error}") from None
        if HIDDEN in formula.free:
            raise InputError("a hint cannot use <~: name its constant, as in a <= 2*b")
