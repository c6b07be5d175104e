"""Tactics for what exists, and for suprema."""

from collections.abc import Iterator
from functools import partial

from certify.kernel.sorts import FINITE_KINDS, Sort, fits
from certify.kernel.terms import FALSE, TRUE, ZERO, Term, bind, fresh, make, negate, number, opened, subterms
from certify.prove import laws
from certify.prove.arithmetic import LIGHT
from certify.prove.derivation import Known
from certify.prove.laws.binders import mean_laws
from certify.prove.laws.sums import bounded_above, functions_of, kind_of, least_upper_bound
from certify.prove.search import FAIR, briefly, by_arithmetic, denies_finiteness, prove, refute, with_witness
from certify.prove.state import ProofState


def bound_suprema(state: ProofState, claim: Term, level: int) -> None:
    """Before the claim is denied, so that a supremum is known to be finite afterwards too."""
    least_upper_bound(state, negate(claim), partial(briefly, state, level=min(level, FAIR)))


def by_finiteness(state: ProofState, level: int) -> Known | None:
    """The goal says that a mean or a maximum is finite."""
    for term in [goal.formula.args[0].args[0] for goal in state.goals if denies_finiteness(goal)]:
        side = partial(prove, state.without_goals(), level=min(level, FAIR))
        if term.op == "E":
            mean_laws(state, term.args[0], side)
        elif term.op == "sup" and kind_of(term) in FINITE_KINDS:
            state.law(f"sup_exists[{kind_of(term)}]", prove=side, **functions_of(term))
    return state.falsum


def _candidates(state: ProofState, sort: Sort) -> Iterator[Term]:
    """Values to try for a variable that should exist."""
    terms = subterms(*[known.formula for known in reversed(state.stated)])
    mentioned = [term for term in terms if fits(term, sort) and (term.op == "var" or not term.scalar)]
    if sort.kind == "index":
        yield make("position", number(1), *sort.dims)
    elif sort.kind == "vector":
        yield from (make("zeros", *sort.dims), make("unit", make("position", number(1), *sort.dims)))
    elif sort.kind == "subset":
        yield bind("members", fresh(sort._replace(kind="index")), TRUE, FALSE)
    elif sort.kind in ("real", "integer"):
        yield from (ZERO, number(1))
    yield from mentioned[:6]


def by_instances(state: ProofState, level: int) -> Known | None:
    """The goal says that something exists: try the plain candidates."""
    for known in list(state.goals):
        if known.formula.op == "all":
            var = known.formula.args[0]
            for point in _candidates(state, var.sort):
                if not (point.random and known.formula.probabilistic):
                    case = state.derivation.specialise(known, point)
                    if proof := briefly(state, negate(case.formula)):
                        inner = state.child()
                        inner.add(proof, case)
                        laws.settle(inner)
                        if inner.falsum:
                            return inner.falsum
            if var.sort.kind == "subset" and (result := _subset_of_size(state, known, level)):
                return result
    return None


def _subset_of_size(state: ProofState, denial: Known, level: int) -> Known | None:
    var, condition, body = opened(denial.formula)
    for part in subterms(condition, body):
        if part.op in ("eq", "ne") and make("card", var) in part.args:
            size = part.args[part.args[0].op == "card"]
            if size.whole and var not in size.free:
                empty = next(_candidates(state, var.sort))
                state.law("card_definition", S=empty)
                if found := state.cite("superset_exists", {"S": empty, "k": size}, state.quick):
                    state.goals.remove(denial)
                    return with_witness(state, found, partial(refute, level=level), goal=True)
    return None


def by_existence(state: ProofState, level: int) -> Known | None:
    for known in state.others:
        if known.formula.op == "any" and ("opened", known) not in state.done:
            return with_witness(state, known, partial(refute, level=min(level, FAIR)), goal=False)
    return None


def by_bounding(state: ProofState, level: int) -> Known | None:
    """The goal bounds a supremum or a largest entry from above: look at an arbitrary, or at the best, point."""
    for goal in state.goals:
        if least_upper_bound(state, goal.formula, partial(briefly, state, level=min(level, FAIR))):
            return by_arithmetic(state, LIGHT)
        for atom, _ in bounded_above(goal.formula):
            array, name = atom.args[0], "norminf_attained"
            if ("attained", atom) in state.done or (atom.op == "sup" and kind_of(atom) not in FINITE_KINDS):
                continue
            state.done.add(("attained", atom))
            if atom.op == "sup":
                name = f"sup_attained[{kind_of(atom)}]"
            elif array.sort.kind == "matrix":
                name = "largest_entry_attained"
            values = functions_of(atom) if atom.op == "sup" else {"u": array, "A": array}
            if best := state.cite(name, values, partial(briefly, state, level=min(level, FAIR))):
                state.add(*map(state.remember, state.derivation.parts(best)), goal=True)
                return refute(state, level)
    return None
