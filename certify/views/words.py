"""Phrases that every view of the report shares. They are plain text, which each view escapes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from certify.audit.constants import Figure, Row
from certify.audit.counterexamples import undefined_at
from certify.audit.marks import LITERAL, Mark
from certify.audit.records import ClaimRecord
from certify.audit.verdicts import Audit, Audited, Judged, tally
from certify.audit.wording import declared_by, names_in, needed_lines
from certify.kernel.errors import InputError
from certify.kernel.printing import show
from certify.trials import Curve

KINDS = {"slip": "likely slip", "error": "mathematical error"}
MEANINGS = {
    "refuted": "the kernel accepted a counterexample",
    "ill-formed": "the shapes do not fit, or a term is undefined where the hypotheses hold",
    "vacuous": "the hypotheses contradict each other",
    "unknown": "neither proved nor refuted",
    "tested": "not proved, but it held on every instance tried",
    "proved": "the kernel accepted a proof for all sizes and values",
    "cited": "quoted from the literature and not checked",
}
PROOFS = {
    "sound": "every line is proved, and the statement is derived from those lines",
    "unlinked": "every line is proved, but the statement has not been derived from them",
    "broken": "a line fails, or the statement itself does",
    "unknown": "a line is neither proved nor refuted",
    "absent": "no proof is printed",
}
PROXY = "Sub-Gaussian means with a variance proxy, E exp(sZ) ≤ exp(σ²s²/2), and never a bound on the ψ₂ norm."
CONSTANTS = (
    "Printed is what the printed proof yields, proved is the least constant with a proof, and the bound is false at "
    "the lower one and below. A constant is sharp when the last two are within 1%."
)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed_counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {word}" for word, count in counts.items())


def headline(audit: Audit) -> list[str]:
    statements = [judged for judged in audit.claims if judged.claim.role == "statement"]
    lines = [f"{counted(len(statements), 'statement')}: {listed_counts(tally(statements))}"] if statements else []
    if len(audit.claims) > len(statements):
        lines.append(f"{counted(len(audit.claims), 'claim')} in all: {listed_counts(audit.counts)}")
    return lines


def place(claim: ClaimRecord) -> str:
    document = f"{claim.result.document} line {claim.line}".strip() if claim.line else ""
    return ", ".join(filter(None, (claim.where, document)))


def mark_name(mark: Mark | None) -> str:
    return "not printed" if mark is None else "as printed" if mark.kind == "literal" else mark.kind


def marked(mark: Mark | None) -> str:
    return mark_name(mark) + (f": {mark.note}" if mark and mark.note else "")


def departures(claim: ClaimRecord) -> list[tuple[str, Mark]]:
    """The hypotheses that are not just as the document prints them."""
    return [] if claim.quoted else [(text, mark) for text, mark in claim.context.marks.items() if mark != LITERAL]


def kind(judged: Judged) -> str:
    if judged.claim.root.role == "reading":
        return "under a second reading"
    return KINDS[judged.claim.fails.kind] if judged.claim.fails else "not recorded in its module"


def labelling(audit: Audit) -> str:
    labellers = sorted({audited.labelled_by for audited in audit.results if audited.findings})
    return f"The kernel gives the verdicts. Whether a finding is a slip or an error is {' or '.join(labellers)}."


def faults(audited: Audited) -> str:
    """A result's findings by kind, with each cause counted once."""
    causes = dict.fromkeys(map(audited.cause, audited.findings))
    counts = Counter(cause.fails.kind if cause.fails else "failure" for cause in causes)
    return ", ".join(counted(counts[word], word) for word in ("failure", "error", "slip") if counts[word])


def assignments(record: dict[str, Any]) -> list[str]:
    laws = [f"{name} ~ {law}" for name, law in record.get("law", {}).items()]
    return laws + [f"{name} = {text}" for name, text in record.get("values", {}).items()]


def witness_record(judged: Judged) -> dict[str, Any]:
    record: dict[str, Any] = (judged.settled.certificate or {}).get("witness", {})
    return {key: value for key, value in record.items() if key != "proof"}


def outcome(judged: Judged) -> str:
    """What goes wrong at the counterexample."""
    checked = judged.settled.checked
    if checked is None or checked.verdict == "proved":
        return ""
    if checked.witness is None:
        return checked.reason.partition("\n")[0] or MEANINGS[checked.verdict]
    names, family = checked.witness.statement.names, witness_record(judged).get("family", "C")
    if checked.verdict == "ill-formed":
        broken = undefined_at(checked.witness)
        return "a term is undefined" + (f": it needs {show(broken, names)}" if broken else "")
    defeats = f"it fails for every constant {family} > 0" if checked.witness.statement.hides_constant else ""
    sides = judged.sides
    values = f"{sides.left} {sides.relation} {sides.right}" if sides else ""
    values += f" ({sides.remark})" if sides and sides.remark else ""
    return "; ".join(filter(None, (values, defeats))) or "the kernel confirms that it is false there"


