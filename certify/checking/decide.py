"""Deciding one claim: refuting and proving take turns, each with more effort than before."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

from certify import files
from certify.checking.refuting import find_refutation
from certify.instances.finding import instances
from certify.instances.finite_noise import NO_VALUE, Record
from certify.kernel.certificates import Certificate, Checked, Library
from certify.kernel.errors import InputError, Rejected, ShapeError, TooLarge
from certify.kernel.meter import Budget, OutOfTime, now, time_limit
from certify.kernel.notation import HIDDEN, parse
from certify.kernel.printing import show
from certify.kernel.rationals import as_rational
from certify.kernel.statement import Statement
from certify.kernel.witnesses import read_witness
from certify.prove import library
from certify.prove.certifying import proof_certificate, shape_certificate, vacuity_certificate
from certify.prove.derivation import Unproved
from certify.refute.proposals import EFFORTS, proposals

TIMEOUT = 10
MAX_TIMEOUT = 10**6
_STEPS_TO_PROVE = (90_000, 0, 500_000, 10_000_000)
_CONSTANTS = ("1", "2", "3", "4", "6", "10", "20", "50", "200", "1000", "10^6", "10^12")


@dataclass
class Decision:
    """What `check` found. Every verdict but `unknown` comes with a certificate that the kernel has accepted."""

    verdict: str
    claim: str
    given: tuple[str, ...]
    let: tuple[str, ...]
    reason: str = ""  # why the shapes do not fit, or why there is no verdict
    evidence: Record | None = None  # for `unknown`: values at which the claim seems to fail
    seconds: float = field(default=0.0, repr=False)
    certificate: Certificate | None = field(default=None, repr=False)
    checked: Checked | None = field(default=None, repr=False)
    statement: Statement | None = field(default=None, repr=False)

    def __bool__(self) -> bool:
        """So that `assert certify.check(...)` passes for a proved claim only."""
        return self.verdict == "proved"

    @property
    def constant(self) -> str | None:
        """The number that stands behind a proved `<~`."""
        text = (self.certificate or {}).get("constant")
        return text and str(parse(text, {}).value)

    @property
    def witness(self) -> dict[str, str] | None:
        """Each variable's value in the counterexample, in the notation."""
        record = (self.certificate or {}).get("witness")
        return record and _readable(record)

    @property
    def reading(self) -> str:
        """The claim as it was understood."""
        return show(self.statement.conclusion, self.statement.names) if self.statement else self.claim

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "claim": self.claim,
            "witness": self.witness,
            "constant": self.constant,
            "given": list(self.given),
            "let": list(self.let),
            "reading": self.reading,
            "law": (self.certificate or {}).get("witness", {}).get("law"),
            "axioms": sorted(self.checked.axioms) if self.checked else [],
            "reason": self.reason or None,
            "evidence": self.evidence,
            "seconds": round(self.seconds, 3),
        }

    def write_certificate(self, path: str | os.PathLike[str]) -> None:
        if self.certificate is None:
            raise InputError("there is no certificate, since the verdict is unknown")
        files.write_certificate(path, self.certificate)


def _readable(record: Record) -> dict[str, str]:
    """A rational is written so that `fractions.Fraction` reads it, also where the certificate has 10^65."""
    values = {}
    for name, text in record["values"].items():
        values[name] = text
        with suppress(InputError):
            if (number := parse(text, {}).value) is not None and number.height_bits() < 14_000:
                values[name] = str(number)
    return values


def read_timeout(timeout: object) -> float:
    seconds = as_rational(timeout, "the time-out")
    if not 0 < seconds <= MAX_TIMEOUT:
        raise InputError(f"the time-out must be above 0 and at most {MAX_TIMEOUT:,} seconds")
    return float(seconds)


def read_statement(claim: str, given: Sequence[str], let: Sequence[str]) -> Statement:
    statement = Statement.read(claim, given, let)
    if any(HIDDEN in hypothesis.free for hypothesis in statement.hypotheses):
        raise InputError("a hypothesis cannot use <~: name its constant, as in a <= c*b")
    if {"eps", "epsilon"} <= statement.names.keys() and not {"ε", "ϵ"}.isdisjoint("".join([claim, *given, *let])):
        raise InputError("ε is read as epsilon, which is not the same name as eps: use one spelling throughout")
    return statement


