"""Means and probabilities of terms in standard Gaussian coordinates, where they have a closed form."""

from collections.abc import Iterator
from functools import cmp_to_key
from itertools import combinations, pairwise
from math import prod

from flint import fmpq

from certify.kernel import polynomials as ring
from certify.kernel import values as exact
from certify.kernel.meter import spend
from certify.kernel.normal import gap, monomial_term, polynomial, term_of
from certify.kernel.polynomials import Monomial, Polynomial
from certify.kernel.sorts import COMPARISONS, REAL
from certify.kernel.terms import (
    TRUE,
    Term,
    bind,
    conjunction,
    conjuncts,
    disjunction,
    fresh,
    lift,
    make,
    number,
    substitute,
)
from certify.kernel.values import NOUGHT, UNITY, Scalar, Undecided

MAX_CELLS = 20_000
MAX_DEGREE = 1000
Noise = frozenset[Term]  # the coordinates that are averaged over
Form = dict[Monomial, Scalar]  # a fixed coefficient for each monomial in the noise


def _noise_of(term: Term) -> Noise:
    return frozenset(var for var in term.free if var.random)


def by_noise(value: Polynomial, noise: Noise | None = None) -> Form:
    parts: dict[Monomial, list[Scalar]] = {}
    for monomial, coefficient in value.items():
        noisy = frozenset([(a, k) for a, k in monomial if (a.random if noise is None else a.free & noise)])
        fixed = monomial - noisy
        parts.setdefault(noisy, []).append(monomial_term(fixed, coefficient) if fixed else coefficient)
    return {noisy: exact.total(summands) for noisy, summands in parts.items()}


def _less(left: Scalar, right: Scalar) -> bool:
    return exact.decided(exact.compare("lt", left, right))


def _quotient(top: Scalar, bottom: Scalar) -> Scalar:
    return exact.function("div", top, bottom)


def _degree(form: Form) -> int:
    """1 for a linear form, 2 for a multiple of a sum of squared coordinates, and else 0."""
    if not all(len(monomial) == 1 and all(atom.op == "var" for atom, _ in monomial) for monomial in form):
        return 0
    degrees, weights = {k for ((_, k),) in form}, list(form.values())
    equal = all(exact.compare("eq", weight, weights[0]) is TRUE for weight in weights)
    return 1 if degrees == {1} else 2 if degrees == {2} and equal else 0


def _split(term: Scalar | Polynomial, noise: Noise) -> tuple[Scalar, Form]:
    """The fixed part, and the rest."""
    form = by_noise(term if isinstance(term, dict) else polynomial(lift(term)), noise)
    return form.pop(ring.UNIT, NOUGHT), form


def _covariance(first: Form, second: Form) -> Scalar:
    return exact.total(exact.times(weight, second.get(monomial, NOUGHT)) for monomial, weight in first.items())


def _chi2_tail(level: Scalar, freedom: int) -> Scalar:
    return make("chi2_tail", lift(level), number(freedom)) if _less(NOUGHT, level) else UNITY


def _beyond(form: Form, level: Scalar) -> Scalar:
    """The chance that a form of degree 1 or 2, whose first weight is 1, exceeds the level."""
    if _degree(form) == 2:
        return _chi2_tail(level, len(form))
    half = exact.times(fmpq(1, 2), _chi2_tail(_quotient(exact.times(level, level), _covariance(form, form)), 1))
    return exact.minus(UNITY, half) if _less(level, NOUGHT) else half


def mean(value: Scalar, noise: Noise | None = None) -> Scalar:
    """Each monomial is a product of independent factors. What this returns is a mean that exists."""
    noise = _noise_of(lift(value)) if noise is None else noise
    if lift(value).free.isdisjoint(noise):
        return value
    means = []
    for monomial, coefficient in by_noise(polynomial(lift(value)), noise).items():
        special = [(atom, k) for atom, k in monomial if atom.op not in ("var", "exp")]
        rest = monomial.difference(special)
        used = [atom.free & noise for atom, _ in special] + [monomial_term(rest).free & noise]
        if sum(map(len, used)) > len(noise.intersection(monomial_term(monomial).free)):
            raise Undecided("the mean of this product under Gaussian noise")
        factors = [coefficient, _tilted_moment(rest, noise), *[_power_mean(atom, k, noise) for atom, k in special]]
        means.append(exact.product(factors))
    return exact.total(means)


