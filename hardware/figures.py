"""The pictures of the assembly guide, made from the same solids as the STL files."""

from itertools import pairwise

from manifold3d import Manifold

from hardware import bought, layout, printed
from hardware.load_cell import USUAL_CELL as _CELL
from hardware.render import Body, Label, Scene
from hardware.solids import around, box, rod, union

_MOUNT = (96, 150, 210)
_TOP = (245, 170, 70)
_ALUMINIUM = (222, 226, 230)
_STEEL = (150, 156, 166)
_RUBBER = (80, 84, 92)
_PLYWOOD = (232, 208, 166)
_FOAM = (250, 250, 246)
_CIRCUIT = (80, 170, 110)


def _body(solid: Manifold, colour: tuple[int, int, int], raised_mm: float = 0) -> Body:
    return Body(solid.translate((0, 0, raised_mm)), colour)


def _mounted(top: Manifold) -> tuple[Body, ...]:
    screws = bought.fixed_screws(_CELL) + bought.live_screws(_CELL) + bought.stop_screws(_CELL)
    return (
        Body(printed.mount(_CELL), _MOUNT),
        Body(bought.bar(_CELL), _ALUMINIUM),
        Body(top, _TOP),
        Body(screws, _STEEL),
    )


def _exploded_cell() -> Scene:
    bodies = (
        _body(bought.fixed_screws(_CELL), _STEEL, -38),
        _body(printed.mount(_CELL), _MOUNT),
        _body(bought.bar(_CELL), _ALUMINIUM, 32),
        _body(printed.saddle(_CELL), _TOP, 54),
        _body(bought.live_screws(_CELL), _STEEL, 84),
        _body(bought.stop_screws(_CELL), _STEEL, 76),
        _body(bought.dome(_CELL), _RUBBER, 88),
    )
    fixed, live = (
        f"Two M{m} x {_CELL.screw_length_mm}" for m in (_CELL.fixed_screw, _CELL.live_screw)
    )
    labels = (
        Label(f"{fixed}, from below", (-35, -2, -26), (-90, 0)),
        Label("Mount", (-46, -12, 4), (-70, 0)),
        Label("Stop towers", (5, 13, 14), (210, -10)),
        Label("Fixed end, with the lead", (-37, -6, 50), (-80, 0)),
        Label("Live end", (40, 0, 50), (100, 0)),
        Label("Saddle", (41.5, 0, 84), (100, 0)),
        Label(live, (36, 0, 108), (110, 0)),
        Label("Two M3 x 10 stop screws", (0, -14, 107), (-130, 0)),
        Label("Rubber dome", (-2, -2, 127), (-130, 0)),
    )
    return Scene(bodies, labels, size_px=(900, 720))


def _corner() -> Scene:
    deck = _CELL.deck_mm
    labels = (
        Label("The plate rests here", (0, 0, deck + 5), (-120, -25)),
        Label("Stop screw", (0, -13, deck), (-230, -5)),
        Label("Stop gap", (1.5, -14.5, deck - 10.8), (60, 170)),
        Label("Nothing touches\nthe live end from below", (38, -6, _CELL.underside_mm), (80, -90)),
    )
    bodies = (*_mounted(printed.saddle(_CELL)), Body(bought.dome(_CELL), _RUBBER))
    return Scene(bodies, labels, (900, 440), (200, 50), turn_degrees=14, tilt_degrees=12)


def _reference() -> Scene:
    x, z = bought.steel_centre_mm(_CELL)
    bars = Body(bought.steel_bars(_CELL).translate((-26, 0, 0)), _STEEL)
    labels = (
        Label("Two steel bars,\nglued fully home", (x - 40, -42, z), (130, 50)),
        Label("Reference holder", (28, -32, _CELL.deck_mm), (120, -40)),
        Label("Mount", (-50, 10, 4), (-130, 30)),
    )
    bodies = (*_mounted(printed.reference_holder(_CELL)), bars)
    return Scene(bodies, labels, (900, 460), turn_degrees=-58, tilt_degrees=30)


def _column(x: float, y: float, z: float, discs: int) -> list[Manifold]:
    return [rod(x, y, (z + 9 * n, z + 9 * n + 9), 20, sides=48) for n in range(discs)]


def _pad() -> Scene:
    deck = _CELL.deck_mm
    labels = (
        Label("A column", (8, -6, deck + 12), (150, -20)),
        Label("Column pad", (-12, -9, deck), (-120, -40)),
    )
    discs = (Body(disc, _FOAM) for disc in _column(0, 0, deck, 2))
    return Scene((*_mounted(printed.column_pad(_CELL)), *discs), labels, (900, 420))


def _on_station(solid: Manifold, station: layout.Station) -> Manifold:
    return solid.rotate((0, 0, station.turn_degrees)).translate((*station.at_mm, 0))


def _board(at: tuple[float, float], size: tuple[float, float]) -> Manifold:
    return box(around(size[0], at[0]), around(size[1], at[1]), (0, 6))


