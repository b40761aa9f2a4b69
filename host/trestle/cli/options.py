"""Flags that several commands share."""

from pathlib import Path

import click
from platformdirs import user_data_path

data_option = click.option(
    "--data",
    "data_dir",
    type=click.Path(path_type=Path),
    default=lambda: user_data_path("trestle", appauthor=False),
    envvar="TRESTLE_DATA",
    metavar="DIR",
    help="The folder that holds games, devices and secrets.  [default: your user data folder]",
)
