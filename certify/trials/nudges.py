"""Small changes to an instance: at random, to climb towards a failure, and simplifying, to shrink one."""

from collections.abc import Iterator
from random import Random
from typing import Any

from flint import fmpq

from certify.instances.drawing import Instance
from certify.instances.plan import Plan
from certify.kernel import values as exact
from certify.kernel.sorts import DIMENSION
from certify.kernel.terms import Term
from certify.kernel.values import NOUGHT, entries
from certify.theories.conversions import as_float, rounded

Values = dict[Term, Any]


def _free(plan: Plan, instance: Instance) -> Values:
    return {var: value for var, value in instance.values.items() if var not in plan.rules}


def _with_cells(var: Term, cells: list[Any], instance: Instance) -> Any:
    return exact.shaped(cells, [instance.evaluator.size(dim) for dim in var.sort.dims])


def nudged(plan: Plan, instance: Instance, rng: Random) -> Values:
    """The free values with one of them changed. A value that is left out is drawn again."""
    values = _free(plan, instance)
    movable = [var for var in values if var.sort != DIMENSION or not any(var in v.sort.dims for v in values)]
    if not movable:
        return values
    weights = [1 if var in plan.grams else {"vector": 3, "matrix": 8}.get(var.sort.kind, 1) for var in movable]
    var = rng.choices(movable, weights)[0]
    if var.sort.kind == "subset":
        values[var] ^= {rng.randint(1, instance.evaluator.size(var.sort.dims[0]))}
    elif var.whole:
        values[var] += rng.choice((1, -1, 1, -1, values[var], -(values[var] / 2).floor()))
    else:
        cells = list(entries(values[var]))
        width = len(cells) // len(exact.rows(values[var])) if var.sort.kind == "matrix" else len(cells)
        at, step = rng.randrange(len(cells)), rng.choice((1, -1)) * 2.0 ** -rng.choice((0, 1, 2, 3, 4, 5))
        line = (
            range(at % width, len(cells), width)
            if rng.random() < (0.85 if width < len(cells) else 0.5)
            else range(len(cells))
        )
        chance = rng.random()
        if chance < 0.6:
            for place in line:
                cells[place] = exact.times(cells[place], rounded(2.0**step if chance < 0.57 else -1.0, 6))
        elif chance < 0.68:
            cells[at] = rng.choice((NOUGHT, rng.choice(cells), exact.minus(NOUGHT, cells[at])))
        else:
            size = max(abs(as_float(cell)) for cell in cells) or 1.0
            cells[at] = rounded(as_float(cells[at]) + size * step / 2, 10)
        values[var] = _with_cells(var, cells, instance)
    if var.sort.kind == "matrix" and rng.random() < 0.85:
        for step_of_plan in plan.orders[instance.recipe.order]:
            if step_of_plan.var.sort.kind == "vector" and step_of_plan.score is not None:
                values.pop(step_of_plan.var, None)
    return values


def simpler(plan: Plan, instance: Instance) -> Iterator[Values]:
    """The free values with a position dropped from a dimension, or with shorter numbers."""
    values = _free(plan, instance)
    for dim in [var for var in values if var.sort == DIMENSION and 1 < values[var] <= 64]:
        for position in range(int(values[dim].p), 0, -1):
            yield {var: _without(var, value, dim, position) for var, value in values.items()}
    for var, value in values.items():
        if var.sort.kind == "subset" or (var.whole and var.sort.dims):
            continue
        cells = entries(value)
        signs = [fmpq((as_float(cell) > 0) - (as_float(cell) < 0)) for cell in cells]
        yield values | {var: _with_cells(var, signs, instance)}
        for bits in (1, 2, 4):
            yield values | {var: _with_cells(var, [rounded(as_float(cell), bits) for cell in cells], instance)}
        for at, cell in enumerate(cells[:16]):
            size = as_float(cell)
            for short in (0.0, 1.0 if size > 0 else -1.0, float(round(size)), size):
                if len(str(new := rounded(short, 3))) < len(str(cell)) or (new == 0 and cell != 0):
                    yield values | {var: _with_cells(var, [*cells[:at], new, *cells[at + 1 :]], instance)}


def _without(var: Term, value: Any, dim: Term, position: int) -> Any:
    dims = var.sort.dims
    if var is dim or (dim in dims and var.sort.kind == "index"):
        return value - int(var is dim or value > position)
    if dim not in dims:
        return value
    if var.sort.kind == "subset":
        return frozenset(member - (member > position) for member in value if member != position)

    def shortened(cells: list[Any], along: Term) -> list[Any]:
        return [cell for at, cell in enumerate(cells, 1) if along is not dim or at != position]

    rows = shortened(exact.rows(value), dims[0])
    return exact.from_rows([shortened(row, dims[1]) for row in rows]) if len(dims) == 2 else rows
