"""Rewrite the tables that end facts.md and outlines.md: `python docs/axiom_table.py`."""

from collections.abc import Mapping
from itertools import groupby
from pathlib import Path

from certify.kernel.certificates import statement_of
from certify.kernel.facts import FACTS
from certify.kernel.sorts import DIMENSION, REAL
from certify.kernel.statement import Statement
from certify.prove.library import LEMMAS

DOCS = Path(__file__).parent
MARKER = "<!-- The table below is written by docs/axiom_table.py. -->"


def _code(lines: list[str]) -> str:
    return ", ".join(f"`{line}`".replace("|", r"\|") for line in lines)


def _where(fact: Statement) -> list[str]:
    """The sorts of the variables that are not fixed reals, and the definitions in use."""
    typed = [var for var in fact.variables if var.random or var.sort not in (REAL, DIMENSION)]
    sorts = groupby(typed, lambda var: "random " * var.random + str(var.sort))
    text = " ".join((fact.claim, *fact.given))
    definitions = [line for line in fact.let if " = " in line and line.split(" = ")[0].split("(")[0] in text]
    return [f"{', '.join(var.name for var in group)}: {sort}" for sort, group in sorts] + definitions


def _table(heading: str, facts: Mapping[str, Statement]) -> str:
    rows = [
        f"| `{name}` | {_code([fact.claim])} | {_code(list(fact.given))} | {_code(_where(fact))} |\n"
        for name, fact in facts.items()
    ]
    return f"\n| {heading} | conclusion | guards | where |\n|---|---|---|---|\n{''.join(rows)}"


def _ending_in(page: str, tables: str) -> str:
    return f"{(DOCS / page).read_text(encoding='utf-8').partition(MARKER)[0]}{MARKER}\n{tables}"


def facts() -> str:
    tables = []
    for basis in ("axiom", "definition", "lemma"):
        listed = {name: fact.statement for name, fact in FACTS.items() if fact.basis == basis}
        tables.append(f"\n## The {len(listed)} {basis}s\n{_table(basis, listed)}")
    return _ending_in("facts.md", "".join(tables))


def outlines() -> str:
    lemmas = {name: statement_of(lemma.citation) for name, lemma in LEMMAS.items()}
    return _ending_in("outlines.md", _table("lemma", lemmas))


if __name__ == "__main__":
    (DOCS / "facts.md").write_text(facts(), encoding="utf-8")
    (DOCS / "outlines.md").write_text(outlines(), encoding="utf-8")
