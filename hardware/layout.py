"""Where things go on the full plate: millimetres from its centre, x east and y north."""

from dataclasses import dataclass

from hardware import bought, printed
from hardware.load_cell import USUAL_CELL
from trestle.sensing.calibration import marked_spots
from trestle.sensing.observation import Point
from trestle.sensing.rig_file import default_rig

_PLATE = default_rig().surfaces[0]

PLATE_MM = _PLATE.size_mm[0]
PLATE_THICKNESS_MM = 20.0
BEARING_MM = (30.0, 1.0)  # side and thickness of the squares that keep the domes out of the foam
ABOVE_DECK_MM = bought.DOME_HEIGHT_MM + BEARING_MM[1]
PLATE_UNDERSIDE_MM = USUAL_CELL.deck_mm + ABOVE_DECK_MM
RIM_THICKNESS_MM = 5.0
RIM_HEIGHT_MM = PLATE_THICKNESS_MM + 12
RIM_LENGTH_MM = PLATE_MM + RIM_THICKNESS_MM
SPOTS_MM = marked_spots(_PLATE.size_mm)

BASE_X_MM = (-320.0, 320.0)
BASE_Y_MM = (-320.0, 380.0)  # the strip to the north keeps the radio away from the cells
BASE_THICKNESS_MM = 12.0
# Outside the plate and its rim, so that no press on those can tip the base.
FEET_MM = tuple((x, y) for y in (-306.0, 366.0) for x in (-306.0, 306.0))
NODE_MM = (0.0, 348.0)
NODE_SIZE_MM = (70.0, 50.0)
CONVERTER_SIZE_MM = (31.0, 23.0)


@dataclass(frozen=True)
class Station:
    """A cell on its mount, with its converter beside the fixed end."""

    channel: int
    name: str
    at_mm: Point

    @property
    def turn_degrees(self) -> int:
        """Fixed ends, and so the leads, point inwards."""
        return 180 if self.at_mm[0] < 0 else 0

    @property
    def converter_mm(self) -> Point:
        x, y = self.at_mm
        return x + (85 if self.turn_degrees else -85), y

    @property
    def fixings_mm(self) -> list[Point]:
        x, y = self.at_mm
        return [(x - printed.FIXING_X_MM, y), (x + printed.FIXING_X_MM, y)]


def _corner_name(x: float, y: float) -> str:
    return f"{'north' if y > 0 else 'south'}-{'east' if x > 0 else 'west'}"


CORNERS = tuple(Station(c.cell, _corner_name(*c.at_mm), c.at_mm) for c in _PLATE.cells)
REFERENCE = Station(len(CORNERS), "reference", (0, 0))
STATIONS = (*CORNERS, REFERENCE)
