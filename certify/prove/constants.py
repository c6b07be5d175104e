"""Arithmetic on known numbers, which both the laws and the search for inequalities need."""

from collections.abc import Iterable
from functools import reduce

from flint import fmpq

from certify.kernel import balls
from certify.kernel import polynomials as ring
from certify.kernel.normal import canonical, gap, term_of
from certify.kernel.rationals import round_to_digits
from certify.kernel.terms import Term, make, number

Factors = list[tuple[Term, int]]


def product_of_powers(factors: Iterable[tuple[Term, int]], content: fmpq | int = 1) -> Term:
    return canonical(make("mul", number(content), *[base**power for base, power in factors]))


def prime_powers(value: fmpq) -> Factors:
    """Large primes may stay together."""
    ends = ((value.p, 1), (value.q, -1))
    return [(number(prime), way * int(k)) for whole, way in ends for prime, k in sorted(whole.factor_smooth(12))]


def rational_bounds(constant: Term, digits: int) -> tuple[fmpq, ...]:
    """Below and above it, or nothing if it is undefined or extreme."""
    ball = balls.ball(constant, 256)
    if not ball.is_finite() or not 1e-300 < abs(ball) < 1e300:
        return ()
    return round_to_digits(ball.lower().fmpq(), digits, "down"), round_to_digits(ball.upper().fmpq(), digits, "up")


def integer_above(comparison: Term) -> tuple[Term, fmpq, fmpq] | None:
    """A comparison that can be rounded, such as 2k ≥ 1, as: an integer term, its bound, and what it was divided by."""
    value = {monomial: c for monomial, c in gap(comparison).items() if monomial}
    if not value or not all(atom.whole for atom in ring.atoms_of(value)):
        return None
    content = reduce(fmpq.gcd, value.values(), fmpq(0))
    level = -gap(comparison).get(ring.UNIT, fmpq(0)) / content
    return (term_of(ring.scaled(value, 1 / content)), level, content) if level.q != 1 or comparison.op == "lt" else None
