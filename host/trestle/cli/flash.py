"""`trestle flash`."""

import os
import re
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from ipaddress import IPv4Address
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

import click

from trestle.cli.flash_report import conclude, summarise
from trestle.cli.options import data_option
from trestle.hosting.network import lan_address, own_interfaces
from trestle.hosting.stand_in_broker import stand_in_broker
from trestle.links.usb_finder import borrowed_ports
from trestle.maker.flash import proof
from trestle.maker.flash.board import heartbeats
from trestle.maker.flash.errors import FlashFailed, Refused
from trestle.maker.flash.install import Installed, install
from trestle.maker.flash.ports import Port, choose_port
from trestle.maker.flash.settings import BrokerLogin, SettingChanges, WifiLogin
from trestle.sdk.inputs import BadInput
from trestle.store.database import StoreError
from trestle.store.secrets import secret

_MQTT_PORT = 1883
_CELLS_ANSWER_MS = 700  # by when the firmware has named one that is absent
_PIN_LIST = re.compile(r"[0-9]{1,2}:[0-9]{1,2}(,[0-9]{1,2}:[0-9]{1,2}){0,31}")

Command = TypeVar("Command", bound=Callable[..., None])


def _password(variable: str, prompt: str) -> str:
    if variable in os.environ:
        return os.environ[variable]
    return str(click.prompt(prompt, default="", show_default=False, hide_input=True, err=True))


def _wifi(name: str) -> WifiLogin:
    password = _password("TRESTLE_WIFI_PASSWORD", f"Password for {name} (none if it is open)")
    if 0 < len(password) < 8:
        raise Refused("A Wi-Fi password has at least 8 characters.")
    return WifiLogin(name, password)


def _this_computer(data_dir: Path, port: int, chosen: str | None) -> BrokerLogin:
    try:
        address = str(IPv4Address(chosen or lan_address()))
    except ValueError:
        raise Refused("--address takes an IPv4 address, as 192.168.1.20.") from None
    if chosen and not proof.is_own(address, own_interfaces()):
        own = ", ".join(str(each.ip) for each in own_interfaces())
        raise Refused(f"--address must be one of this computer's: {own}.")
    if not chosen and IPv4Address(address).is_loopback:
        raise Refused("This computer is on no network. Join the node's Wi-Fi, or give --broker.")
    return BrokerLogin(address, port, secret(data_dir, "broker-password"))


