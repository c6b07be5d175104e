"""The one way in which certify writes a file. It replaces only what it wrote itself, and never leaves half a file."""

import json
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from certify.kernel.errors import InputError

MAX_CERTIFICATE_BYTES = 128 * 2**20  # the most that `verify` reads

FilePath = str | os.PathLike[str]


class Kind(NamedTuple):
    """A kind of output, which is known by how its text opens."""

    name: str
    opening: str
    most_bytes: int = sys.maxsize


_HEADING = r'\s*\{\s*"format":\s*\d+,\s*"kind":\s*'
CERTIFICATE = Kind("a certificate", _HEADING + '"(claim|fit|design)"', MAX_CERTIFICATE_BYTES)
STORED_CERTIFICATES = Kind("a module's stored certificates", _HEADING + '"claims"', MAX_CERTIFICATE_BYTES)
PAGE = Kind("a page", r'<!doctype html>.*<meta name="generator" content="certify ')
ERRATA = Kind("a list of errata", r"# Errata\s")
JUNIT = Kind("a JUnit report", r'(<\?xml[^>]*>\s*)?<testsuites name="certify"')


def check_outputs(*outputs: tuple[FilePath | None, Kind], inputs: Iterable[FilePath | None] = ()) -> None:
    """Refuse, before any work is done, what `write` would refuse, and an output that has another's file."""
    taken = {os.path.realpath(path) for path in inputs if path is not None}
    for path, kind in outputs:
        if path is not None:
            with _explained(path):
                target = os.path.realpath(path)
                if target in taken and (os.path.isfile(path) or not os.path.exists(path)):
                    raise InputError("that would overwrite the input or another output; each needs a file of its own")
                _existing(path, kind)
                taken.add(target)


def write(path: FilePath, text: str, kind: Kind, *, make_folder: bool = False) -> None:
    """Replace the file in one step, keeping its permissions. A pipe, a terminal or a device is written to."""
    data = text.encode(errors="backslashreplace")
    with _explained(path):
        if len(data) > kind.most_bytes:
            raise InputError(f"it would take {len(data) >> 20:,} MiB, and `verify` reads {kind.most_bytes >> 20} MiB")
        if make_folder:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
        old = _existing(path, kind)
        if old and (own := _own_stream(old)):
            sys.stdout.flush()
            with open(own, "wb", closefd=False) as stream:
                stream.write(data)
        elif old and not stat.S_ISREG(old.st_mode):
            Path(path).write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data, old)


def write_certificate(path: FilePath, certificate: Mapping[str, Any]) -> None:
    headed = {"format": certificate["format"], "kind": certificate.get("kind", "claim"), **certificate}
    write(path, json.dumps(headed, ensure_ascii=False, separators=(",", ":")) + "\n", CERTIFICATE)


def remove(path: FilePath, kind: Kind) -> None:
    """Delete the file if there is one, under the same conditions on which it would be replaced."""
    with _explained(path):
        if os.path.isfile(path):
            _existing(path, kind)
            os.unlink(path)


@contextmanager
def _explained(path: FilePath) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except (OSError, ValueError) as error:
        name = os.fspath(path)
        shown = name if len(name) <= 300 else f"{name[:60]}…{name[-60:]}"
        raise InputError(f"cannot write {shown}: {getattr(error, 'strerror', None) or error}") from None


def _existing(path: FilePath, kind: Kind) -> os.stat_result | None:
    """What is at the path now, if anything. Raises unless an output of this kind may go there."""
    try:
        found = os.stat(path)
    except FileNotFoundError:
        folder = os.path.dirname(os.path.realpath(path))
        if not os.path.isdir(folder):
            raise InputError(f"there is no folder {Path(path).parent}") from None
        if not os.access(folder, os.W_OK):
            raise InputError("its folder is read-only") from None
        return None
    if stat.S_ISDIR(found.st_mode) or stat.S_ISBLK(found.st_mode):
        raise InputError(f"it is a {'folder' if stat.S_ISDIR(found.st_mode) else 'disk'}")
    if stat.S_ISREG(found.st_mode) and not _own_stream(found):
        if not (found.st_mode & 0o222 and os.access(path, os.W_OK)):  # root has access whatever the mode says
            raise InputError("it is read-only")
        with open(path, encoding="utf-8-sig", errors="replace") as stream:
            opening = stream.read(2000)
        if opening.strip() and not re.match(kind.opening, opening, re.DOTALL):
            raise InputError(f"it exists, and is not {kind.name} that certify wrote; delete it or choose another name")
    return found


def _own_stream(found: os.stat_result) -> int | None:
    """Standard output or error, if it is this file. To replace it would lose all else that is printed."""
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samestat(found, os.fstat(descriptor)):
                return descriptor
    return None


def _replace(target: Path, data: bytes, old: os.stat_result | None) -> None:
    draft = target.with_name(f".{os.urandom(4).hex()}.tmp")
    try:
        draft.touch(0o600 if old else 0o666, exist_ok=False)
        draft.write_bytes(data)
        if old:
            with suppress(OSError, AttributeError):  # not every user may, and Windows has no owners
                os.chown(draft, -1, old.st_gid)
                os.chown(draft, old.st_uid, -1)
            draft.chmod(stat.S_IMODE(old.st_mode))
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()
