"""Proving a formula from a context without hints: logic, laws, linear programmes and case splits."""

from collections.abc import Callable, Iterator
from functools import partial

from certify.kernel import polynomials as ring
from certify.kernel.normal import canonical, gap, monomial_term, term_of
from certify.kernel.sorts import FINITE_KINDS, Sort, fits
from certify.kernel.terms import FALSE, TRUE, ZERO, Term, bind, fresh, make, negate, number, opened, subterms
from certify.prove import laws
from certify.prove.arithmetic import GLANCE, HEAVY, LIGHT, MODERATE, UTMOST, Effort
from certify.prove.context import Context, is_comparison, le, lt
from certify.prove.derivation import Block, Known
from certify.prove.laws.binders import functions_of, inclusions, kind_of, mean_laws
from certify.prove.strategies import Strategies, is_about_numbers, is_transcendental
from certify.prove.strategies.factoring import by_factoring
from certify.prove.termwise import summand_of

# How hard to try: a look with each atom's own laws, then with related laws, then with splits, then with everything.
BRIEF, FAIR, THOROUGH = 0, 1, 2
_BRIEF_STEPS, _FAIR_STEPS = 8_000, 60_000
_EARLY_STEPS, _STRATEGY_STEPS = 40_000, 300_000
_NAMES = {"index": "j", "subset": "S", "vector": "u", "integer": "m", "matrix": "M", "real": "t"}


def briefly(context: Context, claim: Term, level: int = BRIEF) -> Known | None:
    """A side condition: a short search that is not repeated in the same situation."""
    key = (canonical(claim), level, frozenset(known for known in context.stated if known not in context.goals))
    if (known := context.lookup(claim)) or key in context.search.failed:
        return known
    context.search.failed.add(key)
    with context.budget.share(_FAIR_STEPS if level else _BRIEF_STEPS):
        if known := prove(context, claim, level):
            context.search.failed.discard(key)
            return known
    return None


def prove_each(context: Context, claims: list[Term], level: int) -> list[Known] | Term:
    """A proof of each claim, or the first that has none. A `finite` waits, since a bound often shows it."""
    context, proofs = context.child(), {}
    for claim in sorted(claims, key=lambda claim: any(part.op == "finite" for part in (claim, *claim.args))):
        if not (known := prove(context, claim, level)):
            return claim
        proofs[claim] = known
        context.add(known)
    return [proofs[claim] for claim in claims]


def prove(context: Context, claim: Term, level: int = THOROUGH) -> Known | None:
    if known := context.lookup(claim):
        return known
    if claim.op == "and":
        parts = prove_each(context, list(claim.args), level)
        return None if isinstance(parts, Term) else context.by_cases(claim, parts)
    if claim.op == "all" and is_comparison(plain := canonical(claim)):  # it does not mention its variable
        return (known := prove(context, plain, level)) and context.restated(known, claim)
    if known := context.child().quick(claim):
        return known
    if claim.op == "finite":
        return _finiteness(context.child(), claim.args[0], level)
    inner = context.child()
    inner.goals = []
    if is_comparison(claim) and claim.op == "eq":
        inner.meet(claim)
        laws.settle(inner)
        if known := inner.quick(claim):
            return known
        halves_proved = prove_each(inner, [le(*claim.args), le(*claim.args[::-1])], level)
        return None if isinstance(halves_proved, Term) else context.by_cases(claim, halves_proved)
    # Done before the goal is denied, so that the supremum is known to be finite afterwards too.
    _least_upper_bound(inner, negate(claim), level)
    inner = inner.assuming(negate(claim), goal=True)
    contradiction = refute(inner, level)
    return contradiction and context.remember(context.derivation.have(inner.scope, contradiction))


def _finiteness(context: Context, term: Term, level: int) -> Known | None:
    side = partial(prove, context, level=min(level, FAIR))
    if term.op == "E":
        mean_laws(context, term.args[0], side)
    elif term.op == "sup" and kind_of(term) in FINITE_KINDS:
        context.law(f"sup_exists[{kind_of(term)}]", prove=side, **functions_of(term))
    if known := context.lookup(make("finite", term)):
        return known
    inner = context.assuming(negate(make("finite", term)), goal=True)
    laws.settle(inner)
    return inner.falsum and context.derivation.have(inner.scope, inner.falsum)


