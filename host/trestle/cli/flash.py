"""`trestle flash`."""

import os
import re
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

import click

from trestle.cli.options import data_option
from trestle.hosting.network import lan_address
from trestle.maker.flash.board import OTHER_MAIN, has_other_program
from trestle.maker.flash.errors import FlashFailed, Refused
from trestle.maker.flash.install import Installed, install
from trestle.maker.flash.ports import Port, choose_port
from trestle.maker.flash.settings import BrokerLogin, SettingChanges, WifiLogin
from trestle.sdk.inputs import BadInput
from trestle.store.database import StoreError
from trestle.store.secrets import secret

_MQTT_PORT = 1883
_PIN_LIST = re.compile(r"[0-9]{1,2}:[0-9]{1,2}(,[0-9]{1,2}:[0-9]{1,2}){0,31}")


def _password(variable: str, prompt: str) -> str:
    if variable in os.environ:
        return os.environ[variable]
    return str(click.prompt(prompt, default="", show_default=False, hide_input=True, err=True))


def _wifi(name: str) -> WifiLogin:
    password = _password("TRESTLE_WIFI_PASSWORD", f"Password for {name} (none if it is open)")
    if 0 < len(password) < 8:
        raise Refused("A Wi-Fi password has at least 8 characters.")
    return WifiLogin(name, password)


def _this_computer(data_dir: Path, port: int) -> BrokerLogin:
    address = lan_address()
    if ip_address(address).is_loopback:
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


def _summarise(done: Installed) -> None:
    settings = done.settings
    rows = {
        "Device id": settings["device"],
        "Board": f"{done.board_title}, MicroPython {done.identity.version}",
        "Files": f"{done.files_verified} verified, {done.files_written} of them new",
        "Cells": ", ".join(f"GP{c['data']}:GP{c['clock']}" for c in settings["cells"]) or "none",
        "Wi-Fi": "none; use `trestle serve --serial PORT`",
    }
    if settings["wifi"]:
        rows["Wi-Fi"] = settings["wifi"]["ssid"]
        rows["Broker"] = "mqtt://{host}:{port}, with the device id as user name".format(
            **settings["broker"]
        )
    if has_other_program(done.identity):
        rows["Note"] = f"The program that was on the board is now {OTHER_MAIN}."
    click.echo(f"Trestle firmware {done.firmware_version} is running.")
    for label, value in rows.items():
        click.echo(f"  {label:<10} {value}")
    click.echo("Next, adopt the node on the devices page. `trestle doctor` checks it.")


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
    device: str | None,
    fresh: bool,
    data_dir: Path,
) -> None:
    """Put the firmware and its settings on a board over USB.

    Whatever you do not name stays as the board has it. A new board reads dice and talks over
    USB; with --wifi it reports to this computer. Passwords are asked for, or taken from
    TRESTLE_WIFI_PASSWORD and TRESTLE_BROKER_PASSWORD.
    """
    here = partial(_this_computer, data_dir, mqtt_port or _MQTT_PORT)
    elsewhere = None if broker == "here" else broker
    try:
        if usb_only and any(flag is not None for flag in (wifi, country, broker, mqtt_port)):
            raise Refused("--usb-only does not go with Wi-Fi or broker flags.")
        if mqtt_port and elsewhere is not None:
            raise Refused("--mqtt-port is for this computer. Put another broker's port in its URL.")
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
            broker=chosen or (here() if broker or mqtt_port else None),
            usb_only=usb_only,
            cells=cells,
            pins=pairs,
            godice=godice or 0,
            fresh=fresh,
        )
        _summarise(_install_with_progress(port, changes))
    except (Refused, StoreError) as error:
        raise BadInput(str(error)) from None
    except FlashFailed as error:
        raise click.ClickException(str(error)) from None
