"""What each cell of a column is, and the exact numbers that the column stands for."""

import math
import re
import sys
from collections.abc import Iterable
from datetime import date, timedelta
from decimal import Decimal
from itertools import takewhile
from typing import Any, Self

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from certify.kernel.errors import InputError
from certify.kernel.meter import check_time
from certify.kernel.rationals import as_rational, quoted, read_rational
from certify.tables.formats import Typed
from certify.tables.spelling import INFINITE, MISSING, Marks, is_number, tidy
from certify.tables.table import Column

MAX_CELL_CHARACTERS = 2_000
MAX_COLUMN_DIGITS = 4_000

Rows = NDArray[np.intp] | slice

_PLAIN = re.compile(r"[+-]?[0-9]{1,99}+\.?[0-9]{0,99}+(?:[eE][+-]?[0-9]{1,2})?")
_TRUTHS = {"true": 1, "false": 0}
# Money, percentages, dates, times, grouped digits and a spreadsheet's errors, which name no category.
_NO_CATEGORY = re.compile(r"[-+($€£¥ ]*\d[\d.,'’\s]*[-%$€£¥) ]*|\d+[-/.:]\d+[-/.:]\d+.*|\d\d?:\d\d|#[A-Z/0]+[!?]")
_MANY_LEVELS = 20


