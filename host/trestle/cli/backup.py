"""`trestle backup`."""

from datetime import datetime
from pathlib import Path

import click

from trestle.cli.options import data_option
from trestle.sdk.inputs import BadInput
from trestle.store.database import FILE_NAME, StoreError, back_up, check


@click.command()
@click.argument("target", type=click.Path(path_type=Path), default=".")
@data_option
def backup(target: Path, data_dir: Path) -> None:
    """Copy games, devices and rigs to one file. Safe during play.

    TARGET is a new file, or a folder to put a dated file in. To restore, stop Trestle and put
    the file in an empty data folder as trestle.db.
    """
    source = data_dir / FILE_NAME
    if not source.exists():
        raise BadInput(f"{data_dir} holds no database. Name the host's folder with --data.")
    if target.is_dir():
        target /= f"trestle-{datetime.now():%Y-%m-%d-%H%M%S}.db"
    if target.exists():
        raise BadInput(f"{target} exists already. Choose another name.")
    try:
        back_up(source, target)
    except StoreError as error:
        raise BadInput(str(error)) from error
    click.echo(f"Saved {target}")
    try:
        check(target)
    except StoreError as error:
        raise click.ClickException(str(error)) from error
