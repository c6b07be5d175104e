"""`certify explain`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from certify.kernel.errors import InputError

if TYPE_CHECKING:
    from certify.audit.records import ClaimRecord


@click.command("explain")
@click.argument("claim_id")
@click.argument("path", required=False)
@click.option("--all-steps", is_flag=True, help="Also show routine steps, such as signs and definedness.")
@click.option("--axioms", is_flag=True, help="Go on through every cited lemma, down to the axioms.")
@click.option(
    "--source",
    "sources",
    metavar="FILE",
    type=click.Path(path_type=Path, dir_okay=False),
    multiple=True,
    help="An audited document's text. Repeatable.",
)
@click.option("--seed", metavar="N", type=click.IntRange(0, 2**63), default=0, help="Of the numeric checker; 0.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(
    claim_id: str, path: str | None, all_steps: bool, axioms: bool, sources: tuple[Path, ...], seed: int, as_json: bool
) -> None:
    """Show one claim in full, with its proof or counterexample.

    For a claim of your own, PATH is its module, its folder or its paper.
    """
    import json

    from rich.console import Console

    from certify.audit.paper import audit_papers, papers_among
    from certify.audit.runner import Run, audit
    from certify.audit.suite import select
    from certify.audit.transcription import compare_with_sources, read_sources
    from certify.views.explanation import Explanation
    from certify.views.terminal import show_troubles

    if "/" in claim_id or claim_id.endswith((".py", ".tex")):
        raise InputError("give the claim's id first, as in: certify explain NAME.bound NAME.py")
    texts = read_sources(sources)
    if papers := papers_among([path] if path else []):
        found = audit_papers(papers, Run(seed), only=claim_id)
        chosen = _chosen(claim_id, [judged.claim for judged in found.claims])
    else:
        selection = select([claim_id, *filter(None, [path])])
        chosen = _chosen(claim_id, [claim for claims in selection.claims.values() for claim in claims])
        selection.claims = {chosen.result: selection.claims[chosen.result]}
        found = audit(selection, Run(seed))
        compare_with_sources(found, texts)
    explanation = Explanation(found, chosen, all_steps, axioms)
    if as_json:
        click.echo(json.dumps(explanation.as_json()))
    else:
        explanation.show(Console())
    show_troubles(found, Console(stderr=True))
    raise SystemExit(found.exit_code)


def _chosen(claim_id: str, claims: "list[ClaimRecord]") -> "ClaimRecord":
    if chosen := [claim for claim in claims if claim.id == claim_id]:
        return chosen[0]
    parts = ", ".join(claim.id for claim in claims if not claim.parent)
    raise InputError(f"{claim_id} is not one claim. Choose among: {parts}")
