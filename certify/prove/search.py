"""Proving a formula from a state without hints: logic, laws, linear programmes and case splits."""

from collections.abc import Callable, Iterator
from functools import partial

from certify.kernel import polynomials as ring
from certify.kernel.normal import canonical, gap, monomial_term, term_of
from certify.kernel.sorts import FINITE_KINDS, Sort, fits
from certify.kernel.terms import FALSE, TRUE, ZERO, Term, bind, fresh, make, negate, number, opened, subterms
from certify.prove import laws
from certify.prove.arithmetic import GLANCE, HEAVY, LIGHT, MODERATE, UTMOST, Effort
from certify.prove.derivation import Block, Known
from certify.prove.factoring import by_factoring
from certify.prove.inequalities import InequalitySearch, is_about_numbers, is_transcendental
from certify.prove.laws.binders import functions_of, inclusions, kind_of, mean_laws
from certify.prove.state import ProofState, is_comparison, le, lt
from certify.prove.termwise import summand_of

# How hard to try: a look with each atom's own laws, then with related laws, then with splits, then with everything.
BRIEF, FAIR, THOROUGH = 0, 1, 2
_BRIEF_STEPS, _FAIR_STEPS = 8_000, 60_000
_EARLY_STEPS, _STRATEGY_STEPS = 40_000, 300_000
_NAMES = {"index": "j", "subset": "S", "vector": "u", "integer": "m", "matrix": "M", "real": "t"}


def briefly(state: ProofState, claim: Term, level: int = BRIEF) -> Known | None:
    """A side condition: a short search that is not repeated in the same situation."""
    key = (canonical(claim), level, frozenset(known for known in state.stated if known not in state.goals))
    if (known := state.lookup(claim)) or key in state.shared.failed:
        return known
    state.shared.failed.add(key)
    with state.budget.share(_FAIR_STEPS if level else _BRIEF_STEPS):
        if known := prove(state, claim, level):
            state.shared.failed.discard(key)
            return known
    return None


def prove_each(state: ProofState, claims: list[Term], level: int) -> list[Known] | Term:
    """A proof of each claim, or the first that has none. A `finite` waits, since a bound often shows it."""
    state, proofs = state.child(), {}
    for claim in sorted(claims, key=lambda claim: any(part.op == "finite" for part in (claim, *claim.args))):
        if not (known := prove(state, claim, level)):
            return claim
        proofs[claim] = known
        state.add(known)
    return [proofs[claim] for claim in claims]


def prove(state: ProofState, claim: Term, level: int = THOROUGH) -> Known | None:
    if known := state.lookup(claim):
        return known
    if claim.op == "and":
        parts = prove_each(state, list(claim.args), level)
        return None if isinstance(parts, Term) else state.by_cases(claim, parts)
    if claim.op == "all" and is_comparison(plain := canonical(claim)):  # it does not mention its variable
        return (known := prove(state, plain, level)) and state.restated(known, claim)
    if known := state.child().quick(claim):
        return known
    if claim.op == "finite":
        return _finiteness(state.child(), claim.args[0], level)
    inner = state.child()
    inner.goals = []
    if is_comparison(claim) and claim.op == "eq":
        inner.meet(claim)
        laws.settle(inner)
        if known := inner.quick(claim):
            return known
        halves_proved = prove_each(inner, [le(*claim.args), le(*claim.args[::-1])], level)
        return None if isinstance(halves_proved, Term) else state.by_cases(claim, halves_proved)
    # Done before the goal is denied, so that the supremum is known to be finite afterwards too.
    _least_upper_bound(inner, negate(claim), level)
    inner = inner.assuming(negate(claim), goal=True)
    contradiction = refute(inner, level)
    return contradiction and state.remember(state.derivation.have(inner.scope, contradiction))


def _finiteness(state: ProofState, term: Term, level: int) -> Known | None:
    side = partial(prove, state, level=min(level, FAIR))
    if term.op == "E":
        mean_laws(state, term.args[0], side)
    elif term.op == "sup" and kind_of(term) in FINITE_KINDS:
        state.law(f"sup_exists[{kind_of(term)}]", prove=side, **functions_of(term))
    if known := state.lookup(make("finite", term)):
        return known
    inner = state.assuming(negate(make("finite", term)), goal=True)
    laws.settle(inner)
    return inner.falsum and state.derivation.have(inner.scope, inner.falsum)


