"""Polynomials with rational coefficients, whose unknowns are terms that the normaliser cannot open."""

from __future__ import annotations

from collections.abc import Iterable

from flint import fmpq

from certify.kernel.errors import Rejected, TooLarge
from certify.kernel.meter import spend
from certify.kernel.terms import MAX_BITS, Term

MAX_PRODUCTS = 200_000
MAX_PRODUCT_BITS = 1 << 28  # of all its coefficients together

Monomial = frozenset[tuple[Term, int]]
Polynomial = dict[Monomial, fmpq]  # no coefficient is zero, and nothing changes one once it is built
UNIT: Monomial = frozenset()


def constant(value: fmpq | int) -> Polynomial:
    return {UNIT: fmpq(value)} if value else {}


def unknown(atom: Term, exponent: int = 1) -> Polynomial:
    return {frozenset([(atom, exponent)]): fmpq(1)}


def as_constant(polynomial: Polynomial) -> fmpq | None:
    return polynomial.get(UNIT, fmpq(0)) if polynomial.keys() <= {UNIT} else None


def atoms_of(polynomial: Polynomial) -> list[Term]:
    return sorted({atom for monomial in polynomial for atom, _ in monomial}, key=lambda atom: atom.digest)


def mentions(polynomial: Polynomial, atom: Term) -> bool:
    return any(factor is atom for monomial in polynomial for factor, _ in monomial)


def collected(summands: Iterable[tuple[Monomial, fmpq]]) -> Polynomial:
    result: Polynomial = {}
    for monomial, coefficient in summands:
        result[monomial] = result[monomial] + coefficient if monomial in result else coefficient
    spend(len(result))
    return {monomial: coefficient for monomial, coefficient in result.items() if coefficient}


def total(polynomials: Iterable[Polynomial]) -> Polynomial:
    return collected(item for polynomial in polynomials for item in polynomial.items())


def scaled(polynomial: Polynomial, factor: fmpq | int) -> Polynomial:
    return {monomial: coefficient * factor for monomial, coefficient in polynomial.items()} if factor else {}


def difference(left: Polynomial, right: Polynomial) -> Polynomial:
    return total([left, scaled(right, -1)])


def monomial_product(left: Monomial, right: Monomial) -> Monomial:
    if not left or not right:
        return left or right
    exponents = dict(left)
    for atom, exponent in right:
        exponents[atom] = exponents.get(atom, 0) + exponent
    return frozenset([item for item in exponents.items() if item[1]])


def _bits(polynomial: Polynomial) -> int:
    return max(map(fmpq.height_bits, polynomial.values()), default=0)


def product(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > MAX_PRODUCTS:
        raise TooLarge(f"a product expands to more than {MAX_PRODUCTS:,} terms")
    if (bits := _bits(left) + _bits(right)) > 2 * MAX_BITS or bits * len(left) * len(right) > MAX_PRODUCT_BITS:
        raise TooLarge("the coefficients of a product are too long")
    spend(len(left) * len(right) * (2 + bits // 256 + max(map(len, left), default=0) // 4))
    return collected((monomial_product(m, n), a * b) for m, a in left.items() for n, b in right.items())


def power(base: Polynomial, exponent: int) -> Polynomial:
    """A negative exponent is for a monomial that is known not to be zero."""
    if abs(exponent) * max(_bits(base) - 1, 1) > MAX_BITS:
        raise TooLarge(f"a power's degree, or the bits of its coefficient, exceed {MAX_BITS:,}")
    if len(base) == 1 and exponent:
        ((monomial, coefficient),) = base.items()
        return {frozenset([(atom, k * exponent) for atom, k in monomial]): coefficient**exponent}
    if exponent < 0:
        raise Rejected("a sum has no inverse among polynomials")
    if exponent < 2:
        return base if exponent else constant(1)
    half = power(base, exponent // 2)
    return product(product(half, half), power(base, exponent % 2))


class Rewriter:
    """Computes modulo equations, each solved for one atom. Every rewrite keeps a polynomial's value."""

    def __init__(self) -> None:
        self.images: dict[Term, Polynomial] = {}
        self.roots: dict[Term, tuple[int, fmpq]] = {}  # atom^degree is this nonzero number
        self.nonzero: set[Term] = set()

    def reduce(self, polynomial: Polynomial) -> Polynomial:
        parts = []
        for monomial, coefficient in polynomial.items():
            part = {frozenset([item for item in monomial if item[0] not in self.images]): coefficient}
            for atom, exponent in monomial:
                if atom in self.images:
                    part = product(part, power(self.images[atom], exponent))
            parts.append(part)
        return collected(self._lowered(*item) for part in parts for item in part.items())

    def _lowered(self, monomial: Monomial, coefficient: fmpq) -> tuple[Monomial, fmpq]:
        kept = []
        for atom, exponent in monomial:
            if atom in self.roots:
                degree, value = self.roots[atom]
                coefficient *= power(constant(value), exponent // degree)[UNIT]
                exponent %= degree
            if exponent:
                kept.append((atom, exponent))
        return frozenset(kept), coefficient

    def solve(self, equation: Polynomial, atom: Term) -> bool:
        """Use `equation == 0` to remove `atom`. False, with nothing changed, if it cannot be solved for it."""
        equation = self.reduce(equation)
        leading = [monomial for monomial in equation if atom in dict(monomial)]
        if len(leading) != 1 or atom in self.roots:
            return False
        cofactor = dict(leading[0])
        degree = cofactor.pop(atom)
        rest = {monomial: value for monomial, value in equation.items() if monomial != leading[0]}
        # If the rest is a nonzero monomial, so is every factor of the leading term.
        invertible = len(rest) == 1 and self.nonzero.issuperset(atoms_of(rest))
        if not invertible and not self.nonzero.issuperset(cofactor):
            return False
        image = self.reduce(product(rest, power({frozenset(cofactor.items()): -equation[leading[0]]}, -1)))
        if degree > 1 and (value := as_constant(image)):
            self.roots[atom] = degree, value
        elif degree == 1 and (len(image) == 1 or atom not in self.nonzero):
            if atom in self.nonzero:
                self.nonzero.update(atoms_of(image))
            self.images[atom] = image
        else:
            return False
        if invertible:
            self.nonzero.update([atom, *cofactor])
        self.images = {
            known: self.reduce(value) if mentions(value, atom) else value for known, value in self.images.items()
        }
        return True
