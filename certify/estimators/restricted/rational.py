"""The same search in rational arithmetic, for small matrices that are too ill-conditioned for floats."""

from itertools import combinations, product
from operator import mul

from flint import fmpq, fmpq_mat

from certify.estimators.restricted.bounds import Bounds
from certify.estimators.restricted.records import Record, vector_record
from certify.estimators.rounding import binary_exponent
from certify.kernel.datasets import integer_text
from certify.kernel.errors import Rejected
from certify.kernel.meter import Budget, OutOfBudget, check_time
from certify.kernel.rationals import square_root_below
from certify.kernel.spectrum.cones import check_leaf
from certify.kernel.spectrum.screen import CONE, Matrix, Screen
from certify.kernel.spectrum.supports import doubtful_supports

MAX_COLUMNS = 30
_MAX_CONES = 20_000
_SPARE_BITS = 50


class RationalSearch:
    """Its screen is a multiple of G⁻¹, or zero if there is none. Its leaves do not depend on the screen."""

    def __init__(self, bounds: Bounds, gap: fmpq) -> None:
        self.bounds, self.gap, self.gram = bounds, gap, bounds.gram
        self.matrix = fmpq_mat(self.gram.rows)
        self.inverse = self.matrix.inv() if self.gram.rank == self.gram.d else 0 * self.matrix
        self.largest = self.matrix[self.gram.longest_column, self.gram.longest_column]
        self.trees: dict[tuple[tuple[int, ...], tuple[int, ...]], Record] = {}
        self.cones = 0

    def run(self) -> None:
        while not self.bounds.is_within(self.gap):
            lower = self.bounds.aim(self.gap)
            proof = self._screen(lower / self.gram.unit)
            if self._cover(lower, proof):
                self.bounds.prove(lower, proof | {"trees": list(self.trees.values())})

    def _bits(self, level: fmpq) -> int:
        return binary_exponent(self.largest / level) + _SPARE_BITS

    def _screen(self, level: fmpq) -> Record:
        bits = self._bits(level)
        rows = [[int(x.floor()) for x in row] for row in (self.inverse * level * 2**bits).tolist()]
        length = max(max(sum(map(abs, row)) for row in rows).bit_length() - bits, 0)
        shift = binary_exponent(level) - _SPARE_BITS - 2 * length
        return {"shift": shift, "denominator_bits": bits, "screen": list(map(integer_text, rows))}

    def _cover(self, lower: fmpq, proof: Record) -> bool:
        """Grow the trees that the screen needs. False as soon as the upper bound falls."""
        k, compatibility, work = self.bounds.k, self.bounds.compatibility, Budget(self.bounds.steps)
        screen = Screen(self.gram, k, compatibility, lower, proof, work)
        for support in doubtful_supports(screen.products, screen.drift, screen.level, k, compatibility, work):
            for signs in product((1,), *[(1, -1)] * (k - 1)):
                try:
                    if (support, signs) not in self.trees:
                        check_leaf(screen, support, signs, None, {})
                except Rejected:
                    pattern = "".join("+" if sign > 0 else "-" for sign in signs)
                    tree = self._grow(support, signs, [[int(a == b) << 100 for b in range(k)] for a in range(k)])
                    self.trees[support, signs] = {"support": integer_text(support), "signs": pattern} | tree
                if self.bounds.aim(self.gap) < lower:
                    return False
        return True

    def _grow(self, support: tuple[int, ...], signs: tuple[int, ...], rays: Matrix) -> Record:
        self.cones += 1
        if self.cones > _MAX_CONES:
            raise OutOfBudget
        k = len(rays)
        squares = [fmpq(sum(r) ** 2, k) if self.bounds.compatibility else fmpq(sum(map(mul, r, r))) for r in rays]
        units = [[x / square_root_below(square, 12) for x in ray] for ray, square in zip(rays, squares, strict=True)]
        t, holds = self._minimise(support, [list(map(mul, signs, unit)) for unit in units])
        if not holds:
            self.bounds.offer(vector_record(range(self.gram.d), map(int, t.numer_denom()[0].entries())))
            if self.bounds.upper == 0:
                return {}
            t, holds = self._minimise(support, [list(map(mul, signs, unit)) for unit in units])
        if holds:
            values = (int(x.floor()) for x in (t * 2 ** self._bits(self._goal())).entries())
            return {"mix": 0} | vector_record(range(self.gram.d), values)
        a, b = min(combinations(range(k), 2), key=lambda pair: sum(map(mul, units[pair[0]], units[pair[1]])))
        middle = [(x + y) // 2 for x, y in zip(rays[a], rays[b], strict=True)]
        halves = [self._grow(support, signs, [*rays[:old], middle, *rays[old + 1 :]]) for old in (a, b)]
        return {"split": f"{a} {b}", "halves": halves}

    def _goal(self) -> fmpq:
        return self.bounds.aim(self.gap) * (1 + self.gap / 100) / self.gram.unit

    def _minimise(self, support: tuple[int, ...], rays: list[list[fmpq]]) -> tuple[fmpq_mat, bool]:
        """Wolfe's method for the least tᵀGt on the hull of the points ray ± 3|ray|₁·e_j.

        Returns t as a row, and whether it shows that the least value reaches the goal.
        """
        d, goal = self.gram.d, self._goal()
        outside = [j for j in range(d) if j not in support]
        points: list[list[fmpq]] = []
        weights: list[fmpq] = []
        t, z, value = fmpq_mat(1, d), [fmpq(0)] * d, fmpq(0)
        while True:
            check_time()
            peak = max(outside, key=lambda j: abs(z[j]), default=None)
            candidates = [[fmpq(0)] * d for _ in rays]
            for point, ray in zip(candidates, rays, strict=True):
                for i, x in zip(support, ray, strict=True):
                    point[i] = x
                    if peak is not None:
                        point[peak] += CONE * abs(x) * (-1 if z[peak] > 0 else 1)
            best = min(candidates, key=lambda point: sum(map(mul, point, z)))
            reach = sum(map(mul, best, z))
            holds = reach > 0 and reach * reach >= goal * value
            if holds or (points and reach >= value):
                return t, holds
            points, weights = self._nearest_in_hull([*points, best], [*weights, fmpq(0)])
            t = fmpq_mat([weights]) * fmpq_mat(points)
            z = (t * self.matrix).entries()
            value = sum(map(mul, t.entries(), z), fmpq(0))

    def _nearest_in_hull(self, points: list[list[fmpq]], weights: list[fmpq]) -> tuple[list[list[fmpq]], list[fmpq]]:
        """Move towards the minimum on the points' affine hull, dropping those whose weight reaches zero."""
        while True:
            size, rows = len(points), fmpq_mat(points)
            inner = (rows * self.matrix * rows.transpose()).tolist()
            bordered = [[*row, fmpq(1)] for row in inner] + [[fmpq(1)] * size + [fmpq(0)]]
            target = fmpq_mat(bordered).solve(fmpq_mat([[0]] * size + [[1]])).entries()[:size]
            pairs = list(zip(weights, target, strict=True))
            length = min((old / (old - new) for old, new in pairs if new < 0), default=fmpq(1))
            weights = [old + length * (new - old) for old, new in pairs]
            points = [point for point, weight in zip(points, weights, strict=True) if weight]
            weights = [weight for weight in weights if weight]
            if length == 1:
                return points, weights