def with_witness(
    context: Context, existence: Known, then: Callable[[Context], Known | None], goal: bool
) -> Known | None:
    """Name what exists, and look for a contradiction with it."""
    scope = context.derivation.open_existential(context.scope, existence, _NAMES[kind_of(existence.formula)])
    inner = context.child()
    inner.done.add(("opened", existence))
    contradiction = then(inner.child(scope, goal))
    return contradiction and context.derivation.obtain(existence, scope, contradiction)


def split(
    context: Context, disjunction: Known, then: Callable[[Context], Known | None], goal: bool = True
) -> Known | None:
    blocks = []
    for option in disjunction.formula.args:
        inner = context.child()
        inner.done.add(("settled", disjunction))
        inner = inner.assuming(option, goal)
        if not (contradiction := then(inner)):
            return None
        if inner.scope not in contradiction.scopes:
            return contradiction
        blocks.append(Block(inner.scope, contradiction))
    return context.derivation.cases(disjunction, blocks)


def _by_arithmetic(context: Context, effort: Effort) -> Known | None:
    goals = [goal for goal in context.goals if is_comparison(goal.formula)]
    solved = {known for known, _, _ in context.arithmetic.solved}
    if not goals or not solved.isdisjoint(goals):
        # The goal lives on in the facts that it changed, so the search starts from those.
        free = frozenset().union(*[goal.formula.free for goal in context.goals])
        entries = context.arithmetic.entries
        near = [k for k in entries if isinstance(k, Known) and (not free or not k.formula.free.isdisjoint(free))]
        goals = [goal for goal in goals if goal not in solved] + sorted(near, key=lambda k: k not in context.stated)[
            :25
        ]
    return context.falsum or context.arithmetic.contradiction(goals, effort)


def refute(context: Context, level: int = THOROUGH) -> Known | None:
    """A contradiction among the context's facts. The context is used up."""
    again = partial(refute, level=level)
    for known in context.goals:
        if known.formula.op == "any" and ("opened", known) not in context.done:
            return with_witness(context, known, again, goal=True)
    laws.settle(context)
    if context.falsum:
        return context.falsum
    for known in list(context.goals):
        formula = known.formula
        if formula.op == "any" and ("opened", known) not in context.done:
            return again(context)
        if formula.op == "or" and not laws.settled(context, known):
            return split(context, known, again)
        if formula.op == "ne" and ("opened", known) not in context.done:
            context.done.add(("opened", known))
            if result := _from_disequality(context, known, level):
                return result
        diverges = formula.op == "not" and formula.args[0].op == "finite"
        if diverges and (proof := _finiteness(context.child(), formula.args[0].args[0], level)):
            return context.derivation.resolve(known, [proof])
    # A goal about numbers alone meets the strategies early; one about arrays first gets the laws of its atoms.
    is_scalar = level == THOROUGH and all(is_about_numbers(goal.formula) for goal in context.goals)
    strategies = Strategies(context.child()) if is_scalar else None
    early = any(is_transcendental(goal.formula) for goal in context.goals) if is_scalar else False
    if result := _by_arithmetic(context, GLANCE if early else LIGHT):
        return result
    if strategies and early and (result := strategies.resumed(_EARLY_STEPS) or _by_arithmetic(context, LIGHT)):
        return result
    side = partial(briefly, context)
    if level > BRIEF:
        laws.relate(context, side)
        factored = level == THOROUGH and not is_scalar and by_factoring(context, _without_goals(context))
        if (
            result := factored
            or (early and _attempt(context, _BRIEF_STEPS, _by_tangents))
            or _by_arithmetic(context, MODERATE)
        ):
            return result
    if strategies and (result := strategies.resumed(min(context.budget.left * 0.7, _STRATEGY_STEPS))):
        return result
    if result := _attempt(context, _FAIR_STEPS if level else _BRIEF_STEPS, _by_splitting, LIGHT, 6 if level else 3):
        return result
    for method in (_by_instances, _by_bounding, _by_summing, _by_existence):
        if result := _attempt(context, _FAIR_STEPS * (1 + 2 * level), method, level):
            return result
    if level == BRIEF:
        return None
    if context.present("P"):
        inclusions(context, partial(briefly, context, level=level - 1))
        if result := _by_arithmetic(context, LIGHT):
            return result
    laws.extend(context, side)
    if result := _by_arithmetic(context, HEAVY if level == THOROUGH else MODERATE):
        return result
    if level == FAIR:
        return None
    if not strategies and (result := Strategies(context.child()).resumed(_FAIR_STEPS)):
        return result
    return _attempt(context, 300_000, _by_splitting, MODERATE, 8) or _by_arithmetic(context, UTMOST)


