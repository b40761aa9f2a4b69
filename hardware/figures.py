"""The pictures of the assembly guide, made from the same solids as the STL files."""

from manifold3d import Manifold

from hardware import bought, layout, printed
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
    screws = bought.fixed_screws() + bought.live_screws() + bought.stop_screws()
    return (
        Body(printed.mount(), _MOUNT),
        Body(bought.cell(), _ALUMINIUM),
        Body(top, _TOP),
        Body(screws, _STEEL),
    )


def _exploded_cell() -> Scene:
    bodies = (
        _body(bought.fixed_screws(), _STEEL, -32),
        _body(printed.mount(), _MOUNT),
        _body(bought.cell(), _ALUMINIUM, 22),
        _body(printed.saddle(), _TOP, 42),
        _body(bought.live_screws(), _STEEL, 70),
        _body(bought.stop_screws(), _STEEL, 64),
        _body(bought.dome(), _RUBBER, 74),
    )
    labels = (
        Label("Two M3 x 16, from below", (-20, -4, -20), (-110, 0)),
        Label("Mount", (-30, -12, 4), (-70, 0)),
        Label("Stop towers", (5, 13, 10), (190, 0)),
        Label("Fixed end, with the lead", (-22, -6, 35), (-100, 0)),
        Label("Live end", (23.5, 0, 35), (110, 0)),
        Label("Saddle", (25, 0, 63), (100, 0)),
        Label("Two M3 x 16", (21, 3, 86), (110, 0)),
        Label("Two M3 x 10 stop screws", (0, -14, 85), (-130, 0)),
        Label("Rubber dome", (-2, -2, 103), (-130, 0)),
    )
    return Scene(bodies, labels, size_px=(900, 720))


def _corner() -> Scene:
    labels = (
        Label("The plate rests here", (0, 0, 31), (-120, -25)),
        Label("Stop screw", (0, -13, 26), (-230, -25)),
        Label("Stop gap", (1.5, -14.5, 15.2), (60, 150)),
        Label("Nothing touches\nthe live end from below", (22, -6, 10.5), (130, -70)),
    )
    bodies = (*_mounted(printed.saddle()), Body(bought.dome(), _RUBBER))
    return Scene(bodies, labels, (900, 440), (200, 50), turn_degrees=14, tilt_degrees=12)


def _reference() -> Scene:
    bars = Body(bought.steel_bars().translate((-26, 0, 0)), _STEEL)
    labels = (
        Label("Two steel bars,\nglued fully home", (-40, -42, 14), (130, 30)),
        Label("Reference holder", (14, -32, 26), (120, -60)),
        Label("Mount", (-33, 8, 4), (-160, 70)),
    )
    bodies = (*_mounted(printed.reference_holder()), bars)
    return Scene(bodies, labels, (900, 460), turn_degrees=-58, tilt_degrees=30)


def _pad() -> Scene:
    discs = (Body(rod(0, 0, (26 + 9 * n, 35 + 9 * n), 20, sides=48), _FOAM) for n in range(2))
    labels = (
        Label("A column", (8, -6, 38), (150, -20)),
        Label("Column pad", (-12, -9, 26), (-120, -40)),
    )
    return Scene((*_mounted(printed.column_pad()), *discs), labels, (900, 420))


def _on_station(solid: Manifold, station: layout.Station) -> Manifold:
    return solid.rotate((0, 0, station.turn_degrees)).translate((*station.at_mm, 0))


def _board(at: tuple[float, float], size: tuple[float, float]) -> Manifold:
    return box(around(size[0], at[0]), around(size[1], at[1]), (0, 6))


def _rig() -> Scene:
    lift_mm = 400
    edges, outer = around(layout.PLATE_MM), around(layout.PLATE_MM + 2 * layout.RIM_THICKNESS_MM)
    top = layout.PLATE_THICKNESS_MM
    rim = box(outer, outer, (0, layout.RIM_HEIGHT_MM)) - box(edges, edges, (-1, 100))
    boards = [_board(s.converter_mm, layout.CONVERTER_SIZE_MM) for s in layout.STATIONS]
    bodies = (
        Body(box(layout.BASE_X_MM, layout.BASE_Y_MM, (-layout.BASE_THICKNESS_MM, 0)), _PLYWOOD),
        Body(union(_on_station(printed.mount(), s) for s in layout.STATIONS), _MOUNT),
        Body(union(_on_station(bought.cell(), s) for s in layout.STATIONS), _ALUMINIUM),
        Body(union(_on_station(printed.saddle(), s) for s in layout.CORNERS), _TOP),
        Body(union(_on_station(bought.dome(), s) for s in layout.CORNERS), _RUBBER),
        Body(_on_station(printed.reference_holder(), layout.REFERENCE), _TOP),
        Body(union([*boards, _board(layout.NODE_MM, layout.NODE_SIZE_MM)]), _CIRCUIT),
        _body(box(edges, edges, (0, top)), _FOAM, lift_mm),
        _body(rim, _ALUMINIUM, lift_mm),
        _body(union(rod(x, y, (top, top + 0.2), 28) for x, y in layout.SPOTS_MM), _MOUNT, lift_mm),
    )
    north_east, north_west, south_west, south_east = (s.at_mm for s in layout.CORNERS)
    labels = (
        Label("Plate, with nine\ncalibration spots", (-240, 90, lift_mm + top), (-150, -30)),
        Label("Rim", (305, 100, lift_mm + 16), (80, 30)),
        Label("Node", (layout.NODE_MM[0] + 30, layout.NODE_MM[1], 6), (225, -10)),
        Label("Cell 0", (north_east[0] + 34, north_east[1], 4), (85, 10)),
        Label("Cell 1", (north_west[0] - 34, north_west[1], 4), (-150, 0)),
        Label("Cell 2", (south_west[0] - 34, south_west[1], 4), (-60, -20)),
        Label("Cell 3", (south_east[0] + 34, south_east[1], 4), (110, 20)),
        Label("Cell 4, the reference", (20, -32, 20), (290, 45)),
        Label("HX711", (*layout.CORNERS[2].converter_mm, 6), (-40, 75)),
    )
    return Scene(bodies, labels, (1000, 720), (170, 20), turn_degrees=16, tilt_degrees=27)


def _print_bed() -> Scene:
    parts = printed.ready_to_print()
    places = dict(zip(parts, (0, 66, 124, 190), strict=True))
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
    }
