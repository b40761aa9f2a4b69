"""The `trestle` command."""

import os
from importlib import import_module

import click

# Before numpy loads. Our matrices are tiny, and its spare threads would spin on every core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

COMMANDS = (
    "serve",
    "demo",
    "score",
    "detect",
    "follow",
    "tune",
    "record",
    "flash",
    "doctor",
    "backup",
)


class _LazyGroup(click.Group):
    """Imports a command when it is asked for, so that `score` does not wait for a broker."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"trestle.cli.{cmd_name}"), cmd_name)
        return command


@click.group("trestle", cls=_LazyGroup)
@click.version_option(package_name="trestle-table")
def main() -> None:
    """Referee Railroad Ink and Tokyo Highway, played with real pieces."""
