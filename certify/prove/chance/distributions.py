"""Which law a compound term has. An answer speaks of the term less some constant, which is then its mean."""

from certify.kernel.normal import canonical, polynomial
from certify.kernel.terms import ONE, TRUE, Term, bind, make, opened
from certify.kernel.vocabulary import entry
from certify.prove.chance.inquiry import Answers, Inquiry
from certify.prove.chance.lemmas import applied, by_lemmas
from certify.prove.chance.shapes import cancelled, factored, ratio, split
from certify.prove.derivation import Known
from certify.prove.laws.binders import by_random_part
from certify.prove.matching import halves


def _multiple(inquiry: Inquiry, known: Known, factor: Term, term: Term) -> Known | None:
    """The law of the term, which is the factor times the known one's subject, but for a constant."""
    law, (subject, *parameters) = known.formula.op, known.formula.args
    if canonical(factor) is ONE and canonical(subject) is canonical(term):
        return known
    return applied(inquiry, f"{law}_multiple", U=subject, V=term, c=factor, **dict(zip("vb", parameters, strict=False)))


def by_hypotheses(law: str, inquiry: Inquiry, term: Term) -> Answers:
    for known in inquiry.stated(law):
        subject = known.formula.args[0]
        if not term.scalar:
            yield known if subject.sort == term.sort and not canonical(subject - term).random else None
        elif subject.scalar and (factor := ratio(term, subject)):
            centre = cancelled(factor * split(polynomial(subject))[1])
            yield _multiple(inquiry, known, factor, split(polynomial(term))[0] + centre)


def _direction(atom: Term, noise: Term) -> Term | None:
    """The fixed vector whose inner product with the noise is this atom."""
    if atom.op == "sum" and atom.args[0].sort.kind == "index" and atom.args[0].sort.dims == noise.sort.dims:
        var, _, body = opened(atom)
        weight = ratio(body, entry(noise, var))
        if weight and weight.op == "dot" and weight.args[0] is make("unit", var):
            return weight.args[1]
        return make("ones", *noise.sort.dims) if weight is ONE else weight and bind("entries", var, TRUE, weight)
    readings = [pair[::way] for pair in halves(atom) for way in (1, -1)] if atom.op == "dot" else []
    return next((u for u, v in readings if v is noise and not u.random), None)


def as_linear_form(term: Term) -> Term | None:
    """The term, but for a constant, as dot(u, Z) with a fixed u."""
    parts = [(weight, part) for weight, part in by_random_part(term) if part.random]
    for noise in sorted((var for var in term.free if var.random and var.sort.kind == "vector"), key=lambda v: v.name):
        summands = [weight * u for weight, part in parts if (u := _direction(part, noise))]
        if parts and len(summands) == len(parts):
            return make("dot", canonical(make("add", *summands, make("zeros", *noise.sort.dims))), noise)
    return None


def by_structure(law: str, inquiry: Inquiry, term: Term) -> Answers:
    factor, core = factored(split(polynomial(term))[0]) if term.scalar else (ONE, term)
    if factor is not ONE:
        for known in inquiry.answers(law, core):
            yield _multiple(inquiry, known, factor, factor * known.formula.args[0])
        return
    for view in filter(None, dict.fromkeys([as_linear_form(core) if term.scalar else None, core])):
        for known in filter(None, by_lemmas(law, inquiry, view)):
            shift = canonical(known.formula.args[0] - view)
            yield None if shift.random else _multiple(inquiry, known, ONE, core + shift) if term.scalar else known


def by_weakening(inquiry: Inquiry, claim: Term) -> Answers:
    """The claim is that a term has a law with given parameters."""
    term, *wanted = claim.args
    for known in inquiry.answers(claim.op, term):
        subject, *found = known.formula.args
        values = dict(zip("vb", found, strict=False)) | dict(zip("wa", wanted, strict=False))
        if canonical(known.formula) is canonical(claim):
            yield known
        elif term.scalar:
            yield inquiry.cite(f"{claim.op}_multiple", U=subject, V=term, c=1, **values)
        elif canonical(subject) is canonical(term):
            yield inquiry.cite(f"{claim.op}_weaker", Z=term, **values)
