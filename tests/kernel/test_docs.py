"""The pages on the kernel say what it does."""

import json
import re
import runpy
from pathlib import Path

from certify.kernel.proofs import _RULES
from certify.kernel.statement import Statement
from certify.kernel.vocabulary import functions

from .writing import verdict

DOCS = Path(__file__).parents[2] / "docs"


def read(name):
    return (DOCS / name).read_text(encoding="utf-8")


def test_the_table_of_axioms_is_current():
    current = runpy.run_path(str(DOCS / "axiom_table.py"))["facts"]() == read("facts.md")
    assert current, "run python docs/axiom_table.py"


def test_every_rule_and_function_is_described():
    assert all(f"`{rule}`" in read(page) for rule in _RULES for page in ("trust.md", "certificates.md"))
    assert set(functions()) - set(re.findall(r"\w+", read("notation.md"))) == set()


def test_the_example_certificates_are_accepted():
    examples = re.findall(r"```json\n(.*?)```", read("certificates.md"), re.DOTALL)
    assert [verdict(json.loads(example)) for example in examples] == ["proved", "refuted"]


def test_the_example_statement_is_read():
    command = read("notation.md").partition("\nproved")[0]
    let, given, (claim,) = (re.findall(rf'{key} "(.*?)"', command) for key in ("--let", "--given", "check"))
    assert Statement.read(claim, given, let).probabilistic
