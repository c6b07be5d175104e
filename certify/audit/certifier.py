"""Settling claims by certificate: the stored one if it is current and the kernel accepts it, or else a new one."""

from __future__ import annotations

import time
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from certify.audit import searching, store
from certify.audit.findings import Witness
from certify.audit.records import PROBES, ClaimRecord, ResultRecord
from certify.audit.suite import Suites
from certify.audit.wording import trimmed, with_number
from certify.kernel import fields
from certify.kernel.certificates import FORMAT, Certificate, Checked, Library, statement_of
from certify.kernel.errors import InputError, NoRule, Rejected, ShapeError
from certify.kernel.facts import FACTS
from certify.kernel.meter import OutOfBudget
from certify.kernel.normal import canonical
from certify.kernel.statement import Statement
from certify.spelling import as_notation

FAILING = ("refuted", "ill-formed", "vacuous")


@dataclass
class Settled:
    """What the kernel makes of a claim."""

    certificate: Certificate | None = None
    checked: Checked | None = None
    cites: list[ClaimRecord] = field(default_factory=list)  # the claims that the certificate rests on directly
    searched: bool = False
    seconds: float = 0.0
    unsettled: str = ""  # why the search gave no certificate
    blocked: bool = False  # that is because a claim which it cites is not proved
    problem: str = ""  # the module and the kernel disagree
    mistake: str = ""  # the claim cannot be read

    @property
    def verdict(self) -> str | None:
        return self.checked.verdict if self.checked else None

    @property
    def constant(self) -> str | None:
        return self.certificate.get("constant") if self.certificate else None


def _general_lemmas() -> Iterable[Certificate]:
    from certify.prove.library import certificates

    return certificates()


def wants_certificate(claim: ClaimRecord) -> bool:
    if claim.fails:
        return claim.fails.witness is not None or not claim.fails.evidence
    return not (claim.quoted or claim.unproved or (claim.checker and not claim.proof))