def _other_broker(url: str) -> BrokerLogin:
    if "@" in url:
        raise Refused(
            "--broker takes no user or password. The user is the device id, and the password is "
            "asked for."
        )
    try:
        parts = urlsplit(url if "://" in url else f"mqtt://{url}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = None
    if not host or parts.scheme != "mqtt" or parts.path.strip("/") or ":" in host or " " in host:
        raise Refused("--broker takes `here` or mqtt://HOST[:PORT]. Nodes have no TLS or IPv6.")
    password = _password("TRESTLE_BROKER_PASSWORD", f"This node's password on {host}")
    return BrokerLogin(host, _MQTT_PORT if port is None else port, password)


def _pins(text: str) -> tuple[tuple[int, int], ...]:
    text = text.replace(" ", "")
    if not _PIN_LIST.fullmatch(text):
        raise Refused("--pins takes a DATA:CLOCK pair of GPIO numbers for each cell, as 2:3,6:7.")
    return tuple((int(data), int(clock)) for data, clock in re.findall(r"(\d+):(\d+)", text))


def _install_with_progress(port: Port, changes: SettingChanges) -> Installed:
    shown = ""

    def show(doing: str, share: float) -> None:
        nonlocal shown
        if doing != shown:
            click.echo(f"{share:4.0%}  {doing}")
        shown = doing

    return install(port, changes, show)


def _prove(port: Port, done: Installed, wait_s: int) -> None:
    settings = done.settings
    with closing(heartbeats(port, settings["device"])) as heard, ExitStack() as opened:
        heartbeat, verdict = next(heard), proof.NOT_TRIED if settings["wifi"] else proof.ON_USB
        summarise(done, heartbeat.firmware)
        judged_ms = heartbeat.t_ms + (_CELLS_ANSWER_MS if settings["cells"] else 0)
        while heartbeat.t_ms < judged_ms:
            heartbeat = next(heard)
        if settings["wifi"] and wait_s:
            click.echo(f"Waiting up to {wait_s} s for the node to reach the host.")
            broker, own = settings["broker"], own_interfaces()
            stand_in = proof.is_own(broker["host"], own) and opened.enter_context(
                stand_in_broker(broker["host"], broker["port"], broker["password"])
            )
            heartbeat = proof.last_word(heartbeat, heard, wait_s, stand_in)
            around = proof.Neighbourhood(done.networks, own, stand_in)
            verdict = proof.judge(heartbeat, settings, around)
    conclude(verdict, heartbeat.problems)


def _panel_option(flag: str, what: str) -> Callable[[Command], Command]:
    return click.option(
        flag,
        is_flag=False,
        flag_value="usual",
        metavar="[GPIO|none]",
        help=f"{what}, wired as drawn or on this GPIO.",
    )


def _places(**flags: str | None) -> dict[str, int | str]:
    given = {key: place for key, place in flags.items() if place is not None}
    for key, place in given.items():
        if not re.fullmatch("usual|none|[0-9]{1,2}", place):
            raise Refused(f"--{key} takes the number of a GPIO, or `none`.")
    return {key: int(place) if place.isdecimal() else place for key, place in given.items()}


@click.command()
@click.option("--serial", metavar="PORT", help="The board's port.  [default: the only board]")
@click.option("--cells", type=click.IntRange(0), metavar="N", help="Load cells, wired as drawn.")
@click.option("--pins", metavar="DATA:CLOCK,...", help="Load cells on other GPIOs, in order.")
@click.option("--godice", type=click.IntRange(0), metavar="N", help="Check that N GoDice fit.")
@click.option("--wifi", metavar="NAME", help="Join this 2.4 GHz network.")
@click.option("--country", metavar="CODE", help="The two-letter code for Wi-Fi channels, as GB.")
@click.option("--usb-only", is_flag=True, help="Forget the Wi-Fi and the broker.")
@click.option("--broker", metavar="URL", help="mqtt://HOST[:PORT], or `here` for this computer.")
@click.option(
    "--mqtt-port",
    type=click.IntRange(1, 65535),
    metavar="PORT",
    help=f"Use this computer's broker on a port other than {_MQTT_PORT}.",
)
@click.option("--address", metavar="IP", help="This computer's address, if the guess is wrong.")
@click.option(
    "--wait",
    "wait_s",
    type=click.IntRange(0, 600),
    default=proof.WAIT_S,
    show_default=True,
    metavar="SECONDS",
    help="How long the node may take to reach the host.",
)
@click.option(
    "--scan",
    type=click.IntRange(0, 100),
    metavar="PERCENT",
    help="The most time spent listening for dice. 0 leaves Bluetooth off.",
)
@_panel_option("--led", "A status light")
@_panel_option("--buzzer", "A buzzer for falls")
@_panel_option("--button", "A button for false alarms")
@click.option("--device", metavar="ID", help="The node's id.  [default: from its serial number]")
@click.option("--fresh", is_flag=True, help="Keep none of the board's settings.")
@data_option
def flash(
    serial: str | None,
    cells: int | None,
    pins: str | None,
    godice: int | None,
    wifi: str | None,
    country: str | None,
    usb_only: bool,
    broker: str | None,
    mqtt_port: int | None,
    address: str | None,
    wait_s: int,
    scan: int | None,
    led: str | None,
    buzzer: str | None,
    button: str | None,
    device: str | None,
    fresh: bool,
    data_dir: Path,
) -> None:
    """Put the firmware and its settings on a board over USB.

    Whatever you do not name stays as the board has it. A new board reads dice and talks over
    USB; with --wifi it reports to this computer. Passwords are asked for, or taken from
    TRESTLE_WIFI_PASSWORD and TRESTLE_BROKER_PASSWORD.
    """
    here = partial(_this_computer, data_dir, mqtt_port or _MQTT_PORT, address)
    elsewhere = None if broker == "here" else broker
    try:
        if usb_only and any(
            flag is not None for flag in (wifi, country, broker, mqtt_port, address)
        ):
            raise Refused("--usb-only does not go with Wi-Fi or broker flags.")
        if mqtt_port and elsewhere is not None:
            raise Refused("--mqtt-port is for this computer. Put another broker's port in its URL.")
        if address and elsewhere is not None:
            raise Refused("--address is for this computer. Put another broker's in its URL.")
        if country is not None and not re.fullmatch("[A-Za-z]{2}", country):
            raise Refused("--country takes two letters, as GB.")
        pairs = None if pins is None else _pins(pins)
        if pairs and cells not in (None, len(pairs)):
            raise Refused(f"--cells says {cells}, but --pins lists {len(pairs)}.")
        port = choose_port(serial)
        # Ask for everything now: once the board is stopped, its watchdog allows only seconds.
        network = None if wifi is None else _wifi(wifi)
        chosen = None if elsewhere is None else _other_broker(elsewhere)
        changes = SettingChanges(
            default_broker=here,
            device=device,
            wifi=network,
            country=country and country.upper(),
            broker=chosen or (here() if broker or mqtt_port or address else None),
            usb_only=usb_only,
            cells=cells,
            pins=pairs,
            godice=godice or 0,
            fresh=fresh,
            scan_percent=scan,
            panel=_places(led=led, buzzer=buzzer, button=button),
        )
        with borrowed_ports(data_dir):
            _prove(port, _install_with_progress(port, changes), wait_s)
    except (Refused, StoreError) as error:
        raise BadInput(str(error)) from None
    except FlashFailed as error:
        raise click.ClickException(str(error)) from None
