"""The columns of an array, a DataFrame or a list of rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certify.kernel.errors import InputError
from certify.kernel.meter import check_time
from certify.tables import formats
from certify.tables.cells import Cells
from certify.tables.layout import numbered_names
from certify.tables.spelling import Marks, marks_in

_MANY_CELLS = 40_000  # from which the compiled loops are worth loading


class ArrayColumns:
    def __init__(self, source: Any, marks: Marks | None = None, skip_rows: int = 0) -> None:
        self._categories: dict[int, list[str]] = {}
        if hasattr(source, "columns"):
            formats.check_size(*source.shape)
            self.names, self._columns = [str(name) for name in source.columns], self._of_frame(source)
        else:
            source = _as_matrix(source)
            self.names, self._columns = numbered_names(source.shape[1]), list(source.T)
        if not self.names or source.shape[0] <= skip_rows:
            raise InputError("the table is empty")
        self._marks, self._skipped = marks, skip_rows
        self.notes: list[str] = []
        self.row_numbers = range(skip_rows + 1, source.shape[0] + 1)

    def _of_frame(self, frame: Any) -> list[NDArray[Any]]:
        if not hasattr(frame, "iloc"):
            return [np.asarray(frame[name]) for name in frame.columns]
        kinds = set(frame.dtypes)
        if len(kinds) == 1 and isinstance(kinds.pop(), np.dtype):
            return list(frame.to_numpy().T)
        columns = []
        for place, (_, series) in enumerate(frame.items()):
            if hasattr(series, "cat"):
                self._categories[place] = list(map(str, series.cat.categories))
                columns.append(np.asarray(series.cat.codes))
            else:  # pandas would round integers to floats to make room for a missing one
                has_gaps = not isinstance(series.dtype, np.dtype) and series.hasnans
                columns.append(series.to_numpy(object) if has_gaps else np.asarray(series))
        return columns

    def read(self, names: list[str], beside: int = 0) -> Iterator[Cells]:
        """`beside` is the number of columns that were read with these from elsewhere."""
        places = {name: place for place, name in enumerate(self.names)}
        columns = {name: self._columns[places[name]][self._skipped :] for name in names}
        texts = {
            name: [cell if isinstance(cell, str) else "" for cell in values]
            for name, values in columns.items()
            if values.dtype.kind in "OUT"
        }
        marks = self._marks or marks_in(texts, self.row_numbers) or Marks()
        is_large = len(self.row_numbers) * (len(names) + beside) > _MANY_CELLS
        for name, values in columns.items():
            check_time()
            cells = Cells(name, len(values))
            if places[name] in self._categories:
                yield cells.add_codes(values.tolist(), self._categories[places[name]])
            else:
                yield cells.add_array(values, marks, is_large)


def _as_matrix(source: Any) -> NDArray[Any]:
    if np.ma.is_masked(source):
        source = np.where(source.mask, np.array(None), source.data)
    if hasattr(source, "toarray"):  # a sparse matrix
        formats.check_size(*source.shape)
        source = source.toarray()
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
    return array