def _rig_bodies(lift_mm: float) -> tuple[Body, ...]:
    edges, outer = around(layout.PLATE_MM), around(layout.PLATE_MM + 2 * layout.RIM_THICKNESS_MM)
    top = layout.PLATE_THICKNESS_MM
    rim = box(outer, outer, (0, layout.RIM_HEIGHT_MM)) - box(edges, edges, (-1, 100))
    boards = [_board(s.converter_mm, layout.CONVERTER_SIZE_MM) for s in layout.STATIONS]
    underside = -layout.BASE_THICKNESS_MM
    return (
        Body(union(rod(x, y, (underside - 10, underside), 25) for x, y in layout.FEET_MM), _RUBBER),
        Body(box(layout.BASE_X_MM, layout.BASE_Y_MM, (underside, 0)), _PLYWOOD),
        Body(union(_on_station(printed.mount(_CELL), s) for s in layout.STATIONS), _MOUNT),
        Body(union(_on_station(bought.bar(_CELL), s) for s in layout.STATIONS), _ALUMINIUM),
        Body(union(_on_station(printed.saddle(_CELL), s) for s in layout.CORNERS), _TOP),
        Body(union(_on_station(bought.dome(_CELL), s) for s in layout.CORNERS), _RUBBER),
        Body(_on_station(printed.reference_holder(_CELL), layout.REFERENCE), _TOP),
        Body(union([*boards, _board(layout.NODE_MM, layout.NODE_SIZE_MM)]), _CIRCUIT),
        _body(box(edges, edges, (0, top)), _FOAM, lift_mm),
        _body(rim, _ALUMINIUM, lift_mm),
        _body(union(rod(x, y, (top, top + 0.2), 28) for x, y in layout.SPOTS_MM), _MOUNT, lift_mm),
    )


def _rig() -> Scene:
    lift_mm, top = 400, layout.PLATE_THICKNESS_MM
    bodies = _rig_bodies(lift_mm)
    north_east, north_west, south_west, south_east = (s.at_mm for s in layout.CORNERS)
    labels = (
        Label("Plate, with nine\ncalibration spots", (-240, 90, lift_mm + top), (-150, -30)),
        Label("Rim", (305, 100, lift_mm + 16), (80, 30)),
        Label("Node", (layout.NODE_MM[0] + 30, layout.NODE_MM[1], 6), (225, -10)),
        Label("Cell 0", (north_east[0] + 34, north_east[1], 4), (85, 10)),
        Label("Cell 1", (north_west[0] - 34, north_west[1], 4), (-150, 0)),
        Label("Cell 2", (south_west[0] - 34, south_west[1], 4), (-60, -20)),
        Label("Cell 3", (south_east[0] + 34, south_east[1], 4), (110, 20)),
        Label("Cell 4, the reference", (30, -32, 30), (290, 45)),
        Label("HX711", (*layout.CORNERS[2].converter_mm, 6), (-40, 75)),
    )
    return Scene(bodies, labels, (1000, 720), (170, 20), turn_degrees=16, tilt_degrees=27)


def _whole() -> Scene:
    top, table = layout.PLATE_UNDERSIDE_MM + layout.PLATE_THICKNESS_MM, -22.0
    columns = ((-150, -90, 1), (-20, -90, 2), (-20, 60, 3), (110, 60, 2))
    ends = [box(around(11, x), around(11, y), around(3, top + 9 * n + 1.5)) for x, y, n in columns]
    roads = [(start + end).hull() for start, end in pairwise(ends)]
    dice = ((430, -230), (470, -190), (500, -250), (455, -290), (530, -205))
    bodies = (
        *_rig_bodies(layout.PLATE_UNDERSIDE_MM),
        Body(union(disc for x, y, n in columns for disc in _column(x, y, top, n)), _STEEL),
        Body(union(roads), _TOP),
        Body(
            union(box(around(20, x), around(20, y), (table, table + 20)) for x, y in dice), _MOUNT
        ),
        Body(box((420, 730), (60, 280), (table, table + 14)), _STEEL),
        Body(box((420, 730), (280, 288), (table, table + 210)), _STEEL),
        Body(box((432, 718), (278, 280), (table + 26, table + 198)), _MOUNT),
        Body(box((610, 680), (-250, -105), (table, table + 8)), _RUBBER),
    )
    labels = (
        Label("The plate, on four load cells", (-230, 150, top), (0, -110)),
        Label("The node, behind the plate", (0, 305, top + 12), (30, -90)),
        Label("Tokyo Highway's own pieces", (-150, -90, top + 9), (0, 190)),
        Label("The base", (100, -320, -6), (0, 60)),
        Label("Electronic dice", (455, -300, table + 10), (0, 60)),
        Label("A phone for\neach player", (660, -200, table + 8), (50, 0)),
        Label("Any computer, as host and screen", (575, 278, table + 150), (0, -80)),
    )
    return Scene(bodies, labels, (1200, 620), (110, 70), turn_degrees=14, tilt_degrees=30)


def _print_bed() -> Scene:
    parts = printed.ready_to_print(_CELL)
    places = dict(zip(parts, (0, 76, 150, 210), strict=True))
    bodies = tuple(
        Body(solid.translate((places[name], 0, 0)), _MOUNT if name == "cell-mount" else _TOP)
        for name, solid in parts.items()
    )
    labels = tuple(
        Label(name, (places[name] + 12 * (name == "reference-holder"), y, 2), (0, drop))
        for name, y, drop in zip(parts, (-17, -17, -17, -43), (55, 55, 55, 20), strict=True)
    )
    return Scene(bodies, labels, (900, 440), (40, 55), turn_degrees=-12, tilt_degrees=38)


def scenes() -> dict[str, Scene]:
    return {
        "printed-parts": _print_bed(),
        "cell-exploded": _exploded_cell(),
        "cell-assembled": _corner(),
        "reference": _reference(),
        "pad": _pad(),
        "rig": _rig(),
        "whole": _whole(),
    }
