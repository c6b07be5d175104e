"""The report on the terminal. A module's text is never read as markup, and its control characters are escaped."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich import box
from rich.console import Console, RenderableType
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
MOST_RESULTS_IN_FULL = 4
_LONGEST_VALUE, _PACKED_WIDTH = 120, 64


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


def show(audit: Audit, console: Console) -> None:
    ordered = sorted(audit.results, key=lambda audited: audited.urgency)
    console.print(Text("\n".join(words.headline(audit)), "bold"), "", _results(ordered), sep="\n")
    findings = [(audited, judged) for audited in ordered for judged in audited.findings]
    if findings:
        section(console, "Findings", Text(words.labelling(audit), "dim"))
    for audited, judged in sorted(findings, key=lambda pair: pair[1].claim.role != "statement"):
        console.print("", _heading(judged), indented(finding(audited, judged)), sep="\n")
    if undecided := [j for j in audit.claims if j.verdict in ("unknown", "tested") and not j.is_finding]:
        section(console, "Not decided by the kernel")
        for judged in undecided:
            console.print(_heading(judged), indented([("Checked", words.checked_on(judged)), ("Why", judged.reason)]))
    if notes := [(audited.result, note) for audited in audit.results for note in audited.result.editorials]:
        rows = [(result.id, (f"line {line}: " if line else "") + note) for result, (line, note) in notes]
        section(console, "Editorial notes", indented(rows))
    in_full = len(audit.results) <= MOST_RESULTS_IN_FULL
    shown = [(a, j) for a in audit.results for j in a.claims if in_full or j.claim.role == "statement"]
    if shown:
        section(console, "Claims" if in_full else "Statements", *_claims(shown))
    if audit.constants:
        section(console, "Constants", *constants(audit.constants))
    console.print()
    console.print(Text(_footer(audit), "dim"))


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


def _results(ordered: list[Audited]) -> Table:
    made = table("Result", "Statement", "Printed proof", "Findings")
    for audited in ordered:
        statements = _tallied(audited.with_role("statement"))
        made.add_row(audited.result.id, statements, coloured(audited.printed_proof), words.faults(audited))
    return made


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


def finding(audited: Audited, judged: Judged, in_full: bool = False) -> list[tuple[str, str | Text]]:
    claim = judged.claim
    values = words.assignments(words.witness_record(judged))
    rows: list[tuple[str, str | Text]] = [
        ("Place", "" if in_full else words.place(claim)),
        (words.mark_name(claim.mark).capitalize(), "" if in_full else claim.text),
        ("Note", "" if in_full or not claim.mark else claim.mark.note),
        ("Follows from", "" if (cause := audited.cause(judged)) is claim else cause.id),
        ("Why", claim.fails.why if claim.fails else ""),
        ("Witness", "\n".join(values) if in_full else packed(values)),
        ("Gives", words.outcome(judged)),
        ("Evidence", "\n".join(words.ratios(judged))),
        ("Open", judged.reason),
    ]
    for repair in audited.repairs(judged):
        rows.append(("Repair", Text.assemble(plain(words.with_changes(repair)), "  ", coloured(repair.verdict))))
    shown = ([] if in_full else [claim]) + [repair.claim for repair in audited.repairs(judged)]
    return [*rows, ("Where", packed(words.definitions(shown)))]


def _claims(shown: list[tuple[Audited, Judged]]) -> list[RenderableType]:
    made = table("Claim", "Verdict", "Checked on", "Slack", "Needs", right=["Checked on", "Slack", "Needs"])
    for audited, judged in shown:
        needs = [one.need for one in audited.hypotheses(judged)] if audited.weighs_hypotheses(judged) else []
        counts = "/".join(str(needs.count(need)) for need in ("needed", "not needed", "not known")) if needs else ""
        slack = words.slack(judged)
        mark = judged.claim.mark
        name = judged.claim.id + (f"\n  {words.marked(mark)}" if mark and mark != LITERAL else "")
        made.add_row(plain(name), coloured(judged.verdict), words.examples(judged), slack, counts)
    for column in made.columns[1:]:
        column.no_wrap = True
    key = "Slack is the least ratio of a bound to what it bounds. Needs counts hypotheses: needed/not needed/not known."
    return [made, Text(key, "dim")]


def constants(rows: Sequence[Row]) -> list[RenderableType]:
    numeric = ["Printed", "Proved", "Lower", "Printed\n÷ proved", "Proved\n÷ lower"]
    made = table("Bound", *numeric, right=numeric)
    for column in made.columns[1:]:
        column.no_wrap = True
    for row in rows:
        figures = [words.figure(value) for value in (row.printed, row.proved, row.lower)]
        gap = Text("sharp", "green") if row.sharp else words.times(row.gap)
        made.add_row(row.id, *figures, words.times(row.looseness), gap)
    remarks = [plain(f"{row.id}: {'; '.join(said)}") for row in rows if (said := words.remarks_on(row))]
    return [made, *([""] if remarks else []), *remarks, "", Text(words.CONSTANTS, "dim")]


def _footer(audit: Audit) -> str:
    depth = ", deep" if audit.deep else ""
    sentences = [f"certify {__version__}, seed {audit.seed}{depth}, {audit.seconds:.0f} s."]
    sentences.append(f"The proofs rest on {words.counted(len(audit.axioms), 'axiom')}.")
    if proved := [judged for judged in audit.claims if judged.verdict == "proved"]:
        crossed = sum(bool(judged.evidence and judged.evidence.enough) for judged in proved)
        sentences.append(f"{crossed} of the {len(proved)} proved claims also passed a full numeric check.")
    if audit.false_alarm:
        sentences.append(f"The chance of a false alarm in all the simulations is at most {audit.false_alarm:.2g}.")
        sentences.append(words.PROXY)
    own = any(Path(audited.result.place.file).parent != DEFAULT_FOLDER for audited in audit.results)
    return " ".join([*sentences, f"`certify explain ID{' PATH' * own}` shows one claim in full."])
