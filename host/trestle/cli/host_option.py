"""Reaching a host that is already running."""

from pathlib import Path

import click

from trestle.maker.host_api import HostApi
from trestle.sdk.inputs import BadInput

host_option = click.option(
    "--host",
    "url",
    metavar="URL",
    default="http://127.0.0.1:8000",
    show_default=True,
    help="The running host.",
)


def host_api(url: str, data_dir: Path) -> HostApi:
    try:
        return HostApi(url, data_dir / "owner-token")
    except ValueError as error:
        raise BadInput(f"--host: {error}.") from error
