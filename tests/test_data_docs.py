"""The examples on the pages about tables print what the pages say."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("page", ["fit.md", "design.md", "tables.md", "data_certificates.md"])
def test_the_examples_run_as_shown(page, run_certify, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    commands = re.findall(r"^\$ certify (.*)\n((?:(?!\$|```).*\n)*)", text, re.M)
    programs = re.findall(r"```python\n(.*?)```\s+```text\n(.*?)```", text, re.S)
    assert commands or programs
    for command, shown in commands:
        printed = " ".join(run_certify(*shlex.split(command)).out.split())
        assert [part for part in shown.split("...\n") if " ".join(part.split()) not in printed] == []
    for program, shown in programs:
        exec(program)
        assert capsys.readouterr().out == shown
