"""Which files are theorem modules. The convention is read off a file's syntax, so that no other script is ever run."""

import ast
import warnings
from pathlib import Path


def declared_results(file: Path) -> list[str]:
    """The ids in the file's top-level assignments `name = Result(id, ...)`. "" stands for one that cannot be read."""
    if file.suffix != ".py" or file.name.startswith(("_", ".", "test_", "conftest.")) or file.stem.endswith("_test"):
        return []
    source = file.read_bytes()
    if b"Result" not in source:
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(source).body
    except (SyntaxError, ValueError):  # importing it will say where the mistake is
        return [""]
    assigned = (line.value for line in body if isinstance(line, ast.Assign | ast.AnnAssign))
    calls = [value for value in assigned if isinstance(value, ast.Call)]
    return [_id_in(call) for call in calls if ast.unparse(call.func) in ("Result", "certify.Result")]


def _id_in(call: ast.Call) -> str:
    first = next(iter([*call.args, *(keyword.value for keyword in call.keywords if keyword.arg == "id")]), None)
    return first.value if isinstance(first, ast.Constant) and isinstance(first.value, str) else ""
