"""The parts list. Prices are estimates in US dollars, without tax or postage."""

import csv
import io
from typing import NamedTuple

from hardware import bought, layout

BUILDS = ("dice", "pads", "plate")
PADS = 4


class Part(NamedTuple):
    name: str
    specification: str
    price_usd: float
    dice: int = 0
    pads: int = 0
    plate: int = 0
    file: str = ""  # under generated/, for a part that the maker makes


def _each_cell(name: str, specification: str, price: float, count: int = 1, file: str = "") -> Part:
    return Part(name, specification, price, 0, count * PADS, count * len(layout.STATIONS), file)


def _size(*sides_mm: float) -> str:
    return " x ".join(f"{side:g}" for side in sides_mm) + " mm"


_CORNERS = len(layout.CORNERS)
_PRINT = "PLA or PETG, 0.2 mm layers, 4 walls, 40% infill, no supports"
_BASE = (high - low for low, high in (layout.BASE_X_MM, layout.BASE_Y_MM))

PARTS = (
    Part("Raspberry Pi Pico 2 W", "Or Pico W. With headers if it will carry cells", 8, 1, 1, 1),
    Part("USB cable", "Micro-B, with data lines, 2 m", 4, 1, 1, 1),
    Part("USB power supply", "5 V, 1 A. Not needed if the node stays on the computer", 8, 1, 1, 1),
    Part("Pixels d6", "With its charger. Four route dice and one Arcade die", 40, dice=5),
    Part("Sticker paper", "Matt white vinyl, A4 or Letter", 1, dice=2, file="stickers.svg"),
    _each_cell(
        "Load cell",
        f"1 kg bar, 1 mV/V, four wires, TAL221 pattern: {_size(47, 12, 6)}, "
        f"holes {_size(2 * bought.HOLE_X_MM, 2 * bought.HOLE_Y_MM)} apart. Not a 5 kg kit cell",
        10,
    ),
    _each_cell(
        "HX711 board",
        "Separate analogue (VCC) and logic (VDD) supplies and a RATE jumper, as on SparkFun's",
        10,
    ),
    _each_cell("Cable", "1 m, five cores, 26-28 AWG", 1),
    Part("Prototyping board", f"About {_size(*layout.NODE_SIZE_MM)}, with sockets", 3, 0, 1, 1),
    _each_cell("Cell screw", f"M3 x {bought.SCREW_LENGTH_MM:g}, socket cap", 0.1, 4),
    _each_cell("Nut", "M3, for each of the cell's holes that has no thread", 0.05, 4),
    _each_cell("Stop screw", f"M3 x {bought.STOP_LENGTH_MM:g} set screw, flat point", 0.15, 2),
    _each_cell("Wood screw", "3.5 x 12 mm, pan head", 0.05, 2),
    _each_cell("Mounting tape", "Double-sided foam, for a converter board", 0.2),
    _each_cell("Cell mount", _PRINT, 0.4, file="print/cell-mount.stl"),
    Part("Saddle", _PRINT, 0.15, plate=_CORNERS, file="print/saddle.stl"),
    Part("Reference holder", _PRINT, 0.8, plate=1, file="print/reference-holder.stl"),
    Part("Column pad", _PRINT, 0.2, pads=PADS, file="print/column-pad.stl"),
    Part("Pad board", f"Plywood offcut, about {_size(300, 300, 12)}", 3, pads=1),
    Part(
        "Steel bar",
        f"Mild steel, {_size(bought.BAR_SIDE_MM, bought.BAR_SIDE_MM, bought.BAR_LENGTH_MM)}",
        2,
        plate=2,
    ),
    Part(
        "Rubber dome",
        f"Self-adhesive, {bought.DOME_DIAMETER_MM:g} mm across, {bought.DOME_HEIGHT_MM:g} mm high",
        0.2,
        plate=_CORNERS,
    ),
    Part(
        "Plate",
        "Foam core or paper honeycomb, about 450 g, "
        + _size(layout.PLATE_MM, layout.PLATE_MM, layout.PLATE_THICKNESS_MM),
        12,
        plate=1,
        file="cut/plate.dxf",
    ),
    Part(
        "Rim strip",
        f"Foam board, {_size(layout.RIM_LENGTH_MM, layout.RIM_HEIGHT_MM, layout.RIM_THICKNESS_MM)}",
        0.75,
        plate=4,
        file="cut/rim.dxf",
    ),
    Part(
        "Bearing square",
        f"Hard plastic sheet, {_size(layout.BEARING_MM[0], *layout.BEARING_MM)}",
        0.1,
        plate=_CORNERS,
    ),
    Part(
        "Base",
        f"Plywood, {_size(*_BASE, layout.BASE_THICKNESS_MM)}",
        15,
        plate=1,
        file="cut/base.dxf",
    ),
    Part("Foot", "Hard rubber, self-adhesive, 25 mm across", 0.5, 0, 3, len(layout.FEET_MM)),
    Part("Glue", "PVA for the foam, epoxy for the steel", 5, plate=1),
)


def total_usd(build: str) -> float:
    return sum(float(part.price_usd * getattr(part, build)) for part in PARTS)


def parts_csv() -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    quantities = [f"quantity_{build}" for build in BUILDS]
    rows.writerow(["part", "specification", "estimated_usd_each", *quantities, "status", "file"])
    for name, specification, price, *counts, file in PARTS:
        status = "designed" if file else "bought"
        rows.writerow([name, specification, f"{price:.2f}", *counts, status, file])
    totals = [f"{total_usd(build):.2f}" for build in BUILDS]
    rows.writerow(["Estimated total", "US dollars for each build", "", *totals, "", ""])
    return text.getvalue().encode()