def with_witness(
    state: ProofState, existence: Known, then: Callable[[ProofState], Known | None], goal: bool
) -> Known | None:
    """Name what exists, and look for a contradiction with it."""
    scope = state.derivation.open_existential(state.scope, existence, _NAMES[kind_of(existence.formula)])
    inner = state.child()
    inner.done.add(("opened", existence))
    contradiction = then(inner.child(scope, goal))
    return contradiction and state.derivation.obtain(existence, scope, contradiction)


def split(
    state: ProofState, disjunction: Known, then: Callable[[ProofState], Known | None], goal: bool = True
) -> Known | None:
    blocks = []
    for option in disjunction.formula.args:
        inner = state.child()
        inner.done.add(("settled", disjunction))
        inner = inner.assuming(option, goal)
        if not (contradiction := then(inner)):
            return None
        if inner.scope not in contradiction.scopes:
            return contradiction
        blocks.append(Block(inner.scope, contradiction))
    return state.derivation.cases(disjunction, blocks)


def _by_arithmetic(state: ProofState, effort: Effort) -> Known | None:
    goals = [goal for goal in state.goals if is_comparison(goal.formula)]
    solved = {known for known, _, _ in state.arithmetic.solved}
    if not goals or not solved.isdisjoint(goals):
        # The goal lives on in the facts that it changed, so the search starts from those.
        free = frozenset().union(*[goal.formula.free for goal in state.goals])
        entries = state.arithmetic.entries
        near = [k for k in entries if isinstance(k, Known) and (not free or not k.formula.free.isdisjoint(free))]
        goals = [goal for goal in goals if goal not in solved] + sorted(near, key=lambda k: k not in state.stated)[:25]
    return state.falsum or state.arithmetic.contradiction(goals, effort)


def refute(state: ProofState, level: int = THOROUGH) -> Known | None:
    """A contradiction among the state's facts. The state is used up."""
    again = partial(refute, level=level)
    for known in state.goals:
        if known.formula.op == "any" and ("opened", known) not in state.done:
            return with_witness(state, known, again, goal=True)
    laws.settle(state)
    if state.falsum:
        return state.falsum
    for known in list(state.goals):
        formula = known.formula
        if formula.op == "any" and ("opened", known) not in state.done:
            return again(state)
        if formula.op == "or" and not laws.settled(state, known):
            return split(state, known, again)
        if formula.op == "ne" and ("opened", known) not in state.done:
            state.done.add(("opened", known))
            if result := _from_disequality(state, known, level):
                return result
        diverges = formula.op == "not" and formula.args[0].op == "finite"
        if diverges and (proof := _finiteness(state.child(), formula.args[0].args[0], level)):
            return state.derivation.resolve(known, [proof])
    # A goal about numbers alone meets the strategies early; one about arrays first gets the laws of its atoms.
    is_scalar = level == THOROUGH and all(is_about_numbers(goal.formula) for goal in state.goals)
    strategies = InequalitySearch(state.child()) if is_scalar else None
    early = any(is_transcendental(goal.formula) for goal in state.goals) if is_scalar else False
    if result := _by_arithmetic(state, GLANCE if early else LIGHT):
        return result
    if strategies and early and (result := strategies.resumed(_EARLY_STEPS) or _by_arithmetic(state, LIGHT)):
        return result
    side = partial(briefly, state)
    if level > BRIEF:
        laws.relate(state, side)
        factored = level == THOROUGH and not is_scalar and by_factoring(state, _without_goals(state))
        if (
            result := factored
            or (early and _attempt(state, _BRIEF_STEPS, _by_tangents))
            or _by_arithmetic(state, MODERATE)
        ):
            return result
    if strategies and (result := strategies.resumed(min(state.budget.left * 0.7, _STRATEGY_STEPS))):
        return result
    if result := _attempt(state, _FAIR_STEPS if level else _BRIEF_STEPS, _by_splitting, LIGHT, 6 if level else 3):
        return result
    for method in (_by_instances, _by_bounding, _by_summing, _by_existence):
        if result := _attempt(state, _FAIR_STEPS * (1 + 2 * level), method, level):
            return result
    if level == BRIEF:
        return None
    if state.present("P"):
        inclusions(state, partial(briefly, state, level=level - 1))
        if result := _by_arithmetic(state, LIGHT):
            return result
    laws.extend(state, side)
    if result := _by_arithmetic(state, HEAVY if level == THOROUGH else MODERATE):
        return result
    if level == FAIR:
        return None
    if not strategies and (result := InequalitySearch(state.child()).resumed(_FAIR_STEPS)):
        return result
    return _attempt(state, 300_000, _by_splitting, MODERATE, 8) or _by_arithmetic(state, UTMOST)


