"""Citing the facts whose triggers match a question. A variable that the match leaves open is found from a guard."""

from collections.abc import Iterator, Sequence
from functools import cache

from certify.kernel.normal import canonical
from certify.kernel.notation import parse
from certify.kernel.terms import TRUE, Term, bind, conjuncts, fresh, instance, substitute, variable
from certify.prove import library
from certify.prove.chance.inquiry import Answers, AnyPoint, Inquiry
from certify.prove.chance.shapes import ceiling
from certify.prove.derivation import Known
from certify.prove.matching import Values, matches
from certify.prove.state import statement_named

# As in a lemma's `answers`: for each question that the kernel's fact may answer, the pattern of its subject.
KERNEL_ANSWERS = {
    "subgaussian_direction": {"subgaussian": "dot(u, Z)"},
    "gaussian_direction": {"gaussian": "dot(u, Z)"},
}


@cache
def _triggers(question: str) -> list[tuple[str, Term]]:
    declared = KERNEL_ANSWERS | {name: lemma.answers for name, lemma in library.LEMMAS.items()}
    found = [(name, answers[question]) for name, answers in declared.items() if question in answers]
    return [(name, parse(pattern, statement_named(name).names)) for name, pattern in found]


def by_lemmas(question: str, inquiry: Inquiry, subject: Term) -> Answers:
    for name, pattern in _triggers(question):
        if name not in inquiry.state.shared.withheld:
            found = matches(pattern, subject, {}, fixed_stay_fixed=True)
            proper = (v for v in found if all(v[var.name].random for var in pattern.free if var.random))
            if values := next(proper, None):
                yield applied(inquiry, name, **values)


def applied(inquiry: Inquiry, name: str, /, **values: Term) -> Known | None:
    """The fact's conclusion, with the first values for its other variables that meet its guards."""
    statement = statement_named(name)
    guards = [part for hypothesis in statement.hypotheses for part in conjuncts(hypothesis)]
    solutions = _solutions(inquiry, guards, values, recentre=conjuncts(statement.conclusion)[-1].op in inquiry.methods)
    return next(filter(None, (inquiry.cite(name, **found) for found in solutions)), None)


def _is_open(pattern: Term, values: Values) -> bool:
    return any(var.name not in values for var in pattern.free)


def _filled(pattern: Term, values: Values) -> Term:
    return substitute(pattern, {var: values[var.name] for var in pattern.free})


def _assigned(pattern: Term, term: Term, values: Values) -> Values:
    """The values with which `x`, or `f(x)` at a known x, is the term."""
    if pattern.op == "apply":
        pattern, term = pattern.args[0], bind("lambda", values[pattern.args[1].name], TRUE, term)
    return values | {pattern.name: term}


def _solutions(inquiry: Inquiry, guards: Sequence[Term], values: Values, recentre: bool) -> Iterator[Values]:
    if not guards:
        yield values
    elif _is_open(guards[0], values):
        for found in _met(inquiry, guards[0], values, recentre):
            yield from _solutions(inquiry, guards[1:], found, recentre)
    elif inquiry.prove(_filled(guards[0], values)):
        yield from _solutions(inquiry, guards[1:], values, recentre)


def _met(inquiry: Inquiry, guard: Term, values: Values, recentre: bool) -> Iterator[Values]:
    """Values for the guard's open variables. With `recentre`, a law may be found of the term less its mean."""
    subject = guard.args[0]
    if guard.op == "all":
        yield from _met_everywhere(inquiry, guard, values, recentre)
    elif guard.op in inquiry.methods:
        centred = subject.op == "add" and _is_open(subject, values)  # written as U - m
        term = _filled(subject.args[0] if centred else subject, values)
        for law in inquiry.answers(guard.op, term):
            found, (actual, *parameters) = values, law.formula.args
            if centred:
                found = _assigned(subject.args[1].args[0], canonical(term - actual), found)
            elif recentre:
                found = _assigned(subject, actual, found)
            for pattern, parameter in zip(guard.args[1:], parameters, strict=True):
                found = _assigned(pattern, canonical(parameter), found)
            yield found
    elif subject.op == "E":
        for known in inquiry.answers("upper", _filled(subject, values)):
            yield _assigned(guard.args[1], known.formula.args[1], values)
    else:
        yield _assigned(guard.args[1], canonical(_filled(subject, values)), values)


def _met_everywhere(inquiry: Inquiry, guard: Term, values: Values, recentre: bool) -> Iterator[Values]:
    """A number that is found at one point, and depends on it, gives way to a bound for all points."""
    ours = variable(f"$point{len(values)}", guard.args[0].sort)
    condition, body = instance(guard, ours)
    theirs = fresh(ours.sort.resized({dim: values[dim.name] for dim in ours.sort.dims}), *values.values())
    point = AnyPoint(inquiry, bind("all", theirs, _filled(condition, values | {ours.name: theirs}), TRUE))
    for found in _solutions(point.inquiry, conjuncts(body), values | {ours.name: point.var}, recentre):
        varying = [name for name, value in found.items() if point.var in value.free and name != ours.name]
        found |= {name: ceiling(point.inquiry.state, found[name], point.var) for name in varying}
        if known := point.inquiry.prove(claim := _filled(body, found)):
            point.generalised(known, claim)
            yield {name: value for name, value in found.items() if name != ours.name}
            return
