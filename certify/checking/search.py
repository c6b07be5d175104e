"""The search for a certificate: refuting and proving take turns, each with more effort than before."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice

from certify.checking.decision import Decision, Record
from certify.checking.refuting import STEPS_TO_CONFIRM, find_refutation
from certify.faults import describe_fault
from certify.instances.finding import instances
from certify.instances.tightness import NO_VALUE
from certify.kernel.certificates import Certificate
from certify.kernel.errors import TooLarge
from certify.kernel.meter import Budget, OutOfTime
from certify.kernel.notation import parse
from certify.kernel.statement import Statement
from certify.kernel.witnesses import read_witness
from certify.prove.certifying import proof_certificate, prove_formula, refutation_certificate, vacuity_certificate
from certify.prove.derivation import Unproved
from certify.refute.proposals import EFFORTS, proposals

_STEPS_TO_PROVE = (90_000, 0, 500_000, 10_000_000)
_CONSTANTS = ("1", "2", "3", "4", "6", "10", "20", "50", "200", "1000", "10^6", "10^12")


class Search:
    """What it learns without reaching a verdict is noted in the decision."""

    def __init__(self, statement: Statement, decision: Decision) -> None:
        self.statement, self.decision, self.budget = statement, decision, Budget()

    def certificates(self) -> Iterator[Certificate]:
        for attempt in self._attempts():
            try:
                found = attempt()
            except OutOfTime:
                raise
            except TooLarge as error:
                self.decision.reason = str(error)
            except Exception as error:  # the search is untrusted, and its other parts may still find the answer
                self.decision.fault = self.decision.fault or describe_fault(error)
            else:
                yield from filter(None, [found])

    def _attempts(self) -> Iterator[Callable[[], Certificate | None]]:
        if not self.statement.variables:
            yield self._evaluation
        for effort in range(EFFORTS):
            yield partial(self._refutation, effort)
            yield partial(self._proof, effort)

    def _evaluation(self) -> Certificate | None:
        with self.budget.share(STEPS_TO_CONFIRM), suppress(Unproved, *NO_VALUE):
            return refutation_certificate(self.statement, {"values": {}}, self.budget)
        return None

    def _refutation(self, effort: int) -> Certificate | None:
        doubts: list[Record] = []
        if refutation := find_refutation(self.statement, effort, self.budget, doubts):
            return refutation
        self.decision.evidence = self.decision.evidence or next(filter(self._meets_hypotheses, doubts), None)
        return None

    def _meets_hypotheses(self, record: Record) -> bool:
        with self.budget.share(STEPS_TO_CONFIRM // 4), suppress(Unproved, *NO_VALUE):
            witness = read_witness(self.statement, record)
            prove_formula(witness.names, witness.assumptions, witness.obligation("proved"), self.budget)
            return True
        return False

    def _proof(self, effort: int) -> Certificate | None:
        # While a counterexample is in sight, the time is better spent on confirming it.
        steps = _STEPS_TO_PROVE[effort] // (8 if self.decision.evidence and effort + 1 < EFFORTS else 1)
        if not steps:
            return None
        constants = self._constants(effort) if self.statement.hides_constant else [None]
        return next((proof for constant in constants for proof in self._proofs(constant, steps)), None)

    @cached_property
    def _instances(self) -> list[Record]:
        """The first that evaluation alone confirms, after those before it that leave something to prove."""
        found = []
        # No hypothesis mentions the hidden constant, so any number may stand for it here.
        statement = self.statement.with_constant(parse("1", {})) if self.statement.hides_constant else self.statement
        with self.budget.share(150_000):
            for record in islice(instances(statement, self.budget), 3):
                with suppress(*NO_VALUE):
                    left = read_witness(statement, record).obligation("proved")
                    found.append(record)
                    if left.op == "true":
                        break
        return found

    def _proofs(self, constant: str | None, steps: int) -> Iterator[Certificate]:
        found = []
        if not self._instances:
            self.decision.reason = "no values were found that meet the hypotheses"
            with self.budget.share(steps), suppress(Unproved, TooLarge):
                found.append(vacuity_certificate(self.statement, self.budget))
        for instance in self._instances:
            with self.budget.share(steps):
                try:
                    found.append(
                        proof_certificate(self.statement, constant=constant, instance=instance, budget=self.budget)
                    )
                except TooLarge as error:
                    self.decision.reason = str(error)
                except Unproved as error:
                    if str(error).startswith("at the instance"):
                        continue
            break
        yield from found

    def _constants(self, effort: int) -> list[str]:
        """The least that no quick search defeats, and then some with room to spare, which are easier to prove."""
        return list(dict.fromkeys(_CONSTANTS[self._least_constant :][: 4 + effort : 1 if effort else 2]))

    @cached_property
    def _least_constant(self) -> int:
        for at, text in enumerate(_CONSTANTS):
            if not any(proposals(self.statement.with_constant(parse(text, {})), 0, self.budget)):
                return at
        return len(_CONSTANTS)
