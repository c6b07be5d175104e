"""Reading the numbers and matrices of a data certificate, and counting the work that they cause."""

import re
from typing import Any

from flint import fmpq, fmpz, fmpz_mat

from certify.kernel.errors import InputError, Rejected
from certify.kernel.fields import field as field
from certify.kernel.rationals import MAX_CHARACTERS, read_rational

MAX_COLUMNS = 2_000
MAX_BITS = 40_000  # of a matrix entry, and of an integer in a proof
MAX_STEPS = 3 * 10**9  # a step is about one operation on small integers

_INTEGERS = re.compile(r"-?[0-9]++(?: -?[0-9]++)*+")
_COLUMNS = {str(j): j for j in range(MAX_COLUMNS)}  # quicker than parsing, and a proof has millions


class Work:
    def __init__(self) -> None:
        self.steps = 0

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise Rejected(f"checking takes more than {MAX_STEPS:,} steps, which is the limit")

    def product(self, left: fmpz_mat, right: fmpz_mat, bits: int) -> fmpz_mat:
        """left·right, whose entries have at most so many bits."""
        self.spend(left.nrows() * right.ncols() * (1 + left.ncols() // 100) * words(bits))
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
    try:
        return read_rational(text)
    except InputError as error:
        raise Rejected(f"{what}: {error}") from None


def sized(value: object, length: int, what: str) -> list[Any]:
    if not isinstance(value, list) or len(value) != length:
        raise Rejected(f"{what} is not a list of length {length}")
    return value


def integers(text: object, length: int, what: str, bits: int = MAX_BITS) -> list[int]:
    """A vector is one string of integers with single spaces, as many JSON readers round numbers."""
    if not isinstance(text, str) or not _INTEGERS.fullmatch(text) or text.count(" ") + 1 != length:
        raise Rejected(f"{what} is not a string of {length} integers")
    parts = text.split(" ")
    longest = max(map(len, parts))
    if longest > min(bits // 3, MAX_CHARACTERS):
        raise Rejected(f"{what} has an integer of more than {min(bits // 3, MAX_CHARACTERS):,} digits")
    return list(map(int, parts if longest < 600 else map(fmpz, parts)))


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
