"""Lower bounds: a screen, and trees of cones over the supports and signs that it leaves."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from certify.estimators.restricted import leaves
from certify.estimators.restricted.cone_solver import new_program, solve
from certify.estimators.restricted.records import Record
from certify.estimators.restricted.witnesses import ratios
from certify.estimators.rounding import Floats, Indices, to_integers
from certify.kernel.datasets import integer_text
from certify.kernel.meter import Budget, OutOfBudget, check_time
from certify.kernel.spectrum.screen import CONE
from certify.kernel.spectrum.supports import doubtful_supports
from certify.workers import Workers

TASK_ENTRIES = 400_000  # cones times columns: some tens of milliseconds
_MANY_COLUMNS = 64
# What one cone costs about as much as: sign patterns tried on the screen, and steps of the kernel.
_LISTED_PER_CONE, _STEPS_PER_CONE = 100, 1_000


def regressions(gram: Floats, k: int, floor: float) -> Floats:
    """Row i is e_i minus the regression of column i on the rest, within the ℓ₁ ball of radius 3k.

    Where the ball does not bind, that is a row of G⁻¹. A regression stops once its value is down to `floor`.
    """
    d = len(gram)
    scales = 1 / np.sqrt(gram.diagonal())
    inverse = np.linalg.inv(gram * scales * scales[:, None] + 1e-13 * d * np.eye(d)) * scales * scales[:, None]
    rows: Floats = inverse / inverse.diagonal()[:, None]
    fits = (np.abs(rows).sum(axis=1) <= 1 + CONE * k) & (inverse.diagonal() * floor < 1)
    program = new_program(gram, 1)
    program.rays[:], program.weights[:], program.radii[:] = 1, 1, CONE * k
    for i in np.flatnonzero(~fits):
        check_time()
        program.support[0] = i
        solve(program, 1e-3, floor)
        rows[i] = program.t if np.isfinite(program.t).all() else 0
    return rows


class Cones(NamedTuple):
    """One entry for each cone."""

    supports: Indices
    signs: Floats
    rays: Floats
    nodes: Any  # the dictionaries of the proof that are to be filled in

    def part(self, chosen: Any) -> "Cones":
        return Cones(*(field[chosen] for field in self))


class Screened:
    """The screen for one level, in floats, which stand for G/unit. `proof` states it for the kernel.

    Floats must pass each test with a `margin` to spare, which pays for the kernel's rounding.
    """

    def __init__(self, floats: Floats, rows: Floats, k: int, compatibility: bool, level: float, margin: float) -> None:
        self.k, self.compatibility, self.level = k, compatibility, level * (1 + margin)
        rows = rows * _scales(floats, rows, k, compatibility, level)[:, None]
        # Rounding G to 2^resolution costs a row of ℓ₁ norm L at most (8L + L²)·|w|₁² such units.
        length = max(np.abs(rows).sum(axis=1).max(), CONE * k + 1)
        self.resolution = math.floor(math.log2(margin * level / (1.2 * k * length * (length + 8))))
        self.bits = max(8, math.ceil(math.log2(floats.diagonal().max())) - self.resolution)
        self.rows = rows = np.ldexp(np.rint(np.ldexp(rows, self.bits)), -self.bits)
        images = rows @ floats
        self.drift = CONE * _off_diagonal_peaks(images)
        self.products = images + images.T - images @ rows.T - margin * level / (4 * k) * np.eye(len(rows))

    def proof(self, exponent: int, trees: list[Record]) -> Record:
        """The floats are the kernel's integer Gram matrix over 2^exponent."""
        return {
            "shift": exponent + self.resolution,
            "denominator_bits": self.bits,
            "screen": [integer_text(row) for row in to_integers(self.rows, self.bits)],
            "trees": trees,
        }

    def failing_orthants(self, most: int) -> Cones:
        """The most doubtful first. Raises OutOfBudget if there are more than `most`, or it takes as long."""
        k, bits = self.k, 8 - self.resolution
        products, drift = to_integers(self.products, bits), to_integers(self.drift, bits)
        level = math.ceil(math.ldexp(self.level / (k if self.compatibility else 1), bits))
        work = Budget(_STEPS_PER_CONE * most + 10 * len(drift) ** 2)
        doubtful = doubtful_supports(products, drift, level, k, self.compatibility, work)
        supports, patterns, shortfalls = [np.empty((0, k), np.int64)], [np.empty(0, np.int64)], [np.empty(0)]
        listed = count = 0
        while batch := list(islice(doubtful, max(1, 20_000 >> (k - 1)))):
            check_time()
            array, found, room = np.array(batch), np.empty((len(batch), 1 << (k - 1))), leaves.new_room(k)
            leaves.shortfalls(self.products, self.drift, self.level, self.compatibility, array, room, found)
            index, pattern = np.nonzero(found < np.inf)
            supports.append(array[index])
            patterns.append(pattern)
            shortfalls.append(found[index, pattern])
            listed, count = listed + found.size, count + len(index)
            if count > most or listed > _LISTED_PER_CONE * most:
                raise OutOfBudget
        order = np.argsort(np.concatenate(shortfalls), kind="stable")
        minus = (2 * np.concatenate(patterns)[order, None] >> np.arange(k)) & 1
        chosen = np.concatenate(supports)[order]
        trees = [
            {"support": integer_text(support), "signs": "".join(["+-"[bit] for bit in pattern])}
            for support, pattern in zip(chosen.tolist(), minus.tolist(), strict=True)
        ]
        return Cones(chosen, 1.0 - 2 * minus, np.tile(np.eye(k), (count, 1, 1)), np.array(trees, object))


