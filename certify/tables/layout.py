"""Finding the header, the row names and the data among a file's rows."""

from collections import Counter
from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from certify.kernel.errors import InputError
from certify.kernel.rationals import quoted
from certify.tables.formats import Row, check_size
from certify.tables.spelling import is_number, is_word


class Layout(NamedTuple):
    """Where in a row each named column is. `spacers` are the places that have no name and must hold nothing."""

    names: list[str]
    places: list[int]
    row_names: int | None
    spacers: list[int]
    width: int
    first_row: int
    notes: list[str]

    def fitted(self, row: Row) -> Row:
        """The row, with exactly `width` cells."""
        cells = row.cells
        if len(cells) != self.width:
            if len(_without_empty_end(cells)) > self.width:
                raise InputError(
                    f"row {row.number} has {len(cells)} cells, but row {self.first_row} "
                    f"has {self.width}; does a cell hold the separator, such as a decimal comma?"
                )
            cells.extend([""] * (self.width - len(cells)))
        if self.spacers and any(cells[place].strip() for place in self.spacers):
            raise InputError(
                f"row {self.first_row} has an empty cell above a filled one in row {row.number}; name every column, "
                f"or use --skip-rows {self.first_row} if that row is a title"
            )
        return row


def numbered_names(count: int) -> list[str]:
    return [f"x{position}" for position in range(1, count + 1)]


def lay_out(all_rows: list[Row], header: bool | None, mentioned: Collection[str]) -> tuple[Layout, list[Row]]:
    """The layout of a table that starts with these rows, and those of them that are below the header.

    `mentioned` holds the column names that the user gave, which can settle what the first row is.
    """
    written = {row.number: len(row.cells) for row in all_rows}
    rows = [row for row in all_rows if _without_empty_end(row.cells)]
    if not rows:
        raise InputError("the table is empty")
    _refuse_title(rows)
    first, notes = rows[0], []
    if header is None:
        header = _is_header(first, rows[1:], mentioned)
    body = rows[1:] if header else rows
    if not body:
        raise InputError(f"the table has a header in row {first.number} and no data below it")

    def is_filled(place: int) -> bool:
        return any(cell.strip() for row in body for cell in row.cells[place : place + 1])

    if header:
        names = _names(first, body, written[first.number] < written[body[0].number])
    else:
        width = max(len(row.cells) for row in body)
        margin = next(filter(is_filled, range(width)))
        names = [""] * margin + numbered_names(width - margin)
        notes.append("The table has no header, so its columns are named x1, x2, … in order.")
    check_size(1, len(names))
    places = [place for place, name in enumerate(names) if name]
    row_names = next(filter(is_filled, range(places[0] if places else 0)), None)
    if row_names is not None:
        notes.append("The first column has no header and is taken for row names.")
    spacers = [place for place, name in enumerate(names) if not name and place != row_names]
    layout = Layout([names[place] for place in places], places, row_names, spacers, len(names), first.number, notes)
    return layout, [row for row in all_rows if row.number > first.number - (not header)]


def _without_empty_end(cells: list[str]) -> list[str]:
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def _refuse_title(rows: list[Row]) -> None:
    """Text above the header is never skipped by guess: say how many rows to skip."""
    width = Counter(len(row.cells) for row in rows[-500:]).most_common(1)[0][0]

    @cache
    def is_data(index: int) -> bool:
        cells = rows[index].cells
        return len(cells) == width and 2 * sum(map(is_word, cells[:100])) <= min(width, 100)

    # Three rows in a run, since prose holds numbers too.
    indexes = range(min(len(rows), 200))
    start = next((index for index in indexes if all(map(is_data, indexes[index : index + 3]))), 0)
    # A full first row over numbers is a header over data, however faulty that data is.
    if start > 1 and not (len(rows[0].cells) >= width - 1 and not all(map(is_word, rows[1].cells))):
        above = rows[start - 1]
        skip = above.number - 1 if abs(len(above.cells) - width) <= 1 else above.number
        raise InputError(
            f"the numbers start in row {rows[start].number}, below more than one row of text "
            f"such as {quoted(' '.join(rows[0].cells).strip())}; skip a title with --skip-rows {skip}, "
            "or delete a row of units"
        )


def _is_header(first: Row, rest: list[Row], mentioned: Collection[str]) -> bool:
    cells = [cell.strip() for cell in first.cells]
    numbers = [cell for cell in cells if is_number(cell)]
    if not numbers:
        return any(map(is_word, cells))
    if any(name in cells and is_word(name) for name in mentioned):
        return True
    below = rest[0].cells if rest else []
    counts_from_zero = len(numbers) > 1 and numbers == [str(index) for index in range(len(numbers))]
    if counts_from_zero and cells == ["", *numbers]:  # how pandas writes unnamed columns
        return True
    doubtful = any(is_word(cell) and is_number(under) for cell, under in zip(cells, below, strict=False))
    # Above a factor, a word that never comes again may well be its name.
    doubtful |= len(rest) > 2 and any(
        is_word(cell)
        and len(words := {row.cells[place].strip() for row in rest if place < len(row.cells)}) < len(rest)
        and cell not in words
        for place, cell in enumerate(cells)
    )
    fractional = any(not cell.strip().lstrip("+-").isdigit() for cell in below)
    if doubtful or (counts_from_zero and len(numbers) > 2 and fractional):
        position, cell = next(((i, cell) for i, cell in enumerate(cells, 1) if is_word(cell)), (1, cells[0]))
        raise InputError(
            f"row {first.number} could be names or data (column {position} holds {quoted(cell)}); "
            f"say which with --header or --no-header, or skip a title with --skip-rows {first.number}"
        )
    return False


def _names(header: Row, body: list[Row], is_short: bool) -> list[str]:
    """The names, with "" for a column of row names."""
    names = [cell.strip() for cell in header.cells]
    widths = {len(row.cells) for row in body}
    if names[0].startswith("# "):  # numpy.savetxt
        names[0] = names[0][2:].strip()
    if (names[0] == "#" or names[0].endswith(":")) and widths == {len(names) - 1}:  # a label, as in NIST's files
        return names[1:]
    if min(widths) <= len(names):
        return names
    if is_short and len(body[0].cells) == len(names) + 1 and _has_row_names(body):
        return ["", *names]
    raise InputError(
        f"the header in row {header.number} has {len(names)} cell{'s' * (len(names) > 1)}, but row "
        f"{body[0].number} has {len(body[0].cells)}; name every column, skip a title with "
        f"--skip-rows {header.number}, or save decimal commas with another separator"
    )


def _has_row_names(body: list[Row]) -> bool:
    """R writes no header cell above row names, which are distinct, and are words or whole numbers."""
    labels = [row.cells[0].strip() for row in body]
    if len(set(labels)) < len(labels):
        return False
    if not any(map(is_number, labels)) or labels == [str(row) for row in range(1, len(body) + 1)]:
        return True
    # Digits, a comma and digits could as well be one number with a decimal comma.
    splits_a_number = all(row.cells[1].isdigit() for row in body)
    return not splits_a_number and all(label.isdigit() or is_word(label) for label in labels)
