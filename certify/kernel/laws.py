"""The noise laws that a witness may draw on. Each source is centred, and independent of the others."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from flint import fmpq

from certify.kernel import polynomials as ring
from certify.kernel import values as exact
from certify.kernel.errors import Rejected
from certify.kernel.normal import gap, monomial_term, polynomial
from certify.kernel.notation import Names, Parser
from certify.kernel.polynomials import Monomial, Polynomial
from certify.kernel.sorts import DIMENSION, Sort
from certify.kernel.terms import TRUE, Term, conjunction, implies, lift, make, number, variable
from certify.kernel.values import NOUGHT, UNITY, Scalar, Undecided, Vector

MAX_COORDINATES = 1000


@dataclass(frozen=True)
class Source:
    """A random number, vector or matrix, sub-Gaussian as a whole with this proxy."""

    law: str
    var: Term
    coordinates: tuple[Term, ...]  # symbols for its entries, row by row
    proxy: Scalar
    variance: Scalar  # of each entry; the entries are uncorrelated
    count: int  # of its outcomes; 0 if it is Gaussian
    outcomes: Callable[[], Iterable[tuple[Scalar, Vector]]] = tuple  # the probability and the entries of each

    def shaped(self, entries: Vector) -> Any:
        return exact.shaped(entries, [int(str(dim.value)) for dim in self.var.sort.dims])


def read_source(name: str, text: str, names: Names, evaluate: Callable[[Term], Any]) -> Source:
    """`rademacher` or `gaussian` with up to two sizes, `two_point(p)` or `spike(m)`."""
    parser = Parser(text, dict(names))
    law, operands = parser.name(), []
    if parser.take("("):
        operands = [evaluate(operand) if operand.scalar else None for operand in parser.operands()]
        parser.need(")")
    parser.need("")
    if law == "two_point" and len(operands) == 1 and operands[0] is not None:
        return _two_point(name, operands[0])
    sizes = [int(size.p) for size in operands if isinstance(size, fmpq) and size.q == 1 and size >= 1]
    if len(sizes) < len(operands) or len(sizes) > 2 or prod(sizes) > MAX_COORDINATES:
        raise Rejected(f"the sizes of {name} must be positive integers, with at most {MAX_COORDINATES:,} entries")
    count = prod(sizes)
    var = variable(name, Sort(("real", "vector", "matrix")[len(sizes)], tuple(map(number, sizes))), random=True)
    coordinates = tuple(variable(f"{name}${at}", random=True) for at in range(count))
    if law == "gaussian":
        return Source(law, var, coordinates, UNITY, UNITY, 0)
    if law == "rademacher":
        return Source(law, var, coordinates, UNITY, UNITY, 2**count, lambda: _signs(count))
    if law == "spike" and len(sizes) == 1:
        return Source(law, var, coordinates, _spike_proxy(count), fmpq(1, count), 2 * count, lambda: _spikes(count))
    raise Rejected(f"{text} is not a known law: use rademacher, gaussian, two_point(p) or spike(m)")


def read_growing_source(name: str, text: str, names: Names, constant: Term | None) -> tuple[Term, Term]:
    """`spikes(d, k, m)` for a family whose dimension d grows: the vector, and what a proof may assume of it.

    It is k independent copies of `spike(m)` side by side, and then zeros, or 0 if they do not fit. The proxy
    v = 1/log m meets the condition of `_spike_proxy`, since (2j − 1)!!·v^j ≥ j!·v^j ≥ exp(−1/v) = 1/m.
    """
    parser = Parser(text, dict(names))
    if parser.name() != "spikes" or not parser.take("("):
        raise Rejected("the one law for growing dimensions is spikes(d, k, m)")
    size, *counts = parser.operands()
    parser.need(")")
    parser.need("")
    if size.sort != DIMENSION or len(counts) != 2 or not all(c.whole and c.free <= {constant} for c in counts):
        raise Rejected("spikes(d, k, m) needs a dimension, and two integers that depend on the hidden constant alone")
    var, (k, m) = variable(name, Sort("vector", (size,)), random=True), counts
    fitting = [make("le", number(0), k), make("le", number(2), m), make("le", k * m, size)]
    facts = [
        make("subgaussian", var, number(1) / make("log", m)),
        make("eq", make("norm0", var), k),
        make("eq", make("dot", var, var), k),
    ]
    return var, implies(conjunction(fitting), conjunction(facts))


def _two_point(name: str, chance: Scalar) -> Source:
    """1 − p with probability p, and −p otherwise. Its proxy is that of Kearns and Saul."""
    if exact.compare("lt", NOUGHT, chance) is not TRUE or exact.compare("lt", chance, fmpq(1, 2)) is not TRUE:
        raise Rejected("two_point(p) needs 0 < p < 1/2")
    other = exact.minus(UNITY, chance)
    proxy = lift(exact.minus(other, chance)) / (make("log", lift(other) / lift(chance)) * 2)
    outcomes: list[tuple[Scalar, Vector]] = [(chance, [other]), (other, [exact.minus(NOUGHT, chance)])]
    var, symbol = variable(name, random=True), variable(f"{name}$0", random=True)
    return Source("two_point", var, (symbol,), proxy, exact.times(chance, other), 2, lambda: outcomes)


def _signs(size: int) -> Iterator[tuple[Scalar, Vector]]:
    for signs in product((UNITY, -UNITY), repeat=size):
        yield fmpq(1, 2**size), list(signs)


def _spikes(size: int) -> Iterator[tuple[Scalar, Vector]]:
    for place, height in product(range(size), (1, -1)):
        yield fmpq(1, 2 * size), [fmpq(height * (at == place)) for at in range(size)]


def _spike_proxy(size: int) -> Scalar:
    """For ±e_J with J uniform, the moment of order 2k along a unit vector is at most 1/size.

    So v is a proxy if 1/size ≤ (2k − 1)!!·v^k for every k. That right side grows once (2k + 1)·v ≥ 1, and
    v ≥ 1/size, so the orders up to `size` settle it.
    """
    bounds, moment = [], size
    for order in range(1, size + 1):
        moment *= 2 * order - 1
        bounds.append(exact.function("pow", fmpq(1, moment), fmpq(1, order)))
    return exact.largest(bounds)


def _by_noise(value: Polynomial) -> dict[Monomial, Scalar]:
    """The fixed coefficient of each monomial in the random symbols."""
    parts: dict[Monomial, list[Scalar]] = {}
    for monomial, coefficient in value.items():
        noise = frozenset([item for item in monomial if item[0].random])
        if any(atom.op != "var" for atom, _ in noise):
            raise Undecided("the value is not a polynomial in the noise")
        fixed = monomial - noise
        parts.setdefault(noise, []).append(monomial_term(fixed, coefficient) if fixed else coefficient)
    return {noise: exact.total(summands) for noise, summands in parts.items()}


def _loadings(entries: Vector, sources: list[Source]) -> tuple[Vector, list[tuple[Source, Vector]]]:
    """The means of entries that are affine in the sources, and the column that each coordinate loads."""
    forms = [_by_noise(polynomial(lift(entry))) for entry in entries]
    linear = {frozenset([(symbol, 1)]): source for source in sources for symbol in source.coordinates}
    if any(noise and noise not in linear for form in forms for noise in form):
        raise Undecided("the noise is not linear in its sources")
    columns = [(source, [form.get(noise, NOUGHT) for form in forms]) for noise, source in linear.items()]
    return [form.get(ring.UNIT, NOUGHT) for form in forms], columns


def _shortfall(proxy: Scalar, size: int, columns: list[tuple[Scalar, Vector]]) -> list[Vector]:
    """proxy·I − Σ weight·column·columnᵀ."""
    matrix: list[Vector] = [[proxy if i == j else NOUGHT for j in range(size)] for i in range(size)]
    for weight, column in columns:
        for i, j in product([at for at, entry in enumerate(column) if entry != 0], repeat=2):
            matrix[i][j] = exact.minus(matrix[i][j], exact.times(weight, exact.times(column[i], column[j])))
    return matrix


def has_law(op: str, entries: Vector, proxy: Scalar, sources: list[Source]) -> bool:
    """Whether the entries are `subgaussian` with this proxy, `gaussian` with this variance, or `rademacher`."""
    means, columns = _loadings(entries, sources)
    if not all(exact.decided(exact.compare("eq", mean, NOUGHT)) for mean in means):
        return False
    excess = _shortfall(proxy, len(entries), [(source.variance, column) for source, column in columns])
    if not exact.semidefinite(excess):
        return False
    if op == "subgaussian":
        if exact.semidefinite(_shortfall(proxy, len(entries), [(source.proxy, column) for source, column in columns])):
            return True
    elif not all(exact.decided(exact.compare("eq", entry, NOUGHT)) for row in excess for entry in row):
        return False
    elif all(source.law == op for source, _ in columns):
        symbols = {symbol for source in sources for symbol in source.coordinates}
        if op == "gaussian" or symbols.issuperset(entries):
            return True
    raise Undecided(f"whether the noise is {op}")


def gaussian_mean(value: Scalar) -> Scalar:
    """The mean of a polynomial in standard Gaussians."""
    if not lift(value).random:
        return value
    return exact.total(
        exact.times(coefficient, fmpq(prod(prod(range(k - 1, 0, -2)) * (1 - k % 2) for _, k in noise)))
        for noise, coefficient in _by_noise(polynomial(lift(value))).items()
    )


def gaussian_chance(event: Term) -> Scalar:
    """The probability that a linear form, or a sum of squares, of standard Gaussians passes a level."""
    if not event.random:
        return exact.indicator(event)
    if event.op not in ("le", "lt"):
        raise Undecided("the probability of this event under Gaussian noise")
    form = _by_noise(gap(event))
    offset = form.pop(ring.UNIT, NOUGHT)
    degrees = {sum(k for _, k in noise) if len(noise) == 1 else 0 for noise in form}
    weights = list(form.values())
    if degrees == {1} and exact.decided(exact.compare("lt", NOUGHT, variance := exact.dot(weights, weights))):
        beyond = exact.times(fmpq(1, 2), _chi2_tail(exact.function("div", exact.times(offset, offset), variance), 1))
        return beyond if exact.decided(exact.compare("le", offset, NOUGHT)) else exact.minus(UNITY, beyond)
    equal = all(exact.compare("eq", weight, weights[0]) is TRUE for weight in weights)
    if degrees == {2} and equal and exact.decided(exact.compare("ne", weights[0], NOUGHT)):
        beyond = _chi2_tail(exact.function("div", exact.minus(NOUGHT, offset), weights[0]), len(weights))
        return beyond if exact.decided(exact.compare("lt", NOUGHT, weights[0])) else exact.minus(UNITY, beyond)
    raise Undecided("the probability of this event under Gaussian noise")


def _chi2_tail(level: Scalar, freedom: int) -> Scalar:
    return (
        UNITY if exact.decided(exact.compare("le", level, NOUGHT)) else make("chi2_tail", lift(level), number(freedom))
    )
