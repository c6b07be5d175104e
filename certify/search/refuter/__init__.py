"""Looking for values at which a claim is false or undefined. Numerical search proposes, and the kernel confirms."""

from certify.kernel.certificates import Certificate
from certify.kernel.statement import Statement
from certify.search.budget import Budget
from certify.search.refuter.proposals import EFFORTS, proposals
from certify.search.refuter.scene import NO_VALUE, Record

STEPS_TO_CONFIRM = 40_000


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
    from certify.search.certifying import refutation_certificate
    from certify.search.derivation import Unproved

    unconfirmed = 0
    for record in proposals(statement, effort, budget):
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
    return None