def _tilted_moment(monomial: Monomial, noise: Noise) -> Scalar:
    """Powers of coordinates times exponentials. exp(a·g + q·g²) turns N(0, 1) into N(a·v, v), with v = 1/(1 − 2q)."""
    powers = {atom: k for atom, k in monomial if atom.op == "var"}
    offset, exponent = _split(exact.total(atom.args[0] * k for atom, k in monomial if atom.op == "exp"), noise)
    factors = [exact.function("exp", offset)]
    for var in sorted(monomial_term(monomial).free & noise, key=lambda var: var.digest):
        slope, curvature = (exponent.pop(frozenset([(var, k)]), NOUGHT) for k in (1, 2))
        if not _less(curvature, fmpq(1, 2)) or powers.get(var, 0) > MAX_DEGREE:
            raise Undecided("a mean under Gaussian noise that may be infinite")
        variance = _quotient(UNITY, exact.minus(UNITY, exact.times(fmpq(2), curvature)))
        centre = exact.times(slope, variance)
        moments: list[Scalar] = [NOUGHT, UNITY]
        for k in range(powers.get(var, 0)):
            moments.append(exact.dot([exact.times(fmpq(k), variance), centre], moments[-2:]))
        mass = exact.function("exp", exact.product([fmpq(1, 2), slope, centre]))
        factors += [moments[-1], mass, exact.function("sqrt", variance)]
    if exponent:
        raise Undecided("the mean of this exponential under Gaussian noise")
    return exact.product(factors)


def _power_mean(atom: Term, power: int, noise: Noise) -> Scalar:
    """The mean of a power of an indicator, of |linear form|, of a maximum of two, or of a Gaussian vector's length."""
    op, args = atom.op, atom.args
    if op == "ind":
        return chance(args[0], noise)
    if op in ("max", "min") and power == 1:
        spread = make("abs", args[0] - args[1])
        return mean((args[0] + args[1] + (spread if op == "max" else -spread)) / 2, noise)
    if op in ("abs", "sqrt") and power <= MAX_DEGREE:
        offset, form = _split(args[0], noise)
        if op == "abs" and power % 2 == 0:
            return mean(args[0] ** power, noise)
        if op == "abs" and _degree(form) == 1 and (offset == 0 or power == 1):
            variance = lift(_covariance(form, form))
            if offset == 0:
                return make("sqrt", variance) ** power * _chi_moment(1, power)
            if _less(NOUGHT, variance):
                level = lift(offset) ** 2 / variance
                inside = exact.times(exact.function("abs", offset), exact.minus(UNITY, _chi2_tail(level, 1)))
                return make("sqrt", variance * 2 / make("pi")) * make("exp", -level / 2) + inside
        if op == "sqrt" and offset == 0 and _degree(form) == 2 and _less(NOUGHT, weight := next(iter(form.values()))):
            return make("sqrt", lift(weight)) ** power * _chi_moment(len(form), power)
    raise Undecided(f"the mean of `{op}` under Gaussian noise")


def _chi_moment(freedom: int, power: int) -> Scalar:
    """E χ^power. The means m(d) have m(1) = √(2/π) and m(d)·m(d + 1) = d, and each further χ² adds a factor."""
    first: Scalar = UNITY
    if power % 2:
        ratio = fmpq(prod(range(freedom - 1, 0, -2)), prod(range(freedom - 2, 0, -2)))
        first = exact.times(ratio, make("sqrt", number(2) / make("pi") if freedom % 2 else make("pi") / 2))
    return exact.times(first, fmpq(prod(range(freedom + power % 2, freedom + power - 1, 2))))


def _opened(event: Term, noise: Noise) -> Term:
    """An equivalent event without the `max`, `min`, `abs` and roots that its comparisons are monotone in."""
    spend(20)
    if event.op in ("and", "or"):
        return (conjunction if event.op == "and" else disjunction)(_opened(part, noise) for part in event.args)
    if event.op not in ("le", "lt") or event.free.isdisjoint(noise):
        return event
    value = gap(event)
    offset, form = _split(value, noise)
    for monomial, weight in form.items():
        (atom, power), *others = monomial
        if others or power > 1 or atom.op not in ("abs", "max", "min", "sqrt"):
            continue
        rest = term_of({m: c for m, c in value.items() if monomial != frozenset(i for i in m if i[0].free & noise)})
        rising = _less(NOUGHT, weight)
        if atom.op != "sqrt":
            options = atom.args if atom.op != "abs" else (atom.args[0], -atom.args[0])
            join = disjunction if rising == (atom.op != "min") else conjunction
            return _opened(join(make(event.op, -rest, option * weight) for option in options), noise)
        inside = _split(atom.args[0], noise)
        a_length = inside[0] == 0 and _degree(inside[1]) == 2 and _less(NOUGHT, next(iter(inside[1].values())))
        if a_length and len(form) == 1 and (rising or _less(weight, NOUGHT)):
            # x·|x| increases, so it may be applied to both sides.
            signed = [exact.times(side, exact.function("abs", side)) for side in (offset, weight)]
            return make(event.op, -lift(signed[0]), atom.args[0] * signed[1])
    return event


