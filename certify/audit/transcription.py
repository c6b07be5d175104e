"""Setting a document's own lines beside the claims that transcribe them."""

from collections.abc import Sequence
from pathlib import Path

from certify.audit.marks import LITERAL
from certify.audit.verdicts import Audit, Judged
from certify.kernel.errors import InputError
from certify.latex.confirming import Transcribed


def read_sources(paths: Sequence[Path]) -> dict[Path, Transcribed]:
    return {path: Transcribed(path) for path in paths}


def compare_with_sources(audit: Audit, sources: dict[Path, Transcribed]) -> None:
    """A file is the text of the document that has its name. One file and one document belong together in any case."""
    documents = {audited.result.document for audited in audit.results}
    for path, text in sources.items():
        own = documents & {path.name, path.stem} or (documents if len(documents) == len(sources) == 1 else set())
        for judged in audit.claims:
            if judged.claim.result.document in own and judged.claim.line and judged.claim.mark:
                _compare(judged, text, judged.claim.line)
    if sources and audit.claims and not any(judged.source for judged in audit.claims):
        names = ", ".join(sorted(filter(None, documents))) or "none"
        raise InputError(f"no claim stands in a file given with --source: name it after its document ({names})")


def _compare(judged: Judged, text: Transcribed, line: int) -> None:
    judged.source = text.line(line)
    if judged.claim.mark and judged.claim.mark.kind == LITERAL.kind:
        try:
            judged.confirmed, remark = text.compare(judged.claim.statement, line)
        except InputError:
            judged.confirmed, remark = False, "the claim is ill-formed, so there is no term to compare"
        verdict = "confirms that the claim says this" if judged.confirmed else "does not confirm the claim"
        judged.remarks.append(("Reader", verdict + f": {remark}" * bool(remark)))
