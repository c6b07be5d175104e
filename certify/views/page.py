"""The report as one HTML page."""

from collections.abc import Iterator
from typing import Any

from certify import trials
from certify.audit.counterexamples import undefined_at
from certify.audit.records import ClaimRecord
from certify.audit.runner import Run
from certify.audit.searching import heading
from certify.audit.verdicts import Audit, Judged
from certify.kernel.certificates import statement_of
from certify.kernel.errors import InputError
from certify.kernel.facts import FACTS
from certify.trials.bound_curves import DRAWS
from certify.views import charts, words
from certify.views.formulas import Sheet
from certify.views.frame import render
from certify.views.narration import Narration


def page(audit: Audit, run: Run) -> str:
    cites = _citations(audit)
    linked = {name for user, sources in cites.items() if sources for name in (user, *sources)}
    states = {a.result.id: "broken" if a.findings else "" for a in audit.results if a.result.id in linked}
    titles = {
        claim.result.id: words.short_name(claim.result)
        for judged in audit.claims
        for claim in (judged.claim, *judged.settled.cites)
    }
    return render(
        "report.html",
        audit=audit,
        on_page={judged.claim for judged in audit.claims},
        curves=dict(_curves(audit, run)),
        graph=charts.dependencies(cites, states, titles) if linked else None,
        axioms=FACTS,
        narrate=Narration,
        words=words,
        charts=charts,
        Sheet=Sheet,
        undefined_at=undefined_at,
        draws=DRAWS,
        statement_of=statement_of,
    )


def _citations(audit: Audit) -> dict[str, dict[str, bool]]:
    """For each result, the results that its certificates cite, and whether that rests on a line repaired there."""
    cites: dict[str, dict[str, bool]] = {audited.result.id: {} for audited in audit.results}
    for judged in audit.claims:
        own = cites[judged.claim.result.id]
        for cited in (cited for cited in judged.settled.cites if cited.result is not judged.claim.result):
            below = [cited, *audit.certifier.rests_on(cited)]
            repaired = any(claim.role == "repair" and claim.result is cited.result for claim in below)
            own[cited.result.id] = own.get(cited.result.id, False) or repaired
    return cites


def _plotted(judged: Judged) -> bool:
    claim, evidence = judged.claim, judged.evidence
    of_statement = claim.root.role == "statement" and claim.role in ("statement", "repair")
    return bool(of_statement and evidence and evidence.method == "simulation" and evidence.examples)


def _sweep(task: tuple[dict[str, Any], trials.Instances | None, int]) -> list[trials.Curve]:
    try:
        return trials.curves(statement_of(task[0]), *task[1:])
    except InputError:
        return []


def _curves(audit: Audit, run: Run) -> Iterator[tuple[ClaimRecord, list[trials.Curve]]]:
    plotted = list(filter(_plotted, audit.claims))
    tasks = [(heading(j.claim.statement, j.tested_constant), j.claim.context.instances, run.seed) for j in plotted]
    for done, (index, curves) in enumerate(run.workers.run(_sweep, tasks)):
        run.progress("Plotting", done, len(tasks))
        yield plotted[index].claim, curves
