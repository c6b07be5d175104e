"""The best constant of a claim. Counterexamples raise a bound from one side, and proofs are tried just past it."""

import math
import re

from certify.checking.closed_forms import closed_form
from certify.checking.decision import Decision, Pinned, Record, as_fraction_text
from certify.checking.search import Search
from certify.checking.slots import Slot
from certify.kernel.meter import Budget
from certify.kernel.normal import canonical
from certify.kernel.notation import parse
from certify.kernel.printing import show
from certify.kernel.rationals import Rounding, as_rational, write_decimal
from certify.kernel.terms import Term, make, number
from certify.prove.linear_programme import simplest_between
from certify.theories.conversions import as_float

SHARP = 1.01  # the ratio of the two sides at which a constant counts as pinned
_CLOSE = 1.00002  # and at which the search for counterexamples ends
_ROUNDS = ((0, 40_000), (1, 150_000), (2, 400_000))  # an effort of the refuter, and steps for each proof
_LONGEST_FORM = 24


class Pinning:
    """Works on a scale on which a larger number says less: the constant itself, or else its reciprocal.

    `pinned` is true at every moment, so the work may be cut short.
    """

    def __init__(self, question: Decision, slot: Slot, direction: int, budget: Budget) -> None:
        self.question, self.slot, self.direction, self.budget = question, slot, direction, budget
        self.pinned = Pinned(written=slot.written)
        self.proof: Decision | None = None
        self._fails, self._holds = 0.0, math.inf
        self._turning_point: Term | None = None  # at the best counterexample
        self._tried: dict[str, int] = {}

    def start_from(self, constant: str, proof: Decision) -> None:
        self._holds, self.proof = self._scaled(parse(constant, {})), proof
        self.pinned.claim, self.pinned.certificate = self.slot.filled(constant), proof.certificate
        self.pinned.constant, self.pinned.closed_form, self.pinned.proof = as_fraction_text(constant), None, proof

    def run(self, rounds: int = len(_ROUNDS)) -> None:
        for effort, steps in _ROUNDS[:rounds]:
            with self.budget.share(self.budget.left / 3):
                self._raise_the_bound(effort)
            if not self._fails:
                return
            self._prove_near_the_bound(steps)
            if self._holds <= self._fails * SHARP:
                if not self.slot.written and not self.pinned.closed_form and "." in (self.pinned.constant or ""):
                    any(self._proved_exactly(form, 4 * steps) for form in self._closed_forms()[:2])
                return
            self._prove_halfway(steps // 2)

    def _scaled(self, constant: Term) -> float:
        value = as_float(constant if constant.value is None else constant.value)
        return value**self.direction if 1e-100 < value < 1e100 else 0.0

    def _text(self, place: float, digits: int, weaker: bool) -> str:
        rounding: Rounding = "up" if weaker == (self.direction > 0) else "down"
        return write_decimal(as_rational(place**self.direction, "a constant"), digits, rounding)

    def _raise_the_bound(self, effort: int) -> None:
        top = min(self._holds, 1e12)
        for share in () if self._fails else (0.997, 1 / 2, 1 / 30, 1e-5):
            if self._refuted(self._text(min(self._holds, 1e12) * share, 4, weaker=False), effort):
                break
            top = min(self._holds, 1e12) * share
        if self.slot.written and self._holds <= self._fails * SHARP:
            return
        just_above = True
        while self._fails and top > self._fails * _CLOSE:
            place = self._fails * _CLOSE if just_above else math.sqrt(self._fails * top)
            if refuted := self._refuted(self._text(place, 7, weaker=True), effort):
                just_above = not just_above and self._turning_point is not None and self._turning_point.size < 12
            top = top if refuted else place

    def _refuted(self, constant: str, effort: int) -> bool:
        search = Search(self.question.about(self.slot.filled(constant)), self.budget)
        if (
            not search.refute(effort)
            or search.decision.verdict != "refuted"
            or not (record := search.decision.counterexample)
        ):
            return False
        self._fails, self._turning_point = self._scaled(parse(constant, {})), None
        self.pinned.lower, self.pinned.refutation = as_fraction_text(constant), search.decision.certificate
        self._exploit(record)
        return True

    def _exploit(self, record: Record) -> None:
        """A counterexample serves up to the constant with which it is an equality."""
        for point in self.slot.turning_points(self.question, record):
            if self._fails < (place := self._scaled(point)) <= self._holds * _CLOSE:
                constant = self._text(place * (1 - 1e-9), 6, weaker=False)
                search = Search(self.question.about(self.slot.filled(constant)), self.budget)
                if search.refute_at(record) and search.decision.verdict == "refuted":
                    self._fails, self._turning_point = place, point
                    self.pinned.lower, self.pinned.refutation = as_fraction_text(constant), search.decision.certificate
                    return

    def _closed_forms(self) -> list[str]:
        """The turning point itself if it is short, as at an edge of the range, and a guess from the digits."""
        guess = closed_form(*sorted((self._fails * share) ** self.direction for share in (1 - 1e-10, _CLOSE**2)))
        # An extreme that lies at infinity is only approached, so a very plain number may be further off.
        plain = closed_form(*sorted((self._fails * share) ** self.direction for share in (1, SHARP)), most_complex=12)
        forms = list(dict.fromkeys(filter(None, (guess, plain))))
        if self._turning_point and not (guess and math.isclose(self._scaled(parse(guess, {})), self._fails)):
            worked_out, normal = _worked_out(self._turning_point), canonical(self._turning_point)
            exact = str(normal.value) if normal.value is not None else min(show(worked_out), show(normal), key=len)
            forms[:0] = [exact] * (len(exact) <= _LONGEST_FORM and not re.search(r"\d\d\d|\.", exact))
        return forms

    def _proved_exactly(self, form: str, steps: int) -> bool:
        if not (proof := self._proved(form, steps)):
            return False
        if re.fullmatch(r"[\d/]+", form):
            self.start_from(form, proof)
            return True
        # The decimal needs a proof of its own, since the claim need not grow weaker with its constant.
        decimal = self._text(self._scaled(parse(form, {})) * (1 + 1e-12), 6, weaker=True)
        if rounded := self._proved(decimal, steps, self.slot.filled(form)):
            self.start_from(decimal, rounded)
            self.pinned.closed_form, self.pinned.claim, self.pinned.proof = form, self.slot.filled(form), proof
        return bool(rounded)

    def _prove_near_the_bound(self, steps: int) -> None:
        if self._holds <= self._fails * (SHARP if self.slot.written else _CLOSE):
            return
        if any(self._proved_exactly(form, steps) for form in self._closed_forms()):
            return
        for slack, digits in ((1.008, 4), (_CLOSE**2, 4)):
            constant = self._text(self._fails * slack, digits, weaker=slack < 1.001)
            if not self._improved(constant, steps):
                return

    def _prove_halfway(self, steps: int) -> None:
        unproved = self._fails * SHARP
        plain = simplest_between(*sorted(place**self.direction for place in (unproved, 1.3 * unproved)))
        if self._improved(str(plain), steps) and self._holds < 1.3 * unproved and plain.denominator < 3:
            return
        for _ in range(3):
            place = math.sqrt(unproved * min(self._holds, 16 * unproved))
            if self._holds > unproved * 1.05 and not self._improved(self._text(place, 3, weaker=True), steps):
                unproved = place

    def _improved(self, constant: str, steps: int) -> bool:
        if self._scaled(parse(constant, {})) >= self._holds:
            return True
        if proof := self._proved(constant, steps):
            self.start_from(constant, proof)
        return bool(proof)

    def _proved(self, constant: str, steps: int, *hints: str) -> Decision | None:
        if self._tried.get(constant, 0) >= steps:
            return None
        self._tried[constant] = steps
        hidden = self.slot.written is None
        proof = self.question.about(self.question.claim if hidden else self.slot.filled(constant))
        proof.hints += hints
        Search(proof, self.budget).prove(steps, constant if hidden else None)
        return proof or None


def _worked_out(term: Term) -> Term:
    if term.value is not None:
        return number(term.value)
    return make(term.op, *map(_worked_out, term.args))
