"""`certify new`."""

import keyword
import re
from pathlib import Path

import click

from certify.kernel.errors import InputError


@click.command("new")
@click.argument("name")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(name: str, as_json: bool) -> None:
    """Write ./NAME.py, a short theorem module to start from."""
    import json
    import sys
    from importlib.metadata import packages_distributions
    from importlib.resources import files

    from certify.files import Kind, write

    name = name.removesuffix(".py")
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,99}", name) or keyword.iskeyword(name):
        raise InputError("NAME starts with a letter and has up to 100 letters, digits and underscores, as in my_bound")
    if name.startswith("test_") or name.endswith("_test") or name == "conftest":
        raise InputError(f"pytest would take {name}.py for an ordinary test file; choose another name")
    if name in {"certify", "theorems", *sys.stdlib_module_names, *packages_distributions()}:
        raise InputError(f"{name}.py would hide Python's module {name} in this folder; choose another name")
    path = Path(f"{name}.py")
    if path.exists() or path.is_symlink():
        raise InputError(f"{path} already exists")
    template = (files("certify.audit") / "new_module.txt").read_text(encoding="utf-8")
    write(path, template.replace("NAME", name), Kind("a new module", opening="$"))
    advice = f"Wrote {path}. Audit it with `certify report {path}` or `pytest {path}`."
    click.echo(json.dumps({"file": str(path)}) if as_json else advice)
