"""The rules of inference, each a function from formulas that hold to a formula that follows."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from flint import arb, fmpq

from certify.kernel import balls
from certify.kernel import polynomials as ring
from certify.kernel.errors import Rejected
from certify.kernel.normal import canonical, gap, polynomial
from certify.kernel.precision import working_bits
from certify.kernel.sorts import BINDERS, COMPARISONS
from certify.kernel.statement import Statement
from certify.kernel.terms import TRUE, Term, disjunction, disjuncts, implies, instance, make, negate, opened, substitute


class Guard(NamedTuple):
    formula: Term
    for_every_outcome: bool


class Summand(NamedTuple):
    """weight · Π (right − left) of the facts, times `factor` if one of them is an equation, or else factor².

    A fact `left != right` counts as (right − left)² > 0.
    """

    weight: fmpq
    facts: Sequence[Term]
    factor: Term | None


def resolve(formula: Term, against: Sequence[Term]) -> Term:
    """A disjunction without the alternatives that are false by algebra, or contradicted by `against`."""
    known = {canonical(fact) for fact in against} | {TRUE}
    return disjunction(option for option in disjuncts(formula) if canonical(negate(option)) not in known)


def specialise(formula: Term, value: Term) -> Term:
    if formula.op != "all":
        raise Rejected(f"{formula} does not begin with `all`")
    return implies(*instance(formula, value))


def instantiate(statement: Statement, values: Mapping[Term, Term]) -> tuple[list[Guard], Term]:
    """The guards and the conclusion of an axiom or a lemma, with a term for each of its variables."""
    for var in statement.variables:
        if var not in values:
            raise Rejected(f"no value is given for {var.name}")
        if statement.probabilistic and values[var].random and not var.random:
            raise Rejected(f"{var.name} must be fixed, but {values[var]} is random")
    guards = [Guard(substitute(p, values), statement.probabilistic and p.random) for p in statement.premises]
    return guards, substitute(statement.goal, values)


def independence(known: Term, claim: Term) -> None:
    """Check that the claim is about functions of what is known to be independent.

    Of a pair, each side is a function of one side. Of an array, entry i is a function of entry, row or column i.
    """
    if known.op != "independent" or claim.op != "independent" or len(known.args) != len(claim.args):
        raise Rejected(f"{claim} is not of the same kind as {known}")
    if len(known.args) == 2:
        readings = [list(zip(claim.args, sides, strict=True)) for sides in (known.args, known.args[::-1])]
    elif claim.args[0].op == "entries" and claim.args[0].sort.kind == "vector":
        (array,), (index, _, entry) = known.args, opened(claim.args[0], known)
        unit = make("unit", index)
        sides = [array] if array.sort.kind == "vector" else [array, make("transpose", array)]
        fitting = [side for side in sides if side.sort.dims[-1:] == index.sort.dims]
        readings = [
            [(entry, side @ unit if side.sort.kind == "matrix" else make("dot", unit, side))] for side in fitting
        ]
    else:
        raise Rejected("write the vector as [entry for i in index(n)]")
    if not any(all(_function_of(term, canonical(source), {}) for term, source in pairs) for pairs in readings):
        raise Rejected(f"{claim} is not about functions of the separate parts of {known}")


def _function_of(term: Term, source: Term, done: dict[Term, bool]) -> bool:
    """Whether the term is random only through subterms that are the source."""
    if term not in done:
        operands = opened(term, source)[1:] if term.op in BINDERS else term.args
        done[term] = (
            not term.random
            or (bool(operands) and all(_function_of(operand, source, done) for operand in operands))
            or canonical(term) is source
        )
    return done[term]


def _gap_of(fact: Term, allowed: tuple[str, ...]) -> ring.Polynomial:
    if fact.op not in allowed or not fact.args[0].scalar:
        raise Rejected(f"{fact} cannot be used here")
    return ring.power(gap(fact), 2) if fact.op == "ne" else gap(fact)


def combine(summands: Sequence[Summand], equations: Sequence[tuple[Term, Term]]) -> None:
    """Check a contradiction: terms that are each nonnegative add up to something that is not.

    The sum is taken modulo the equations, each solved for the atom beside it.
    """
    rewriter = ring.Rewriter()
    for equation, atom in equations:
        if not rewriter.solve(_gap_of(equation, ("eq",)), canonical(atom)):
            raise Rejected(f"{equation} cannot be solved for {atom}")
    parts, strict = [], False
    for weight, facts, factor in summands:
        factors = [_gap_of(fact, ("le", "lt", "eq", "ne")) for fact in facts]
        vanishes = any(fact.op == "eq" for fact in facts)
        if weight <= 0 and not vanishes:
            raise Rejected("a weight is not positive")
        if factor is not None:
            if not factor.scalar:
                raise Rejected(f"{factor} is not a number")
            factors += [polynomial(factor)] * (1 if vanishes else 2)
        strict |= factor is None and all(fact.op in ("lt", "ne") for fact in facts)
        parts.append(reduce(ring.product, map(rewriter.reduce, factors), ring.constant(weight)))
    remainder = ring.as_constant(rewriter.reduce(ring.total(parts)))
    if remainder is None or remainder > 0 or (remainder == 0 and not strict):
        raise Rejected("the combination is not a contradiction")


def enclose(claim: Term, bounds: Sequence[Term]) -> None:
    """Check a comparison by ball arithmetic, given rational bounds from both sides for what varies in it."""
    if claim.op not in COMPARISONS or not claim.args[0].scalar:
        raise Rejected(f"{claim} is not a comparison of numbers")
    difference = claim.args[1] - claim.args[0]
    if any(bound.op not in ("le", "lt") for bound in bounds):
        raise Rejected("a bound is not an inequality")
    lower = {b.args[1]: b.args[0].value for b in bounds if b.args[0].value is not None}
    upper = {b.args[0]: b.args[1].value for b in bounds if b.args[1].value is not None}
    if bounds:
        with working_bits(256):
            box = {term: arb(lower[term]).union(arb(upper[term])) for term in lower.keys() & upper.keys()}
        sign = balls.sign_of_ball(balls.ball(difference, 256, box))
    else:
        sign = balls.sign(difference)
    if not balls.decide(claim.op, sign):
        raise Rejected(f"ball arithmetic does not show that {claim}")
