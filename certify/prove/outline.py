"""Following a proof outline: each step adds to what is known, or changes the goal."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from certify.kernel.calculus import mean_value
from certify.kernel.errors import InputError, Rejected
from certify.kernel.normal import canonical
from certify.kernel.printing import show
from certify.kernel.sorts import FORMULA, fits
from certify.kernel.statement import declare
from certify.kernel.terms import (
    FALSE,
    TRUE,
    ZERO,
    Term,
    bind,
    conjunction,
    conjuncts,
    disjunction,
    disjuncts,
    implies,
    instance,
    make,
    negate,
    opened,
    substitute,
)
from certify.prove import laws
from certify.prove.citing import cited, facts_named, fitting_values, read, require, values_for
from certify.prove.derivation import Known, Miswritten, Unproved
from certify.prove.laws.binders import mean_laws
from certify.prove.laws.sums import functions_of, kind_of
from certify.prove.logic import for_all
from certify.prove.search import FAIR, briefly
from certify.prove.state import ProofState, Prove, is_comparison, le
from certify.prove.steps import Outline, Step, Written

_STEPS_PER_HINT = 400_000


class _Located(Unproved):
    """A failure whose message already names its step."""


class _LocatedMistake(_Located, Miswritten):
    """The same, of a step that is miswritten."""


@contextmanager
def _blamed(step: Step) -> Iterator[None]:
    try:
        yield
    except _Located:
        raise
    except (Unproved, InputError, Rejected) as error:
        kind = _LocatedMistake if isinstance(error, Miswritten) else _Located
        raise kind(f"at {step.kind}({step.text or ', '.join(map(str, step.inner))!r}): {error}") from None


def follow(state: ProofState, goal: Term, steps: Outline) -> Known:
    """Prove the goal along the steps. The state is used up."""
    for at, step in enumerate(map(_as_step, steps)):
        laws.settle(state)
        state.shared.aim = goal
        if step.kind in _NEW_GOAL:
            with _blamed(step):
                return _NEW_GOAL[step.kind](state, goal, step, steps[at + 1 :])
        with _blamed(step):
            _NEW_FACT[step.kind](state, step)
    return require(state, goal)


def with_hints(state: ProofState, goal: Term, hints: Outline) -> ProofState:
    """The state with the facts of each hint that goes through."""
    for step in map(_as_step, hints):
        inner, state.shared.aim = state.child(), goal
        with state.budget.share(min(state.budget.left / 2, _STEPS_PER_HINT)), suppress(Unproved, InputError, Rejected):
            laws.settle(inner)
            if step.kind != "use" or step.options or not _use_wherever_it_fits(inner, step):
                _NEW_FACT[step.kind](inner, step)
            state = inner
    return state


def _as_step(written: Step | Written) -> Step:
    return written if isinstance(written, Step) else Step("have", written)


def _keep(state: ProofState, known: Known) -> None:
    for part in state.derivation.parts(known):
        if part.formula.op == "finite":
            state.remember(part)
    state.add(known)


def _have(state: ProofState, step: Step) -> None:
    claim = read(state, step.text, FORMULA)
    kept = [require(state, read(state, text, FORMULA)) for text in step.only]
    inner = state.narrowed(*kept, quantifiers=True) if kept else state.child()
    _keep(state, follow(inner, claim, step.inner))
    if is_comparison(claim):
        state.meet(claim, squares=True)


def _use(state: ProofState, step: Step) -> None:
    failures = []
    for name, statement, by_name in facts_named(state, str(step.text)):
        try:
            values = values_for(state, statement, step, by_name)
        except Unproved as error:
            failures.append(error)
            continue
        _keep(state, cited(state, name, values, statement if by_name else None))
        return
    if step.options or step.inner[0] or not _use_wherever_it_fits(state, step):
        raise type(failures[0])("; or ".join(dict.fromkeys(map(str, failures))))


def _use_wherever_it_fits(state: ProofState, step: Step) -> bool:
    """Cite a fact wherever its parts are those of the goal or of what is known, and its hypotheses are easy."""
    found = []
    for name, statement, by_name in facts_named(state, str(step.text)):
        for values in fitting_values(state, statement):
            with suppress(InputError, Rejected):
                found.append(
                    state.cite(name, values, partial(briefly, state, level=FAIR), statement if by_name else None)
                )
    for known in filter(None, found):
        _keep(state, known)
    return any(found)


def _at(state: ProofState, step: Step) -> None:
    subject = read(state, step.text) if step.text else None
    if subject and subject.op == "neg":
        subject = subject.args[0]
    if subject and subject.op == "sup":
        point = read(state, step.inner[0], subject.args[0].sort)
        _keep(state, cited(state, f"sup_upper[{kind_of(subject)}]", {"x": point, **functions_of(subject)}))
        return
    sources = [require(state, subject)] if subject else [k for k in state.others if k.formula.op == "all"]
    count = 0
    for known in sources:
        for text in step.inner:
            if known.formula.op != "all" or not fits(point := read(state, text), known.formula.args[0].sort):
                break
            condition = instance(known.formula, point)[0]
            known = state.derivation.specialise(known, point)
            if condition is not TRUE:
                met = require(state, condition, "the condition ") if subject else briefly(state, condition, FAIR)
                known = state.derivation.resolve(known, state.derivation.parts(met)) if met else known
        else:
            count += 1
            _keep(state, known)
    if not count:
        raise Unproved("no known `all` ranges over such values")


def _define(state: ProofState, step: Step) -> None:
    names = dict(state.names)
    try:
        declare(str(step.text), names)
    except InputError as error:
        raise Miswritten(str(error)) from None
    if len(new := names.keys() - state.names.keys()) != 1:
        raise Miswritten(f"a definition may introduce one name, but here are {', '.join(sorted(new))}")
    state.names = names


def _bound_names(text: str) -> list[str]:
    """The names of a generator's own variables, which stand outside all inner brackets."""
    inner = text[text.find("(") + 1 : text.rfind(")")]
    while (shorter := re.sub(r"\([^()\[\]{}]*\)|\[[^()\[\]{}]*\]|\{[^()\[\]{}]*\}", " ", inner)) != inner:
        inner = shorter
    return re.findall(r"\bfor\s+(\w+)\s+in\b", inner)


