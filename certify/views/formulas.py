"""A module's claims, definitions and counterexamples as HTML. Text that does not parse is shown as it was typed."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from markupsafe import Markup

from certify.audit.counterexamples import rounded
from certify.audit.records import ClaimRecord, Scope
from certify.audit.wording import names_in, needed_lines
from certify.kernel.errors import InputError, Rejected
from certify.kernel.macros import Names
from certify.kernel.notation import HIDDEN, parse
from certify.kernel.statement import Statement
from certify.kernel.terms import Term, conjuncts, variable
from certify.kernel.witnesses import read_witness
from certify.views import mathml, words

_WRITTEN_OUT = 90  # parts; a definition with a wordy name is written out where it is no larger


def _symbols(names: Names, involved: Iterable[str]) -> Names:
    """These names, less those that are better written out."""
    kept = {name: names[name] for name in involved if name in names}
    small = {name for name, entry in kept.items() if not isinstance(entry, Term) or 1 < entry.size <= _WRITTEN_OUT}
    return {name: names[name] for name in names if name in kept and not (name in small and mathml.is_wordy(name))}


def _involved(text: str, statement: Statement) -> set[str]:
    return needed_lines(statement.let, names_in(text))[1]


class Sheet:
    """The formulas of one card. It remembers the symbols that they show, so that it can say what each one is."""

    def __init__(self) -> None:
        self._legend = mathml.Legend()

    def legend(self) -> list[Markup]:
        """What the symbols are that have been shown since the last call."""
        return list(map(Markup, self._legend.entries()))

    def term(self, shown: Term, names: Names, source: str = "") -> Markup:
        return Markup(mathml.typeset(shown, _symbols(names, names), source, self._legend))

    def part_of(self, shown: Term, statement: Statement, text: str = "") -> Markup:
        """In the names that this text of the statement uses, by default its claim."""
        text = text or statement.claim
        return self.term(shown, _symbols(statement.names, _involved(text, statement)), text)

    def formula(self, text: str, scope: Scope) -> Markup:
        try:
            statement = Statement.read(text, (), scope.lines)
        except InputError:
            with suppress(InputError):  # its shapes do not fit, so they are what the reader needs
                declared = Statement.read("True", (), scope.lines)
                for name in sorted(_involved(text, declared) & declared.names.keys()):
                    if isinstance(entry := declared.names[name], Term):
                        mathml.typeset(entry, declared.names, legend=self._legend)
            return Markup("<code>{}</code>").format(text)
        return self.part_of(statement.conclusion, statement)

    def claim(self, shown: ClaimRecord) -> Markup:
        return Markup("{}").format(shown.text) if shown.quoted else self.formula(shown.text, shown.context)

    def number(self, text: str) -> Markup:
        return self.term(parse(text, {}), {})

    def instance(self, statement: Statement, record: dict[str, Any]) -> list[Markup]:
        """The laws and the values of a witness."""
        try:
            witness = read_witness(statement, record)
        except (InputError, Rejected):
            return [Markup("<code>{}</code>").format(line) for line in words.assignments(record)]
        own = {name: entry for name, entry in witness.names.items() if name not in witness.statement.names}
        helpers = {name: variable(name, e.sort, e.random) for name, e in own.items() if isinstance(e, Term)}
        names, shown = {**witness.names, **helpers}, []
        self._legend.pass_over([*own, *record["values"]])
        for name, text in record.get("law", {}).items():
            pieces = words.law(name, text, names).split("`")
            formulas = [self.term(parse(piece, names), {}) for piece in pieces[1::2]]
            shown.append(Markup("{}").join(pieces[::2]).format(*formulas))
        for name, text in record["values"].items():
            entry = witness.names[name]
            value = parse(text, names, entry.sort if isinstance(entry, Term) and name not in own else None)
            line = mathml.typeset(value, _symbols(names, _involved(text, statement)), text, self._legend, name)
            shown.append(Markup(line) + (f" ≈ {about}" if (about := rounded(witness, value)) else ""))
        return shown

    def simulated(self, claim: ClaimRecord, measure: str) -> Markup:
        """What the points of a claim's plots are."""
        statement = claim.statement
        with suppress(IndexError):
            left, right = conjuncts(statement.conclusion)[-1].args[:2]
            side = left if left.probabilistic else right
            if measure == "quantile" and side.op == "P" and HIDDEN not in side.args[0].args[0].free:
                error = self.part_of(side.args[0].args[0], statement)
                return Markup("the quantile of {} at the level of the claim").format(error)
            if side is left and side.scalar:
                return self.part_of(side, statement)
            if side.op == "P":
                return Markup("the chance that the event of the claim fails")
        return Markup("the {} that the claim bounds").format(measure)
