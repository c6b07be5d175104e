"""Small rational numbers, vectors, sets and matrices, rich in ties, zeros and dependence."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from flint import fmpq, fmpq_mat

from certify.instances.orthogonal import rotation
from certify.kernel.values import Vector

_USUAL = [fmpq(p, q) for p, q in ((1, 1), (1, 2), (2, 1), (3, 1), (1, 4), (3, 2), (1, 10), (5, 1), (3, 4), (4, 1))]
_RARE = [fmpq(p, q) for p, q in ((1, 100), (1, 1000), (10, 1), (30, 1), (100, 1), (1000, 1))]
_MULTIPLES = [fmpq(p, 4) for p in (4, 4, 4, 2, 6, 8, 10, 11, 12, 16, -4, -8)]


@dataclass
class Range:
    """An interval. An end that is None is infinite."""

    low: fmpq | None = None
    high: fmpq | None = None
    low_open: bool = False
    high_open: bool = False

    def above(self, bound: fmpq, strictly: bool) -> None:
        if self.low is None or (bound, strictly) > (self.low, self.low_open):
            self.low, self.low_open = bound, strictly

    def below(self, bound: fmpq, strictly: bool) -> None:
        if self.high is None or (-bound, strictly) > (-self.high, self.high_open):
            self.high, self.high_open = bound, strictly

    def __contains__(self, value: fmpq) -> bool:
        over = self.low is None or value > self.low or (value == self.low and not self.low_open)
        return over and (self.high is None or value < self.high or (value == self.high and not self.high_open))


def magnitude(rng: Random, moderate: bool) -> fmpq:
    chance = rng.random()
    if moderate or chance < 0.55:
        return rng.choice(_USUAL)
    return rng.choice(_RARE) if chance < 0.65 else fmpq(rng.randint(1, 40), rng.choice((2, 3, 8, 10, 16)))


def real(rng: Random, within: Range, edge: bool, moderate: bool, wide: bool = False) -> fmpq:
    """With `edge`, an end of the range or a number near an open one. An open end at 0 is no edge."""
    low, high = within.low, within.high
    ends = [(low, within.low_open, 1), (high, within.high_open, -1)]
    usable = [(end, shut, way) for end, shut, way in ends if end is not None and (end or not (shut or moderate))]
    if edge and usable:
        end, is_open, way = rng.choice(usable)
        if end or rng.random() < 0.2:
            width = high - low if low is not None and high is not None else abs(end)
            return end + way * width / rng.choice((4,) if moderate else (16, 128, 1024)) if is_open else end
    step = magnitude(rng, moderate) * (fmpq(rng.randint(1, 64), 16) if wide else 1)
    if low is not None and high is not None:
        parts = rng.choice((2, 4, 10, 20) if moderate else (100, 256) if wide else (2, 4, 10, 16))
        return low + (high - low) * fmpq(1 if moderate else rng.randint(1, parts - 1), parts)
    if low is not None:
        return low + step * (abs(low) if low and rng.random() < 0.5 else 1)
    if high is not None:
        return high * step / (1 + step) if high > 0 and rng.random() < 0.8 else high - step
    if moderate:
        return step
    return step * rng.choice((1, 1, 1, 1, 1, 1, -1, -1, -1, 0))


def whole(rng: Random, within: Range, pool: Sequence[int], wanted: int, edge: bool) -> fmpq:
    """`wanted` if the range allows it, then another number of the pool, then one near the range's end."""
    low = None if within.low is None else within.low.floor() + 1 if within.low_open else within.low.ceil()
    high = None if within.high is None else within.high.ceil() - 1 if within.high_open else within.high.floor()
    ends = [end for end in (low, low, high) if end is not None]
    if edge and ends:
        return fmpq(rng.choice(ends))
    if fmpq(wanted) in within:
        return fmpq(wanted)
    if allowed := [value for value in pool if fmpq(value) in within]:
        return fmpq(rng.choice(allowed))
    near = ends[0] + rng.randint(0, 3) * (1 if low is not None else -1)
    return fmpq(near if fmpq(near) in within else ends[0])


def vector(rng: Random, size: int, kind: str, unit: fmpq, alignment: float = 0.5) -> Vector:
    match kind:
        case "zero":
            listed = [0] * size
        case "flat":
            aligned = rng.random() < alignment
            listed = [1 if aligned else rng.choice((1, -1)) for _ in range(size)]
        case "spike":
            at = rng.randrange(size) * (rng.random() < 0.3)
            listed = [rng.choice((1, -1)) * (j == at) for j in range(size)]
        case _:
            at, share = rng.randrange(size), 0.35 if kind == "sparse" else 0.85
            listed = [rng.choice((1, 2, 3, 4, -1, -2, -3, -5)) * (j == at or rng.random() < share) for j in range(size)]
    return [unit * entry for entry in listed]


def subset(rng: Random, size: int, members: int) -> frozenset[int]:
    return frozenset(rng.sample(range(1, size + 1), members))


def matrix(rng: Random, n: int, d: int, kind: str) -> fmpq_mat:
    def integers(rows: int, columns: int, pool: Sequence[int] = (1, -1, 2, -2, 3, -3, 0, 1)) -> fmpq_mat:
        return fmpq_mat(rows, columns, rng.choices(pool, k=rows * columns))

    match kind:
        case "signs":
            return integers(n, d, (1, -1))
        case "identity" | "orthogonal":
            height = rng.choice((1, 2, round(n**0.5)))
            diagonal = fmpq_mat(n, d, [height * (i == j % n) for i in range(n) for j in range(d)])
            return diagonal if kind == "identity" else rotation(rng, n) * diagonal
        case "correlated":
            # Nearly parallel columns, often with the first one the longest.
            lengths = [fmpq(rng.randint(9, 32), 8), *[fmpq(1)] * (d - 1)]
            lengths = lengths if rng.random() < 0.7 else rng.choices(_MULTIPLES, k=d)
            common = integers(n, 1, (1, -1, 2)) * fmpq_mat(1, d, lengths)
            return common + integers(n, d, (0, 1, -1)) * fmpq(1, rng.choice((4, 8, 16, 32)))
        case "low_rank":
            rank = rng.randint(1, max(1, min(n, d) - 1))
            return integers(n, rank, (1, -1, 2, 0)) * integers(rank, d, (1, -1, 2, 1, 0))
    drawn = integers(n, d)
    if d > 1 and kind in ("duplicate_columns", "zero_column"):
        source, target = rng.sample(range(d), 2)
        factor = 0 if kind == "zero_column" else rng.choice((1, 1, -1))
        for i in range(n):
            drawn[i, target] = drawn[i, source] * factor
    return drawn
