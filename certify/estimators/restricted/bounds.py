"""The state of a search for one enclosure."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np
from flint import fmpq

from certify.estimators.restricted.records import DIGITS, Enclosure, Record, vector_record
from certify.estimators.stopping import ROUNDING, SIZE_LIMIT
from certify.kernel.errors import Rejected
from certify.kernel.meter import Budget, OutOfBudget, OutOfTime
from certify.kernel.rationals import round_to_digits, write_rational
from certify.kernel.spectrum import MAX_STEPS
from certify.kernel.spectrum.cones import check_lower, witness_ratio
from certify.kernel.spectrum.gram import Gram


class Bounds:
    """The best that the kernel has accepted so far for one quantity. Valid at every moment."""

    def __init__(self, gram: Gram, k: int, compatibility: bool, known: fmpq, steps: float = MAX_STEPS // 3) -> None:
        self.gram, self.k, self.compatibility = gram, k, compatibility
        self.lower, self.steps = known, steps  # that the kernel may take over a proof
        self.proof: Record | None = None
        self.shortfall = ROUNDING
        shortest = sorted(range(gram.d), key=lambda j: gram.rows[j][j])[:k]
        self.witness = vector_record(shortest[:1], [1])
        self.upper = witness_ratio(gram, k, compatibility, self.witness, Budget())
        self.offer(vector_record(shortest, [1] * k))

    def offer(self, witness: Record | None) -> None:
        with suppress(Rejected):
            ratio = witness_ratio(self.gram, self.k, self.compatibility, witness, Budget())
            if witness and ratio < self.upper:
                short = ratio if ratio.height_bits() < 40 else round_to_digits(ratio, DIGITS, "up")
                self.upper, self.witness = min(self.upper, short), witness

    def aim(self, gap: fmpq) -> fmpq:
        """A lower bound that would be within the gap, with room for rounding both ends for display."""
        return round_to_digits(self.upper / (1 + gap * fmpq(97, 100)), 10, "up")

    def prove(self, lower: fmpq, proof: Record) -> None:
        # The search rounds G no finer than nearly always does, since short integers are quicker to check.
        for attempt in (proof, proof | {"shift": proof["shift"] - 20}):
            with suppress(Rejected):
                check_lower(self.gram, self.k, self.compatibility, lower, attempt, Budget(self.steps))
                self.lower, self.proof = lower, attempt
                return
        raise FloatingPointError

    def is_within(self, gap: fmpq) -> bool:
        return self.upper <= self.lower * (1 + gap)

    def enclosure(self, gap: fmpq) -> Enclosure:
        part = {"lower": write_rational(self.lower), "upper": write_rational(self.upper), "witness": self.witness}
        proof = {"proof": self.proof} if self.proof else {}
        return Enclosure(self.lower, self.upper, part | proof, None if self.is_within(gap) else self.shortfall)

    @contextmanager
    def noting_shortfall(self) -> Iterator[None]:
        try:
            with np.errstate(all="raise", under="ignore"):
                yield
        except OutOfTime:
            raise
        except OutOfBudget:
            self.shortfall = SIZE_LIMIT
        except (FloatingPointError, np.linalg.LinAlgError):
            self.shortfall = ROUNDING
