"""`trestle demo`."""

import time
import webbrowser
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import click

from trestle.cli.serving import greet, host_options, stop_signal
from trestle.hosting.demo import running_demo
from trestle.hosting.host import TICK_S, HostSettings


# Any free port for the broker, so that a Mosquitto on this computer is not in the way.
@click.command(context_settings={"default_map": {"mqtt_port": 0}})
@host_options
@click.option(
    "--data",
    "data_dir",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Keep the demo's games in DIR/demo, and resume them.  [default: a temporary folder]",
)
@click.option(
    "--speed", type=click.FloatRange(0.1, 1000), default=1, help="Run this many times faster."
)
@click.option("--seed", type=click.IntRange(0), default=1, help="Chooses the games played.")
@click.option("--no-browser", is_flag=True, help="Do not open the lobby.")
def demo(
    settings: HostSettings, data_dir: Path | None, speed: float, seed: int, no_browser: bool
) -> None:
    """Play each game on simulated hardware, and open the lobby."""
    with ExitStack() as opened:
        folder = (data_dir or Path(opened.enter_context(TemporaryDirectory()))) / "demo"
        room = opened.enter_context(running_demo(settings, folder, seed))
        stopping = stop_signal()
        greet(room.host, str(folder / "owner-token"))
        if not no_browser:
            Thread(target=webbrowser.open, args=(room.host.owner_url,), daemon=True).start()
        due_s = time.monotonic()
        while not stopping.is_set():
            room.step()
            # No rush after a pause.
            due_s = max(due_s + TICK_S / room.speed(speed), time.monotonic() - TICK_S)
            stopping.wait(due_s - time.monotonic())
