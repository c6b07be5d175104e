"""Re-checking certificate files. This loads the kernel and the stored certificates, and nothing that searches."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Any, NoReturn

from certify.files import MAX_CERTIFICATE_BYTES as MAX_BYTES
from certify.kernel import fields
from certify.kernel.certificates import FORMAT, Certificate, Library
from certify.kernel.errors import InputError, Rejected
from certify.workers import Workers

_FILES_PER_PROCESS = 10  # fewer are not worth starting one for
_PACKAGE = Path(__file__).parent
STORED = (_PACKAGE / "prove" / "library" / "certificates", _PACKAGE.parent / "theorems" / "certificates")


@dataclass
class Verified:
    """One certificate, or a file that could not be read."""

    file: Path
    name: str = ""  # within a file that holds several
    statement: dict[str, Any] = field(default_factory=dict)  # what was accepted
    failure: str = ""

    def to_json(self) -> dict[str, Any]:
        outcome = {"reason": self.failure} if self.failure else self.statement
        return {"file": str(self.file), "id": self.name or None, "accepted": not self.failure, **outcome}


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Readers differ on which of two equal keys counts, so a file could show one statement and prove another."""
    record = dict(pairs)
    if len(record) < len(pairs):
        seen: set[str] = set()
        repeated = next(key for key, _ in pairs if key in seen or seen.add(key))  # type: ignore[func-returns-value]
        raise ValueError(f"the key {repeated[:40]!r} stands twice in one object")
    return record


def _no_constant(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a number")


def strict_json(data: str | bytes) -> Any:
    """Raises ValueError for what is not JSON, or has a repeated key."""
    try:
        return json.loads(data, object_pairs_hook=_unique, parse_constant=_no_constant)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def read_file(path: Path) -> dict[str, Any]:
    """The certificates in a file by name, unchecked. A file with a single one gives it the empty name."""
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1) if path.stat().st_size <= MAX_BYTES else None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if data is None or len(data) > MAX_BYTES:
        raise Rejected(f"the file is larger than {MAX_BYTES // 2**20} MiB")
    try:
        content = fields.typed(strict_json(data), dict, "a certificate")
    except ValueError as error:
        raise Rejected(f"the file is truncated or damaged: {error}") from None
    if content.get("kind") != "claims":
        return {"": content}
    if fields.field(content, "format", int) != FORMAT:
        raise Rejected(f"this release reads format {FORMAT}, not {content['format']}")
    if not fields.field(content, "certificates", dict):
        raise Rejected("the file holds no certificate")
    return fields.field(content, "certificates", dict)


def _files(paths: Sequence[Path]) -> list[Path]:
    found = []
    for path in paths:
        inside = sorted(file for file in path.rglob("*.json") if file.is_file()) if path.is_dir() else [path]
        if not inside:
            raise InputError(f"there is no .json file in {path}")
        found += inside
    return list(dict.fromkeys(found))


def _stored_files() -> list[Path]:
    return [file for folder in STORED for file in sorted(folder.glob("*.json"))]


def _stored() -> Iterator[Certificate]:
    for path in _stored_files():
        with suppress(Rejected):  # whatever needs a lemma from a damaged file is then rejected for want of it
            yield from read_file(path).values()


def _statement(certificate: Any, library: Library) -> dict[str, Any]:
    kind = fields.field(certificate, "kind", str, "claim")
    if kind == "fit":
        from certify.kernel.optimality import check_fit

        return {"kind": kind, "statement": check_fit(certificate)}
    if kind == "design":
        from certify.kernel.spectrum import check_design

        return {"kind": kind, "statement": check_design(certificate)}
    if kind != "claim":
        raise Rejected(f"there is no kind of certificate called {kind[:40]!r}")
    checked = library.check(certificate)
    return {
        "kind": kind,
        "verdict": checked.verdict,
        "claim": certificate["claim"],
        "given": certificate.get("given", []),
        "let": certificate.get("let", []),
        "constant": certificate.get("constant") if checked.statement and checked.statement.constant else None,
        "axioms": sorted(checked.axioms),
    }


def verify(paths: Sequence[Path] = (), jobs: int | None = 1) -> list[Verified]:
    """Check each certificate in these files and folders, or with none, those that come with the package.

    Many files are shared among `jobs` processes; None means every core.
    """
    files = _files(paths) or _stored_files()
    count = min(jobs or os.cpu_count() or 1, 1 + len(files) // _FILES_PER_PROCESS)
    with Workers(count, alone_seconds=0) as workers:
        tasks = [(files, share, bool(paths)) for share in _shares(files, count)]
        found = [one for _, share in workers.run(_checked_share, tasks) for one in share]
    order = {file: at for at, file in enumerate(files)}
    return sorted(found, key=lambda one: order[one.file])


def _shares(files: list[Path], count: int) -> list[list[Path]]:
    """Runs of about equal size. Neighbours stay together, since they tend to cite the same lemmas."""
    ends = list(accumulate(file.stat().st_size if file.is_file() else 0 for file in files))
    return [[f for f, end in zip(files, ends, strict=True) if end * count // (ends[-1] + 1) == k] for k in range(count)]


def _checked_share(task: tuple[list[Path], list[Path], bool]) -> list[Verified]:
    """Every file may supply a lemma, though only the share is reported on."""
    files, share, with_stored = task
    contents: dict[Path, dict[str, Any] | Rejected] = {}
    for path in files:
        try:
            contents[path] = read_file(path)
        except Rejected as error:
            contents[path] = error
    listed = [one for content in contents.values() if isinstance(content, dict) for one in content.values()]
    library = Library(listed, _stored if with_stored else tuple)
    return [one for path in share for one in _checked_file(path, contents[path], library)]


def _checked_file(path: Path, content: dict[str, Any] | Rejected, library: Library) -> Iterator[Verified]:
    if isinstance(content, Rejected):
        yield Verified(path, failure=str(content))
        return
    for name, certificate in content.items():
        try:
            yield Verified(path, name, _statement(certificate, library))
        except Rejected as error:
            yield Verified(path, name, failure=str(error) or "the kernel rejects it")
        except (ArithmeticError, MemoryError, RecursionError) as error:
            yield Verified(path, name, failure=f"it is beyond what the kernel can compute ({type(error).__name__})")
