"""Proof search about probabilities, expectations and laws."""

from functools import partial
from itertools import chain

from certify.kernel import polynomials as ring
from certify.kernel.normal import canonical, gap
from certify.kernel.operations import LAWS
from certify.kernel.sorts import REAL
from certify.kernel.terms import ONE, Term, make, negate
from certify.prove.chance import (
    distributions,
    good_events,
    independence,
    integrability,
    markov,
    means,
    outcomes,
    tails,
    values,
)
from certify.prove.chance.inquiry import (
    Answers,
    Inquiry,
    Method,
    at_any_point,
    entry_by_entry,
    part_by_part,
    question_of,
    specialise,
    words_in,
)
from certify.prove.chance.lemmas import by_lemmas
from certify.prove.chance.shapes import everywhere
from certify.prove.chance.side_conditions import side_condition
from certify.prove.derivation import Known
from certify.prove.search import BRIEF, FAIR, briefly, prove
from certify.prove.state import ProofState, is_comparison, le

STEPS = (3_000, 100_000, 700_000)


def _as_guard(inquiry: Inquiry, claim: Term) -> Answers:
    yield inquiry.state.child().quick(claim)
    yield means.by_means(inquiry.knowing(*means.signs(inquiry, claim)), claim, side_condition)


def _finds(law: str) -> list[Method]:
    methods = (distributions.by_hypotheses, distributions.by_generating_function, distributions.by_structure)
    return [partial(method, law) for method in methods]


_STEPS_OF_VALUE = (
    partial(values.by_outcomes, only_unknowns=True),
    values.of_multiple,
    values.of_variance,
    values.by_linearity,
    values.by_hypotheses,
    values.by_outcomes,
    values.by_independence,
    values.by_vectors,
    values.by_sums,
    values.by_triggers,
    values.within,
)

# For each question, the methods that may answer it. The subject of the first group is a formula, which is the answer.
METHODS: dict[str, list[Method]] = {
    "all": [at_any_point],
    "and": [part_by_part],
    "entries": [entry_by_entry],
    "comparison": [partial(by_lemmas, "comparison"), tails.by_tails, _as_guard],
    "tail": [
        tails.by_allowance,
        tails.by_variances_of_terms,
        markov.by_means_allowed,
        good_events.by_stated_chances,
        tails.by_unions,
        markov.by_moments,
        tails.by_exceedance,
        markov.by_chernoff,
        partial(markov.by_moments, stated=True),
        good_events.by_good_event,
    ],
    "law": [distributions.by_weakening],
    "independent": [independence.of_entries, independence.of_pair],
    "finite": [integrability.by_parts],
    "moment": [integrability.by_stated_moments, integrability.by_stated_tails, integrability.by_structure],
    "means": [
        good_events.by_inclusion,
        partial(by_lemmas, "sharp"),
        means.by_averaging,
        good_events.by_domination,
        partial(by_lemmas, "definition"),
    ],
    # The subject of these is a term, and the answer a bound on it, an equation for it, or its law.
    "upper": [means.stated_bounds, means.upper_bounds],
    "lower": [means.lower_bounds],
    "expansion": [partial(values.to_the_end, "expansion", [values.by_linearity])],
    "scaling": [partial(values.to_the_end, "scaling", [values.of_multiple])],
    "value": [partial(values.to_the_end, "value", _STEPS_OF_VALUE)],
    **{law: _finds(law) for law in ("gaussian", "subgaussian", "subexponential")},
    "rademacher": [partial(distributions.by_hypotheses, "rademacher"), partial(by_lemmas, "rademacher")],
    "signs": [distributions.squares_of_signs, means.signs],
}


def _add_closed_values(inquiry: Inquiry) -> None:
    for atom in dict.fromkeys(filter(outcomes.is_over_vectors, everywhere(inquiry.claim))):
        if ("closed value", atom) not in inquiry.state.done:
            inquiry.state.done.add(("closed value", atom))
            if known := outcomes.closed_value(inquiry, atom):
                inquiry.state.add(known, law=True, eliminate=canonical(atom))


def _add_signs_of_parameters(inquiry: Inquiry) -> None:
    """A proxy is nonnegative, and so is a bound on every norm, though no hypothesis need say it."""
    state, there = inquiry.state, inquiry.knowing()
    general = [known.formula for known in inquiry.stated("all", *LAWS) if not known.formula.random]
    names = {var for formula in general for var in formula.free & inquiry.claim.free if var.sort == REAL}
    unsigned = [var for var in names if not var.random and var not in state.arithmetic.signs]
    for sort in dict.fromkeys(formula.args[0].sort for formula in general if formula.op == "all" and unsigned):
        if sort.kind == "index":
            specialise(there.state, make("position", ONE, *sort.dims))
    for law in [known.formula for known in there.stated(*LAWS) if unsigned and known.formula.args[1:]]:
        if law.args[0].scalar and law.args[1].op == "var":
            values = dict(zip("Uvb", law.args, strict=False))
            there.state.add(*filter(None, [there.cite(f"{law.op}_parameter", **values)]))
    state.add(*filter(None, [there.state.quick(le(0, var)) for var in sorted(unsigned, key=lambda var: var.name)]))


def _is_prepared(state: ProofState, claim: Term) -> bool:
    """Whether comparisons that are known speak of all its probabilities and means, as after an outline's steps."""
    compared = [known.formula for known in state.stated if known.step and is_comparison(known.formula)]
    known = {atom for formula in compared for atom in ring.atoms_of(gap(formula))}
    wanted = [atom for atom in ring.atoms_of(gap(claim)) if atom.probabilistic]
    return any(
        atom in known or (atom.op == "P" and canonical(make("P", negate(atom.args[0]))) in known) for atom in wanted
    )


def _of_comparison(inquiry: Inquiry, claim: Term, level: int) -> Known | None:
    for given in inquiry.stated("eq") if "P" in words_in(claim) else ():
        if is_comparison(given.formula) and not given.formula.random and "sum" in words_in(given.formula):
            inquiry.state.add(*filter(None, [means.worked_out_fact(inquiry, given)]))
    if _is_prepared(inquiry.state, claim) and (known := briefly(inquiry.knowing().asked(claim), claim, FAIR)):
        return known
    if known := next(
        filter(None, chain(by_lemmas("comparison", inquiry, claim), tails.by_tails(inquiry, claim))), None
    ):
        return known
    return means.by_means(inquiry, claim, lambda state, plain: None if plain is claim else prove(state, plain, level))


def by_probability(state: ProofState, claim: Term, level: int) -> Known | None:
    """The bounds that are found on the way are left in the state, for the other tactics."""
    question, inquiry = question_of(claim), Inquiry(state, claim, METHODS)
    if "gaussian_mean" in words_in(claim) or ("sup" in words_in(claim) and (claim.probabilistic or claim.random)):
        _add_closed_values(inquiry)
    if (
        not claim.probabilistic
        or ("chance", canonical(claim)) in state.done
        or (level == BRIEF and question != "finite")
    ):
        return state.lookup(claim)
    with state.budget.share(STEPS[level]):
        specialise(state, claim)
        if question not in ("", "tail", "comparison"):
            return inquiry.prove(claim)
        _add_signs_of_parameters(inquiry)
        state.add(*means.signs(inquiry, claim), law=True)
        return state.child().quick(claim) or (_of_comparison(inquiry, claim, level) if question else None)
    return None
