"""The errata, ready to send to an author, and the table of constants."""

import re
from html import escape

from certify.audit.verdicts import Audit, Audited, Hypothesis, Judged, tally
from certify.views import words
from certify.views.display import safe


def _text(text: str) -> str:
    """Never a link, a tag, emphasis or a new block."""
    line = safe(" ".join(text.split()))
    line = re.sub(r"<(?![ =~])|^>", lambda sign: escape(sign[0]), line.replace("&", "&amp;"))
    return re.sub(r"[\\`*_\[\]|#~$!]|(?<=\w):(?=//)", r"\\\g<0>", line)


def _code(text: str) -> str:
    line = safe(" ".join(text.split()))
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if len(fence) > 1 else f"`{line}`"


def errata(audit: Audit) -> str:
    findings = [judged for audited in audit.results for judged in audited.findings]
    lines = ["# Errata", ""]
    if findings:
        opening = f"{words.counted(len(findings), 'finding')}: {words.listed_counts(tally(findings))}."
        lines += [f"{opening} {words.labelling(audit)} `certify explain ID` shows each in full.", ""]
    else:
        lines += ["No claim was found to fail.", ""]
    lines += [f"- The audit itself fails at {_code(j.claim.id)}: {_text(j.trouble)}" for j in audit.problems]
    lines += [f"- A module has a mistake: {_text(str(mistake))}" for mistake in audit.mistakes]
    lines += [""] * bool(lines[-1])
    for audited in sorted(audit.results, key=lambda audited: audited.urgency):
        if audited.findings or audited.result.editorials:
            lines += [f"## {_text(audited.result.title)} ({_code(audited.result.id)})", ""]
        for judged in audited.findings:
            lines += _finding(audited, judged)
        if notes := audited.result.editorials:
            lines += ["### Editorial notes", ""]
            lines += [*(f"- {f'Line {line}' if line else 'Throughout'}: {_text(note)}" for line, note in notes), ""]
    return "\n".join(lines)


def _finding(audited: Audited, judged: Judged) -> list[str]:
    claim = judged.claim
    shown = [claim, *(repair.claim for repair in audited.repairs(judged))]
    lines = dict.fromkeys(line for one in shown for line in words.declarations(one, with_hypotheses=False))
    definitions = [line for line in lines if "=" in line]
    rows = [
        ("Place", _text(words.place(claim))),
        (words.mark_name(claim.mark).capitalize(), _code(claim.text)),
        ("Note", _text(claim.mark.note) if claim.mark else ""),
        *(("Given", f"{_code(text)} ({_text(words.marked(mark))})") for text, mark in words.departures(claim)),
        ("Follows from", "" if (cause := audited.cause(judged)) is claim else _code(cause.id)),
        ("Where", ", ".join(map(_code, definitions))),
        ("Why", _text(claim.fails.why) if claim.fails else ""),
        ("Counterexample", ", ".join(map(_code, words.assignments(words.witness_record(judged))))),
        ("It gives", _text(words.outcome(judged))),
        *(("Evidence", _text(line)) for line in words.ratios(judged)),
        *(
            (f"Repair, {'proved' if repair.verdict == 'proved' else 'not proved'}", _repair(repair))
            for repair in audited.repairs(judged)
        ),
    ]
    heading = f"### {_code(claim.id)}: {judged.verdict}, {words.kind(judged)}"
    return [heading, "", *(f"- **{label}:** {text}" for label, text in rows if text), ""]


def _repair(repair: Judged) -> str:
    further = words.further_hypotheses(repair.claim, repair.claim.parent or repair.claim)
    constant = f", with the constant {_code(repair.settled.constant)}" if repair.settled.constant else ""
    return _code(repair.claim.text) + constant + (f", given {' and '.join(map(_code, further))}" if further else "")


def _hypothesis(one: Hypothesis) -> str:
    only_to_define = one.shown_by and one.shown_by.verdict == "ill-formed"
    return _code(one.text) + (" (to be defined)" if only_to_define else "")


def constants(audit: Audit) -> str:
    lines = ["# Constants", "", f"Each multiplies the rate as its statement prints it. {words.CONSTANTS}", ""]
    lines += ["| bound | printed | proved | lower | printed ÷ proved | proved ÷ lower | remarks |"]
    lines += ["|---|--:|--:|--:|--:|--:|---|"]
    for row in audit.constants:
        cells = [_code(row.id), *map(words.figure, (row.printed, row.proved, row.lower))]
        remarks = "; ".join(["sharp"] * row.sharp + words.remarks_on(row))
        lines.append(f"| {' | '.join([*cells, words.times(row.looseness), words.times(row.gap), _text(remarks)])} |")
    weighed = [(a, j) for a in audit.results for j in a.claims if a.weighs_hypotheses(j) and a.hypotheses(j)]
    if weighed:
        opening = "A hypothesis is needed if there is a counterexample without it, and not needed if there is a proof."
        lines += [
            "",
            "## Hypotheses",
            "",
            opening,
            "",
            "| claim | needed | not needed | not known |",
            "|---|---|---|---|",
        ]
    for audited, judged in weighed:
        cells = [
            ", ".join(_hypothesis(one) for one in audited.hypotheses(judged) if one.need == need).replace("|", "\\|")
            for need in ("needed", "not needed", "not known")
        ]
        lines.append(f"| {' | '.join([_code(judged.claim.id), *cells])} |")
    return "\n".join([*lines, ""])
