"""Finding a small exact instance of a statement's hypotheses, which shows that a proof is not vacuous."""

from collections.abc import Iterator
from itertools import chain, islice
from math import prod
from random import Random

from certify.instances.exact_points import solutions_of
from certify.instances.finite_noise import NO_VALUE, Record, Scene, Values, dimensions, small_sizes
from certify.instances.scalar_search import scalar_space
from certify.kernel.meter import Budget
from certify.kernel.statement import Statement
from certify.kernel.terms import ONE, TRUE, Term, make, substitute

SIZES = (1, 2, 3, 4)
MAX_SIZE = 2000
STEPS_FOR_A_SCENE = 8_000

Start = tuple[dict[str, int], Values]


def find_instance(statement: Statement, budget: Budget) -> Record | None:
    """An instance that is nonzero where the hypotheses allow it. It may leave a quantified formula to be proved."""
    return next(instances(statement, budget), None)


def instances(statement: Statement, budget: Budget) -> Iterator[Record]:
    small: list[Start] = [(sizes, {}) for sizes in islice(small_sizes(statement, SIZES), 16)]
    for nonzero, scalars_first, steps in ((True, True, 1), (True, False, 1), (False, True, 1), (False, False, 8)):
        for sizes, preferred in chain(small, _from_scalars(statement, budget) if scalars_first else ()):
            found: list[Record] = []
            with budget.share(steps * STEPS_FOR_A_SCENE + 30 * prod(sizes.values())):
                try:
                    scene = Scene(statement, sizes, budget)
                    scene.arrange(scalars_first, preferred)
                    found += map(scene.record, islice(scene.assignments(nonzero), 1))
                except NO_VALUE:
                    continue
            yield from found


def _from_scalars(statement: Statement, budget: Budget) -> Iterator[Start]:
    """Sizes and numbers that meet the hypotheses on scalars alone, where no plain choice does."""
    dims = dimensions(statement)
    scalars = [var for var in statement.variables if var.scalar and not var.sort.dims]
    premises = [p for p in statement.premises if p.free <= set(scalars) and not p.probabilistic and not p.height]
    premises += [make("le", *pair) for dim in dims for pair in ((ONE, dim), (dim, ONE * MAX_SIZE))]
    spaces = [scalar_space(scalars, premises, TRUE, budget)]
    # A hypothesis that no sample meets is climbed towards.
    spaces += [scalar_space(scalars, [q for q in premises if q is not p], p, budget) for p in premises[:8]]
    for space in filter(None, spaces):
        for chosen in islice(solutions_of(space, space.search(Random(0), 200, 2, 60)), 1):
            closed: dict[Term, Term] = {}
            for var, term in chosen.items():
                closed[var] = substitute(term, {old: new for old, new in closed.items() if old in term.free})
            if all(closed[dim].value for dim in dims):
                yield {dim.name: int(str(closed[dim].value)) for dim in dims}, closed
                return
