"""Compiled loops that read the plain numbers of a large table. They leave every other cell to `cells.py`."""

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from certify.estimators.compiled import compiled_exactly

Array = NDArray[Any]

_MOST_PLACES = 60  # between the units of a column's cells
_REACH = 300
_POWERS = [Fraction(10) ** power for power in range(-_REACH, _REACH)]
# Each power of ten as a sum of two doubles.
_TENS = np.array([(float(power), float(power - Fraction(float(power)))) for power in _POWERS])
_TWOS = np.ldexp(1.0, np.arange(-1074, 1024))
_MULTIPLIERS = np.array([10**power for power in range(10)], np.uint64)


class Decimals(NamedTuple):
    """The numbers signs·digits·10^exponents. A sign of 0 marks a cell that is not read."""

    signs: Array
    digits: Array
    exponents: Array


def _blank(shape: int | tuple[int, int]) -> Decimals:
    return Decimals(np.zeros(shape, np.int8), np.zeros(shape, np.uint64), np.zeros(shape, np.int16))


def scan_text(data: bytes, shape: tuple[int, int], separator: str, mark: str) -> tuple[Decimals, Array] | None:
    """The cells of so many rows and columns, and where each ends. None if a row is blank or has another length."""
    found, ends = _blank(shape), np.empty(shape, np.int64)
    is_regular = _scan(np.frombuffer(data, np.uint8), ord(separator), ord(mark), *found, ends)
    return (found, ends) if is_regular else None


def scan_floats(floats: Array) -> tuple[Decimals, list[int]]:
    """The shortest decimal that rounds to each float32 or float64, and the places of those that are not finite."""
    found, doubles = _blank(len(floats)), floats.astype(np.float64)
    if not _shortest(doubles, doubles.view(np.int64), 53 if floats.itemsize == 8 else 24, _TENS, _TWOS, *found):
        return found, []
    rest = np.flatnonzero(found.signs == 0)
    if printed := scan_text("".join(f"{value!s}\n" for value in floats[rest]).encode(), (len(rest), 1), ",", "."):
        for whole, part in zip(found, printed[0], strict=True):
            whole[rest] = part[:, 0]
    return found, np.flatnonzero(found.signs == 0).tolist()


