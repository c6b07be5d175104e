"""Differentiating by a number or a vector, to guess where an expression is least. Nothing here is a proof."""

from contextlib import suppress

from certify.kernel import polynomials as ring
from certify.kernel.calculus import derivative
from certify.kernel.errors import Rejected
from certify.kernel.normal import canonical, combination, monomial_term, polynomial, term_of, word_term
from certify.kernel.polynomials import Polynomial
from certify.kernel.terms import ZERO, Term, make
from certify.prove.inequalities.algebra import factors
from certify.prove.inequalities.cases import roots
from certify.prove.laws.sums import as_norm
from certify.prove.matching import from_either_end


def in_inner_products(value: Polynomial) -> Polynomial:
    """With squared lengths, and sums of products of entries, written as inner products."""
    products = []
    for monomial, coefficient in value.items():
        product = ring.constant(coefficient)
        for atom, power in monomial:
            if atom.op == "norm2" and power % 2 == 0:
                atom, power = make("dot", atom.args[0], atom.args[0]), power // 2
            elif atom.op == "sum":
                atom = as_norm(atom) or atom
            product = ring.product(product, ring.power(polynomial(atom), power))
        products.append(product)
    return ring.total(products)


def gradient(value: Polynomial, vector: Term) -> Term | None:
    """Of an expression that is a polynomial in a number, or has a vector only in inner products, one to a term."""
    if vector.scalar:
        return canonical(derivative(term_of(value), vector))
    summands = [ZERO * vector]
    for monomial, coefficient in in_inner_products(value).items():
        if varying := [item for item in monomial if vector in item[0].free]:
            (atom, power), *others = varying
            if others or power > 1 or atom.op != "dot":
                return None
            ends = [word_term(word[1:]) for word in from_either_end(atom) if word[0] is vector]
            if not ends:
                return None
            summands += [monomial_term(monomial - {(atom, 1)}, coefficient) * end for end in ends]
    return canonical(make("add", *summands))


def stationary_points(value: Polynomial, var: Term) -> list[Term]:
    if var.sort.kind == "vector":
        slope = gradient(value, var)
        curvature = term_of(combination(slope).get((var,), {})) if slope else ZERO
        point = canonical(-canonical(slope - curvature * var) / curvature) if slope and curvature is not ZERO else var
        return [point] * (var not in point.free)
    with suppress(Rejected):
        slope_factors = factors(polynomial(derivative(term_of(value), var)))[1]
        return [
            root
            for factor, _ in slope_factors
            if len(factor) > 1 or term_of(factor) is var
            for root in roots(factor, var)
        ]
    return []