def _scales(floats: Floats, rows: Floats, k: int, compatibility: bool, level: float) -> Floats:
    """Factors for the rows of a screen."""
    images = rows @ floats
    values, peaks = (images * rows).sum(axis=1), _off_diagonal_peaks(images)
    # These make the bound tight on the worst supports. For the rows of G⁻¹ they give level·G⁻¹.
    tight: Floats = level / np.maximum(values - (k - 1) * peaks, level)
    if k != 2 or len(rows) < _MANY_COLUMNS:
        return tight
    squares, shared = images @ rows.T, level / 2 * compatibility

    def failing_pairs(scales: Floats) -> int:
        scaled, drift = images * scales[:, None], CONE * peaks * scales
        products = scaled + scaled.T - squares * scales * scales[:, None]
        room = np.sqrt(np.maximum(products.diagonal() - 2 * drift - level + shared, 0))
        spare = room * room[:, None] - drift - drift[:, None] - shared
        return int(np.count_nonzero(products > spare) + np.count_nonzero(-products > spare))

    # Where many pairs fail anyway, rows of equal length in G leave fewer.
    return min(tight, np.sqrt(level / np.maximum(values, level / 2)), key=failing_pairs)


def _off_diagonal_peaks(matrix: Floats) -> Floats:
    peaks: Floats = np.abs(matrix - np.diag(matrix.diagonal())).max(axis=1)
    return peaks


def grow_trees(
    floats: Floats, screened: Screened, waiting: Cones, most: int,
    next_level: Callable[[Floats], float | None], workers: Workers,
) -> bool:  # fmt: skip
    """Fill in the cones' nodes. `next_level` is shown the best vector of each wave; None from it gives False.

    A leaf stays valid when the level falls. The waves, and so the result, do not depend on the workers.
    """
    level: float | None = screened.level
    wave, total, stalled, task_size = 32, 0, 0, max(16, TASK_ENTRIES // len(floats))
    while level is not None and len(waiting.nodes):
        cones, waiting = waiting.part(slice(wave)), waiting.part(slice(wave, None))
        tasks = [cones.part(slice(at, at + task_size))[:3] for at in range(0, len(cones.nodes), task_size)]
        settle = partial(_settle, floats, screened.products, screened.drift, level, screened.compatibility)
        finished = {}
        for index, result in workers.run(settle, tasks):
            check_time()
            finished[index] = result
        check_time()
        results = [finished[index] for index in range(len(tasks))]
        found = [leaf for result in results for leaf in result.leaves]
        for node, leaf in zip(cones.nodes, found, strict=True):
            node.update(leaf or {})
        best = min(results, key=lambda result: result.ratio)
        if best.ratio < math.inf and (level := next_level(best.vector)) is not None:
            halves = _bisect(cones.part(np.array([leaf is None for leaf in found])))
            waiting = Cones._make(np.concatenate(pair) for pair in zip(halves, waiting, strict=True))
        total, stalled = total + len(found), stalled + sum(result.stalled for result in results)
        if stalled > 2000 + total // 4:
            raise FloatingPointError
        if total + len(waiting.nodes) > 2 * most:
            raise OutOfBudget
        wave = min(4 * wave, 32 * task_size)
    return level is not None


class _Settled(NamedTuple):
    leaves: list[Record | None]  # None where the cone is to be split
    stalled: int
    ratio: float
    vector: Floats


@lru_cache(maxsize=8192)
def _text(whole: float) -> str:
    return str(int(whole))


def _settle(
    floats: Floats, products: Floats, drift: Floats, level: float, compatibility: bool, task: tuple[Any, ...]
) -> _Settled:
    supports, signs, rays = task
    count, k = supports.shape
    outcomes, vectors = np.empty(count, np.int64), np.zeros((count, len(floats)))
    program, room = new_program(floats, k), leaves.new_room(k)
    leaves.settle_cones(program, products, drift, level, compatibility, supports, signs, rays, outcomes, vectors, room)
    found: list[Record | None] = []
    for outcome, vector, used in zip(outcomes.tolist(), vectors, vectors != 0, strict=True):
        if outcome >= 0:
            at = used.nonzero()[0]
            values = " ".join(map(_text, vector[at].tolist()))
            found.append({"mix": outcome, "at": " ".join(map(_text, at.tolist())), "values": values})
        else:
            found.append({} if outcome == leaves.SCREENED else None)
    failed = vectors[outcomes <= leaves.SPLIT]
    if not len(failed):
        return _Settled(found, 0, math.inf, vectors[0])
    seen = np.nan_to_num(ratios(floats, failed, k, compatibility), nan=1e300, posinf=1e300)
    return _Settled(found, int((outcomes == leaves.STALLED).sum()), seen.min(), failed[seen.argmin()])


def _bisect(cones: Cones) -> Cones:
    """Split each cone across its widest angle."""
    count, k = cones.supports.shape
    directions = cones.rays / np.linalg.norm(cones.rays, axis=2, keepdims=True)
    cosines = np.einsum("nak,nbk->nab", directions, directions).reshape(count, -1)
    # A cone that is this narrow, or whose rays floats no longer hold exactly, fails through rounding alone.
    if (cosines.min(axis=1) > 1 - 1e-9).any() or (cones.rays * 2.0**50 % 1).any():
        raise FloatingPointError
    first, second = np.divmod(cosines.argmin(axis=1), k)
    each, nodes = np.arange(count), []
    for node, a, b in zip(cones.nodes, first.tolist(), second.tolist(), strict=True):
        node.update(split=f"{a} {b}", halves=[{}, {}])
        nodes += node["halves"]
    halves = cones.part(each.repeat(2))._replace(nodes=np.array(nodes, object))
    middle = (cones.rays[each, first] + cones.rays[each, second]) / 2
    halves.rays[2 * each, first] = halves.rays[2 * each + 1, second] = middle
    return halves
