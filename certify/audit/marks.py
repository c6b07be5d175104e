"""How faithfully a claim or a hypothesis follows its document. A mark is the module's word, which no machine checks."""

from typing import NamedTuple

from certify.kernel.errors import InputError


class Mark(NamedTuple):
    kind: str  # "literal", "restored", "reformulated" or "implied"; a hypothesis may also be "added"
    note: str = ""


LITERAL, ADDED = Mark("literal"), Mark("added")


class Marked(str):
    """Text in the notation that carries its mark."""

    mark: Mark


def _marked(kind: str, text: str, note: str) -> str:
    if not (isinstance(text, str) and isinstance(note, str)):
        raise InputError(f"{kind}(...) takes a claim or a hypothesis, and then a note, both as text")
    marked = Marked(text)
    marked.mark = Mark(kind, note)
    return marked


def literal(text: str, note: str = "") -> str:
    """The document prints just this. Text with no mark is taken to be literal."""
    return _marked("literal", text, note)


def restored(text: str, note: str) -> str:
    """The printed text is cut off or garbled, and this is what it must have said."""
    return _marked("restored", text, note)


def reformulated(text: str, note: str) -> str:
    """The document says this in words, or in a form that the notation lacks."""
    return _marked("reformulated", text, note)


def implied(text: str, note: str) -> str:
    """The document does not say this, but its argument relies on it."""
    return _marked("implied", text, note)


def mark_of(text: str) -> Mark:
    return text.mark if isinstance(text, Marked) else LITERAL
