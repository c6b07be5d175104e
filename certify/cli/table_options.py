"""The argument and options that `design` and `fit` share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

_OPTIONS = (
    click.argument("table", type=click.Path(path_type=Path)),
    click.option("--response", metavar="COLUMN", help="The column that holds Y."),
    click.option("--ignore", metavar="COLUMN", multiple=True, help="Leave a column out. Repeatable."),
    click.option("--skip-rows", metavar="N", type=int, default=0, help="Skip N rows at the top of the file."),
    click.option(
        "--header/--no-header", default=None, help="Whether the first row holds names, where that is unclear."
    ),
    click.option("--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark, where that is unclear."),
    click.option("--sheet", metavar="NAME", help="The sheet of an xlsx file that has several."),
    click.option("--standardize", is_flag=True, help="Centre all columns and scale predictors to norm √n."),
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
    """Adds table, standardize, timeout, certificate, as_json, and the keywords of `load_table`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
