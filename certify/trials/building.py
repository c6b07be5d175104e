"""Building an instance that meets the hypotheses, one variable at a time."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import prod
from random import Random
from typing import Any, NamedTuple

from flint import fmpq

from certify.kernel import values as exact
from certify.kernel.evaluation import Evaluator
from certify.kernel.notation import parse
from certify.kernel.terms import DIMENSION, ESTIMATORS, REAL, ZERO, Term
from certify.kernel.values import NOUGHT, UNITY, Undecided
from certify.trials import draws, frames
from certify.trials.hints import Instances
from certify.trials.measures import NO_VALUE, as_exact, entries, holds, rounded, scaled
from certify.trials.plans import Condition, Plan, Step
from certify.trials.problems import is_open, parts
from certify.trials.repairs import Repair
from certify.trials.solving import minimiser

WORK = 400_000  # of the evaluator, for one instance or one claim on it
_ATTEMPTS, _REDRAWS, _POINTS = 9, 3, 6
_FRAME_ROWS = (1, 2, 4, 8, 9, 16, 25, 36, 64)
_SMALL_INTEGERS = (1, 2, 1, 3, 1, 2, 4, 0, 5, -1)


class Scope(NamedTuple):
    """How large instances are."""

    sizes: Sequence[int]
    listed: int  # the largest dimension whose subsets are listed
    cells: int  # of an array
    moderate: bool  # whether numbers stay near 1


SMALL = Scope((1, 2, 2, 3, 3, 4, 5, 6), 4, 1300, moderate=False)


@dataclass(frozen=True)
class Recipe:
    """The choices that shape an instance. Its entries follow from the seed."""

    seed: int
    sizes: tuple[int, ...] = (0, 0)  # positions in the lists of sizes, for the first dimensions
    design: int = 0
    signal: int = 0
    edge: float = 0.0  # the chance that a hypothesis is met on its boundary
    extreme: bool = False  # flat vectors and the worst designs
    order: int = 0
    blank: Term | None = None  # a variable that starts as zero


@dataclass
class Instance:
    values: dict[Term, Any]
    evaluator: Evaluator
    recipe: Recipe


class Builder:
    """`uses` are the terms that will be evaluated on the instances, and `sized` the arrays that will be made."""

    def __init__(
        self, plan: Plan, uses: Iterable[Term], hint: Instances, scope: Scope = SMALL, sized: Iterable[Term] = ()
    ) -> None:
        self.plan, self.hint, self.scope = plan, hint, scope
        terms = list(parts(*uses, *[condition.formula for condition in plan.conditions]))
        self.arrays = list({term.sort.dims: None for term in (*plan.variables, *sized) if term.sort.dims})
        self.scalar = all((term.scalar or not term.sort.dims) and term.height < 2 for term in terms)
        self.counted = {dim for term in terms for dim in term.sort.dims}
        self.listed = {
            term.args[0].sort.dims[0]
            for term in terms
            if term.op in ("bic", "best_subset")
            or (term.op in ("all", "any", "sum", "sup") and term.args[0].sort.kind == "subset")
        }
        self.vectors = [term for term in terms if term.sort.kind == "vector" and term.op not in ("ones", "zeros")]
        self.supported = {term.args[0] for term in terms if term.op == "support"}
        self.dimensions = [var for var in plan.variables if var.sort == DIMENSION]
        self.favoured = {
            var: [Evaluator({}).value(parse(str(text), {}, var.sort)) for text in hint.values[var.name]]
            for var in plan.variables
            if var.name in hint.values
        }
        self.sampled = any(condition.points for condition in plan.conditions)
        self.undecidable = [condition.formula for condition in plan.conditions if is_open(condition.formula)]
        self.estimators = {term.args[0]: term for term in terms if term.op in ESTIMATORS}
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
                        value = start[var] if var in start else self._drawn(step, instance, rng)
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
            instance.values.get(dim, 0) > 2 * self.scope.listed for dim in self.listed
        )

    def _meets(self, condition: Condition, place: Evaluator, seed: int) -> bool:
        met = self._holds_on_samples(condition, place, seed) if condition.points else holds(condition.check, place)
        if not met:
            self.obstacle = condition.formula
        return met

    def _holds_on_samples(self, condition: Condition, place: Evaluator, seed: int) -> bool:
        rng = Random(seed)
        for _ in range(_POINTS):
            point = {var: self._plain(var, place, rng) for var in condition.points}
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
        place, rng = outer.where({var: value}), Random(-seed) if step.conditions else _UNUSED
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

    def _plain(self, var: Term, evaluator: Evaluator, rng: Random) -> Any:
        sizes = [evaluator.size(dim) for dim in var.sort.dims]
        match var.sort.kind:
            case "vector":
                kind = rng.choice(("dense", "sparse", "flat", "spike"))
                return draws.vector(rng, sizes[0], kind, fmpq(1, rng.choice((1, 4, 16))))
            case "matrix":
                return draws.matrix(rng, sizes[0], sizes[1], "generic")
            case "subset":
                return draws.subset(rng, sizes[0], rng.randint(1, sizes[0]) if rng.random() < 0.95 else 0)
            case "index":
                return fmpq(rng.randint(1, sizes[0]))
        return fmpq(rng.choice(_SMALL_INTEGERS)) if var.whole else draws.real(rng, draws.Range(), False, False)

    def _drawn(self, step: Step, instance: Instance, rng: Random) -> Any:
        var, kind = step.var, step.var.sort.kind
        if var in self.plan.signs:
            sizes = [instance.evaluator.size(dim) for dim in var.sort.dims]
            return exact.shaped([fmpq(rng.choice((1, -1))) for _ in range(prod(sizes))], sizes)
        if var is instance.recipe.blank:
            sizes = [instance.evaluator.size(dim) for dim in var.sort.dims]
            return frozenset() if kind == "subset" else exact.shaped([NOUGHT] * prod(sizes), sizes)
        if var in self.favoured and rng.random() < (1 if self.scope.moderate else 0.6):
            return rng.choice(self.favoured[var])
        if kind in ("dimension", "integer", "real"):
            return self._scalar(step, instance, rng)
        if kind == "vector":
            return self._vector(step, instance, rng)
        return self._matrix(var, instance, rng) if kind == "matrix" else self._plain(var, instance.evaluator, rng)

    def _scalar(self, step: Step, instance: Instance, rng: Random) -> fmpq:
        var, recipe, within = step.var, instance.recipe, draws.Range()
        for slope, offset, strictly in step.bounds:
            a, b = instance.evaluator.value(slope), instance.evaluator.value(offset)
            if way := as_exact(a):
                bound = -as_exact(b) / way
                if isinstance(a, Term) or isinstance(b, Term):
                    bound = rounded(float(bound + abs(bound) * (1 if way > 0 else -1) / 512), 10)
                (within.above if way > 0 else within.below)(bound, strictly)
        edge = rng.random() < recipe.edge * (0.8 if recipe.extreme or var.sort == REAL else 0.4)
        # Where there are no arrays, a few numbers must give all the variety.
        wide = self.scalar and not self.scope.moderate and rng.random() < 0.7
        if var.sort == REAL:
            others = [value for other, value in instance.values.items() if other.sort == REAL]
            if others and rng.random() < 0.1 and isinstance(tie := rng.choice(others), fmpq) and tie in within:
                return tie
            return draws.real(rng, within, edge and not wide, self.scope.moderate, wide)
        if var.sort != DIMENSION or wide:
            if var.sort == DIMENSION:
                within.above(UNITY, False)
            lengths = (12, 60, 80) if var in self.counted else (12, 60, 200, 400)
            pool = range(rng.choice(lengths)) if wide else _SMALL_INTEGERS
            return draws.whole(rng, within, pool, rng.choice(pool), edge and not wide)
        within.above(UNITY, False)
        sizes = self._sizes(var, instance, rng)
        at = self.dimensions.index(var)
        wanted = sizes[recipe.sizes[at] % len(sizes)] if at < len(recipe.sizes) else rng.choice(sizes)
        return draws.whole(rng, within, sizes, wanted, False)

    def _sizes(self, var: Term, instance: Instance, rng: Random) -> Sequence[int]:
        hinted = self.hint.sizes.get(var.name)
        sizes = hinted or self.scope.sizes
        for X, gram in self.plan.grams.items():
            rows, columns = X.sort.dims
            if var is rows and var is not columns:
                least = instance.values.get(columns, columns.value or 1)
                usual = _FRAME_ROWS if var in gram.scale.free else sizes
                sizes = (
                    [n for n in hinted or () if n >= least]
                    or [n for n in usual if n >= least][: 3 if least < 8 else 1]
                    or [int(str(least))]
                )
            elif var is columns and not hinted and instance.recipe.extreme and rng.random() < 0.6:
                sizes = [max(1, min(30, size))] if (size := self._critical(gram.slack)) else sizes
        if var in self.listed:
            sizes = [size for size in sizes if size <= self.scope.listed] or [min(*sizes, 2 * self.scope.listed)]
        return sizes

    def _critical(self, slack: Term) -> int:
        """The number of columns at which an incoherent design can first be singular, with its scalars at 1."""
        if slack.args[0] is ZERO or any(not var.scalar for var in slack.free):
            return 0
        value = as_exact(Evaluator(dict.fromkeys(slack.free, UNITY)).value(slack))
        return int((1 / value).ceil()) if 0 < value < 1 else 0

    def _vector(self, step: Step, instance: Instance, rng: Random) -> Any:
        var, recipe, evaluator = step.var, instance.recipe, instance.evaluator
        predicate = self.estimators.get(var)
        if predicate and predicate.free - {var} <= instance.values.keys() and rng.random() < 0.7:
            # The claim is that it is an estimator, so the hypotheses are hard to meet in any other way.
            return minimiser(predicate, evaluator)
        if step.score is not None and rng.random() < (0.8 if recipe.extreme else 0.3):
            # The vector whose image is nearest to a corner of the box. It is long where the matrix is weak.
            matrix = exact.rational(evaluator.value(step.score))
            corner = draws.vector(rng, matrix.nrows(), "flat", fmpq(rng.choice((1, -1))))
            return exact.image(exact.pseudoinverse(matrix), corner)
        earlier = [other for other in instance.values if other.sort.kind == "vector"]
        kinds = [*self.hint.signals, *[kind for kind in self.hint.signals if kind != "zero"] * 2][:8]
        kind = rng.choice([*kinds, "dense", "dense"]) if earlier else kinds[recipe.signal % len(kinds)]
        if recipe.extreme and (stark := [kind for kind in ("flat", "spike") if kind in kinds]):
            # A flat vector has every position in its support, which leaves nothing to say of the others.
            kind = stark[-1 if var in self.supported or rng.random() < 0.15 else 0]
        units = [v for other, v in instance.values.items() if other.sort == REAL and isinstance(v, fmpq) and v > 0]
        unit = rng.choice(units) if units and rng.random() < 0.7 else UNITY
        unit *= rng.choice((1, 1, 2, 3, fmpq(1, 2), 8) if var.random or earlier else (1, 1, 2, 3, 3, 4, 8, 32))
        if var in self.supported and not self.scope.moderate and rng.random() < (0.8 if recipe.extreme else 0.15):
            unit *= 1024
        drawn = draws.vector(rng, evaluator.size(var.sort.dims[0]), kind, unit)
        alike = [term for term in self.vectors if term.sort == var.sort and term.free <= instance.values.keys()]
        if alike and rng.random() < 0.3:
            anchor = [as_exact(cell) for cell in evaluator.value(rng.choice(alike))]
            near = scaled(rng.choice((UNITY, UNITY, UNITY, -UNITY, fmpq(2), fmpq(1, 2))), anchor, "vector")
            jitter = scaled(rng.choice((NOUGHT, fmpq(1, 16), fmpq(1, 64))), drawn, "vector")
            return list(map(exact.total, zip(near, jitter, strict=True)))
        return drawn

    def _matrix(self, var: Term, instance: Instance, rng: Random) -> Any:
        recipe, evaluator = instance.recipe, instance.evaluator
        n, d = map(evaluator.size, var.sort.dims)
        if gram := self.plan.grams.get(var):
            scale, slack = (as_exact(evaluator.value(term)) for term in gram)
            if slack < 1 or (n >= d and recipe.extreme):
                return frames.near_frame(rng, n, d, scale, slack, recipe.extreme and slack > 0)
        if var in self.plan.spanned:
            return frames.with_rational_bases(rng, n, d, self.plan.spanned[var])
        kinds = self.hint.designs
        first = not any(other.sort.kind == "matrix" for other in instance.values)
        kind = kinds[recipe.design % len(kinds)] if first else rng.choice(kinds)
        if recipe.extreme and "correlated" in kinds and rng.random() < 0.7:
            kind = "correlated"
        return draws.matrix(rng, n, d, kind)


_UNUSED = Random(0)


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
