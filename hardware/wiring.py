"""Wiring diagrams from the firmware's pin map. WireViz is GPL, so it runs as a separate program."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from trestle.maker.flash import firmware

Harness = dict[str, Any]

CELL_PINS = firmware.module("pins").PICO_CELLS

# The Pico's header, from pin 1.
_HEADER = (
    *("GP0", "GP1", "GND", "GP2", "GP3", "GP4", "GP5", "GND", "GP6", "GP7"),
    *("GP8", "GP9", "GND", "GP10", "GP11", "GP12", "GP13", "GND", "GP14", "GP15"),
    *("GP16", "GP17", "GND", "GP18", "GP19", "GP20", "GP21", "GND", "GP22", "RUN"),
    *("GP26", "GP27", "AGND", "GP28", "VREF", "3V3", "3V3_EN", "GND", "VSYS", "VBUS"),
)
_OPTIONS = {"fontname": "sans-serif", "color_mode": "full"}
_CABLE = {"GND": "BK", "DAT": "YE", "CLK": "BU", "VDD": "OG", "VCC": "RD"}
_BRIDGE = {"E+": "RD", "E-": "BK", "A-": "WH", "A+": "GN"}


def _pin(label: str) -> int:
    return _HEADER.index(label) + 1


def header_pins(channel: int) -> dict[str, int]:
    """The Pico pin for each terminal of a channel's converter."""
    data, clock = (_pin(f"GP{CELL_PINS[channel][line]}") for line in ("data", "clock"))
    grounds = [pin for pin, label in enumerate(_HEADER, 1) if label == "GND"]
    ground = min(grounds, key=lambda pin: abs(pin - data) + abs(pin - clock))
    return {"DAT": data, "CLK": clock, "GND": ground, "VDD": _pin("3V3"), "VCC": _pin("VBUS")}


def panel_pins() -> dict[str, int]:
    """The Pico pins of the optional button and buzzer, and the ground that they share."""
    pins = firmware.module("pins")
    button, buzzer = _pin(f"GP{pins.PICO_BUTTON}"), _pin(f"GP{pins.PICO_BUZZER}")
    return {"GND": _HEADER.index("GND", button) + 1, "BUTTON": button, "BUZZER": buzzer}


def _connector(kind: str, pins: Iterable[int | str], labels: Sequence[str] = ()) -> dict[str, Any]:
    return {"type": kind, "pins": list(pins), "pinlabels": list(labels), "show_pincount": False}


def _cable(colours: Iterable[str]) -> dict[str, Any]:
    return {"colors": list(colours), "show_wirecount": False}


def overview(names: list[str]) -> Harness:
    """The Pico and a converter for each name, from channel 0."""
    pins = sorted({pin for channel in range(len(names)) for pin in header_pins(channel).values()})
    connectors = {"Node": _connector("Pico 2 W or Pico W", pins, [_HEADER[p - 1] for p in pins])}
    cables, connections = {}, []
    for channel, name in enumerate(names):
        board, cable = f"HX711 {channel}", f"Cable {channel}"
        connectors[board] = _connector(name, _CABLE)
        cables[cable] = _cable(_CABLE.values())
        at_node = [header_pins(channel)[terminal] for terminal in _CABLE]
        connections.append([{"Node": at_node}, {cable: f"1-{len(_CABLE)}"}, {board: list(_CABLE)}])
    return {
        "options": _OPTIONS,
        "connectors": connectors,
        "cables": cables,
        "connections": connections,
    }


def converter() -> Harness:
    """One board's cell, and the two links that the board may need."""
    supplies = {"VDD": "3.3 V logic", "GND": "ground", "VCC": "5 V analogue"}
    terminals = ["RATE", *_BRIDGE]
    bridge = ["Excitation +", "Excitation -", "Signal -", "Signal +"]
    return {
        "options": _OPTIONS,
        "connectors": {
            "Supplies": _connector("on the HX711 board", supplies, list(supplies.values()))
            | {"notes": "Never join VCC to VDD."},
            "HX711": _connector("the same board", terminals),
            "Cell": _connector("1 kg bar", bridge),
        },
        "cables": {
            "RATE link": _cable([_CABLE["VDD"]])
            | {"notes": "80 samples a second. First cut\nRATE (chip pin 15) from ground."},
            "Ground fix": _cable([_CABLE["GND"]])
            | {"notes": "Only if E- to GND\nmeasures over 1 ohm."},
            "Cell lead": _cable(_BRIDGE.values()),
        },
        "connections": [
            [{"Supplies": "VDD"}, {"RATE link": 1}, {"HX711": "RATE"}],
            [{"Supplies": "GND"}, {"Ground fix": 1}, {"HX711": "E-"}],
            [{"HX711": list(_BRIDGE)}, {"Cell lead": f"1-{len(_BRIDGE)}"}, {"Cell": bridge}],
        ],
    }


def source(harness: Harness) -> bytes:
    return json.dumps(harness, indent=1).encode()  # JSON is also YAML, which WireViz reads


def diagram(harness: Harness) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "harness.yml")
        path.write_bytes(source(harness))
        command = [sys.executable, "-m", "wireviz.wv_cli", "--format", "s", str(path)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return path.with_suffix(".svg").read_bytes()
