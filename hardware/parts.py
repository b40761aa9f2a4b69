"""The parts list. Prices are estimates in US dollars, without tax or postage."""

import csv
import io
from typing import NamedTuple

from hardware import bought, layout, protoboard
from hardware.load_cell import USUAL_CELL, LoadCell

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
    number: str = ""  # a maker's or seller's own, only where published sources agree on it


def _each_cell(name: str, specification: str, price: float, count: int = 1, **more: str) -> Part:
    return Part(name, specification, price, 0, count * PADS, count * len(layout.STATIONS), **more)


def _size(*sides_mm: float) -> str:
    return " x ".join(f"{side:g}" for side in sides_mm) + " mm"


def _for_cell(cell: LoadCell) -> list[Part]:
    holes = " and ".join(sorted({f"{along:g}" for along, _ in cell.holes_mm}, key=float))
    size = _size(cell.length_mm, cell.width_mm, cell.height_mm)
    count = len(cell.holes)
    parts = [
        _each_cell(
            "Load cell",
            f"1 kg bar, 1 mV/V, four wires, {size}, holes {holes} mm from each end. Not 5 kg. "
            "Measure it before you print",
            4,
            number="Adafruit 4540 (size and holes unconfirmed)" if cell == USUAL_CELL else "",
        )
    ]
    for end, thread in (("fixed", cell.fixed_screw), ("live", cell.live_screw)):
        screw = f"M{thread} x {cell.screw_length_mm}, socket cap"
        parts.append(_each_cell(f"Screw, {end} end", screw, 0.1, count))
        if cell.nuts:
            parts.append(_each_cell(f"Nut, {end} end", f"M{thread}", 0.05, count))
    return parts


_CORNERS = len(layout.CORNERS)
_PRINT = "PLA or PETG, 0.2 mm layers, 4 walls, 40% infill, no supports"
_BASE = (high - low for low, high in (layout.BASE_X_MM, layout.BASE_Y_MM))

_FOR_THE_NODE = (
    Part(
        "Raspberry Pi Pico 2 W",
        "With headers. Or a Pico W",
        8,
        1,
        1,
        1,
        number="Raspberry Pi SC1634",
    ),
    Part("USB cable", "Micro-B, with data lines, 2 m", 4, 1, 1, 1),
    Part("USB power supply", "5 V, 1 A. Not needed if the node stays on the computer", 8, 1, 1, 1),
    Part(
        "Pixels d6",
        "With its charger. Four route dice and one Arcade die. May be out of stock",
        40,
        dice=5,
    ),
    Part("Sticker paper", "Matt white vinyl, A4 or Letter", 1, dice=2, file="stickers.svg"),
)
_FOR_ANY_CELL = (
    _each_cell(
        "HX711 board",
        "Separate analogue (VCC) and logic (VDD) supplies and a RATE jumper",
        10,
        number="SparkFun SEN-13879",
    ),
    _each_cell("Cable", "1 m, five cores, 26-28 AWG", 1),
    _each_cell("Cable socket", "Five ways, 2.54 mm", 0.2),
    Part(
        "Prototyping board",
        f"{_size(*layout.NODE_SIZE_MM)}, separate pads, at least {protoboard.COLUMNS} x "
        f"{protoboard.ROWS} holes at 2.54 mm",
        1,
        pads=1,
        plate=1,
    ),
    Part("Socket strip", "20 ways, 2.54 mm, for the Pico", 0.5, 0, 2, 2),
    Part("Pin strip", "40 ways, 2.54 mm, to snap", 0.5, 0, 1, 1),
    Part("Link wire", "Solid, 24 AWG, 1 m, insulated; strip it for the bare links", 0.5, 0, 1, 1),
    Part("Standoff", "Self-adhesive, for the prototyping board", 0.1, 0, 4, 4),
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
    Part("Foot", "Hard rubber, self-adhesive, 25 mm across", 0.5, 0, 4, len(layout.FEET_MM)),
    Part("Glue", "PVA for the foam, epoxy for the steel", 5, plate=1),
)
_OPTIONAL = (
    Part("Buzzer", "Optional. A passive piezo for 4 kHz", 1, number="TDK PS1240P02BT"),
    Part("Resistor", "Optional. 330 ohms, in series with the buzzer", 0.05),
    Part("Button", "Optional. Any push-to-make switch, on 1 m of lead", 2),
    Part(
        "ESP32-S3 board",
        "Only for GoDice: two, in place of the Pico",
        15,
        number="Espressif ESP32-S3-DevKitC-1",
    ),
)


def parts_list(cell: LoadCell) -> list[Part]:
    return [*_FOR_THE_NODE, *_for_cell(cell), *_FOR_ANY_CELL, *_OPTIONAL]


def total_usd(build: str, cell: LoadCell = USUAL_CELL) -> float:
    return sum(float(part.price_usd * getattr(part, build)) for part in parts_list(cell))


def parts_csv(cell: LoadCell) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    quantities = [f"quantity_{build}" for build in BUILDS]
    rows.writerow(
        [
            "part",
            "specification",
            "estimated_usd_each",
            *quantities,
            "status",
            "file",
            "part_number",
        ]
    )
    for name, specification, price, *counts, file, number in parts_list(cell):
        status = "designed" if file else "bought"
        rows.writerow([name, specification, f"{price:.2f}", *counts, status, file, number])
    totals = [f"{total_usd(build, cell):.2f}" for build in BUILDS]
    rows.writerow(["Estimated total", "US dollars for each build", "", *totals, "", "", ""])
    return text.getvalue().encode()
