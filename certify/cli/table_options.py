"""The argument and options that `design` and `fit` share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from certify.kernel.errors import InputError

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


def check_output_path(output: Path | None, *others: Path | None) -> None:
    """Refuse, before any work is done, a path that cannot be written or would replace another of its files."""
    if output is None:
        return
    if not output.resolve().parent.is_dir():
        raise InputError(f"cannot write {output}: there is no folder {output.parent}")
    for path in filter(None, others):
        if output.resolve() == path.resolve() or (output.exists() and path.exists() and output.samefile(path)):
            raise InputError(f"writing {output} would overwrite the input or another output")
