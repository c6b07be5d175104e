"""Asking the search for a claim's certificate. Nothing here is trusted: the kernel checks whatever comes back."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from certify.audit.findings import Witness
from certify.audit.records import ClaimRecord
from certify.audit.wording import trimmed
from certify.kernel.certificates import FORMAT, Certificate, statement_of
from certify.kernel.errors import InputError, Rejected
from certify.kernel.facts import FACTS
from certify.kernel.meter import Budget
from certify.kernel.statement import Statement
from certify.kernel.values import Undecided
from certify.kernel.witnesses import read_witness
from certify.prove.steps import Outline, Step
from certify.spelling import as_notation

# Counted in steps, so that a verdict does not depend on the machine's load.
STEPS_WITH_OUTLINE = 6_000_000
STEPS_ALONE = 1_000_000
STEPS_TO_REFUTE = 300_000
STEPS_AT_A_GLANCE = 25_000
ROUND_CONSTANTS = ("1", "2", "4", "10", "100", "10000")
Lemmas = Callable[[str], dict[str, Any] | None]


def names_used(outline: Outline) -> Iterator[str]:
    for step in outline:
        if isinstance(step, Step):
            yield from [str(step.text)] if step.kind == "use" else names_used(step.inner)
        elif not isinstance(step, str):
            raise InputError(f'a step of an outline is text or a word such as use("name"), not {step!r}')


def outline_of(claim: ClaimRecord) -> Outline:
    """Every step that the module offers towards the claim's certificate."""
    witness = claim.fails.witness if claim.fails else claim.context.instance
    return [*(() if claim.fails else claim.proof), *(witness.proof if witness else ())]


def constant_of(claim: ClaimRecord) -> str | None:
    """The number that the module puts behind the claim's `<~`."""
    declared = claim.declared_constant
    return as_notation(declared) if declared is not None and claim.statement.hides_constant else None


def heading(statement: Statement, constant: str | None = None) -> dict[str, Any]:
    """A statement as a certificate or a citation writes it."""
    record = {"claim": statement.claim, "given": list(statement.given), "let": list(statement.let)}
    return record | ({"constant": constant} if constant else {})


def with_smaller_constant(claim: ClaimRecord) -> list[ClaimRecord]:
    """The claim with 99% of its constant: under its own outline, and under one whose bounds have that constant too."""
    constant = as_notation(claim.declared_constant)
    smaller = f"0.99*({constant})"
    written = re.compile(rf"(?<=<=)\s*\(?{re.escape(constant)}\)?(?=\s*\*)")

    def changed(step: Any) -> Any:
        if isinstance(step, str):
            return written.sub(lambda found: f" 0.99*{found[0]}", step)
        options = {changed(name): changed(value) for name, value in step.options.items()}
        return Step(step.kind, changed(step.text), tuple(map(changed, step.inner)), options)

    outlines = [list(claim.proof), list(map(changed, claim.proof))]
    return [
        replace(claim, declared_constant=smaller, proof=one) for one in outlines[: 1 + (outlines[0] != outlines[1])]
    ]


def find_proof(claim: ClaimRecord, lemmas: Lemmas, steps: int = STEPS_WITH_OUTLINE) -> Certificate:
    from certify.prove.certifying import proof_certificate
    from certify.prove.derivation import Unproved

    instance, unfit = _instance(claim)
    budget = Budget(steps if claim.proof else STEPS_ALONE)
    prove = partial(proof_certificate, claim.statement, claim.proof, instance=instance, lemmas=lemmas, budget=budget)
    if claim.statement.hides_constant and constant_of(claim) is None:
        return _with_least_constant(claim, prove, budget)
    try:
        return prove(constant=constant_of(claim))
    except Unproved as error:
        if unfit and "instance" in str(error):
            raise Unproved(f"{error}; the module's instance does not serve: {unfit}") from None
        raise


