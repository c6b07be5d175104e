"""Between the evaluator's exact values and floats."""

import math

from flint import arb, fmpq

from certify.kernel import balls
from certify.kernel.terms import Term
from certify.kernel.values import Scalar, Undecided


def enclosure(value: Scalar) -> arb:
    return balls.ball(value) if isinstance(value, Term) else arb(value)


def as_float(value: Scalar) -> float:
    if isinstance(value, fmpq) and value.height_bits() < 1000:
        return int(value.p) / int(value.q)
    return float(enclosure(value))


def rounded(value: float, bits: int = 8) -> fmpq:
    """A nearby dyadic rational with so many significant bits."""
    if not math.isfinite(value):
        raise Undecided("a number is past the range of floats")
    mantissa, exponent = math.frexp(value)
    return fmpq(round(math.ldexp(mantissa, bits))) * fmpq(2) ** (exponent - bits)


def as_exact(value: Scalar) -> fmpq:
    """The value itself, or a close rational if it is irrational."""
    return rounded(as_float(value), 50) if isinstance(value, Term) else value
