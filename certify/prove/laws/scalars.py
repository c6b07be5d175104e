"""The laws that atoms of numbers get: signs, definitions, and a common set of generators for roots, exp and log."""

from functools import reduce
from itertools import combinations, permutations

from flint import fmpq

from certify.kernel import polynomials as ring
from certify.kernel.normal import canonical, gap, monomial_term, polynomial, term_of
from certify.kernel.polynomials import Polynomial
from certify.kernel.sorts import DIMENSION, REAL
from certify.kernel.terms import ONE, TRUE, ZERO, Term, bind, fresh, make
from certify.prove.constants import Factors, integer_above, prime_powers, product_of_powers, rational_bounds
from certify.prove.matching import quotient
from certify.prove.state import ProofState, is_comparison, le, lt

MAX_GENERATION = 7
_MAX_MULTIPLE = 16


def _enclose(state: ProofState, atom: Term) -> None:
    if ("enclosed", atom) not in state.done and (bounds := rational_bounds(atom, 7)):
        state.done.add(("enclosed", atom))
        # Two strict bounds so close together would look like a contradiction to a solver in floats.
        claims = (lt(0, atom) if bounds[0] > 0 else lt(atom, 0), le(bounds[0], atom), le(atom, bounds[1]))
        for known in filter(None, map(state.enclosed, claims)):
            state.add(known, law=True)


def _factors(state: ProofState, value: Polynomial, strict: bool) -> tuple[fmpq, Factors]:
    """A positive number and powers of nonnegative terms whose product is `value`, as far as its terms share them."""
    factors, sign = [], 1
    for atom in ring.atoms_of(value):
        exponent = min(dict(monomial).get(atom, 0) for monomial in value)
        base = atom.args[1] if atom.op == "div" else atom
        bound = lt if strict or atom.op == "div" else le
        way = exponent and next((way for way in (1, -1) if state.probe(bound(*(ZERO, base)[::way]))), 0)
        if way:
            factors.append((canonical(base * way), -exponent if atom.op == "div" else exponent))
            sign *= way**exponent
            value = {ring.monomial_product(m, frozenset([(atom, -exponent)])): c for m, c in value.items()}
    content = reduce(fmpq.gcd, value.values(), fmpq(0))
    rest = term_of(ring.scaled(value, sign / content))
    return content, factors + [(rest, 1)] * (rest is not ONE)


