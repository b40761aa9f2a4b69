"""`trestle demo`."""

import time
import webbrowser
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from threading import Event, Thread

import click

from trestle.cli.serving import greet, host_options, stop_signal
from trestle.hosting.demo import DemoRoom
from trestle.hosting.host import TICK_S, Host, HostSettings, running_host
from trestle.play.table import PATIENCE_S
from trestle.sim.board import Broker
from trestle.store.clock import Clock

_YIELD_S = 0.002


class _RoomClock(Clock):
    """Host and room share one time, so that both run fast together. Dates follow it too."""

    def __init__(self) -> None:
        self.elapsed_s = 0.0
        super().__init__(lambda: self.elapsed_s)
        self.date = self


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
    clock = _RoomClock()
    with ExitStack() as opened:
        folder = (data_dir or Path(opened.enter_context(TemporaryDirectory()))) / "demo"
        host = opened.enter_context(running_host(settings, folder, clock, Random(seed)))
        host.venue.wait_until_open(PATIENCE_S)
        broker = Broker(host.broker.host, host.broker.port, host.broker.password or "")
        room = opened.enter_context(closing(DemoRoom(host.venue, broker, seed)))
        stopping = stop_signal()
        greet(host, str(folder / "owner-token"))
        if not no_browser:
            Thread(target=webbrowser.open, args=(host.owner_url,), daemon=True).start()
        _run(host, room, clock, speed, stopping)


def _run(host: Host, room: DemoRoom, clock: _RoomClock, speed: float, stopping: Event) -> None:
    due_s = time.monotonic()
    while not stopping.is_set():
        clock.elapsed_s += TICK_S
        room.run_until(clock.elapsed_s)
        host.tick()
        # Never slower than life, whatever the host does; and no rush after a pause.
        life_s = time.monotonic() + TICK_S
        while room.host_is_behind() and time.monotonic() < life_s:
            time.sleep(_YIELD_S)
        due_s = max(due_s + TICK_S / speed, time.monotonic() - TICK_S)
        stopping.wait(due_s - time.monotonic())
