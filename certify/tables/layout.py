"""Finding the header, the row names and the data among a file's rows."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from certify.kernel.errors import InputError
from certify.kernel.rationals import quoted
from certify.tables.cells import Cells, is_number, is_word
from certify.tables.formats import Row

_SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average"}


@dataclass(frozen=True)
class Layout:
    """Named columns of cells that are not yet read as numbers."""

    names: list[str]
    columns: list[Cells]
    row_numbers: Sequence[int]
    notes: list[str]


def numbered_names(count: int) -> list[str]:
    return [f"x{position}" for position in range(1, count + 1)]


def lay_out(all_rows: list[Row], header: bool | None, mentioned: Collection[str]) -> Layout:
    """`mentioned` holds the column names that the user gave, which can settle what the first row is."""
    written = {row.number: len(row.cells) for row in all_rows}
    rows = [Row(row.number, cells) for row in all_rows if (cells := _without_empty_end(row.cells))]
    if not rows:
        raise InputError("the table is empty")
    notes = []
    if blank := sum(rows[0].number < row.number < rows[-1].number for row in all_rows) - max(len(rows) - 2, 0):
        notes.append(f"Skipped {blank} blank row{'s' * (blank > 1)}.")
    _refuse_title(rows)
    first = rows[0]
    if header is None:
        header = _is_header(first, rows[1:], mentioned)
    body = rows[1:] if header else rows
    if not body:
        raise InputError(f"the table has a header in row {first.number} and no data below it")
    if header:
        names = _names(first, body, written[first.number] < written[body[0].number])
    else:
        names = numbered_names(max(len(row.cells) for row in body))
        notes.append("The table has no header, so its columns are named x1, x2, … in order.")
    for row in body:
        if len(row.cells) > len(names):
            raise InputError(
                f"row {row.number} has {len(row.cells)} cells, but the header in row {first.number} "
                f"has {len(names)}; does a cell hold the separator, such as a decimal comma?"
            )
        row.cells.extend([""] * (len(names) - len(row.cells)))
    columns: list[Cells] = list(zip(*(row.cells for row in body), strict=True))
    kept = [j for j, cells in enumerate(columns) if any(cells) or (header and names[j])]
    if header or kept == list(range(kept[0], len(columns))):  # margins and spacers, which hold nothing
        names, columns = [names[j] for j in kept] if header else names[: len(kept)], [columns[j] for j in kept]
    if not names[0]:
        if columns[0][-1].strip(" :").lower() in _SUMMARIES:
            raise InputError(f"row {body[-1].number} is named {quoted(columns[0][-1])}; delete summary rows")
        names, columns = names[1:], columns[1:]
        notes.append("The first column has no header and is taken for row names.")
    if "" in names:
        raise InputError(
            f"the header in row {first.number} has an empty cell after its first; name every column, "
            f"or use --skip-rows {first.number} if that row is a title"
        )
    return Layout(names, columns, [row.number for row in body], notes)


def _without_empty_end(cells: list[str]) -> list[str]:
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def _refuse_title(rows: list[Row]) -> None:
    """Text above the header is never skipped by guess: say how many rows to skip."""
    width = Counter(len(row.cells) for row in rows[-500:]).most_common(1)[0][0]
    is_data = [len(row.cells) == width and 2 * sum(map(is_word, row.cells)) <= width for row in rows[:200]]
    # Three rows in a run, since prose holds numbers too.
    start = next((index for index in range(len(is_data)) if all(is_data[index : index + 3])), 0)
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
