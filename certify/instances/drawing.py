"""The first value of each variable, before it is moved to meet the hypotheses."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from random import Random
from typing import Any, NamedTuple

from flint import fmpq

from certify.instances import arrays as draws
from certify.instances import orthogonal as frames
from certify.instances.hints import Instances
from certify.instances.plan import Plan, Step
from certify.instances.tightness import scaled
from certify.kernel import values as exact
from certify.kernel.evaluation import Evaluator
from certify.kernel.notation import parse
from certify.kernel.operations import ESTIMATORS
from certify.kernel.sorts import DIMENSION, REAL
from certify.kernel.terms import ZERO, Term
from certify.kernel.values import NOUGHT, UNITY
from certify.theories.conversions import as_exact, rounded
from certify.theories.solving import minimiser

_FRAME_ROWS = (1, 2, 4, 8, 9, 16, 25, 36, 64)
_SMALL_INTEGERS = (1, 2, 1, 3, 1, 2, 4, 0, 5, -1)


class Scope(NamedTuple):
    """How large instances are."""

    sizes: Sequence[int]
    listed: int  # the largest dimension whose subsets are listed
    cells: int  # of an array
    moderate: bool  # whether numbers stay near 1
    stretch: Sequence[fmpq] = (UNITY,)  # factors for the numbers and arrays that are drawn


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


class Chooser:
    """`terms` are all the parts of the hypotheses and claims."""

    def __init__(self, plan: Plan, terms: Sequence[Term], hint: Instances, scope: Scope) -> None:
        self.plan, self.hint, self.scope = plan, hint, scope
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
        self.estimators = {term.args[0]: term for term in terms if term.op in ESTIMATORS}

    def plain(self, var: Term, evaluator: Evaluator, rng: Random) -> Any:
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

    def value(self, step: Step, instance: Instance, rng: Random) -> Any:
        var, value = step.var, self._drawn(step, instance, rng)
        if len(self.scope.stretch) == 1 or var.whole or var.sort.kind == "subset" or var in self.plan.grams:
            return value
        factor = rng.choice(self.scope.stretch)
        if var.sort.kind == "vector":  # a signal must also outweigh a design that was shrunk
            factor *= rng.choice(self.scope.stretch)
        return value if var in self.plan.signs else scaled(factor, value, var.sort.kind)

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
        return self._matrix(var, instance, rng) if kind == "matrix" else self.plain(var, instance.evaluator, rng)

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
                if not hinted and (size := self._critical(gram.slack)) and least == size + 1:
                    sizes = [size]
            elif var is columns and not hinted and instance.recipe.extreme and rng.random() < 0.6:
                sizes = [size + (rng.random() < 0.2)] if (size := self._critical(gram.slack)) else sizes
        if var in self.listed:
            sizes = [size for size in sizes if size <= self.scope.listed] or [min(*sizes, 2 * self.scope.listed)]
        return sizes

    def _critical(self, slack: Term) -> int:
        """The number of columns at which an incoherent design can first be singular, with its scalars at 1."""
        if slack.args[0] is ZERO or any(not var.scalar for var in slack.free):
            return 0
        value = as_exact(Evaluator(dict.fromkeys(slack.free, UNITY)).value(slack))
        return int((1 / value).ceil()) if fmpq(1, 30) <= value < 1 else 0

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
        drawn = draws.vector(rng, evaluator.size(var.sort.dims[0]), kind, unit, 0.85 if recipe.extreme else 0.4)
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
