"""Turning a column of cells, text or numbers, into exact integers and one unit."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from certify.kernel.errors import InputError
from certify.kernel.meter import check_time
from certify.kernel.rationals import as_rational, quoted, read_rational
from certify.tables.formats import Typed
from certify.tables.table import Column

MAX_CELL_CHARACTERS = 2_000
MAX_COLUMN_DIGITS = 4_000

MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "?", ".", "-", "--"}
INFINITE = {"inf", "infinity", "∞"}

Cells = Sequence[Any] | NDArray[Any]
Place = Callable[[int], str]

_SHORT_DECIMALS = re.compile(r"(?:[+-]?+[0-9.]{1,15}+\n)*+")
_DECIMAL_LINE = re.compile(r"^([+-]?[0-9]{1,99}+)\.?([0-9]{0,99}+)(?:[eE]([+-]?0?[0-9]{1,2}))?$", re.M)
_WITH_MARK = {
    "point": re.compile(r"[+-]?(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]*)(?:\.[0-9]*)?(?:[eE][+-]?[0-9]+)?"),
    "comma": re.compile(r"[+-]?(?:[1-9][0-9]{0,2}(?:\.[0-9]{3})+|[0-9]*)(?:,[0-9]*)?(?:[eE][+-]?[0-9]+)?"),
}


def tidy(cell: str) -> str:
    return cell.strip().replace("−", "-")


def is_number(cell: str) -> bool:
    """Whether the cell is written like a number, with either decimal mark."""
    text = tidy(cell)
    return any(map(str.isdigit, text)) and (
        any(pattern.fullmatch(text) for pattern in _WITH_MARK.values())
        or re.fullmatch(r"[+-]?[0-9]+/[0-9]+", text) is not None
    )


def is_word(cell: str) -> bool:
    """Whether the cell could be a name: neither a number nor the mark of a missing or infinite one."""
    text = tidy(cell).lower()
    return not (isinstance(cell, Typed) or is_number(text) or text in MISSING or text.lstrip("+-") in INFINITE)


def _texts(cells: Sequence[str]) -> Iterator[tuple[int, str]]:
    return ((row, tidy(cell)) for row, cell in enumerate(cells) if not isinstance(cell, Typed))


def decimal_mark(columns: dict[str, Sequence[str]], place: Place) -> str | None:
    """The decimal mark that the cells show, "point" or "comma". None if no number has a comma."""
    doubtful = None
    for name, cells in columns.items():
        if "," not in "".join(cells):
            continue
        for row, text in _texts(cells):
            marks = [mark for mark, pattern in _WITH_MARK.items() if "," in text and pattern.fullmatch(text)]
            if len(marks) == 1:
                return marks[0]
            if marks and doubtful is None:
                doubtful = f"{place(row)}, column {quoted(name)}: the comma in {quoted(text)}"
    if doubtful := doubtful or _doubtful_point(columns, place):
        raise InputError(
            f"{doubtful} may mark decimals or thousands; say which with --decimal comma or --decimal point"
        )
    return None


def _doubtful_point(columns: dict[str, Sequence[str]], place: Place) -> str | None:
    """No program writes decimals as 950 and 2.500 in one column, but many write thousands so."""
    doubtful = None
    for name, cells in columns.items():
        if "." not in "".join(cells):
            continue
        padded, whole = None, False
        for row, text in _texts(cells):
            if "." in text and not _WITH_MARK["comma"].fullmatch(text):
                return None
            whole |= "." not in text
            if padded is None and "." in text and text.endswith("0"):
                padded = f"{place(row)}, column {quoted(name)}: the point in {quoted(text)}"
        doubtful = doubtful or (padded if whole else None)
    return doubtful


def with_decimal_point(name: str, cells: Sequence[str], mark: str, place: Place, grouped: bool) -> list[str]:
    """The cells rewritten from the given decimal mark. Thousands may be marked only if `grouped`."""
    decimal, thousands = ",." if mark == "comma" else ".,"
    rewritten = list(cells)
    for row, text in _texts(cells):
        if thousands in text and is_number(text):
            if not (_WITH_MARK[mark].fullmatch(text) and (grouped or decimal in text)):
                raise InputError(
                    f"{place(row)}, column {quoted(name)}: {quoted(text)} does not fit the decimal {mark} "
                    f"of this table; write all numbers one way, or give --decimal {mark} if "
                    f"{thousands!r} marks thousands"
                )
            text = text.replace(thousands, "")
        rewritten[row] = text.replace(decimal, ".") if _WITH_MARK[mark].fullmatch(text) else text
    return rewritten


def exact_column(name: str, cells: Cells, place: Place) -> Column:
    """The column that the cells spell. A float stands for the shortest decimal that prints as it."""
    check_time()
    if isinstance(cells, np.ndarray):
        if cells.dtype.kind in "biu":
            return _column(name, cells.astype(int if cells.dtype.kind == "b" else object).tolist(), fmpq(1))
        if cells.dtype == np.float64 and (column := _short_decimals(name, cells)):
            return column
        cells = list(map(repr, cells.tolist())) if cells.dtype == np.float64 else list(cells)
    if all(isinstance(cell, str) for cell in cells) and (column := _decimals(name, cells)):
        return column
    values, denominator = [], 1
    for row, cell in enumerate(cells):
        try:
            values.append(_exact_cell(cell))
        except InputError as error:
            raise InputError(f"{place(row)}, column {quoted(name)}: {error}") from None
        denominator = math.lcm(denominator, int(values[-1].q))
        _check_length(name, denominator)
    return _column(name, [int((value * denominator).p) for value in values], fmpq(1, denominator))


def _exact_cell(cell: object) -> fmpq:
    if isinstance(cell, np.timedelta64 | np.datetime64 | timedelta | date):
        raise InputError("a date or a duration is not a number; convert the column to days or seconds, or --ignore it")
    if isinstance(cell, Typed) and cell.startswith("="):
        raise InputError(f"the formula {quoted(cell)} has never been computed; open the workbook and save it")
    if isinstance(cell, bool | np.bool_):
        return fmpq(int(cell))
    if isinstance(cell, int) or hasattr(cell, "denominator"):
        return as_rational(cell, "the cell")
    text = tidy(str(cell))
    if text.lower() in MISSING:
        shown = f" ({quoted(text)})" if text else ""
        raise InputError(f"the value is missing{shown}; fill it in, delete the row or --ignore the column")
    if text.lower().lstrip("+-") in INFINITE:
        raise InputError(f"{quoted(text)} is infinite")
    if len(text) > MAX_CELL_CHARACTERS:
        raise InputError(f"the cell has more than {MAX_CELL_CHARACTERS:,} characters")
    if is_word(text):
        raise InputError(f"{quoted(text)} is not a number; correct it or --ignore the column")
    return read_rational(text)


def _decimals(name: str, cells: Sequence[str]) -> Column | None:
    """The quick way for a column of ordinary decimals; None if any cell is something else."""
    text = "\n".join(map(str.strip, cells)) + "\n"
    if text.count("\n") != len(cells):
        return None
    if _SHORT_DECIMALS.fullmatch(text):
        try:
            floats = np.array(cells, dtype=np.float64)
        except ValueError:
            return None
        if column := _short_decimals(name, floats):
            return column
    parts = _DECIMAL_LINE.findall(text)
    if len(parts) != len(cells):
        return None
    places = [len(fraction) - int(exponent or 0) for _, fraction, exponent in parts]
    most = max(places)
    shifts = {count: 10 ** (most - count) for count in set(places)}
    integers = [int(part[0] + part[1]) * shifts[count] for part, count in zip(parts, places, strict=True)]
    return _column(name, integers, fmpq(10) ** -most)


def _short_decimals(name: str, floats: NDArray[np.float64]) -> Column | None:
    """Two decimals of at most 15 digits never round to one double, so the double identifies its decimal."""
    largest = float(np.abs(floats).max())
    for places in range(23):
        if not largest * 10.0**places < 1e15:
            break
        integers = np.rint(floats * 10.0**places)
        if np.array_equal(integers / 10.0**places, floats):
            return Column(name, integers.astype(np.int64), fmpq(1, 10**places))
    return None


def _column(name: str, integers: list[int], unit: fmpq) -> Column:
    common = math.gcd(*integers) or 1
    if common > 1:
        integers = [integer // common for integer in integers]
    largest = max(max(integers), -min(integers))
    _check_length(name, largest)
    return Column(name, np.array(integers, dtype=np.int64 if largest < 2**62 else object), unit * common)


def _check_length(name: str, integer: int) -> None:
    if integer.bit_length() * 0.30103 > MAX_COLUMN_DIGITS:
        raise InputError(
            f"column {quoted(name)} needs more than {MAX_COLUMN_DIGITS:,} digits over a common denominator"
        )
