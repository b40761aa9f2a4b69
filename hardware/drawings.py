"""The flat parts as DXF, in millimetres. Only the CUT layer is to be cut."""

import io
from itertools import pairwise

import ezdxf
from ezdxf.addons.drawing import config, svg
from ezdxf.addons.drawing.frontend import Frontend
from ezdxf.addons.drawing.layout import Margins, Page, Settings
from ezdxf.addons.drawing.properties import RenderContext
from ezdxf.document import Drawing
from ezdxf.enums import TextEntityAlignment
from ezdxf.units import MM

from hardware import layout, printed
from hardware.solids import Span, around
from trestle.sensing.observation import Point

# Without this, every file carries the time and a random id.
ezdxf.options.write_fixed_meta_data_for_testing = True  # type: ignore[attr-defined]

_LAYER_COLOURS = {"CUT": 7, "DRILL": 1, "MARK": 5, "UNDERSIDE": 94, "NOTE": 251}
_TEXT_MM = 9
_PILOT_HOLE_MM = 2.5
_SPOT_MM = 28


class _Sheet:
    def __init__(self) -> None:
        self.drawing = ezdxf.new("R2000", units=MM)  # type: ignore[attr-defined]
        self._space = self.drawing.modelspace()
        for name, colour in _LAYER_COLOURS.items():
            self.drawing.layers.add(name, color=colour)
        style = {"dimtxt": _TEXT_MM, "dimasz": 6, "dimgap": 3, "dimexo": 4, "dimexe": 3}
        self.drawing.dimstyles.new("MM", dxfattribs={**style, "dimtad": 1, "dimdec": 0})

    def rectangle(self, layer: str, x: Span, y: Span) -> None:
        corners = [(x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1])]
        self._space.add_lwpolyline(corners, close=True, dxfattribs={"layer": layer})

    def footprint(self, layer: str, at: Point, size: Point) -> None:
        self.rectangle(layer, around(size[0], at[0]), around(size[1], at[1]))

    def circle(self, layer: str, at: Point, diameter: float) -> None:
        self._space.add_circle(at, diameter / 2, dxfattribs={"layer": layer})

    def line(self, layer: str, start: Point, end: Point) -> None:
        self._space.add_line(start, end, dxfattribs={"layer": layer})

    def cross(self, layer: str, at: Point) -> None:
        x, y = at
        self.line(layer, (x - 5, y), (x + 5, y))
        self.line(layer, (x, y - 5), (x, y + 5))

    def text(self, layer: str, at: Point, text: str, below_mm: float = 0) -> None:
        entity = self._space.add_text(text, height=_TEXT_MM, dxfattribs={"layer": layer})
        entity.set_placement((at[0], at[1] - below_mm), align=TextEntityAlignment.MIDDLE_CENTER)

    def notes(self, at: Point, *lines: str) -> None:
        for index, line in enumerate(lines):
            self.text("NOTE", at, line, below_mm=index * 2 * _TEXT_MM)

    def dimension(self, start: Point, end: Point, line_at: Point, upright: bool = False) -> None:
        self._space.add_linear_dim(
            line_at, start, end, angle=90 * upright, dimstyle="MM", dxfattribs={"layer": "NOTE"}
        ).render()


def plate() -> Drawing:
    sheet = _Sheet()
    low, high = edges = around(layout.PLATE_MM)
    sheet.rectangle("CUT", edges, edges)
    sheet.text("MARK", (0, high - 16), "NORTH")
    for number, spot in enumerate(layout.SPOTS_MM, 1):
        sheet.circle("MARK", spot, _SPOT_MM)
        sheet.cross("MARK", spot)
        sheet.text("MARK", spot, str(number), below_mm=24)
    side = layout.BEARING_MM[0]
    for corner in layout.CORNERS:
        sheet.footprint("UNDERSIDE", corner.at_mm, (side, side))
        below_mm = -26 if corner.at_mm[1] > 0 else 26
        sheet.text("UNDERSIDE", corner.at_mm, f"cell {corner.channel}", below_mm)

    stops = [low, *sorted({x for x, _ in layout.SPOTS_MM}), high]
    for start, end in pairwise(stops):
        sheet.dimension((start, high), (end, high), (0, high + 20))
        sheet.dimension((low, start), (low, end), (low - 20, 0), upright=True)
    cell = layout.CORNERS[0].at_mm[0]
    sheet.dimension((-cell, low), (cell, low), (0, low - 25))
    sheet.dimension((high, low), (high, high), (high + 30, 0), upright=True)
    sheet.notes(
        (0, low - 50),
        f"Plate, from above: {layout.PLATE_THICKNESS_MM:g} mm foam core or paper honeycomb",
        "Blue: calibration spots, drawn on top. Green: bearing squares, glued underneath.",
    )
    return sheet.drawing


