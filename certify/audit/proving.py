"""Refreshing a suite's stored certificates."""

import time
from collections import Counter
from collections.abc import Callable

from certify.audit import store
from certify.audit.certifier import Certifier, Settled, wants_certificate
from certify.audit.records import ClaimRecord, ResultRecord
from certify.audit.suite import Selection
from certify.kernel.certificates import Certificate

UNFINISHED = ("failed", "blocked", "mistake")
_SECONDS_UNSAVED = 5  # a result's file is written whole, which after every claim would take quadratic time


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
    """Certify the selected claims and what they cite. What is found is stored as it goes, and on an interruption."""
    counts: Counter[str] = Counter()
    writable = {selection.suites.of(result) for result in selection.claims}

    unsaved: dict[ResultRecord, dict[str, Certificate | None]] = {result: {} for result in selection.claims}
    saved_at = time.monotonic()

    def save() -> None:
        nonlocal saved_at
        while unsaved:
            store.update(*unsaved.popitem())
        saved_at = time.monotonic()

    def record(claim: ClaimRecord, settled: Settled) -> None:
        status = status_of(claim, settled)
        counts[status] += 1
        shapes_misfit = settled.checked and settled.checked.statement is None
        changed = status not in ("current", "mistake") or shapes_misfit  # a typo must not cost a stored proof
        if changed and selection.suites.of(claim.result) in writable:
            unsaved.setdefault(claim.result, {})[claim.stored_id] = None if settled.problem else settled.certificate
        if time.monotonic() - saved_at > _SECONDS_UNSAVED:
            save()
        tell(claim, settled, status)

    chosen = [claim for claims in selection.claims.values() for claim in claims]
    certifier = Certifier(selection.suites, refresh=True, again=chosen if force else (), ahead=ahead, on_settled=record)
    save()  # so that a file which may not be replaced is refused before any work
    try:
        for claim in chosen:
            certifier.settle(claim)
    finally:
        save()
    return counts
