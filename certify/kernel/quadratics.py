"""Inequalities that hold for all values since their gap is at least a nonnegative quadratic.

That settles that a point minimises a convex quadratic with weighted absolute values, as the Lasso's objective is.
"""

from collections.abc import Mapping

from certify.kernel import values as exact
from certify.kernel.evaluation import Evaluator
from certify.kernel.normal import canonical, gap, monomial_term, polynomial, term_of
from certify.kernel.polynomials import Polynomial
from certify.kernel.sorts import fits
from certify.kernel.terms import TRUE, ZERO, Term, conjuncts, lift, make, opened, substitute, subterms, variable
from certify.kernel.values import NOUGHT, Scalar, Undecided, Vector

MAX_SIZE, MAX_VARIABLES, MAX_GUESSES = 3000, 32, 12
Point = Mapping[Term, Term]


def holds_by_squares(formula: Term, evaluator: Evaluator) -> bool:
    """True only for an `all` over reals or vectors that holds, even without its conditions, and for any Gaussians."""
    symbols: dict[Term, list[Term]] = {}
    try:
        while formula.op == "all" and formula.args[0].sort.kind in ("real", "vector"):
            var, _, formula = opened(formula, *symbols)
            sizes = [evaluator.size(dim) for dim in var.sort.dims]
            if sum(sizes) > MAX_VARIABLES:
                return False
            symbols[var] = [variable(f"$any{len(symbols)}_{at}") for at in range(sum(sizes) or 1)]
            evaluator = evaluator.where({var: exact.shaped(list(symbols[var]), sizes)})
        if not symbols or (left := evaluator.value(formula)).size > MAX_SIZE:
            return False
        # The sides may meet at a value that the formula names, such as the minimiser that it compares with all.
        named = [part for part in subterms(formula) if fits(part, var.sort) and part.free.isdisjoint(symbols)]
        guesses = (exact.entries(evaluator.value(part)) for part in sorted(named, key=lambda t: t.size)[:MAX_GUESSES])
        points = [dict(zip(symbols[var], map(lift, guess), strict=True)) for guess in guesses]
        return all(part.op == "le" and _nonnegative(gap(part), [{}, *points]) for part in conjuncts(left))
    except Undecided:
        return False


def _coefficients(value: Polynomial) -> dict[tuple[Term, ...], Scalar]:
    """The constant factor of each product of parts that vary."""
    found: dict[tuple[Term, ...], Scalar] = {}
    for monomial, coefficient in value.items():
        varying = sorted((item for item in monomial if item[0].free), key=lambda item: item[0].digest)
        if not all(1 <= power <= 2 for _, power in varying):
            raise Undecided("it is not quadratic")
        key, fixed = tuple(atom for atom, power in varying for _ in range(power)), monomial.difference(varying)
        found[key] = exact.total([found.get(key, NOUGHT), monomial_term(fixed, coefficient) if fixed else coefficient])
    return found


def _nonnegative(value: Polynomial, points: list[Point]) -> bool:
    """Each w·|x| is at least s·x, for any constant s with |s| ≤ w."""
    kinks = {key[0]: lift(w) for key, w in _coefficients(value).items() if len(key) == 1 and key[0].op == "abs"}
    for point in points if kinks else points[:1]:
        lower = term_of(value)
        for kink in sorted(kinks, key=lambda kink: _at(kink.args[0], point) is ZERO):
            slope = _slope(lower, kink, kinks[kink], point)
            if slope.free or any(exact.compare("le", side, kinks[kink]) is not TRUE for side in (slope, -slope)):
                break
            lower = lower - kinks[kink] * kink + slope * kink.args[0]
        else:
            if _is_semidefinite(polynomial(lower)):
                return True
    return False


def _at(term: Term, point: Point) -> Term:
    return canonical(substitute(term, point))


def _slope(lower: Term, kink: Term, weight: Term, point: Point) -> Term:
    """A guess at the slope with which `lower` is least at the point."""
    inner = kink.args[0]
    if (there := _at(inner, point)).free:
        return ZERO
    if there is not ZERO:
        return weight if exact.compare("lt", ZERO, there) is TRUE else -weight
    var = min(inner.free, key=lambda free: free.digest)
    ahead, behind = ({**point, var: point.get(var, var) + step} for step in (1, -1))
    return canonical(make("div", _at(lower, behind) - _at(lower, ahead), _at(inner, ahead) * 2))


def _is_semidefinite(value: Polynomial) -> bool:
    """Whether it is xᵀMx for a semidefinite M, where x lists 1 and the parts that vary."""
    coefficients = _coefficients(value)
    atoms = [None, *dict.fromkeys(atom for key in coefficients for atom in key)]
    if len(atoms) > MAX_VARIABLES or any(len(key) > 2 for key in coefficients):
        return False
    doubled: list[Vector] = [[NOUGHT] * len(atoms) for _ in atoms]
    for key, coefficient in coefficients.items():
        i, j = map(atoms.index, (*key, None, None)[:2])
        doubled[i][j] = exact.total([doubled[i][j], coefficient])
        doubled[j][i] = exact.total([doubled[j][i], coefficient])
    return exact.semidefinite(doubled)
