"""`certify report`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from certify import files
from certify.audit.journal import Journal

_FILE = click.Path(path_type=Path, dir_okay=False)


@click.command("report")
@click.argument("targets", nargs=-1, metavar="[RESULT|PATH]...")
@click.option("--all", "everything", is_flag=True, help="Show every finding and claim, even of many results.")
@click.option("--html", metavar="FILE", type=_FILE, help="Write one self-contained page.")
@click.option("--markdown", metavar="FILE", type=_FILE, help="Write the errata, ready to send to an author.")
@click.option("--junit", metavar="FILE", type=_FILE, help="Write JUnit XML for CI.")
@click.option(
    "--certificates",
    metavar="DIR",
    type=click.Path(path_type=Path, file_okay=False),
    help="Export this run's certificates, for `certify verify`.",
)
@click.option(
    "--source", "sources", metavar="FILE", type=_FILE, multiple=True, help="An audited document's text. Repeatable."
)
@click.option("--deep", is_flag=True, help="About 100 times the examples and draws. Resumes if interrupted.")
@click.option("--seed", metavar="N", type=click.IntRange(0, 2**63), default=0, help="Of every random choice; 0.")
@click.option("--jobs", metavar="N", type=int, help="Processes to use.  [default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Run the numeric checkers on the Dask cluster at this address.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(
    targets: tuple[str, ...],
    everything: bool,
    html: Path | None,
    markdown: Path | None,
    junit: Path | None,
    certificates: Path | None,
    sources: tuple[Path, ...],
    deep: bool,
    seed: int,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Audit the notes, theorem modules of your own, or a LaTeX paper."""
    import json

    from rich.console import Console

    from certify.audit.export import export
    from certify.audit.paper import audit_papers, papers_among
    from certify.audit.runner import Run, audit
    from certify.audit.suite import select
    from certify.audit.transcription import compare_with_sources, read_sources
    from certify.views import as_json as json_view
    from certify.views import junit as junit_view
    from certify.views import terminal
    from certify.views.markdown import errata
    from certify.workers import Workers

    papers, texts = papers_among(targets), read_sources(sources)
    files.check_outputs((html, files.PAGE), (markdown, files.ERRATA), (junit, files.JUNIT), inputs=[*papers, *sources])
    journal = Journal() if deep and not papers else None
    with _resumable(journal), Workers(jobs, scheduler) as workers, terminal.progress() as progress:
        run = Run(seed, deep, workers, journal, progress)
        found = audit_papers(papers, run) if papers else audit(select(targets, widen="result"), run)
        compare_with_sources(found, {} if papers else texts)
        if html:
            from certify.views.page import page

            files.write(html, page(found, run), files.PAGE)
    if markdown:
        files.write(markdown, errata(found), files.ERRATA)
    if junit:
        files.write(junit, junit_view.report(found), files.JUNIT)
    if certificates:
        export(found, certificates)
    if as_json:
        click.echo(json.dumps(json_view.report(found)))
    elif found.results or papers:
        terminal.show(found, Console(), everything)
    if journal:
        if journal.resumed:
            click.echo(f"Resumed {journal.resumed} finished tasks of an interrupted run.", err=True)
        if journal.failure:
            click.echo(journal.failure, err=True)
        journal.clear()
    terminal.show_troubles(found, Console(stderr=True))
    raise SystemExit(found.exit_code)


@contextmanager
def _resumable(journal: Journal | None) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        if journal:
            click.echo(journal.failure or "The finished work is kept, and the same command resumes.", err=True)
        raise