def ratios(judged: Judged) -> list[str]:
    lines = []
    for record, ratio, confirmed in judged.ratios:
        scalars = ", ".join(text for text in assignments(record) if len(text) < 24)
        doubt = "" if confirmed else " (its hypotheses are not confirmed)"
        lines.append(f"ratio {ratio or 'not computable'} at {scalars}{doubt}")
    return lines


def times(ratio: float | None) -> str:
    if ratio is None:
        return ""
    return format(ratio, ".2f" if 0.1 <= ratio < 10 else ",.0f" if 100 <= ratio < 1e6 else ".3g") + "×"


def examples(judged: Judged) -> str:
    if not judged.evidence or not judged.examples:
        return ""
    return counted(judged.examples, "draw" if judged.evidence.method == "simulation" else "instance")


def slack(judged: Judged) -> str:
    """The least ratio of the bound to what it bounds. That of a proved claim cannot truly be below 1."""
    evidence = judged.evidence
    if evidence is None or evidence.slack is None:
        return ""
    by_chance = evidence.method == "simulation" and judged.verdict == "proved" and evidence.slack < 1
    return times(evidence.slack) + " (below 1 by sampling error)" * by_chance


def checked_on(judged: Judged) -> str:
    """What the numeric checker did."""
    evidence = judged.evidence
    if evidence is None:
        return ""
    parts = [examples(judged), f"least slack {slack(judged)}" if evidence.slack is not None else ""]
    parts += [f"{name}: {figure}" for name, figure in evidence.figures.items()]
    return "; ".join(filter(None, [*parts, evidence.against, evidence.reason]))


def further_hypotheses(claim: ClaimRecord, than: ClaimRecord) -> list[str]:
    return [text for text in claim.context.hypotheses if text not in than.context.hypotheses]


def with_changes(judged: Judged) -> str:
    """A repair or a sharper form, with its constant and whatever it assumes beyond its original."""
    claim = judged.claim
    constant = f", with the constant {judged.settled.constant}" if judged.settled.constant else ""
    further = further_hypotheses(claim, claim.parent) if claim.parent else []
    return claim.text + constant + (f", given {' and '.join(further)}" if further else "")


def relation(claim: ClaimRecord) -> str:
    """What a claim is to its parent."""
    if claim.purpose == "printed":
        return "what the printed proof yields" + (f": {claim.label}" if claim.label else "")
    if claim.role == "reading":
        return f"second reading: {claim.label}"
    if claim.purpose == "derived":
        return "derived from the printed proof"
    return {"repair": "repair", "sharper": "sharper form"}.get(claim.role, claim.role)


def touched(audit: Audit, finding: ClaimRecord) -> list[ClaimRecord]:
    """The statements and printed constants that rest on a line's repair, and the first such claim of other results."""
    resting = audit.touched_by(finding)
    main = [claim for claim in resting if claim.root.role == "statement"]
    others = {claim.result: claim for claim in reversed(resting) if claim.result is not finding.result}
    return main + [claim for result, claim in others.items() if all(one.result is not result for one in main)]


def held_fixed(curves: Sequence[Curve]) -> dict[str, str]:
    return {name: value for curve in curves for name, value in curve.fixed.items()}


def declarations(claim: ClaimRecord, with_hypotheses: bool = True, also: Iterable[str] = ()) -> list[str]:
    """The `let` lines that a reader of this claim needs."""
    if claim.quoted:
        return []
    try:
        texts = (claim.text, *claim.context.hypotheses) if with_hypotheses else (claim.text,)
        return needed_lines(claim.context.lines, set(also).union(*map(names_in, texts)))[0]
    except InputError:
        return []


def definitions(claims: Sequence[ClaimRecord]) -> list[str]:
    """The definitions that these claims mention by name."""
    lines = ((claim, line) for claim in claims for line in declarations(claim, with_hypotheses=False) if "=" in line)
    return list(dict.fromkeys(line for claim, line in lines if declared_by(line) & names_in(claim.text)))


def figure(value: Figure | None) -> str:
    return value.decimal() if value else "–"


def remarks_on(row: Row) -> list[str]:
    """What a constant's row must say beyond its three figures."""
    others = [reading for reading in row.readings if reading is not row.printed]
    remarks = [f"{reading.claim.label or 'another reading'}: {reading.decimal()}" for reading in others]
    if row.stated:
        remarks.append(f"stated as {row.stated.decimal()}")
    if row.about.root.role == "reading":
        remarks.append(relation(row.about.root))
    if row.about is not row.about.root:
        further = further_hypotheses(row.about, row.about.root)
        given = f", given {' and '.join(further)}" if further else ""
        remarks.append(f"the figures are for its {'repair' if row.about.role == 'repair' else 'sharper form'}{given}")
    return remarks
