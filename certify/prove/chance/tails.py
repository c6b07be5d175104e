"""Bounding a probability from above. The chance that the goal allows is shared out among simpler events."""

from collections.abc import Iterator

from certify.kernel.normal import canonical, gap
from certify.kernel.terms import ONE, TRUE, Term, bind, disjunction, make, negate
from certify.prove.chance.inquiry import Answers, Inquiry
from certify.prove.chance.lemmas import by_lemmas
from certify.prove.chance.shapes import cancelled, factored, sign_of, split
from certify.prove.laws.sums import functions_of, kind_of
from certify.prove.state import ProofState, is_comparison, le

SIGNS = {"le": "weak", "lt": "strict"}


def at_most(event: Term, chance: Term) -> Term:
    return le(make("P", event), chance)


def tails_wanted(state: ProofState, claim: Term) -> Iterator[Term]:
    """The claim, solved for its one probability."""
    varying, rest = split(gap(claim), lambda atom: atom.op == "P")
    weight, chance = factored(varying, lambda atom: atom.op == "P")
    if chance.op == "P" and (way := sign_of(state, weight)):
        written = next((side for side in claim.args if canonical(side) is chance and side.op == "P"), chance)
        event, level = written.args[0], cancelled(-rest / weight)
        yield at_most(event, level) if way < 0 else at_most(negate(event), canonical(ONE - level))


def by_unions(inquiry: Inquiry, claim: Term) -> Answers:
    event, allowed = claim.args[0].args[0], claim.args[1]
    if event.op == "or":
        share = canonical(allowed / len(event.args))
        yield inquiry.cite("either_event", A=event.args[0], B=disjunction(event.args[1:]), p=share, delta=allowed)
    elif event.op == "any" and kind_of(event) == "index" and event.args[1] is TRUE:
        share = bind("lambda", event.args[0], TRUE, cancelled(allowed / event.args[0].sort.dims[0]))
        yield inquiry.cite("any_event[index]", A=functions_of(event)["f"], g=share, delta=allowed)


def by_exceedance(inquiry: Inquiry, claim: Term) -> Answers:
    """Read the event as a random size that passes a fixed level, and ask the lemmas about that size."""
    event, allowed = claim.args[0].args[0], claim.args[1]
    if event.op not in SIGNS or not is_comparison(event):
        return
    random, rest = split(gap(event))
    factor, size = factored(random)
    if (way := sign_of(inquiry.state, factor)) and factor.value is None:
        values = {"c": factor * way, "U": size * way, "t": -rest, "s": cancelled(-rest / factor * way)}
        yield inquiry.cite(f"tail_of_multiple[{SIGNS[event.op]}]", delta=allowed, **values)
        return
    level, size = (canonical(-rest / factor * way), canonical(size * way)) if way else (-rest, random)
    if deeper := inquiry.asking("size", size):
        yield from by_lemmas("tail", deeper, at_most(make(event.op, level, size), allowed))
        if event.op == "lt" and any(by_lemmas("tail", deeper, at_most(le(level, size), allowed))):
            yield inquiry.cite("strict_tail", U=size, t=level, delta=allowed)


def by_markov(inquiry: Inquiry, claim: Term) -> Answers:
    """Markov's inequality, for each mean that is known to be finite."""
    event, allowed = claim.args[0].args[0], claim.args[1]
    for mean in [known.formula.args[0] for known in inquiry.stated("finite") if known.formula.args[0].op == "E"]:
        for bound in [mean, *[known.formula.args[1] for known in inquiry.answers("upper", mean)]]:
            level = cancelled(bound / allowed)
            if not level.probabilistic:
                yield inquiry.cite("markov_bound", A=event, U=mean.args[0], t=level, delta=allowed)