def _by_tangents(context: Context) -> Known | None:
    laws.extend(context, partial(briefly, context))
    return _by_arithmetic(context, LIGHT)


def _without_goals(context: Context) -> Callable[[Term], Known | None]:
    inner = context.child()
    inner.goals = []
    return partial(briefly, inner, level=FAIR)


def _attempt(context: Context, steps: int, method: Callable[..., Known | None], *options: object) -> Known | None:
    with context.budget.share(steps):
        return method(context.child(), *options)
    return None


def _from_disequality(context: Context, known: Known, level: int) -> Known | None:
    left, right = known.formula.args
    side = partial(prove, context, level=level)
    if left.scalar:
        if result := context.arithmetic.contradiction([known], GLANCE):
            return result
        either = context.facts.get(canonical(make("or", lt(left, right), lt(right, left))))
        if either and len(context.goals) == 1 and not laws.settled(context, either):
            return split(context, either, partial(refute, level=level))
        context.goals += [
            fact for side in (lt(left, right), lt(right, left)) if (fact := context.facts.get(canonical(side)))
        ]
        return None
    kind = left.sort.kind
    names = {"vector": ("zero_length", "same_entries"), "matrix": ("same_columns",), "subset": ("same_members",)}[kind]
    values = dict(zip({"vector": "uv", "matrix": "AB", "subset": "ST"}[kind], (left, right), strict=True))
    for name in names:
        if equal := context.cite(
            name, values, partial(briefly, context, level=FAIR) if name == "zero_length" else side
        ):
            return context.derivation.resolve(known, [equal])
    return None


def _disjunctions(context: Context) -> list[Known]:
    """Those that are still open and bear on the goal, the nearest first."""
    near = set(context.goal_atoms()) | set(subterms(*[goal.formula for goal in context.goals]))
    free = frozenset().union(*[goal.formula.free for goal in context.goals])
    ranked: list[tuple[tuple[bool, ...], int, int, Known]] = []
    for known in context.others:
        if known.formula.op == "or" and not laws.settled(context, known):
            inside = [term for term in subterms(canonical(known.formula)) if term.op in ("abs", "min", "max", "ind")]
            own = max(inside, key=lambda term: term.size, default=None)
            if not free or not known.formula.free.isdisjoint(free):
                rank = (
                    own not in near,
                    own is None or own.op != "ind",
                    known not in context.stated,
                    own is not None and own.op == "abs",
                )
                ranked.append((rank, known.formula.size, len(ranked), known))
    return [item[-1] for item in sorted(ranked)]


def _by_splitting(context: Context, effort: Effort, depth: int) -> Known | None:
    options = _disjunctions(context)
    if not options or not depth:
        return None

    def then(inner: Context) -> Known | None:
        laws.settle(inner)
        return _by_arithmetic(inner, effort) or _by_splitting(inner, effort, depth - 1)

    return split(context, options[0], then)


def _candidates(context: Context, sort: Sort) -> Iterator[Term]:
    """Values to try for a variable that should exist."""
    terms = subterms(*[known.formula for known in reversed(context.stated)])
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


def _by_instances(context: Context, level: int) -> Known | None:
    """The goal says that something exists: try the plain candidates."""
    for known in list(context.goals):
        if known.formula.op == "all":
            var = known.formula.args[0]
            for point in _candidates(context, var.sort):
                if not (point.random and known.formula.probabilistic):
                    case = context.derivation.specialise(known, point)
                    if proof := briefly(context, negate(case.formula)):
                        inner = context.child()
                        inner.add(proof, case)
                        laws.settle(inner)
                        if inner.falsum:
                            return inner.falsum
            if var.sort.kind == "subset" and (result := _subset_of_size(context, known, level)):
                return result
    return None