def _summed(state: ProofState, step: Step) -> None:
    claim = read(state, step.text, FORMULA)
    if claim.op != "all":
        raise Miswritten("write all(a <= b for j in SORT if condition)")
    names = _bound_names(step.text) if isinstance(step.text, str) else []
    pointwise = follow(state.child(), claim, [Step("fix", "", tuple(names[:1])), *step.inner])
    var, condition, body = opened(claim)
    for comparison in conjuncts(body):
        if not is_comparison(comparison) or comparison.op == "ne":
            raise Unproved("only <= and == can be added up")
        for way in (1, -1) if comparison.op == "eq" else (1,):
            excess = make("ind", condition) * (comparison.args[1] - comparison.args[0]) * way
            inner = state.narrowed(pointwise, quantifiers=True)
            _keep(state, cited(inner, f"sum_nonnegative[{var.sort.kind}]", {"f": bind("lambda", var, TRUE, excess)}))


def _averaged(state: ProofState, step: Step) -> None:
    claim = read(state, step.text, FORMULA)
    if claim.op not in ("le", "eq") or not is_comparison(claim):
        raise Miswritten("write a <= b or a == b")
    inner = state.child()
    inner.add(follow(state.child(), claim, step.inner))
    laws.settle(inner)
    low, high = claim.args
    side = partial(briefly, inner, level=FAIR)
    if claim.op == "eq" and not mean_laws(inner, high, side):
        low, high = high, low
    require(inner, make("finite", make("E", high)))
    if not mean_laws(inner, low, side):
        floor = high if claim.op == "eq" else ZERO if side(le(0, low)) else -high
        _keep(inner, cited(inner, "dominated", {"U": low, "V": floor, "W": high}))
    for smaller, larger in [(low, high), (high, low)][: 1 + (claim.op == "eq")]:
        _keep(state, cited(inner, "mean_monotone", {"U": smaller, "V": larger}))


def _mean_value(state: ProofState, step: Step) -> None:
    function, start, end = (
        read(state, f"({text})" if isinstance(text, str) else text) for text in (step.text, *step.inner)
    )
    guards, conclusion = mean_value(function, start, end)
    reasons = [require(state, guard, "its hypothesis ") for guard in guards if canonical(guard) is not TRUE]
    fields = {"function": function, "start": start, "end": end, "from": reasons}
    state.add(state.derivation.step(conclusion, "mean_value", fields))


def _denying(state: ProofState, goal: Term, contradict: Callable[[ProofState, Known], Known]) -> Known:
    scope = state.derivation.assume(state.scope, negate(goal))
    return state.remember(state.derivation.have(scope, contradict(state.entered(scope), scope.assumption)))


def _last_conjunct(state: ProofState, goal: Term, op: str, prove: Prove) -> Known:
    """Apply a step to the last conjunct of the goal. The others are its definedness, which needs no hints."""
    *before, last = conjuncts(goal)
    if op and last.op != op:
        raise Unproved(f"the goal {show(last, state.names)} does not begin with `{op}`")
    known = prove(last) or require(state, last)
    state.add(known)
    return require(state, goal) if before else known


def _denying_last(
    state: ProofState, goal: Term, op: str, contradict: Callable[[ProofState, Term, Known], Known]
) -> Known:
    return _last_conjunct(
        state, goal, op, lambda last: _denying(state, last, lambda inner, denial: contradict(inner, last, denial))
    )


