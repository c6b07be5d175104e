"""Exact values as the numerals, lists and sets that a person would type."""

from collections.abc import Mapping
from typing import Any

from flint import fmpq

from certify.kernel import values as exact
from certify.kernel.notation import parse
from certify.kernel.printing import show
from certify.kernel.terms import FALSE, TRUE, Term, make, number

MAX_LISTED = 36


def literal(value: Any, like: Term) -> Term | None:
    """An evaluator's value as a numeral, a list or a set, if it is rational and small."""
    if isinstance(value, fmpq):
        return number(value) if value.height_bits() < 130 else None
    if isinstance(value, Term):
        return None
    if isinstance(value, frozenset):
        members = ", ".join(map(str, sorted(value)))
        return parse(f"{{{members}}}", {}, like.sort) if len(value) < 10 else None
    items = exact.rows(value)
    if len(items) * (len(items[0]) if isinstance(items[0], list) else 3) > MAX_LISTED:
        return None
    parts = [part for item in items if (part := literal(item, like))]
    return make("list", *parts) if len(parts) == len(items) else None


def _members(term: Term) -> list[str] | None:
    """The members of a set that is written as a list of them."""
    body = term.args[2] if term.op == "members" else TRUE
    parts = body.args if body.op in ("or", "false") else (body,)
    listed = all(part.op == "eq" and part.args[0] is term.args[0] and part.args[1].op == "num" for part in parts)
    return [str(part.args[1].value) for part in parts] if listed else None


def is_literal(term: Term) -> bool:
    return term.op == "num" or _members(term) is not None or (term.op == "list" and all(map(is_literal, term.args)))


def is_zero(term: Term) -> bool:
    return (
        term.value == 0 or term is FALSE or _members(term) == [] or (term.op == "list" and all(map(is_zero, term.args)))
    )


def written(term: Term, names: Mapping[str, Any]) -> str:
    if (members := _members(term)) is not None:
        return f"{{{', '.join(members)}}}"
    return str(term.args[0].value) if term.op == "position" else show(term, names)
