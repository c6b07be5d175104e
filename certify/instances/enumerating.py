"""Going through the plainest instances of a statement at chosen sizes, with noise whose law the kernel knows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import count, product
from math import prod
from typing import Any

from flint import fmpq

from certify.instances import plain_values
from certify.instances.building import Builder, Instance, Offer
from certify.instances.choices import Choices, Style
from certify.instances.drawing import ends
from certify.instances.plan import Condition, Plan, Step
from certify.instances.records import Record, written
from certify.instances.tightness import NO_VALUE
from certify.kernel import values as exact
from certify.kernel.evaluation import Evaluator
from certify.kernel.meter import Budget
from certify.kernel.notation import parse
from certify.kernel.operations import ESTIMATORS, OVER_OUTCOMES
from certify.kernel.printing import show
from certify.kernel.sorts import DIMENSION, fits
from certify.kernel.sources import Source, read_source
from certify.kernel.statement import Statement
from certify.kernel.terms import FALSE, ONE, TRUE, Term, conjunction, disjunction, lift, make, number, parts, substitute
from certify.kernel.values import Undecided, entries
from certify.theories.margins import plausible
from certify.theories.records import LAW_RECORDS

MAX_WORK = 60_000  # of one evaluation
MAX_NOISE_ENTRIES = 6  # a longer vector takes one random sign, since every outcome is enumerated
MAX_LISTED = 36  # entries of an array that is written out
PLAINEST = Choices(lambda _: 0)


def dimensions(statement: Statement) -> list[Term]:
    return [var for var in statement.variables if var.sort == DIMENSION]


def small_sizes(statement: Statement, choices: Sequence[int]) -> Iterator[dict[str, int]]:
    """Sizes that the hypotheses on dimensions alone allow, the smallest first."""
    dims = dimensions(statement)
    limits = [premise for premise in statement.premises if premise.free <= set(dims) and not premise.height]
    combinations = product(choices, repeat=len(dims)) if len(dims) < 5 else [(size,) * len(dims) for size in choices]
    for sizes in sorted(combinations, key=lambda sizes: (max(sizes, default=0), sum(sizes), sizes[::-1])):
        evaluator = Evaluator(dict(zip(dims, map(fmpq, sizes), strict=True)), work=MAX_WORK)
        with suppress(*NO_VALUE):
            if all(evaluator.value(limit) is not FALSE for limit in limits):
                yield {dim.name: size for dim, size in zip(dims, sizes, strict=True)}


def unused_name(stem: str, taken: Iterable[str]) -> str:
    names = set(taken)
    return next(name for k in count() if (name := stem + str(k or "")) not in names)


class Enumerator(Builder):
    """It backtracks, and charges its work to a budget. A hypothesis may leave something that only seems to hold."""

    breadth = None

    def __init__(self, general: Statement, sizes: Mapping[str, int], budget: Budget, law: str = "rademacher") -> None:
        budget.spend(sum(min(part.size, 400) for part in (*general.hypotheses, general.conclusion)))
        self.statement = statement = general.sized(sizes)
        super().__init__(Plan(statement.hypotheses, statement.variables, with_laws=True), [statement.conclusion])
        self.sizes, self.budget = sizes, budget
        self.nonzero = False  # whether a free variable must not be zero
        self.preferred: Mapping[Term, Term] = {}  # what is tried first
        self.listed = cache(self._listed)
        self.laws: dict[str, str] = {}
        self.noise: dict[Term, Source] = {}
        averaged = [p.args[0] for p in parts(*statement.hypotheses, statement.conclusion) if p.op in OVER_OUTCOMES]
        for var in statement.variables:
            if var.random and var not in self.plan.rules and any(self.plan.rests_on(t.free, var) for t in averaged):
                self._add_source(var, law)

    def _add_source(self, var: Term, law: str) -> None:
        demanded = LAW_RECORDS[self.plan.laws[var].op].forces if var in self.plan.laws else None
        law = demanded or law
        sizes = [plain_values.size_of(dim) for dim in var.sort.dims] if var.sort.kind in ("vector", "matrix") else []
        if law == "spike":
            law = f"spike({sizes[0]})" if len(sizes) == 1 else "rademacher"
        elif sizes and "(" not in law and (demanded or law == "gaussian" or sum(sizes) <= MAX_NOISE_ENTRIES):
            law += f"({', '.join(map(str, sizes))})"
        name = unused_name("z", [*self.statement.names, *self.laws])
        self.noise[var] = read_source(name, law, {}, Evaluator({}).value)
        self.laws[name] = law

    def start(self, choices: Choices = PLAINEST, order: int = 0) -> Instance:
        """With choices other than the PLAINEST, the plain values are shuffled, and drawn ones come among them."""
        style = Style(choices) if choices is PLAINEST else Style.drawn(choices)
        return Instance(Evaluator({}, list(self.noise.values())), replace(style, order=order))

    def value(self, term: Term, evaluator: Evaluator) -> Any:
        work = evaluator.work
        work[0] = allowed = MAX_WORK + 20 * prod(sorted(self.sizes.values())[-2:])
        try:
            return evaluator.value(term)
        finally:
            self.budget.spend(3 + min(term.size, 400) / 8 + min(allowed - work[0], allowed))
            work[0] = MAX_WORK // 10

    def _resolved(self, term: Term, instance: Instance) -> tuple[Term, bool]:
        """The term in the sources of noise and the evaluator's values, and whether it depends on the outcome."""
        term = substitute(term, instance.unevaluated)
        sources = {source.var for source in self.noise.values()}
        if term.free.isdisjoint(sources) and not term.probabilistic:
            return term, False
        steady = [var for var in term.free if var.random and var in instance.values]
        term = substitute(term, {var: _literal(instance.values[var], var) for var in steady})
        return term, term.random

    def residue(self, formula: Term, instance: Instance, every_outcome: bool = True) -> Term:
        """What evaluation leaves of a formula. Raises one of NO_VALUE where the kernel would have no rule."""
        (formula, noisy), evaluator, found = self._resolved(formula, instance), instance.evaluator, []
        for place in (place for _, place in evaluator.outcomes(formula)) if noisy else [evaluator]:
            found.append(self.value(formula, place))
            if found[-1] is exact.truth(not every_outcome):
                break
        if (result := (conjunction if every_outcome else disjunction)(found)).random:
            raise Undecided("a formula under Gaussian noise")
        return result

    def seems_true(self, formula: Term, instance: Instance, every_outcome: bool = True) -> bool:
        try:
            left = self.residue(formula, instance, every_outcome)
        except NO_VALUE:
            return False
        self.budget.spend(min(left.size, 1000))
        return left is TRUE or (left is not FALSE and plausible(left, self.budget))

    def meets(self, condition: Condition, instance: Instance) -> bool:
        return self.seems_true(condition.check, instance)

    def extended(self, outer: Instance, var: Term, offer: Offer) -> Instance | None:
        self.budget.spend(4)
        if offer.term is None:
            return super().extended(outer, var, offer)
        written_as = make("floor", offer.term) if var.whole and not offer.term.whole else offer.term
        term, noisy = self._resolved(written_as, outer)
        if not fits(term, var.sort) or (term.random and not var.random):
            return None
        if noisy or var.sort.domain:
            unevaluated, terms = outer.unevaluated | {var: term}, outer.terms | {var: written_as}
            return Instance(outer.evaluator.where({}), outer.style, outer.values | {var: None}, terms, unevaluated)
        found = super().extended(outer, var, Offer(self.value(term, outer.evaluator)))
        return found and replace(found, terms=outer.terms | {var: written_as})

    def _listed(self, var: Term) -> list[Term]:
        """The terms to try for a variable, whatever the values before it."""
        rule, found = self.plan.rules.get(var), list[Term]()
        if rule:
            found += plain_values.closed_forms(rule.source) if rule.source.op in ESTIMATORS else rule.terms
        elif var in self.noise:
            law, source = self.plan.laws.get(var), self.noise[var]
            # The largest multiple of its source that the stated law allows.
            proxy = LAW_RECORDS[law.op].proxy(law) if law else None
            scale = plain_values.square_root(proxy) if proxy and proxy.free <= self.plan.needs(var) else ONE
            scale = scale / make("sqrt", lift(source.proxy)) if law and source.proxy and source.proxy != 1 else scale
            found += plain_values.noisy(var.sort, source.var, scale)
        if not rule or not rule.binding or (rule.compute and rule.source.op not in ESTIMATORS):
            found += plain_values.plain(var.sort)
        self.budget.spend(8 * len(found))
        return found

    def offers(self, step: Step, instance: Instance) -> Iterator[Offer]:
        seen: set[object] = set()
        for offer in self._offers(step, instance):
            placed = None
            with suppress(*NO_VALUE):
                placed = self.extended(instance, step.var, offer)
            if placed is None:
                continue
            value = placed.unevaluated.get(step.var) or placed.values[step.var]
            zero = value is FALSE or value == frozenset() or all(cell == 0 for cell in entries(value))
            key = value if isinstance(value, Term) else tuple(entries(value))
            if key not in seen and not (zero and self.nonzero and not step.rule):
                seen.add(key)
                yield offer._replace(movable=offer.movable and step.var not in placed.unevaluated)

    def _offers(self, step: Step, instance: Instance) -> Iterator[Offer]:
        var, rule, choices = step.var, step.rule, instance.style.choices
        used = self.plan.needs(var).union(*[condition.formula.free for condition in step.conditions])
        noisy = {v: term for v, term in instance.unevaluated.items() if v in used and term.random}
        small = not var.sort.domain and prod(map(plain_values.size_of, var.sort.dims)) <= MAX_LISTED
        yield from [Offer(term=self.preferred[var])] if var in self.preferred else []
        if small and not noisy and (rule or (var not in self.noise and choices.chance(0.4))):
            with suppress(*NO_VALUE):
                self.budget.spend(40 * bool(var.sort.dims))
                yield from super().offers(step, instance)
        listed = self.listed(var)
        listed = [*listed[:-1], *([] if rule else self._suggested(step, instance)), *listed[-1:]]
        if choices is not PLAINEST and (not rule or choices.chance(0.3)):
            spread = choices.pick((2, 6, 30))
            listed = [
                term for _, term in sorted(enumerate(listed), key=lambda at: choices.below(64) * (spread + at[0]))
            ]
        yield from (Offer(term=term) for term in listed[:-1])
        if noisy and var.random and small:
            with suppress(*NO_VALUE):
                yield Offer(term=self._by_outcome(step, instance, noisy))
        elif small and step.conditions and not rule and var not in self.noise:
            with suppress(*NO_VALUE):
                self.budget.spend(150)
                yield from super().offers(step, instance)
        yield from (Offer(term=term) for term in listed[-1:])

    def _suggested(self, step: Step, instance: Instance) -> Iterator[Term]:
        """Values at and beside the places where a hypothesis starts to hold, and what else the hypotheses name."""
        var = step.var
        for end in ends(step, instance.evaluator) if var.scalar else ():
            yield from (number(end.floor() + shift) for shift in (0, 1, -1) if abs(end) < 10**9)
        for edge in step.edges:
            yield from (edge, edge / 2, edge * 2) if var.sort.kind in ("real", "vector") else (edge,)
            yield from [make("floor", edge) + 1] if var.whole else []
        quantified = [condition.formula for condition in step.conditions if condition.formula.height]
        for part in (*parts(*quantified), *([] if var.scalar else instance.values)):
            if part.sort == var.sort and part.free <= instance.values.keys():
                yield part

    def _by_outcome(self, step: Step, instance: Instance, noisy: Mapping[Term, Term]) -> Term:
        """A random value that meets the hypotheses in each outcome by itself."""
        step = Step(step.var, step.rule, [c for c in step.conditions if not c.formula.probabilistic])
        sources = [s for s in self.noise.values() if any(s.var in term.free for term in noisy.values())]
        if not step.conditions or not all(0 < source.count <= 2**MAX_NOISE_ENTRIES for source in sources):
            raise Undecided("the outcomes cannot be listed")
        table = None
        for _, place in instance.evaluator.outcomes(*[source.var for source in sources]):
            here = {var: self.value(term, place) for var, term in noisy.items()}
            rest = {var: term for var, term in instance.unevaluated.items() if var not in here}
            outcome = Instance(instance.evaluator.where(here), instance.style, instance.values | here, {}, rest)
            outcome.evaluator.known, outcome.evaluator.outer = instance.evaluator.known | here, None
            if (found := next(self.extensions(step, outcome, self._offers(step, outcome)), None)) is None:
                raise Undecided("no value fits an outcome")
            term = (
                found.terms[step.var] if step.var in found.unevaluated else _literal(found.values[step.var], step.var)
            )
            event = conjunction(make("eq", s.var, _literal(place.known[s.var], s.var)) for s in sources)
            table = term if table is None or table is term else make("if", event, term, table)
        return table or step.var

    def record(self, instance: Instance) -> Record:
        """The instance as a witness. A small rational value is written out, and any other as the term for it."""
        texts = {name: str(size) for name, size in self.sizes.items()}
        names = {**self.statement.names, **{source.var.name: source.var for source in self.noise.values()}}
        for var, value in instance.values.items():
            cells = entries(value)
            short = all(isinstance(cell, fmpq) and cell.height_bits() < 130 for cell in cells)
            short = short and len(cells) * (3 if var.sort.kind == "vector" else 1) <= MAX_LISTED
            listed = short or (isinstance(value, frozenset) and len(value) < 10) or var not in instance.terms
            texts[var.name] = written(value) if listed else show(instance.terms[var], names)
        used = frozenset().union(*[term.free for term in instance.terms.values()])
        laws = {source.var.name: self.laws[source.var.name] for source in self.noise.values() if source.var in used}
        return ({"law": laws} if laws else {}) | {"values": texts}


def _literal(value: Any, like: Term) -> Term:
    if isinstance(value, frozenset):
        return parse(written(value), {}, like.sort)
    if isinstance(value, fmpq | Term):
        return make("position", lift(value), *like.sort.dims) if like.sort.kind == "index" else lift(value)
    return make("list", *[_literal(row, like) for row in exact.rows(value)])
