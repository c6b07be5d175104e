import random
from fractions import Fraction

import pytest
from flint import fmpq

from certify.kernel.errors import InputError
from certify.kernel.rationals import (
    as_fraction,
    as_rational,
    read_rational,
    square_root_below,
    write_decimal,
    write_rational,
)


@pytest.mark.parametrize("text", ["0.1", "-1/14", "+7", ".5", "5.", "-2.50E+3", "1e-400", "1e400", "0e6", "007"])
def test_numbers_are_read_exactly(text):
    assert as_fraction(read_rational(text)) == Fraction(text)


@pytest.mark.parametrize(
    "text",
    ["", ".", "-", "e5", "1e", "1/0", "1/-2", "0.5/2", "1_0", " 1", "1\n", "nan", "٣", "1e401", 0.5, None],
)
def test_anything_else_is_refused(text):
    with pytest.raises(InputError):
        read_rational(text)


def test_long_numbers_go_both_ways_up_to_the_limit():
    value = fmpq(7**9000, 3**12000)
    assert read_rational(write_rational(value)) == value
    for text in ("1" * 1_000_001, "1e" + "9" * 5000):
        with pytest.raises(InputError):
            read_rational(text)


def test_a_float_is_the_decimal_that_it_prints_as():
    assert as_rational(0.1, "x") == fmpq(1, 10)
    with pytest.raises(InputError, match="--sigma"):
        as_rational(True, "--sigma")


@pytest.mark.parametrize(
    ("value", "text"),
    [("0", "0"), ("100", "100"), ("-1/3", "-0.333333"), ("9.9999999", "10"), ("1e-7", "1e-7"), ("15e20", "1.5e21")],
)
def test_decimals_are_short(value, text):
    assert write_decimal(read_rational(value)) == text


def test_rounding_is_outward_and_tight():
    rng = random.Random(0)
    for _ in range(300):
        value = fmpq(rng.randint(-(10**9), 10**9), rng.randint(1, 10**9)) * fmpq(10) ** rng.randint(-30, 30)
        lower, upper = (read_rational(write_decimal(value, 4, way)) for way in ("down", "up"))
        assert lower <= value <= upper
        assert upper - lower <= abs(value) / 1000
        assert abs(value) * (1 - fmpq(1, 10**8)) < square_root_below(abs(value), 10) ** 2 <= abs(value)
    assert square_root_below(fmpq(1, 9), 5) == fmpq(1, 3)
