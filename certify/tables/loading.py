"""From a file, an array or a DataFrame to a table of exact numbers."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np
from flint import fmpq

from certify.kernel.errors import InputError
from certify.kernel.meter import check_time
from certify.kernel.rationals import quoted
from certify.tables import formats
from certify.tables.cells import Cells, Rows
from certify.tables.from_arrays import ArrayColumns
from certify.tables.from_files import FileColumns
from certify.tables.spelling import Marks
from certify.tables.table import Column, Table

MAX_BYTES_HELD = 900_000_000

_PANDAS_INDEX = re.compile(r"Unnamed: 0(\.[0-9]+)*")
_MOST_SHOWN = 10


def load_table(
    source: Any,
    response: Any = None,
    has_intercept: bool = False,
    /,
    *,
    ignore: str | Iterable[str] = (),
    drop_missing: bool = False,
    skip_rows: int = 0,
    header: bool | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    **unknown: Any,
) -> Table:
    """Read a path, a DataFrame, an array or a list of rows. `response` is a column's name, or its values.

    `has_intercept` says whether the model will have one, which decides how the first factor is coded.
    """
    if unknown:
        raise InputError(f"there is no option called {' or '.join(map(quoted, unknown))}")
    if not isinstance(skip_rows, int) or not 0 <= skip_rows <= formats.MAX_CELLS:
        raise InputError(f"--skip-rows must be a whole number from 0 to {formats.MAX_CELLS:,}")
    if decimal not in (None, "point", "comma"):
        raise InputError("--decimal must be 'point' or 'comma'")
    ignored = dict.fromkeys(map(str, [ignore] if isinstance(ignore, str | int) else ignore))
    response_name = str(response) if isinstance(response, str | int) else None
    mentioned = list(ignored) if response_name is None else [*ignored, response_name]
    opened = _opened(source, skip_rows, header, Marks(decimal, True) if decimal else None, sheet, mentioned)
    _check_names(opened.names, mentioned)
    if response_name in ignored:
        raise InputError(f"column {quoted(response_name)} is both the response and ignored")
    indexes = [name for name in opened.names if _PANDAS_INDEX.fullmatch(name) and name not in mentioned]
    names = [name for name in opened.names if name not in ignored and name not in indexes and name != response_name]
    if not names:
        raise InputError("the table has no column left to use as a predictor")
    cells = list(opened.read(names if response_name is None else [*names, response_name]))
    if response is not None and response_name is None:
        cells.append(_separate_response(response, source, len(opened.row_numbers), len(names)))
    notes = [*opened.notes, *(f"The column {name} is taken for row names." for name in indexes)]
    notes += [f"Ignored: {', '.join(ignored)}."] * bool(ignored)
    for place, column in enumerate(cells):
        column.settle(may_be_factor=place < len(names))
    rows = _usable_rows(cells, opened.row_numbers, drop_missing, notes)
    y = None if response is None else cells.pop().numbers(rows)
    return _table(cells, y, rows, has_intercept, notes)


def _opened(
    source: Any, skip_rows: int, header: bool | None, marks: Marks | None, sheet: str | None, mentioned: list[str]
) -> FileColumns | ArrayColumns:
    path = Path(source) if isinstance(source, str | os.PathLike) else None
    suffix = path.suffix.lower() if path else None
    if path and suffix in (".xlsx", ".xlsm"):
        return FileColumns(formats.read_xlsx(path, skip_rows, sheet), header, marks, mentioned)
    if sheet is not None:
        raise InputError("--sheet applies to xlsx files only")
    if path and suffix != ".npy":
        return FileColumns(formats.read_text(path, skip_rows), header, marks, mentioned)
    return ArrayColumns(formats.read_npy(path) if path else source, marks, skip_rows)


def _check_names(names: list[str], mentioned: list[str]) -> None:
    counts = Counter(names)
    for name, count in counts.items():
        if count > 1:
            raise InputError(f"{count} columns are named {quoted(name)}; give each its own name")
    for name in mentioned:
        if name not in counts:
            alike = [known for known in names if known.lower() == name.lower()] or get_close_matches(name, names)
            hint = f"did you mean {quoted(alike[0])}? The columns are" if alike else "the columns are"
            raise InputError(f"there is no column {quoted(name)}; {hint} {_some(list(map(quoted, names)))}")


def _some(items: Sequence[object]) -> str:
    return ", ".join(map(str, items[:_MOST_SHOWN])) + ", …" * (len(items) > _MOST_SHOWN)


def _separate_response(response: Any, source: Any, n: int, d: int) -> Cells:
    opened = ArrayColumns(response)
    if len(opened.names) != 1 or len(opened.row_numbers) != n:
        raise InputError(
            f"the response must be one column of {n} numbers, not {len(opened.row_numbers)} × {len(opened.names)}"
        )
    if hasattr(source, "iloc") and hasattr(response, "iloc") and not source.index.equals(response.index):
        raise InputError("the response and the table have different indexes; align them first")
    (cells,) = opened.read(opened.names, beside=d)
    name = opened.names[0] if hasattr(response, "columns") else getattr(response, "name", None)
    cells.name = "y" if name is None else str(name)
    return cells


def _usable_rows(cells: list[Cells], numbers: Sequence[int], drop_missing: bool, notes: list[str]) -> Rows:
    """Raises one error for all that is wrong in the table."""
    problems = []
    for column in cells:
        if column.faults:
            row, more = min(column.faults), len(column.faults) - 1
            others = f" (and {more:,} more cell{'s' * (more > 1)} of this column)" * bool(more)
            problems.append(f"row {numbers[row]}, column {quoted(column.name)}: {column.faults[row]}{others}")
    gaps = [column for column in cells if column.missing]
    incomplete = sorted({row for column in gaps for row in column.missing})
    lost = f"{len(incomplete):,} of the {len(numbers):,} rows"
    if gaps and (not drop_missing or len(incomplete) == len(numbers)):
        row, count = incomplete[0], sum(len(column.missing) for column in gaps)
        first = next(column for column in gaps if row in column.missing)
        shown = f" ({quoted(first.missing[row])})" if first.missing[row] else ""
        counts = _some([f"{len(column.missing):,} in {quoted(column.name)}" for column in gaps])
        advice = "no row is complete" if len(incomplete) == len(numbers) else f"--drop-missing leaves out {lost}"
        problems.append(
            f"row {numbers[row]}, column {quoted(first.name)}: the value is missing{shown}"
            + f". There are {count:,} missing cells: {counts}, in rows {_some([numbers[row] for row in incomplete])}"
            * (count > 1)
            + f"; {advice}, or you can fill in the gaps or --ignore a column"
        )
    if len(problems) > 1:
        shown_problems = problems if len(problems) <= 20 else [*problems[:18], "…", problems[-1]]
        raise InputError("\n  ".join([f"the table has {len(problems):,} problems:", *shown_problems]))
    if problems:
        raise InputError(problems[0])
    if not incomplete:
        return slice(None)
    notes.append(f"Left out {lost}, for a missing cell: {_some([numbers[row] for row in incomplete])}.")
    return np.delete(np.arange(len(numbers)), incomplete)


def _table(cells: list[Cells], y: Column | None, rows: Rows, has_intercept: bool, notes: list[str]) -> Table:
    """A factor is coded as R's model.matrix does: with no intercept, the first one keeps its first level."""
    predictors: list[Column] = []
    levels: list[tuple[str, str]] = []
    held = 0
    cells.reverse()
    while cells:  # each is let go once it is read
        check_time()
        column = cells.pop()
        if column.categories is None:
            predictors.append(column.numbers(rows))
            notes += _suspicions(predictors[-1], y, rows)
            if (held := held + predictors[-1].words.nbytes) > MAX_BYTES_HELD:
                raise InputError(f"the table's numbers take more than {MAX_BYTES_HELD // 10**6} MB, which is the limit")
            continue
        words, codes = column.levels(rows)
        if len(words) < 2:
            raise InputError(f"column {quoted(column.name)} holds {quoted(words[0])} in every row; --ignore it")
        first = int(has_intercept or bool(levels))
        formats.check_size(len(codes), len(predictors) + len(words) + len(cells))
        predictors += [Column.of(column.name + words[at], codes == at, fmpq(1)) for at in range(first, len(words))]
        levels += [(column.name, word) for word in words[first:]]
        coding = f"each against the level {words[0]}" if first else "one for each level, as the model has no intercept"
        coded = _some([column.name + word for word in words[first:]])
        notes.append(f"The factor {column.name} is coded as the 0/1 columns {coded}, {coding}.")
    _check_names([column.name for column in predictors], [])
    return Table(tuple(predictors), y, tuple(notes), levels=tuple(levels))


def _suspicions(column: Column, y: Column | None, rows: Rows) -> list[str]:
    """Notes on a predictor that is probably none. One that is surely the response is refused."""
    first, n = column.first, column.n
    if y is not None and first == y.first and column.values(slice(20)) == y.values(slice(20)):
        values = y.values()
        if column.values() == values:
            # In a tiny table of few values, that can be chance.
            if column.name == y.name or n >= 20 or len(set(values)) >= 5:
                raise InputError(f"the predictor {quoted(column.name)} is the response itself; --ignore it")
            return [f"The predictor {column.name} equals the response."]
    if n > 4 and first.q == 1 and len(column.words) <= 2:
        positions = np.arange(n) if isinstance(rows, slice) else rows
        start = int(first) - int(positions[0])
        if start in (0, 1) and column.unit == 1 and column.integers(slice(5)) == (positions[:5] + start).tolist():
            counts = column.integers() == (positions + start).tolist()
            return [f"The predictor {column.name} counts the rows; if it only names them, --ignore it."] * counts
    return []
