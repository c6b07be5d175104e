"""Comparing sums term by term. Norms, inner products and counts are sums too."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from certify.kernel import polynomials as ring
from certify.kernel.errors import InputError
from certify.kernel.normal import canonical, gap, monomial_term, term_of
from certify.kernel.polynomials import Polynomial
from certify.kernel.sorts import INTEGER, Sort
from certify.kernel.terms import ONE, ZERO, Term, fresh, instance, make, number, substitute, subterms
from certify.kernel.vocabulary import entry
from certify.prove.arithmetic import LIGHT
from certify.prove.derivation import Known
from certify.prove.logic import for_all, function, replaced
from certify.prove.matching import halves, quotient
from certify.prove.search import FAIR, THOROUGH, by_arithmetic, prove, within
from certify.prove.state import ONE_TERM, ProofState, is_comparison

_TOTALS = ("sum", "norm0", "norm1", "norm2", "card", "dot", "trace", "frobenius")
_STEPS_PER_TERM = 30_000


def ranges(atoms: list[Term]) -> list[Sort]:
    """What these atoms may be sums over."""
    found = [
        a.args[0].sort if a.op == "sum" else Sort("index", a.args[0].sort.dims[-1:]) for a in atoms if a.op in _TOTALS
    ]
    found += [Sort("index", u.sort.dims) for atom in atoms if atom.op == "dot" for u, _ in halves(atom)]
    return list(dict.fromkeys(found))


def term_in(state: ProofState, atom: Term, var: Term) -> Term | None:
    """What the atom, or a length's square, is the sum of over `var`. The law that says so is added."""
    array, size = atom.args[0] if atom.args else atom, var.sort.dims[0]
    if atom.op == "sum" or var.sort.kind != "index":
        return instance(atom, var)[1] if atom.op == "sum" and array.sort == var.sort else None
    if atom.op == "dot":
        pairs = [p for p in halves(atom) if p[0].sort.dims == (size,) and "unit" not in (p[0].op, p[1].op)]
        u, v = min(pairs, key=lambda pair: abs(pair[0].size - pair[1].size), default=(None, None))
        return entry(u, var) * entry(v, var) if u and v and state.law("dot_definition", u=u, v=v) else None
    if atom.op not in _TOTALS or array.sort.dims[-1] is not size:
        return ONE if atom is size else None
    name = {"norm2": "dot_definition", "frobenius": "frobenius_by_columns"}.get(atom.op, f"{atom.op}_definition")
    state.law(name, u=array, v=array, S=array, G=array, A=array)
    if array.sort.kind == "matrix":
        column = array @ make("unit", var)
        return entry(column, var) if atom.op == "trace" else make("dot", column, column)
    item = make("ind", make("in", var, array)) if atom.op == "card" else entry(array, var)
    return {"norm0": make("ind", make("ne", item, ZERO)), "norm1": make("abs", item), "norm2": item**2}.get(
        atom.op, item
    )


def as_sum(state: ProofState, value: Polynomial, var: Term) -> tuple[Term, Polynomial]:
    """A term whose sum over `var` is the value but for the rest, and that rest."""
    terms, rest = [ZERO], {}
    for monomial, coefficient in value.items():
        for atom, power in sorted(
            monomial, key=lambda item: (item[0].op == "var", item[0].op != "sum", item[0].digest)
        ):
            used = 2 if atom.op in ("norm2", "frobenius") else 1
            if power >= used and (term := term_in(state, atom, var)):
                terms.append(
                    term * monomial_term(ring.monomial_product(monomial, frozenset([(atom, -used)])), coefficient)
                )
                break
        else:
            rest[monomial] = coefficient
    return canonical(make("add", *terms, ZERO)), rest


def _known_totals(state: ProofState, var: Term) -> Iterator[tuple[Term, Term]]:
    """What a hypothesis compares a sum with, such as 1 for weights or k for a count, and that sum's term."""
    for formula in [known.formula for known in state.stated if known not in state.goals]:
        if is_comparison(formula) and formula.op in ("le", "eq"):
            for total, bound in (formula.args, formula.args[::-1]):
                if (
                    total.op in _TOTALS
                    and (bound.op == "var" or bound.value)
                    and (term := term_in(state, canonical(total), var))
                ):
                    yield bound, term