def as_words(signs: Array, digits: Array, exponents: Array) -> tuple[Array, int] | None:
    """Integers in the form of a `Column`, and the power of ten that is their unit. None if they are very long."""
    least, bits = _extent(digits, exponents, _TENS)
    if bits < 0:
        return None
    words = np.empty((bits // 16 + 1, len(signs)), np.uint16)
    _spread(signs, digits, exponents, least, _MULTIPLIERS, np.empty(max(2, bits // 32 + 1), np.uint64), words)
    return words, least


@compiled_exactly
def _scan(data: Array, separator: int, mark: int, signs: Array, digits: Array, exponents: Array, ends: Array) -> bool:
    """`data` ends in a line break."""
    at, (rows, width), ten = 0, signs.shape, np.uint64(10)
    for row in range(rows):
        is_blank = True
        for column in range(width):
            while data[at] == 32 and separator != 32:
                at += 1
            start, sign = at, -1 if data[at] == 45 else 1
            at += data[at] == 45 or data[at] == 43
            value, count, point, is_short = np.uint64(0), 0, -1, True
            while 48 <= data[at] <= 57 or (data[at] == mark and mark != separator and point < 0):
                if data[at] == mark:
                    point = count
                else:
                    is_short &= bool(value < np.uint64(10**18))
                    value, count = value * ten + np.uint64(data[at] - 48), count + 1
                at += 1
            exponent = 0
            if data[at] | 32 == 101:
                direction = -1 if data[at + 1] == 45 else 1
                at += 1 + (data[at + 1] == 45 or data[at + 1] == 43)
                is_short &= 48 <= data[at] <= 57
                while 48 <= data[at] <= 57 and exponent <= 400:
                    exponent, at = 10 * exponent + data[at] - 48, at + 1
                is_short &= exponent <= 400
                exponent *= direction
            while data[at] == 32 and separator != 32:
                at += 1
            if is_short and 0 < count < 100 and (data[at] == separator or data[at] == 10):
                exponent -= count - point if point >= 0 else 0
                while value and value % ten == 0:
                    value, exponent = value // ten, exponent + 1
                signs[row, column], digits[row, column], exponents[row, column] = sign, value, exponent
            while data[at] != separator and data[at] != 10:
                at += 1
            if (data[at] == 10) != (column == width - 1):
                return False
            is_blank &= at == start
            ends[row, column], at = at, at + 1
        if is_blank:
            return False
    return True


@compiled_exactly
def _shortest(
    values: Array, bits: Array, precision: int, tens: Array, twos: Array, signs: Array, digits: Array, exponents: Array
) -> bool:
    """Scale to 17 digits in twice the precision, and drop those that are not needed. True if any is left unread."""
    is_left = False
    for i in range(len(values)):
        size, binary = abs(values[i]), ((bits[i] >> 52) & 2047) - 1023
        if not (1e-270 if precision == 53 else 1e-37) < size < 1e270:
            signs[i], is_left = size == 0, is_left or size != 0
            continue
        power = 16 - ((binary * 78913) >> 18)  # that fraction is log₁₀ 2
        power -= size * tens[_REACH + power, 0] >= 1e17
        scale = tens[_REACH + power, 0]
        # Dekker's product gives the rounding error of size·scale exactly.
        product, a, b = size * scale, size * 134217729.0, scale * 134217729.0
        a, b = a - (a - size), b - (b - scale)
        error = ((a * b - product) + a * (scale - b) + (size - a) * b) + (size - a) * (scale - b)
        error += size * tens[_REACH + power, 1]
        whole, fraction = np.int64(product) + np.int64(np.floor(error)), error - np.floor(error)
        reach = twos[1074 + binary - precision] * scale  # half the gap to the next float
        sure = (reach if bits[i] << 12 else reach / 2) * (1 - 1e-7)  # the gap below a power of two is narrower
        step, dropped = (100, 2) if precision == 53 else (10**11, 11)
        while True:
            kept = whole // step
            below = whole - kept * step + fraction
            distance = min(below, step - below)
            if distance < reach * (1 + 1e-7) or step == 1:
                break
            step, dropped = step // 10, dropped - 1
        if distance >= sure or abs(2 * below - step) < 1e-7 * step:
            is_left = True
            continue
        kept += 2 * below > step
        while kept % 10 == 0:
            kept, dropped = kept // 10, dropped + 1
        signs[i], digits[i], exponents[i] = 1 if values[i] > 0 else -1, kept, dropped - power
    return is_left


@compiled_exactly
def _extent(digits: Array, exponents: Array, tens: Array) -> tuple[int, int]:
    """The least exponent, and at least the bits of the largest integer in that unit, or else −1."""
    least, most, largest, bits = 9999, -9999, 0.0, 0
    for i in range(len(digits)):
        if digits[i]:
            least, most = min(least, exponents[i]), max(most, exponents[i])
    if most - least > _MOST_PLACES:
        return least, -1
    for i in range(len(digits)):
        if digits[i]:
            largest = max(largest, digits[i] * tens[_REACH + exponents[i] - least, 0])
    while largest > 0.999:
        largest, bits = largest / 2, bits + 1
    return least if bits else 0, bits


@compiled_exactly
def _spread(
    signs: Array, digits: Array, exponents: Array, least: int, multipliers: Array, parts: Array, words: Array
) -> None:
    """Multiply in `parts` of 32 bits, negate, and cut into words of 16."""
    low, high = np.uint64(2**32 - 1), np.uint64(32)
    for i in range(len(signs)):
        parts[0], parts[1] = digits[i] & low, digits[i] >> high
        for k in range(2, len(parts)):
            parts[k] = 0
        places = exponents[i] - least
        while places > 0 and digits[i]:
            carry, multiplier, places = np.uint64(0), multipliers[min(places, 9)], places - 9
            for k in range(len(parts)):
                carry += parts[k] * multiplier
                parts[k], carry = carry & low, carry >> high
        total = 0
        for k in range(len(words)):
            total += signs[i] * ((np.int64(parts[k >> 1]) >> 16 * (k & 1)) & 65535)
            words[k, i], total = total & 65535, total >> 16
