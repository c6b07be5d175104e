"""One claim in full."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from certify.audit.marks import LITERAL
from certify.audit.records import ClaimRecord
from certify.audit.symbolic import bound_of
from certify.audit.verdicts import Audit, Audited, Judged
from certify.kernel.certificates import Checked
from certify.kernel.errors import InputError
from certify.kernel.facts import FACTS
from certify.kernel.macros import Names
from certify.kernel.printing import show
from certify.kernel.terms import Term, conjunction, negate
from certify.views import as_json, terminal, words
from certify.views.narration import Narration
from certify.views.terminal import coloured, indented, plain, section


@dataclass
class Explanation:
    audit: Audit
    claim: ClaimRecord
    all_steps: bool = False
    to_axioms: bool = False

    @cached_property
    def audited(self) -> Audited:
        return self.audit.of(self.claim)

    @property
    def judged(self) -> Judged:
        return self.audited.judged[self.claim]

    def as_json(self) -> dict[str, Any]:
        record = as_json.claim(self.audit, self.audited, self.judged)
        record["bound"] = self._bound() or None
        record["steps"] = self._steps(self.judged.settled.checked)
        record["related"] = [as_json.claim(self.audit, self.audited, other) for other in self._related()]
        if self.to_axioms:
            record["lemmas"] = [
                {"name": name, "claim": _stated(checked), "steps": self._steps(checked)}
                for name, checked in self._lemmas()
            ]
            record["axiom_statements"] = {name: _axiom(name) for name in self.judged.axioms}
        return record

    def show(self, console: Console) -> None:
        judged, claim = self.judged, self.claim
        console.print(Text.assemble((claim.id, "bold"), "  ", coloured(judged.verdict)))
        console.print(Text(f"That is, {words.MEANINGS[judged.verdict]}.", "dim"), "", sep="\n")
        console.print(indented(self._facts()))
        if judged.is_finding or claim.fails:
            rows = terminal.finding(self.audit, judged, explaining=True)
            mark = f" ({self.audited.labelled_by})" if claim.fails else ""
            section(
                console, "Counterexample" if claim.purpose else f"Finding: {words.kind(judged)}{mark}", indented(rows)
            )
        if (judged.verdict == "proved" or self.all_steps) and (steps := self._steps(judged.settled.checked)):
            title = "Proof" if judged.verdict == "proved" else "Why it fails at the witness"
            section(console, title, numbered(steps))
        if self.audited.weighs_hypotheses(judged) and (hypotheses := self.audited.hypotheses(judged)):
            rows = [(one.need, one.text + _shown_by(one.shown_by)) for one in hypotheses]
            section(console, "Which hypotheses are needed", indented(rows))
        if related := [other for other in self._related() if other not in self.audited.repairs(judged)]:
            section(console, "Related claims")
            for other in related:
                console.print(Text.assemble("  ", other.claim.id, "  ", coloured(other.verdict)))
                console.print(Padding(plain(words.with_changes(other)), (0, 0, 0, 4), expand=False))
        if constants := [row for row in self.audit.constants if row.about.root is claim.root]:
            section(console, "Constants", *terminal.constants(constants))
        self._show_foundations(console)

    def _facts(self) -> list[tuple[str, str | Text]]:
        judged, claim = self.judged, self.claim
        marks = {} if claim.quoted else claim.context.marks
        checked = judged.settled.checked
        in_proof = Narration(checked, self.all_steps, claim).mentioned if checked else set()
        instance = (judged.settled.certificate or {}).get("instance", {})
        return [
            ("Result", words.full_name(claim.result)),
            ("Role", f"{words.relation(claim)}, of {claim.parent.id}" if claim.parent else claim.role),
            ("Place", words.place(claim)),
            ("Source", judged.source),
            ("Let", "\n".join(words.declarations(claim, also=in_proof))),
            (
                "Given",
                "\n".join(text + f"   ({words.marked(mark)})" * (mark != LITERAL) for text, mark in marks.items()),
            ),
            ("Claim", plain(claim.text if judged.settled.mistake else claim.wording, "bold")),
            ("Wording", "" if claim.quoted else words.marked(claim.mark)),
            ("Bound", self._bound()),
            ("Constant", judged.settled.constant or ""),
            ("Note", claim.note),
            ("Met by", terminal.packed(words.assignments(instance))),
            ("Checked on", words.checked_on(judged)),
            ("Open", "" if judged.is_finding else judged.reason),
            *judged.remarks,
            ("Declared", str(claim.place)),
        ]

    def _bound(self) -> str:
        try:
            return "" if self.claim.purpose else str(bound_of(self.claim))
        except InputError:
            return ""

    def _related(self) -> list[Judged]:
        return [
            other for other in self.audited.claims if other is not self.judged and other.claim.root is self.claim.root
        ]

    def _show_foundations(self, console: Console) -> None:
        if self.to_axioms:
            for name, checked in self._lemmas():
                section(console, f"Lemma {name}", plain(_stated(checked), "bold"), numbered(self._steps(checked)))
            if self.judged.axioms:
                stated = ((name, f"{FACTS[name].basis}: {_axiom(name)}") for name in self.judged.axioms)
                section(console, "Facts of the kernel", indented(stated))
        elif self.judged.axioms:
            advice = "--axioms goes on through the lemmas down to these; --all-steps adds the routine steps."
            section(console, "Facts of the kernel", plain(", ".join(self.judged.axioms)), Text(advice, "dim"))

    def _steps(self, checked: Checked | None) -> list[dict[str, Any]]:
        own = checked is self.judged.settled.checked
        return told(checked, self.all_steps, self.claim if own else None) if checked else []

    def _lemmas(self) -> Iterator[tuple[str, Checked]]:
        checked = self.judged.settled.checked
        pending, seen = list(checked.lemmas.items()) if checked else [], set()
        for name, lemma in pending:
            if id(lemma) not in seen:
                seen.add(id(lemma))
                pending += lemma.lemmas.items()
                yield name, lemma


def _read_out(formula: Term, names: Names) -> str:
    if formula.op != "or":
        return show(formula, names)
    return f"if {show(conjunction(map(negate, formula.args[:-1])), names)}, then {show(formula.args[-1], names)}"


def _shown_by(probe: Judged | None) -> str:
    return f"\n  without it the claim is {probe.verdict}: see {probe.claim.id}" if probe else ""


def _with_hypotheses(claim: str, given: tuple[str, ...]) -> str:
    return claim + (f",  given {'; '.join(given)}" if given else "")


def _axiom(name: str) -> str:
    return _with_hypotheses(FACTS[name].claim, FACTS[name].given)


def _stated(checked: Checked) -> str:
    statement = checked.statement
    return _with_hypotheses(show(statement.conclusion, statement.names), statement.given) if statement else ""


def told(checked: Checked, all_steps: bool, claim: ClaimRecord | None = None) -> list[dict[str, Any]]:
    narration = Narration(checked, all_steps, claim)
    return [
        {
            "number": n,
            "level": level,
            "text": f"{opening} {_read_out(formula, narration.names)}".strip(),
            "reason": why,
        }
        for n, level, opening, formula, why in narration.steps
    ]


def numbered(steps: list[dict[str, Any]]) -> RenderableType:
    grid = Table.grid(padding=(0, 1))
    grid.add_column(justify="right", style="dim", no_wrap=True)
    grid.add_column(overflow="fold")
    for step in steps:
        text = Text.assemble(plain(step["text"]), plain(f"\n  {step['reason']}" * bool(step["reason"]), "dim"))
        grid.add_row(f"({step['number']})", Padding(text, (0, 0, 0, 2 * min(step["level"], 8)), expand=False))
    return grid if steps else Text("Both sides are the same, by algebra.")
