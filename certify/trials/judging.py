"""Formulas about probabilities and means, judged on a batch of draws through their confidence limits."""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from certify.kernel.sorts import COMPARISONS
from certify.kernel.terms import Term, make, negate, parts, variable
from certify.kernel.values import Undecided
from certify.theories.floats import LOG_STEP, Batch, reduced
from certify.theories.records import TOLERANCE, Array
from certify.trials import confidence
from certify.trials.confidence import Band
from certify.trials.results import Estimate

_INCREASING = frozenset({"add", "min", "max", "exp", "log", "sqrt", "floor", "ceil"})
_ORLICZ_LEVELS = 2 ** np.arange(0, 3, 1 / 8)


class Reading(NamedTuple):
    """One comparison, read as `left <= right`."""

    formula: Term | None
    left: Estimate
    right: Estimate
    failed: bool  # beyond the limits
    certain: bool  # it holds even at the limits
    strain: float  # from −1 to 1, and positive where the estimates break it

    @property
    def urgency(self) -> tuple[bool, float]:
        return self.failed, self.strain


class Judge:
    def __init__(self, batch: Batch) -> None:
        self.batch, self.limits = batch, 0  # how many confidence limits it has relied on
        self._bands: dict[Term, Band] = {}

    def reading(self, formula: Term) -> Reading:
        """The comparison that is nearest to failing. It is `certain` only if all of the formula is."""
        readings = list(self._readings(formula, np.array([True])))
        if not readings:
            raise Undecided("it compares nothing that can be estimated")
        certain = all(reading.certain for reading in readings)
        return max(readings, key=lambda reading: reading.urgency)._replace(certain=certain)

    def _readings(self, formula: Term, where: Array) -> Iterator[Reading]:
        op, args = formula.op, formula.args
        if op == "and":
            for part in args:
                yield from self._readings(part, where)
        elif op == "all" and formula.probabilistic and not formula.random:
            yield from self._readings(args[2], where & self.batch.truth(args[1]))
        elif op == "or" and formula.probabilistic:
            for plain in [part for part in args if not part.probabilistic and not part.random]:
                where = where & ~self.batch.truth(plain, 1)
            options = [part for part in args if part.probabilistic or part.random]
            worst = [max(self._readings(part, where), key=lambda r: r.urgency, default=None) for part in options]
            if len(options) > 1 and where.ndim > 1:
                raise Undecided("alternatives between probabilities, under a quantifier")
            if None not in worst:
                yield min(filter(None, worst), key=lambda reading: reading.urgency)
        elif op == "finite":
            return
        elif formula.random:
            yield from self._compared(None, self.band(make("P", negate(formula))), _exactly(np.zeros(1)), where)
        elif op in COMPARISONS - {"ne"} and args[0].scalar and (formula.probabilistic or op != "eq"):
            left, right = map(self.band, args)
            yield from self._compared(formula, left, right, where)
            if op == "eq":
                yield from self._compared(formula, right, left, where)
        elif not formula.probabilistic:
            broken = _exactly((~self.batch.truth(formula, 1)).astype(float))
            yield from self._compared(None, broken, _exactly(np.zeros(1)), where)
        else:
            raise Undecided(f"`{op}` between probabilities or means")

    def _compared(self, formula: Term | None, left: Band, right: Band, where: Array) -> Iterator[Reading]:
        where, *ends = np.broadcast_arrays(where, *left, *right)
        low, value, high, least, bound, most = (end[where] for end in ends)
        if not len(value):
            return
        if np.isnan(value).any() or np.isnan(bound).any():
            raise Undecided("a term is undefined or past the range of floats")
        with np.errstate(all="ignore"):
            tolerance = 1e3 * TOLERANCE * np.minimum(np.abs(value), np.abs(bound)) + TOLERANCE * 1e-3
            failed = low > most + tolerance
            strain = np.nan_to_num((value - bound) / (np.abs(value) + np.abs(bound)), nan=-1.0)
        at = int(np.argmax(strain + 4 * failed))
        estimates = [
            Estimate(*map(float, side)) for side in ((value[at], low[at], high[at]), (bound[at], least[at], most[at]))
        ]
        yield Reading(
            formula, estimates[0], estimates[1], bool(failed[at]), bool((high <= least).all()), float(strain[at])
        )

    def band(self, term: Term) -> Band:
        if term not in self._bands:
            with np.errstate(all="ignore"):
                lower, value, upper = self._computed(term)
            self._bands[term] = Band(
                np.where(np.isnan(lower), -np.inf, lower), value, np.where(np.isnan(upper), np.inf, upper)
            )
        return self._bands[term]

    def _counted(self, band: Band) -> Band:
        self.limits += 2 * band.value.size
        return band

    def _computed(self, term: Term) -> Band:
        op, args, batch = term.op, term.args, self.batch
        if not term.probabilistic and not any(part.op == "integral" and not part.random for part in parts(term)):
            if term.random:
                raise Undecided("a random term beside a probability or a mean")
            return _exactly(batch.value(term))
        match op:
            case "P":
                events = np.broadcast_arrays(*[batch.truth(args[0], lean) for lean in (-1, 0, 1)])
                if not args[0].random:
                    return Band(*[event.astype(float) for event in events])
                return self._counted(confidence.chance(*events))
            case "E":
                return self._mean(batch.value(args[0]))
            case "Var" | "Cov":
                return self.band(make("E", args[0] * args[-1]) - make("E", args[0]) * make("E", args[-1]))
            case "psi1" | "psi2" if args[0].scalar:
                return self._orlicz_norm(np.abs(batch.value(args[0])), int(op[-1]))
            case "prod":
                count, inside = len(batch.value(args[0])), batch.truth(args[1])
                factors = Band(*[np.where(inside, end, 1.0) for end in self.band(args[2])])
                signed = reduced(np.any, factors.lower < 0, term.height, count)
                return _unless(signed, Band(*[reduced(np.prod, end, term.height, count) for end in factors]))
            case "integral":
                return self._integral(term)
            case "sum" | "sup":
                how, neutral = (np.sum, 0.0) if op == "sum" else (np.max, -np.inf)
                inside, count = batch.truth(args[1]), len(batch.value(args[0]))
                ends = (np.where(inside, end, neutral) for end in self.band(args[2]))
                return Band(*[reduced(how, end, term.height, count) for end in ends])
            case "if" if not args[0].probabilistic:
                pairs = zip(self.band(args[1]), self.band(args[2]), strict=True)
                return Band(*[np.where(batch.truth(args[0]), *pair) for pair in pairs])
        if not all(arg.scalar for arg in args):
            raise Undecided(f"`{op}` of probabilities or means")
        bands = [self.band(arg) for arg in args]
        match op:
            case "neg":
                return Band(-bands[0].upper, -bands[0].value, -bands[0].lower)
            case "mul":
                return reduce(lambda a, b: _corners(np.multiply, a, b), bands)
            case "div":
                return _unless(_straddles(bands[1]), _corners(np.divide, *bands))
            case "pow":
                return _unless(bands[0].lower < 0, _corners(np.power, *bands))
            case "abs":
                size = _corners(lambda a, _: np.abs(a), bands[0], bands[0])
                return size._replace(lower=np.where(_straddles(bands[0]), 0.0, size.lower))
        if op not in _INCREASING:
            raise Undecided(f"`{op}` of probabilities or means")
        names = [variable(f"${at}") for at in range(len(args))]
        places = (Batch(dict(zip(names, end, strict=True))) for end in zip(*bands, strict=True))
        return Band(*[place.value(make(op, *names)) for place in places])

    def _mean(self, sample: Array) -> Band:
        if sample.shape[-1] == 1:
            return _exactly(sample)
        band = self._counted(confidence.mean(sample))
        return Band(band.lower - self.batch.floor, band.value, band.upper + self.batch.floor)

    def _orlicz_norm(self, sizes: Array, power: int) -> Band:
        """Between the levels t at which the limits put E exp((|U|/t)^power) above 2 and below it."""
        unit = np.mean(sizes**power, axis=-1, keepdims=True) ** (1 / power)
        levels = unit * _ORLICZ_LEVELS.reshape(-1, *[1] * unit.ndim)
        means = self._mean(np.exp(np.minimum(np.nan_to_num(sizes / levels) ** power, 200)))
        lower = np.where(means.lower > 2, levels, 0.0).max(axis=0)
        value, upper = (np.where(end <= 2, levels, np.inf).min(axis=0) for end in (means.value, means.upper))
        return Band(lower, value, upper)

    def _integral(self, term: Term) -> Band:
        body = term.args[2]
        if not body.probabilistic:
            value, error = self.batch.integral(term)
            return Band(value - error, value, value + error)
        # The integral of a tail is the mean of the length of the event, taken draw by draw.
        factors = body.args if body.op == "mul" else (body,)
        chances = [factor for factor in factors if factor.probabilistic]
        if len(chances) != 1 or chances[0].op != "P":
            raise Undecided("an integral of something other than a multiple of one probability")
        inner, weights = self.batch.nodes(term)
        weights = reduce(np.multiply, [inner.value(f) for f in factors if not f.probabilistic], weights)
        event = inner.truth(chances[0].args[0])
        lengths = reduced(np.sum, event * weights, term.height, weights.shape[-term.height - 1])
        band, spread = self._mean(lengths), 2 * LOG_STEP * np.abs(lengths).mean(axis=-1, keepdims=True) + 1e-6
        return Band(band.lower - spread, band.value, band.upper + spread)


def _exactly(value: Array) -> Band:
    return Band(value, value, value)


def _straddles(band: Band) -> Array:
    return np.asarray((band.lower <= 0) & (band.upper >= 0))


def _corners(operation: Callable[[Array, Array], Array], a: Band, b: Band) -> Band:
    corners = [operation(x, y) for x in (a.lower, a.upper) for y in (b.lower, b.upper)]
    return Band(reduce(np.minimum, corners), operation(a.value, b.value), reduce(np.maximum, corners))


def _unless(lost: Array, band: Band) -> Band:
    return Band(np.where(lost, -np.inf, band.lower), band.value, np.where(lost, np.inf, band.upper))


class Tail(NamedTuple):
    """A claim of the form: the event holds, except with probability `level`."""

    event: Term
    level: Term


def tail_of(formula: Term | None) -> Tail | None:
    if formula is None or formula.op not in ("le", "lt") or all(side.probabilistic for side in formula.args):
        return None
    left, right = formula.args
    if "P" not in (left.op, right.op):
        return None
    event, level = (negate(left.args[0]), right) if left.op == "P" else (right.args[0], -left + 1)
    return Tail(event, level)
