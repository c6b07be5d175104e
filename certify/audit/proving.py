"""Refreshing a suite's stored certificates."""

from collections import Counter
from collections.abc import Callable

from certify.audit import store
from certify.audit.certifier import Certifier, Settled, wants_certificate
from certify.audit.records import ClaimRecord
from certify.audit.suite import Selection

UNFINISHED = ("failed", "blocked", "mistake")


def status_of(claim: ClaimRecord, settled: Settled) -> str:
    if settled.mistake:
        return "mistake"
    if settled.blocked:
        return "blocked"
    if settled.problem or settled.fault or (settled.unsettled and wants_certificate(claim)):
        return "failed"
    return "skipped" if not settled.checked else "new" if settled.searched else "current"


def prove(
    selection: Selection,
    force: bool = False,
    ahead: bool = False,
    tell: Callable[[ClaimRecord, Settled, str], None] = lambda claim, settled, status: None,
) -> Counter[str]:
    """Certify the selected claims and what they cite. Each is stored at once, so an interruption loses nothing."""
    counts: Counter[str] = Counter()
    writable = {selection.suites.of(result) for result in selection.claims}

    def record(claim: ClaimRecord, settled: Settled) -> None:
        status = status_of(claim, settled)
        counts[status] += 1
        shapes_misfit = settled.checked and settled.checked.statement is None
        changed = status not in ("current", "mistake") or shapes_misfit  # a typo must not cost a stored proof
        if changed and selection.suites.of(claim.result) in writable:
            store.update(claim.result, {claim.stored_id: None if settled.problem else settled.certificate})
        tell(claim, settled, status)

    chosen = [claim for claims in selection.claims.values() for claim in claims]
    certifier = Certifier(selection.suites, refresh=True, again=chosen if force else (), ahead=ahead, on_settled=record)
    for result, claims in selection.claims.items():
        for claim in claims:
            certifier.settle(claim)
        store.update(result, {})
    return counts
