"""Values at which a claim seems false or undefined, from the cheapest place to look to the dearest."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from math import prod
from random import Random

from certify.instances.choices import Choices
from certify.instances.enumerating import PLAINEST, Enumerator, dimensions, small_sizes
from certify.instances.exact_points import solutions_of
from certify.instances.records import Record
from certify.instances.scalar_search import Space
from certify.instances.tightness import NO_VALUE
from certify.kernel.meter import Budget
from certify.kernel.notation import HIDDEN
from certify.kernel.statement import Statement
from certify.kernel.terms import FALSE, ZERO, Term, make, number, substitute
from certify.refute.families import families
from certify.refute.reductions import Reduction, by_blocks, by_coordinates, failures, family_name, of_scalars

EFFORTS = 4
_LAWS = ("rademacher", "two_point(1/10)", "gaussian", "spike", "two_point(1/1000)", "two_point(1/10^9)")
_SMALL = ((1, 2), (1, 2, 3), (2, 3, 4, 6), (3, 5, 8))
_LARGE = ((), (9, 25), (16, 64, 200), (144, 1000, 20000))
_LONGEST_BLOCK = (200, 3_000, 50_000, 500_000)
_LAYOUTS = ((1, False), (2, True), (2, False), (3, True))


def proposals(statement: Statement, effort: int, budget: Budget) -> Iterator[Record]:
    """Each effort, from 0 to EFFORTS − 1, costs about three times the one before."""
    rng = Random(effort)
    for steps, search in _searches(statement, effort, budget, rng):
        found: list[Record] = []
        with budget.share(steps):
            try:
                for record in islice(search(), 3 + effort):
                    found += [record] * (record not in found)
            except NO_VALUE:
                continue
        for record in found:
            named = statement.hides_constant and family_name(statement) != "C"
            yield record | {"family": family_name(statement)} if named else record


def _searches(
    statement: Statement, effort: int, budget: Budget, rng: Random
) -> Iterator[tuple[int, Callable[[], Iterator[Record]]]]:
    scale = 3**effort
    numbers = partial(_among_numbers, budget=budget, rng=rng)
    if _is_scalar(statement):
        for target, samples in zip(failures(statement), (300, 80), strict=True):
            yield 25_000 * scale, partial(numbers, partial(of_scalars, statement), target, samples * scale)
        return
    sizes = list(islice(small_sizes(statement, _SMALL[effort]), 4 + 4 * effort))
    laws = _LAWS[: 3 + 3 * bool(effort)] if statement.probabilistic else _LAWS[:1]
    for size in sizes:
        for law in laws:
            search = partial(Enumerator, statement, size, budget, law)
            yield 1_500 * 2**effort, partial(_among_plain_values, search, rng)
            if law != "gaussian":
                yield 6_000 * 2**effort, partial(_among_coordinates, search, rng, 60 * 2**effort, 2 + effort)
    if not statement.probabilistic:
        has_sets = any(var.sort.kind == "subset" for var in statement.variables)
        for layout in _LAYOUTS[: 2 + 2 * bool(effort)]:
            for _ in range(1 + has_sets * (1 + effort)):
                blocks = partial(by_blocks, statement, *layout, _LONGEST_BLOCK[effort], rng)
                yield 5_000 * scale, partial(numbers, blocks, failures(statement)[0], 100 * 2**effort)
    for size in islice(small_sizes(statement, (1, *_LARGE[effort]) if dimensions(statement) else ()), 1, 10):
        if prod(size.values()) <= 25_000:
            for law in laws[:4]:
                yield (
                    5_000 * scale,
                    partial(_among_plain_values, partial(Enumerator, statement, size, budget, law), rng),
                )


def _is_scalar(statement: Statement) -> bool:
    plain = all(var.sort.kind in ("real", "integer") for var in statement.variables)
    return plain and not statement.probabilistic and all(map(_has_no_arrays, (*statement.premises, statement.goal)))


def _has_no_arrays(term: Term) -> bool:
    return not term.sort.dims and all(map(_has_no_arrays, term.args))


def _among_numbers(
    reduce: Callable[[], Reduction], failure: Term, samples: int, budget: Budget, rng: Random
) -> Iterator[Record]:
    reduction = reduce()
    target = reduction.translate(failure)
    if target is FALSE or FALSE in reduction.premises:
        return
    if HIDDEN in target.free:
        space = Space([HIDDEN, *reduction.variables], [make("lt", ZERO, HIDDEN), *reduction.premises], target, budget)
        found = iter(families(space, rng, 3 * samples))
    else:
        space = Space(reduction.variables, reduction.premises, target, budget)
        found = solutions_of(space, space.search(rng, samples, 1 + samples // 150, 40))
    yield from map(reduction.record, found)


def _among_coordinates(search_of: Callable[[], Enumerator], rng: Random, samples: int, draws: int) -> Iterator[Record]:
    search, seen = search_of(), set()
    for _ in range(draws):
        reduction = by_coordinates(search, rng)
        for failure in failures(search.statement):
            if (key := (reduction.translate(failure), *reduction.premises)) not in seen:
                seen.add(key)
                yield from islice(_among_numbers(lambda: reduction, failure, samples, search.budget, rng), 2)  # noqa: B023


def _among_plain_values(search_of: Callable[[], Enumerator], rng: Random) -> Iterator[Record]:
    """Instances of the hypotheses: first in their order, then drawn at random until the budget ends."""
    search, choices = search_of(), Choices(rng.randrange)
    targets = [substitute(failure, {HIDDEN: number(10**100)}) for failure in failures(search.statement)]
    for round_ in range(1000 if search.plan.variables else 1):
        start = search.start(choices if round_ else PLAINEST, (0, 0, 0, 1, 0, 0, 2, 1)[round_ % 8])
        for instance in islice(search.completions(start, {}), 3):
            if any(search.seems_true(target, instance, every_outcome=False) for target in targets):
                yield search.record(instance)
                return
