"""Reading another solver's coefficients."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from certify.kernel.errors import InputError
from certify.kernel.optimality.loss import Sparse, sparse
from certify.kernel.rationals import as_rational, quoted
from certify.tables import formats
from certify.tables.cells import is_number, is_word
from certify.tables.loading import load_table
from certify.tables.table import Table

_INTERCEPT_NAMES = {"intercept", "(intercept)", "const", "constant", "_cons"}
Entries = tuple[list[str] | None, list[Any]]


class Answer(NamedTuple):
    slopes: Sparse
    intercept: fmpq | None


def read_coefficients(source: Any, table: Table) -> Answer:
    """Named values are matched to columns, and those left out are 0. Bare ones are in the table's order."""
    try:
        names, cells = _from_file(Path(source)) if isinstance(source, str | os.PathLike) else _from_object(source)
        values = [as_rational(cell, f"entry {position}") for position, cell in enumerate(cells, 1)]
        answer = _in_order(values, table) if names is None else _by_name(names, values, table)
    except InputError as error:
        raise InputError(f"--coefficients: {error}") from None
    if table.model != "as given":
        return answer
    if answer.intercept:
        raise InputError("--coefficients holds an intercept, but the model has none; add --intercept")
    return Answer(answer.slopes, None)


def _in_order(values: list[fmpq], table: Table) -> Answer:
    if len(values) == table.d:
        return Answer(sparse(values), None)
    if len(values) == table.d + 1:
        return Answer(sparse(values[1:]), values[0])
    raise InputError(f"expected {table.d} numbers, or an intercept and then those, but found {len(values)}")


def _by_name(names: list[str], values: list[fmpq], table: Table) -> Answer:
    places = {name: j for j, name in enumerate(table.names)}
    found: dict[int | None, fmpq] = {}
    for name, value in zip(names, values, strict=True):
        if name not in places and name.lower() not in _INTERCEPT_NAMES:
            raise InputError(f"{quoted(name)} is not a predictor; use the table's names, or one bare number a line")
        if places.get(name) in found:
            raise InputError(f"{quoted(name)} is given twice")
        found[places.get(name)] = value
    return Answer({j: value for j, value in found.items() if j is not None and value}, found.get(None))


def _from_object(source: Any) -> Entries:
    if hasattr(source, "items") and not hasattr(source, "columns"):
        labels = [label for label, _ in source.items()]
        cells = [cell for _, cell in source.items()]
        return None if labels == list(range(len(labels))) else list(map(str, labels)), cells
    if hasattr(source, "iloc") and 1 in source.shape:
        return _from_object(source.iloc[0] if len(source) == 1 else source.iloc[:, 0])
    array = np.asarray(source, dtype=None if hasattr(source, "dtype") else object)
    if array.ndim == 0 or array.size not in array.shape:
        raise InputError("expected one row or one column of numbers")
    return None, list(array.flat)


def _from_file(path: Path) -> Entries:
    suffix = path.suffix.lower()
    if suffix == ".npy":
        return _from_object(formats.read_npy(path))
    if suffix == ".json":
        return _from_json(path)
    text = formats.read_bytes(path).decode("utf-8-sig", errors="replace").strip()
    if text.startswith("[") and text.endswith("]"):  # as Python and numpy print a vector
        return None, text[1:-1].replace(",", " ").split()
    read = formats.read_xlsx(path, 0, None) if suffix == ".xlsx" else formats.read_text(path, 0)
    rows = [[cell.strip() for cell in row.cells] for row in read if any(map(str.strip, row.cells))]
    while rows and not any(row[-1] for row in rows):  # a separator that ends every line
        rows = [row[:-1] for row in rows]
    if not rows:
        raise InputError(f"{path} is empty")
    names, cells = _from_rows(rows)
    if any("," in cell for cell in cells):  # The table reader settles which mark is the decimal one.
        return names, load_table(cells).predictors[0].values()
    return names, cells


def _from_rows(rows: list[list[str]]) -> tuple[list[str] | None, list[str]]:
    first, headed = rows[0], len(rows) > 1 and (is_word(rows[0][-1]) or not rows[0][0])
    body = rows[1:] if headed else rows
    widths = {len(row) for row in body}
    if widths == {1}:
        return None, [row[0] for row in body]
    if len(body) == 1 and headed and len(first) == len(body[0]) and first[0] and is_number(body[0][0]):
        return first, body[0]
    if len(rows) == 1 and all(map(is_number, first)):
        return None, first
    if widths != {2}:
        raise InputError("expected one row or one column of numbers, or a name and a number on each line")
    labels, cells = [row[0] for row in body], [row[1] for row in body]
    return None if headed and _count_rows(labels) else labels, cells


def _count_rows(labels: Sequence[str]) -> bool:
    return any(labels == [str(start + i) for i in range(len(labels))] for start in (0, 1))


def _from_json(path: Path) -> Entries:
    """A list, a mapping from names, or what `fit --json` prints."""
    try:
        content = json.loads(formats.read_bytes(path), parse_float=str, parse_int=str)
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from None
    if isinstance(content, dict) and isinstance(content.get("coefficients"), list):
        intercept = content.get("intercept")
        return None, [*([] if intercept is None else [intercept]), *content["coefficients"]]
    return _from_object(content)
