"""Tactics for claims about whole vectors and matrices."""

from functools import partial

from certify.kernel.normal import combination
from certify.kernel.notation import parse
from certify.kernel.operations import ESTIMATORS
from certify.kernel.terms import Term, make
from certify.prove.derivation import Known
from certify.prove.logic import for_all, universals
from certify.prove.matching import halves, match, without_prefix
from certify.prove.search import BRIEF, FAIR, prove, within
from certify.prove.state import ProofState, eq, statement_named

_STEPS = 40_000


def by_definition(state: ProofState, claim: Term, level: int) -> Known | None:
    """The claim is a predicate that is defined in plainer words."""
    if claim.op not in (*ESTIMATORS, "psd") or not level:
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
        for matrix in [word[end].args[0] for word in words if word[end].op == "inv"][:1]:
            if level and (key := ("cancelled", end, matrix)) not in state.done:
                state.done.add(key)
                values = {"G": matrix, "u": left, "v": right, "A": left, "B": right}
                if known := state.cite(name, values, partial(prove, state, level=level)):
                    return known
    return None


def by_definiteness(state: ProofState, claim: Term, level: int) -> Known | None:
    """A square matrix has full rank if its quadratic form is positive."""
    ranks = [side for side in claim.args if side.op == "rank"] if claim.op == "eq" else []
    if (
        not level
        or not ranks
        or {*ranks[0].args[0].sort.dims, ranks[0]} != set(claim.args)
        or ("definite", claim) in state.done
    ):
        return None
    state.done.add(("definite", claim))
    known = state.cite("invertible_if_definite", {"G": ranks[0].args[0]}, within(_STEPS, state, FAIR))
    return known and state.restated(known, claim)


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
            if u and v and u is not v:
                both = (
                    make("union", _support_of(u), _support_of(v))
                    if _support_of(u) is not _support_of(v)
                    else _support_of(u)
                )
                if state.law("restricted_isometry", None, side, **values, u=u, v=v, S=both):
                    mask = make("diag", both)
                    state.add(*filter(None, [side(eq(mask @ w, w)) for w in (u, v)]))
                    state.add(*filter(None, [side(eq(make("dot", u, v), 0))]))
