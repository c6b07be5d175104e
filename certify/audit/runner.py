"""The audit: certificates first, then the numeric checkers on every claim that should hold."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from certify.audit import numeric
from certify.audit.certifier import FAILING, Certifier
from certify.audit.claims import Claim
from certify.audit.numeric import Evidence, Journal, Task
from certify.audit.searching import constant_of, heading
from certify.audit.sides import ratio_at
from certify.audit.suite import Selection
from certify.audit.verdicts import Audit, Audited, Judged
from certify.kernel.errors import InputError, Rejected
from certify.workers import Workers

Progress = Callable[[str, int, int], None]  # the stage, how much of it is done, and its total


@dataclass
class Run:
    """How an audit is run. Its findings depend on `seed` and `deep` alone."""

    seed: int = 0
    deep: bool = False
    workers: Workers = field(default_factory=partial(Workers, jobs=1))
    journal: Journal | None = None
    progress: Progress = lambda stage, done, total: None
    checkers: bool = True  # without them, only what has a certificate is decided


def audit(selection: Selection, run: Run | None = None, certifier: Certifier | None = None) -> Audit:
    run, certifier, started = run or Run(), certifier or Certifier(selection.suites), time.monotonic()
    claims = [claim for chosen in selection.claims.values() for claim in chosen]
    judged: dict[Claim, Judged] = {}
    for claim in claims:
        run.progress("Checking certificates", len(judged), len(claims))
        judged[claim] = _by_certificate(claim, certifier)
    if run.checkers:
        _run_checkers(list(filter(_should_hold, judged.values())), run, certifier)
    results = [Audited(result, {c: judged[c] for c in chosen}) for result, chosen in selection.claims.items()]
    _add_hidden_problems(judged, certifier)
    found = Audit(results, certifier, list(selection.mistakes), run.seed, run.deep)
    for row in found.constants:
        if row.proved and row.lower and row.lower.value >= row.proved.value and row.lower.claim in judged:
            judged[row.lower.claim].problem = f"it contradicts the proof of {row.proved.claim.id}"
    found.seconds = time.monotonic() - started
    return found


def _by_certificate(claim: Claim, certifier: Certifier) -> Judged:
    settled = certifier.settle(claim)
    judged = Judged(claim, settled, problem=settled.problem)
    if claim.fails and not settled.mistake and not (settled.checked and settled.checked.statement is None):
        try:
            judged.ratios = [ratio_at(claim.statement, offered) for offered in claim.fails.evidence]
        except (Rejected, InputError) as error:
            judged.problem = f"its evidence is rejected: {error}"
    return judged


def _add_hidden_problems(judged: dict[Claim, Judged], certifier: Certifier) -> None:
    """A certificate that is rejected fails the run even if its claim was only cited."""
    for one in judged.values():
        for cited in certifier.rests_on(one.claim):
            if cited not in judged and (problem := certifier.settle(cited).problem):
                one.problem = one.problem or f"it rests on {cited.id}, and {problem}"


def _should_hold(judged: Judged) -> bool:
    """Also true of a finding that offers nothing, for which a checker may yet find the counterexample."""
    claim, settled = judged.claim, judged.settled
    if claim.quoted or settled.mistake or settled.verdict in FAILING:
        return False
    return not claim.fails or not (claim.fails.witness or claim.fails.evidence or claim.purpose)


def _run_checkers(claims: Sequence[Judged], run: Run, certifier: Certifier) -> None:
    effort = numeric.DEEP_EFFORT if run.deep else 1
    batches = _batches([judged for judged in claims if not judged.claim.checker])
    tasks = [
        Task(method, tuple(map(_with_constant, batch)), batch[0].claim.context.instances, run.seed, effort)
        for method, batch in batches
    ]
    done, stage = 0, "Testing and simulating"
    run.progress(stage, done, len(claims))
    for index, found in numeric.run_all(tasks, run.workers, run.journal):
        for judged, evidence in zip(batches[index][1], found, strict=True):
            _weigh(judged, evidence, certifier)
        run.progress(stage, done := done + len(found), len(claims))
    for judged in (judged for judged in claims if judged.claim.checker):
        check = partial(numeric.run_own_checker, judged.claim, run.seed, effort)
        try:
            key = judged.claim.id, run.seed, Path(judged.claim.place.file).read_bytes()
            _weigh(judged, run.journal.remembered(key, check) if run.journal else check(), certifier)
        except InputError as error:
            judged.settled = replace(judged.settled, mistake=str(error))
        run.progress(stage, done := done + 1, len(claims))


def _with_constant(judged: Judged) -> dict[str, object]:
    return heading(judged.claim.statement, judged.tested_constant)


def _batches(claims: Sequence[Judged]) -> list[tuple[str, list[Judged]]]:
    """Claims of one result go together, the largest batches first so that the workers finish together."""
    batches: dict[tuple[str, str, int], list[Judged]] = {}
    for judged in claims:
        claim = judged.claim
        method = "simulation" if claim.statement.conclusion.probabilistic else "exact"
        if claim.statement.hides_constant and not judged.tested_constant:
            judged.evidence = Evidence(method, reason="<~ can be tested only with a number; give one as `constant=`")
        else:
            batches.setdefault((method, claim.result.id, id(claim.context.instances)), []).append(judged)
    return sorted(((key[0], batch) for key, batch in batches.items()), key=lambda pair: -len(pair[1]))


def _weigh(judged: Judged, evidence: Evidence, certifier: Certifier) -> None:
    judged.evidence, claim = evidence, judged.claim
    if not (evidence.against or evidence.witness):
        return
    if judged.settled.verdict == "proved":
        judged.contradicted = True
        judged.problem = f"THE CHECKERS DISAGREE: the kernel accepts its proof, but {evidence.against}"
        return
    # A witness against one constant is none against <~, and the kernel then rejects it.
    if evidence.witness and (settled := certifier.refute(claim, evidence.witness, evidence.failure)):
        judged.settled = settled
    if not claim.fails:
        seen = f"it is {judged.verdict}" if judged.settled.checked else evidence.against
        with_constant = f"with the constant {constant_of(claim)} " if constant_of(claim) else ""
        judged.problem = f"{'' if judged.settled.checked else with_constant}{seen}, and its module records no finding"
