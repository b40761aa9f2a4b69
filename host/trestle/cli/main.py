"""The `trestle` command."""

import os
from importlib.metadata import entry_points
from pkgutil import resolve_name

import click

# Before numpy loads. Our matrices are tiny, and its spare threads would spin on every core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

_OWN = ("serve", "demo", "detect", "tune", "record", "flash", "doctor", "backup")
COMMANDS = {
    **{name: f"trestle.cli.{name}:{name}" for name in _OWN},
    **{p.name: p.value for p in entry_points(group="trestle.commands") if p.name not in _OWN},
}


class _LazyGroup(click.Group):
    """Imports a command when it is asked for, so that none waits for another's libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        try:
            command: click.Command = resolve_name(COMMANDS[cmd_name])
        except Exception as error:  # a game's broken command must not take --help with it
            click.echo(f"The command {cmd_name} cannot be loaded: {error!r}", err=True)
            return None
        return command


@click.group("trestle", cls=_LazyGroup)
@click.version_option(package_name="trestle-table")
def main() -> None:
    """Referee tabletop games that are played with real pieces."""
