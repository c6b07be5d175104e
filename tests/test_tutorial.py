"""The README, the tutorial and the page on modules, followed as a reader would."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parent.parent / "docs"


def blocks(page):
    return re.findall(r"```(python|console)\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def run_console(text, run_certify):
    """Run each `$` line and compare its output, where `...` stands for any lines. Returns the exit codes."""
    codes = []
    for command, expected in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
        program, *arguments = shlex.split(command)
        if program == "echo":
            code, out = 0, f"{codes.pop()}\n"
        elif program == "pytest":
            ran = subprocess.run([sys.executable, "-m", "pytest", *arguments], capture_output=True, text=True)
            code, out = ran.returncode, ran.stdout
        else:
            code, out, _ = run_certify(*arguments)
        pattern = re.escape(expected).replace("\\.\\.\\.\\\n", ".*")
        assert re.fullmatch(pattern, re.sub(r" +\n", "\n", out), re.DOTALL), f"{command}\n{out}"
        codes.append(code)
    return codes


def test_the_tutorial(tmp_path, monkeypatch, run_certify):
    monkeypatch.chdir(tmp_path)
    module, codes = tmp_path / "errors.py", []
    for language, text in blocks("tutorial.md"):
        if language == "python":
            source = module.read_text()
            module.write_text((re.sub(r"\ndraft = .*", "", source) if text.startswith("draft") else source) + text)
        else:
            codes += run_console(text, run_certify)
    assert len(codes) >= 8
    assert set(codes) == {0}


def test_the_commands_of_the_readme(tmp_path, monkeypatch, run_certify):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").mkdir()
    shutil.copy(DOCS.parent / "examples" / "example.csv", tmp_path / "examples")
    ((_, text),) = blocks("../README.md")
    assert run_console(text, run_certify) == [0, 0, 1, 0, 0, 0, 0]


def test_the_examples_of_check(run_certify):
    codes = [run_console(text, run_certify) for language, text in blocks("check.md") if language == "console"]
    assert codes[:5] == [[0], [1], [1], [0], [0]]


@pytest.mark.parametrize("page", [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./-]+\.(?:md|png))[)#]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_example_of_a_module(tmp_path, run_certify):
    (tmp_path / "example.py").write_text(blocks("modules.md")[0][1], encoding="utf-8")
    ran = run_certify("report", tmp_path, "--json")
    assert (ran.code, [claim["verdict"] for claim in ran.claims.values()]) == (0, ["proved", "refuted", "proved"])