def _shares(state: ProofState, rest: Polynomial, var: Term) -> Iterator[Term]:
    """Ways to share out among the terms what is not a sum."""
    if not rest:
        yield ZERO
        return
    size, whole = var.sort.dims[0], term_of(rest)
    if var.sort.kind != "index":
        yield whole / number(2) ** size
        return
    for index in [other for other in sorted(whole.free, key=lambda v: v.name) if other.sort == var.sort][:1]:
        own = term_of({m: c for m, c in rest.items() if index in monomial_term(m).free})
        state.law("sum_single[index]", f=function(index, own), x=index)
        yield make("ind", make("eq", var, index)) * substitute(own, {index: var}) + (whole - own) / size
    shares = []
    for bound, term in _known_totals(state, var):
        parts = [(quotient(part, bound), part) for part in (monomial_term(*item) for item in rest.items())]
        if any(multiple for multiple, _ in parts):
            shares.append(
                make("add", ZERO, *[multiple * term if multiple else part / size for multiple, part in parts])
            )
    yield from shares[:2]
    yield whole / size
    if len(shares) > 1:
        yield (shares[0] + shares[1]) / 2


def _has_totals(formula: Term) -> bool:
    return any(part.op in _TOTALS and part.args[0].op != "unit" for part in subterms(formula))


def for_each_term(
    state: ProofState, level: int, prepare: Callable[[ProofState, Term], object] | None = None
) -> Callable[[Term], Known | None]:
    """Proves a guard about each term, without the facts about the totals."""
    short = [
        k for k in state.stated if k not in state.goals and not (is_comparison(k.formula) and _has_totals(k.formula))
    ]
    short += [known for known in state.others if known.formula.op == "all"]

    def at_one(inner: ProofState, var: Term, claim: Term) -> Known | None:
        inner.done.add(ONE_TERM)
        if prepare:
            prepare(inner, var)
        # A total that does not vary with the term is seldom of use to it.
        if any(part.op in _TOTALS and var not in part.free for part in subterms(claim)):
            return within(_STEPS_PER_TERM / 4, inner, FAIR)(claim)
        return prove(inner, claim, level)

    def each(claim: Term) -> Known | None:
        plain = state.narrowed(*short, signs=False)
        with state.budget.share(_STEPS_PER_TERM * (1 + level)):
            return state.lookup(claim) or (
                for_all(plain, claim, at_one) if claim.op == "all" else prove(plain, claim, level)
            )
        return None

    return each


def by_summing(state: ProofState, level: int) -> Known | None:
    """The goal compares sums over one index: compare their terms."""
    for goal in [
        goal for goal in state.goals if goal.formula.op in ("le", "lt") and ("reduced", goal) not in state.done
    ]:
        value = ring.scaled(gap(goal.formula), -1)
        for sort in ranges(ring.atoms_of(value)):
            var = fresh(sort, goal.formula)
            term, rest = as_sum(state, value, var)
            if term is ZERO:
                continue
            for share in _shares(state, rest, var):
                name = f"sum_{'nonnegative' if goal.formula.op == 'lt' else 'positive'}[{sort.kind}]"
                if state.law(name, prove=for_each_term(state, level), f=function(var, canonical(term + share))) and (
                    result := by_arithmetic(state, LIGHT)
                ):
                    return result
            if level == THOROUGH and goal.formula.op == "lt" and (result := _by_differences(state, value, var)):
                return result
    return None


def _by_differences(state: ProofState, value: Polynomial, var: Term) -> Known | None:
    """A closed form in the number of terms grows by no more than each new term."""
    size, rest = var.sort.dims[0], {m: c for m, c in value.items() if all(atom.op != "sum" for atom, _ in m)}
    term = as_sum(state, ring.difference(value, rest), var)[0]
    if var.sort.kind == "index" and size.op == "var" and size in term_of(rest).free:
        count = fresh(INTEGER, term, size)
        with suppress(InputError):
            bound = function(count, replaced(-term_of(rest), {size: count}))
            summand = function(count, replaced(term, {var: count}))
            if state.law("sum_above_differences", prove=for_each_term(state, THOROUGH), f=summand, h=bound, d=size):
                return by_arithmetic(state, LIGHT)
    return None


def is_about_terms(state: ProofState) -> bool:
    """Whether the goal has sums, counts or operations on subsets, for which the laws of norms seldom suffice."""
    parts = list(subterms(*[goal.formula for goal in state.goals]))
    if any(part.op == "var" and part.sort.kind == "matrix" for part in parts):
        return any(part.op == "sum" for part in parts)
    subsets = [part for part in parts if part.sort.kind == "subset" and part.op != "complement"]
    return len(subsets) > 1 or any(part.op in ("sum", "members", "entries") for part in parts)


def by_summing_first(state: ProofState, level: int) -> Known | None:
    return by_summing(state, level) if is_about_terms(state) else None


def by_summing_last(state: ProofState, level: int) -> Known | None:
    is_entry = any(part.op == "unit" for part in subterms(*[goal.formula for goal in state.goals]))
    if (is_about_terms(state) and level) or ONE_TERM in state.done or (is_entry and level < THOROUGH):
        return None
    return by_summing(state, level)
