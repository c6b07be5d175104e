"""The supports on which a screen may fail, found without listing all the others."""

from collections.abc import Iterator
from itertools import accumulate, combinations

from certify.kernel import datasets
from certify.kernel.meter import Budget


def doubtful_supports(
    products: list[list[int]], drift: list[int], level: int, k: int, compatibility: bool, work: Budget
) -> Iterator[tuple[int, ...]]:
    """Sorted supports of size k. On every other one, `Screen`'s bound shows its claim for all signs.

    With the worst sign in each entry, the bound minus the claim has a `diagonal`, and −`pulls` ≤ 0 off it.
    The claim holds on S if that matrix is definite there. Columns of S are eliminated one at a time,
    rounding for the worse. What remains is definite if each of its rows is diagonally dominant, so a
    doubtful S holds a column whose row may fail to be, and only those columns are tried next.
    """
    d, cost = len(drift), datasets.words(datasets.height([level, *drift]))
    work.spend(4 * d * d * cost)
    pulls, strongest = [], []
    for i, row in enumerate(products):
        own = drift[i] + (level if compatibility else 0)
        pulls.append([abs(entry) + other + own for entry, other in zip(row, drift, strict=True)])
        pulls[i][i] = 0
        strongest.append([0, *accumulate(sorted(pulls[i], reverse=True)[: k - 1])])

    def extend(
        chosen: list[int], free: list[int], diagonal: list[int], eliminated: list[tuple[int, list[int]]]
    ) -> Iterator[tuple[int, ...]]:
        """`diagonal`, and the row beside each `eliminated` pivot, have one entry for each free column."""
        others = k - len(chosen) - 1
        work.spend((30 + len(free)) * (1 + len(eliminated)) * cost)
        pull = [strongest[j][others] for j in free]
        for pivot, row in eliminated if others else ():
            pull = _add_multiple(pull, row, others * max(row), pivot)
        suspects = [place for place in range(len(free)) if diagonal[place] <= pull[place]]
        if not others:
            yield from (tuple(sorted([*chosen, free[place]])) for place in suspects)
            return
        untried = list(range(len(free)))
        for place in suspects:
            untried.remove(place)
            if len(untried) < others:
                return
            j, pivot, rest = free[place], diagonal[place], [free[other] for other in untried]
            if pivot <= 0:
                yield from (tuple(sorted([*chosen, j, *more])) for more in combinations(rest, others))
                continue
            kept = [(earlier, [row[other] for other in untried]) for earlier, row in eliminated]
            own = [pulls[j][column] for column in rest]
            for (earlier, row), (_, whole) in zip(kept, eliminated, strict=True):
                own = _add_multiple(own, row, whole[place], earlier)
            reduced = [diagonal[other] - x * x // pivot - 1 for other, x in zip(untried, own, strict=True)]
            yield from extend([*chosen, j], rest, reduced, [*kept, (pivot, own)])

    return extend([], list(range(d)), [products[i][i] - 2 * drift[i] - level for i in range(d)], [])


def _add_multiple(base: list[int], row: list[int], numerator: int, denominator: int) -> list[int]:
    """At least base + row·numerator/denominator, for a row of nonnegative entries."""
    factor = (numerator << 32) // denominator + 1
    return [entry + (x * factor >> 32) + 1 for entry, x in zip(base, row, strict=True)]