def _as_text(claim: object, given: object, let: object) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
    """One hypothesis or declaration may stand without a list. What sympy's symbols assume becomes part of the text."""
    hypotheses, declarations = (
        [] if lines is None else list(lines) if isinstance(lines, Iterable) and not isinstance(lines, str) else [lines]
        for lines in (given, let)
    )
    if not all(isinstance(line, str) for line in declarations):
        raise InputError('a declaration is text, such as "n: integer"')
    lines = [claim, *hypotheses]
    if symbolic := [line for line in lines if not isinstance(line, str)]:
        from certify.prove.from_sympy import assumptions, notation

        lines = [line if isinstance(line, str) else notation(line) for line in lines]
        if lines[0] in ("True", "False") and not isinstance(claim, str):
            raise InputError(
                f"sympy has already reduced the claim to {claim}: write it as text, or with evaluate=False"
            )
        signs, integers = assumptions(line for line in symbolic if not isinstance(line, int))
        lines[1:1], declarations = signs, [*integers, *declarations]
    return str(lines[0]), tuple(map(str, lines[1:])), tuple(map(str, declarations))


def check(claim: object, given: object = (), let: object = (), *, timeout: object = TIMEOUT) -> Decision:
    """Prove or refute a claim, written as text or as a sympy relation. Raises InputError for what cannot be read."""
    started, seconds = now(), read_timeout(timeout)
    decision = Decision("unknown", *_as_text(claim, given, let))
    try:
        with time_limit(seconds):
            _decide(decision, Budget())
    except OutOfTime:
        if decision.verdict == "unknown":
            decision.reason = f"the time-out of {seconds:g} s ran out" + f"; {decision.reason}" * bool(decision.reason)
    decision.seconds = now() - started
    return decision


def _decide(decision: Decision, budget: Budget) -> None:
    try:
        decision.statement = statement = read_statement(decision.claim, decision.given, decision.let)
    except ShapeError as error:
        decision.reason = str(error)
        candidates = iter([shape_certificate(decision.claim, decision.given, decision.let)])
    else:
        candidates = _Search(statement, decision, budget).certificates()
    for certificate in candidates:
        judge = Library(more=library.certificates)
        try:
            checked = judge.check(certificate)
        except Rejected as error:
            decision.reason = f"the kernel rejected what the search found: {error}"
            continue
        decision.certificate, decision.checked = _standing_alone(certificate, judge), checked
        decision.reason, decision.evidence, decision.verdict = checked.reason, None, checked.verdict
        return
    decision.reason = decision.reason or "the search found neither a proof nor a counterexample"


def _standing_alone(certificate: Certificate, judge: Library) -> Certificate:
    """With the certificate of every lemma that it rests on."""
    lemmas = [certificate]
    for citing in lemmas:
        for citation in citing.get("cites", {}).values():
            if not any((lemma := judge.find(citation)[0]) is other for other in lemmas):
                lemmas.append(lemma)
    return certificate | ({"lemmas": lemmas[1:]} if lemmas[1:] else {})


class _Search:
    def __init__(self, statement: Statement, decision: Decision, budget: Budget) -> None:
        self.statement, self.decision, self.budget = statement, decision, budget

    def certificates(self) -> Iterator[Certificate]:
        for effort in range(EFFORTS):
            doubts: list[Record] = []
            try:
                if refutation := find_refutation(self.statement, effort, self.budget, doubts):
                    yield refutation
            finally:
                self.decision.evidence = self.decision.evidence or next(iter(doubts), None)
            # While a counterexample is in sight, the time is better spent on confirming it.
            steps = _STEPS_TO_PROVE[effort] // (1 if not doubts or effort + 1 == EFFORTS else 8)
            constants = self._constants(effort) if self.statement.hides_constant else [None]
            for constant in constants if steps else ():
                yield from self._proofs(constant, steps)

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