def chance(event: Term, noise: Noise | None = None) -> Scalar:
    """The chance of an event that compares independent linear forms and sums of squares with fixed levels."""
    noise = _noise_of(event) if noise is None else noise
    if event.free.isdisjoint(noise):
        return exact.indicator(event)
    event = _opened(event, noise)
    forms: list[Form] = []
    cuts: dict[Term, tuple[int, Scalar, bool]] = {}  # a comparison's form, its level, and whether it holds above that
    for part in _comparisons(event):
        offset, form = _split(gap(part), noise) if part.op in COMPARISONS and part.args[0].scalar else (NOUGHT, {})
        if part.free.isdisjoint(noise):
            continue
        if not form or not _degree(form):
            raise Undecided("the probability of this event under Gaussian noise")
        lead = form[min(form, key=lambda monomial: monomial_term(monomial).digest)]
        if not (rising := _less(NOUGHT, lead)) and not _less(lead, NOUGHT):
            raise Undecided("the probability of this event under Gaussian noise")
        form = {monomial: _quotient(weight, lead) for monomial, weight in form.items()}
        forms += [form] * (not any(_same(form, known) for known in forms))
        at = next(at for at, known in enumerate(forms) if _same(form, known))
        cuts[part] = at, _quotient(exact.minus(NOUGHT, offset), lead), rising
    if not all(_independent(*pair) for pair in combinations(forms, 2)):
        raise Undecided("the joint law of these Gaussian terms")
    cells = [_intervals(form, [level for i, level, _ in cuts.values() if i == at]) for at, form in enumerate(forms)]
    # What is left of the event once the first forms are in their intervals, with the chance of that.
    left: dict[Term, Scalar] = {event: UNITY}
    for at, intervals in enumerate(cells):
        if len(left) * len(intervals) > MAX_CELLS:
            raise Undecided("the probability of so many comparisons under Gaussian noise")
        before, left = left, {}
        for rest, reached in before.items():
            shares: dict[Term, list[Scalar]] = {}
            for share, below in intervals:
                spend(4 * len(cuts))
                # A form has no atom, so an equation with it almost never holds.
                holds = {
                    part: part.op == "ne" or (part.op != "eq" and (level in below) == rising)
                    for part, (own, level, rising) in cuts.items()
                    if own == at
                }
                shares.setdefault(_settled(rest, holds), []).append(share)
            for settled, parts in shares.items():
                share = exact.total(parts) if len(shares) > 1 else UNITY
                left[settled] = exact.total([left.get(settled, NOUGHT), exact.times(reached, share)])
    return exact.total(exact.times(exact.indicator(rest), reached) for rest, reached in left.items())


def for_all_values(formula: Term) -> Term:
    """That the formula holds whatever values its Gaussian coordinates take."""
    closed = []
    for part in conjuncts(formula):
        for coordinate in sorted((var for var in part.free if var.random), key=lambda var: var.name):
            value = fresh(REAL, part)
            part = bind("all", value, TRUE, substitute(part, {coordinate: value}))
        closed.append(part)
    return conjunction(closed)


def _comparisons(event: Term) -> Iterator[Term]:
    for part in event.args if event.op in ("and", "or") else ():
        yield from _comparisons(part)
    if event.op not in ("and", "or"):
        yield event


def _settled(event: Term, holds: dict[Term, bool]) -> Term:
    if event.op in ("and", "or"):
        return (conjunction if event.op == "and" else disjunction)(_settled(part, holds) for part in event.args)
    return exact.truth(holds[event]) if event in holds else event


def _same(first: Form, second: Form) -> bool:
    differences = (exact.compare("eq", weight, second[monomial]) for monomial, weight in first.items())
    return first is second or (first.keys() == second.keys() and conjunction(differences) is TRUE)


def _independent(first: Form, second: Form) -> bool:
    if _degree(first) == _degree(second) == 1:
        return exact.decided(exact.compare("eq", _covariance(first, second), NOUGHT))
    return {var for ((var, _),) in first}.isdisjoint(var for ((var, _),) in second)


def _intervals(form: Form, levels: list[Scalar]) -> list[tuple[Scalar, list[Scalar]]]:
    """The chance of each interval between the levels, and the levels that lie below it."""
    ordered = sorted(dict.fromkeys(levels), key=cmp_to_key(exact.order))
    tails = [UNITY, *[_beyond(form, level) for level in ordered], NOUGHT]
    return [(exact.minus(*pair), ordered[:at]) for at, pair in enumerate(pairwise(tails))]
