"""Pieces for showing users' text and exact numbers on the terminal."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from rich.console import Console
from rich.table import Table
from rich.text import Text

from certify.kernel.rationals import Rounding, as_rational, write_decimal

Fact = tuple[str, str | Text]
Section = tuple[str, list[Fact]]

_MODELS = {
    "as given": "y = Xθ + noise, for the table as it stands, with no intercept",
    "centred": "y = intercept + Xθ + noise",
    "standardized": "y = intercept + Xθ + noise, for predictors centred and scaled to norm √n; θ is in those units",
}
SHORTFALLS = {
    "time-out": "the search timed out; give it a longer --timeout",
    "interrupted": "the search was interrupted",
    "size limit": "the proof would be past the size limit, however long the search ran",
    "rounding": "the columns are too nearly dependent, or too unlike in scale, for the search",
}


def facts(rows: Iterable[Fact]) -> Table:
    """Labels beside their text, which is never read as markup."""
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="bold", no_wrap=True)
    grid.add_column(overflow="fold")
    for label, text in rows:
        grid.add_row(label, Text(text) if isinstance(text, str) else text)
    return grid


def show_sections(sections: Iterable[Section], console: Console) -> None:
    for place, (heading, rows) in enumerate(sections):
        console.line(place > 0)
        console.rule(heading, align="left", style="dim")
        console.print(facts(rows))


def table_facts(n: int, columns: Sequence[str], response: str | None, notes: Iterable[str], model: str) -> list[Fact]:
    shape = f"{n:,} rows × {len(columns):,} predictor{'s' * (len(columns) > 1)}"
    return [
        ("Table", f"{shape}, {'no response' if response is None else f'response {safe(response)}'}"),
        ("Predictors", listed(columns)),
        *(("Note", safe(note)) for note in notes),
        ("Model", _MODELS[model]),
    ]


def decimal(value: Fraction, digits: int = 6, rounding: Rounding = "nearest") -> str:
    return write_decimal(as_rational(value, "a result"), digits, rounding)


def listed(names: Sequence[str]) -> str:
    shown = names if len(names) <= 20 else [*names[:8], f"… {len(names) - 10:,} more …", *names[-2:]]
    return ", ".join(map(safe, shown))


def safe(text: str) -> str:
    """Control characters are shown as escapes, and never sent to the terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
