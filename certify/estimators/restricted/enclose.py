"""The search for enclosures of the restricted eigenvalue and the compatibility constant."""

from contextlib import suppress

import numpy as np
from flint import fmpq

from certify.estimators.restricted import cover, rational, witnesses
from certify.estimators.restricted.bounds import Bounds
from certify.estimators.restricted.cone_solver import new_program
from certify.estimators.restricted.lambda_min import enclose_lambda_min
from certify.estimators.restricted.records import Enclosure
from certify.estimators.rounding import Floats, to_floats
from certify.estimators.stopping import ROUNDING, SIZE_LIMIT, Timeout
from certify.kernel.meter import Budget, OutOfBudget, check_time
from certify.kernel.spectrum.gram import Gram
from certify.kernel.spectrum.screen import CONE
from certify.workers import Workers

MAX_K = 16  # beyond it the signs are too many to list, and λ_min is the lower bound
_MAX_CONES = 600_000
_QUICK_ENTRIES = 2_400_000  # cones times columns: a few seconds
_WIDER_GAPS = (fmpq(3, 10), fmpq(1), fmpq(3), fmpq(15))


def enclose(gram: Gram, k: int, gap: fmpq, timeout: Timeout, workers: Workers, work: Budget) -> dict[str, Enclosure]:
    """The three enclosures, by their names in a certificate. The kernel has accepted each end of each.

    `work` is what the kernel allows for the whole certificate.
    """
    with timeout.needed("enclosing λ_min"):
        smallest = enclose_lambda_min(gram, gap, work)
        both = restricted, compatibility = [
            Bounds(gram, k, one, smallest.lower, work.left // 3) for one in (False, True)
        ]
        restricted.offer(smallest.part.get("witness"))
    search = Search(gram, k, gap, workers)
    with timeout.search() as ending:
        # Upper bounds are quick, so both come before either lower bound.
        for stage in (search.lower_the_upper, search.raise_the_lower, search.finish_exactly):
            for bounds, other in (both, both[::-1]):
                with bounds.noting_shortfall():
                    stage(bounds)
                compatibility.lower = max(compatibility.lower, restricted.lower)
                other.offer(bounds.witness)
    compatibility.lower = max(compatibility.lower, restricted.lower)
    for bounds in both:
        if ending.shortfall and bounds.shortfall != SIZE_LIMIT:
            bounds.shortfall = ending.shortfall
    return {
        "lambda_min": smallest,
        "restricted_eigenvalue": restricted.enclosure(gap),
        "compatibility": compatibility.enclosure(gap),
    }


class Search:
    """What the two quantities share: G in floats, and the regressions from which screens are made."""

    def __init__(self, gram: Gram, k: int, gap: fmpq, workers: Workers) -> None:
        self.gram, self.k, self.gap, self.workers = gram, k, gap, workers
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
            self.regressions = cover.regressions(self.floats, self.k, floor)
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
            check_time()
            glimpses.append(witnesses.descend(self.program, start, bounds.compatibility, 0.01, rounds=1))
        order = witnesses.ratios(self.floats, np.array(glimpses), self.k, bounds.compatibility).argsort()
        self._descend(bounds, np.array(glimpses)[order[: 1 + count // 4]])

    def _require_floats(self, bounds: Bounds) -> None:
        if bounds.upper > 0 and min(self.floats.diagonal().min(), float(bounds.upper / self.unit)) < 1e-100:
            raise FloatingPointError

    def _descend(self, bounds: Bounds, starts: Floats) -> None:
        reached = []
        for start in starts:
            check_time()
            reached.append(witnesses.descend(self.program, start, bounds.compatibility, self.tolerance))
        found = witnesses.ratios(self.floats, np.array(reached), self.k, bounds.compatibility)
        if not np.isfinite(found).all():
            raise FloatingPointError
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
        """Prove the gap that was asked for. Raises OutOfBudget if a wider one is all that can be had."""
        if bounds.is_within(self.gap):
            return
        if self.k > MAX_K:
            raise OutOfBudget
        wider = [gap for gap in _WIDER_GAPS if gap > 2 * self.gap]
        # A quick proof of the narrowest gap that has one comes first, in case the clock stops a long one.
        for gap in (self.gap, *wider):
            with suppress(OutOfBudget, FloatingPointError):
                self._prove(bounds, gap, _QUICK_ENTRIES // max(self.gram.d, 120))
        try:
            self._prove(bounds, self.gap, _MAX_CONES)
        except (OutOfBudget, FloatingPointError):
            for gap in [*reversed(wider), *[fmpq(1, 10)] * (self.gap < fmpq(1, 20))]:
                self._prove(bounds, gap, _MAX_CONES)
            raise

    def _prove(self, bounds: Bounds, gap: fmpq, most: int) -> None:
        """Raises OutOfBudget if that takes more than about `most` cones."""
        margin = float(min(gap, fmpq(1))) / 4

        def next_level(vector: Floats) -> float | None:
            """None if the upper bound has fallen so far that a new screen will save work."""
            ratio = witnesses.ratios(self.floats, vector[None], self.k, bounds.compatibility)[0]
            if ratio < float(bounds.upper / self.unit) * (1 - margin / 5):
                self._descend(bounds, vector[None])
            level = float(bounds.aim(gap) / self.unit) * (1 + margin)
            return None if level < 0.9 * screened.level or bounds.is_within(gap) else level

        while self.regressions is not None and not bounds.is_within(gap):
            check_time()
            self._require_floats(bounds)
            level = float(bounds.aim(gap) / self.unit)
            screened = cover.Screened(self.floats, self.regressions, self.k, bounds.compatibility, level, margin)
            roots = screened.failing_orthants(most)
            if cover.grow_trees(self.floats, screened, roots, most, next_level, self.workers):
                bounds.prove(bounds.aim(gap), screened.proof(self.exponent, roots.nodes.tolist()))

    def finish_exactly(self, bounds: Bounds) -> None:
        if bounds.shortfall == ROUNDING and not bounds.is_within(self.gap) and self.gram.d <= rational.MAX_COLUMNS:
            rational.RationalSearch(bounds, self.gap).run()
