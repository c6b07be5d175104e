"""`certify prove`."""

import click

from certify.faults import Accident


@click.command("prove")
@click.argument("targets", nargs=-1, metavar="[RESULT|CLAIM|PATH]...")
@click.option("--force", is_flag=True, help="Search again even where the certificate is current.")
@click.option("--ahead", is_flag=True, help="Try outlines that cite unproved claims. They are never stored.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(targets: tuple[str, ...], force: bool, ahead: bool, as_json: bool) -> None:
    """Refresh a suite's stored certificates."""
    import json

    from certify.audit.certifier import Settled
    from certify.audit.proving import UNFINISHED, prove
    from certify.audit.records import ClaimRecord
    from certify.audit.suite import select

    selection, rows, faults = select(targets, widen="claim"), [], []
    for mistake in selection.mistakes:
        click.echo(f"Error: {mistake}", err=True)

    def tell(claim: ClaimRecord, settled: Settled, status: str) -> None:
        message = settled.mistake or settled.problem or settled.fault or settled.unsettled
        rows.append({"id": claim.id, "status": status, "verdict": settled.verdict, "message": message})
        if settled.fault:
            faults.append(f"{claim.id}: {settled.fault}")
        if status == "new":
            constant = f", constant {settled.constant}" if settled.constant else ""
            click.echo(f"{settled.verdict:10} {claim.id} ({settled.seconds:.1f} s{constant})", err=as_json)
        elif status in UNFINISHED:
            if not claim.fails and settled.certificate and "witness" in settled.certificate:
                found = settled.certificate["witness"]
                message += f"\n{json.dumps({key: found[key] for key in ('law', 'values') if key in found})}"
            elif settled.checked and settled.checked.reason:
                message += f"\n{settled.checked.reason}"
            lines = f"{status.upper():10} {claim.id} at {claim.place}\n{message}"
            click.echo(lines.replace("\n", "\n    "), err=as_json)

    counts = prove(selection, force, ahead, tell)
    if as_json:
        click.echo(json.dumps({"claims": rows, "mistakes": list(map(str, selection.mistakes))}))
    else:
        words = {"new": "newly certified", "skipped": "with no certificate asked for", "mistake": "with a mistake"}
        click.echo(", ".join(f"{count} {words.get(key, key)}" for key, count in counts.items()) or "No claims.")
    if faults:
        raise Accident(faults[0])
    raise SystemExit(2 if selection.mistakes or counts["mistake"] else int(any(counts[key] for key in UNFINISHED)))
