"""Settling claims by certificate: the stored one if it is current and the kernel accepts it, or else a new one."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from hashlib import sha256
from typing import Any

from certify.audit import searching, store
from certify.audit.findings import Witness
from certify.audit.records import ClaimRecord, ResultRecord
from certify.audit.suite import Suites
from certify.audit.validation import assumes_itself, validate
from certify.audit.wording import trimmed
from certify.checking.answers import accept, answers
from certify.checking.slots import hidden_slot
from certify.faults import describe_fault
from certify.kernel import fields
from certify.kernel.certificates import FORMAT, Certificate, Checked, Library, statement_of
from certify.kernel.errors import InputError, NoRule, Rejected, ShapeError
from certify.kernel.facts import FACTS
from certify.kernel.meter import OutOfBudget
from certify.kernel.statement import Statement
from certify.prove.steps import Step

FAILING = ("refuted", "ill-formed", "vacuous")


@dataclass
class Settled:
    """What the kernel makes of a claim."""

    certificate: Certificate | None = None
    checked: Checked | None = None
    cites: list[ClaimRecord] = field(default_factory=list)  # the claims that the certificate rests on directly
    too_small: tuple[str, Certificate] | None = None  # a constant that the search refuted, with that refutation
    searched: bool = False
    seconds: float = 0.0
    unsettled: str = ""  # why the search gave no certificate
    blocked: bool = False  # that is because a claim which it cites is not proved
    problem: str = ""  # the module and the kernel disagree
    mistake: str = ""  # the claim cannot be read
    fault: str = ""  # certify itself went wrong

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
                if claim.purpose == "printed" and not (settled.problem or self.stored_only):
                    self._check_least(claim, settled)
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
        return self._under(self.settle(claim))

    def refute(self, claim: ClaimRecord, record: dict[str, Any], verdict: str = "refuted") -> Settled | None:
        """The kernel's word on a counterexample that a numeric checker found."""
        try:
            return self._accepted(claim, searching.plain_refutation(claim.statement, record, verdict))
        except Rejected:
            return None

    def _settle(self, claim: ClaimRecord) -> Settled:
        try:
            validate(claim, self.suites)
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
        certificate = stored.get(claim.stored_id)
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
        settled = Settled(certificate, checked, list(dict.fromkeys(self._cited(claim, checked.lemmas).values())))
        if claim.statement.hides_constant and (below := fields.field(certificate, "too_small", dict, {})):
            constant, refutation = fields.field(below, "constant", str), fields.field(below, "refutation", dict)
            lines = hidden_slot(claim.text).filled(constant), claim.context.hypotheses, claim.context.lines
            if accept(refutation, *lines, self.library).verdict != "refuted":
                raise Rejected(f"it does not refute the constant {constant}")
            settled.too_small = constant, refutation
        return settled

    def _searched(self, claim: ClaimRecord, cited: dict[str, ClaimRecord]) -> Settled:
        missing = ", ".join(dict.fromkeys(c.id for c in cited.values() if self.settle(c).verdict != "proved"))
        blocked = Settled(unsettled=f"it cites what is not proved: {missing}", blocked=True)
        if missing and not self.ahead:
            return blocked
        from certify.prove.derivation import Miswritten, Unproved

        glance = partial(searching.look_for_refutation, steps=searching.STEPS_AT_A_GLANCE)
        if not claim.fails and not claim.proof and (refuted := self._attempt(claim, glance)):
            return refuted
        lemmas = partial(self._citation, cited)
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
            return Settled(fault=f"its search stopped with {describe_fault(error)}")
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
        if not answers(certificate, claim.wording, claim.context.hypotheses, claim.context.lines):
            raise Rejected("it is about another statement")
        try:
            return self._accepted(claim, searching.shortened(certificate))
        except Rejected:
            return self._accepted(claim, certificate)

    def _check_least(self, claim: ClaimRecord, settled: Settled) -> None:
        """The same outline and printed steps must prove no smaller constant. The certificate notes a passed check."""
        if not settled.certificate or settled.certificate.get("least") or settled.verdict != "proved":
            return
        from certify.prove.derivation import Unproved

        lemmas = partial(self._citation, self._cited(claim, searching.names_used(searching.outline_of(claim))))
        for smaller in searching.with_smaller_constant(claim):
            with suppress(InputError, OutOfBudget, Rejected, Unproved):
                found = self._accepted(claim, searching.find_proof(smaller, lemmas, searching.STEPS_TO_REFUTE))
                # With a fact of its own, the search may well do better than the printed proof.
                if self._steps_under(found) and _facts_used(found) <= _facts_used(settled):
                    settled.problem = f"the printed steps yield less than {settled.constant}: 1% less is proved too"
                    return
        settled.certificate["least"] = settled.searched = True

    def _under(self, settled: Settled) -> list[ClaimRecord]:
        found = list(settled.cites)
        for cited in found:
            found += [further for further in self.settle(cited).cites if further not in found]
        return found

    def _steps_under(self, settled: Settled) -> list[ClaimRecord]:
        return [cited for cited in self._under(settled) if cited.root.role == "step" and not assumes_itself(cited)]

    def unlinked(self, claim: ClaimRecord, settled: Settled) -> str:
        """Why this proof does not derive the claim from a printed proof, if it does not."""
        if shortcuts := [one.id for one in self._under(settled) if one.root is claim.root and one.role == "sharper"]:
            return f"must follow from the printed proof, not from {shortcuts[0]}"
        return "" if self._steps_under(settled) else "must rest on a step of the printed proof, and this cites none"

    def _citation(self, cited: dict[str, ClaimRecord], name: str) -> dict[str, Any] | None:
        """In the words of its certificate, by which the kernel looks a lemma up."""
        if (other := cited.get(name)) is None:
            return None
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
        elif claim.purpose in ("printed", "derived") and settled.checked and (why := self.unlinked(claim, settled)):
            settled.problem = f"{'a printed constant' if claim.purpose == 'printed' else 'a derivation'} {why}"
        return settled


def _facts_used(settled: Settled) -> set[str]:
    lines = settled.checked.trace if settled.checked else []
    return {line.detail for line in lines if line.rule in ("axiom", "lemma")}


def _speaks_of(certificate: Certificate, claim: ClaimRecord) -> bool:
    """Whether the certificate has the claim's statement, and the constant or witness that the module gives."""
    try:
        if not answers(certificate, claim.wording, claim.context.hypotheses, claim.context.lines):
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
    return sha256(_spelt(tuple(searching.outline_of(claim))).encode()).hexdigest()[:8]


def _spelt(part: object) -> str:
    """Written out here, since stored digests must outlive a change to the fields of Step."""
    if isinstance(part, tuple):
        return f"({', '.join(map(_spelt, part))}{',' * (len(part) == 1)})"
    if not isinstance(part, Step):
        return repr(part)
    options = dict([*part.options.items(), *((kept, "") for kept in part.only)])
    return f"Step(kind={part.kind!r}, text={part.text!r}, inner={_spelt(part.inner)}, options={options!r})"
