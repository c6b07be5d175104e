"""The report as JSON. Apart from `seconds`, it depends on the modules, the seed and the depth alone."""

import math
from collections.abc import Sequence
from typing import Any

from certify import __version__
from certify.audit.constants import Figure, Row
from certify.audit.records import PROBES
from certify.audit.suite import Mistake
from certify.audit.verdicts import Audit, Audited, Judged
from certify.views import words


def report(audit: Audit) -> dict[str, Any]:
    return {
        "format": 1,
        "version": __version__,
        "seed": audit.seed,
        "deep": audit.deep,
        "counts": audit.counts,
        "results": [_result(audit, audited) for audited in audit.results],
        **constants(audit.constants),
        "axioms": audit.axioms,
        "false_alarm_rate": audit.false_alarm,
        **troubles(audit),
        "unread": _places(audit.unread),
        "without_claim": _places(audit.without_claim),
        "seconds": round(audit.seconds, 2),
    }


def _places(listed: Sequence[Mistake]) -> list[dict[str, Any]]:
    return [{"file": place.file, "line": place.line, "reason": text} for place, text in listed]


def troubles(audit: Audit) -> dict[str, Any]:
    return {
        "problems": [{"id": judged.claim.id, "message": judged.trouble} for judged in audit.problems],
        "mistakes": [{"file": place.file, "line": place.line, "message": text} for place, text in audit.mistakes],
    }


def _result(audit: Audit, audited: Audited) -> dict[str, Any]:
    result = audited.result
    return {
        "id": result.id,
        "title": result.title,
        "document": result.document or None,
        "printed_proof": audited.printed_proof,
        "claims": [claim(audit, audited, judged) for judged in audited.claims],
        "editorial": [{"line": line, "note": note} for line, note in result.editorials],
    }


def claim(audit: Audit, audited: Audited, judged: Judged) -> dict[str, Any]:
    declared, evidence = judged.claim, judged.evidence
    record: dict[str, Any] = {
        "id": declared.id,
        "role": declared.role,
        "document": declared.result.document or None,
        "line": declared.line,
        "where": declared.where or declared.result.title,
        "claim": declared.text if judged.settled.mistake else declared.wording,
        "given": [] if declared.quoted else list(declared.context.hypotheses),
        "let": words.declarations(declared),
        "mark": declared.mark._asdict() if declared.mark else None,
        "given_marks": [] if declared.quoted else [mark._asdict() for mark in declared.context.marks.values()],
        "verdict": judged.verdict,
        "examples": judged.examples,
        "axioms": judged.axioms,
        "cites": [cited.id for cited in judged.settled.cites],
        "witness": _witness(judged),
    }
    if declared.parent:
        record[{"repair": "repairs", "sharper": "sharpens", "reading": "reads"}.get(declared.role, "about")] = (
            declared.parent.id
        )
    if declared.fails and not declared.purpose:
        record["finding"] = {"kind": declared.fails.kind, "why": declared.fails.why, "mark": audited.labelled_by}
        if (cause := audited.cause(judged)) is not declared:
            record["follows"] = cause.id
        record["touches"] = [touched.id for touched in audit.touched_by(declared)]
    if evidence:
        slack = float(f"{evidence.slack:.6g}") if evidence.slack is not None and math.isfinite(evidence.slack) else None
        record["checker"] = {"method": evidence.method, "slack": slack, "figures": evidence.figures}
    if audited.weighs_hypotheses(judged):
        record["hypotheses"] = [
            {
                "hypothesis": text,
                "printed": mark.kind == "literal",
                "need": need,
                "witness": _witness(probe) if probe else None,
            }
            for text, mark, need, probe in audited.hypotheses(judged)
        ]
    optional = {
        "constant": judged.settled.constant,
        "evidence": [ratio._asdict() for ratio in judged.ratios],
        "reason": judged.reason,
        "note": declared.note,
        "suggested_repairs": judged.suggested,
        "source": judged.source,
        "remarks": [{"label": label, "text": text} for label, text in judged.remarks],
        "label": "" if declared.purpose in PROBES else declared.label,
        "problem": judged.trouble,
    }
    if judged.confirmed is not None:
        record["confirmed"] = judged.confirmed
    if audit.of_paper:
        record["file"] = declared.place.file
    return record | {key: value for key, value in optional.items() if value}


def _witness(judged: Judged) -> dict[str, Any] | None:
    if not (outcome := words.outcome(judged)):
        return judged.doubted_at
    sides = {"left": judged.sides.left, "right": judged.sides.right} if judged.sides else {}
    return words.witness_record(judged) | sides | {"reason": outcome}


def constants(rows: Sequence[Row]) -> dict[str, Any]:
    """Under `constants`, those that are pinned from both sides."""
    return {
        "constants": [_row(row) for row in rows if row.proved and row.lower],
        "one_sided_constants": [_row(row) for row in rows if not (row.proved and row.lower)],
    }


def _row(row: Row) -> dict[str, Any]:
    figures: dict[str, Figure | None] = {"printed": row.printed, "proved": row.proved, "lower": row.lower}
    return {
        "id": row.id,
        **{name: figure.exact if figure else None for name, figure in figures.items()},
        "sharp": row.sharp,
        "stated": row.stated.exact if row.stated else None,
        "readings": [{"label": reading.claim.label, "constant": reading.exact} for reading in row.readings],
        "about": row.about.id,
        "shown_by": {name: figure.claim.id for name, figure in figures.items() if figure},
    }
