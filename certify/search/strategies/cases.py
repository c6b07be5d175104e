"""Making smaller regions: learning a fact, splitting into cases, and substituting for a variable."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce

import numpy as np
from flint import fmpq

from certify.kernel import polynomials as ring
from certify.kernel.normal import canonical, gap, polynomial, term_of
from certify.kernel.polynomials import Polynomial
from certify.kernel.terms import FALSE, INTEGER, REAL, TRUE, ZERO, Term, bind, fresh, make, negate, number
from certify.search.derivation import Known
from certify.search.refuter.isolation import solutions
from certify.search.strategies import algebra
from certify.search.strategies.algebra import leaves, replaced
from certify.search.strategies.region import Goal, Part, Region, goal_of, is_strict
from certify.search.strategies.rewriting import congruent, simplified_fact

Then = Callable[[Region], Known | None]


def learn(region: Region, facts: Iterable[Known]) -> None:
    """Add inequalities, each in its normal form and without the factors whose signs are known."""
    listed = sorted(facts, key=lambda fact: canonical(fact.formula).size)
    for fact in listed:
        region.logic.remember(fact)
    for fact in listed:
        fact = _strictly(region, fact)
        if both := _both_ways(region, fact):
            learn(region, both)
        elif canonical(fact.formula) is not TRUE:
            region.add(_rounded(region, _cancelled(region, simplified_fact(region, fact))))


def _strictly(region: Region, fact: Known) -> Known:
    """From a ≤ b and a ≠ b."""
    apart = None if is_strict(fact) else region.logic.lookup(make("ne", *fact.formula.args))
    if apart is None or ring.as_constant(value := gap(fact.formula)) is not None:
        return fact
    monomial = next(iter(value))
    ratio = value[monomial] / gap(apart.formula)[monomial]
    return region.conclude(Goal(value, True), [Part([apart], None, ratio**2)], [fact]) or fact


def _both_ways(region: Region, fact: Known) -> list[Known]:
    """abs(x) ≤ c says two things, and so do max(a, b) ≤ c and min(a, b) ≥ c."""
    value = gap(fact.formula)
    for atom in ring.atoms_of(value):
        weight = ring.as_constant(algebra.coefficients(value, atom)[algebra.degree(value, atom)]) or fmpq(0)
        if (
            atom.op in ("abs", "max", "min")
            and algebra.degree(value, atom) == 1
            and weight
            and (weight > 0) == (atom.op == "min")
        ):
            bounds = region.cite_all(f"{atom.op}_bounds", a=atom.args[0], b=atom.args[-1])
            bounds = [b for b in bounds if b.formula.op == "le" and ring.mentions(gap(b.formula), atom)][:2]
            sums = [ring.total([value, ring.scaled(gap(bound.formula), abs(weight))]) for bound in bounds]
            found = [
                region.conclude(Goal(total, is_strict(fact)), [Part([fact]), Part([bound], None, abs(weight))])
                for total, bound in zip(sums, bounds, strict=True)
            ]
            return [known for known in found if known and not ring.mentions(gap(known.formula), atom)]
    return []


def _learn_signs(region: Region) -> None:
    """The sign of each variable, since nearly every other step asks for it."""
    for leaf in dict.fromkeys(leaf for fact in region.facts for leaf in leaves(canonical(fact.formula))):
        value = ring.scaled(ring.unknown(leaf), region.samples.way(leaf))
        for strict in (True, False) if value and len(region.samples) else ():
            if region.sign(value, strict, 0):
                break
            if known := region.sign(value, strict):
                learn(region, [known])
                break


def _cancelled(region: Region, fact: Known) -> Known:
    content, found = algebra.factors(gap(fact.formula))
    if sum(power for _, power in found) < 2:
        return fact
    if is_strict(fact) and (each := _positive_factors(region, fact, found)):
        learn(region, each[:-1])
        return each[-1]
    positive: list[Known] = []
    rest = ring.constant(content)
    for factor, power in found:
        if len(factor) == 1 and (oriented := region.oriented(factor, True, 0)) and len(positive) < len(found) - 1:
            positive += [oriented[1]] * power
            rest = ring.scaled(rest, oriented[0] ** power)
        else:
            rest = ring.product(rest, ring.power(factor, power))
    return (positive and region.conclude(Goal(rest, is_strict(fact)), [Part([fact])], positive)) or fact


def _positive_factors(region: Region, fact: Known, factors: list[tuple[Polynomial, int]]) -> list[Known]:
    """If a product of nonnegative factors is positive, each of them is."""
    signs = []
    for factor, power in factors:
        if not (oriented := region.oriented(factor, False, 0)):
            return []
        signs += [oriented[1]] * power
    monomial, coefficient = next(iter(algebra.product(gap(sign.formula) for sign in signs).items()))
    whole = Part([fact], None, coefficient / gap(fact.formula)[monomial])
    each = [
        region.conclude(Goal(gap(s.formula), True), [whole], signs[:at] + signs[at + 1 :]) for at, s in enumerate(signs)
    ]
    return list(filter(None, each)) if all(each) else []


def _rounded(region: Region, fact: Known) -> Known:
    """From k > 0 get k ≥ 1, and from 2k ≥ 1 too."""
    value = dict(gap(fact.formula))
    offset = value.pop(ring.UNIT, fmpq(0))
    if not value or not all(atom.whole for atom in ring.atoms_of(value)):
        return fact
    content = reduce(fmpq.gcd, value.values(), fmpq(0))
    if (level := -offset / content).q == 1 and not is_strict(fact):
        return fact
    whole = term_of(ring.scaled(value, 1 / content))
    surplus = [Part([], None, level - level.floor())] * (level.q != 1)
    above = region.conclude(Goal(polynomial(whole - level.floor()), True), [Part([fact], None, 1 / content), *surplus])
    return region.logic.cite("integer_gap", {"k": level.floor(), "m": whole}, lambda _: above) or fact


def restricted(region: Region, fact: Known, old: Sequence[Known] | None = None) -> Region:
    """The part of the region where the fact holds."""
    formulas = [known.formula for known in (region.facts if old is None else old)]
    inner = region.inside(None, region.samples.where([fact.formula], formulas))
    learn(inner, [fact])
    return inner


def _learn_logarithms(region: Region) -> None:
    """A fact about products of exponentials also says something about their exponents."""
    for fact in list(region.facts):
        for high, low in algebra.exponential_sides(gap(fact.formula)) if ("logs", fact) not in region.marks else ():
            region.marks |= {("logs", fact)}
            if region.samples.allow(high, True) and region.samples.allow(low, True):
                known = region.cite("log_increasing" if is_strict(fact) else "log_monotone", a=low, b=high)
                learn(region, [known] if known else [])


def afresh(region: Region, goal: Goal, depth: int) -> Known | None:
    """The goal in a region that has new facts. Those that amount to an equation remove a variable first."""

    def prepared() -> tuple[Term, Term, Known] | None:
        _learn_signs(region)
        _learn_logarithms(region)
        ties = [gap(fact.formula) for fact in region.facts if not is_strict(fact) and len(region.samples)]
        ties = [value for value in ties if not (region.samples.signs(value) > 0).any()]
        return next(filter(None, (solved(region, value) for value in ties)), None)

    solution = region.kept("prepared", prepared)
    return substituted(region, goal, *solution, depth) if solution else region.sign(*goal, depth)


def by_cases(
    region: Region, goal: Goal, condition: Goal, depth: int, then: Then | None = None, otherwise: Then | None = None
) -> Known | None:
    """The goal where the condition holds, and where it fails."""
    then, otherwise = (case or partial(afresh, goal=goal, depth=depth) for case in (then, otherwise))
    for case, proceed, other in ((condition, then, condition.opposite), (condition.opposite, otherwise, condition)):
        if not region.samples.holds(other.formula, exactly=True).any() and (known := region.sign(*case, depth)):
            return proceed(region.kept(("given", case.formula), partial(_marked, region, known, condition)))

    def first_case() -> tuple[Region, Region]:
        outer = region.inside(region.assume(negate(goal.formula)))
        inner = outer.inside(outer.assume(condition.formula))
        return outer, _marked(inner, inner.logic.scope.assumption, condition)

    key = (goal.formula, condition.formula)
    outer, inner = region.kept(("first case", *key), first_case)
    denial = outer.logic.scope
    if not (contradiction := inner.clash(denial.assumption, then(inner))):
        return None
    failure = region.derivation.have(inner.logic.scope, contradiction)
    rest = region.kept(("second case", *key), partial(_marked, outer, failure, condition))
    return region.denied(denial, rest.clash(denial.assumption, otherwise(rest)))


def _marked(region: Region, fact: Known, condition: Goal) -> Region:
    inner = restricted(region, fact)
    inner.marks |= {("split", canonical(condition.formula))}
    return inner


def where_zero(region: Region, goal: Goal, value: Polynomial, depth: int) -> Then:
    """How to go on in a part of the region where the value vanishes. That part may have no samples of its own."""

    def then(inner: Region) -> Known | None:
        solution = inner.kept(("solved", term_of(value)), lambda: solved(inner, value))
        if not solution:
            return inner.sign(*goal, depth)
        wider = inner.kept("wider", lambda: inner.inside(None, region.samples))
        return substituted(wider, goal, *solution, depth)

    return then


def positive_or_zero(region: Region, goal: Goal, value: Polynomial, depth: int) -> Known | None:
    """The goal where something nonnegative is positive, and where it vanishes."""
    vanishing = where_zero(region, goal, value, depth)
    return region.sign(value) and by_cases(region, goal, Goal(value, True), depth, otherwise=vanishing)


def _logarithm(product: Term) -> Term:
    """Split as if every factor were positive, which is good enough for a guess."""
    content, found = algebra.factors(polynomial(product))
    bases = [(term_of(factor), power) for factor, power in found]
    logs = [(base.args[0] if base.op == "exp" else make("log", base)) * power for base, power in bases]
    return canonical(make("add", make("log", number(abs(content))), *logs))


def roots(value: Polynomial, leaf: Term) -> list[Term]:
    """Values of a variable at which the polynomial may vanish."""
    formula = make("eq", term_of(value), ZERO)
    hole = fresh(REAL, formula)
    found = solutions(replaced(formula, {leaf: hole}), hole)
    for high, low in [] if found else algebra.exponential_sides(value)[:1]:
        found = solutions(replaced(make("eq", _logarithm(high), _logarithm(low)), {leaf: hole}), hole)
    return [canonical(root) for root in found if leaf not in leaves(root)]


def solved(region: Region, value: Polynomial) -> tuple[Term, Term, Known] | None:
    """Where the value is zero: a variable, a term without it, and the proof that they are equal."""
    options = []
    for leaf in leaves(term_of(value)):
        for root in roots(value, leaf):
            signs = region.samples.signs(leaf - root)
            if not (np.abs(signs) > 0).any() and not np.isnan(signs[region.samples.plain]).any():
                options.append(((leaf.whole and not root.whole, algebra.difficulty(polynomial(root))), leaf, root))
    for _, leaf, root in sorted(options, key=lambda option: option[0])[:3]:
        if known := region.prove(make("eq", leaf, root)):
            return leaf, root, known
    return None


def moved(region: Region, fact: Known, old: Term, new: Term, equation: Known) -> Known | None:
    """An inequality with `new` for `old`."""
    before = term_of(gap(fact.formula))
    after = replaced(before, {old: new})
    if after is before:
        return fact
    same = congruent(region, before, old, new, equation)
    return same and region.conclude(Goal(polynomial(after), is_strict(fact)), [Part([fact]), Part([same])])


def without(region: Region, old: Term, new: Term, equation: Known) -> Region:
    """The region with a term for one of its variables."""
    column = region.samples.blurred(new)[0]
    inner = region.inside(None, region.samples.with_columns({old: column}))
    inner.facts = [fact for fact in region.facts if replaced(fact.formula, {old: new}) is fact.formula]
    changed = [moved(region, fact, old, new, equation) for fact in region.facts if fact not in inner.facts]
    formulas = [fact.formula for fact in changed if fact]
    inner.samples = inner.samples.where(formulas, [fact.formula for fact in inner.facts], exactly=False)
    learn(inner, filter(None, changed))
    return inner


def substituted(region: Region, goal: Goal, old: Term, new: Term, equation: Known, depth: int) -> Known | None:
    inner = region.kept(("without", old, new), lambda: without(region, old, new, equation))
    before = term_of(goal.value)
    if falsum := next((fact for fact in inner.facts if canonical(fact.formula) is FALSE), None):
        return region.denied(region.assume(negate(goal.formula)), falsum)
    known = afresh(inner, Goal(polynomial(replaced(before, {old: new})), goal.strict), depth)
    same = known and congruent(region, before, old, new, equation)
    return region.conclude(goal, [Part([known]), Part([same], None, fmpq(-1))]) if known and same else None


def renamed(
    region: Region,
    goal: Goal,
    term: Term,
    inverse: Callable[[Term], tuple[Term, Term]],
    facts: Sequence[Known],
    depth: int,
) -> Known | None:
    """Name a term, carry these facts about it over to the name, and substitute for what `inverse` then gives."""

    def build() -> tuple[Region, Known, Region, Term, Term, Known] | None:
        outer = region.inside(region.assume(negate(goal.formula)))
        hole = fresh(INTEGER if term.whole else REAL, term)
        absence = region.assume(negate(bind("any", hole, TRUE, make("eq", hole, term))))
        existence = region.derivation.have(absence, region.derivation.specialise(absence.assumption, term))
        inner, name, (definition,) = outer.named(existence, "m" if term.whole else "r", region.samples.blurred(term)[0])
        inner.logic.remember(definition)
        inner.marks |= {("named", name)}
        old, new = inverse(name)
        if old is term:
            equation: Known | None = definition
        elif canonical(-old) is term:
            equation = _equal(inner, old, new, [definition], 1)
        else:
            back = replaced(new, {name: term})
            same = congruent(inner, new, name, term, definition)
            undone = same and inner.prove(make("eq", back, old))
            equation = same and undone and _equal(inner, old, new, [same, undone], -1)
        if not equation:
            return None
        change = (old, new, equation) if canonical(-old) is term else (term, name, definition)
        learn(inner, filter(None, [moved(inner, fact, *change) for fact in facts]))
        return outer, existence, inner, old, new, equation

    if not (built := region.kept(("renamed", goal.formula, term), build)):
        return None
    outer, existence, inner, old, new, equation = built
    denial = outer.logic.scope
    contradiction = inner.clash(denial.assumption, substituted(inner, goal, old, new, equation, depth))
    return region.denied(
        denial, contradiction and region.derivation.obtain(existence, inner.logic.scope, contradiction)
    )


def _equal(region: Region, first: Term, second: Term, equations: Sequence[Known], sign: int) -> Known | None:
    """first == second, where this multiple of the equations adds up to that."""
    halves = [
        region.conclude(
            Goal(polynomial((second - first) * way)), [Part([eq], None, fmpq(way * sign)) for eq in equations]
        )
        for way in (1, -1)
    ]
    return region.logic.by_cases(make("eq", first, second), list(filter(None, halves))) if all(halves) else None


def as_inequalities(region: Region, equation: Known) -> list[Known]:
    value = gap(equation.formula)
    halves = (region.conclude(Goal(ring.scaled(value, way)), [Part([equation], None, fmpq(way))]) for way in (1, -1))
    return list(filter(None, halves))


def transferred(region: Region, values: dict[Term, Term]) -> None:
    """Learn of new variables whatever was known of the old ones, where that follows easily."""
    for fact in list(region.facts):
        if (formula := replaced(fact.formula, dict(values))) is not fact.formula:
            goal = goal_of(formula)
            if known := region.sign(goal.value, True, int(goal.strict)) or region.sign(goal.value, False, 1):
                learn(region, [known])


def forget(region: Region, leaf: Term) -> None:
    region.facts = [fact for fact in region.facts if leaf not in leaves(canonical(fact.formula))]
    region.failed = {}
