"""A statement at chosen sizes and with chosen noise, whose variables get exact values one by one."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from itertools import count, product
from math import prod
from random import Random
from typing import Any

from flint import fmpq

from certify.instances import plain_values as options
from certify.instances.equations import LAWS, by_last_variable, ordered, solutions
from certify.instances.literals import is_literal, is_zero, literal, written
from certify.kernel import balls
from certify.kernel import values as exact
from certify.kernel.errors import InputError, Rejected
from certify.kernel.evaluation import Evaluator
from certify.kernel.meter import Budget
from certify.kernel.operations import ESTIMATORS, OVER_OUTCOMES
from certify.kernel.sorts import DIMENSION, fits
from certify.kernel.sources import Source, read_source
from certify.kernel.statement import Statement
from certify.kernel.terms import FALSE, ONE, TRUE, Term, conjunction, disjunction, lift, make, number, substitute
from certify.kernel.values import Undecided
from certify.theories.margins import plausible

Record = dict[str, Any]
Values = dict[Term, Term]
MAX_WORK = 60_000  # of one evaluation
MAX_NOISE_ENTRIES = 6  # a longer vector takes one random sign, since every outcome is enumerated
NO_VALUE = (Undecided, InputError, Rejected, ZeroDivisionError)


def dimensions(statement: Statement) -> list[Term]:
    return [var for var in statement.variables if var.sort == DIMENSION]


def small_sizes(statement: Statement, choices: Sequence[int]) -> Iterator[dict[str, int]]:
    """Sizes that the hypotheses on dimensions alone allow, the smallest first."""
    dims = dimensions(statement)
    limits = [premise for premise in statement.premises if premise.free <= set(dims) and not premise.height]
    combinations: Iterable[tuple[int, ...]] = product(choices, repeat=len(dims))
    if len(dims) > 4:
        combinations = [(size,) * len(dims) for size in choices]
    for sizes in sorted(combinations, key=lambda sizes: (max(sizes, default=0), sum(sizes), sizes[::-1])):
        evaluator = Evaluator(dict(zip(dims, map(fmpq, sizes), strict=True)), work=MAX_WORK)
        try:
            if all(evaluator.value(limit) is not FALSE for limit in limits):
                yield {dim.name: size for dim, size in zip(dims, sizes, strict=True)}
        except NO_VALUE:
            continue


def unused_name(stem: str, taken: Iterable[str]) -> str:
    names = set(taken)
    return next(name for k in count() if (name := stem + str(k or "")) not in names)


def _mentions(term: Term, ops: Iterable[str], var: Term) -> Iterator[Term]:
    """The subterms of these kinds, inside binders too, whose first operand has the variable."""
    if var in term.free:
        if term.op in ops and var in term.args[0].free:
            yield term
        for arg in term.args:
            yield from _mentions(arg, ops, var)


class Scene:
    def __init__(self, general: Statement, sizes: Mapping[str, int], budget: Budget, law: str = "rademacher") -> None:
        budget.spend(sum(map(len, (general.claim, *general.given, *general.let))) / 5)
        statement = general.sized(sizes)
        self.statement = statement if general.constant is None else statement.with_constant(general.constant)
        self.sizes, self.budget = sizes, budget
        self._listed: dict[tuple[bool, bool], dict[Term, list[Term]]] = {}
        self.arrange(scalars_first=True)
        self.laws: dict[str, str] = {}
        self.noise: dict[Term, Source] = {}
        formulas = (*self.statement.premises, self.statement.conclusion)
        for var in self.order:
            is_defined = var in self.definitions and self.definitions[var].op not in LAWS
            if var.random and not is_defined and any(any(_mentions(f, OVER_OUTCOMES, var)) for f in formulas):
                self._add_source(var, law)
        self.evaluator = Evaluator({}, list(self.noise.values()))

    def arrange(self, scalars_first: bool, preferred: Values | None = None) -> None:
        """Choose the order of the variables, and values to try before the usual ones."""
        self._preferred = preferred or {}
        variables = sorted(self.statement.variables, key=lambda var: (var.scalar != scalars_first, var.random))
        self.order, self.definitions = ordered(variables, self.statement.premises)
        self.checks = by_last_variable(self.statement.premises, self.order)
        self._options = self._listed.setdefault((scalars_first, bool(preferred)), {})

    def _law_of(self, var: Term) -> Term | None:
        return next((law for premise in self.statement.premises for law in _mentions(premise, LAWS, var)), None)

    def _add_source(self, var: Term, law: str) -> None:
        if (stated := self._law_of(var)) and stated.op != "subgaussian":
            law = stated.op
        sizes = [options.size_of(dim) for dim in var.sort.dims] if var.sort.kind in ("vector", "matrix") else []
        demanded = stated is not None and stated.op == law
        if law == "spike":
            law = f"spike({sizes[0]})" if len(sizes) == 1 else "rademacher"
        elif sizes and "(" not in law and (demanded or law == "gaussian" or sum(sizes) <= MAX_NOISE_ENTRIES):
            law += f"({', '.join(map(str, sizes))})"
        name = unused_name("z", [*self.statement.names, *self.laws])
        self.noise[var] = read_source(name, law, {}, Evaluator({}).value)
        self.laws[name] = law

    def value(self, term: Term, values: Values, place: Evaluator | None = None) -> Any:
        """The exact value of a term, which is charged to the budget."""
        work = self.evaluator.work
        work[0] = allowed = MAX_WORK + 20 * prod(sorted(self.sizes.values())[-2:])
        try:
            return (place or self.evaluator).value(substitute(term, values))
        finally:
            self.budget.spend(3 + min(term.size, 400) / 4 + min(allowed - work[0], allowed))

    def outcomes(self, term: Term, values: Values) -> list[Evaluator]:
        self.evaluator.work[0] = MAX_WORK // 50
        closed = substitute(term, values) if term.random else term
        return [place for _, place in self.evaluator.outcomes(closed)] if closed.random else [self.evaluator]

    def residue(self, formula: Term, values: Values, every_outcome: bool = True) -> Term:
        """What evaluation leaves of a formula. Raises one of NO_VALUE where the kernel would have no rule."""
        parts = []
        for place in self.outcomes(formula, values):
            parts.append(self.value(formula, values, place))
            if parts[-1] is exact.truth(not every_outcome):
                break
        result = (conjunction if every_outcome else disjunction)(parts)
        if result.random:
            raise Undecided("a formula under Gaussian noise")
        return result

    def holds(self, formula: Term, values: Values, every_outcome: bool = True) -> bool:
        """Whether the formula is true, or leaves something to prove that seems to be."""
        try:
            return self._seems_true(self.residue(formula, values, every_outcome))
        except NO_VALUE:
            return False

    def _seems_true(self, residue: Term) -> bool:
        if residue in (TRUE, FALSE):
            return residue is TRUE
        self.budget.spend(min(residue.size, 1000))
        return plausible(residue, self.budget)

    def options(self, var: Term) -> list[Term]:
        """What to try for a variable whatever the values before it."""
        if var not in self._options:
            found: list[Term] = []
            if (definition := self.definitions.get(var)) and definition.op in ESTIMATORS:
                found = list(options.minimisers(definition))
            elif definition and definition.op not in LAWS:
                found = solutions(definition, var) or list(_parts_like(definition, var))
            elif var in self.noise:
                found = options.noisy(var.sort, self.noise[var].var, self._scale(var))
            found = [self._preferred[var], *found] if var in self._preferred else found
            found = [make("floor", term) if var.whole and not term.whole else term for term in found]
            settled = definition is not None and (definition.op in ESTIMATORS or var in definition.args[:2])
            if not found or not settled or var in self.noise:
                found += options.plain(var.sort)
            self._options[var] = [term for term in found if fits(term, var.sort)]
            self.budget.spend(8 * len(found))
        return self._options[var]

    def _scale(self, var: Term) -> Term:
        """The largest multiple of its source that the variable's stated law allows."""
        law, earlier = self._law_of(var), set(self.order[: self.order.index(var)])
        if law is None or law.op == "rademacher" or not law.args[1].free <= earlier:
            return ONE
        scale, proxy = options.square_root(law.args[1]), self.noise[var].proxy
        return scale if proxy is None or proxy == 1 else scale / make("sqrt", lift(proxy))

    def _near_bounds(self, var: Term, checks: list[Term], values: Values) -> Iterator[Term]:
        """Values at and beside the places where a hypothesis starts to hold, and what else the hypotheses name."""
        for premise in checks:
            for bound in solutions(premise, var):
                if var.scalar and not bound.random:
                    try:
                        middle = balls.ball(lift(self.value(bound, values))).mid()
                    except NO_VALUE:
                        continue
                    if middle.is_finite() and abs(middle) < 10**9 and (whole := middle.floor().unique_fmpz()):
                        yield from (number(whole + step) for step in (0, 1, -1))
                if var.whole:
                    yield from (make("floor", bound), make("floor", bound) + 1)
                else:
                    yield from (bound, bound / 2, bound * 2) if var.sort.kind in ("real", "vector") else (bound,)
            if premise.height:
                yield from _parts_like(premise, var)
        if not var.scalar:
            yield from (other for other in values if other.sort == var.sort)

    def _patched(self, var: Term, tried: list[Term], checks: list[Term], values: Values) -> Term | None:
        """A random value that takes, in each outcome, whichever option meets the hypotheses there."""
        formula, patched = conjunction(checks), None
        places = self.outcomes(formula, values | {var: options.plain(var.sort)[0]})
        for place in places if len(places) > 1 else ():
            meeting = (
                option for option in tried if self._holds_at(formula, values | {var: substitute(option, values)}, place)
            )
            if (option := next(meeting, None)) is None:
                return None
            here = conjunction(make("eq", z, literal(place.known[z], z) or z) for z in sorted(place.own, key=str))
            patched = option if patched in (None, option) else make("if", here, option, patched or option)
        return patched

    def _holds_at(self, formula: Term, values: Values, place: Evaluator) -> bool:
        try:
            return self._seems_true(self.value(formula, values, place))
        except NO_VALUE:
            return False

    def _candidates(self, level: int, values: Values, rng: Random | None) -> Iterator[Term]:
        var, checks = self.order[level], self.checks[level]
        listed = list(self.options(var))
        if rng and var not in self.definitions:
            listed += self._near_bounds(var, checks, values)
        if rng and (var not in self.definitions or var in self.noise or rng.random() < 0.3):
            spread = rng.choice((2, 6, 30))
            listed = [term for _, term in sorted(enumerate(listed), key=lambda _: rng.random() * (spread + _[0]))]
        yield from listed[:-1]
        bounds = [] if rng else list(self._near_bounds(var, checks, values))
        yield from bounds
        if var.random and self.noise and var.sort.kind in ("real", "vector") and checks:
            try:
                patched = self._patched(var, [*listed, *bounds], checks, values)
            except NO_VALUE:
                patched = None
            yield from [patched] if patched else []
        yield from listed[-1:]

    def assignments(self, nonzero: bool, rng: Random | None = None) -> Iterator[Values]:
        """Choices of a term for each variable under which the hypotheses seem to hold."""
        if self.order:
            yield from self._extended({}, {}, nonzero, rng)
        elif all(self.holds(premise, {}) for premise in self.statement.premises):
            yield {}

    def _extended(
        self, chosen: Values, values: Values, nonzero: bool, rng: Random | None
    ) -> Generator[Values, None, set[Term]]:
        """Returns the variables to blame for the failures, so that the search can jump back to one of them."""
        level = len(chosen)
        if level == len(self.order):
            yield chosen
            return set(self.order)
        var = self.order[level]
        blamed: set[Term] = set()
        seen: set[Term] = set()
        for option in self._candidates(level, values, rng):
            if not fits(option, var.sort) or not option.free & set(self.order) <= values.keys():
                continue
            blamed |= option.free
            try:
                value = substitute(option, values)
                if value.random and not var.random:
                    continue
                value = self._simplified(value)
            except NO_VALUE:
                continue
            if value in seen or (nonzero and var not in self.definitions.keys() - self.noise and is_zero(value)):
                continue
            seen.add(value)
            extended = values | {var: value}
            failed = next((premise for premise in self.checks[level] if not self.holds(premise, extended)), None)
            if failed:
                blamed |= failed.free
                continue
            conflict = yield from self._extended(chosen | {var: option}, extended, nonzero, rng)
            if var not in conflict:
                return conflict
            blamed |= conflict
        return blamed - {var}

    def _simplified(self, closed: Term) -> Term:
        if closed.free or closed.sort.kind not in ("real", "integer", "vector", "matrix", "subset"):
            return closed
        return literal(self.value(closed, {}), closed) or closed

    def closed(self, chosen: Values) -> Values:
        values: Values = {}
        for var, option in chosen.items():
            values[var] = self._simplified(substitute(option, values))
        return values

    def record(self, chosen: Values) -> Record:
        """The choices as a witness. A small rational value is written out, and any other as the term chosen."""
        texts = {name: str(size) for name, size in self.sizes.items()}
        names = {**self.statement.names, **{source.var.name: source.var for source in self.noise.values()}}
        for var, value in self.closed(chosen).items():
            texts[var.name] = written(value if is_literal(value) else chosen[var], names)
        used = frozenset().union(*[option.free for option in chosen.values()])
        laws = {source.var.name: self.laws[source.var.name] for source in self.noise.values() if source.var in used}
        return ({"law": laws} if laws else {}) | {"values": texts}


def _parts_like(term: Term, var: Term) -> Iterator[Term]:
    if term.sort == var.sort and var not in term.free and not any(free.name[0] == "#" for free in term.free):
        yield term
    for arg in term.args:
        yield from _parts_like(arg, var)
