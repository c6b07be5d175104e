"""`certify design`."""

from pathlib import Path
from typing import Any

import click

from certify import files
from certify.cli.table_options import finish, table_options


@click.command("design")
@click.option("--k", metavar="K", help="Assume at most K nonzero coefficients. Without it, enclose for 1.")
@click.option("--l1-norm", metavar="R", help="Assume |θ*|₁ ≤ R.")
@click.option("--gap", metavar="G", default="0.01", show_default=True, help="Search until upper ≤ (1+G)·lower.")
@table_options
@click.option("--jobs", metavar="N", type=int, help="Processes for a long search.  [default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Search on the Dask cluster at this address.")
@click.option("--html", metavar="FILE", type=click.Path(path_type=Path, dir_okay=False), help="Write a web page.")
def command(certificate: Path | None, html: Path | None, as_json: bool, **options: Any) -> None:
    """Certify a design matrix, and say which bounds hold for it."""
    from rich.console import Console

    from certify.designs.design import design
    from certify.views.design import show

    files.check_outputs((certificate, files.CERTIFICATE), (html, files.PAGE), inputs=[options["table"]])
    with Console(stderr=True).status("Searching and checking; Ctrl-C gives what is certified so far"):
        result = design(**options)
    if html is not None:
        from certify.views.design_page import design_page

        files.write(html, design_page(result), files.PAGE)
    finish(result, lambda: show(result, Console()), certificate, as_json)
