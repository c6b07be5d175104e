"""The tutorial and the page on modules, followed as a reader would."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"


def blocks(page):
    return re.findall(r"```(python|console)\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_tutorial(tmp_path, monkeypatch, run_certify):
    monkeypatch.chdir(tmp_path)
    module, code, commands = tmp_path / "errors.py", 0, 0
    for language, text in blocks("tutorial.md"):
        if language == "python":
            source = module.read_text()
            module.write_text((re.sub(r"\ndraft = .*", "", source) if text.startswith("draft") else source) + text)
            continue
        for command, expected in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
            program, *arguments = shlex.split(command)
            assert program == "echo" or code == 0, f"the command before `{command}` failed"
            if program == "echo":
                code, out = 0, f"{code}\n"
            elif program == "pytest":
                ran = subprocess.run([sys.executable, "-m", "pytest", *arguments], capture_output=True, text=True)
                code, out = ran.returncode, ran.stdout
            else:
                code, out, _ = run_certify(*arguments)
            pattern = re.escape(expected).replace("\\.\\.\\.\\\n", ".*")
            assert re.fullmatch(pattern, out, re.DOTALL), f"{command}\n{out}"
            commands += 1
    assert (code, commands >= 10) == (0, True)


def test_the_example_of_a_module(tmp_path, run_certify):
    (tmp_path / "example.py").write_text(blocks("modules.md")[0][1], encoding="utf-8")
    ran = run_certify("report", tmp_path, "--json")
    assert (ran.code, [claim["verdict"] for claim in ran.claims.values()]) == (0, ["proved", "refuted", "proved"])
