"""Comparing finite products factor by factor."""

from functools import partial

from certify.kernel.normal import canonical, gap, polynomial, term_of
from certify.kernel.terms import ONE, TRUE, Term, bind, fresh, instance, make
from certify.prove import laws
from certify.prove.arithmetic import LIGHT
from certify.prove.derivation import Known
from certify.prove.logic import function
from certify.prove.search import FAIR, briefly, by_arithmetic
from certify.prove.state import ProofState
from certify.prove.tactics.sums import as_sum, for_each_term


def _factor_in(state: ProofState, atom: Term, var: Term) -> Term | None:
    """What the atom is the product of over `var`. The laws that say so are added."""
    size = var.sort.dims[0]
    if atom.op == "prod" and atom.args[0].sort == var.sort and atom.args[1] is TRUE:
        return instance(atom, var)[1]
    if (
        atom.op == "pow"
        and atom.args[1] is size
        and state.law("prod_of_constant", None, partial(briefly, state, level=FAIR), a=atom.args[0], d=size)
    ):
        return atom.args[0]
    if atom.op == "exp":
        term, rest = as_sum(state, polynomial(atom.args[0]), var)
        term = canonical(term + term_of(rest) / size)
        total = canonical(bind("sum", var, TRUE, term))
        state.law("prod_of_exp", f=function(var, term))
        for low, high in ((total, atom.args[0]), (atom.args[0], total)):
            state.law("exp_monotone", prove=state.quick, a=low, b=high)
        return make("exp", term)
    return None


def by_factors(state: ProofState, level: int) -> Known | None:
    """The goal compares a product with another, a power or an exponential."""
    for goal in [goal for goal in state.goals if goal.formula.op == "lt"]:
        sides = sorted(gap(goal.formula).items(), key=lambda item: -item[1])
        products = [atom for monomial, _ in sides for atom, _ in monomial if atom.op == "prod"]
        if not products or len(sides) != 2 or sides[0][1] != -sides[1][1]:
            continue
        var = fresh(products[0].args[0].sort, goal.formula)
        functions = []
        for monomial, _ in sides:
            factors = [
                _factor_in(state, atom, var)
                for atom, power in monomial - (sides[0][0] & sides[1][0])
                for _ in range(power)
            ]
            if not all(factors) or len(factors) > 2:
                return None
            first, second = [*filter(None, factors), ONE, ONE][:2]
            state.law("prod_of_constant", a=1, d=var.sort.dims[0])
            if len(factors) == 2:
                state.law("prod_product[index]", f=function(var, first), g=function(var, second), p=function(var, TRUE))
            functions.append(function(var, canonical(first * second)))
        if state.law("prod_monotone", prove=for_each_term(state, level), f=functions[0], g=functions[1]):
            laws.settle(state)
            return by_arithmetic(state, LIGHT)
    return None
