"""A module's claims and definitions as HTML. Text that does not parse is shown as it was typed."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup

from certify.audit.records import ClaimRecord, Scope
from certify.audit.verdicts import Judged
from certify.audit.wording import declared_by, names_in, needed_lines
from certify.kernel.errors import InputError
from certify.kernel.macros import Names
from certify.kernel.statement import Statement
from certify.kernel.terms import Term
from certify.views import mathml

_WRITTEN_OUT = 45  # parts; a definition with a wordy name is written out where it is no larger


def term(shown: Term, names: Names, source: str = "") -> Markup:
    return Markup(mathml.typeset(shown, names, source))


def _names(texts: Iterable[str], context: Scope) -> Names:
    """The names that these texts involve, less those that are better written out."""
    involved = needed_lines(context.lines, (name for text in texts for name in names_in(text)))[1]
    return {
        name: entry
        for name, entry in Statement.read("True", (), context.lines).names.items()
        if name in involved and isinstance(entry, Term)
        if not (entry.args and entry.size <= _WRITTEN_OUT and mathml.is_wordy(name))
    }


def formula(text: str, context: Scope) -> Markup:
    try:
        return term(Statement.read(text, (), context.lines).conclusion, _names([text], context), text)
    except InputError:
        return Markup("<code>{}</code>").format(text)


def claim(shown: ClaimRecord) -> Markup:
    return Markup("{}").format(shown.text) if shown.quoted else formula(shown.text, shown.context)


def side(shown: Term, judged: Judged) -> Markup:
    """One side of a claim at its counterexample, in the names that the claim is shown with."""
    checked, kept = judged.settled.checked, _names([judged.claim.text], judged.claim.context)
    names = checked.witness.statement.names if checked and checked.witness else {}
    return term(shown, {name: entry for name, entry in names.items() if name in kept})


def definitions(first: ClaimRecord, others: Sequence[Judged] = (), with_hypotheses: bool = False) -> list[Markup]:
    """Those of the names that these claims are shown with."""
    found: dict[tuple[str, Term], Markup] = {}
    for one in (one for one in (first, *(judged.claim for judged in others)) if not one.quoted):
        try:
            names = _names([one.text, *(one.context.hypotheses if with_hypotheses else ())], one.context)
        except InputError:
            continue
        for line in (line for line in one.context.lines if "=" in line):
            for name in declared_by(line):
                if isinstance(entry := names.get(name), Term) and (name, entry) not in found:
                    found[name, entry] = Markup(mathml.typeset(entry, _names([line], one.context), line, name))
    return list(found.values())
