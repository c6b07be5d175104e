"""Small rational vectors, sets and matrices, rich in ties, zeros and dependence."""

from collections.abc import Sequence

from flint import fmpq, fmpq_mat

from certify.instances.choices import Choices
from certify.instances.orthogonal import rotation
from certify.kernel.values import Vector

_MULTIPLES = [fmpq(p, 4) for p in (4, 4, 4, 2, 6, 8, 10, 11, 12, 16, -4, -8)]
_ENTRIES = (1, -1, 2, -2, 3, -3, 4, -5)


def vector(choices: Choices, size: int, kind: str, unit: fmpq, alignment: float = 0.5) -> Vector:
    """`alignment` is the chance that a flat vector has one sign."""
    match kind:
        case "zero":
            listed = [0] * size
        case "flat":
            listed = choices.picks((1, -1), size) if choices.chance(1 - alignment) else [1] * size
        case "spike":
            listed = [0] * size
            listed[choices.below(size) if choices.chance(0.3) else 0] = choices.pick((1, -1))
        case _:
            listed = choices.picks((0,) * (15 if kind == "sparse" else 1) + _ENTRIES, size)
            listed[0] = listed[0] if any(listed) else choices.pick(_ENTRIES)
    return [unit * entry for entry in listed]


def subset(choices: Choices, size: int, members: int) -> frozenset[int]:
    return frozenset(choices.sample(range(1, size + 1), members))


def matrix(choices: Choices, n: int, d: int, kind: str) -> fmpq_mat:
    def integers(rows: int, columns: int, pool: Sequence[int] = (1, 0, -1, 2, -2, 3, -3, 1)) -> fmpq_mat:
        return fmpq_mat(rows, columns, choices.picks(pool, rows * columns))

    match kind:
        case "signs":
            return integers(n, d, (1, -1))
        case "identity" | "orthogonal":
            height = choices.pick((1, 2, round(n**0.5)))
            diagonal = fmpq_mat(n, d, [height * (i == j % n) for i in range(n) for j in range(d)])
            return diagonal if kind == "identity" else rotation(choices, n) * diagonal
        case "correlated":
            # Nearly parallel columns, often with the first one the longest.
            longest = [fmpq(9 + choices.below(24), 8), *[fmpq(1)] * (d - 1)]
            lengths = choices.picks(_MULTIPLES, d) if choices.chance(0.3) else longest
            common = integers(n, 1, (1, -1, 2)) * fmpq_mat(1, d, lengths)
            return common + integers(n, d, (0, 1, -1)) * fmpq(1, choices.pick((4, 8, 16, 32)))
        case "low_rank":
            rank = 1 + choices.below(max(1, min(n, d) - 1))
            return integers(n, rank, (1, -1, 2, 0)) * integers(rank, d, (1, -1, 2, 1, 0))
    drawn = integers(n, d)
    if d > 1 and kind in ("duplicate_columns", "zero_column"):
        source, target = choices.sample(range(d), 2)
        factor = 0 if kind == "zero_column" else choices.pick((1, 1, -1))
        for i in range(n):
            drawn[i, target] = drawn[i, source] * factor
    return drawn