def rim() -> Drawing:
    sheet = _Sheet()
    length, height, glued = layout.RIM_LENGTH_MM, layout.RIM_HEIGHT_MM, layout.PLATE_THICKNESS_MM
    for bottom in (index * (height + 8) for index in range(4)):
        sheet.rectangle("CUT", (0, length), (bottom, bottom + height))
        sheet.line("MARK", (0, bottom + glued), (length, bottom + glued))
    sheet.dimension((0, 0), (length, 0), (0, -25))
    sheet.dimension((0, 0), (0, height), (-20, 0), upright=True)
    sheet.dimension((length, 0), (length, glued), (length + 30, 0), upright=True)
    sheet.notes(
        (length / 2, -50),
        f"Rim: four strips of {layout.RIM_THICKNESS_MM:g} mm foam board",
        "Glue below the blue line. Each strip covers the end of the next.",
    )
    return sheet.drawing


def base() -> Drawing:
    sheet = _Sheet()
    (west, east), (south, north) = layout.BASE_X_MM, layout.BASE_Y_MM
    sheet.rectangle("CUT", (west, east), (south, north))
    for station in layout.STATIONS:
        sheet.footprint("MARK", station.at_mm, printed.MOUNT_MM)
        sheet.cross("MARK", station.at_mm)
        sheet.footprint("MARK", station.converter_mm, layout.CONVERTER_SIZE_MM)
        below_mm = 30 if station.at_mm[1] >= 0 else -30
        sheet.text("MARK", station.at_mm, f"{station.channel} {station.name}", below_mm)
        sheet.text("MARK", station.converter_mm, "HX711", -below_mm * 0.8)
        for fixing in station.fixings_mm:
            sheet.circle("DRILL", fixing, _PILOT_HOLE_MM)
    sheet.footprint("MARK", layout.NODE_MM, layout.NODE_SIZE_MM)
    sheet.text("MARK", layout.NODE_MM, "node")
    for foot in layout.FEET_MM:
        sheet.circle("UNDERSIDE", foot, 25)

    x, y = layout.CORNERS[2].at_mm
    sheet.dimension((west, south), (x, south), (0, south - 25))
    sheet.dimension((x, south), (-x, south), (0, south - 25))
    sheet.dimension((west, north), (east, north), (0, north + 20))
    sheet.dimension((west, south), (west, y), (west - 20, 0), upright=True)
    sheet.dimension((west, y), (west, -y), (west - 20, 0), upright=True)
    sheet.dimension((east, south), (east, north), (east + 30, 0), upright=True)
    left, right = layout.REFERENCE.fixings_mm
    sheet.dimension(left, right, (0, 35))
    sheet.notes(
        (0, south - 50),
        f"Base, from above: {layout.BASE_THICKNESS_MM:g} mm plywood",
        f"Red: {_PILOT_HOLE_MM:g} mm pilot holes. Blue: what goes on top. Green: feet, underneath.",
    )
    return sheet.drawing


def dxf(drawing: Drawing) -> bytes:
    text = io.StringIO()
    drawing.write(text)
    return text.getvalue().encode(drawing.output_encoding)


def preview(drawing: Drawing) -> bytes:
    """An SVG at true size."""
    backend = svg.SVGBackend()
    look = config.Configuration(
        background_policy=config.BackgroundPolicy.WHITE, lineweight_scaling=3.5
    )
    Frontend(RenderContext(drawing), backend, config=look).draw_layout(drawing.modelspace())
    settings = Settings(fit_page=False, output_coordinate_space=10_000)
    page = Page(0, 0, margins=Margins.all(10))
    return backend.get_string(page, settings=settings, xml_declaration=False).encode()
