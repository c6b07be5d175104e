"""The command line. Each command lives in its own module and imports its machinery only when it runs."""

import io
import sys
from importlib import import_module
from importlib.util import find_spec

import click

from certify import __version__
from certify.kernel.errors import InputError
from certify.memory import collect_rarely

COMMANDS = ("report", "explain", "constants", "check", "prove", "verify", "design", "fit", "new")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for name in COMMANDS if find_spec(f"certify.cli.{name}")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            from difflib import get_close_matches

            hint = "".join(f" Did you mean '{name}'?" for name in get_close_matches(cmd_name, COMMANDS, 1))
            ctx.fail(f"No such command '{cmd_name}'.{hint}")
        command: click.Command = import_module(f"certify.cli.{cmd_name}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="certify")
def cli() -> None:
    """A referee for the bounds of high-dimensional linear regression."""


def main() -> None:
    collect_rarely()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # not every terminal can show θ
    try:
        cli(prog_name="certify")
    except InputError as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(2)
