"""Outlines that nobody had to write: the standard bounds for each probability and expectation in a goal.

Each hint cites the library for one shape of random term, such as a linear form, a maximum or a norm. The search
keeps the hints that go through, and does the remaining algebra as usual.
"""

from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

from certify.kernel import polynomials as ring
from certify.kernel.normal import canonical, combination, gap, polynomial, term_of
from certify.kernel.printing import show
from certify.kernel.sorts import Sort
from certify.kernel.terms import (
    ONE,
    TRUE,
    ZERO,
    Term,
    conjuncts,
    instance,
    make,
    negate,
    substitute,
    subterms,
    variable,
)
from certify.kernel.vocabulary import entry
from certify.prove.laws.binders import by_random_part
from certify.prove.laws.sums import functions_of
from certify.prove.matching import halves
from certify.prove.state import ProofState, is_comparison
from certify.prove.steps import Step, averaged, fix, have, use

Hint = list[Step | str]


class Linear(NamedTuple):
    """A form that is linear in one sub-Gaussian variable or vector."""

    noise: Term
    weight: Term  # a number or a vector
    proxy: Term  # of the noise

    @property
    def form(self) -> Term:
        return self.weight * self.noise if self.noise.scalar else make("dot", self.weight, self.noise)

    @property
    def own_proxy(self) -> Term:
        if self.noise.scalar:
            return canonical(self.proxy * self.weight**2)
        (word, scale), *others = combination(self.weight).items()
        if others or word[0].op not in ("unit", "ones"):
            return canonical(self.proxy * make("dot", self.weight, self.weight))
        return canonical(self.proxy * term_of(scale) ** 2 * (ONE if word[0].op == "unit" else word[0].args[0]))

    def proxies_from(self, bound: Term) -> Iterator[Term]:
        """The proxy to try, if the formula bounds a norm or its square from above."""
        if bound.op in ("le", "lt") and not self.noise.scalar:
            size, limit = bound.args
            squared = size.op == "pow"
            if (size.args[0] if squared else size).op == "norm2":
                for scale in list(combination(self.weight).values())[:1]:
                    yield canonical(self.proxy * term_of(scale) ** 2 * limit ** (1 if squared else 2))


def _split(value: ring.Polynomial) -> tuple[ring.Polynomial, Term]:
    """The random terms, and the fixed rest."""
    random = {monomial: c for monomial, c in value.items() if any(atom.random for atom, _ in monomial)}
    return random, term_of(ring.difference(value, random))


