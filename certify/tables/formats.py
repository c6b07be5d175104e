"""Reading the cells of delimited text, xlsx and npy files."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from certify.kernel.errors import InputError
from certify.kernel.meter import OutOfTime, check_time
from certify.kernel.rationals import quoted

MAX_BYTES = 500_000_000  # of a file that is read at once, and of an unpacked workbook
MAX_TEXT_BYTES = 1_500_000_000
MAX_CELLS = 55_000_000
MAX_COLUMNS = 60_000

_BATCH_CHARACTERS = 300_000
_BATCH_CELLS = 40_000
_LEAST_LINES = 6  # in a batch, so that the first shows the header over some data
_LONGEST_LINE = 20_000_000

_SEPARATORS = "\t;|,"
_QUOTED = re.compile(r'"[^"]*"')


class Row(NamedTuple):
    number: int  # as an editor or a spreadsheet shows it
    cells: list[str]


class Batch(NamedTuple):
    """Some rows. If no cell needs its quotes, also their `text`, which can be read without splitting it into rows."""

    rows: Iterable[Row]
    text: str = ""
    separator: str = ""
    numbers: range = range(0)


class Typed(str):
    """The text of a workbook's number, date or uncomputed formula. It has no decimal mark but the point."""


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"the table has {columns:,} columns; the limit is {MAX_COLUMNS:,}")
    if rows * columns > MAX_CELLS:
        raise InputError(f"the table has more than {MAX_CELLS:,} cells, which is the limit")


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = b"" if path.stat().st_size > MAX_BYTES else file.read(MAX_BYTES + 1)
            if max(len(content), path.stat().st_size) > MAX_BYTES:
                raise InputError(f"{path} is larger than {MAX_BYTES // 10**6} MB, which is the limit")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    return content


def read_npy(path: Path) -> NDArray[Any]:
    try:
        # Mapped, so that the shape is known and checked before anything is loaded.
        array: NDArray[Any] = np.lib.format.open_memmap(path, mode="r")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except Exception as error:  # numpy raises several kinds on a damaged header
        raise InputError(f"{path} is not an npy file of numbers: {error}") from None
    return array


def read_text(path: Path, skip_rows: int) -> Iterator[Batch]:
    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise InputError(f"{path} is larger than {MAX_TEXT_BYTES // 10**6:,} MB, which is the limit")
        with path.open(encoding="utf-8-sig") as file:
            source = iter(partial(file.readline, _LONGEST_LINE), "")
            lines = _more_lines(islice(source, skip_rows, None))
            if lines and re.fullmatch(r"sep=[,;|:\t ~^#!/@&*]\n", lines[0]):  # Excel's way to name the separator
                separator, lines[0] = lines[0][4], "\n"
            else:
                separator = _separator(lines)
            if lines and path.stat().st_size > 2 * MAX_CELLS:
                _check_length(path, skip_rows + 1, lines[-1], separator)
            yield from _batches(lines, source, separator, skip_rows)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as CSV UTF-8, xlsx or npy") from None


def _batches(lines: list[str], source: Iterator[str], separator: str, done: int) -> Iterator[Batch]:
    while lines:
        whole = "".join(lines).removesuffix("\n") + "\n"
        if "\0" in whole:
            raise UnicodeError
        if text := _unquoted(whole, separator):
            numbers = range(done + 1, done + len(lines) + 1)
            yield Batch(_records(lines, len(lines), separator, done), text, separator, numbers)
            done += len(lines)
        else:  # a quoted cell may run on into lines that are not in this batch
            rows = list(_records(chain(lines, source), len(lines), separator, done))
            done = rows[-1].number + "".join(rows[-1].cells).count("\n")
            yield Batch(rows)
        lines = _more_lines(source)


def _unquoted(text: str, separator: str) -> str | None:
    """The text without its quotes, if each pair only wraps a whole cell, as R writes words."""
    parts, breaks = f"\n{text}\n".split('"'), (separator, "\n")
    inside = "".join(parts[1::2])
    if len(parts) % 2 == 0 or separator in inside or "\n" in inside or (separator == " " and not all(parts[1::2])):
        return None
    is_plain = all(part.startswith(breaks) and part.endswith(breaks) for part in parts[::2])
    return "".join(parts)[1:-1] if is_plain else None


def _more_lines(source: Iterator[str]) -> list[str]:
    lines, size = [], 0
    for line in source:
        lines.append(line)
        size += len(line)
        if size > _BATCH_CHARACTERS:
            if len(line) == _LONGEST_LINE:
                raise InputError(f"a line has more than {_LONGEST_LINE:,} characters, which is the limit")
            if len(lines) >= _LEAST_LINES:
                break
    return lines


