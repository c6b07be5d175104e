"""Reading the numbers and the table in a certificate of `fit` or `design`."""

import re
from collections.abc import Iterable
from operator import mul
from typing import Any, NamedTuple

from flint import fmpq, fmpz, fmpz_mat, nmod_mat

from certify.kernel.errors import InputError, Rejected
from certify.kernel.fields import field
from certify.kernel.meter import Budget, check_time
from certify.kernel.rationals import MAX_CHARACTERS, read_rational

MAX_COLUMNS = 2_000
MAX_BITS = 40_000  # of a matrix entry, and of an integer in a proof

_INTEGERS = re.compile(r"-?[0-9]++(?: -?[0-9]++)*+")
_COLUMNS = {str(j): j for j in range(MAX_COLUMNS)}  # quicker than parsing, and a proof has millions


class Dataset(NamedTuple):
    """Column j is integers times multiples[j]/scale. `lines` are those integers, or all their inner products."""

    n: int
    scale: fmpz
    multiples: list[int]
    lines: list[list[int]]
    from_columns: bool


def read_dataset(record: object, most_columns: int, most_cells: int) -> Dataset:
    """The record has "n", each column's entry of "units", and "columns" or the lower triangle of their "gram"."""
    n, size = bounded(record, "n", 1, 10**12), len(field(record, "units", list))
    from_columns = isinstance(record, dict) and "columns" in record
    if not size or (n * size > most_cells if from_columns else size > most_columns):
        raise Rejected(f"the limit is {most_cells:,} cells, or {most_columns:,} columns in a Gram matrix")
    units = [rational(unit, "a unit") for unit in field(record, "units", list)]
    if min(units) <= 0:
        raise Rejected("a unit is not positive")
    scale = common_denominator(units, MAX_BITS)
    texts = sized(field(record, "columns" if from_columns else "gram", list), size, "the matrix")
    lines = [integers(text, n if from_columns else i + 1, "a line of the matrix") for i, text in enumerate(texts)]
    if not from_columns:
        lines = [line + [below[i] for below in lines[i + 1 :]] for i, line in enumerate(lines)]
    return Dataset(n, scale, [int((unit * scale).p) for unit in units], lines, from_columns)


def common_denominator(values: list[fmpq], most_bits: int) -> fmpz:
    denominator = fmpz(1)
    for value in values:
        denominator = denominator.lcm(value.q) if denominator % value.q else denominator
        if denominator.bit_length() > most_bits:
            raise Rejected(f"the common denominator has more than {most_bits:,} bits")
    return denominator


def scaled(gram: list[list[int]], multiples: list[int]) -> list[list[int]]:
    return [[left * entry for entry in map(mul, multiples, row)] for left, row in zip(multiples, gram, strict=True)]


def modulo_a_prime(matrix: fmpz_mat) -> nmod_mat:
    """Columns that are independent here are independent, and nearly always the converse holds."""
    return nmod_mat(matrix, 2**31 - 1)


def product(left: fmpz_mat, right: fmpz_mat, bits: int, work: Budget) -> fmpz_mat:
    """left·right, whose entries have at most so many bits."""
    work.spend(left.nrows() * right.ncols() * (1 + left.ncols() // 100) * words(bits))
    return left * right


def words(bits: int) -> int:
    """What an operation on integers of so many bits costs, in steps."""
    return 1 + bits // 128 + (bits // 1024) ** 2 // (1 + bits // 65536)


def height(values: list[int]) -> int:
    return max(max(values), -min(values)).bit_length()


def bounded(record: object, key: str, least: int, most: int) -> int:
    value = field(record, key, int)
    if not least <= value <= most:
        raise Rejected(f'"{key}" is not between {least} and {most}')
    return value


def rational(text: object, what: str) -> fmpq:
    check_time()
    try:
        return read_rational(text)
    except InputError as error:
        raise Rejected(f"{what}: {error}") from None


def number(record: object, key: str) -> fmpq:
    return rational(field(record, key, str), key)


def sized(value: object, length: int, what: str) -> list[Any]:
    if not isinstance(value, list) or len(value) != length:
        raise Rejected(f"{what} is not a list of length {length}")
    return value


def integers(text: object, length: int, what: str, bits: int = MAX_BITS) -> list[int]:
    """A vector is one string of integers with single spaces, as many JSON readers round numbers."""
    if not isinstance(text, str) or not _INTEGERS.fullmatch(text) or text.count(" ") + 1 != length:
        raise Rejected(f"{what} is not a string of {length} integers")
    check_time()
    parts = text.split(" ")
    longest = max(map(len, parts))
    if longest > min(bits // 3, MAX_CHARACTERS):
        raise Rejected(f"{what} has an integer of more than {min(bits // 3, MAX_CHARACTERS):,} digits")
    return list(map(int, parts if longest < 600 else map(fmpz, parts)))


def unpacked(data: bytes, width: int) -> list[int]:
    """Integers of `width` bytes each, in two's complement with the lowest byte first."""
    return [int.from_bytes(data[at : at + width], "little", signed=True) for at in range(0, len(data), width)]


def integer_text(values: Iterable[int]) -> str:
    """What `integers` reads."""
    values = list(values)
    try:
        return repr(values)[1:-1].replace(",", "")
    except ValueError:  # past Python's limit on digits
        return " ".join(str(fmpz(value)) for value in values)


def indices(text: object, d: int, what: str) -> list[int]:
    try:
        found = list(map(_COLUMNS.__getitem__, text.split(" ", d))) if isinstance(text, str) else []
    except KeyError:
        found = []
    if not found or max(found) >= d or len(set(found)) != len(found):
        raise Rejected(f"{what} is not a list of distinct columns")
    return found


def square_matrix(rows: object, size: int, what: str) -> list[list[int]]:
    return [integers(row, size, f"a row of {what}") for row in sized(rows, size, what)]


def plain(matrix: fmpz_mat) -> list[list[int]]:
    return [list(map(int, row)) for row in matrix.tolist()]
