"""What `check` found, on the terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from rich.console import Console
from rich.table import Table
from rich.text import Text

from certify.audit.counterexamples import sides_at, undefined_at
from certify.checking.constants import SHARP
from certify.checking.decision import Decision, Pinned, Record
from certify.kernel.printing import show
from certify.views import words
from certify.views.explanation import numbered, told
from certify.views.terminal import coloured, indented, plain, section

_MOST_STEPS = 40


def plain_console() -> Console:
    return Console(markup=False, highlight=False, emoji=False)


def _reading(decision: Decision) -> Iterator[tuple[str, str | Text]]:
    """How the line was understood, with the sort that each name was given."""
    statement = decision.statement
    yield "LaTeX", decision.latex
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


def failure(decision: Decision) -> Iterator[tuple[str, str]]:
    """The counterexample, with both sides of the claim or the condition that it breaks."""
    if not (record := decision.counterexample) or not decision.checked or not (witness := decision.checked.witness):
        return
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


def show_verdict(decision: Decision, console: Console) -> None:
    """What is known as soon as the claim is decided."""
    console.print(coloured(decision.verdict))
    console.print(indented([*_reading(decision), ("Why", decision.reason)]))
    if decision.evidence:
        values = "\n".join(words.assignments(decision.evidence))
        section(console, "It seems to fail here, but the kernel could not confirm that", indented([("At", values)]))
    if decision.witness is not None:
        family = decision.statement and decision.statement.hides_constant and decision.verdict == "refuted"
        section(console, "Counterexample" + " to every constant C" * bool(family), indented(failure(decision)))
    if decision.links and not decision:
        section(console, "Each link by itself", *(_row(link.to_json(), "", 0) for link in decision.links))
    elif decision.stuck:
        advice = Text("  A claim to prove on the way, or a lemma's name, can be given with --hint.", "dim")
        section(console, "What remained to be shown", indented(("·", text) for text in decision.stuck), advice)


def show_rest(decision: Decision, console: Console, all_steps: bool = False) -> None:
    """The proof, which is that of the best constant, and the advice."""
    if decision.checked and decision.verdict in ("proved", "vacuous"):
        form = decision.pinned.closed_form if decision.pinned and decision.constant else None
        neatest = decision.pinned.proof.checked if form and decision.pinned and decision.pinned.proof else None
        steps = told(neatest or decision.checked, all_steps or decision.verdict == "vacuous")
        hidden = 0 if all_steps else max(0, len(steps) - _MOST_STEPS)
        title = "Proof" + f", with the constant {form or decision.constant}" * bool(decision.constant)
        title = title if decision else "The hypotheses contradict each other"
        omitted = [Text(f"  {hidden} earlier steps are left out: --all-steps prints them.", "dim")] * bool(hidden)
        section(console, title, *omitted, *[numbered(steps[hidden:])] * bool(steps or decision))
        instance = words.assignments((decision.certificate or {}).get("instance", {})) if decision.given else []
        axioms = sorted(decision.checked.axioms) * all_steps
        if instance or axioms:
            console.print("", indented([("Facts", ", ".join(axioms)), ("Met by", ", ".join(instance))]), sep="")
    if pinned := decision.pinned:
        section(console, about_the_constant(pinned.to_json()), indented(both_sides(pinned)))
    if decision.repairs:
        section(console, "Repairs, each proved")
        for number, repair in enumerate(decision.repairs, 1):
            claim = f"\n{repair['claim']}" * (repair["claim"] != decision.claim)
            console.print(indented([(f"{number}.", Text.assemble(plain(repair["change"]), plain(claim, "bold")))]))


def about_the_constant(pinned: Record) -> str:
    written, constant, lower = pinned["written"], pinned["constant"], pinned["lower"]
    best = pinned["closed_form"] or constant
    sharp = constant and lower and max(ratio := Fraction(constant) / Fraction(lower), 1 / ratio) <= SHARP
    if written is None:
        return f"The least constant is {best}, to within 1%" if sharp else "The constant"
    if constant != written:
        return f"The {written} can be tightened to {best}"
    return f"The {written} is sharp, to within 1%" if sharp else f"The {written} cannot be tightened past {lower}"


def both_sides(pinned: Pinned) -> Iterator[tuple[str, str]]:
    if pinned.constant and pinned.constant != pinned.written:
        yield "Proved", pinned.claim
    if pinned.lower and pinned.extreme:
        yield "False with", pinned.lower
        yield "At", ", ".join(words.assignments(pinned.extreme))


def _row(record: Record, name: str, width: int) -> Table:
    """A claim in brief, from its JSON form."""
    notes = [f"constant {record['constant']}"] if record["constant"] else []
    notes += [f"false with {record['lower']}"] if record["lower"] else []
    if (pinned := record["pinned"]) and pinned["written"] != pinned["constant"] and pinned["written"]:
        notes += [about_the_constant(pinned)]
    if record["witness"]:
        notes += ["at " + ", ".join(words.assignments({"values": record["witness"], "law": record["law"] or {}}))]
    notes += [record["reason"], *(f"to be shown: {text}" for text in record["stuck"][-1:])]
    if record["links"] and record["verdict"] != "proved":
        notes += ["its links: " + ", ".join(link["verdict"] for link in record["links"])]
    notes += [f"repair: {repair['change']}" for repair in record["repairs"][:1]]
    row = Table.grid(padding=(0, 2))
    row.add_column(width=min(width, 20), overflow="fold")
    row.add_column(width=len("ill-formed"))
    row.add_column(overflow="fold")
    detail = plain("".join(f"\n{note}" for note in notes if note), "dim")
    claim = record["reading"] if name else record["claim"]
    row.add_row(plain(name), coloured(record["verdict"]), Text.assemble(plain(claim), detail))
    return row


def show_line(record: Record, width: int) -> None:
    plain_console().print(_row(record, str(record["id"]), width))


def show_tally(verdicts: Sequence[str]) -> None:
    counts = ", ".join(f"{count} {verdict}" for verdict, count in Counter(verdicts).most_common())
    plain_console().print(f"\n{words.counted(len(verdicts), 'claim')}: {counts}.")
