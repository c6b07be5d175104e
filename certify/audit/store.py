"""A result's stored certificates: one JSON file in `certificates/` beside its module, with one claim a line."""

import json
from collections.abc import Mapping
from pathlib import Path

from certify import files
from certify.audit.records import ResultRecord
from certify.kernel.certificates import FORMAT, Certificate
from certify.kernel.errors import Rejected
from certify.kernel.fields import field


def path_of(result: ResultRecord) -> Path:
    return result.folder / "certificates" / f"{result.name}.json"


def compact(certificate: Certificate) -> str:
    return json.dumps(certificate, ensure_ascii=False, separators=(",", ":"))


def read(result: ResultRecord) -> dict[str, Certificate]:
    """The certificates by claim id, none of them checked yet. Raises Rejected for a damaged file."""
    path = path_of(result)
    try:
        listed = field(json.loads(path.read_bytes()), "certificates", dict)
        return {name: field(listed, name, dict) for name in listed}
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, RecursionError, Rejected) as error:
        raise Rejected(f"{path.parent.name}/{path.name} is damaged: {error}") from None


def update(result: ResultRecord, changes: Mapping[str, Certificate | None]) -> None:
    """Replace or remove these certificates, and drop those of claims that no longer exist."""
    try:
        merged = read(result) | dict(changes)
    except Rejected:
        merged = dict(changes)
    lines = [
        f'"{claim.stored_id}":{compact(kept)}'
        for claim in result.claims.values()
        if (kept := merged.get(claim.stored_id))
    ]
    text = f'{{"format":{FORMAT},"kind":"claims","certificates":{{\n' + ",\n".join(lines) + "\n}}\n"
    path = path_of(result)
    if not lines:
        files.remove(path, files.STORED_CERTIFICATES)
    elif not _holds(path, text):
        files.write(path, text, files.STORED_CERTIFICATES, make_folder=True)


def _holds(path: Path, text: str) -> bool:
    """A current file is left alone, so that a read-only suite can be refreshed."""
    try:
        return path.read_bytes() == text.encode()
    except OSError:
        return False
