"""`certify constants`."""

import click


@click.command("constants")
@click.argument("targets", nargs=-1, metavar="[RESULT|PATH]...")
@click.option("--markdown", is_flag=True, help="Print Markdown, with the hypotheses that each statement needs.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(targets: tuple[str, ...], markdown: bool, as_json: bool) -> None:
    """Each constant: printed, proved, and too small."""
    import json

    from rich.console import Console

    from certify.audit.constants import narrowed
    from certify.audit.runner import Run, audit
    from certify.audit.suite import select
    from certify.views import as_json as json_view
    from certify.views import markdown as markdown_view
    from certify.views import terminal

    if markdown and as_json:
        raise click.UsageError("Choose one of --markdown and --json.")
    with terminal.progress() as progress:
        selection = select(targets)
        found = audit(selection if markdown else narrowed(selection), Run(progress=progress, checkers=False))
    if as_json:
        click.echo(json.dumps(json_view.constants(found.constants) | json_view.troubles(found)))
    elif markdown:
        click.echo(markdown_view.constants(found), nl=False)
    elif found.constants:
        Console().print(*terminal.constants(found.constants), sep="\n")
    else:
        click.echo("No constant is certified here: declare a claim with <~, or with `scaled`.")
    terminal.show_troubles(found, Console(stderr=True))
    raise SystemExit(found.exit_code)
