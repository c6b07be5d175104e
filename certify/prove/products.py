"""Growing products of known facts outward from the negated goal.

A positive term of a product must be cancelled by a negative term of another, so each term asks for the
multiples of facts that could cancel it. The cheapest request is met first.
"""

from __future__ import annotations

from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import combinations_with_replacement, count, islice, product

from flint import fmpq

from certify.kernel.meter import Budget
from certify.kernel.sorts import REAL
from certify.kernel.terms import Term
from certify.prove.derivation import Known
from certify.prove.monomials import Packed, Signs, packed

# What a step outward costs: a fact as it stands or under the same multiplier, or under a new multiplier.
_PLAIN, _MULTIPLIED = 0.3, 1.3
# Surcharges.
_FROM_SURPLUS, _FOREIGN_ATOM, _NEW_MONOMIAL, _BY_BOUND, _PAIR = 0.6, 0.9, 0.15, 1.0, 1.0


@dataclass(eq=False, slots=True)
class Row:
    """A polynomial that is positive (`lt`), nonnegative (`le`) or zero (`eq`): scale · Π facts · square²."""

    terms: Packed
    relation: str
    facts: tuple[Known, ...] = ()
    square: Term | Packed | None = None
    scale: int = 1
    cost: float = 0.0
    seed: bool = False


@dataclass(eq=False, slots=True)
class Column:
    row: Row
    multiplier: int
    terms: Packed
    strict: bool


@dataclass(frozen=True)
class Square:
    """The columns weight·(left − r·right)², one for each ratio r."""

    left: int
    right: int
    weight: int


def column_of(row: Row, multiplier: int, signs: Signs) -> Column:
    return Column(
        row, multiplier, signs.shifted(row.terms, multiplier), row.relation == "lt" and signs.positive(multiplier)
    )


def square_column(square: Square, ratio: fmpq, signs: Signs) -> Column:
    left, right = square.left, square.right
    terms = signs.collected([(2 * left, fmpq(1)), (left + right, -2 * ratio), (2 * right, ratio * ratio)])
    return column_of(Row(terms, "le", square={left: fmpq(1), right: -ratio}), square.weight, signs)


