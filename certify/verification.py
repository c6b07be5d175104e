"""Re-checking certificate files. This loads the kernel and the stored certificates, and nothing that searches."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn

from certify.kernel import fields
from certify.kernel.certificates import FORMAT, Certificate, Library
from certify.kernel.errors import InputError, Rejected

MAX_BYTES = 128 * 2**20
_PACKAGE = Path(__file__).parent
STORED = (_PACKAGE / "search" / "library" / "certificates", _PACKAGE.parent / "theorems" / "certificates")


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


def verify(paths: Sequence[Path] = ()) -> Iterator[Verified]:
    """Check each certificate in these files and folders, or with none, those that come with the package."""
    contents: dict[Path, dict[str, Any] | Rejected] = {}
    for path in _files(paths) or _stored_files():
        try:
            contents[path] = read_file(path)
        except Rejected as error:
            contents[path] = error
    listed = [one for content in contents.values() if isinstance(content, dict) for one in content.values()]
    library = Library(listed, _stored if paths else tuple)
    for path, content in contents.items():
        if isinstance(content, Rejected):
            yield Verified(path, failure=str(content))
            continue
        for name, certificate in content.items():
            try:
                yield Verified(path, name, _statement(certificate, library))
            except Rejected as error:
                yield Verified(path, name, failure=str(error) or "the kernel rejects it")
            except (ArithmeticError, MemoryError, RecursionError) as error:
                yield Verified(path, name, failure=f"it is beyond what the kernel can compute ({type(error).__name__})")