class Cells:
    """A column that is being read. It may be an array of `integers`, or partly `decimals` from a compiled loop.

    Every other cell is sorted, by its row, into `ratios`, `words`, `missing` or `faults`.
    """

    def __init__(self, name: str, n: int) -> None:
        self.name, self.n = name, n
        self.integers: NDArray[Any] | None = None
        self.places = 0  # after the decimal point of those integers
        self.decimals: tuple[NDArray[Any], ...] = ()
        self.ratios: dict[int, tuple[int, int]] = {}
        self.words: dict[int, str] = {}
        self.missing: dict[int, str] = {}
        self.faults: dict[int, str] = {}
        self.categories: list[str] | None = None  # the levels of a factor, in order

    def add(self, cells: Iterable[tuple[int, Any]], marks: Marks) -> Self:
        for row, cell in cells:
            if not row & 1023:
                check_time()
            if type(cell) is str and marks.decimal == "point" and _PLAIN.fullmatch(cell):
                self.ratios[row] = Decimal(cell).as_integer_ratio()
                continue
            try:
                self._sort(row, cell, marks)
            except InputError as error:
                self.faults[row] = str(error)
        return self

    def add_array(self, values: NDArray[Any], marks: Marks, is_large: bool) -> Self:
        """A float stands for the shortest decimal that prints as it."""
        kind, size = values.dtype.kind, values.itemsize
        if kind in "bi" or (kind == "u" and size < 8):
            self.integers = values
            return self
        if kind != "f":
            return self.add(enumerate(values.tolist() if kind in "Uu" else values), marks)
        if not is_large and size == 8 and (short := _short_decimals(values)):
            self.integers, self.places = short
            return self
        if not is_large or size not in (4, 8):
            return self.add(enumerate(map(str, values.tolist() if size == 8 else values)), Marks())
        from certify.tables.scanning import scan_floats

        self.decimals, unread = scan_floats(values)
        return self.add([(row, values[row]) for row in unread], marks)

    def add_codes(self, codes: list[int], categories: list[str]) -> Self:
        """A column that is declared to be a factor. A negative code is a missing cell."""
        self.categories = categories
        self.words = {row: categories[code] for row, code in enumerate(codes) if code >= 0}
        self.missing = {row: "" for row, code in enumerate(codes) if code < 0}
        return self

    def _sort(self, row: int, cell: Any, marks: Marks) -> None:
        if isinstance(cell, np.timedelta64 | np.datetime64 | timedelta | date) and str(cell) != "NaT":
            raise InputError("a date or a duration is not a number; convert the column to days or seconds")
        if isinstance(cell, np.bool_ | int) or (hasattr(cell, "denominator") and str(cell) != "NaT"):
            value = fmpq(int(cell)) if isinstance(cell, np.bool_ | bool) else as_rational(cell, "the cell")
            self.ratios[row] = int(value.p), int(value.q)
            return
        text, is_text = tidy(str(cell)), isinstance(cell, str) and not isinstance(cell, Typed)
        if len(text) > MAX_CELL_CHARACTERS:
            raise InputError(f"the cell has more than {MAX_CELL_CHARACTERS:,} characters")
        if text.lower() in MISSING and not (is_text and text.lower() == "none"):
            self.missing[row] = text
        elif text.lower().lstrip("+-") in INFINITE:
            raise InputError(f"{quoted(text)} is infinite")
        elif is_number(text):
            value = read_rational(marks.with_point(text) if is_text else text)
            self.ratios[row] = int(value.p), int(value.q)
        elif isinstance(cell, Typed) and text.startswith("="):
            raise InputError(f"the formula {quoted(text)} has never been computed; open the workbook and save it")
        elif (is_text and not _NO_CATEGORY.fullmatch(text)) or text.lower() in _TRUTHS:
            self.words[row] = sys.intern(text)
        else:
            raise InputError(f"{quoted(text)} is not a number; correct it or --ignore the column")

    def settle(self, may_be_factor: bool) -> None:
        """Decide between numbers, truth values and a factor, now that all the cells are known."""
        if self.categories is not None and not may_be_factor:
            words, self.words, self.categories = self.words, {}, None
            self.add(words.items(), Marks())
        if not self.words or self.categories is not None:
            return
        has_numbers = len(self.words) + len(self.missing) + len(self.faults) < self.n
        distinct = set(self.words.values())
        if not has_numbers and all(word.lower() in _TRUTHS for word in distinct):
            self.integers = np.zeros(self.n, bool)
            self.integers[list(self.words)] = [_TRUTHS[word.lower()] for word in self.words.values()]
        elif has_numbers or not may_be_factor or self.faults:
            for row, word in self.words.items():
                if word.lower() == "none":
                    self.missing[row] = word
                elif has_numbers or not self.faults:
                    self.faults[row] = f"{quoted(word)} is not a number; correct it or --ignore the column"
        elif cause := _why_no_factor(distinct, len(self.words)):
            row, word = next(iter(self.words.items()))
            self.faults[row] = f"{quoted(word)} is not a number, and {cause}"
        else:
            self.categories = sorted(distinct, key=lambda word: (word.casefold(), word.swapcase()))  # as R sorts
            return
        self.words = {}

    def numbers(self, rows: Rows) -> Column:
        """The column on these rows, none of which is missing or at fault."""
        if self.integers is not None:
            return Column.of(self.name, self.integers[rows], fmpq(1, 10**self.places))
        ratios = self.ratios
        if self.decimals:
            from certify.tables.scanning import as_words

            if not ratios and (found := as_words(*(part[rows] for part in self.decimals))):
                return Column(self.name, found[0], fmpq(10) ** found[1])
            scanned = enumerate(zip(*(part.tolist() for part in self.decimals), strict=True))
            ratios = {row: (s * m * 10 ** max(e, 0), 10 ** max(-e, 0)) for row, (s, m, e) in scanned} | ratios
        chosen = [ratios[row] for row in (range(self.n) if isinstance(rows, slice) else rows.tolist())]
        denominator = 1
        for part in {part for _, part in chosen}:
            denominator = self._short(math.lcm(denominator, part))
        integers = [numerator * (denominator // part) for numerator, part in chosen]
        common = math.gcd(*integers) or 1
        self._short(max(map(abs, integers)) // common)
        return Column.of(self.name, [integer // common for integer in integers], fmpq(common, denominator))

    def _short(self, integer: int) -> int:
        if integer.bit_length() * 0.30103 > MAX_COLUMN_DIGITS:
            raise InputError(
                f"column {quoted(self.name)} needs more than {MAX_COLUMN_DIGITS:,} digits over a common denominator"
            )
        return integer

    def levels(self, rows: Rows) -> tuple[list[str], NDArray[np.intp]]:
        """A factor's words that occur on these rows, in order, and each row's place among them."""
        places = {word: place for place, word in enumerate(self.categories or ())}
        codes = np.array([places.get(self.words.get(row, ""), 0) for row in range(self.n)])[rows]
        used, codes = np.unique(codes, return_inverse=True)
        return [(self.categories or [])[place] for place in used], codes


def _short_decimals(floats: NDArray[np.float64]) -> tuple[NDArray[np.int64], int] | None:
    """Two decimals of at most 15 digits never round to one double, so the double identifies its decimal."""
    largest = float(np.abs(floats).max())
    for places in takewhile(lambda places: largest * 10.0**places < 1e15, range(16)):
        integers = np.rint(floats * 10.0**places)
        if (integers / 10.0**places == floats).all():
            return integers.astype(np.int64), places
    return None


def _why_no_factor(distinct: set[str], count: int) -> str:
    if len(distinct) == 1:
        return "the column is no factor, as it has no other word; --ignore it"
    if len(distinct) > _MANY_LEVELS and all(word[0].isdigit() for word in distinct):
        return "the column is no factor, as it has so many values; remove their units or --ignore it"
    if len(distinct) == count or len(distinct) > max(count // 2, _MANY_LEVELS):
        return "the column is no factor, as so few of its words recur; --ignore it"
    return ""
