"""Values at which a claim seems false or undefined, from the cheapest place to look to the dearest."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from math import prod
from random import Random

from certify.instances.building import Instance
from certify.instances.choices import Choices
from certify.instances.enumerating import PLAINEST, Enumerator, dimensions, small_sizes
from certify.instances.exact_points import solutions_of
from certify.instances.noise import SHARED
from certify.instances.records import Record
from certify.instances.scalar_search import Space
from certify.instances.tightness import NO_VALUE
from certify.kernel.meter import Budget
from certify.kernel.notation import HIDDEN
from certify.kernel.statement import Statement
from certify.kernel.terms import FALSE, ZERO, Term, make, number, substitute
from certify.refute.families import families
from certify.refute.reductions import Reduction, around, by_blocks, failures, family_name, of_scalars

EFFORTS = 4
_LAWS = (
    "rademacher", "two_point(1/10)", SHARED + "rademacher", "gaussian",
    SHARED + "discrete([-1, 0, 1], [1/4, 1/2, 1/4])", "spike", "two_point(1/1000)", "two_point(1/10^9)",
)  # fmt: skip
_SMALL = ((1, 2), (1, 2, 3), (2, 3, 4, 6), (3, 5, 8))
_LARGE = ((), (9, 25), (16, 64, 200), (144, 1000, 20000))
_LONGEST_BLOCK = (200, 3_000, 50_000, 500_000)
_STEPS_FOR_A_ROUND = 600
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
    laws = _LAWS[: 8 if effort else 4] if statement.probabilistic else _LAWS[:1]
    for sized in _each(statement, sizes, laws, budget, rng):
        yield 1_500 * scale, sized.among_instances
        yield 5_000 * 2**effort, partial(sized.near_instances, 60 * 2**effort, 2 + effort)
    if not statement.probabilistic:
        has_sets = any(var.sort.kind == "subset" for var in statement.variables)
        for layout in _LAYOUTS[: 2 + 2 * bool(effort)]:
            for _ in range(1 + has_sets * (1 + effort)):
                blocks = partial(by_blocks, statement, *layout, _LONGEST_BLOCK[effort], rng)
                yield 5_000 * scale, partial(numbers, blocks, failures(statement)[0], 100 * 2**effort)
    large = islice(small_sizes(statement, (1, *_LARGE[effort]) if dimensions(statement) else ()), 1, 10)
    for sized in _each(statement, [size for size in large if prod(size.values()) <= 25_000], laws[:6], budget, rng):
        yield 2_500 * scale + 60 * min(sized.cells, 700), sized.among_instances
        if sized.cells <= 700:
            yield 2_500 * scale, partial(sized.near_instances, 100, 2 + effort)


def _each(
    statement: Statement, sizes: Iterable[dict[str, int]], laws: Sequence[str], budget: Budget, rng: Random
) -> Iterator["_Sized"]:
    """A law is passed over where the hypotheses force the same noise as an earlier one."""
    for size in sizes:
        seen = set()
        for law in laws:
            with suppress(*NO_VALUE):
                search = Enumerator(statement, size, budget, law)
                if (noise := tuple(search.noise.sources.values())) not in seen:
                    seen.add(noise)
                    yield _Sized(search, rng)


def _is_scalar(statement: Statement) -> bool:
    plain = all(var.sort.kind in ("real", "integer") for var in statement.variables)
    return plain and not statement.probabilistic and all(map(_has_no_arrays, (*statement.premises, statement.goal)))


def _has_no_arrays(term: Term) -> bool:
    return not term.sort.dims and all(map(_has_no_arrays, term.args))


def _among_numbers(
    reduce: Callable[[], Reduction], failure: Term, samples: int, budget: Budget, rng: Random
) -> Iterator[Record]:
    reduction = reduce()
    return _where(reduction.translate(failure), reduction, samples, budget, rng)


def _where(target: Term, reduction: Reduction, samples: int, budget: Budget, rng: Random) -> Iterator[Record]:
    if target is FALSE or FALSE in reduction.premises:
        return
    if HIDDEN in target.free:
        space = Space([HIDDEN, *reduction.variables], [make("lt", ZERO, HIDDEN), *reduction.premises], target, budget)
        found = iter(families(space, rng, 3 * samples))
    else:
        space = Space(reduction.variables, reduction.premises, target, budget)
        found = solutions_of(space, space.search(rng, samples, 1 + samples // 150, 40))
    yield from map(reduction.record, found)


class _Sized:
    """The search at one choice of the sizes and the noise."""

    def __init__(self, search: Enumerator, rng: Random) -> None:
        self.search, self.rng, self.cells = search, rng, prod(search.sizes.values())
        self.met: list[Instance] = []  # instances of the hypotheses

    def among_instances(self) -> Iterator[Record]:
        """First in their order, then drawn at random until the budget ends."""
        search, choices = self.search, Choices(self.rng.randrange)
        targets = [substitute(failure, {HIDDEN: number(10**100)}) for failure in failures(search.statement)]
        for round_ in range(1000 if search.plan.variables else 1):
            start = search.start(choices if round_ else PLAINEST, (0, 0, 0, 1, 0, 0, 2, 1)[round_ % 8])
            failing = None
            # A bad early choice is better dropped than worked round.
            with search.budget.share(max(_STEPS_FOR_A_ROUND, search.budget.left / (8 if round_ else 2))):
                for instance in islice(search.completions(start, {}), 2 if round_ else 8):
                    self.met.append(instance)
                    if any(search.seems_true(target, instance, every_outcome=False) for target in targets):
                        failing = instance
                        break
            if failing:
                yield search.record(failing)
                return

    def near_instances(self, samples: int, draws: int) -> Iterator[Record]:
        search, seen, rigid = self.search, set(), False
        # A hypothesis about all vectors is only sampled, which is slow and easy to cheat with many numbers.
        few = self.cells <= 16 and not search.sampled
        for draw in range(draws + 1):
            like = self.met[int(len(self.met) * self.rng.random() ** 2) * bool(draw)] if self.met else None
            found: list[Record] = []
            try:
                with search.budget.share(search.budget.left / (2 if draw < draws else 1)):
                    reduction = around(search, like, self.rng, few and draw % 3 != 1, rigid)
                    for target in map(reduction.translate, failures(search.statement)):
                        if (key := (target, *reduction.premises)) not in seen:
                            seen.add(key)
                            found += islice(_where(target, reduction, samples, search.budget, self.rng), 2)
            except NO_VALUE:
                rigid = True  # as for a rank or an inverse, which the evaluator finds only from numbers
            yield from found
