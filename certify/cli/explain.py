"""`certify explain`."""

import click

from certify.kernel.errors import InputError


@click.command("explain")
@click.argument("claim_id")
@click.argument("path", required=False)
@click.option("--all-steps", is_flag=True, help="Also show routine steps, such as signs and definedness.")
@click.option("--axioms", is_flag=True, help="Go on through every cited lemma, down to the axioms.")
@click.option("--seed", metavar="N", type=click.IntRange(0, 2**63), default=0, help="Of the numeric checker; 0.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(claim_id: str, path: str | None, all_steps: bool, axioms: bool, seed: int, as_json: bool) -> None:
    """Show one claim in full, with its proof or counterexample.

    For a claim of your own, PATH is its module or folder.
    """
    import json

    from rich.console import Console

    from certify.audit.runner import Run, audit
    from certify.audit.suite import select
    from certify.views.explanation import Explanation
    from certify.views.terminal import show_troubles

    if "/" in claim_id or claim_id.endswith(".py"):
        raise InputError("give the claim's id first, as in: certify explain NAME.bound NAME.py")
    selection = select([claim_id, *filter(None, [path])])
    chosen = [claim for result, claims in selection.claims.items() for claim in claims if claim.id == claim_id]
    if not chosen:
        parts = ", ".join(claim.id for claims in selection.claims.values() for claim in claims if not claim.parent)
        raise InputError(f"{claim_id} is not one claim. Choose among: {parts}")
    selection.claims = {chosen[0].result: selection.claims[chosen[0].result]}
    found = audit(selection, Run(seed))
    explanation = Explanation(found, chosen[0], all_steps, axioms)
    if as_json:
        click.echo(json.dumps(explanation.as_json()))
    else:
        explanation.show(Console())
    show_troubles(found, Console(stderr=True))
    raise SystemExit(found.exit_code)
