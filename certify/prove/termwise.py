"""Norms, inner products and counts as sums of their terms."""

from certify.kernel import polynomials as ring
from certify.kernel.normal import monomial_term
from certify.kernel.terms import (
    ZERO,
    Term,
    instance,
    make,
    number,
)
from certify.kernel.vocabulary import entry
from certify.prove.laws.arrays import halves
from certify.prove.state import ProofState


def summand_of(state: ProofState, monomial: ring.Monomial, var: Term) -> Term | None:
    """What the monomial is the sum of over `var`, with the law that says so added."""
    for atom, exponent in sorted(monomial, key=lambda item: (item[0].op == "var", item[0].op != "sum", item[0].digest)):
        array, used = atom.args[0] if atom.args else atom, 2 if atom.op == "norm2" else 1
        over_index = var.sort.kind == "index"
        if exponent < used:
            continue
        if atom.op == "sum" and array.sort == var.sort:
            summand = instance(atom, var)[1]
        elif over_index and atom is var.sort.dims[0]:
            summand = number(1)
        elif over_index and atom.op in ("norm0", "norm1", "norm2", "card") and array.sort.dims == var.sort.dims:
            state.law(f"{'dot' if atom.op == 'norm2' else atom.op}_definition", u=array, v=array, S=array)
            item = make("ind", make("in", var, array)) if atom.op == "card" else entry(array, var)
            summand = {"norm0": make("ind", make("ne", item, ZERO)), "norm1": make("abs", item), "norm2": item**2}.get(
                atom.op, item
            )
        elif (
            over_index
            and atom.op == "dot"
            and (
                pairs := [
                    p for p in halves(atom) if p[0].sort.dims == var.sort.dims and "unit" not in (p[0].op, p[1].op)
                ]
            )
        ):
            state.law("dot_definition", u=pairs[0][0], v=pairs[0][1])
            summand = entry(pairs[0][0], var) * entry(pairs[0][1], var)
        else:
            continue
        return summand * monomial_term(ring.monomial_product(monomial, frozenset([(atom, -used)])))
    return None
