"""Rewrite the table of axioms at the end of trust.md: `python docs/axiom_table.py`."""

from itertools import groupby
from pathlib import Path

from certify.files import write_atomically
from certify.kernel.axioms import AXIOMS
from certify.kernel.axioms.table import Axiom
from certify.kernel.terms import DIMENSION, REAL

PAGE = Path(__file__).with_name("trust.md")
MARKER = "<!-- The table below is written by docs/axiom_table.py. -->"


def _code(lines: list[str]) -> str:
    return ", ".join(f"`{line}`".replace("|", r"\|") for line in lines)


def _where(axiom: Axiom) -> list[str]:
    """The sorts of the variables that are not fixed reals, and the definitions in use."""
    typed = [var for var in axiom.statement.variables if var.random or var.sort not in (REAL, DIMENSION)]
    sorts = groupby(typed, lambda var: "random " * var.random + str(var.sort))
    text = " ".join((axiom.claim, *axiom.given))
    definitions = [line for line in axiom.let if " = " in line and line.split(" = ")[0].split("(")[0] in text]
    return [f"{', '.join(var.name for var in group)}: {sort}" for sort, group in sorts] + definitions


def page() -> str:
    rows = [
        f"| `{name}` | {_code([axiom.claim])} | {_code(list(axiom.given))} | {_code(_where(axiom))} |\n"
        for name, axiom in AXIOMS.items()
    ]
    prose = PAGE.read_text(encoding="utf-8").partition(MARKER)[0]
    return f"{prose}{MARKER}\n\n| axiom | conclusion | guards | where |\n|---|---|---|---|\n{''.join(rows)}"


if __name__ == "__main__":
    write_atomically(PAGE, page())
