"""The Pico and its headers on a prototyping board. Holes count from 1, from the top left."""

from itertools import pairwise
from typing import NamedTuple

from hardware import wiring

Hole = tuple[int, int]  # column, row

COLUMNS, ROWS = 24, 18
_FIRST_COLUMN, _TOP_ROW, _BOTTOM_ROW = 2, 6, 13
_ORDER = ("VCC", "VDD", "GND", "DAT", "CLK")
_PITCH_PX, _LEFT_PX, _TOP_PX = 36, 30, 96
_COLOURS = {
    "VCC": "#d22f2f",
    "VDD": "#e8830c",
    "GND": "#26282c",
    "DAT": "#b89b00",
    "CLK": "#2563c9",
    "BUTTON": "#2e8b57",
    "BUZZER": "#8a4fbf",
}


class Wire(NamedTuple):
    """A bare wire joins every hole that it passes; an insulated one only its ends."""

    net: str
    path: tuple[Hole, ...]
    insulated: bool = False
    by_way_of: tuple[tuple[float, float], ...] = ()  # to keep an insulated one clear of pins


def pico_hole(pin: int) -> Hole:
    """Seen from above, with the USB socket on the left."""
    if pin <= 20:
        return _FIRST_COLUMN + pin - 1, _BOTTOM_ROW
    return _FIRST_COLUMN + 40 - pin, _TOP_ROW


def _beside(pin: int, columns: int = 0) -> Hole:
    column, row = pico_hole(pin)
    return column + columns, row + (2 if row == _BOTTOM_ROW else -2)


def headers() -> dict[str, dict[str, Hole]]:
    """Every converter's has the same order, so that all five cables are alike."""
    found = {}
    for channel in range(len(wiring.CELL_PINS)):
        ground = wiring.header_pins(channel)["GND"]
        found[f"Channel {channel}"] = {
            name: _beside(ground, n - 2) for n, name in enumerate(_ORDER)
        }
    found["Extras"] = {name: _beside(pin) for name, pin in wiring.panel_pins().items()}
    return found


def wires() -> list[Wire]:
    supply = wiring.header_pins(0)
    vcc, vdd = pico_hole(supply["VCC"]), pico_hole(supply["VDD"])
    *south, north, extras = headers().values()
    laid = [
        Wire("VCC", (vcc, (vcc[0], 2), (north["VCC"][0], 2))),
        Wire("VCC", (vcc, (1, vcc[1]), (1, 17), (south[-1]["VCC"][0], 17))),
        Wire("VDD", (vdd, (vdd[0], 3), (north["VDD"][0], 3), north["VDD"])),
        Wire("VDD", ((south[0]["VDD"][0], 16), (south[-1]["VDD"][0], 16))),
        Wire("VDD", (vdd, south[1]["VDD"]), insulated=True, by_way_of=((7.5, 7.5), (7.5, 14))),
        Wire("VCC", ((north["VCC"][0], 2), north["VCC"]), insulated=True),
    ]
    for header in south:
        laid.append(Wire("VDD", (header["VDD"], (header["VDD"][0], 16))))
        laid.append(Wire("VCC", (header["VCC"], (header["VCC"][0], 17)), insulated=True))
    pins = [*map(wiring.header_pins, range(len(south) + 1)), wiring.panel_pins()]
    for header, pin_of in zip((*south, north, extras), pins, strict=True):
        for name in (name for name in header if name not in ("VCC", "VDD")):
            ends = pico_hole(pin_of[name]), header[name]
            laid.append(Wire(name, ends, insulated=ends[0][0] != ends[1][0]))
    return laid


def holes_joined(wire: Wire) -> list[Hole]:
    if wire.insulated:
        return [wire.path[0], wire.path[-1]]
    return [
        (column, row)
        for (left, top), (right, bottom) in map(sorted, pairwise(wire.path))
        for column in range(left, right + 1)
        for row in range(top, bottom + 1)
    ]


def _px(column: float, row: float) -> tuple[float, float]:
    return _LEFT_PX + column * _PITCH_PX, _TOP_PX + row * _PITCH_PX


