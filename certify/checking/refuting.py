"""Looking for values at which a claim is false or undefined. Numerical search proposes, and the kernel confirms."""

from contextlib import suppress

from certify.checking.growth import growth_outline
from certify.instances.records import Record
from certify.instances.tightness import NO_VALUE
from certify.kernel.certificates import Certificate
from certify.kernel.meter import Budget
from certify.kernel.statement import Statement
from certify.prove.certifying import refutation_certificate
from certify.prove.derivation import Unproved
from certify.refute.proposals import EFFORTS, proposals

STEPS_TO_CONFIRM = 40_000
_STEPS_WITH_OUTLINE = 120_000


def find_witness(statement: Statement, budget: Budget) -> Record | None:
    """A witness with which the claim is `refuted` or `ill-formed`, with the proof of what evaluation leaves open."""
    for effort in range(EFFORTS):
        if certificate := find_refutation(statement, effort, budget):
            record: Record = certificate["witness"]
            return record
    return None


def find_refutation(
    statement: Statement, effort: int, budget: Budget, doubts: list[Record] | None = None
) -> Certificate | None:
    """One round of the search. What seemed a witness but could not be confirmed is added to `doubts`."""
    unconfirmed, seen = 0, []
    for record in proposals(statement, effort, budget):
        seen.append(record)
        if unconfirmed > 1 + 2 * effort:
            break
        with budget.share(STEPS_TO_CONFIRM * 3**effort):
            try:
                return refutation_certificate(statement, record, budget)
            except Unproved:
                pass
            except NO_VALUE:
                continue
        unconfirmed += 1
        if doubts is not None:
            doubts.append(record)
    # The later a family was proposed, the faster it grows, and the more room it leaves for a proof.
    for record in seen[::-1][: 2 + effort]:
        with budget.share(_STEPS_WITH_OUTLINE), suppress(Unproved, *NO_VALUE):
            if outline := growth_outline(statement, record):
                return refutation_certificate(statement, record, budget, outline)
    return None
