"""A node's settings: what the maker asks for, laid over what the board already has."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from trestle.maker.flash import firmware
from trestle.maker.flash.errors import Refused

BoardSettings = dict[str, Any]  # as in settings.json

_START_AGAIN = "Add --fresh to start from the defaults."


@dataclass(frozen=True)
class WifiLogin:
    ssid: str
    password: str = field(repr=False)


@dataclass(frozen=True)
class BrokerLogin:
    host: str
    port: int
    password: str = field(repr=False)


@dataclass(frozen=True)
class SettingChanges:
    """None keeps what the board has."""

    default_broker: Callable[[], BrokerLogin]  # asked only for a node on Wi-Fi that has none
    device: str | None = None
    wifi: WifiLogin | None = None
    country: str | None = None
    broker: BrokerLogin | None = None
    usb_only: bool = False
    cells: int | None = None
    pins: tuple[tuple[int, int], ...] | None = None  # data and clock GPIO by channel
    godice: int = 0
    fresh: bool = False
    scan_percent: int | None = None
    # By key of the settings: a GPIO, "usual" for where the drawings have it, or "none".
    panel: Mapping[str, int | str] = field(default_factory=dict)


def encode(settings: BoardSettings) -> bytes:
    # MicroPython's json cannot join the two escapes that stand for one emoji.
    return json.dumps(settings, ensure_ascii=False).encode()


def _kept(stored: bytes | None) -> BoardSettings:
    if stored is None:
        return {}
    try:
        firmware.module("settings").parse(stored)
    except ValueError as error:
        raise Refused(f"The board's settings cannot be kept: {error}. {_START_AGAIN}") from None
    settings: BoardSettings = json.loads(stored)
    return settings


def _cells(changes: SettingChanges, board: Any) -> list[dict[str, int]]:
    usual = [(cell["data"], cell["clock"]) for cell in firmware.module("pins").PICO_CELLS]
    count = len(changes.pins) if changes.pins is not None else changes.cells or 0
    if count and not board.machines:
        raise Refused(f"The {board.title} reads dice only. Use a Pico 2 W or Pico W for cells.")
    if count > len(board.machines):
        raise Refused(
            f"The {board.title} can read {len(board.machines)} cells, not {count}. "
            "Put the rest on another node."
        )
    if changes.pins is None and count > len(usual):
        raise Refused(f"The standard wiring has {len(usual)} cells. For {count}, give --pins.")
    return [
        {"data": data, "clock": clock, "machine": machine}
        for (data, clock), machine in zip(
            changes.pins or usual[:count], board.machines, strict=False
        )
    ]


def _panel(changes: SettingChanges, kept: BoardSettings, board: Any) -> BoardSettings:
    pins = firmware.module("pins")
    usual = {"led": pins.PICO_LED, "buzzer": pins.PICO_BUZZER, "button": pins.PICO_BUTTON}
    panel: BoardSettings = {} if board.esp32 or "led" in kept else {"led": pins.PICO_LED}
    for key, place in changes.panel.items():
        if place == "usual" and board.esp32:
            raise Refused(f"On the {board.title}, --{key} needs the number of a GPIO.")
        panel[key] = usual[key] if place == "usual" else None if place == "none" else place
    return panel


def _network(changes: SettingChanges, kept: BoardSettings) -> BoardSettings:
    wifi = dict(kept.get("wifi") or {}) | (vars(changes.wifi) if changes.wifi else {})
    if changes.usb_only or not wifi:
        if changes.broker or changes.country:
            raise Refused("A broker or a country is of no use without Wi-Fi. Add --wifi.")
        return {"wifi": None, "broker": None}
    if changes.country:
        wifi["country"] = changes.country
    broker = vars(changes.broker) if changes.broker else kept.get("broker")
    return {"wifi": wifi, "broker": broker or vars(changes.default_broker())}


def merge(
    changes: SettingChanges, stored: bytes | None, board_name: str, unique_id: bytes
) -> BoardSettings:
    """Settings that the firmware will accept, or Refused."""
    board = firmware.module("pins").BOARDS[board_name]
    if changes.godice > board.max_links:
        raise Refused(
            f"The {board.title} can hold {board.max_links} GoDice, not {changes.godice}. "
            "Spread five over two ESP32-S3 nodes, or use Pixels dice, which need no connection."
        )
    kept = {} if changes.fresh else _kept(stored)
    settings = {"v": 1, "device": f"node-{unique_id.hex()[-6:]}", "cells": [], **kept}
    settings |= {"board": board_name, **_network(changes, kept), **_panel(changes, kept, board)}
    if changes.scan_percent is not None:
        settings["scan_percent"] = changes.scan_percent
    if changes.device is not None:
        settings["device"] = changes.device
    if changes.cells is not None or changes.pins is not None:
        settings["cells"] = _cells(changes, board)
    try:
        firmware.module("settings").parse(encode(settings))
    except UnicodeError:
        raise Refused("A name or a password is not valid text.") from None
    except ValueError as error:
        raise Refused(f"These settings will not do: {error}.") from None
    return settings
