"""Monomials packed into integers, so that multiplying two is one addition."""

from collections.abc import Iterable, Mapping

from flint import fmpq

from certify.kernel.polynomials import Polynomial
from certify.kernel.terms import Term

WIDTH = 12
_HALF, _FIELD = 1 << (WIDTH - 1), (1 << WIDTH) - 1
Packed = dict[int, fmpq]


class Slots:
    """A field of bits for each atom. An exponent may be negative."""

    def __init__(self) -> None:
        self.atoms: list[Term] = []
        self.place: dict[Term, int] = {}
        self._exponents: dict[int, tuple[tuple[int, int], ...]] = {}
        self._degrees: dict[int, int] = {}

    def of(self, atom: Term) -> int:
        if atom not in self.place:
            self.place[atom] = len(self.atoms)
            self.atoms.append(atom)
        return self.place[atom]

    def pack(self, polynomial: Polynomial) -> Packed:
        for atom in sorted({a for m in polynomial for a, _ in m if a not in self.place}, key=lambda a: a.digest):
            self.of(atom)
        packed = {sum([k << WIDTH * self.place[atom] for atom, k in m]): c for m, c in polynomial.items()}
        return dict(sorted(packed.items()))

    def exponents(self, monomial: int) -> tuple[tuple[int, int], ...]:
        """The slot and the exponent of each atom in the monomial."""
        if monomial not in self._exponents:
            found, rest = [], monomial
            while rest:
                slot = ((rest & -rest).bit_length() - 1) // WIDTH
                exponent = ((rest >> WIDTH * slot) + _HALF & _FIELD) - _HALF
                found.append((slot, exponent))
                rest -= exponent << WIDTH * slot
            self._exponents[monomial] = tuple(found)
        return self._exponents[monomial]

    def degree(self, monomial: int) -> int:
        if monomial not in self._degrees:
            self._degrees[monomial] = sum([abs(k) for _, k in self.exponents(monomial)])
        return self._degrees[monomial]


def packed(exponents: Iterable[tuple[int, int]]) -> int:
    return sum(k << WIDTH * slot for slot, k in exponents)


class Signs:
    """What is known of the monomials' signs. A negative atom is replaced by its opposite, so none is negative."""

    def __init__(
        self, slots: Slots, signs: Mapping[Term, tuple[int, bool]], roots: Mapping[Term, tuple[int, fmpq]]
    ) -> None:
        self.slots = slots
        self.roots = {slots.of(atom): root for atom, root in roots.items()}
        known = [signs.get(atom, (0, False)) for atom in slots.atoms]
        self.offset = packed((slot, _HALF) for slot in range(len(known)))
        self.flipped = packed((slot, 1) for slot, (sign, _) in enumerate(known) if sign < 0)
        self.unsigned = packed((slot, 1) for slot, (sign, _) in enumerate(known) if not sign)
        self.may_vanish = packed((slot, _HALF) for slot, (_, strict) in enumerate(known) if not strict)
        self._vanishing_fields = self.may_vanish // _HALF * _FIELD
        self._lowered: dict[int, tuple[int, fmpq | None]] = {}

    def allowed(self, monomial: int) -> bool:
        """Whether it divides by positive atoms only."""
        return (monomial + self.offset) & self.may_vanish == self.may_vanish

    def nonnegative(self, monomial: int) -> bool:
        return (monomial + self.offset) & (self.may_vanish | self.unsigned) == self.may_vanish

    def positive(self, monomial: int) -> bool:
        return (monomial + self.offset) & self._vanishing_fields == self.may_vanish

    def oriented(self, terms: Packed) -> Packed:
        if not self.flipped:
            return terms
        return {m: -c if ((m + self.offset) & self.flipped).bit_count() & 1 else c for m, c in terms.items()}

    def lowered(self, monomial: int) -> tuple[int, fmpq | None]:
        """With √2² replaced by 2: the monomial, and the factor if there is one."""
        if monomial not in self._lowered:
            result, factor = monomial, None
            for slot, exponent in self.slots.exponents(monomial):
                if slot in self.roots and (times := exponent // self.roots[slot][0]):
                    degree, value = self.roots[slot]
                    result -= times * degree << WIDTH * slot
                    flip = -1 if self.flipped >> WIDTH * slot & 1 and degree % 2 else 1
                    factor = (value * flip) ** times * (factor or 1)
            self._lowered[monomial] = result, factor
        return self._lowered[monomial]

    def shifted(self, terms: Packed, multiplier: int) -> Packed:
        if not self.roots:
            return {monomial + multiplier: value for monomial, value in terms.items()}
        return self.collected((monomial + multiplier, value) for monomial, value in terms.items())

    def collected(self, terms: Iterable[tuple[int, fmpq]]) -> Packed:
        result: Packed = {}
        for monomial, value in terms:
            if self.roots:
                monomial, factor = self.lowered(monomial)
                value = value * factor if factor else value
            result[monomial] = result[monomial] + value if monomial in result else value
        return {monomial: value for monomial, value in result.items() if value}
