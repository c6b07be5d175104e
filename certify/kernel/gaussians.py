"""Means and probabilities of terms in standard Gaussian coordinates."""

from math import prod

from flint import fmpq

from certify.kernel import polynomials as ring
from certify.kernel import values as exact
from certify.kernel.normal import gap, monomial_term, polynomial
from certify.kernel.polynomials import Monomial, Polynomial
from certify.kernel.terms import TRUE, Term, lift, make, number
from certify.kernel.values import NOUGHT, UNITY, Scalar, Undecided


def by_noise(value: Polynomial) -> dict[Monomial, Scalar]:
    """The fixed coefficient of each monomial in the random symbols."""
    parts: dict[Monomial, list[Scalar]] = {}
    for monomial, coefficient in value.items():
        noise = frozenset([item for item in monomial if item[0].random])
        if any(atom.op != "var" for atom, _ in noise):
            raise Undecided("the value is not a polynomial in the noise")
        fixed = monomial - noise
        parts.setdefault(noise, []).append(monomial_term(fixed, coefficient) if fixed else coefficient)
    return {noise: exact.total(summands) for noise, summands in parts.items()}


def mean(value: Scalar) -> Scalar:
    """The mean of a polynomial in standard Gaussians."""
    if not lift(value).random:
        return value
    return exact.total(
        exact.times(coefficient, fmpq(prod(prod(range(k - 1, 0, -2)) * (1 - k % 2) for _, k in noise)))
        for noise, coefficient in by_noise(polynomial(lift(value))).items()
    )


def chance(event: Term) -> Scalar:
    """The probability that a linear form, or a sum of squares, of standard Gaussians passes a level."""
    if not event.random:
        return exact.indicator(event)
    if event.op not in ("le", "lt"):
        raise Undecided("the probability of this event under Gaussian noise")
    form = by_noise(gap(event))
    offset = form.pop(ring.UNIT, NOUGHT)
    degrees = {sum(k for _, k in noise) if len(noise) == 1 else 0 for noise in form}
    weights = list(form.values())
    if degrees == {1} and exact.decided(exact.compare("lt", NOUGHT, variance := exact.dot(weights, weights))):
        beyond = exact.times(fmpq(1, 2), _chi2_tail(exact.function("div", exact.times(offset, offset), variance), 1))
        return beyond if exact.decided(exact.compare("le", offset, NOUGHT)) else exact.minus(UNITY, beyond)
    equal = all(exact.compare("eq", weight, weights[0]) is TRUE for weight in weights)
    if degrees == {2} and equal and exact.decided(exact.compare("ne", weights[0], NOUGHT)):
        beyond = _chi2_tail(exact.function("div", exact.minus(NOUGHT, offset), weights[0]), len(weights))
        return beyond if exact.decided(exact.compare("lt", NOUGHT, weights[0])) else exact.minus(UNITY, beyond)
    raise Undecided("the probability of this event under Gaussian noise")


def _chi2_tail(level: Scalar, freedom: int) -> Scalar:
    return (
        UNITY if exact.decided(exact.compare("le", level, NOUGHT)) else make("chi2_tail", lift(level), number(freedom))
    )