class Growth:
    def __init__(self, rows: list[Row], signs: Signs, budget: Budget) -> None:
        self.signs, self.slots, self.budget = signs, signs.slots, budget
        self.rows: list[Row] = []
        self.columns: list[Column] = []
        # By a term's slot (−1 for a constant) and whether its coefficient is positive.
        self.index: dict[tuple[int, bool], list[tuple[Row, int]]] = {}
        self.holders: dict[tuple[int, bool], list[Row]] = {}  # by a whole monomial
        self.reached: dict[tuple[int, bool], float] = {}
        self.queued: dict[tuple[Row, int], float] = {}
        self.admitted: set[tuple[Row, int]] = set()
        self.heap: list[tuple[float, int, Row | bool, int]] = []  # a column, or a term yet to be expanded
        self.order = count()
        self.paired = False
        self.include(rows)

    def include(self, rows: list[Row]) -> None:
        for row in rows:
            self.rows.append(row)
            for monomial, value in row.terms.items():
                self.holders.setdefault((monomial, value > 0), []).append(row)
                for slot, _ in self.slots.exponents(monomial) or ((-1, 0),):
                    self.index.setdefault((slot, value > 0), []).append((row, monomial))
            if row.seed:
                self._queue(row.cost, row, 0)
        self.budget.spend(len(rows))

    def include_pairs(self, most: int) -> None:
        """Also use products of two of the facts that lie nearest to the goal."""
        self.paired = True
        near = list(dict.fromkeys(c.row for c in self.columns if c.row.relation != "eq" and c.row.square is None))
        pairs = []
        near = [row for row in near if len(row.terms) > 1][:most]
        # A difference of two numbers, such as 1 − δ, is a likely factor however far from the goal it lies.
        factors = [row for row in self.rows if row not in near and self._is_plain_difference(row)][:3]
        for first, second in (*combinations_with_replacement(near, 2), *product(near, factors)):
            if len(first.terms) * len(second.terms) <= 80:
                terms = self.signs.collected(
                    (m + n, a * b) for m, a in first.terms.items() for n, b in second.terms.items()
                )
                relation = "lt" if first.relation == second.relation == "lt" else "le"
                seeds = first.seed + second.seed
                pairs.append(Row(terms, relation, first.facts + second.facts, cost=_PAIR + (seeds < 2), seed=seeds > 0))
        self.include(pairs)
        for (monomial, positive), cost in list(islice(self.reached.items(), 60)):
            self._request(monomial, positive, cost, 0)

    def _is_plain_difference(self, row: Row) -> bool:
        atoms = [self.slots.atoms[slot] for monomial in row.terms for slot, _ in self.slots.exponents(monomial)]
        is_linear = len(row.terms) == 2 and all(self.slots.degree(monomial) <= 1 for monomial in row.terms)
        return is_linear and row.relation != "eq" and all(atom.sort == REAL and atom.op == "var" for atom in atoms)

    def _queue(self, cost: float, row: Row, multiplier: int) -> None:
        if cost < self.queued.get((row, multiplier), float("inf")):
            self.queued[row, multiplier] = cost
            heappush(self.heap, (cost, next(self.order), row, multiplier))

    def _usable(self, row: Row, multiplier: int) -> bool:
        return self.signs.allowed(multiplier) if row.relation == "eq" else self.signs.nonnegative(multiplier)

    def _request(self, monomial: int, positive: bool, cost: float, multiplier: int) -> None:
        self.budget.spend(1)
        for shift in dict.fromkeys((0, multiplier)):
            for row in self.holders.get((monomial - shift, not positive), ()):
                if self._usable(row, shift):
                    self._queue(cost + _PLAIN * (1 + bool(shift)) + row.cost, row, shift)
        heappush(self.heap, (cost + _MULTIPLIED, next(self.order), positive, monomial))

    def _expand(self, monomial: int, positive: bool, cost: float) -> None:
        signs, degree, reached = self.signs, self.slots.degree, self.reached
        slots = [slot for slot, _ in self.slots.exponents(monomial)]
        entries = dict.fromkeys(entry for slot in (*slots, -1) for entry in self.index.get((slot, not positive), ()))
        self.budget.spend(1 + len(entries) / 3)
        for row, term in entries:
            multiplier = monomial - term
            if not self._usable(row, multiplier):
                continue
            price = cost + row.cost
            if term:
                price += _FOREIGN_ATOM * (degree(multiplier) - degree(monomial) + degree(term)) / 2
            else:
                price += _BY_BOUND
            if signs.roots:
                multiplier = signs.lowered(multiplier)[0]
            for other in row.terms:
                other += multiplier
                if (other, True) not in reached and (other, False) not in reached:
                    price += _NEW_MONOMIAL
            self._queue(price, row, multiplier)

    def _admit(self, row: Row, multiplier: int) -> Column | None:
        if (row, multiplier) in self.admitted:
            return None
        self.admitted.add((row, multiplier))
        self.columns.append(column_of(row, multiplier, self.signs))
        return self.columns[-1]

    def grow(self, size: int) -> None:
        while self.heap and len(self.columns) < size:
            cost, _, row, multiplier = heappop(self.heap)
            if isinstance(row, bool):
                self._expand(multiplier, row, cost)
            elif column := self._admit(row, multiplier):
                new = {
                    key: cost + _FROM_SURPLUS * (not key[1] and self.signs.nonnegative(key[0]))
                    for monomial, value in column.terms.items()
                    if (key := (monomial, value > 0)) not in self.reached
                }
                self.reached |= new
                for (monomial, positive), price in new.items():
                    self._request(monomial, positive, price, multiplier)

    def _debts(self, most: int) -> list[tuple[int, bool]]:
        return list(islice((key for key in self.reached if key[1] or not self.signs.nonnegative(key[0])), most))

    def closing(self, most: int) -> list[Column]:
        """The multiples of short facts that cancel a term and ask for nothing new."""
        signs, reached = self.signs, self.reached
        found: dict[tuple[Row, int], None] = {}
        short = [row for row in self.rows if 1 < len(row.terms) <= 4]
        options = {
            positive: [(row, term) for row in short for term, value in row.terms.items() if (value > 0) != positive]
            for positive in (True, False)
        }
        for monomial, positive in self._debts(most):
            self.budget.spend(1 + len(options[positive]) / 12)
            for row, term in options[positive]:
                multiplier = monomial - term
                if not self._usable(row, multiplier):
                    continue
                for other, value in row.terms.items():
                    other = signs.lowered(other + multiplier)[0] if signs.roots else other + multiplier
                    if (other, value < 0) not in reached and (value > 0 or not signs.nonnegative(other)):
                        break
                else:
                    if (row, multiplier) not in self.admitted:
                        found[row, multiplier] = None
        return [column_of(row, multiplier, signs) for row, multiplier in found]

    def squares(self, most: int) -> list[tuple[Square, int]]:
        """Ways to bound a term by two that are in surplus, each with the sign that its ratio needs."""
        signs = self.signs
        found: dict[tuple[Square, int], None] = {}
        surplus = dict.fromkeys(
            islice((m for m, positive in self.reached if not positive and signs.nonnegative(m)), 3 * most)
        )
        for middle, positive in self._debts(most):
            self.budget.spend(1 + len(surplus) / 30)
            for end in surplus:
                other = 2 * middle - end
                if other == end or (signs.lowered(other)[0] if signs.roots else other) not in surplus:
                    continue
                step = self.slots.exponents(end - middle)
                left, right = packed((s, k) for s, k in step if k > 0), packed((s, -k) for s, k in step if k < 0)
                if signs.nonnegative(weight := end - 2 * left):
                    found[Square(max(left, right), min(left, right), weight), 1 if positive else -1] = None
        return list(found)
