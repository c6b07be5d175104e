"""The errata, ready to send to an author, and the table of constants."""

import re
from html import escape

from certify.audit.marks import LITERAL, Mark
from certify.audit.verdicts import Audit, Hypothesis, Judged, tally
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
    lines = ["# Errata", "", *(f"- {_text(document)}" for document in words.documents(audit))]
    lines += [""] * bool(lines[-1])
    if audit.findings:
        opening = f"{words.causes(audit)}: {words.listed_counts(tally(audit.findings))}."
        lines += [f"{opening} {words.labelling(audit)} `certify explain ID` shows each in full.", ""]
    else:
        lines += ["No claim was found to fail.", ""]
    troubled = [judged for judged in audit.problems if not (audit.of_paper and judged.is_finding)]
    lines += [f"- The audit itself fails at {_code(j.claim.id)}: {_text(j.trouble)}" for j in troubled]
    lines += [
        f"- A {'comment' if audit.of_paper else 'module'} has a mistake: {_text(str(mistake))}"
        for mistake in audit.mistakes
    ]
    lines += [""] * bool(lines[-1])
    for title, of_statements in (("False statements", True), ("Lines of proofs, and remarks", False)):
        groups = [group for group in audit.errata if (group[0].claim.role == "statement") == of_statements]
        lines += [f"## {title}", ""] * bool(groups)
        for cause, following in groups:
            lines += _finding(audit, cause, "###")
            lines += [line for judged in following for line in _finding(audit, judged, "####")]
    notes = [(audited.result, *note) for audited in audit.results for note in audited.result.editorials]
    listed = {
        "Editorial notes": [
            f"{words.short_name(result)}{f', line {line}' * bool(line)}: {note}" for result, line, note in notes
        ],
        "Open for want of a hypothesis": [
            f"{judged.claim.place}: {judged.claim.text}. "
            + " ".join(f"{label}: {text}." for label, text in judged.remarks)
            for judged in audit.claims
            if judged.doubted_at
        ],
        "Not read": list(map(str, audit.unread)),
    }
    for title, items in listed.items():
        lines += [f"## {title}", "", *(f"- {_text(item)}" for item in items), ""] * bool(items)
    return "\n".join(lines)


def _finding(audit: Audit, judged: Judged, level: str) -> list[str]:
    claim, audited = judged.claim, audit.of(judged.claim)
    shown = [claim, *(repair.claim for repair in audited.repairs(judged))]
    values = words.values(judged)
    mentioned = {name for value in values for name in re.findall(r"\w+", value.partition("=")[2])}
    lines = dict.fromkeys(line for one in shown for line in words.declarations(one, also=mentioned))
    rows = [
        ("Place", _text(words.place(claim))),
        ("Source", _code(judged.source) if judged.source else ""),
        (words.mark_name(claim.mark).capitalize(), _code(claim.text)),
        ("Note", _text(claim.mark.note) if claim.mark else ""),
        ("Given", ", ".join(_given(text, mark) for text, mark in claim.context.marks.items())),
        ("Why", _text(claim.fails.why) if claim.fails else ""),
        ("Follows from", "" if (cause := audited.cause(judged)) is claim else _code(cause.id)),
        ("Counterexample", "; ".join([*words.laws(judged), ", ".join(map(_code, values))])),
        ("It gives", _text(words.outcome(judged))),
        *(("Evidence", _text(line)) for line in words.ratios(judged)),
        *(
            (f"Repair, {'proved' if repair.verdict == 'proved' else 'not proved'}", _repair(repair))
            for repair in audited.repairs(judged)
        ),
        ("Where", ", ".join(_code(line) for line in lines if "=" in line)),
        *(("Suggested repair, proved", _code(words.suggestion(judged, repair))) for repair in judged.suggested),
        *(("Second reading", f"{_text(j.claim.label)}: {j.verdict}") for j in audited.children(judged, "reading")),
        *((_text(label), _text(text)) for label, text in judged.remarks),
        ("Touches", ", ".join(_code(one.id) for one in words.touched(audit, claim)) or words.untouched(audit)),
    ]
    heading = (
        f"{level} {_text(words.short_name(claim.result))}, {_code(claim.id)}: {judged.verdict}, {words.kind(judged)}"
    )
    return [heading, "", *(f"- **{label}:** {text}" for label, text in rows if text), ""]


def _given(text: str, mark: Mark) -> str:
    return _code(text) + f" ({_text(words.marked(mark))})" * (mark != LITERAL)


def _repair(repair: Judged) -> str:
    further = words.further_hypotheses(repair.claim, repair.claim.parent or repair.claim)
    constant = f", with the constant {_code(repair.settled.constant)}" if repair.settled.constant else ""
    return _code(repair.claim.text) + constant + (f", given {' and '.join(map(_code, further))}" if further else "")


def _hypothesis(one: Hypothesis) -> str:
    only_to_define = one.shown_by and one.shown_by.verdict == "ill-formed"
    mark = f" ({one.mark.kind})" * (one.mark.kind != "literal")
    return _code(one.text) + mark + (" (to be defined)" if only_to_define else "")


def constants(audit: Audit) -> str:
    lines = ["# Constants", "", f"Each multiplies the rate as its statement prints it. {words.CONSTANTS}", ""]
    lines += ["| bound | stated | printed | proved | lower | stated or printed ÷ proved | proved ÷ lower | remarks |"]
    lines += ["|---|--:|--:|--:|--:|--:|--:|---|"]
    for row in audit.constants:
        cells = [_code(row.id), *map(words.figure, (row.stated, row.printed, row.proved, row.lower))]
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
