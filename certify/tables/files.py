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
from certify.kernel.rationals import quoted

MAX_BYTES = 500_000_000
MAX_CELLS = 25_000_000
MAX_COLUMNS = 10_000

_SEPARATORS = "\t;|,"
_QUOTED = re.compile(r'"[^"]*"')


class Row(NamedTuple):
    number: int  # as an editor or a spreadsheet shows it
    cells: list[str]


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
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        return _limited(Row(skip_rows + reader.line_num, cells) for cells in reader)
    except csv.Error as error:
        raise InputError(f"row {skip_rows + reader.line_num}: {error}; is a quote left open?") from None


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
    import openpyxl

    content = io.BytesIO(read_bytes(path))
    try:
        if sum(part.file_size for part in zipfile.ZipFile(content).infolist()) > MAX_BYTES:
            raise InputError(f"{path} unpacks to more than {MAX_BYTES // 10**6} MB, which is the limit")
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            pages = {
                page.title: page for page in openpyxl.load_workbook(content, read_only=True, data_only=True).worksheets
            }
            if sheet is None:
                filled = [title for title, page in pages.items() if any(map(any, _sheet_cells(page)))]
                sheet = (filled or list(pages))[0] if len(filled) < 2 else None
            if sheet not in pages:
                raise InputError(f"choose a sheet of {path} with --sheet: {', '.join(map(quoted, pages))}")
            rows = (Row(number, cells) for number, cells in enumerate(_sheet_cells(pages[sheet]), 1))
            return _limited(islice(rows, skip_rows, None))
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise InputError(f"{path} is not a readable xlsx file: {error}") from None


def _sheet_cells(page: Any) -> Iterator[list[str]]:
    page.reset_dimensions()  # some programs record a wrong size, which would lose rows
    for values in page.iter_rows(values_only=True):
        yield ["" if value is None else str(value) for value in values]


def _limited(rows: Iterable[Row]) -> list[Row]:
    kept, widest = [], 1
    for row in rows:
        kept.append(row)
        widest = max(widest, len(row.cells))
        check_size(len(kept), widest)
    return kept
