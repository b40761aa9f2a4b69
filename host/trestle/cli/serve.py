"""`trestle serve`."""

import logging
from contextlib import ExitStack, closing
from pathlib import Path

import click

from trestle.cli.options import data_option
from trestle.cli.serving import greet, host_options, stop_signal
from trestle.hosting.host import TICK_S, Host, HostSettings, running_host
from trestle.hosting.network import lan_addresses
from trestle.hosting.responder import Responder
from trestle.links.usb_finder import UsbFinder

log = logging.getLogger(__name__)


@click.command()
@host_options
@click.option(
    "--find-usb/--no-find-usb",
    default=True,
    envvar="TRESTLE_FIND_USB",
    help="Without --serial, take any node that is plugged in.  [default: do]",
)
@data_option
def serve(settings: HostSettings, find_usb: bool, data_dir: Path) -> None:
    """Run the host: pages, broker and referee."""
    with running_host(settings, data_dir) as host, ExitStack() as opened:
        stopping = stop_signal()
        if settings.broker is None and ":" not in settings.bind:  # nodes have no IPv6
            _answer_lost_nodes(settings.bind, host, opened)
        if find_usb and not settings.serial_ports:
            opened.enter_context(UsbFinder(host.exchange, data_dir).running())
        greet(host, str(data_dir / "owner-token"))
        if settings.bind == "0.0.0.0" and not settings.public_name:
            _offer_other_addresses()
        while not stopping.wait(TICK_S):
            host.tick()


def _answer_lost_nodes(bind: str, host: Host, opened: ExitStack) -> None:
    port = host.broker.port
    try:
        opened.enter_context(closing(Responder(bind, port, host.broker.password or "")))
    except OSError:
        log.warning("UDP port %d is in use, so nodes will not find this host if it moves.", port)


def _offer_other_addresses() -> None:
    others = [f"{each.interface.ip} ({each.adapter})" for each in lan_addresses()[1:]]
    if others:
        click.echo(f"If phones cannot reach it, give --name one of: {', '.join(others)}")
