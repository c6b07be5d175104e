"""Comparing sums term by term. Norms, inner products and counts are sums too."""

from functools import partial

from certify.kernel import polynomials as ring
from certify.kernel.normal import canonical, gap, monomial_term
from certify.kernel.sorts import Sort
from certify.kernel.terms import TRUE, ZERO, Term, bind, fresh, instance, make, number
from certify.kernel.vocabulary import entry
from certify.prove.arithmetic import LIGHT
from certify.prove.derivation import Known
from certify.prove.matching import halves
from certify.prove.search import FAIR, by_arithmetic, prove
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


def by_summing(state: ProofState, level: int) -> Known | None:
    """The goal compares sums over one index: compare their terms."""
    for goal in state.goals:
        if goal.formula.op != "lt" or ("summed", goal) in state.done:
            continue
        state.done.add(("summed", goal))
        value = gap(goal.formula)
        atoms = [atom for atom in ring.atoms_of(value) if atom.op in ("sum", "norm0", "norm1", "norm2", "card", "dot")]
        sorts = [a.args[0].sort if a.op == "sum" else Sort("index", a.args[0].sort.dims) for a in atoms]
        for sort in dict.fromkeys(sorts):
            var = fresh(sort, goal.formula)
            summands = [(summand_of(state, monomial, var), coefficient) for monomial, coefficient in value.items()]
            if all(summand for summand, _ in summands):
                total = canonical(make("add", ZERO, *[summand * -weight for summand, weight in summands if summand]))
                guard = partial(prove, state, level=min(level, FAIR))
                if state.law(f"sum_nonnegative[{sort.kind}]", prove=guard, f=bind("lambda", var, TRUE, total)):
                    return by_arithmetic(state, LIGHT)
    return None
