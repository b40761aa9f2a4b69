"""`trestle serve`."""

from pathlib import Path

import click

from trestle.cli.options import data_option
from trestle.cli.serving import greet, host_options, stop_signal
from trestle.hosting.host import TICK_S, HostSettings, running_host


@click.command()
@host_options
@data_option
def serve(settings: HostSettings, data_dir: Path) -> None:
    """Run the host: pages, broker and referee."""
    with running_host(settings, data_dir) as host:
        stopping = stop_signal()
        greet(host, str(data_dir / "owner-token"))
        while not stopping.wait(TICK_S):
            host.tick()
