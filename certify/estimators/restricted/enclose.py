"""The search for enclosures of the restricted eigenvalue and the compatibility constant."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import numpy as np
from flint import fmpq

from certify.estimators.restricted import cover, witnesses
from certify.estimators.restricted.numbers import (
    ROUNDING,
    SIZE_LIMIT,
    Clock,
    Enclosure,
    Floats,
    Record,
    Stopped,
    TimedWork,
    to_floats,
    vector_record,
)
from certify.estimators.restricted.program import new_program
from certify.estimators.restricted.smallest import DIGITS, enclose_lambda_min
from certify.kernel.errors import Rejected
from certify.kernel.rationals import round_to_digits, write_rational
from certify.kernel.spectrum.cones import check_lower, witness_ratio
from certify.kernel.spectrum.fields import Work
from certify.kernel.spectrum.gram import Gram
from certify.kernel.spectrum.screen import CONE
from certify.workers import Workers

MAX_K = 16  # beyond it the signs are too many to list, and λ_min is the lower bound
_FEW_CONES = 20_000
_WIDER_GAPS = (fmpq(3, 10), fmpq(1), fmpq(3), fmpq(15))


def enclose(gram: Gram, k: int, gap: fmpq, clock: Clock, workers: Workers) -> dict[str, Enclosure]:
    """The three enclosures, by their names in a certificate. The kernel has accepted each end of each."""
    smallest = enclose_lambda_min(gram, gap)
    restricted, compatibility = (Bounds(gram, k, which, smallest.lower) for which in (False, True))
    restricted.offer(smallest.part.get("witness"))
    search = Search(gram, k, gap, clock, workers)
    # Upper bounds are quick, so both come before either lower bound.
    for stage in (search.lower_the_upper, search.raise_the_lower):
        for bounds, other in ((restricted, compatibility), (compatibility, restricted)):
            with bounds.noting_shortfall():
                stage(bounds)
            other.offer(bounds.witness)
            compatibility.lower = max(compatibility.lower, restricted.lower)
    return {
        "lambda_min": smallest,
        "restricted_eigenvalue": restricted.enclosure(gap),
        "compatibility": compatibility.enclosure(gap),
    }


class Bounds:
    """The best that the kernel has accepted so far for one quantity. Valid at every moment."""

    def __init__(self, gram: Gram, k: int, compatibility: bool, known: fmpq) -> None:
        self.gram, self.k, self.compatibility = gram, k, compatibility
        self.lower = known
        self.proof: Record | None = None
        self.shortfall = ROUNDING
        shortest = sorted(range(gram.d), key=lambda j: gram.rows[j][j])[:k]
        self.witness = vector_record(shortest[:1], [1])
        self.upper = witness_ratio(gram, k, compatibility, self.witness, Work())
        self.offer(vector_record(shortest, [1] * k))

    def offer(self, witness: Record | None) -> None:
        with suppress(Rejected):
            ratio = witness_ratio(self.gram, self.k, self.compatibility, witness, Work())
            if witness and ratio < self.upper:
                short = ratio if ratio.height_bits() < 40 else round_to_digits(ratio, DIGITS, "up")
                self.upper, self.witness = min(self.upper, short), witness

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
        except Stopped as error:
            self.shortfall = str(error)
        except (FloatingPointError, np.linalg.LinAlgError):
            self.shortfall = ROUNDING


class Search:
    """What the two quantities share: G in floats, and the regressions from which screens are made."""

    def __init__(self, gram: Gram, k: int, gap: fmpq, clock: Clock, workers: Workers) -> None:
        self.gram, self.k, self.gap, self.clock, self.workers = gram, k, gap, clock, workers
        self.exponent = exponent = max(row[i] for i, row in enumerate(gram.rows)).bit_length()
        self.floats, self.unit = to_floats(gram.rows, exponent), gram.unit * fmpq(2) ** exponent
        self.program = new_program(self.floats, k)
        self.tolerance = min(float(gap), 0.01) / 100
        self.regressions: Floats | None = None

    def lower_the_upper(self, bounds: Bounds) -> None:
        """Descend from the supports that look worst in G, and then in something like its inverse."""
        self._require_floats(bounds)
        if bounds.is_within(self.gap):
            return
        if self.regressions is None:
            self._descend(bounds, witnesses.suspicious_vectors(-self.floats, self.k, 1))
            if bounds.is_within(self.gap):
                return
            self._require_floats(bounds)
            floor = float(bounds.upper / self.unit) / 10
            self.regressions = cover.regressions(self.floats, self.k, floor, self.clock)
        images = self.regressions @ self.floats
        products = images @ self.regressions.T
        scales = 1 / np.maximum(products.diagonal(), float(bounds.upper / self.unit) / 2)
        screen = images + images.T - products
        np.fill_diagonal(screen, products.diagonal())
        count = 1 + min(self.gram.d // 8, 40)
        guides = (products * scales * scales[:, None], -screen, -self.floats)
        starts = np.concatenate([witnesses.suspicious_vectors(guide, self.k, count) for guide in guides])
        glimpses = []
        for start in starts:
            self.clock.check()
            glimpses.append(witnesses.descend(self.program, start, bounds.compatibility, 0.01, rounds=1))
        order = witnesses.ratios(self.floats, np.array(glimpses), self.k, bounds.compatibility).argsort()
        self._descend(bounds, np.array(glimpses)[order[: 1 + count // 4]])

    def _require_floats(self, bounds: Bounds) -> None:
        if bounds.upper > 0 and min(self.floats.diagonal().min(), float(bounds.upper / self.unit)) < 1e-100:
            raise Stopped(ROUNDING)

    def _descend(self, bounds: Bounds, starts: Floats) -> None:
        reached = []
        for start in starts:
            self.clock.check()
            reached.append(witnesses.descend(self.program, start, bounds.compatibility, self.tolerance))
        found = witnesses.ratios(self.floats, np.array(reached), self.k, bounds.compatibility)
        if not np.isfinite(found).all():
            raise Stopped(ROUNDING)
        best = reached[found.argmin()]
        if found.min() < float(bounds.upper / self.unit) * (1 - 1e-9):
            bounds.offer(witnesses.rounded_witness(self.floats, best, self.k))
        if self.gram.rank < self.gram.d and witnesses.looks_null(self.floats, best):
            # A null vector that is well inside the cone stays inside when it is made exact.
            inner = witnesses.descend(self.program, best, bounds.compatibility, self.tolerance, CONE - 1e-4)
            for vector in (inner, best):
                if bounds.upper > 0 and witnesses.looks_null(self.floats, vector):
                    bounds.offer(witnesses.null_witness(self.gram, self.floats, vector))

    def raise_the_lower(self, bounds: Bounds) -> None:
        """Prove the gap that was asked for. Raises Stopped if a wider one is all that can be had."""
        if self.k > MAX_K and not bounds.is_within(self.gap):
            raise Stopped(SIZE_LIMIT)
        wider = [gap for gap in _WIDER_GAPS if gap > 2 * self.gap]
        try:
            self._prove(bounds, self.gap, cover.MAX_CONES, fall_back=wider)
        except Stopped:
            self.clock.check()
            self._prove_any(bounds, wider, _FEW_CONES)
            for gap in reversed(wider):
                self._prove(bounds, gap, cover.MAX_CONES)
            raise

    def _prove_any(self, bounds: Bounds, gaps: Sequence[fmpq], most: int) -> None:
        for gap in gaps:
            self.clock.check()
            with suppress(Stopped):
                self._prove(bounds, gap, most)

    def _prove(self, bounds: Bounds, gap: fmpq, most: int, fall_back: Sequence[fmpq] = ()) -> None:
        """Before much work, a gap of `fall_back` is proved, to have something if the clock stops."""
        margin = float(min(gap, fmpq(1))) / 20

        def claimed() -> fmpq:
            return round_to_digits(bounds.upper / (1 + gap * fmpq(99, 100)), 10, "up")

        def next_level(vector: Floats) -> float | None:
            """None if the upper bound has fallen so far that a new screen will save work."""
            ratio = witnesses.ratios(self.floats, vector[None], self.k, bounds.compatibility)[0]
            if ratio < float(bounds.upper / self.unit) * (1 - margin):
                self._descend(bounds, vector[None])
            level = float(claimed() / self.unit) * (1 + margin)
            return None if level < 0.9 * screened.level or bounds.is_within(gap) else level

        while self.regressions is not None and not bounds.is_within(gap):
            self._require_floats(bounds)
            level = float(claimed() / self.unit)
            screened = cover.Screened(self.floats, self.regressions, self.k, bounds.compatibility, level, margin)
            try:
                roots = screened.failing_orthants(most, self.clock)
                if roots is None:
                    raise Stopped(SIZE_LIMIT)
                if len(roots.nodes) > _FEW_CONES:
                    self._prove_any(bounds, fall_back, _FEW_CONES)
                if cover.grow_trees(self.floats, screened, roots, most, next_level, self.workers, self.clock):
                    proof = screened.proof(self.exponent, roots.nodes.tolist())
                    check_lower(self.gram, self.k, bounds.compatibility, claimed(), proof, TimedWork(self.clock))
                    bounds.lower, bounds.proof = claimed(), proof
            except Rejected:
                raise Stopped(ROUNDING) from None
