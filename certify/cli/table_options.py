"""The argument and options that `design` and `fit` share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from certify.tables.results import Certified

Command = TypeVar("Command", bound=Callable[..., Any])

_OPTIONS = (
    click.argument("table", type=click.Path(path_type=Path)),
    click.option("--response", metavar="COLUMN", help="The column that holds Y."),
    click.option("--ignore", metavar="COLUMN", multiple=True, help="Leave a column out. Repeatable."),
    click.option("--drop-missing", is_flag=True, help="Leave out the rows that have a missing cell."),
    click.option("--skip-rows", metavar="N", type=int, default=0, help="Skip N rows at the top of the file."),
    click.option(
        "--header/--no-header", default=None, help="Whether the first row holds names, where that is unclear."
    ),
    click.option("--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark, where that is unclear."),
    click.option("--sheet", metavar="NAME", help="The sheet of an xlsx file that has several."),
    click.option("--intercept", is_flag=True, help="Add an intercept, which is neither penalised nor counted."),
    click.option("--standardize", is_flag=True, help="Add an intercept, and scale the predictors to norm √n."),
    click.option("--sigma", metavar="S", help="Assume sub-Gaussian noise with variance proxy S²."),
    click.option("--delta", metavar="D", default="0.05", show_default=True, help="The chance that a bound fails."),
    click.option(
        "--timeout",
        metavar="SECONDS",
        default="120",
        show_default=True,
        help="Then stop searching and give what is certified so far.",
    ),
    click.option(
        "--certificate",
        metavar="FILE",
        type=click.Path(path_type=Path, dir_okay=False),
        help="Write the certificate, for `certify verify`.",
    ),
    click.option("--json", "as_json", is_flag=True, help="Print one JSON object."),
)


def table_options(command: Command) -> Command:
    """Adds certificate and as_json, and the keywords that `fit` and `design` share."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def finish(result: "Certified", show: Callable[[], None], certificate: Path | None, as_json: bool) -> None:
    """The result is printed even if its certificate cannot be written."""
    import json

    from certify.views.display import safe

    try:
        if certificate is not None:
            result.write_certificate(certificate)
    finally:
        click.echo(json.dumps(result.to_json())) if as_json else show()
    if certificate is not None and (result.holds_the_data or not as_json):
        raw = " It holds the raw data, so share it only as you would the table." * result.holds_the_data
        click.echo(f"\nThe certificate is in {safe(str(certificate))}.{raw}", err=as_json)
