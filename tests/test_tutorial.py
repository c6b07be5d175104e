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
    for command, expected in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text.replace("\\\n", ""), re.MULTILINE):
        program, *arguments = shlex.split(command)
        if program == "echo":
            code, out = 0, f"{codes.pop()}\n"
        elif program == "pytest":
            ran = subprocess.run([sys.executable, "-m", "pytest", *arguments], capture_output=True, text=True)
            code, out = ran.returncode, ran.stdout
        else:
            code, out, _ = run_certify(*arguments)
        expected, out = (re.sub(" +$", "", text, flags=re.MULTILINE) for text in (expected, out))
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
    for name in ("example.csv", "paper.tex"):
        shutil.copy(DOCS.parent / "examples" / name, tmp_path / "examples")
    assert [run_console(text, run_certify) for _, text in blocks("../README.md")] == [[1, 0, 0], [1, 0], [0, 0]]


def test_the_readme_lists_every_page():
    table = (DOCS.parent / "README.md").read_text(encoding="utf-8").partition("## Manual")[2]
    assert set(re.findall(r"docs/(\w+\.md)", table)) == {page.name for page in DOCS.glob("*.md")}


@pytest.mark.parametrize(
    ("page", "codes"),
    [("notation.md", [0, 1]), ("trust.md", [0, 0]), ("certificates.md", [0, 0]), ("facts.md", [0])],
)
def test_the_examples_on_the_kernel(page, codes, tmp_path, monkeypatch, run_certify):
    monkeypatch.chdir(tmp_path)
    assert [code for _, text in blocks(page) for code in run_console(text, run_certify)] == codes


def test_the_examples_of_latex(monkeypatch, run_certify):
    monkeypatch.chdir(DOCS.parent)
    assert [run_console(text, run_certify) for _, text in blocks("latex.md")] == [[1], [0]]


def test_the_examples_of_check(run_certify):
    codes = [run_console(text, run_certify) for language, text in blocks("check.md") if language == "console"]
    assert codes[:5] == [[0], [1], [1], [0], [0]]


@pytest.mark.parametrize("page", [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./-]+\.(?:md|png))[)#]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_page_on_modules(tmp_path, monkeypatch, run_certify):
    monkeypatch.chdir(tmp_path)
    (_, module), (_, session) = blocks("modules.md")
    Path("mean.py").write_text(module, encoding="utf-8")
    assert run_console(session, run_certify) == [0, 0]
    Path("mean.py").write_text(module.replace(', proof=[use("cauchy")]', ""), encoding="utf-8")
    Path("proofs").mkdir()
    proofs = re.search(r"```\n(from certify .*?)```", (DOCS / "modules.md").read_text(encoding="utf-8"), re.DOTALL)
    Path("proofs/mean.py").write_text(proofs[1], encoding="utf-8")
    assert run_certify("constants", "mean.py", "--json").json["constants"][0]["sharp"]


def test_the_page_on_the_report(run_certify):
    assert [code for _, text in blocks("report.md") for code in run_console(text, run_certify)] == [0, 0, 0]


def test_the_first_outline(tmp_path, monkeypatch, run_certify):
    monkeypatch.chdir(tmp_path)
    (_, module), (_, session), *_ = blocks("outlines.md")
    Path("rate.py").write_text(module, encoding="utf-8")
    assert run_console(session, run_certify) == [0]
