"""The laws that probabilities and expectations get."""

from itertools import permutations

from certify.kernel import polynomials as ring
from certify.kernel.normal import canonical, monomial_term, polynomial, term_of
from certify.kernel.sorts import FINITE_KINDS
from certify.kernel.terms import ONE, ZERO, Term, implies, make, negate
from certify.prove.derivation import Known
from certify.prove.laws.sums import functions_of, kind_of
from certify.prove.state import ProofState, Prove


def by_random_part(value: Term) -> list[tuple[Term, Term]]:
    """A number as a sum of fixed coefficients times random monomials."""
    groups: dict[Term, ring.Polynomial] = {}
    for monomial, coefficient in polynomial(value).items():
        random = frozenset([item for item in monomial if item[0].random])
        groups.setdefault(monomial_term(random), {})[monomial - random] = coefficient
    return [(term_of(groups[part]), part) for part in sorted(groups, key=lambda part: part.digest)]


def _unscale(state: ProofState, coefficient: Term, value: Term, prove: Prove) -> None:
    """If c·U has a finite mean and c is not zero, so has U."""
    key = ("unscaling", value)
    if key in state.done or state.lookup(make("finite", make("E", value))):
        return
    state.done.add(key)
    if state.probe(make("ne", coefficient, ZERO)):
        state.law("mean_linear", prove=prove, a=ONE / coefficient, U=coefficient * value, b=0, V=0)
        same = coefficient * value / coefficient
        state.law("dominated", prove=state.quick, U=value, V=same, W=same)
    state.done.discard(key)


def mean_laws(state: ProofState, value: Term, prove: Prove) -> Known | None:
    """Expand E(value) by linearity, and return its finiteness if that is known or follows."""
    value = canonical(value)
    mean = make("E", value)

    def finite(guard: Term) -> Known | None:
        if guard.op == "finite" and guard.args[0].op == "E":
            return state.lookup(guard) or mean_laws(state, guard.args[0].args[0], prove)
        return prove(guard)

    parts = by_random_part(value)
    if not value.random:
        state.law("mean_of_constant", eliminate=mean, c=value)
    elif value.op == "ind":
        state.law("mean_of_indicator", eliminate=mean, A=value.args[0])
    elif parts != [(ONE, value)]:
        coefficient, first = parts[0]
        rest = canonical(value - coefficient * first)
        if len(parts) == 1 and state.lookup(make("finite", mean)):
            _unscale(state, coefficient, first, finite)
        state.law("mean_linear", eliminate=mean, prove=finite, a=coefficient, U=first, b=1, V=rest)
    elif value.op == "sum":
        state.law(f"mean_of_sum[{kind_of(value)}]", prove=prove, f=functions_of(value)["f"])
    return state.lookup(make("finite", mean))


def basic(state: ProofState, atom: Term) -> None:
    if atom.op == "P":
        state.law("probability_bounds", A=atom.args[0])
        if state.generation == 1:
            state.law("probability_complement", A=atom.args[0])
    elif atom.op == "E":
        mean_laws(state, atom.args[0], state.lookup)


def _unions(state: ProofState, event: Term) -> None:
    if event.op == "any" and kind_of(event) in FINITE_KINDS:
        state.law(f"union_bound[{kind_of(event)}]", p=functions_of(event)["f"])
    elif event.op == "or":
        rest = event.args[1] if len(event.args) == 2 else make("or", *event.args[1:])
        state.law("union_of_two", A=event.args[0], B=rest)
        _unions(state, rest)


def related(state: ProofState, prove: Prove) -> None:
    """`prove` is a short search, for guards that are quantified."""
    for atom in state.present("E"):
        mean_laws(state, atom.args[0], prove)
        if state.lookup(make("finite", atom)) and atom not in state.arithmetic.rewriter.images:
            mean_laws(state, ZERO, prove)
            state.law("mean_monotone", U=ZERO, V=atom.args[0])
    events = [atom.args[0] for atom in state.present("P", generation=1)]
    for event in events:
        _unions(state, event)
        state.law("certain", prove=state.lookup, A=event)
    for first, second in permutations(events, 2):
        if state.lookup(implies(first, second)):
            state.law("inclusion", A=first, B=second)


def inclusions(state: ProofState, prove: Prove) -> None:
    """Try to place each event of the goal inside or around the others."""
    events = [atom.args[0] for atom in state.present("P")]
    for goal in state.goals:
        if goal.formula.op not in ("le", "lt"):
            continue
        for monomial, coefficient in polynomial(goal.formula.args[1] - goal.formula.args[0]).items():
            for atom in sorted([atom for atom, _ in monomial if atom.op == "P"], key=lambda atom: atom.digest):
                # The goal is to bound this event's probability from above.
                event = atom.args[0] if coefficient > 0 else negate(atom.args[0])
                for other in [side for e in reversed(events) if e is not atom.args[0] for side in (e, negate(e))][:8]:
                    state.law("inclusion", prove=prove, A=event, B=other)
                state.law("certain", prove=prove, A=negate(event))