def _by_tangents(state: ProofState) -> Known | None:
    laws.extend(state, partial(briefly, state))
    return _by_arithmetic(state, LIGHT)


def _without_goals(state: ProofState) -> Callable[[Term], Known | None]:
    inner = state.child()
    inner.goals = []
    return partial(briefly, inner, level=FAIR)


def _attempt(state: ProofState, steps: int, method: Callable[..., Known | None], *options: object) -> Known | None:
    with state.budget.share(steps):
        return method(state.child(), *options)
    return None


def _from_disequality(state: ProofState, known: Known, level: int) -> Known | None:
    left, right = known.formula.args
    side = partial(prove, state, level=level)
    if left.scalar:
        if result := state.arithmetic.contradiction([known], GLANCE):
            return result
        either = state.facts.get(canonical(make("or", lt(left, right), lt(right, left))))
        if either and len(state.goals) == 1 and not laws.settled(state, either):
            return split(state, either, partial(refute, level=level))
        state.goals += [
            fact for side in (lt(left, right), lt(right, left)) if (fact := state.facts.get(canonical(side)))
        ]
        return None
    kind = left.sort.kind
    names = {"vector": ("zero_length", "same_entries"), "matrix": ("same_columns",), "subset": ("same_members",)}[kind]
    values = dict(zip({"vector": "uv", "matrix": "AB", "subset": "ST"}[kind], (left, right), strict=True))
    for name in names:
        if equal := state.cite(name, values, partial(briefly, state, level=FAIR) if name == "zero_length" else side):
            return state.derivation.resolve(known, [equal])
    return None


def _disjunctions(state: ProofState) -> list[Known]:
    """Those that are still open and bear on the goal, the nearest first."""
    near = set(state.goal_atoms()) | set(subterms(*[goal.formula for goal in state.goals]))
    free = frozenset().union(*[goal.formula.free for goal in state.goals])
    ranked: list[tuple[tuple[bool, ...], int, int, Known]] = []
    for known in state.others:
        if known.formula.op == "or" and not laws.settled(state, known):
            inside = [term for term in subterms(canonical(known.formula)) if term.op in ("abs", "min", "max", "ind")]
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
        return _by_arithmetic(inner, effort) or _by_splitting(inner, effort, depth - 1)

    return split(state, options[0], then)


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


def _by_instances(state: ProofState, level: int) -> Known | None:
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


def _by_existence(state: ProofState, level: int) -> Known | None:
    for known in state.others:
        if known.formula.op == "any" and ("opened", known) not in state.done:
            return with_witness(state, known, partial(refute, level=min(level, FAIR)), goal=False)
    return None


def _bounded_above(denial: Term) -> list[tuple[Term, ring.Monomial]]:
    """The suprema and largest entries that a goal bounds from above, given its negation."""
    value = gap(denial) if denial.op in ("le", "lt") else {}
    found = [(atom, m) for m, c in value.items() if c > 0 for atom, _ in m if atom.op in ("sup", "norminf")]
    return sorted(found, key=lambda pair: pair[0].digest)


def _least_upper_bound(state: ProofState, denial: Term, level: int) -> bool:
    """Solve the goal for a supremum over infinitely many points, and bound each of them."""
    for atom, monomial in _bounded_above(denial):
        if atom.op == "sup" and kind_of(atom) not in FINITE_KINDS and (atom, 1) in monomial:
            value = gap(denial)
            rest = term_of({m: -c for m, c in value.items() if m != monomial})
            bound = canonical(rest / monomial_term(monomial - {(atom, 1)}, value[monomial]))
            guard = partial(briefly, state, level=min(level, FAIR))
            if state.law(f"sup_least[{kind_of(atom)}]", prove=guard, b=bound, **functions_of(atom)):
                return True
    return False


def _by_bounding(state: ProofState, level: int) -> Known | None:
    """The goal bounds a supremum or a largest entry from above: look at an arbitrary, or at the best, point."""
    for goal in state.goals:
        if _least_upper_bound(state, goal.formula, level):
            return _by_arithmetic(state, LIGHT)
        for atom, _ in _bounded_above(goal.formula):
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


def _by_summing(state: ProofState, level: int) -> Known | None:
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
                    return _by_arithmetic(state, LIGHT)
    return None
