"""Tactics for claims about whole vectors and matrices."""

from functools import partial

from certify.kernel.normal import canonical, combination, term_of, word_term
from certify.kernel.notation import parse
from certify.kernel.operations import ESTIMATORS
from certify.kernel.terms import TRUE, Term, conjuncts, make, subterms
from certify.prove import laws
from certify.prove.derivation import Known
from certify.prove.logic import for_all, universals
from certify.prove.matching import cancelled, halves, match, without_prefix
from certify.prove.search import BRIEF, FAIR, briefly, prove, within
from certify.prove.state import ONE_TERM, ProofState, eq, statement_named
from certify.prove.tactics.points import anchor_of

_STEPS = 40_000


def by_definition(state: ProofState, claim: Term, level: int) -> Known | None:
    """The claim is a predicate that is defined in plainer words."""
    if claim.op not in (*ESTIMATORS, "psd"):
        return None
    name = f"{claim.op}_definition"
    return state.cite(name, match(statement_named(name).conclusion, [claim]) or {}, partial(prove, state, level=level))


def _entry_by_entry(state: ProofState, claim: Term, level: int) -> Known | None:
    def each(guard: Term) -> Known | None:
        return for_all(state, guard, lambda inner, _, body: prove(inner, body, level))

    left, right = claim.args
    name = "same_entries" if left.sort.kind == "vector" else "same_columns"
    return state.cite(name, {"u": left, "v": right, "A": left, "B": right}, each)


def by_array_algebra(state: ProofState, claim: Term, level: int) -> Known | None:
    """An equation of arrays: multiply away an inverse at either end, and compare the entries."""
    if claim.op != "eq" or claim.args[0].sort.kind not in ("vector", "matrix"):
        return None
    left, right = claim.args
    with state.budget.share(_STEPS / 2):
        if known := _entry_by_entry(state, claim, BRIEF):
            return known
    words = [word for word in combination(left - right) if word]
    for end, name in ((0, f"cancel_left[{left.sort.kind}]"), (-1, "cancel_right")):
        for matrix in [
            word[end].args[0]
            for word in words
            if word[end].op in ("inv", "pinv") and len(set(word[end].sort.dims)) == 1
        ][:1]:
            if level and (key := ("cancelled", end, matrix)) not in state.done:
                state.done.add(key)
                values = {"G": matrix, "u": left, "v": right, "A": left, "B": right}
                if known := state.cite(name, values, partial(prove, state, level=level)):
                    return known
    return None


def by_invertibility(state: ProofState, claim: Term, level: int) -> Known | None:
    """A square matrix has full rank if it has an evident inverse, or if its quadratic form is positive."""
    ranks = [side for side in claim.args if side.op == "rank"] if claim.op == "eq" else []
    if not ranks or {*ranks[0].args[0].sort.dims, ranks[0]} != set(claim.args) or ("invertible", claim) in state.done:
        return None
    state.done.add(("invertible", claim))
    matrix, known = ranks[0].args[0], None
    for word in [word for word in combination(matrix) if word and len(combination(matrix)) == 1]:
        inverses = [make("transpose", matrix)] * bool(state.others)
        if all(len(set(factor.sort.dims)) == 1 for factor in word) and (len(word) > 1 or word[0].op == "inv"):
            inverses.append(word_term(tuple(f.args[0] if f.op == "inv" else make("inv", f) for f in reversed(word))))
        found = (
            state.cite("invertible_if_inverse", {"G": matrix, "H": each}, within(_STEPS / 8, state, BRIEF))
            for each in inverses
        )
        known = next(filter(None, found), None)
    known = known or state.cite("invertible_if_definite", {"G": matrix}, within(_STEPS, state, FAIR))
    return known and state.restated(known, claim)


def add_constant_vectors(state: ProofState, level: int) -> None:
    """A vector whose entries are all the same number is a multiple of the vector of ones."""
    for each in [
        each for each in universals(state) if each.variables[0].sort.kind == "index" and ONE_TERM not in state.done
    ]:
        for item, value in [part.args for part in conjuncts(each.body) if part.op == "eq" and each.condition is TRUE]:
            if item.op == "dot" and item.args[1].op == "var" and value.free.isdisjoint(each.variables):
                claim = eq(item.args[1], value * make("ones", *item.args[1].sort.dims))
                state.add(*filter(None, [briefly(state.without_goals(), claim)]))
                laws.settle(state)


