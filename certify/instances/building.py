"""Building an instance that meets the hypotheses, one variable at a time."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from math import prod
from random import Random
from typing import Any

from flint import fmpq

from certify.instances.adjusting import Repair
from certify.instances.drawing import SMALL, Chooser, Instance, Recipe, Scope
from certify.instances.hints import Instances
from certify.instances.plan import Condition, Plan, Step
from certify.instances.special_cases import is_open
from certify.instances.tightness import NO_VALUE, holds
from certify.kernel import values as exact
from certify.kernel.evaluation import Evaluator
from certify.kernel.sorts import DIMENSION
from certify.kernel.terms import Term, parts
from certify.kernel.values import Undecided, entries

WORK = 400_000  # of the evaluator, for one instance or one claim on it
_ATTEMPTS, _REDRAWS, _POINTS = 9, 3, 6


class Builder:
    """`uses` are the terms that will be evaluated on the instances, and `sized` the arrays that will be made."""

    def __init__(
        self, plan: Plan, uses: Iterable[Term], hint: Instances, scope: Scope = SMALL, sized: Iterable[Term] = ()
    ) -> None:
        self.plan, self.hint, self.scope = plan, hint, scope
        terms = list(parts(*uses, *[condition.formula for condition in plan.conditions]))
        self.arrays = list({term.sort.dims: None for term in (*plan.variables, *sized) if term.sort.dims})
        self.chooser = Chooser(plan, terms, hint, scope)
        self.sampled = any(condition.points for condition in plan.conditions)
        self.undecidable = [condition.formula for condition in plan.conditions if is_open(condition.formula)]
        self.obstacle: Term | None = None  # the hypothesis that failed last

    def build(self, recipe: Recipe, pinned: Mapping[Term, Any] | None = None) -> Instance | None:
        if self.undecidable:
            self.obstacle = self.undecidable[0]
            return None
        for attempt in range(_ATTEMPTS):
            if found := self.complete(recipe, pinned or {}, pinned or ()):
                return found
            rng = Random(recipe.seed)
            recipe = replace(recipe, seed=rng.getrandbits(48), order=(recipe.order + attempt % 2) % 3)
            if attempt:
                sizes = (rng.randrange(8), rng.randrange(8))
                recipe = replace(recipe, sizes=sizes, design=rng.randrange(8), signal=rng.randrange(8))
        return None

    def complete(self, recipe: Recipe, start: Mapping[Term, Any], pinned: Collection[Term] = ()) -> Instance | None:
        """The instance that grows from these values. Those that are not pinned may be moved or computed anew."""
        instance = Instance({}, Evaluator({}, work=WORK), recipe)
        evaluator = instance.evaluator
        try:
            if not all(self._meets(condition, evaluator, recipe.seed) for condition in self.plan.closed):
                return None
            for position, step in enumerate(self.plan.orders[recipe.order]):
                var, seed = step.var, recipe.seed * 64 + position
                if var in pinned or step.rule:
                    place = self._fixed(step, start[var] if var in pinned else self._derived(step, instance), instance)
                else:
                    rng, place = Random(seed), None
                    for _ in range(1 if var in start else _REDRAWS):
                        value = start[var] if var in start else self.chooser.value(step, instance, rng)
                        if place := self._settled(step, value, instance, seed):
                            break
                if place is None:
                    return None
                evaluator.known |= place.known
                instance.values[var] = place.known[var]
                if var.sort == DIMENSION and self._too_large(instance) and var not in pinned:
                    return None
        except NO_VALUE:
            return None
        return instance

    def _too_large(self, instance: Instance) -> bool:
        sizes = ([instance.values.get(dim, dim.value or 1) for dim in dims] for dims in self.arrays)
        return any(prod(shape) > self.scope.cells for shape in sizes) or any(
            instance.values.get(dim, 0) > 2 * self.scope.listed for dim in self.chooser.listed
        )

    def _meets(self, condition: Condition, place: Evaluator, seed: int) -> bool:
        met = self._holds_on_samples(condition, place, seed) if condition.points else holds(condition.check, place)
        if not met:
            self.obstacle = condition.formula
        return met

    def _holds_on_samples(self, condition: Condition, place: Evaluator, seed: int) -> bool:
        rng = Random(seed)
        for _ in range(_POINTS):
            point = {var: self.chooser.plain(var, place, rng) for var in condition.points}
            if not holds(condition.check, place.where(point)):
                return False
        return True

    def _derived(self, step: Step, instance: Instance) -> Any:
        if step.rule is None:
            raise Undecided(f"{step.var} has no rule")
        value = step.rule.compute(instance.evaluator)
        if step.rule.source.op == "least_squares" and instance.recipe.seed % 3 == 0:
            # Any minimiser will do, not only the shortest. A zero column keeps its zero.
            design = exact.rational(instance.evaluator.value(step.rule.source.args[1]))
            shift = [fmpq(int(any(column))) for column in design.transpose().tolist()]
            seen = exact.image(exact.pseudoinverse(design) * design, list(shift))
            return [exact.total([a, exact.minus(b, c)]) for a, b, c in zip(value, shift, seen, strict=True)]
        return value

    def _fixed(self, step: Step, value: Any, instance: Instance) -> Evaluator | None:
        place = instance.evaluator.where({step.var: value})
        met = fits(step.var, value, place) and all(self._meets(c, place, instance.recipe.seed) for c in step.conditions)
        return place if met else None

    def _settled(self, step: Step, value: Any, instance: Instance, seed: int) -> Evaluator | None:
        var, outer = step.var, instance.evaluator
        if not fits(var, value, outer) or (var in self.plan.signs and any(c not in (1, -1) for c in entries(value))):
            return None
        place = outer.where({var: value})
        if not step.conditions:
            return place
        rng = Random(~seed)
        for done, condition in enumerate(step.conditions, 1):
            broken = not self._meets(condition, place, seed)
            shaped = var in self.plan.grams or (var.scalar and condition.formula.size < 6) or var.whole
            edge = (
                rng.random() < instance.recipe.edge
                and not (shaped or condition.costly)
                and bool(condition.ops & {"le", "lt"})
            )
            if not broken and not edge:
                continue
            repair = Repair(condition, var, place.known[var], outer, rng)
            for candidate in (
                ()
                if var in self.plan.signs or (condition.costly and not var.scalar)
                else repair.candidates(edge, broken)
            ):
                trial = outer.where({var: candidate})
                earlier = reversed(step.conditions[:done])
                if fits(var, candidate, outer) and all(self._meets(other, trial, seed) for other in earlier):
                    place, broken = trial, False
                    break
            if broken:
                return None
        return place


def fits(var: Term, value: Any, evaluator: Evaluator) -> bool:
    """Whether the value is of the variable's sort at these sizes."""
    kind, sizes = var.sort.kind, [evaluator.size(dim) for dim in var.sort.dims]
    if var.whole:
        whole = isinstance(value, fmpq) and value.q == 1
        return whole and (kind == "integer" or (value >= 1 and all(value <= size for size in sizes)))
    if kind == "subset":
        return all(1 <= member <= sizes[0] for member in value)
    if kind == "matrix" and not isinstance(value, list):
        return [value.nrows(), value.ncols()] == sizes
    return not sizes or (len(value) == sizes[0] and len(entries(value)) == prod(sizes))
