"""The declared dependencies are the packages that the source imports."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
OURS, OPTIONAL = {"certify", "theorems"}, {"distributed"}


def _imported():
    for path in (path for package in OURS for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_each_dependency_is_imported_and_has_a_lower_bound():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    owners, packages = packages_distributions(), set(_imported()) - sys.stdlib_module_names - OURS - OPTIONAL
    needed = {owners[package][0].lower().replace("_", "-") for package in packages}
    assert {re.fullmatch(r"([\w-]+)>=[\d.]+.*", line)[1] for line in declared} == needed
