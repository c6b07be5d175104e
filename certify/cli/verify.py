"""`certify verify`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from certify.verification import Verified


@click.command("verify")
@click.argument("paths", metavar="[FILE|DIR]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(paths: tuple[Path, ...], as_json: bool) -> None:
    """Re-check certificates with the kernel alone. With no argument, those that come with certify."""
    import json
    from collections import Counter

    from certify.verification import verify

    results = verify(paths, jobs=None)
    for result in results:
        if not as_json and (paths or result.failure):
            click.echo(_described(result))
    rejected = sum(bool(result.failure) for result in results)
    totals = {"accepted": len(results) - rejected, "rejected": rejected}
    if as_json:
        click.echo(json.dumps({**totals, "certificates": [result.to_json() for result in results]}))
    else:
        if not paths:
            for folder, count in Counter(result.file.parent for result in results).items():
                click.echo(f"{count} certificates in {folder}")
            click.echo("Name a file or a folder to see its statements.")
        click.echo(f"{totals['accepted']} accepted, {rejected} rejected.")
    raise SystemExit(1 if rejected else 0)


def _described(result: "Verified") -> str:
    from certify.views.display import safe

    statement = result.statement
    if result.failure:
        word, rows = "REJECTED", [("", line) for line in result.failure.split("\n")]
    elif statement["kind"] != "claim":
        word, rows = "accepted", [("", statement["statement"])]
    else:
        word = statement["verdict"]
        rows = [(key, text) for key in ("let", "given") for text in statement[key]] + [("claim", statement["claim"])]
        rows += [("constant", statement["constant"])] if statement["constant"] else []
    title = click.style(word, fg="red" if result.failure else "green", bold=True)
    lines = [f"{title}  {safe(f'{result.file}  {result.name}'.strip())}"]
    return "\n".join(lines + [f"  {f'{label:<10}' * bool(label)}{safe(text)}" for label, text in rows])
