"""Fixtures for the tests that audit modules of their own."""

import json
import textwrap
from typing import NamedTuple

import pytest


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def claims(self):
        return {claim["id"]: claim for result in self.json["results"] for claim in result["claims"]}


@pytest.fixture
def run_certify(monkeypatch, capsys):
    """Run the command line in this process, 80 columns wide."""
    from certify.cli import main

    def run(*arguments):
        monkeypatch.setenv("COLUMNS", "80")
        monkeypatch.setattr("sys.argv", ["certify", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        return Ran(exit.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def write_module(tmp_path, monkeypatch):
    """Write NAME.py in an empty working directory. Its body starts on line 3, after the declaration of `result`."""
    monkeypatch.chdir(tmp_path)

    def write(name, body, settings=""):
        imports = "from certify import *\n"
        path = tmp_path / f"{name}.py"
        path.write_text(f"{imports}result = Result({name!r}, 'A title', {settings})\n{textwrap.dedent(body).strip()}\n")
        return path

    return write