class Certifier:
    """With `refresh`, a changed outline makes a certificate stale too. Claims in `again` are searched for in any case.

    With `ahead`, the search runs even where a cited claim is not proved, to try the outline; that settles nothing.
    """

    def __init__(
        self,
        suites: Suites,
        *,
        refresh: bool = False,
        again: Iterable[ClaimRecord] = (),
        ahead: bool = False,
        stored_only: bool = False,
        on_settled: Callable[[ClaimRecord, Settled], None] = lambda claim, settled: None,
    ) -> None:
        self.suites, self.refresh, self.again, self.ahead = suites, refresh, set(again), ahead
        self.stored_only, self.on_settled = stored_only, on_settled
        self.library = Library(more=_general_lemmas)
        self._settled: dict[ClaimRecord, Settled] = {}
        self._stored: dict[ResultRecord, dict[str, Certificate] | Rejected] = {}
        self._open: list[ClaimRecord] = []

    def settle(self, claim: ClaimRecord) -> Settled:
        if claim in self._open:
            circle = [*self._open[self._open.index(claim) :], claim]
            raise InputError(f"the citations are circular: {' → '.join(link.id for link in circle)}")
        if claim not in self._settled:
            self._open.append(claim)
            try:
                settled = Settled() if claim.quoted else self._settle(claim)
            except InputError as error:
                settled = Settled(mistake=str(error))
            finally:
                self._open.pop()
            if settled.certificate:
                self.library.add(settled.certificate)
            self._settled[claim] = settled
            self.on_settled(claim, settled)
        return self._settled[claim]

    def rests_on(self, claim: ClaimRecord) -> list[ClaimRecord]:
        """Every claim that the certificate cites, at any remove."""
        found = list(self.settle(claim).cites)
        for cited in found:
            found += [further for further in self.settle(cited).cites if further not in found]
        return found

    def refute(self, claim: ClaimRecord, record: dict[str, Any], verdict: str = "refuted") -> Settled | None:
        """The kernel's word on a counterexample that a numeric checker found."""
        try:
            return self._accepted(claim, searching.plain_refutation(claim.statement, record, verdict))
        except Rejected:
            return None

    def _settle(self, claim: ClaimRecord) -> Settled:
        try:
            _validate(claim)
        except ShapeError as error:
            return self._misshapen(claim, error)
        if not wants_certificate(claim):
            return Settled(unsettled=claim.unproved)
        cited = self._cited(claim, searching.names_used(searching.outline_of(claim)))
        for other in cited.values():
            self.settle(other)
        try:
            stored, rejection = self._from_store(claim), ""
        except Rejected as error:
            stored, rejection = None, f"its stored certificate is rejected: {error}"
        current = stored and stored.certificate and stored.certificate.get("source") == _source(claim)
        if stored and claim not in self.again and (current or not self.refresh):
            return self._judged(claim, stored)
        if self.stored_only:
            return Settled(unsettled="it has no valid stored certificate", problem=rejection)
        started = time.process_time()
        settled = self._judged(claim, self._searched(claim, cited))
        settled.searched, settled.seconds = True, time.process_time() - started
        if stored and not settled.checked:  # a valid proof outlives an outline that no longer works
            settled.certificate, settled.checked, settled.cites = stored.certificate, stored.checked, stored.cites
        if not self.refresh:
            settled.problem = settled.problem or rejection
        return settled

    def _misshapen(self, claim: ClaimRecord, error: ShapeError) -> Settled:
        if claim.purpose or (claim.fails and claim.fails.witness):
            raise error
        lines = {"claim": claim.text, "given": list(claim.context.hypotheses), "let": list(claim.context.lines)}
        certificate = {"format": FORMAT, "kind": "claim", **lines, "verdict": "ill-formed"}
        try:
            return self._judged(claim, Settled(certificate, self.library.check(certificate)))
        except Rejected:
            raise error from None

    def _cited(self, claim: ClaimRecord, names: Iterable[str]) -> dict[str, ClaimRecord]:
        found = {name: self.suites.cited(name, claim) for name in names if name not in FACTS}
        return {name: other for name, other in found.items() if other}

    def _from_store(self, claim: ClaimRecord) -> Settled | None:
        """None if the certificate is missing or stale. Raises Rejected if it is current and wrong."""
        if claim.result not in self._stored:
            try:
                self._stored[claim.result] = store.read(claim.result)
            except Rejected as error:
                self._stored[claim.result] = error
        stored = self._stored[claim.result]
        if isinstance(stored, Rejected):
            raise stored
        certificate = stored.get(claim.id)
        if certificate is None or not _speaks_of(certificate, claim):
            return None
        try:
            for name, other in self._cited(claim, fields.field(certificate, "cites", dict, {})).items():
                lemma = self.settle(other).checked
                if not (lemma and lemma.verdict == "proved" and lemma.statement):
                    return None
                cited = statement_of(certificate["cites"][name])
                if cited.claim != lemma.statement.claim or not cited.same_as(lemma.statement):
                    return None
        except InputError:
            return None
        return self._accepted(claim, certificate)

    def _accepted(self, claim: ClaimRecord, certificate: Certificate) -> Settled:
        checked = self.library.check(certificate)
        return Settled(certificate, checked, list(dict.fromkeys(self._cited(claim, checked.lemmas).values())))

    def _searched(self, claim: ClaimRecord, cited: dict[str, ClaimRecord]) -> Settled:
        missing = ", ".join(dict.fromkeys(c.id for c in cited.values() if self.settle(c).verdict != "proved"))
        blocked = Settled(unsettled=f"it cites what is not proved: {missing}", blocked=True)
        if missing and not self.ahead:
            return blocked
        from certify.prove.derivation import Miswritten, Unproved

        glance = partial(searching.look_for_refutation, steps=searching.STEPS_AT_A_GLANCE)
        if not claim.fails and not claim.proof and (refuted := self._attempt(claim, glance)):
            return refuted

        def lemmas(name: str) -> dict[str, Any] | None:
            return self._citation(cited[name]) if name in cited else None

        witness = claim.fails.witness if claim.fails else None
        try:
            if not claim.fails:
                certificate = searching.find_proof(claim, lemmas)
            elif witness:
                certificate = searching.complete_witness(claim.statement, witness, lemmas)
            else:
                certificate = searching.look_for_refutation(claim.statement, searching.STEPS_ALONE)
            if missing:
                return Settled(unsettled=f"its outline works, but {blocked.unsettled}", blocked=True)
            return self._new(claim, certificate)
        except Miswritten as error:
            raise InputError(str(error)) from None
        except (Unproved, NoRule) as error:
            unsettled = str(error)
        except OutOfBudget:
            unsettled = "the search ran out of steps"
        except Rejected as error:
            if witness:
                return Settled(problem=f"its witness is rejected: {error}")
            unsettled = f"the kernel rejects what the search found: {error}"
        except InputError:
            raise
        except Exception as error:  # the search is untrusted, and a fault in it must not hide the other claims
            frame = traceback.extract_tb(error.__traceback__)[-1]
            unsettled = f"the search failed at {Path(frame.filename).name}:{frame.lineno} with {error!r}"
        if claim.fails:
            return Settled(unsettled=unsettled)
        refuted = self._attempt(claim, partial(searching.look_for_refutation, steps=searching.STEPS_TO_REFUTE))
        return refuted or self._attempt(claim, searching.find_contradiction) or Settled(unsettled=unsettled)

    def _attempt(self, claim: ClaimRecord, search: Callable[[Statement], Certificate]) -> Settled | None:
        """A search for what the module does not ask for, so its failure needs no explanation."""
        try:
            return self._new(claim, search(claim.statement))
        except Exception:
            return None

    def _new(self, claim: ClaimRecord, found: Certificate) -> Settled:
        certificate: Certificate = found | {"source": _source(claim)}
        plain = Statement.read(certificate["claim"], certificate["given"], certificate["let"])
        if not plain.same_as(claim.statement):
            raise Rejected("it is about another statement")
        try:
            return self._accepted(claim, searching.shortened(certificate))
        except Rejected:
            return self._accepted(claim, certificate)

    def _citation(self, other: ClaimRecord) -> dict[str, Any]:
        """In the words of its certificate, by which the kernel looks a lemma up."""
        certificate = self.settle(other).certificate
        statement = statement_of(certificate | {"constant": ""}) if certificate else other.statement
        constant = self.settle(other).constant or searching.constant_of(other)
        if statement.hides_constant and not constant:
            raise InputError(f"{other.id} is not proved and declares no constant, so it cannot be cited")
        return searching.heading(trimmed(statement), constant)

    def _judged(self, claim: ClaimRecord, settled: Settled) -> Settled:
        """Note where the kernel's verdict is not what the module says."""
        if settled.verdict in FAILING and not claim.fails:
            settled.problem = f"it is {settled.verdict}, and its module records no finding"
        elif claim.purpose == "lower" and settled.verdict == "ill-formed":
            settled.problem = "its witness makes the claim undefined, not false"
        elif claim.purpose == "printed" and settled.checked:
            below = [*settled.cites, *(further for cited in settled.cites for further in self.rests_on(cited))]
            if shortcuts := [cited.id for cited in below if cited.root is claim.root and cited.role == "sharper"]:
                settled.problem = f"a printed constant must follow from the printed proof, not from {shortcuts[0]}"
            elif not any(cited.root.role == "step" for cited in below):
                settled.problem = "a printed constant must rest on a step of the printed proof, and this cites none"
        return settled