def _with_least_constant(claim: ClaimRecord, prove: Callable[..., Certificate], budget: Budget) -> Certificate:
    """The certificate also holds, under `too_small`, a constant just below its own and the refutation with that."""
    from certify.checking.advice import least_constant
    from certify.prove.derivation import Miswritten, Unproved

    def first_proof(constants: Sequence[str]) -> Certificate | None:
        for constant in constants:
            try:
                with budget.share(budget.limit / (len(ROUND_CONSTANTS) + 1)):
                    return prove(constant=constant)
            except Miswritten:
                raise
            except Unproved:
                continue
        return None

    if (proof := first_proof(ROUND_CONSTANTS)) is None:
        raise Unproved(f"no proof was found with {', '.join(ROUND_CONSTANTS)} behind <~; give its `constant=`")
    statement = trimmed(claim.statement)
    pinned = least_constant(statement.claim, statement.given, statement.let, proof["constant"])
    if not pinned.lower:
        return proof
    better = pinned.certificate
    if claim.proof:  # it may reach what the search alone does not, and it ties the claim to the lines that it cites
        near = f"{1.008 * float(Fraction(pinned.lower)):.4g}"
        wanted = {near, pinned.constant or near}
        better = first_proof(sorted((c for c in wanted if Fraction(c) < Fraction(proof["constant"])), key=Fraction))
    return (better or proof) | {"too_small": {"constant": pinned.lower, "refutation": pinned.refutation}}


def _instance(claim: ClaimRecord) -> tuple[dict[str, Any] | None, str]:
    """The context's instance if it may meet this claim's hypotheses, or else why not."""
    if claim.context.instance is None:
        return None, ""
    record = claim.context.instance.record()
    try:
        read_witness(claim.statement, record).obligation("proved")
    except (Rejected, InputError, Undecided) as error:
        return None, str(error)
    return record | {"proof": list(claim.context.instance.proof)}, ""


def complete_witness(statement: Statement, witness: Witness, lemmas: Lemmas) -> Certificate:
    from certify.prove.certifying import refutation_certificate

    return refutation_certificate(statement, witness.record(), Budget(STEPS_WITH_OUTLINE), witness.proof, lemmas)


def look_for_refutation(statement: Statement, steps: int) -> Certificate:
    from certify.checking.refuting import find_witness
    from certify.prove.certifying import refutation_certificate
    from certify.prove.derivation import Unproved

    short = trimmed(statement)
    if (record := find_witness(short, Budget(steps))) is None:
        raise Unproved("the refuter found no counterexample; give a Witness")
    return refutation_certificate(short, record, Budget(STEPS_ALONE))


def find_contradiction(statement: Statement) -> Certificate:
    from certify.prove.certifying import vacuity_certificate

    return vacuity_certificate(statement, Budget(STEPS_TO_REFUTE // 3))


def plain_refutation(statement: Statement, record: dict[str, Any], verdict: str = "refuted") -> Certificate:
    """For a witness that evaluation alone should settle."""
    return {"format": FORMAT, "kind": "claim", **heading(statement), "verdict": verdict, "witness": record}


def shortened(certificate: Certificate) -> Certificate:
    """The certificate without the `let` lines that neither its statement nor its steps mention."""
    body = [certificate.get(key) for key in ("proof", "instance", "witness")]
    mentioned = set(_names(body, certificate.get("cites", {})))
    statement = Statement.read(certificate["claim"], certificate["given"], certificate["let"])
    return certificate | {"let": list(trimmed(statement, mentioned).let)}


def _names(part: object, cites: dict[str, Any]) -> Iterator[str]:
    if isinstance(part, str):
        yield from re.findall(r"[A-Za-z_]\w*", part)
    elif isinstance(part, list):
        for item in part:
            yield from _names(item, cites)
    elif isinstance(part, dict):
        yield from part.get("values", ())
        if part.get("rule") in ("axiom", "lemma"):  # a variable with no value stands for what has its name
            cited = FACTS[part["name"]].statement if part["rule"] == "axiom" else statement_of(cites[part["name"]])
            yield from (var.name for var in cited.variables if var.name not in part.get("with", ()))
        yield from _names(list(part.values()), cites)