def _frame(first: tuple[float, float], last: tuple[float, float], style: str) -> str:
    (left, top), (right, bottom) = _px(*first), _px(*last)
    size = f'width="{right - left:g}" height="{bottom - top:g}"'
    return f'<rect x="{left:g}" y="{top:g}" {size} rx="6" {style}/>'


def _text(at: tuple[float, float], text: str, size: int = 14, style: str = "") -> str:
    x, y = _px(*at)
    return f'<text x="{x:g}" y="{y + size / 3:.1f}" font-size="{size}" {style}>{text}</text>'


def _dot(hole: Hole, radius: int, colour: str) -> str:
    x, y = _px(*hole)
    return f'<circle cx="{x:g}" cy="{y:g}" r="{radius}" fill="{colour}"/>'


def _line(wire: Wire) -> str:
    bends = (wire.path[0], *wire.by_way_of, *wire.path[1:])
    points = " ".join(f"{x:g},{y:g}" for x, y in (_px(*bend) for bend in bends))
    line = f'<polyline points="{points}" fill="none" stroke-linejoin="round" stroke-linecap="round"'
    colour = _COLOURS[wire.net]
    sleeve = f'{line} stroke="#fff" stroke-width="15"/>{line} stroke="{colour}" stroke-width="11"/>'
    ends = "".join(_dot(hole, 7, colour) for hole in (wire.path[0], wire.path[-1]))
    return (sleeve if wire.insulated else f'{line} stroke="{colour}" stroke-width="3"/>') + ends


def _header(name: str, holes: dict[str, Hole]) -> list[str]:
    (left, row), (right, _) = min(holes.values()), max(holes.values())
    edge, outwards = (ROWS + 0.6, 1) if row > _BOTTOM_ROW else (0.4, -1)
    return [
        _frame((left - 0.42, row - 0.4), (right + 0.42, row + 0.4), 'fill="none" stroke="#26282c"'),
        _text(((left + right) / 2, edge + 1.25 * outwards), name, 16, 'font-weight="bold"'),
        *(
            _text((column, edge + 0.5 * outwards), terminal[:3], 13, f'fill="{_COLOURS[terminal]}"')
            for terminal, (column, _) in holes.items()
        ),
    ]


def drawing() -> bytes:
    width, height = _px(COLUMNS + 1.5, ROWS + 4.6)
    pins = range(1, 41)
    shapes = [
        '<rect width="100%" height="100%" fill="#fff"/>',
        _frame((0.4, 0.4), (COLUMNS + 0.6, ROWS + 0.6), 'fill="#f6ecd6" stroke="#b9a678"'),
        *(_dot((c + 1, r + 1), 3, "#cdbb90") for c in range(COLUMNS) for r in range(ROWS)),
        _frame((1.5, _TOP_ROW - 0.6), (21.5, _BOTTOM_ROW + 0.6), 'fill="#cfe8d6" stroke="#2e8b57"'),
        _frame((1.2, 8), (3.2, 11), 'fill="#d5d8dc" stroke="#777"'),
        *(_dot(pico_hole(pin), 5, "#7fa88c") for pin in pins),
        *map(_line, sorted(wires(), key=lambda wire: wire.insulated)),
        *(_text((pico_hole(pin)[0], 12.3 if pin <= 20 else 6.7), str(pin), 12) for pin in pins),
        _text((2.2, 9.5), "USB"),
        _text((13, 9.5), "Pico, on two 20-way sockets", 18),
        _text((20.2, 9.5), "Antenna"),
        *(shape for name, holes in headers().items() for shape in _header(name, holes)),
        _text(
            (12.5, ROWS + 3),
            "Seen from above. Every wire runs underneath, where left and right swap.",
            16,
        ),
        _text(
            (12.5, ROWS + 3.8),
            "Thin: bare wire. Thick: insulated, and soldered only at its ends.",
            16,
        ),
    ]
    start = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" '
        f'width="{width:g}" font-family="sans-serif" text-anchor="middle" fill="#26282c">'
    )
    return "\n".join([start, *shapes, "</svg>\n"]).encode()
