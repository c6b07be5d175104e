"""Deciding one claim."""

from certify.checking.answers import accept, standing_alone
from certify.checking.decision import Decision
from certify.checking.question import as_text, read_statement, read_timeout
from certify.checking.search import Search
from certify.kernel.certificates import Library
from certify.kernel.errors import Rejected, ShapeError
from certify.kernel.meter import OutOfTime, now, time_limit
from certify.prove import library
from certify.prove.certifying import shape_certificate

TIMEOUT = 10


def check(claim: object, given: object = (), let: object = (), *, timeout: object = TIMEOUT) -> Decision:
    """Prove or refute a claim, written as text or as a sympy relation. Raises InputError for what cannot be read."""
    started, seconds = now(), read_timeout(timeout)
    decision = Decision("unknown", *as_text(claim, given, let))
    try:
        with time_limit(seconds):
            _decide(decision)
    except OutOfTime:
        if decision.verdict == "unknown":
            decision.reason = f"the time-out of {seconds:g} s ran out" + f"; {decision.reason}" * bool(decision.reason)
    if decision.spoilt:
        decision.reason = decision.fault
    decision.seconds = now() - started
    return decision


def _decide(decision: Decision) -> None:
    try:
        decision.statement = statement = read_statement(decision.claim, decision.given, decision.let)
    except ShapeError as error:
        decision.reason = str(error)
        candidates = iter([shape_certificate(decision.claim, decision.given, decision.let)])
    else:
        candidates = Search(statement, decision).certificates()
    for certificate in candidates:
        judge = Library(more=library.certificates)
        try:
            checked = accept(certificate, decision.claim, decision.given, decision.let, judge)
        except Rejected as error:
            decision.reason = f"the kernel rejected what the search found: {error}"
            continue
        decision.certificate, decision.checked = standing_alone(certificate, judge), checked
        decision.reason, decision.evidence, decision.verdict = checked.reason, None, checked.verdict
        return
    decision.reason = decision.reason or "the search found neither a proof nor a counterexample"
