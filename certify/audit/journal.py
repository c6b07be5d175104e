"""The finished tasks of a deep run, kept until the whole run is done so that it can be resumed."""

import json
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import click

import certify
from certify import files
from certify.kernel.errors import InputError


class Journal:
    """A task must be plain data, since what it prints as is its key."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or Path(click.get_app_dir("certify")) / "deep"
        self.resumed = 0
        self.failure = ""  # why work could not be kept; the run goes on without that
        self._used: list[Path] = []

    def _path(self, task: object) -> Path:
        self._used.append(self.folder / f"{sha256(f'{_software()}{task!r}'.encode()).hexdigest()[:32]}.json")
        return self._used[-1]

    def read(self, task: object) -> Any:
        try:
            kept = json.loads(self._path(task).read_bytes())
        except (OSError, ValueError):
            return None
        self.resumed += 1
        return kept

    def write(self, task: object, found: Any) -> None:
        try:
            files.write(self._path(task), json.dumps(found), files.Kind("a task", opening=""), make_folder=True)
        except InputError as error:
            self.failure = f"No work could be kept in {self.folder} for resuming: {str(error).rpartition(': ')[2]}."

    def clear(self) -> None:
        for path in self._used:
            with suppress(OSError):
                path.unlink()


@cache
def _software() -> str:
    """Work done by other code, another Python or other libraries is not resumed."""
    from importlib.metadata import distributions

    sources = sorted(Path(certify.__file__).parent.rglob("*.py"))
    versions = sorted(f"{installed.name} {installed.version}" for installed in distributions())
    return sha256(b"".join(map(Path.read_bytes, sources)) + f"{sys.version}{versions}".encode()).hexdigest()