def _sqrt(state: ProofState, atom: Term) -> None:
    arg = atom.args[0]
    if not polynomial(arg) or not state.probe(le(0, arg)):
        return
    content, factors = _factors(state, polynomial(arg), strict=False)
    factors += prime_powers(content)
    if factors != [(arg, 1)] and all(state.probe(le(0, base)) for base, _ in factors):
        split = product_of_powers([(base, k // 2) for base, k in factors if k // 2 > 0 or k % 2 == 0]
                         + [(make("sqrt", base), k if k < 0 else 1) for base, k in factors if k % 2])  # fmt: skip
        if state.law("sqrt_unique", eliminate=atom, a=arg, b=split):
            return
    state.law("sqrt_positive", a=arg)
    state.law("sqrt_square", eliminate=atom if not arg.free else arg if arg in state.atoms else None, a=arg)


def _log(state: ProofState, atom: Term) -> None:
    arg = atom.args[0]
    if not polynomial(arg) or not state.probe(lt(0, arg)):
        return
    if arg.op == "exp":
        state.law("log_exp", eliminate=atom, a=arg.args[0])
        return
    if arg.op in ("pow", "sqrt") and state.law(
        "log_power", eliminate=atom, a=arg.args[0], b=arg.args[1] if arg.op == "pow" else fmpq(1, 2)
    ):
        return
    content, factors = _factors(state, polynomial(arg), strict=True)
    factors = prime_powers(content) + factors
    if len(factors) == 1 and factors[0][1] != 1:
        state.law("log_power", eliminate=atom, a=factors[0][0], b=factors[0][1])
    elif len(factors) > 1:
        state.law(
            "log_product", eliminate=atom, a=product_of_powers(factors[:1]), b=product_of_powers(factors[1:]), c=arg
        )
    if arg.free and (len(factors) == 1 == factors[0][1] or not state.atoms[atom]):
        _compare(state, "log", ONE, arg)


def _compare(state: ProofState, op: str, first: Term, second: Term) -> None:
    """Whichever way round the arguments are known to lie, so do the values."""
    for low, high in ((first, second), (second, first)):
        if state.probe(le(low, high)):
            if op == "sqrt" or not state.law(f"{op}_increasing", a=low, b=high):
                state.law(f"{op}_monotone", a=low, b=high)
            elif op != "sqrt":
                return


def _exp(state: ProofState, atom: Term) -> None:
    arg = atom.args[0]
    terms = sorted(polynomial(arg).items(), key=lambda item: monomial_term(item[0]).digest)
    if len(terms) > 1:
        first = monomial_term(*terms[0])
        state.law("exp_sum", eliminate=atom, a=first, b=canonical(arg - first))
    elif arg.op == "log":
        state.law("exp_log", eliminate=atom, a=arg.args[0])
    elif terms[0][1].q == 1 and terms[0][1] != 1 and abs(terms[0][1]) <= _MAX_MULTIPLE:
        state.law("exp_multiple", eliminate=atom, a=monomial_term(terms[0][0]), b=terms[0][1])
    elif terms[0][1] < 0:
        state.law("exp_multiple", eliminate=atom, a=canonical(-arg), b=-1)


def _common_exponentials(state: ProofState) -> None:
    """Write exp(x/2), exp(x/3) and exp(x) as powers of exp(x/6)."""
    groups: dict[Term, list[fmpq]] = {}
    for atom in state.present("exp", generation=MAX_GENERATION):
        if len(value := polynomial(atom.args[0])) == 1:
            ((monomial, coefficient),) = value.items()
            unit = monomial_term(monomial)
            groups.setdefault(unit, [fmpq(1)] * (unit.op == "log")).append(coefficient)
    for unit, coefficients in groups.items():
        step = reduce(fmpq.gcd, coefficients, fmpq(0))
        for coefficient in coefficients:
            if 1 < coefficient / step <= _MAX_MULTIPLE:
                atom = canonical(make("exp", unit * coefficient))
                state.law("exp_multiple", eliminate=atom, a=canonical(unit * step), b=coefficient / step)


def basic(state: ProofState, atom: Term) -> None:
    first, last = (atom.args or (atom,))[0], (atom.args or (atom,))[-1]
    match atom.op:
        case "var" if atom.sort == DIMENSION:
            state.law("dimension_positive", d=atom)
        case "var" if atom.sort.kind == "index":
            state.law("index_range", j=atom)
        case "div":
            if state.law("inverse_positive", a=last) or state.law("inverse_positive", a=-last) or last.free:
                state.law("inverse", eliminate=atom, a=last)
        case "sqrt":
            _sqrt(state, atom)
        case "log":
            _log(state, atom)
        case "exp":
            _exp(state, atom)
        case "abs":
            for factor in [factor for factor in ring.atoms_of(polynomial(first)) if factor is not first]:
                if rest := quotient(first, factor):
                    state.law("abs_product", eliminate=atom, a=factor, b=rest)
                    break
        case "pow":
            if not state.law("power_exp", eliminate=atom, a=first, b=last):
                state.law("power_nonnegative", a=first, b=last)
                state.law("power_of_zero", eliminate=atom, a=first, b=last)
    if not atom.free and atom not in state.arithmetic.rewriter.images:
        _enclose(state, atom)


def round_integers(state: ProofState) -> None:
    """From k > 0 get k ≥ 1, and from 2k ≥ 1 too."""
    for known in list(state.stated):
        formula = known.formula
        if not is_comparison(formula) or formula.op == "ne" or ("rounded", known) in state.done:
            continue
        state.done.add(("rounded", known))
        if rounded := integer_above(formula):
            state.law("integer_gap", prove=state.quick, k=rounded[1].floor(), m=rounded[0])


def _constant_bounds(state: ProofState, arg: Term) -> list[Term]:
    """The closed terms that a stated fact compares `arg` with."""
    found = []
    for known in state.facts.values():
        if known.formula.op in ("le", "lt"):
            value = gap(known.formula)
            varying = {m: c for m, c in value.items() if any(atom.free for atom, _ in m)}
            wanted = {m: c for m, c in polynomial(arg).items() if m in varying}
            if varying and len(wanted) == len(varying):
                monomial = next(iter(varying))
                bound = canonical(arg - term_of(ring.scaled(value, wanted[monomial] / varying[monomial])))
                found += [bound] * (not bound.free)
    return found


def _logarithms_of(state: ProofState, formula: Term) -> None:
    """A comparison of two products, as one of their logarithms."""
    value = gap(formula)
    sides = sorted(value.items(), key=lambda item: item[1])
    if len(sides) == 2 and sides[0][1] < 0 < sides[1][1]:
        low, high = monomial_term(sides[0][0], -sides[0][1]), monomial_term(*sides[1])
        state.law("log_increasing" if formula.op == "lt" else "log_monotone", a=low, b=high)
        if formula.op == "eq":
            state.law("log_monotone", a=high, b=low)


def _recurrences(state: ProofState) -> None:
    for low, high in permutations(state.present("factorial", "binomial", "pow", generation=1), 2):
        if low.op != high.op or not all(
            arg.whole for arg in (*low.args[low.op == "pow" :], *high.args[low.op == "pow" :])
        ):
            continue
        steps = [ring.as_constant(polynomial(b - a)) for a, b in zip(low.args, high.args, strict=True)]
        if low.op == "factorial" and steps[0] in (1, 2, 3):
            for offset in range(int(str(steps[0]))):
                k = canonical(low.args[0] + offset)
                state.law("factorial_step", eliminate=canonical(make("factorial", k + 1)), k=k)
        elif low.op == "pow" and steps == [0, 1]:
            state.law("power_step", eliminate=high, a=low.args[0], k=low.args[1])
        elif low.op == "binomial" and steps in ([0, 1], [1, 1]):
            state.law("binomial_absorption" if steps[0] else "binomial_step", m=low.args[0], k=low.args[1])


def _simplified_exponents(state: ProofState) -> None:
    """Let the known equations act inside exp, as in exp(−t) with t = log(1/δ)."""
    for atom in state.present("exp") + [atom for atom in state.present("log") if atom.args[0].op == "prod"]:
        written = polynomial(atom.args[0])
        reduced = state.arithmetic.rewriter.reduce(written)
        simpler = canonical(term_of(reduced))
        if simpler is not atom.args[0] and len(reduced) <= 6:
            var = fresh(REAL)
            function = bind("lambda", var, TRUE, make(atom.op, var))
            state.law("congruence[real]", prove=state.quick, f=function, x=atom.args[0], y=simpler)


def related(state: ProofState) -> None:
    """Laws that tie atoms to one another."""
    _simplified_exponents(state)
    _common_exponentials(state)
    _recurrences(state)
    for first, second in combinations([a for a in state.present("apply") if a.args[1].scalar][:8], 2):
        (f, x), (g, y) = first.args, second.args
        if (
            f is g
            and ring.as_constant(polynomial(x - y)) is None
            and not state.arithmetic.rewriter.reduce(polynomial(x - y))
        ):
            state.law(f"congruence[{f.sort.domain and f.sort.domain.kind}]", f=f, x=x, y=y)
    near = state.goal_atoms()
    for op, generation in (("log", 6), ("exp", 0), ("sqrt", 1)):
        atoms = [
            a
            for a in state.present(op, generation=generation)
            if not state.atoms[a] or a not in state.arithmetic.rewriter.images
        ]
        free = frozenset().union(*[atom.free for atom in near])
        atoms = [atom for atom in atoms if not atom.free.isdisjoint(free)][:8]
        for at, atom in enumerate(atoms):
            for other in _constant_bounds(state, atom.args[0])[:3] + [ZERO] * (op == "exp"):
                _compare(state, op, other, atom.args[0])
            for other in atoms[:at]:
                _compare(state, op, other.args[0], atom.args[0])
    exponents = frozenset().union(*[atom.args[-1].free for atom in near if atom.op in ("pow", "exp")])
    for atom in [atom for atom in near if atom.op == "binomial" and all(arg.whole for arg in atom.args)]:
        if atom.args[0].free & exponents or (atom.free and make("log", atom) in near):
            state.add(
                *filter(None, [state.cite("binomial_below_power", {"m": atom.args[0], "k": atom.args[1]}, state.probe)])
            )
    growing = ("exp", "pow", "binomial", "factorial")
    if any(atom.op in (*growing, "log") for atom in near):
        for known in list(state.stated):
            atoms = ring.atoms_of(gap(known.formula)) if is_comparison(known.formula) else []
            if known.formula.op != "ne" and any(atom.op in growing and atom.free for atom in atoms):
                _logarithms_of(state, known.formula)


def tangents(state: ProofState) -> None:
    """The tangents of exp at 0 and of log at 1."""
    for atom in state.present("exp", "log", generation=3):
        arg = atom.args[0]
        if atom.free and (not state.atoms[atom] or atom not in state.arithmetic.rewriter.images):
            if atom.op == "exp":
                state.law("exp_tangent", a=arg, b=0)
                state.law("exp_tangent", a=0, b=arg)
            else:
                state.law("log_tangent", a=arg, b=1)
                state.law("log_tangent", a=1, b=arg)
