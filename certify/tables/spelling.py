"""How numbers are written in a table's text, and which decimal mark it uses."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from certify.kernel.errors import InputError
from certify.kernel.rationals import quoted
from certify.tables.formats import Typed

MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "?", ".", "-", "--"}
INFINITE = {"inf", "infinity", "∞"}

_WITH_MARK = {
    "point": re.compile(r"[+-]?(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]*)(?:\.[0-9]*)?(?:[eE][+-]?[0-9]+)?"),
    "comma": re.compile(r"[+-]?(?:[1-9][0-9]{0,2}(?:\.[0-9]{3})+|[0-9]*)(?:,[0-9]*)?(?:[eE][+-]?[0-9]+)?"),
}
_NUMBER = re.compile(
    rf"(?=[^eE]*[0-9])(?:{_WITH_MARK['point'].pattern}|{_WITH_MARK['comma'].pattern}|[+-]?[0-9]+/[0-9]+)"
)

Texts = Mapping[str, Sequence[str]]


def tidy(cell: str) -> str:
    return cell.strip().replace("−", "-")


def is_number(cell: str) -> bool:
    """Whether the cell is written like a number, with either decimal mark."""
    return _NUMBER.fullmatch(tidy(cell)) is not None


def is_word(cell: str) -> bool:
    """Whether the cell could be a name: neither a number nor the mark of a missing or infinite one."""
    text = tidy(cell).lower()
    return not (isinstance(cell, Typed) or is_number(text) or text in MISSING or text.lstrip("+-") in INFINITE)


class Marks(NamedTuple):
    """The other mark than the decimal one groups thousands only if the user has said which is which."""

    decimal: str = "point"
    stated: bool = False

    @property
    def character(self) -> str:
        return "," if self.decimal == "comma" else "."

    def with_point(self, number: str) -> str:
        decimal, thousands = ",." if self.decimal == "comma" else ".,"
        if thousands in number and not (
            _WITH_MARK[self.decimal].fullmatch(number) and (self.stated or decimal in number)
        ):
            raise InputError(
                f"{quoted(number)} does not fit the decimal {self.decimal} of this table; write all numbers one way, "
                f"or give --decimal {self.decimal} if {thousands!r} marks thousands"
            )
        return number.replace(thousands, "").replace(decimal, ".")


def marks_in(columns: Texts, rows: Sequence[int]) -> Marks | None:
    """The decimal mark that the cells show, or None if no number has either mark."""
    doubtful = None
    for name, row, text in _numbers_with(",", columns):
        marks = [mark for mark, pattern in _WITH_MARK.items() if pattern.fullmatch(text)]
        if len(marks) == 1:
            return Marks(marks[0])
        doubtful = doubtful or f"row {rows[row]}, column {quoted(name)}: the comma in {quoted(text)}"
    found, has_whole = None, cache(lambda name: any("." not in cell and is_number(cell) for cell in columns[name]))
    for name, row, text in () if doubtful else _numbers_with(".", columns):
        found = Marks()
        if not _WITH_MARK["comma"].fullmatch(text):
            return found
        # No program writes decimals as 950 and 2.500 in one column, but many write thousands so.
        if text.endswith("0") and has_whole(name):
            doubtful = doubtful or f"row {rows[row]}, column {quoted(name)}: the point in {quoted(text)}"
    if doubtful:
        raise InputError(
            f"{doubtful} may mark decimals or thousands; say which with --decimal comma or --decimal point"
        )
    return found


def _numbers_with(mark: str, columns: Texts) -> Iterator[tuple[str, int, str]]:
    for name, cells in columns.items():
        for row, cell in enumerate(cells if mark in "".join(cells) else ()):
            if mark in cell and not isinstance(cell, Typed) and is_number(cell):
                yield name, row, tidy(cell)
