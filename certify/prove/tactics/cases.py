"""Tactics that split on a known disjunction, such as the two cases of an absolute value."""

from certify.kernel.normal import canonical
from certify.kernel.terms import subterms
from certify.prove import laws
from certify.prove.arithmetic import GLANCE, LIGHT, MODERATE, Effort
from certify.prove.derivation import Known
from certify.prove.search import THOROUGH, by_arithmetic, split
from certify.prove.state import ProofState

_WITH_CASES = ("abs", "min", "max", "ind")


def _disjunctions(state: ProofState) -> list[Known]:
    """Those that are still open and bear on the goal, the nearest first."""
    near = set(state.goal_atoms()) | set(subterms(*[goal.formula for goal in state.goals]))
    free = frozenset().union(*[goal.formula.free for goal in state.goals])
    ranked: list[tuple[tuple[bool, ...], int, int, Known]] = []
    for known in state.others:
        if known.formula.op == "or" and not laws.settled(state, known):
            inside = [term for term in subterms(canonical(known.formula)) if term.op in _WITH_CASES]
            own = max(inside, key=lambda term: term.size, default=None)
            if not free or not known.formula.free.isdisjoint(free):
                rank = (
                    own not in near,
                    own is None or own.op != "ind",
                    known not in state.stated,
                    own is not None and own.op == "abs",
                )
                ranked.append((rank, known.formula.size, len(ranked), known))
    return [item[-1] for item in sorted(ranked)]


def _by_splitting(state: ProofState, effort: Effort, depth: int) -> Known | None:
    options = _disjunctions(state)
    if not options or not depth:
        return None

    def then(inner: ProofState) -> Known | None:
        laws.settle(inner)
        return by_arithmetic(inner, effort) or _by_splitting(inner, effort, depth - 1)

    return split(state, options[0], then)


def by_cases(state: ProofState, level: int) -> Known | None:
    return _by_splitting(state, LIGHT, 6 if level else 3)


def by_cases_of_goal(state: ProofState, level: int) -> Known | None:
    has_cases = any(atom.op in _WITH_CASES for atom in state.goal_atoms())
    return _by_splitting(state, GLANCE, 2) if has_cases else None


def by_many_cases(state: ProofState, level: int) -> Known | None:
    return _by_splitting(state, MODERATE if level == THOROUGH else LIGHT, 8)
