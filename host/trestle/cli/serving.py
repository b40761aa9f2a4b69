"""What `serve` and `demo` share: their flags, their greeting and how they stop."""

import gc
import logging
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from threading import Event
from typing import Any

import click

from trestle.hosting.host import CannotStart, Host, HostSettings
from trestle.links.mqtt import BrokerAddress
from trestle.sdk.inputs import BadInput

_PORT = click.IntRange(0, 65535)
_OPEN_FILES = 2048


def host_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the flags, and pass them on as `settings`."""

    @click.option("--bind", default="0.0.0.0", show_default=True, help="The address to listen on.")
    @click.option("--port", type=_PORT, default=8000, show_default=True, help="For the pages.")
    @click.option(
        "--mqtt-port", type=_PORT, default=1883, show_default=True, help="For the embedded broker."
    )
    @click.option(
        "--broker",
        metavar="URL",
        envvar="TRESTLE_BROKER",
        show_envvar=True,
        help="Use this broker instead: mqtt://[USER:PASSWORD@]HOST[:PORT].",
    )
    @click.option("--serial", metavar="PORT", multiple=True, help="A node on USB. May be repeated.")
    @click.option(
        "--name", metavar="HOST", help="The host name or address that phones use, for QR codes."
    )
    @click.option(
        "--home-assistant",
        is_flag=True,
        envvar="TRESTLE_HOME_ASSISTANT",
        help="Make the tables appear in Home Assistant, by MQTT discovery.",
    )
    @wraps(command)
    def with_settings(
        bind: str,
        port: int,
        mqtt_port: int,
        broker: str | None,
        serial: tuple[str, ...],
        name: str | None,
        home_assistant: bool,
        **others: Any,
    ) -> None:
        try:
            address = BrokerAddress.parse(broker) if broker else None
        except ValueError as error:
            raise BadInput(f"--broker: {error}.") from error
        logging.basicConfig(format="%(message)s")
        _allow_many_sockets()
        _tune_python()
        settings = HostSettings(bind, port, mqtt_port, address, serial, name, home_assistant)
        try:
            command(settings, **others)
        except CannotStart as error:
            raise BadInput(str(error)) from error

    return with_settings


def _tune_python() -> None:
    # An event changes thread several times on its way to a screen, and by default each change can
    # wait 5 ms for some other table's rendering.
    sys.setswitchinterval(0.0005)
    # A full collection stops every table, so make them rare, and leave the loaded code out.
    gc.freeze()
    gc.set_threshold(5_000, 20, 20)


def _allow_many_sockets() -> None:
    """Each open page holds one, and macOS allows a process 256 unless it asks."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, _OPEN_FILES), hard))


def greet(host: Host, owner_token_file: str) -> None:
    click.echo(f"Trestle is at {host.url}")
    # Anything but a terminal is somebody's log, which is no place for a secret.
    if sys.stdout.isatty():
        click.echo(f"The owner's link, for devices and settings: {host.owner_url}")
    else:
        link = host.owner_url.removesuffix(host.venue.owner_token)
        click.echo(f"The owner's link is {link} followed by the text of {owner_token_file}")
    click.echo(f"The broker is at {host.broker}")


def stop_signal() -> Event:
    """Set by Ctrl-C, or by the system's request to stop."""
    stopping = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    return stopping
