"""Ways to read a random term, and guesses at its bounds. Nothing here is proved."""

from collections.abc import Callable, Iterator

from certify.kernel import polynomials as ring
from certify.kernel.normal import canonical, gap, polynomial, term_of
from certify.kernel.terms import ONE, TRUE, ZERO, Term, bind, make
from certify.prove.matching import halves, quotient, shared_factors
from certify.prove.state import ProofState, is_comparison, le

Varies = Callable[[Term], bool]


def is_random(term: Term) -> bool:
    return term.random


def split(value: ring.Polynomial, varies: Varies = is_random) -> tuple[Term, Term]:
    """The terms that vary, and the rest."""
    varying = {monomial: c for monomial, c in value.items() if any(varies(atom) for atom, _ in monomial)}
    return term_of(varying), term_of(ring.difference(value, varying))


def cancelled(term: Term) -> Term:
    """The term with x·(1/x) taken for 1."""
    parts = []
    for monomial, coefficient in polynomial(term).items():
        powers = dict(monomial)
        for atom in [atom for atom in powers if atom.op == "div" and atom.args[1] in powers]:
            common = min(powers[atom], powers[atom.args[1]])
            powers |= {factor: powers[factor] - common for factor in (atom, atom.args[1])}
        parts.append((frozenset(item for item in powers.items() if item[1]), coefficient))
    return term_of(ring.collected(parts))


def factored(term: Term, varies: Varies = is_random) -> tuple[Term, Term]:
    """The constant factor that all its terms share, and what is left."""
    factor = canonical(make("mul", ONE, *[f for f in shared_factors(term) if not varies(f)]))
    return factor, quotient(term, factor) or term


def ratio(term: Term, other: Term, varies: Varies = is_random) -> Term | None:
    """The constant c for which the term varies as c·other does."""
    (a, ours), (b, theirs) = (factored(split(polynomial(side), varies)[0], varies) for side in (term, other))
    return next((cancelled(a / b * way) for way in (1, -1) if ours is canonical(theirs * way) is not ZERO), None)


def sign_of(state: ProofState, term: Term) -> int:
    return next((way for way in (1, -1) if state.probe(le(0, term * way))), 0)


def _by_norms(term: Term) -> Term:
    """With norm2(u)^2 for each dot(u, u)."""

    def read(atom: Term) -> Term:
        return next((make("norm2", u) ** 2 for u, v in halves(atom) if u is v), atom) if atom.op == "dot" else atom

    products = [make("mul", ONE * c, *[read(atom) ** k for atom, k in m]) for m, c in polynomial(term).items()]
    return canonical(make("add", ZERO, *products))


def _stated_ceilings(state: ProofState, term: Term, varies: Varies) -> Iterator[Term]:
    for formula in [known.formula for known in state.stated if is_comparison(known.formula)]:
        slack = _by_norms(term_of(gap(formula)))
        scale = formula.op != "ne" and ratio(term, slack, varies)
        if scale and (formula.op == "eq" or sign_of(state, scale) < 0):
            yield cancelled(split(polynomial(term - scale * slack), varies)[1])


def ceiling(state: ProofState, term: Term, var: Term) -> Term:
    """A bound that does not depend on the index: from the hypotheses, or else a maximum."""

    def varies(part: Term) -> bool:
        return var in part.free

    def of_power(atom: Term, k: int) -> Term:
        found = (c ** (k // j) for j in (k, 1) for c in _stated_ceilings(state, atom**j, varies))
        return next(found, bind("sup", var, TRUE, atom) ** k) if varies(atom) else atom**k

    term = _by_norms(term)
    products = (make("mul", ONE * c, *[of_power(*item) for item in m]) for m, c in polynomial(term).items())
    return next(_stated_ceilings(state, term, varies), None) or cancelled(make("add", ZERO, *products))
