"""Reading and writing exact numbers.

Digits go through flint and never through Python's `int`, which refuses more than 4,300 of them.
"""

import re
from fractions import Fraction
from numbers import Rational
from typing import Literal, NamedTuple, cast

from flint import fmpq, fmpz

from certify.kernel.errors import InputError

MAX_EXPONENT = 400
MAX_CHARACTERS = 1_000_000

Rounding = Literal["down", "up", "nearest"]

_DECIMAL = re.compile(r"([+-]?)(?=\.?[0-9])([0-9]*+)\.?([0-9]*+)(?:[eE]([+-]?[0-9]++))?")
_FRACTION = re.compile(r"([+-]?)([0-9]++)/([0-9]++)")


def quoted(text: object) -> str:
    """A user's text as it stands in a message: escaped, and cut if it is long."""
    shown = str(text)
    return repr(shown if len(shown) <= 40 else shown[:37] + "...")


def read_rational(text: object) -> fmpq:
    """The exact value of text such as `-3`, `0.1`, `1/14` or `2.5e-300`. Anything else is an InputError."""
    if not isinstance(text, str):
        raise InputError(f"expected a number written as text, not {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"a number has more than {MAX_CHARACTERS:,} characters")
    if match := _FRACTION.fullmatch(text):
        sign, numerator, denominator = match.groups()
        if fmpz(denominator) == 0:
            raise InputError(f"{quoted(text)} divides by zero")
        value = fmpq(fmpz(numerator), fmpz(denominator))
    elif match := _DECIMAL.fullmatch(text):
        sign, whole, places, exponent_text = match.groups()
        exponent = fmpz((exponent_text or "0").lstrip("+"))
        if abs(exponent) > MAX_EXPONENT:
            raise InputError(f"the exponent of {quoted(text)} is beyond ±{MAX_EXPONENT}")
        value = fmpz(whole + places) * fmpq(10) ** (int(exponent) - len(places))
    else:
        raise InputError(f"{quoted(text)} is not a number")
    return -value if sign == "-" else value


def as_rational(value: object, name: str) -> fmpq:
    """An argument as an exact number. A float stands for the decimal that it prints as: 0.1 is one tenth."""
    if isinstance(value, fmpq | fmpz):
        return fmpq(value)
    if isinstance(value, Rational) and not isinstance(value, bool):
        return fmpq(int(value.numerator), int(value.denominator))
    try:
        return read_rational(str(value).strip())
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


@Rational.register
class _Reduced(NamedTuple):
    numerator: int
    denominator: int


def as_fraction(value: fmpq) -> Fraction:
    """Given a Rational, Fraction skips its own gcd, which is slow for long numbers."""
    return Fraction(cast(Rational, _Reduced(int(value.p), int(value.q))))


def write_rational(value: fmpq | fmpz | int) -> str:
    """`p` or `p/q` in lowest terms, of any length."""
    return str(fmpq(value))


def decimal_exponent(value: fmpq) -> int:
    """The integer e with 10^e ≤ |value| < 10^(e+1), for a nonzero value."""
    exponent = (value.p.bit_length() - value.q.bit_length()) * 30103 // 100000
    while abs(value) < fmpq(10) ** exponent:
        exponent -= 1
    while abs(value) >= fmpq(10) ** (exponent + 1):
        exponent += 1
    return exponent


def round_to_digits(value: fmpq, digits: int, rounding: Rounding = "nearest") -> fmpq:
    """`value` at so many significant digits. "down" is towards −∞ and "up" towards +∞."""
    if value == 0:
        return value
    step = fmpq(10) ** (decimal_exponent(value) - digits + 1)
    steps = value / step
    if rounding == "nearest":
        steps += fmpq(1, 2)
    return (steps.ceil() if rounding == "up" else steps.floor()) * step


def write_decimal(value: fmpq | fmpz | int, digits: int = 6, rounding: Rounding = "nearest") -> str:
    """A decimal for display. Round the lower end of an interval "down" and the upper end "up"."""
    rounded = round_to_digits(fmpq(value), digits, rounding)
    if rounded == 0:
        return "0"
    sign = "-" if rounded < 0 else ""
    exponent = decimal_exponent(rounded)
    figures = str((abs(rounded) * fmpq(10) ** (digits - 1 - exponent)).floor()).rstrip("0")
    if not -5 < exponent < max(digits, 7):
        return f"{sign}{figures[0]}.{figures[1:]}".rstrip(".") + f"e{exponent}"
    if exponent < 0:
        return f"{sign}0.{'0' * (-exponent - 1)}{figures}"
    whole, places = figures[: exponent + 1].ljust(exponent + 1, "0"), figures[exponent + 1 :]
    return f"{sign}{whole}.{places}".rstrip(".")


def square_root_below(value: fmpq, digits: int) -> fmpq:
    """√value if that is rational, and otherwise a decimal of about so many digits just below it."""
    if (value.p * value.q).is_square():
        return fmpq((value.p * value.q).isqrt(), value.q)
    step = fmpq(10) ** (decimal_exponent(value) // 2 - digits + 1)
    return (value / step**2).floor().isqrt() * step
