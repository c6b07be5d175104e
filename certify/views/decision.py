"""What `check` found, on the terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from certify.audit.counterexamples import sides_at, undefined_at
from certify.checking.decision import Decision, Record
from certify.kernel.printing import show
from certify.views import words
from certify.views.explanation import numbered, told
from certify.views.terminal import coloured, indented, plain, section

_MOST_STEPS = 40


def _console() -> Console:
    return Console(markup=False, highlight=False, emoji=False)


def _reading(decision: Decision) -> Iterator[tuple[str, str | Text]]:
    """How the line was understood, with the sort that each name was given."""
    statement = decision.statement
    if statement is None:
        yield from (("Let", "\n".join(decision.let)), ("Given", "\n".join(decision.given)), ("Claim", decision.claim))
        return
    by_sort: dict[str, list[str]] = {}
    for var in statement.variables:
        by_sort.setdefault("random " * var.random + str(var.sort), []).append(var.name)
    definitions = [line for line in decision.let if "=" in line]
    yield "For all", "\n".join(f"{', '.join(names)}: {sort}" for sort, names in by_sort.items())
    yield "Let", "\n".join(definitions)
    yield "Given", "\n".join(show(hypothesis, statement.names) for hypothesis in statement.hypotheses)
    yield "Claim", plain(decision.reading, "bold")


def _failure(decision: Decision) -> Iterator[tuple[str, str]]:
    """The counterexample, with both sides of the claim or the condition that it breaks."""
    if not decision.checked or not decision.certificate or not (witness := decision.checked.witness):
        return
    record = decision.certificate["witness"]
    yield "At", "\n".join(words.assignments(record)) or "(the claim has no variables)"
    names = witness.statement.names
    if decision.verdict == "ill-formed":
        condition = undefined_at(witness)
        yield "Undefined", f"it needs {show(condition, names)}" if condition else ""
    elif sides := sides_at(witness):
        for label, term, value in (("Left", sides.left_term, sides.left), ("Right", sides.right_term, sides.right)):
            text = show(term, names).replace("~C", record.get("family", "C"))
            yield label, value if text == value else f"{text} = {value}"
        yield "So", f"left {sides.relation} right" + f" ({sides.remark})" * bool(sides.remark)


def show_decision(decision: Decision, certificate: Path | None, all_steps: bool) -> None:
    console = _console()
    constant = f", with the constant {decision.constant}" if decision.constant else ""
    console.print(Text.assemble(coloured(decision.verdict), constant))
    console.print(indented([*_reading(decision), ("Why", decision.reason)]))
    if decision.evidence:
        values = "\n".join(words.assignments(decision.evidence))
        section(console, "It seems to fail here, but the kernel could not confirm that", indented([("At", values)]))
    if decision.witness is not None:
        family = decision.statement and decision.statement.hides_constant and decision.verdict == "refuted"
        section(console, "Counterexample" + " to every constant C" * bool(family), indented(_failure(decision)))
    if decision.checked and decision.verdict in ("proved", "vacuous"):
        steps = told(decision.checked, all_steps or decision.verdict == "vacuous")
        hidden = 0 if all_steps else max(0, len(steps) - _MOST_STEPS)
        title = "Proof" if decision.verdict == "proved" else "The hypotheses contradict each other"
        omitted = [Text(f"  {hidden} earlier steps are left out: --all-steps prints them.", "dim")] * bool(hidden)
        section(console, title, *omitted, *[numbered(steps[hidden:])] * bool(steps or decision))
        instance = words.assignments((decision.certificate or {}).get("instance", {})) if decision.given else []
        rows = [("Axioms", ", ".join(sorted(decision.checked.axioms))), ("Met by", ", ".join(instance))]
        console.print("", indented(rows), sep="")
    if certificate is not None and decision.certificate:
        console.print(plain(f"Wrote {certificate}", "dim"))


def show_line(record: Record, width: int) -> None:
    """One line of a file of claims, from its JSON form."""
    notes = [f"constant {record['constant']}"] if record["constant"] else []
    if record["witness"]:
        notes += ["at " + ", ".join(words.assignments({"values": record["witness"], "law": record["law"] or {}}))]
    row = Table.grid(padding=(0, 2))
    row.add_column(width=min(width, 20), overflow="fold")
    row.add_column(width=len("ill-formed"))
    row.add_column(overflow="fold")
    detail = plain("".join(f"\n{note}" for note in (*notes, record["reason"]) if note), "dim")
    row.add_row(plain(str(record["id"])), coloured(record["verdict"]), Text.assemble(plain(record["reading"]), detail))
    _console().print(row)


def show_tally(verdicts: Sequence[str]) -> None:
    counts = ", ".join(f"{count} {verdict}" for verdict, count in Counter(verdicts).most_common())
    _console().print(f"\n{words.counted(len(verdicts), 'claim')}: {counts}.")
