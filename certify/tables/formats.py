"""Reading the cells of delimited text, xlsx and npy files."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from certify.kernel.errors import InputError
from certify.kernel.meter import OutOfTime, check_time
from certify.kernel.rationals import quoted

MAX_BYTES = 500_000_000
MAX_CELLS = 25_000_000
MAX_COLUMNS = 10_000

_SEPARATORS = "\t;|,"
_QUOTED = re.compile(r'"[^"]*"')


class Row(NamedTuple):
    number: int  # as an editor or a spreadsheet shows it
    cells: list[str]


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


def read_text(path: Path, skip_rows: int) -> list[Row]:
    try:
        text = read_bytes(path).decode("utf-8-sig")
        if "\0" in text:
            raise UnicodeError
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as CSV UTF-8, xlsx or npy") from None
    lines = io.StringIO(text, newline=None).readlines()[skip_rows:]
    if lines and re.fullmatch(r"sep=.\n", lines[0]):  # Excel's way to name the separator
        separator, lines[0] = lines[0][4], ""
    else:
        separator = _separator(lines)
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    return _limited(_records(lines, separator, skip_rows))


def _records(lines: Iterable[str], separator: str, skipped: int) -> Iterator[Row]:
    padding = re.compile(rf'(?<=")[ \t]*?(?={re.escape(separator)}|$)')
    unpadded = (padding.sub("", line) if '"' in line else line for line in lines)
    reader, number = csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=True), skipped + 1
    try:
        for cells in reader:
            if skipped + reader.line_num > number and _holds_rows(cells, separator):
                raise csv.Error("the lines that it encloses look like rows")
            yield Row(number, cells)
            number = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"row {number}: a quote is left open or misplaced ({error}); close or delete it") from None


def _holds_rows(cells: list[str], separator: str) -> bool:
    """A cell may run over several lines, but two stray quotes would swallow the rows between them."""
    lines = separator.join(cells).split("\n")
    return sum(line.count(separator) >= len(cells) - 1 and any(map(str.isdigit, line)) for line in lines) > 1


def _separator(lines: list[str]) -> str:
    """The first of tab, semicolon, bar and comma that most rows hold, or else spaces."""
    filled = (line for line in reversed(lines) if line.strip())
    sample = [_QUOTED.sub("q", line).strip() for line in islice(filled, 50)]
    for separator in _SEPARATORS:
        # A tab that only pads another separator is not one itself.
        bare = [re.sub(r"(?<=[;|,])\t", "", line) for line in sample] if separator == "\t" else sample
        if 2 * sum(separator in line for line in bare) > len(sample):
            return separator
    return " "


def read_xlsx(path: Path, skip_rows: int, sheet: str | None) -> list[Row]:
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
            return _limited(islice(_sheet_rows(content, pages[sheet]), skip_rows, None))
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


def _limited(rows: Iterable[Row]) -> list[Row]:
    kept, widest = [], 1
    for row in rows:
        check_time()
        kept.append(row)
        widest = max(widest, len(row.cells))
        check_size(len(kept), widest)
    return kept
