"""From a file, an array or a DataFrame to a table of exact numbers."""

import os
from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np

from certify.kernel.errors import InputError
from certify.kernel.rationals import quoted
from certify.tables import formats
from certify.tables.cells import decimal_mark, exact_column, with_decimal_point
from certify.tables.layout import Layout, lay_out, numbered_names
from certify.tables.table import Column, Table


def load_table(
    source: Any,
    response: Any = None,
    *,
    ignore: str | Iterable[str] = (),
    skip_rows: int = 0,
    header: bool | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    **unknown: Any,
) -> Table:
    """Read a path, a DataFrame, an array or a list of rows. `response` is a column's name, or its values."""
    if unknown:
        raise InputError(f"there is no option called {' or '.join(map(quoted, unknown))}")
    if not isinstance(skip_rows, int) or not 0 <= skip_rows <= formats.MAX_CELLS:
        raise InputError(f"--skip-rows must be a whole number from 0 to {formats.MAX_CELLS:,}")
    if decimal not in (None, "point", "comma"):
        raise InputError("--decimal must be 'point' or 'comma'")
    ignored = [str(name) for name in ([ignore] if isinstance(ignore, str | int) else ignore)]
    response_name = str(response) if isinstance(response, str | int) else None
    mentioned = ignored if response_name is None else [*ignored, response_name]
    layout = _layout(source, skip_rows, header, sheet, mentioned)
    _check_names(layout.names, mentioned)
    if response_name in ignored:
        raise InputError(f"column {quoted(response_name)} is both the response and ignored")
    columns = _exact_columns(layout, ignored, decimal)
    predictors = tuple(column for name, column in columns.items() if name != response_name)
    if not predictors:
        raise InputError("the table has no column left to use as a predictor")
    notes = layout.notes + ([f"Ignored: {', '.join(dict.fromkeys(ignored))}."] if ignored else [])
    if response is None or response_name is not None:
        return Table(predictors, None if response_name is None else columns[response_name], tuple(notes))
    return Table(predictors, _separate_response(response, source, len(layout.row_numbers)), tuple(notes))


def _layout(source: Any, skip_rows: int, header: bool | None, sheet: str | None, mentioned: list[str]) -> Layout:
    path = Path(source) if isinstance(source, str | os.PathLike) else None
    suffix = path.suffix.lower() if path else None
    if path and suffix in (".xlsx", ".xlsm"):
        return lay_out(formats.read_xlsx(path, skip_rows, sheet), header, mentioned)
    if sheet is not None:
        raise InputError("--sheet applies to xlsx files only")
    if path and suffix != ".npy":
        return lay_out(formats.read_text(path, skip_rows), header, mentioned)
    return _array_layout(formats.read_npy(path) if path else source, skip_rows)


def _array_layout(source: Any, skip_rows: int = 0) -> Layout:
    if hasattr(source, "columns"):
        formats.check_size(*source.shape)
        names = [str(name) for name in source.columns]
        _check_names(names, [])
        columns = [np.asarray(source[name]) for name in source.columns]
    else:
        if np.ma.is_masked(source):
            source = np.where(source.mask, np.array(None), source.data)
        try:
            # Lists stay objects, since a common dtype would round long integers.
            array = np.asarray(source, dtype=None if hasattr(source, "dtype") else object)
        except ValueError:
            raise InputError("the rows of the table differ in length") from None
        if array.ndim == 1 and array.dtype == object and any(np.ndim(cell) for cell in array):
            raise InputError("the rows of the table differ in length")
        if array.ndim not in (1, 2):
            raise InputError(f"expected rows and columns, not {type(source).__name__} with {array.ndim} dimensions")
        array = array[:, None] if array.ndim == 1 else array
        formats.check_size(*array.shape)
        names, columns = numbered_names(array.shape[1]), list(array.T)
    if not columns or len(columns[0]) <= skip_rows:
        raise InputError("the table is empty")
    row_numbers = range(skip_rows + 1, len(columns[0]) + 1)
    return Layout(names, [column[skip_rows:] for column in columns], row_numbers, [])


def _check_names(names: list[str], mentioned: list[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"{count} columns are named {quoted(name)}; give each its own name")
    for name in mentioned:
        if name not in names:
            alike = [known for known in names if known.lower() == name.lower()] or get_close_matches(name, names)
            listed = ", ".join(map(quoted, names[:12])) + ", …" * (len(names) > 12)
            hint = f"did you mean {quoted(alike[0])}? The columns are" if alike else "the columns are"
            raise InputError(f"there is no column {quoted(name)}; {hint} {listed}")


def _exact_columns(layout: Layout, ignored: list[str], decimal: str | None) -> dict[str, Column]:
    def place(row: int) -> str:
        return f"row {layout.row_numbers[row]}"

    used = {name: cells for name, cells in zip(layout.names, layout.columns, strict=True) if name not in ignored}
    texts = {
        name: list(cells) if isinstance(cells, np.ndarray) else cells
        for name, cells in used.items()
        if not isinstance(cells, np.ndarray) or all(isinstance(cell, str) for cell in cells)
    }
    if mark := decimal or decimal_mark(texts, place):
        for name, cells in texts.items():
            used[name] = with_decimal_point(name, cells, mark, place, grouped=decimal is not None)
    return {name: exact_column(name, cells, place) for name, cells in used.items()}


def _separate_response(response: Any, source: Any, n: int) -> Column:
    layout = _array_layout(response)
    if len(layout.columns) != 1 or len(layout.row_numbers) != n:
        raise InputError(
            f"the response must be one column of {n} numbers, not {len(layout.row_numbers)} × {len(layout.columns)}"
        )
    if hasattr(source, "iloc") and hasattr(response, "iloc") and not source.index.equals(response.index):
        raise InputError("the response and the table have different indexes; align them first")
    name = getattr(response, "name", None)
    return exact_column("y" if name is None else str(name), layout.columns[0], lambda row: f"row {row + 1}")
