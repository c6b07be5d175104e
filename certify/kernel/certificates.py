"""Checking a claim's certificate. Every verdict of `proved`, `refuted`, `ill-formed` or `vacuous` comes from here."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from dataclasses import field as default
from typing import Any

from certify.kernel import balls
from certify.kernel.errors import InputError, NoRule, Rejected, ShapeError
from certify.kernel.fields import field, texts, typed
from certify.kernel.macros import Names
from certify.kernel.meter import metered
from certify.kernel.notation import HIDDEN, parse
from certify.kernel.proofs import Line, ProofChecker
from certify.kernel.statement import Statement
from certify.kernel.terms import FALSE, Term
from certify.kernel.values import Undecided
from certify.kernel.witnesses import Valuation, read_witness

FORMAT = 1
MAX_CITATION_DEPTH = 40
Certificate = dict[str, Any]


@dataclass
class Checked:
    """What an accepted certificate establishes."""

    verdict: str
    statement: Statement | None  # with its constant in place, if it is proved; None if its shapes do not fit
    axioms: set[str] = default(default_factory=set)  # the kernel's facts that it or its lemmas cite
    lemmas: dict[str, Checked] = default(default_factory=dict)
    trace: list[Line] = default(default_factory=list)
    witness: Valuation | None = None  # the counterexample, or for a proof the instance that meets the hypotheses
    reason: str = ""  # why the shapes do not fit


def statement_of(record: object) -> Statement:
    """The statement in a certificate or a citation, with the constant in place if one is given."""
    statement = Statement.read(field(record, "claim", str), texts(record, "given"), texts(record, "let"))
    text = field(record, "constant", str, "")
    if not text:
        return statement
    constant = parse(text, {})
    if not statement.hides_constant or not constant.scalar or not balls.ball(constant, 256) > 0:
        raise Rejected("a constant belongs to <~, and must be a positive number")
    return statement.with_constant(constant)


class Library:
    """Certificates that may be cited. One is found by its statement, and checked before it is first used."""

    def __init__(
        self, certificates: Iterable[Certificate] = (), more: Callable[[], Iterable[Certificate]] = tuple
    ) -> None:
        self._by_claim: dict[str, list[Certificate]] = {}
        self._more = more  # read only when a citation is not found
        self._results: dict[int, tuple[Certificate, Checked]] = {}
        self._open: list[Certificate] = []
        self._failures: dict[int, Rejected] = {}  # within one check, so that no failing lemma is tried twice
        for certificate in certificates:
            self.add(certificate)

    def add(self, certificate: Certificate) -> None:
        if isinstance(certificate, dict) and certificate.get("verdict") == "proved":
            claim = certificate.get("claim")
            self._by_claim.setdefault(claim if isinstance(claim, str) else "", []).insert(0, certificate)

    def check(self, certificate: Certificate) -> Checked:
        """Accept the certificate or raise Rejected."""
        if not self._open:
            self._failures.clear()
        if id(certificate) not in self._results:
            if any(certificate is other for other in self._open) or len(self._open) > MAX_CITATION_DEPTH:
                raise Rejected(f"the citations are circular, or more than {MAX_CITATION_DEPTH} deep")
            self._open.append(certificate)
            try:
                with metered():
                    self._results[id(certificate)] = certificate, self._checked(certificate)
            except InputError as error:
                raise Rejected(str(error)) from None
            except Undecided as error:
                raise NoRule(f"the kernel cannot decide {error}") from None
            except RecursionError:
                raise Rejected("the certificate is nested too deeply") from None
            finally:
                self._open.pop()
        return self._results[id(certificate)][1]

    def find(self, citation: object) -> tuple[Certificate, Checked]:
        """An accepted proof of exactly the cited statement."""
        wanted, failure = statement_of(citation), Rejected("there is no certificate for it")
        for attempt in range(2):
            for certificate in list(self._by_claim.get(wanted.claim, ())):
                try:
                    if self._open and id(certificate) in self._failures:
                        failure = self._failures[id(certificate)]
                    elif statement_of(certificate).same_as(wanted):
                        return certificate, self.check(certificate)
                except (Rejected, InputError) as error:
                    failure = self._failures[id(certificate)] = Rejected(str(error))
            if not attempt:
                more, self._more = self._more, tuple
                for certificate in more():
                    self.add(certificate)
        raise failure

    def _checked(self, certificate: Certificate) -> Checked:
        if field(certificate, "format", int) != FORMAT:
            raise Rejected(f"this release reads format {FORMAT}, not {certificate['format']}")
        if field(certificate, "kind", str, "claim") != "claim":
            raise Rejected("this is not the certificate of a claim")
        verdict = field(certificate, "verdict", str)
        try:
            Statement.read(field(certificate, "claim", str), texts(certificate, "given"), texts(certificate, "let"))
        except ShapeError as error:
            if verdict != "ill-formed":
                raise
            return Checked(verdict, None, reason=str(error))
        for lemma in field(certificate, "lemmas", list, []):
            self.add(lemma)
        statement = statement_of(certificate)
        result = Checked(verdict, statement)
        if verdict == "vacuous" and statement.constant is not None:
            raise Rejected("hypotheses are vacuous only if they contradict each other for every constant")
        if verdict in ("proved", "vacuous"):
            if statement.hides_constant and (verdict == "proved" or any(HIDDEN in p.free for p in statement.premises)):
                raise Rejected("a proof of <~ must give its constant")
            goal = statement.goal if verdict == "proved" else FALSE
            self._prove(
                result,
                certificate,
                statement.names,
                statement.premises,
                goal,
                field(certificate, "proof", list),
            )
        elif verdict not in ("refuted", "ill-formed"):
            raise Rejected(f"no certificate gives the verdict '{verdict[:20]}'")
        elif statement.constant is not None:
            raise Rejected("a counterexample to <~ must defeat every constant")
        if verdict != "vacuous":
            record = field(certificate, "instance" if verdict == "proved" else "witness", dict)
            result.witness = witness = read_witness(statement, record)
            trace, steps = result.trace, field(record, "proof", list, [])
            left = witness.obligation(verdict)
            if not steps and left.op != "true":
                raise NoRule(f"the kernel cannot decide whether {left}")
            self._prove(result, certificate, witness.names, witness.assumptions, left, steps)
            result.trace = trace if verdict == "proved" else result.trace
        return result

    def _prove(
        self,
        result: Checked,
        certificate: Certificate,
        names: Names,
        premises: Iterable[Term],
        goal: Term,
        steps: object,
    ) -> None:
        def lemma(name: str) -> Statement:
            if name not in result.lemmas:
                try:
                    result.lemmas[name] = self.find(field(field(certificate, "cites", dict), name, dict))[1]
                except Rejected as error:
                    raise Rejected(f"the lemma {name[:60]} does not hold: {error}") from None
                result.axioms |= result.lemmas[name].axioms
            return typed(result.lemmas[name].statement, Statement, "a lemma")

        checker = ProofChecker(names, list(premises), lemma)
        checker.prove(goal, steps)
        result.axioms |= checker.axioms
        result.trace = checker.trace
