"""Proof search about probabilities, expectations and laws."""

from functools import partial

from certify.kernel.normal import canonical
from certify.kernel.terms import Term, subterms
from certify.prove.chance import distributions, tails
from certify.prove.chance.inquiry import Answers, Inquiry, Method
from certify.prove.chance.lemmas import by_lemmas
from certify.prove.derivation import Known
from certify.prove.state import ProofState

STEPS = (0, 100_000, 400_000)


def _stated_bounds(inquiry: Inquiry, mean: Term) -> Answers:
    return [known for known in inquiry.stated("le") if canonical(known.formula.args[0]) is canonical(mean)]


METHODS: dict[str, list[Method]] = {
    "tail": [tails.by_unions, tails.by_exceedance, tails.by_markov],
    "upper": [_stated_bounds, partial(by_lemmas, "upper")],
    "rademacher": [],
    "law": [distributions.by_weakening],
    **{
        law: [partial(distributions.by_hypotheses, law), partial(distributions.by_structure, law)]
        for law in ("gaussian", "subgaussian")
    },
}


def by_probability(state: ProofState, claim: Term, level: int) -> Known | None:
    """Prove a law, or add the standard bounds for the probability and the means in a comparison."""
    inquiry = Inquiry(state, METHODS)
    with state.budget.share(STEPS[level]):
        if claim.op in METHODS or (claim.op == "all" and claim.probabilistic and not claim.random):
            return inquiry.prove(claim)
        if claim.probabilistic and claim.op == "le":
            found = [inquiry.prove(tail) for tail in tails.tails_wanted(state, claim)]
            found += [inquiry.answer("upper", part) for part in subterms(claim) if part.op == "E"]
            state.add(*filter(None, found))
    return state.lookup(claim)
