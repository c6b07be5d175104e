"""The columns of a text file or a workbook, read a batch of rows at a time."""

from collections.abc import Callable, Collection, Iterator
from itertools import chain
from operator import countOf
from typing import Any

import numpy as np

from certify.kernel.errors import InputError
from certify.kernel.meter import check_time
from certify.kernel.rationals import quoted
from certify.tables import formats
from certify.tables.cells import Cells
from certify.tables.formats import Batch, Row
from certify.tables.layout import lay_out
from certify.tables.spelling import Marks, marks_in

MAX_OTHER_CELLS = 10_000_000  # that hold no plain number, and so take far more memory

_SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average"}


class FileColumns:
    """The first batch settles the header. If there are more, compiled loops read the plain numbers."""

    def __init__(self, batches: Iterator[Batch], header: bool | None, marks: Marks | None, mentioned: Collection[str]):
        self._layout, body = lay_out(list(next(batches, Batch(())).rows), header, mentioned)
        second = next(batches, None)
        self._batches = chain([Batch(body)], [second] if second else [], batches)
        self._marks, self._is_large = marks, second is not None
        self.names, self.notes = self._layout.names, self._layout.notes
        self.row_numbers: list[int] = []
        self._blank_rows: list[int] = []
        self._scanned: list[Any] = []
        self._others = 0
        self._last_row: list[str] = []

    def read(self, names: list[str]) -> list[Cells]:
        places = dict(zip(self.names, self._layout.places, strict=True))
        columns = {places[name]: Cells(name, 0) for name in names}
        for batch in self._batches:
            check_time()
            if not self._read_whole(batch, columns):
                self._read_rows(list(self._filled(batch)), columns)
            formats.check_size(len(self.row_numbers), self._layout.width)
            if self._others > MAX_OTHER_CELLS:
                raise InputError(f"more than {MAX_OTHER_CELLS:,} cells hold no plain number, which is the limit")
        last = len(self.row_numbers) - 1
        labels = [] if self._layout.row_names is None else [self._last_row[self._layout.row_names]]
        for words in (cells.words for cells in columns.values() if last in cells.words):
            labels += [words[last]] * (countOf(words.values(), words[last]) == 1)
        for label in labels:
            if label.strip(" :\n").lower() in _SUMMARIES:
                raise InputError(f"row {self.row_numbers[-1]} is named {quoted(label)}; delete summary rows")
        if blank := sum(number < self.row_numbers[-1] for number in self._blank_rows):
            self.notes.append(f"Skipped {blank} blank row{'s' * (blank > 1)}.")
        n, wholes = len(self.row_numbers), []
        while self._scanned and self._scanned[0]:  # one field at a time, to spare memory
            parts = [fields.pop(0).T for fields in self._scanned]
            wholes.append(np.concatenate(parts, axis=1, out=np.empty((len(parts[0]), n), parts[0].dtype)))
        for place, cells in columns.items():
            cells.n, cells.decimals = n, tuple(whole[place] for whole in wholes)
        return list(columns.values())

    def _read_whole(self, batch: Batch, columns: dict[int, Cells]) -> bool:
        """The quick way, for lines that need no splitting in Python. False if these do."""
        if not batch.text or self._marks is None or self._layout.spacers:
            return False
        from certify.tables.scanning import scan_text

        data, width = batch.text.encode(), self._layout.width
        found = scan_text(data, (len(batch.numbers), width), batch.separator, self._marks.character)
        if found is None:
            return False
        ends = found[1].ravel()
        self._keep(found[0], columns, lambda at: data[ends[at - 1] + 1 if at else 0 : ends[at]].decode())
        self.row_numbers += batch.numbers
        self._last_row = data[ends[-width - 1] + 1 if len(ends) > width else 0 :].decode().split(batch.separator)
        return True

    def _filled(self, batch: Batch) -> Iterator[Row]:
        for row in batch.rows:
            if any(map(str.strip, row.cells)):
                yield self._layout.fitted(row)
            else:
                self._blank_rows.append(row.number)

    def _read_rows(self, rows: list[Row], columns: dict[int, Cells]) -> None:
        if not rows:
            return
        cells, numbers, width = (
            [cell for row in rows for cell in row.cells],
            [row.number for row in rows],
            self._layout.width,
        )
        if self._marks is None:
            self._marks = marks_in({column.name: cells[place::width] for place, column in columns.items()}, numbers)
        marks = self._marks or Marks()
        if self._is_large:
            from certify.tables.scanning import scan_text

            text = "".join(["\0".join(row.cells).replace("\n", " ") + "\n" for row in rows])
            found = scan_text(text.encode(errors="replace"), (len(rows), width), "\0", marks.character)
            if found is None:
                raise InputError(f"rows {numbers[0]} to {numbers[-1]} hold a character that no text has")
            self._keep(found[0], columns, cells.__getitem__)
        else:
            for place, column in columns.items():
                column.add(enumerate(cells[place::width]), marks)
        self.row_numbers += numbers
        self._last_row = rows[-1].cells

    def _keep(self, found: Any, columns: dict[int, Cells], cell_at: Callable[[int], str]) -> None:
        """Keep what was scanned, and hand every other cell to its column."""
        self._scanned.append(list(found))
        start, width = len(self.row_numbers), self._layout.width
        for place in np.flatnonzero(~found.signs.all(axis=0)).tolist():
            if place in columns:
                rows = np.flatnonzero(found.signs[:, place] == 0).tolist()
                columns[place].add([(start + i, cell_at(i * width + place)) for i in rows], self._marks or Marks())
                self._others += len(rows)
