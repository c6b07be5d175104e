"""Hypotheses on every column, row or entry of a matrix, as bounds on the whole of it."""

from certify.kernel.normal import canonical, combination, monomial_term, polynomial, word_term
from certify.kernel.terms import TRUE, ZERO, Term, conjuncts, make
from certify.prove.logic import Universal, universals
from certify.prove.matching import from_either_end, without_prefix
from certify.prove.search import FAIR, within
from certify.prove.state import ONE_TERM, ProofState, le

_STEPS = 10_000


def _columns(state: ProofState, each: Universal, size: Term, bound: Term) -> None:
    (var,), is_squared = each.variables, size.op == "pow" and size.args[1].value == 2
    length, unit = canonical(size.args[0] if is_squared else size), make("unit", var)
    if length.op != "norm2" or not (matrix := _before(length.args[0], unit)):
        return
    guard, bound = within(_STEPS, state.without_goals(), FAIR), make("sqrt", bound) if is_squared else bound
    for atom in [atom for atom in state.goal_atoms() if atom.op == "norm2"]:
        if (vector := without_prefix(atom.args[0], matrix)) and state.present("norm1"):
            state.law("image_of_l1_ball", prove=guard, X=matrix, u=vector, c=bound)
    mixes_all = any(
        without_prefix(atom.args[0], make("transpose", matrix)) for atom in state.goal_atoms() if atom.op == "norm2"
    )
    if mixes_all or state.present("trace", "frobenius", "opnorm"):
        state.law("frobenius_by_longest_column", prove=guard, A=matrix, c=bound)


def _before(vector: Term, unit: Term) -> Term | None:
    """The matrix whose column this is."""
    words = list(combination(vector))
    fits = len(words) == 1 and len(words[0]) > 1 and words[0][-1] is unit
    return word_term(words[0][:-1]) if fits and canonical(word_term(words[0])) is vector else None


def _entries(state: ProofState, each: Universal, size: Term, bound: Term) -> None:
    row, column = (make("unit", var) for var in each.variables)
    parts = []
    for monomial, coefficient in polynomial(size.args[0]).items() if size.op == "abs" else ():
        own = [atom for atom, _ in monomial if not atom.free.isdisjoint(each.variables)]
        weight = monomial_term(frozenset(item for item in monomial if item[0] not in own), coefficient)
        words = [
            w[1:-1] for atom in own if atom.op == "dot" for w in from_either_end(atom) if (w[0], w[-1]) == (row, column)
        ]
        if len(own) == 1 and own[0] is canonical(make("dot", row, column) if row.sort == column.sort else ZERO):
            parts.append(weight * make("eye", *row.sort.dims))
        elif len(own) == 1 and words:
            parts.append(weight * word_term(words[0]))
        else:
            return
    if parts:
        claim = le(make("norminf", canonical(make("add", *parts, ZERO * parts[0]))), bound)
        state.add(*filter(None, [within(_STEPS, state.without_goals(), FAIR)(claim)]))


def add_uniform_bounds(state: ProofState, level: int) -> None:
    if ONE_TERM in state.done or any(var.sort.kind == "index" for goal in state.goals for var in goal.formula.free):
        return
    for each in [each for each in universals(state) if {var.sort.kind for var in each.variables} == {"index"}]:
        body = conjuncts(each.body)[-1]
        is_uniform = each.condition is TRUE and body.op == "le" and body.args[1].free.isdisjoint(each.variables)
        if is_uniform and len(each.variables) < 3 and ("uniform", each.known) not in state.done:
            state.done.add(("uniform", each.known))
            (_columns if len(each.variables) == 1 else _entries)(state, each, *body.args)