def add_supports(state: ProofState, level: int) -> None:
    """A vector that a hypothesis confines to a subset equals its part on that subset."""
    for each in [each for each in universals(state) if len(each.variables) == 1 and ONE_TERM not in state.done]:
        named = [part.args[1] for part in subterms(each.condition, each.body) if part.op == "in"]
        vectors = [var for var in each.known.formula.free if var.sort.kind == "vector" and not var.random]
        if len(vectors) != 1 or each.variables[0].sort.kind != "index" or each.body.op not in ("eq", "in", "not", "or"):
            continue
        for subset in dict.fromkeys(s.args[0] if s.op == "complement" else s for s in named if s.op != "support"):
            if (
                subset.sort.dims == vectors[0].sort.dims
                and (key := ("supported", vectors[0], subset)) not in state.done
            ):
                state.done.add(key)
                if known := within(_STEPS / 8, state.without_goals(), BRIEF)(
                    eq(make("diag", subset) @ vectors[0], vectors[0])
                ):
                    state.add(known)
                    state.law("restricted_support", u=vectors[0], S=subset)
                    laws.settle(state)


def add_closed_forms(state: ProofState, level: int) -> None:
    """Solve each known A @ x == y for x, where the goal has the inverse of A."""
    inverses = [part for part in subterms(*state.goal_atoms()) if part.op == "inv"]
    for equation in (
        [k.formula for k in state.others if k.formula.op == "eq" and k.formula.args[0].sort.kind == "vector"]
        if inverses
        else ()
    ):
        difference = equation.args[0] - equation.args[1]
        for inverse in inverses:
            start, scale = max(combination(inverse.args[0]).items(), key=lambda item: len(item[0]))
            ends = [(word[-1], value) for word, value in combination(difference).items() if word[:-1] == start]
            minimisers = [anchor_of(each) for each in universals(state)]
            for unknown, value in sorted(ends, key=lambda end: end[0] not in minimisers)[:1]:
                if ("solved", equation) not in state.done and unknown.op == "var":
                    state.done.add(("solved", equation))
                    rest = cancelled(inverse.args[0] @ unknown - term_of(scale) / term_of(value) * difference)
                    if unknown not in rest.free:
                        state.add(
                            *filter(
                                None,
                                [within(_STEPS, state.without_goals(), FAIR)(eq(unknown, canonical(inverse @ rest)))],
                            )
                        )


_ISOMETRIES = (
    "all((1 - delta)*norm2(z)^2 <= norm2(A @ z)^2 <= (1 + delta)*norm2(z)^2 for z in vector(d) if norm0(z) <= k)",
    "all(abs(norm2(A @ z)^2 - norm2(z)^2) <= delta*norm2(z)^2 for z in vector(d) if norm0(z) <= k)",
)


def _support_of(vector: Term) -> Term:
    masks = {word[0] for word in combination(vector)}
    return masks.pop().args[0] if len(masks) == 1 and next(iter(masks)).op == "diag" else make("support", vector)


def add_isometry_bounds(state: ProofState) -> None:
    """A restricted isometry nearly keeps the inner products of sparse vectors."""
    names, side = statement_named("restricted_isometry").names, within(_STEPS, state.without_goals(), FAIR)
    formulas = [each.known.formula for each in universals(state)]
    for values in filter(None, (match(parse(text, names), formulas) for text in _ISOMETRIES)):
        for pair in [pair for atom in state.present("dot") for pair in halves(atom)]:
            u, v = (without_prefix(vector, values["A"]) for vector in pair)
            if u and v and u is not v and ("isometry", u, v) not in state.done:
                state.done.add(("isometry", u, v))
                both = (
                    make("union", _support_of(u), _support_of(v))
                    if _support_of(u) is not _support_of(v)
                    else _support_of(u)
                )
                if state.law("restricted_isometry", None, side, **values, u=u, v=v, S=both):
                    state.add(*filter(None, [side(eq(make("dot", u, v), 0))]))