def _check_length(path: Path, above: int, line: str, separator: str) -> None:
    """Counting lines is far quicker than reading them."""
    columns = len(_QUOTED.sub("q", line).strip(separator + "\n").split(separator.strip(" ") or None))
    with path.open("rb") as file:
        check_size(sum(piece.count(b"\n") for piece in iter(partial(file.read, 2**20), b"")) - above, columns)


def _records(lines: Iterable[str], count: int, separator: str, done: int) -> Iterator[Row]:
    """The rows that start in the first `count` lines."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    padding = re.compile(rf'(?<=")[ \t]+?(?={re.escape(separator)}|$)' if separator in ",;|" else r'(?<=") +(?=\t|$)')
    unpadded = (padding.sub("", line) if '" ' in line or '"\t' in line else line for line in lines)
    reader, number = csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=True), done + 1
    try:
        while reader.line_num < count:
            cells = next(reader)
            if done + reader.line_num > number and _holds_rows(cells, separator):
                raise csv.Error("the lines that it encloses look like rows")
            yield Row(number, cells)
            number = done + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"row {number}: a quote is left open or misplaced ({error}); close or delete it") from None


def _holds_rows(cells: list[str], separator: str) -> bool:
    """A cell may run over several lines, but two stray quotes would swallow the rows between them."""
    lines = separator.join(cells).split("\n")
    return sum(line.count(separator) >= len(cells) - 1 and any(map(str.isdigit, line)) for line in lines) > 1


def _separator(lines: list[str]) -> str:
    """The first of tab, semicolon, bar and comma that most rows hold, or else spaces."""
    filled = (line for line in reversed(lines) if line.strip())
    sample = [_QUOTED.sub("q", line)[:2000].strip() for line in islice(filled, 50)]
    for separator in _SEPARATORS:
        # A tab that only pads another separator is not one itself.
        bare = [re.sub(r"(?<=[;|,])\t", "", line) for line in sample] if separator == "\t" else sample
        if 2 * sum(separator in line for line in bare) > len(sample):
            return separator
    return " "


def read_xlsx(path: Path, skip_rows: int, sheet: str | None) -> Iterator[Batch]:
    content = read_bytes(path)
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MAX_BYTES:
            raise InputError(f"{path} unpacks to more than {MAX_BYTES // 10**6} MB, which is the limit")
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            pages = _pages(content, computed=False)
            if sheet is None:
                filled = [
                    title for title, page in pages.items() if any(v is not None for row in page.values for v in row)
                ]
                sheet = (filled or list(pages))[0] if len(filled) < 2 else None
            if sheet not in pages:
                raise InputError(f"choose a sheet of {path} with --sheet: {', '.join(map(quoted, pages))}")
        rows = islice(_sheet_rows(content, pages[sheet]), skip_rows, None)
        while batch := _more_rows(rows):
            yield Batch(batch)
    except (InputError, OutOfTime):
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise InputError(f"{path} is not a readable xlsx file: {error}") from None


def _pages(content: bytes, computed: bool) -> dict[str, Any]:
    import openpyxl

    pages = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=computed).worksheets
    for page in pages:
        page.reset_dimensions()  # some programs record a wrong size, which would lose rows
    return {page.title: page for page in pages}


def _sheet_rows(content: bytes, page: Any) -> Iterator[Row]:
    # A program that computes no formula may store 0 for each, and ask Excel to compute them all on opening.
    is_stale = b'fullCalcOnLoad="1"' in zipfile.ZipFile(io.BytesIO(content)).read("xl/workbook.xml")
    results = None
    for number, cells in enumerate(page.iter_rows(), 1):
        values = [cell.value for cell in cells]
        if formulas := [j for j, cell in enumerate(cells) if cell.data_type == "f"]:
            results = results or enumerate(_pages(content, computed=True)[page.title].iter_rows(), 1)
            stored = next(row for at, row in results if at == number)
            for j in formulas:
                is_missing = stored[j].data_type == "n" and stored[j].value in (None, 0 if is_stale else None)
                values[j] = Typed(getattr(values[j], "text", values[j])) if is_missing else stored[j].value
        yield Row(
            number, [value if isinstance(value, str) else Typed("" if value is None else value) for value in values]
        )


def _more_rows(source: Iterator[Row]) -> list[Row]:
    rows, size = [], 0
    with warnings.catch_warnings(action="ignore"):
        for row in source:
            check_time()
            rows.append(row)
            size += len(row.cells)
            if size > _BATCH_CELLS and len(rows) >= _LEAST_LINES:
                break
    return rows
