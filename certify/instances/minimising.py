"""The exact minimiser of a small objective that is quadratic wherever no coordinate changes its sign."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import product
from math import inf

from flint import fmpq, fmpq_mat

from certify.instances.equations import solutions
from certify.instances.tightness import NO_VALUE, holds
from certify.kernel import values as exact
from certify.kernel.evaluation import Evaluator
from certify.kernel.normal import canonical
from certify.kernel.terms import ZERO, Term, conjuncts, lift, make, opened, subterms
from certify.kernel.values import NOUGHT, Scalar, Undecided, Vector, entries
from certify.theories.conversions import as_float

MAX_COORDINATES = 3
_STEP = fmpq(1, 2**16)


def least_point(formula: Term, evaluator: Evaluator) -> Scalar | Vector:
    """For `all(f(b) <= f(t) for t if ...)`, the best of the points at which such an f could be least.

    It is a guess, which the formula has yet to confirm.
    """
    var, condition, body = opened(formula)
    sizes, objective = [evaluator.size(dim) for dim in var.sort.dims], body.args[1]
    if len(sizes) > 1 or (size := sum(sizes) or 1) > MAX_COORDINATES:
        raise Undecided("the minimiser has too many coordinates")

    def at(point: Vector) -> Evaluator:
        return evaluator.where({var: exact.shaped(point, sizes)})

    def score(point: Vector) -> float:
        with suppress(*NO_VALUE):
            return as_float(at(point).value(objective)) if holds(condition, at(point)) else inf
        return inf

    points: list[Vector] = []
    smooth = objective**2 if objective.op in ("norm2", "sqrt") else objective
    for signs in product((0, 1, -1), repeat=size):
        with suppress(*NO_VALUE):
            points.append(_stationary(lambda point: at(point).value(smooth), signs))
    for edge in _edges(objective, condition, var):
        with suppress(*NO_VALUE):
            points += [entries(evaluator.value(side)) for side in (edge, -edge)]
    if condition.op == "le" and var not in condition.args[1].free:
        for point in list(points):  # scaled to the boundary of a ball
            with suppress(*NO_VALUE):
                factor = at(point).value(condition.args[1] / condition.args[0])
                points.append([exact.times(factor, cell) for cell in point])
    scored = [(value, rank, point) for rank, point in enumerate(points) if (value := score(point)) < inf]
    if not scored:
        raise Undecided("no point is feasible")
    least, _, best = min(scored)
    for direction in product((NOUGHT, _STEP, -_STEP), repeat=size):
        if score(list(map(exact.minus, best, direction))) < least - 1e-12 * abs(least):
            raise Undecided("the minimiser is at no such point")
    found: Scalar | Vector = exact.shaped(best, sizes)
    return found


def _edges(objective: Term, condition: Term, var: Term) -> Iterator[Term]:
    kinks = [part.args[0] for part in subterms(objective) if part.op in ("abs", "norm1", "norm2")]
    zeros = [make("eq", kink, ZERO if kink.scalar else make("zeros", *kink.sort.dims[:1])) for kink in kinks]
    for formula in (*conjuncts(condition), *zeros):
        yield from solutions(formula, var)


def _stationary(objective: Callable[[Vector], Scalar], signs: tuple[int, ...]) -> Vector:
    """Where the quadratic is flat that agrees with the objective on the points with these signs."""
    free = [at for at, sign in enumerate(signs) if sign]

    @cache
    def value(*moved: int) -> Term:
        return lift(objective([fmpq(sign * (1 + moved.count(at))) for at, sign in enumerate(signs)]))

    curvature = [[canonical(value(*sorted((i, j))) - value(i) - value(j) + value()).value for j in free] for i in free]
    if any(entry is None for row in curvature for entry in row):
        raise Undecided("the curvature is irrational")
    slopes = [canonical(value(i) - value() - lift(curvature[k][k] or NOUGHT) / 2) for k, i in enumerate(free)]
    exact_slopes: Vector = [slope if slope.value is None else slope.value for slope in slopes]
    steps = iter(exact.image(exact.pseudoinverse(fmpq_mat(curvature)), exact_slopes) if free else ())  # type: ignore[arg-type]
    return [exact.times(fmpq(sign), exact.minus(fmpq(1), next(steps))) if sign else NOUGHT for sign in signs]
