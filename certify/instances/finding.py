"""Finding a small exact instance of a statement's hypotheses, which shows that a proof is not vacuous."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from math import prod
from random import Random

from certify.instances.enumerating import Enumerator, dimensions, small_sizes
from certify.instances.exact_points import closed, solutions_of
from certify.instances.records import Record
from certify.instances.scalar_search import Space
from certify.instances.tightness import NO_VALUE
from certify.kernel.errors import TooLarge
from certify.kernel.meter import Budget
from certify.kernel.statement import Statement
from certify.kernel.terms import ONE, TRUE, Term, make

SIZES = (1, 2, 3, 4)
MAX_SIZE, MAX_CELLS = 2000, 200_000
# Whether evaluation must confirm it, when zeros are tried, the order, how many sizes, and the steps for each.
_ROUNDS = (
    (True, "never", 0, 4, 3_000),
    (True, "never", 1, 4, 3_000),
    (True, "last", 0, 4, 3_000),
    (True, "first", 1, 1, 3_000),
    (False, "never", 0, 16, 6_000),
    (False, "never", 2, 16, 6_000),
    (False, "last", 1, 16, 60_000),
)

Start = tuple[dict[str, int], dict[Term, Term]]


def find_instance(statement: Statement, budget: Budget) -> Record | None:
    """An instance that is nonzero where the hypotheses allow it. It may leave a quantified formula to be proved."""
    return next(instances(statement, budget), None)


def instances(statement: Statement, budget: Budget) -> Iterator[Record]:
    for var in statement.variables:
        if (cells := prod(int(dim.value.p) for dim in var.sort.dims if dim.value)) > MAX_CELLS:
            raise TooLarge(f"{var.name} has {cells:,} entries, and the search for values stops at {MAX_CELLS:,}")
    small: list[Start] = [(sizes, {}) for sizes in islice(small_sizes(statement, SIZES), 16)]
    for strict, zeros, order, count, steps in _ROUNDS:
        scalars_first = _from_scalars(statement, budget) if order == 0 else ()
        for sizes, preferred in chain(small[:count], scalars_first):
            found: list[Record] = []
            with budget.share(steps + 30 * prod(sizes.values())), suppress(*NO_VALUE):
                search = Enumerator(statement, sizes, budget)
                search.strict, search.nonzero, search.preferred = strict, zeros == "never", preferred
                if zeros == "first":
                    vectors = [var for var in search.plan.variables if var.sort.kind == "vector"]
                    search.preferred = {var: make("zeros", *var.sort.dims) for var in vectors}
                found += map(search.record, islice(search.completions(search.start(order=order), {}), 1))
            yield from found


def _from_scalars(statement: Statement, budget: Budget) -> Iterator[Start]:
    """Sizes and numbers that meet the hypotheses on scalars alone, where no plain choice does."""
    dims = dimensions(statement)
    scalars = [var for var in statement.variables if var.scalar and not var.sort.dims]
    premises = [p for p in statement.premises if p.free <= set(scalars) and not p.probabilistic and not p.height]
    premises += [make("le", *pair) for dim in dims for pair in ((ONE, dim), (dim, ONE * MAX_SIZE))]
    # A hypothesis that no sample meets is climbed towards.
    for aim in (TRUE, *premises[:8]):
        with suppress(*NO_VALUE):
            space = Space(scalars, [premise for premise in premises if premise is not aim], aim, budget)
            for values in map(closed, islice(solutions_of(space, space.search(Random(0), 200, 2, 60)), 1)):
                if all(values[dim].value for dim in dims):
                    yield {dim.name: int(str(values[dim].value)) for dim in dims}, values
                    return