def _fix(state: ProofState, goal: Term, step: Step, rest: Outline) -> Known:
    name, *later = map(str, step.inner or ["j"])
    steps = [*[Step("fix", "", tuple(later))] * bool(later), *rest]
    return _last_conjunct(
        state, goal, "all", lambda claim: for_all(state, claim, lambda inner, _, body: follow(inner, body, steps), name)
    )


def _suppose(state: ProofState, goal: Term, step: Step, rest: Outline) -> Known:
    premise = read(state, step.text, FORMULA)
    dropped = {canonical(option) for option in disjuncts(negate(premise))}

    def contradict(inner: ProofState, claim: Term, denial: Known) -> Known:
        premises = [option for option in disjuncts(claim) if canonical(conjuncts(option)[-1]) in dropped]
        if not premises:
            raise Unproved(f"the goal {show(claim, inner.names)} does not have this premise")
        inner.add(*[part for part in inner.derivation.parts(denial) if negate(part.formula) in premises])
        inner.add(require(inner, premise))
        return inner.clash(follow(inner, disjunction(o for o in disjuncts(claim) if o not in premises), rest), denial)

    return _denying_last(state, goal, "", contradict)


def _choose(state: ProofState, goal: Term, step: Step, rest: Outline) -> Known:
    def contradict(inner: ProofState, claim: Term, denial: Known) -> Known:
        point = read(inner, step.text, claim.args[0].sort)
        known = follow(inner, conjunction(instance(claim, point)), rest)
        return inner.clash(known, inner.derivation.specialise(denial, point))

    return _denying_last(state, goal, "any", contradict)


def _obtain(state: ProofState, goal: Term, step: Step, rest: Outline) -> Known:
    subject = read(state, step.text) if step.text else None
    if subject and subject.op == "neg":
        subject = subject.args[0]
    if subject and subject.op == "sup":
        parts = state.derivation.parts(cited(state, f"sup_attained[{kind_of(subject)}]", functions_of(subject)))
        _keep(state, parts[0])
        existence = parts[-1]
    elif subject:
        existence = require(state, subject)
    elif latest := [known for known in state.others if known.formula.op == "any"]:
        existence = latest[-1]
    else:
        raise Unproved("nothing is known to exist")
    if existence.formula.op != "any":
        raise Unproved("it does not begin with `any`")

    def contradict(outer: ProofState, denial: Known) -> Known:
        name = str(step.options["name"])
        scope = outer.derivation.open_existential(outer.scope, existence, name)
        inner = outer.entered(scope)
        inner.names[name] = scope.variable
        inner.done.add(("opened", existence))
        inner.add(scope.assumption)
        return inner.derivation.obtain(existence, scope, inner.clash(follow(inner, goal, rest), denial))

    return _denying(state, goal, contradict)


def _case(state: ProofState, goal: Term, step: Step, rest: Outline) -> Known:
    def contradict(outer: ProofState, denial: Known) -> Known:
        inner = outer.assuming(read(outer, step.text, FORMULA))
        outer.add(outer.derivation.have(inner.scope, inner.clash(follow(inner, goal, step.inner), denial)))
        return outer.clash(follow(outer, goal, rest), denial)

    return _denying(state, goal, contradict)


def _by_contradiction(state: ProofState, goal: Term, step: Step, rest: Outline) -> Known:
    def contradict(inner: ProofState, claim: Term, denial: Known) -> Known:
        inner.add(denial)
        return follow(inner, FALSE, rest)

    return _denying_last(state, goal, "", contradict)


def _induction(state: ProofState, goal: Term, step: Step, rest: Outline) -> Known:
    """The hypotheses that mention the variable are carried along, so the steps may assume them of `name + 1`."""
    var, start = read(state, step.text), read(state, step.options["start"])
    carried = conjunction(known.formula for known in state.stated if var in known.formula.free and not known.step)
    claim = conjuncts(goal)[-1]
    inductive = bind("lambda", var, TRUE, implies(carried, claim))
    guards = state.child()

    def guard(formula: Term) -> Known:
        if formula.op != "all":
            return require(guards, formula, "the first case, ")
        premise = [Step("suppose", substitute(carried, {var: var + 1}))] if carried is not TRUE else []
        return follow(guards.child(), formula, [Step("fix", "", (step.text,)), *premise, *step.inner])

    known = state.cite("induction", {"p": inductive, "k": var, "m": start}, guard)
    state.add(*[known] if known else [])
    return follow(state, goal, rest)


_NEW_FACT = {
    "have": _have,
    "use": _use,
    "at": _at,
    "define": _define,
    "summed": _summed,
    "averaged": _averaged,
    "mean_value": _mean_value,
}
_NEW_GOAL = {
    "fix": _fix, "suppose": _suppose, "choose": _choose, "obtain": _obtain, "case": _case,
    "by_contradiction": _by_contradiction, "induction": _induction,
}  # fmt: skip
