"""A result's stored certificates: one JSON file in `certificates/` beside its module, with one claim a line."""

import json
from collections.abc import Mapping
from pathlib import Path

from certify.audit.results import Result
from certify.files import write_atomically
from certify.kernel.certificates import FORMAT, Certificate
from certify.kernel.errors import InputError, Rejected
from certify.kernel.fields import field


def path_of(result: Result) -> Path:
    return Path(result.place.file).parent / "certificates" / f"{result.id}.json"


def compact(certificate: Certificate) -> str:
    return json.dumps(certificate, ensure_ascii=False, separators=(",", ":"))


def read(result: Result) -> dict[str, Certificate]:
    """The certificates by claim id, none of them checked yet. Raises Rejected for a damaged file."""
    path = path_of(result)
    try:
        listed = field(json.loads(path.read_bytes()), "certificates", dict)
        return {name: field(listed, name, dict) for name in listed}
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, RecursionError, Rejected) as error:
        raise Rejected(f"{path.parent.name}/{path.name} is damaged: {error}") from None


def update(result: Result, changes: Mapping[str, Certificate | None]) -> None:
    """Replace or remove these certificates, and drop those of claims that no longer exist."""
    try:
        merged = read(result) | dict(changes)
    except Rejected:
        merged = dict(changes)
    lines = [f'"{claim.id}":{compact(kept)}' for claim in result.claims.values() if (kept := merged.get(claim.id))]
    text = f'{{"format":{FORMAT},"kind":"claims","certificates":{{\n' + ",\n".join(lines) + "\n}}\n"
    path = path_of(result)
    try:
        if not lines:
            path.unlink(missing_ok=True)
        elif not path.exists() or path.read_bytes() != text.encode():
            path.parent.mkdir(exist_ok=True)
            write_atomically(path, text)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
