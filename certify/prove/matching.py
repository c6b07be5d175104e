"""Finding values for the variables of a fact that an outline cites."""

from collections.abc import Iterable, Iterator

from certify.kernel.sorts import BINDERS
from certify.kernel.statement import Statement
from certify.kernel.terms import TRUE, Term, bind, fresh, instance, subterms, variable

Values = dict[str, Term]


def match(pattern: Term, term: Term, values: Values, bound: tuple[tuple[Term, Term], ...] = ()) -> Values | None:
    """Values under which the pattern is the term, as written. `f(x)` at a bound x matches any body."""
    local = dict(bound)
    if pattern in local:
        return values if local[pattern] is term else None
    if pattern.op == "apply" and pattern.args[1] in local:
        if term.scalar != pattern.scalar:
            return None
        pattern, term = pattern.args[0], bind("lambda", local[pattern.args[1]], TRUE, term)
    if pattern.op == "var":
        kinds_agree = pattern.sort.kind == term.sort.kind or (pattern.scalar and term.scalar)
        if not kinds_agree or not term.free.isdisjoint(local.values()) or values.get(pattern.name, term) is not term:
            return None
        return {**values, pattern.name: term}
    if pattern.op != term.op or len(pattern.args) != len(term.args) or (not pattern.args and pattern is not term):
        return None
    pairs = list(zip(pattern.args, term.args, strict=True))
    if pattern.op in BINDERS:
        if pattern.args[0].sort.kind != term.args[0].sort.kind:
            return None
        ours = variable(f"$pattern{len(bound)}", pattern.args[0].sort)
        theirs = fresh(term.args[0].sort, term, *local.values())
        bound += ((ours, theirs),)
        pairs = list(zip(instance(pattern, ours), instance(term, theirs), strict=True))
    found: Values | None = values
    for inner_pattern, inner_term in pairs:
        found = None if found is None else match(inner_pattern, inner_term, found, bound)
    return found


def about(statement: Statement, term: Term, values: Values) -> Iterator[Values]:
    """Each way in which the term is a part of the statement."""
    for pattern in subterms(statement.conclusion, *statement.hypotheses):
        if pattern.args and (found := match(pattern, term, values)) is not None:
            yield found


def by_predicates(statement: Statement, facts: Iterable[Term], values: Values) -> Values:
    """Fill in what a hypothesis such as subgaussian(Z, v) or lasso(b, X, Y, tau) shares with a known one."""
    listed = list(facts)
    for hypothesis in statement.hypotheses:
        if (
            hypothesis.args
            and all(arg.op == "var" for arg in hypothesis.args)
            and hypothesis.op not in ("le", "lt", "eq", "ne")
        ):
            values = next(filter(None, (match(hypothesis, fact, values) for fact in reversed(listed))), values)
    return values
