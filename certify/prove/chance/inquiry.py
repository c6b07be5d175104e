"""Chaining backwards: a question about a random term is answered by facts, whose hypotheses are further questions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from certify.kernel.normal import canonical
from certify.kernel.terms import TRUE, Operand, Term, bind, conjunction, conjuncts, disjuncts, instance, negate
from certify.prove import laws
from certify.prove.derivation import Known
from certify.prove.search import FAIR, briefly
from certify.prove.state import ProofState

Answers = Iterable[Known | None]
Method = Callable[["Inquiry", Term], Answers]
MAX_DEPTH = 24


def question_of(formula: Term) -> str:
    """The question whose answer is this very formula, if there is one."""
    return "tail" if formula.op == "le" and formula.args[0].op == "P" else ""


@dataclass(frozen=True)
class Inquiry:
    state: ProofState
    methods: Mapping[str, Sequence[Method]]  # for each question, in the order in which they are tried
    trail: frozenset[tuple[str, Term]] = frozenset()  # the questions that wait for this answer

    def asking(self, question: str, subject: Term) -> Inquiry | None:
        """None if that would go round in a circle."""
        key = (question, canonical(subject))
        return None if key in self.trail or len(self.trail) > MAX_DEPTH else replace(self, trail=self.trail | {key})

    def answers(self, question: str, subject: Term) -> Iterator[Known]:
        if deeper := self.asking(question, subject):
            for method in self.methods.get(question, ()):
                self.state.budget.spend(3)
                yield from map(self.kept, filter(None, method(deeper, subject)))

    def answer(self, question: str, subject: Term) -> Known | None:
        return next(self.answers(question, subject), None)

    def kept(self, known: Known) -> Known:
        """Remember a conclusion with its definedness, and return it without."""
        return [self.state.remember(part) for part in self.state.derivation.parts(known)][-1]

    def prove(self, formula: Term) -> Known | None:
        state = self.state
        if known := state.lookup(formula):
            return known
        if formula.op == "all" and formula.probabilistic and not formula.random:
            point = AnyPoint(self, formula)
            body = instance(formula, point.var)[1]
            return (known := point.inquiry.prove(body)) and point.generalised(known, body)
        if question := question_of(formula):
            return self.answer(question, formula)
        if formula.op in self.methods:
            return self.answer("law", formula)
        standing = [option for option in disjuncts(formula) if formula.op != "or" or not state.probe(negate(option))]
        if formula.op == "or" and len(standing) < 2:
            return next((state.from_alternative(formula, k) for k in filter(None, map(self.prove, standing))), None)
        return briefly(state, formula, FAIR)

    def cite(self, name: str, /, **values: Operand) -> Known | None:
        known = self.state.cite(name, values, self.prove)
        return known and self.kept(known)

    def stated(self, *ops: str) -> list[Known]:
        return [known for known in self.state.stated if known.formula.op in ops]


class AnyPoint:
    """An arbitrary point of a binder's range. What is to hold of every point need not be known in advance."""

    def __init__(self, outer: Inquiry, binder: Term) -> None:
        self.outer, derivation = outer.state, outer.state.derivation
        self.denial = derivation.assume(outer.state.scope, bind("any", binder.args[0], TRUE, TRUE))
        name = {"index": "j", "subset": "S", "vector": "u"}.get(binder.args[0].sort.kind, "s")
        self.scope = derivation.open_existential(self.denial, self.denial.assumption, name)
        self.var = self.scope.variable
        self.condition = instance(binder, self.var)[0]
        state = outer.state.child()
        state.scope, state.chain = self.scope, state.chain | {self.denial, self.scope}
        for at, part in enumerate(conjuncts(self.condition)):
            state.add(derivation.step(part, "part", {"of": self.scope.assumption, "index": at}))
        laws.settle(state)
        self.inquiry = replace(outer, state=state)

    def generalised(self, known: Known, body: Term) -> Known:
        """Only now is it settled what the two blocks assume: that the body fails somewhere, and that it does here."""
        derivation, assumption = self.outer.derivation, self.scope.assumption
        self.denial.assumption.formula = bind("any", self.var, self.condition, negate(body))
        assumption.formula = conjunction([self.condition, negate(body)])
        clash = derivation.resolve(known, derivation.parts(assumption))
        return self.outer.remember(
            derivation.have(self.denial, derivation.obtain(self.denial.assumption, self.scope, clash))
        )