def _subset_of_size(context: Context, denial: Known, level: int) -> Known | None:
    var, condition, body = opened(denial.formula)
    for part in subterms(condition, body):
        if part.op in ("eq", "ne") and make("card", var) in part.args:
            size = part.args[part.args[0].op == "card"]
            if size.whole and var not in size.free:
                empty = next(_candidates(context, var.sort))
                context.law("card_definition", S=empty)
                if found := context.cite("superset_exists", {"S": empty, "k": size}, context.quick):
                    context.goals.remove(denial)
                    return with_witness(context, found, partial(refute, level=level), goal=True)
    return None


def _by_existence(context: Context, level: int) -> Known | None:
    for known in context.others:
        if known.formula.op == "any" and ("opened", known) not in context.done:
            return with_witness(context, known, partial(refute, level=min(level, FAIR)), goal=False)
    return None


def _bounded_above(denial: Term) -> list[tuple[Term, ring.Monomial]]:
    """The suprema and largest entries that a goal bounds from above, given its negation."""
    value = gap(denial) if denial.op in ("le", "lt") else {}
    found = [(atom, m) for m, c in value.items() if c > 0 for atom, _ in m if atom.op in ("sup", "norminf")]
    return sorted(found, key=lambda pair: pair[0].digest)


def _least_upper_bound(context: Context, denial: Term, level: int) -> bool:
    """Solve the goal for a supremum over infinitely many points, and bound each of them."""
    for atom, monomial in _bounded_above(denial):
        if atom.op == "sup" and kind_of(atom) not in FINITE_KINDS and (atom, 1) in monomial:
            value = gap(denial)
            rest = term_of({m: -c for m, c in value.items() if m != monomial})
            bound = canonical(rest / monomial_term(monomial - {(atom, 1)}, value[monomial]))
            guard = partial(briefly, context, level=min(level, FAIR))
            if context.law(f"sup_least[{kind_of(atom)}]", prove=guard, b=bound, **functions_of(atom)):
                return True
    return False


def _by_bounding(context: Context, level: int) -> Known | None:
    """The goal bounds a supremum or a largest entry from above: look at an arbitrary, or at the best, point."""
    for goal in context.goals:
        if _least_upper_bound(context, goal.formula, level):
            return _by_arithmetic(context, LIGHT)
        for atom, _ in _bounded_above(goal.formula):
            array, name = atom.args[0], "norminf_attained"
            if ("attained", atom) in context.done or (atom.op == "sup" and kind_of(atom) not in FINITE_KINDS):
                continue
            context.done.add(("attained", atom))
            if atom.op == "sup":
                name = f"sup_attained[{kind_of(atom)}]"
            elif array.sort.kind == "matrix":
                name = "largest_entry_attained"
            values = functions_of(atom) if atom.op == "sup" else {"u": array, "A": array}
            if best := context.cite(name, values, partial(briefly, context, level=min(level, FAIR))):
                context.add(*map(context.remember, context.derivation.parts(best)), goal=True)
                return refute(context, level)
    return None


def _by_summing(context: Context, level: int) -> Known | None:
    """The goal compares sums over one index: compare their terms."""
    for goal in context.goals:
        if goal.formula.op != "lt" or ("summed", goal) in context.done:
            continue
        context.done.add(("summed", goal))
        value = gap(goal.formula)
        atoms = [atom for atom in ring.atoms_of(value) if atom.op in ("sum", "norm0", "norm1", "norm2", "card", "dot")]
        sorts = [a.args[0].sort if a.op == "sum" else Sort("index", a.args[0].sort.dims) for a in atoms]
        for sort in dict.fromkeys(sorts):
            var = fresh(sort, goal.formula)
            summands = [(summand_of(context, monomial, var), coefficient) for monomial, coefficient in value.items()]
            if all(summand for summand, _ in summands):
                total = canonical(make("add", ZERO, *[summand * -weight for summand, weight in summands if summand]))
                guard = partial(prove, context, level=min(level, FAIR))
                if context.law(f"sum_nonnegative[{sort.kind}]", prove=guard, f=bind("lambda", var, TRUE, total)):
                    return _by_arithmetic(context, LIGHT)
    return None
