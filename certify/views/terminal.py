"""The report on the terminal. A module's text is never read as markup, and its control characters are escaped."""

import os
import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from certify import __version__
from certify.audit import runner
from certify.audit.constants import Row
from certify.audit.marks import LITERAL
from certify.audit.suite import DEFAULT_FOLDER
from certify.audit.verdicts import Audit, Audited, Judged, tally
from certify.views import words
from certify.views.display import Fact, facts, safe

STYLES = {
    "refuted": "bold red", "ill-formed": "bold magenta", "vacuous": "bold magenta", "unknown": "yellow",
    "tested": "cyan", "proved": "green", "cited": "dim", "broken": "red", "sound": "green", "absent": "dim",
    "unlinked": "yellow",
}  # fmt: skip
MOST_RESULTS_IN_FULL, MOST_LINKS_IN_FULL = 4, 60
_LONGEST_VALUE, _PACKED_WIDTH = 120, 64
_LONGEST_ID = 39  # that fits beside the constants in 80 columns; a longer one is broken at its dot, not within a word


def plain(text: str, style: str = "") -> Text:
    return Text("\n".join(map(safe, text.split("\n"))), style)


def coloured(word: str) -> Text:
    return Text(word, STYLES[word])


def table(*columns: str, right: Sequence[str] = ()) -> Table:
    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in columns:
        made.add_column(column, justify="right" if column in right else "left", overflow="fold")
    return made


def section(console: Console, title: str, *parts: RenderableType) -> None:
    console.print()
    console.rule(plain(title, "bold"), align="left", style="dim")
    for part in parts:
        console.print(part)


def indented(rows: Iterable[tuple[str, str | Text]]) -> RenderableType:
    kept: list[Fact] = [(label, plain(text) if isinstance(text, str) else text) for label, text in rows if text]
    return Padding(facts(kept), (0, 0, 0, 2), expand=False)