def _validate(claim: ClaimRecord) -> None:
    statement, constant = claim.statement, claim.declared_constant
    if claim.purpose == "printed" and not statement.hides_constant:
        raise InputError('the claim has no <~; give that form as scaled="a <~ b"')
    if claim.scaled:
        if constant is None:
            raise InputError("`scaled` needs the stated number as `constant`")
        stated = Statement.read(with_number(claim.scaled, as_notation(constant)), statement.given, statement.let)
        if canonical(stated.conclusion) is not canonical(statement.conclusion):
            raise InputError(f"`scaled` with its constant reads {stated.claim}, which is not the claim")
    elif constant is not None and not statement.hides_constant and claim.purpose not in PROBES:
        raise InputError('`constant` belongs to a claim with <~, or with scaled="a <~ b"')
    if text := searching.constant_of(claim):
        try:
            statement_of(searching.heading(statement, text))
        except Rejected as error:
            raise InputError(str(error)) from None


def _speaks_of(certificate: Certificate, claim: ClaimRecord) -> bool:
    """Whether the certificate has the claim's statement, and the constant or witness that the module gives."""
    try:
        if not statement_of(certificate | {"constant": ""}).same_as(claim.statement):
            return False
        if claim.fails:
            return certificate.get("verdict") in FAILING and _same_witness(certificate, claim.fails.witness)
        declared = searching.constant_of(claim)
        same_constant = not declared or statement_of(certificate).same_as(
            statement_of(searching.heading(claim.statement, declared))
        )
    except (Rejected, InputError):
        return False
    return certificate.get("verdict") == "proved" and same_constant


def _same_witness(certificate: Certificate, witness: Witness | None) -> bool:
    stored = certificate.get("witness")
    if witness is None or not isinstance(stored, dict):
        return witness is None
    return all(stored.get(key, {}) == witness.record().get(key, {}) for key in ("law", "values"))


def _source(claim: ClaimRecord) -> str:
    """A digest of the outline, by which `prove` sees that it has changed. No verdict rests on it."""
    return sha256(repr(tuple(searching.outline_of(claim))).encode()).hexdigest()[:8]