class Hints:
    def __init__(self, state: ProofState, goal: Term) -> None:
        self.state, self.goal = state, goal
        self.index = next(f"j{k}" for k in count() if f"j{k}" not in state.names)
        self.laws: dict[Term, Term] = {}  # each noise and its proxy
        self.coordinates: dict[Term, Term] = {}  # each vector whose entries are sub-Gaussian one by one
        self.openings: Hint = []
        for formula in [known.formula for known in state.stated]:
            if formula.op == "all" and formula.args[0].sort.kind == "index" and formula.args[2].op == "subgaussian":
                noise, proxy = formula.args[2].args
                if noise.op == "dot" and formula.args[0] not in proxy.free:
                    self.coordinates[noise.args[1]] = proxy
            elif formula.op in ("subgaussian", "gaussian", "rademacher") and formula.args[0].sort.kind != "matrix":
                noise, proxy = (*formula.args, ONE)[:2]
                self.laws[noise] = proxy
                if formula.op != "subgaussian":
                    name = f"{formula.op}_subgaussian" if noise.scalar else f"{formula.op}_vector_subgaussian"
                    self.openings.append(use(name, self.text(formula)))

    def text(self, term: Term) -> str:
        return show(term, self.state.names)

    def texts(self, **terms: Term) -> dict[str, str]:
        return {name: self.text(term) for name, term in terms.items()}

    def __iter__(self) -> Iterator[Hint]:
        yield from ([step] for step in self.openings)
        for part in subterms(self.goal):
            if part.op == "P" and is_comparison(event := part.args[0]) and event.op in ("le", "lt"):
                yield from self._tails(event)
                yield from self._tails(negate(event))
            elif part.op == "E":
                yield from self._means(part.args[0])
            elif part.op == "subgaussian" and part.args[0].scalar and (linear := self._linear(part.args[0])):
                yield self._subgaussian(linear, part.args[1])

    def _direction(self, atom: Term, noise: Term) -> Term | None:
        """The fixed vector whose inner product with the noise is this atom."""
        if atom.op == "sum" and atom.args[0].sort == Sort("index", noise.sort.dims):
            var = variable(self.index, atom.args[0].sort)
            body = instance(atom, var)[1]
            if body is canonical(entry(noise, var)):
                return make("ones", *noise.sort.dims)
            pairs = [(a, b) for a in body.args for b in body.args if a.op == "dot" and a.args[0].op == "unit"]
            return next(
                (
                    a.args[1]
                    for a, b in pairs
                    if len(body.args) == 2 and b is not a and b is canonical(entry(noise, var))
                ),
                None,
            )
        readings = [pair[::way] for pair in halves(atom) for way in (1, -1)] if atom.op == "dot" else []
        return next((u for u, v in readings if v is noise and not u.random), None)

    def _linear(self, term: Term) -> Linear | None:
        parts = by_random_part(term)
        known = list(self.laws.items())
        known += [
            (atom, proxy)
            for _, atom in parts
            for vector, proxy in self.coordinates.items()
            if atom.op == "dot" and atom.args[1] is vector and atom.args[0].op == "unit"
        ]
        for noise, proxy in known if parts else ():
            if noise.scalar:
                own = by_random_part(noise)
                for weight in [canonical(a / b) for a, atom in parts for b, other in own if atom is other]:
                    if len(parts) == len(own) == 1 or canonical(weight * noise) is canonical(term):
                        return Linear(noise, weight, proxy)
                continue
            directions = [(weight, self._direction(atom, noise)) for weight, atom in parts]
            if all(direction for _, direction in directions):
                summands = [weight * direction for weight, direction in directions if direction]
                return Linear(noise, canonical(make("add", *summands, make("zeros", *noise.sort.dims))), proxy)
        return None

    def _subgaussian(self, linear: Linear, proxy: Term) -> Hint:
        if linear.noise.scalar:
            return [use("subgaussian_scaled", **self.texts(U=linear.noise, v=linear.proxy, c=linear.weight, w=proxy))]
        sums = [
            use("dot_definition", **self.texts(u=word[0], v=other))
            for word in combination(linear.weight)
            if word[0].op == "ones"
            for other in (word[0], linear.noise)
        ]
        return [
            *sums,
            use("subgaussian_projection", **self.texts(Z=linear.noise, v=linear.proxy, u=linear.weight, w=proxy)),
        ]

    def _uniform_proxies(self, linear: Linear, var: Term) -> list[Term]:
        """Proxies that do not depend on the index: its own, or one from a bound on every column's norm."""
        if var not in linear.own_proxy.free:
            return [linear.own_proxy]
        found = []
        for formula in [known.formula for known in self.state.stated if known.formula.op == "all"]:
            body = conjuncts(instance(formula, var)[1])[-1] if formula.args[0].sort == var.sort else TRUE
            found += [proxy for proxy in linear.proxies_from(body) if var not in proxy.free]
        return found

    def _proxies(self, linear: Linear) -> list[Term]:
        """Its own may be 0, which gives no tail. So a bound on the norm is used, unless the goal has the norm."""
        if any(part.op in ("norm2", "dot") and not part.random for part in subterms(self.goal)):
            return [linear.own_proxy]
        stated = [known.formula for known in self.state.stated]
        bounds = [f for f in stated if is_comparison(f) and f.args[0].free <= linear.weight.free]
        return [proxy for bound in bounds for proxy in linear.proxies_from(bound)] or [linear.own_proxy]

    def _maxima(self, atom: Term) -> Iterator[tuple[str, Hint, dict[str, str]]]:
        """For a maximum of linear forms: which lemma's it is, why each form is sub-Gaussian, and the values."""
        array = atom.args[0] if atom.args else atom
        if atom.op == "norminf" and array.sort.kind == "vector":
            var = variable(self.index, Sort("index", array.sort.dims))
            body = make("abs", entry(array, var))
        elif atom.op == "sup" and array.sort.kind == "index" and atom.args[1] is TRUE:
            var = variable(self.index, array.sort)
            body = instance(atom, var)[1]
        else:
            return
        if not (linear := self._linear(body.args[0] if body.op == "abs" else body)):
            return
        if atom.op == "norminf":
            attained = use("norminf_attained", u=self.text(array))
        else:
            attained = use("sup_attained", **self.texts(**functions_of(atom)))
        each, form = f"for {self.index} in {var.sort}", self.text(linear.form)
        for proxy in self._uniform_proxies(linear, var):
            steps = self._subgaussian(linear, proxy)
            reason = have(f"all(subgaussian({form}, {self.text(proxy)}) {each})", fix(self.index), *steps)
            values = {"f": f"({form} {each})", **self.texts(U=atom, v=proxy)}
            yield "absolute_maximum" if body.op == "abs" else "maximum", [reason, attained], values

    def _projection(self, atom: Term) -> dict[str, Term] | None:
        """For the norm of the noise or of its projection: the values that the lemmas on such norms need."""
        vector = atom.args[0] if atom.op == "norm2" else atom
        projected = vector.op == "matmul" and vector.args[0].op == "proj"
        noise = vector.args[1] if projected else vector
        if atom.op != "norm2" or noise not in self.laws:
            return None
        matrix = vector.args[0].args[0] if projected else make("eye", *noise.sort.dims)
        return {"Z": noise, "v": self.laws[noise], "M": matrix}

    def _allowed(self, chance: Term) -> Term | None:
        """What the goal allows an event's probability, or that of its complement, to be."""
        last = [part for part in subterms(self.goal) if part.op in ("le", "lt") and chance in part.args]
        return None if not last else last[0].args[1] if last[0].args[0] is chance else ONE - last[0].args[0]

    def _tails(self, event: Term) -> Iterator[Hint]:
        random, rest = _split(gap(event))
        if not random or not self.state.child().quick(make("le", rest, ZERO)):
            return
        allowed = self._allowed(make("P", event)) or self._allowed(make("P", negate(event)))

        def included(larger: str) -> Step:
            return use("inclusion", A=self.text(event), B=larger)

        def by_lemma(name: str, steps: Hint, values: dict[str, str], larger: str, events: str) -> Iterator[Hint]:
            yield [*steps, use(name, **values), included(larger.format(**values))]
            if allowed:
                exponent = "-({t})^2/(2*({v}))".format(**values)
                share = f"({self.text(allowed)})/({events})"
                yield [have(f"exp({exponent}) <= {share}", use("exp_monotone", a=exponent, b=f"log({share})"))]

        if linear := self._linear(term_of(random)):
            for proxy in self._proxies(linear):
                values = self.texts(U=linear.form, v=proxy, t=-rest)
                yield from by_lemma("subgaussian_tail", self._subgaussian(linear, proxy), values, "{U} >= {t}", "1")
            return
        parts = by_random_part(term_of(random))
        weight, part = parts[0] if len(parts) == 1 else (ONE, term_of(random))
        level = canonical(-rest / weight)
        squared = part.op == "pow" and part.args[1].value == 2
        atom, height = (part.args[0], make("sqrt", level)) if squared else (part, level)
        if (squared or atom.op == "abs") and (linear := self._linear(atom.args[0] if atom.op == "abs" else atom)):
            for proxy in self._proxies(linear):
                values, steps = self.texts(U=linear.form, v=proxy, t=height), self._subgaussian(linear, proxy)
                yield from by_lemma("subgaussian_tail_abs", steps, values, "abs({U}) >= {t}", "2")
        for kind, steps, values in self._maxima(atom):
            events = f"{1 + (kind != 'maximum')}*{self.text(atom.args[0].sort.dims[0])}"
            yield from by_lemma(f"tail_of_{kind}", steps, values | self.texts(t=height), "{U} >= {t}", events)
        if (projection := self._projection(atom)) and allowed:
            values = self.texts(**projection, L=-make("log", allowed))
            bound = "norm2(proj({M}) @ {Z})^2 > ({v})*(rank({M}) + 2*sqrt(rank({M})*({L})) + 2*({L}))"
            yield [use("squared_norm_deviation", **values), included(bound.format(**values))]
        yield from self._by_moments(atom, height, included)

    def _by_moments(self, atom: Term, height: Term, included: Callable[[str], Step]) -> Iterator[Hint]:
        """Markov's inequality, for each mean that the hypotheses speak of."""
        for formula in [known.formula for known in self.state.stated if known.formula.op == "finite"]:
            moment = formula.args[0].args[0] if formula.args[0].op == "E" else ONE
            inner = atom.args[0] if atom.op == "abs" else atom
            levels = [height, height**2] if canonical(moment) in map(canonical, (atom, inner**2)) else []
            if inner.op == "var" and {var for var in moment.free if var.random} == {inner} and not moment.probabilistic:
                levels = [substitute(moment, {inner: height})]
            for level in levels[-1:] if canonical(moment) is not atom else levels[:1]:
                values = self.texts(U=moment, t=level)
                yield [use("markov", **values), included("{U} >= {t}".format(**values))]

    def _means(self, value: Term) -> Iterator[Hint]:
        squared = value.op == "pow" and value.args[1].value == 2
        if squared and (linear := self._linear(value.args[0])):
            yield self._variance(linear, value)
            return
        for _, part in by_random_part(value):
            yield from self._mean_of(part) if part.random else ()

    def _variance(self, linear: Linear, square: Term) -> Hint:
        values = self.texts(U=linear.form, v=linear.own_proxy)
        same = averaged(f"{self.text(square)} == ({values['U']})^2")
        return [*self._subgaussian(linear, linear.own_proxy), use("subgaussian_variance", **values), same]

    def _by_its_square(self, atom: Term, bound: Term) -> Step:
        """E|U| ≤ √b from E U² ≤ b."""
        root = self.text(make("sqrt", bound))
        square = self.text((atom.args[0] if atom.op == "abs" else atom) ** 2)
        return averaged(f"{self.text(atom)} <= {root}/2 + {square}/(2*{root})")

    def _mean_of(self, part: Term) -> Iterator[Hint]:
        squared = part.op == "pow" and part.args[1].value == 2
        atom = part.args[0] if squared else part
        inner = atom.args[0] if atom.op in ("abs", "exp") else atom
        exponent = term_of(_split(polynomial(inner))[0]) if atom.op == "exp" else inner
        if linear := self._linear(exponent):
            values = self.texts(U=linear.form, v=linear.own_proxy)
            if squared or atom.op == "abs":
                yield self._variance(linear, inner**2) + [self._by_its_square(atom, linear.own_proxy)] * (not squared)
            else:
                cited = use("subgaussian_mgf", s="1", **values)
                same = f"exp({values['U']})*exp({self.text(inner - exponent)})" if atom.op == "exp" else values["U"]
                yield [*self._subgaussian(linear, linear.own_proxy), cited, averaged(f"{self.text(atom)} == {same}")]
        for kind, steps, values in self._maxima(atom) if not squared else ():
            yield [*steps, use(f"mean_of_{kind}", **values)]
        if projection := self._projection(atom):
            values = self.texts(**projection)
            whole = averaged("{} == norm2(proj({M}) @ {Z})^2".format(self.text(atom**2), **values))
            yield [use("squared_norm_variance", **values), whole]
            if not squared:
                yield [self._by_its_square(atom, projection["v"] * make("rank", projection["M"]))]
