"""The coefficients in a file, as solvers save or print them."""

import json
import re
from collections.abc import Collection
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from certify.kernel.errors import InputError
from certify.tables import formats
from certify.tables.spelling import Marks, is_number, is_word, marks_in, tidy

_ZEROS = {".", "NA"}  # in glmnet's sparse matrices, and for a column that R's lm leaves out
_VALUE_HEADS = re.compile(r"estimates?|coef(ficient)?s?\.?|params?|beta|value|weight", re.I)
_SUMMARY = re.compile(r"^ +(?:coef|Estimate) +[sS]td.*\n(?:-+\n)?((?:(?!===|---).+\n?)+)", re.M)
_DECORATION = re.compile(
    r"(?s:\A.*^Coefficients:)|^\d+ x \d+ sparse Matrix.*|^(Name: .*|Length: .*)?dtype: .*|^> .*", re.M
)
_VECTOR = re.compile(r"(?:(?:np\.)?array\()?\[+(?!1\] +[-\d])([^\[\]]*)\]+(?:,\s*dtype=\w+)?\)?")
_TOKEN = re.compile(r'`[^`]*`\S*|"[^"]*"|\S+')


class Entries(NamedTuple):
    names: list[str] | None
    cells: list[Any]


def of_object(source: Any) -> Entries:
    source = getattr(source, "params", source)  # a result of statsmodels
    if hasattr(source, "items") and not hasattr(source, "columns"):
        labels, cells = [label for label, _ in source.items()], [cell for _, cell in source.items()]
        return Entries(None if labels == list(range(len(labels))) else list(map(str, labels)), cells)
    if hasattr(source, "iloc") and source.shape[1] == 2 and all(isinstance(cell, str) for cell in source.iloc[:, 0]):
        return Entries(list(source.iloc[:, 0]), list(source.iloc[:, 1]))
    if hasattr(source, "iloc") and 1 in source.shape:
        return of_object(source.iloc[0] if len(source) == 1 else source.iloc[:, 0])
    array = np.asarray(source, dtype=None if hasattr(source, "dtype") else object)
    if array.ndim == 0 or array.size not in array.shape:
        raise InputError("expected one row or one column of numbers")
    return Entries(None, list(array.flat))


def of_file(path: Path, known: Collection[str]) -> Entries:
    """`known` holds the table's names, which may have spaces and digits in them."""
    suffix = path.suffix.lower()
    if suffix == ".npy":
        return of_object(formats.read_npy(path))
    if suffix == ".json":
        return _of_json(path)
    if suffix == ".xlsx":
        return _of_rows([row.cells for batch in formats.read_xlsx(path, 0, None) for row in batch.rows])
    try:
        text = formats.read_bytes(path).decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text") from None
    if vector := _VECTOR.fullmatch(text.strip()):  # as Python and numpy print one
        return Entries(None, re.sub(r"np\.float\d+\(|[),]", " ", vector[1]).split())
    if summary := _SUMMARY.search(text):
        return _of_rows([row[:2] for row in _printed_rows(summary[1], known)])
    plain = _DECORATION.sub("", text)
    if re.match(r"\s*\[1\] ", plain):  # as R prints a vector without names
        return Entries(None, re.sub(r"\[\d+\]", "", plain).split())
    if plain != text or not re.search(r"[,;|\t]", text):
        return _of_rows(_printed_rows(plain, known), is_indexed="dtype: " in text)
    return _of_rows([row.cells for batch in formats.read_text(path, 0) for row in batch.rows])


def _printed_rows(text: str, known: Collection[str]) -> list[list[str]]:
    rows = [[token.strip('"').replace("`", "") for token in _TOKEN.findall(line)] for line in text.splitlines()]
    rows = list(filter(None, rows))
    above, below = list(chain(*rows[::2])), list(chain(*rows[1::2]))
    # R prints names above their values, as many as fit on a line.
    if len(rows) % 2 == 0 and len(below) > 1 and all(map(_is_value, below)) and all(map(is_word, above)):
        return [above, below]
    for row in rows:
        ends = range(min(len(row) - 1, 20), 0, -1)
        first_value = next((at for at, token in enumerate(row) if _is_value(token)), len(row))
        if end := next((end for end in ends if " ".join(row[:end]) in known), first_value % len(row)):
            row[:end] = [" ".join(row[:end])]
    return rows


def _is_value(cell: str) -> bool:
    return cell in _ZEROS or is_number(cell)


def _of_rows(rows: list[list[str]], is_indexed: bool = False) -> Entries:
    rows = [[cell if isinstance(cell, formats.Typed) else tidy(cell) for cell in row] for row in rows]
    rows = list(filter(any, rows))
    while rows and not any(row[-1] for row in rows):  # a separator that ends every line
        rows = [row[:-1] for row in rows]
    if not rows:
        raise InputError("the file is empty")
    head = rows[0] if len(rows) > 1 and (not _is_value(rows[0][-1]) or not rows[0][0]) else None
    head = rows[0] if len(rows) > 1 and rows[0] == ["0"] and len(rows[1]) == 2 else head
    body = rows[1:] if head else rows
    if len({len(row) for row in body}) > 1:
        raise InputError("its lines differ in length")
    columns = [list(column) for column in zip(*body, strict=True)]
    if len(body) == 1 and len(columns) > 1 and all(map(_is_value, body[0])):
        start = int(head is not None and not head[0])  # pandas' index
        names = head[start:] if head and len(head) == len(columns) and not _counts(head[start:]) else None
        return _entries(names, body[0][start:])
    if len(columns) > 1 and (head or is_indexed or len(columns) > 2) and _counts(columns[0]):
        columns = columns[1:]
    if len(columns) > 2 and head:
        titles = head[-len(columns) + 1 :]
        columns = [
            columns[0],
            *[c for c, title in zip(columns[1:], titles, strict=False) if _VALUE_HEADS.fullmatch(title)],
        ]
        columns = columns if len(columns) == 2 else []
    if len(columns) not in (1, 2):
        raise InputError("expected one row or one column of numbers, or a name and a number on each line")
    return _entries(columns[0] if len(columns) == 2 else None, columns[-1])


def _counts(labels: list[str]) -> bool:
    return any(labels == [str(start + i) for i in range(len(labels))] for start in (0, 1))


def _entries(names: list[str] | None, cells: list[str]) -> Entries:
    cells = ["0.0" if names and cell in _ZEROS else cell for cell in cells]
    if any("," in cell for cell in cells):
        marks = marks_in({"coefficient": cells}, range(1, len(cells) + 1)) or Marks()
        cells = [marks.with_point(cell) if "," in cell else cell for cell in cells]
    return Entries(names, cells)


def _of_json(path: Path) -> Entries:
    """A list, a mapping from names, or what `fit --json` prints."""
    try:
        content = json.loads(formats.read_bytes(path), parse_float=str, parse_int=str)
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from None
    if isinstance(content, dict) and isinstance(content.get("coefficients"), list):
        intercept = content.get("intercept")
        return Entries(None, [*([] if intercept is None else [intercept]), *content["coefficients"]])
    return of_object(content)