@contextmanager
def progress() -> Iterator[runner.Progress]:
    """A bar on standard error, or in a log one line for each quarter of a long stage."""
    console = Console(stderr=True)
    if not console.is_terminal:
        said: set[tuple[str, int]] = set()

        def log(stage: str, done: int, total: int) -> None:
            if total > 40 and (mark := (stage, 4 * done // total)) not in said:
                said.add(mark)
                console.print(f"{stage}: {done} of {total}", highlight=False)

        yield log
        return
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Reading the modules", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)


def show(audit: Audit, console: Console, everything: bool = False) -> None:
    """An audit of many results is summed up, unless everything is asked for."""
    in_full = everything or (
        len(audit.claims) <= MOST_LINKS_IN_FULL if audit.of_paper else len(audit.results) <= MOST_RESULTS_IN_FULL
    )
    for document in words.documents(audit):
        console.print(plain(f"Audited {document}"))
    console.print(Text("\n".join(words.headline(audit)), "bold"))
    false = [judged for judged in audit.findings if judged.claim.role == "statement" and judged.claim.fails]
    if false and not in_full:
        section(console, "False statements", *map(_in_brief, false))
    if results := [one for one in audit.by_urgency if not audit.of_paper or one.findings or one.with_role("statement")]:
        section(console, "Results", _results(results))
    # What a module does not record is news, and so is shown in any case.
    if errata := [group for group in audit.errata if in_full or not group[0].claim.fails]:
        section(console, "Findings", Text(words.labelling(audit), "dim"))
    for cause, following in errata:
        for judged in (cause, *following):
            console.print("", _heading(judged), indented(finding(audit, judged)), sep="\n")
    if in_full:
        _show_the_rest(audit, console)
    elif curable := [judged for judged in audit.claims if "Proved with" in dict(judged.remarks)]:
        _show_each(curable, "Proved once a hypothesis is declared", console)
    if audit.unread:
        section(console, "Not read", *(plain(str(one)) for one in audit.unread))
    if audit.constants:
        section(console, "Constants", *constants(audit.constants, in_full))
    console.print()
    console.print(Text(_footer(audit, in_full), "dim"))
    console.print(indented(_further_commands(audit, in_full)))


def _in_brief(judged: Judged) -> Text:
    claim = judged.claim
    name = (words.claim_name(claim), "bold")
    mark = f" ({words.marked(claim.mark)})" if claim.mark and claim.mark.kind != LITERAL.kind else ""
    doubt = f" [{judged.verdict}]" * (judged.verdict != "refuted")
    why = claim.fails.why if claim.fails else ""
    return Text.assemble(plain(*name), plain(f"{mark}{doubt}: {why} "), (claim.id, "dim"))


def _show_each(claims: Sequence[Judged], title: str, console: Console) -> None:
    section(console, title)
    for judged in claims:
        rows = [("Place", words.place(judged.claim)), ("Source", judged.source), ("Claim", judged.claim.text)]
        rows += [("Checked", words.checked_on(judged)), ("Why", judged.reason), *judged.remarks]
        console.print(_heading(judged), indented(rows))


def _show_the_rest(audit: Audit, console: Console) -> None:
    if undecided := [j for j in audit.claims if j.verdict in ("unknown", "tested") and not j.is_finding]:
        _show_each(undecided, "Not decided by the kernel", console)
    if beside := [j for j in audit.claims if j.source and not j.is_finding and j not in undecided]:
        _show_each(beside, "The other claims, beside their sources", console)
    if notes := [(audited.result, note) for audited in audit.results for note in audited.result.editorials]:
        rows = [(result.id, (f"line {line}: " if line else "") + note) for result, (line, note) in notes]
        section(console, "Editorial notes", indented(rows))
    if audit.claims and not audit.of_paper:
        section(console, "Claims", *_claims(audit))


def show_troubles(audit: Audit, console: Console) -> None:
    """What makes the run fail. It comes last, where the eye lands."""
    for judged in audit.problems:
        line = f"{judged.claim.id} at {judged.claim.place}: {judged.trouble}"
        console.print(Text.assemble(("FAILED ", "bold red"), plain(line)), soft_wrap=True)
    for mistake in audit.mistakes:
        console.print(Text.assemble(("Error: ", "bold red"), plain(str(mistake))), soft_wrap=True)


def _tallied(claims: list[Judged]) -> Text:
    counts = tally(claims)
    parts = [Text(f"{count} " * (len(claims) > 1) + word, STYLES[word]) for word, count in counts.items()]
    return Text(", ").join(parts) if parts else Text("–", "dim")


def _results(ordered: list[Audited]) -> RenderableType:
    made = table("Result", "Statements", "Proof", "Findings")
    for audited in ordered:
        statements = _tallied(audited.with_role("statement"))
        made.add_row(plain(audited.result.id), statements, coloured(audited.printed_proof), words.faults(audited))
    states = dict.fromkeys(audited.printed_proof for audited in ordered)
    key = " ".join(f"{state.capitalize()}: {words.PROOFS[state]}." for state in states)
    return Group(made, Text(f"The printed proof is judged apart from the statements. {key}", "dim"))


def _heading(judged: Judged) -> Text:
    mark = f" ({words.kind(judged)})" if judged.is_finding else ""
    return Text.assemble((judged.claim.id, "bold"), "  ", coloured(judged.verdict), mark)


def packed(values: Iterable[str]) -> str:
    """Several to a line, so that a short one is never broken. A very long one is cut."""
    lines: list[str] = []
    for value in values:
        if lines and len(lines[-1]) + len(value) < _PACKED_WIDTH:
            lines[-1] += f", {value}"
        else:
            lines.append(value if len(value) <= _LONGEST_VALUE else value[:_LONGEST_VALUE] + "…")
    return ",\n".join(lines)


def finding(audit: Audit, judged: Judged, explaining: bool = False) -> list[tuple[str, str | Text]]:
    """`explain` has stated the claim already, and has not audited what it touches."""
    claim, audited = judged.claim, audit.of(judged.claim)
    repairs, values = audited.repairs(judged), words.values(judged)
    stated = [
        ("Place", words.place(claim)),
        ("Source", judged.source),
        (words.mark_name(claim.mark).capitalize(), claim.text),
        ("Note", claim.mark.note if claim.mark else ""),
        ("Given", "\n".join(f"{text}  ({words.marked(mark)})" for text, mark in words.departures(claim))),
    ]
    laws = [law.replace("`", "") for law in words.laws(judged)]
    rows: list[tuple[str, str | Text]] = [
        *([] if explaining else stated),
        ("Why", claim.fails.why if claim.fails else ""),
        ("Follows from", "" if (cause := audited.cause(judged)) is claim else cause.id),
        (
            "False at" if judged.verdict == "refuted" else "At",
            "\n".join([*laws, *(values if explaining else [packed(values)])]),
        ),
        ("It gives", words.outcome(judged)),
        ("Evidence", "\n".join(words.ratios(judged))),
        ("Open", judged.reason),
        *(("Repair", _with_verdict(words.with_changes(repair), repair.verdict)) for repair in repairs),
        *(("Suggested", _with_verdict(words.suggestion(judged, one), "proved")) for one in judged.suggested),
        *(("Also read", _with_verdict(one.claim.label, one.verdict)) for one in audited.children(judged, "reading")),
        ("Where", "\n".join(words.definitions([claim] * (not explaining) + [repair.claim for repair in repairs]))),
    ]
    touched = ", ".join(one.id for one in words.touched(audit, claim)) or words.untouched(audit)
    return rows if explaining else [*rows, *judged.remarks, ("Touches", touched)]


def _with_verdict(text: str, verdict: str) -> Text:
    return Text.assemble(plain(text), "  ", coloured(verdict))


def _claims(audit: Audit) -> list[RenderableType]:
    made = table("Claim", "Wording", "Verdict", "Checked on", "Slack", right=["Checked on", "Slack"])
    notes = []
    for judged in audit.claims:
        claim = judged.claim
        wording = "second reading" if claim.role == "reading" else words.mark_name(claim.mark) if claim.mark else ""
        slack, _, remark = words.slack(judged).partition(" ")
        made.add_row(plain(claim.id), wording, coloured(judged.verdict), words.examples(judged), slack)
        said = [claim.mark.note if claim.mark else "", claim.label * (claim.role == "reading")]
        said += [f"Its slack is {remark[1:-1]}."] * bool(remark)
        notes += [plain(f"{claim.id}: {' '.join(filter(None, said))}")] * any(said)
    for column in made.columns[1:]:
        column.no_wrap = True
    key = "Slack is the least ratio of a bound to what it bounds. A claim with no wording is not in the document."
    return [made, *notes, Text(key, "dim")]


def constants(rows: Sequence[Row], with_remarks: bool = True) -> list[RenderableType]:
    numeric = ["Stated", "Printed", "Proved", "Lower", "Gap"]
    made = table("Bound", *numeric, right=numeric)
    for column in made.columns[1:]:
        column.no_wrap = True
    for row in rows:
        figures = [words.figure(value) for value in (row.stated, row.printed, row.proved, row.lower)]
        gap = Text("sharp", "green") if row.sharp else words.times(row.gap)
        name = row.id.replace(".", ".\n  ", 1) if len(row.id) > _LONGEST_ID else row.id
        made.add_row(plain(name + "*" * bool(words.remarks_on(row))), *figures, gap)
    remarks = [plain(f"* {row.id}: {'; '.join(said)}") for row in rows if (said := words.remarks_on(row))]
    if remarks and not with_remarks:
        remarks = [Text("* For a repair, or with a further reading: see `certify constants`.")]
    return [made, *remarks, Text(words.CONSTANTS, "dim")]


def _footer(audit: Audit, in_full: bool) -> str:
    depth = ", deep" if audit.deep else ""
    sentences = [f"certify {__version__}, seed {audit.seed}{depth}, {audit.seconds:.0f} s."]
    sentences.append(f"The proofs cite {words.facts_cited(audit)}.")
    proved = [judged for judged in audit.claims if judged.verdict == "proved"]
    if crossed := sum(bool(judged.evidence and judged.evidence.enough) for judged in proved):
        sentences.append(f"{crossed} of the {len(proved)} proved claims also passed a full numeric check.")
    if audit.false_alarm and in_full:
        sentences.append(f"The chance of a false alarm in all the simulations is at most {audit.false_alarm:.2g}.")
        sentences.append(words.PROXY)
    return " ".join(sentences)


def _further_commands(audit: Audit, in_full: bool) -> list[tuple[str, str]]:
    if not audit.claims:
        return []
    claim = (audit.findings or audit.claims)[0].claim
    path = "" if claim.result.folder == DEFAULT_FOLDER else f" {shlex.quote(os.path.relpath(claim.result.place.file))}"
    rows = [("One claim in full", f"certify explain {claim.stored_id}{path}")]
    if not in_full:
        rows += [("One result", f"certify report{path or f' {claim.result.name}'}")] * (not audit.of_paper)
        rows.append(("Everything", f"add --all for {'every link' if audit.of_paper else f'the {words.causes(audit)}'}"))
    return [*rows, ("A typeset page", "add --html report.html")]
