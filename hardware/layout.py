"""Where things go on the full plate: millimetres from its centre, x east and y north."""

from dataclasses import dataclass

from hardware import bought, printed
from trestle.sensing.calibration import marked_spots
from trestle.sensing.observation import Point
from trestle.sensing.rig_file import default_rig

_PLATE = default_rig().surfaces[0]

PLATE_MM = _PLATE.size_mm[0]
PLATE_THICKNESS_MM = 20.0
BEARING_MM = (30.0, 1.0)  # side and thickness of the squares that keep the domes out of the foam
PLATE_UNDERSIDE_MM = bought.DECK_TOP_MM + bought.DOME_HEIGHT_MM + BEARING_MM[1]
RIM_THICKNESS_MM = 5.0
RIM_HEIGHT_MM = PLATE_THICKNESS_MM + 12
RIM_LENGTH_MM = PLATE_MM + RIM_THICKNESS_MM
SPOTS_MM = marked_spots(_PLATE.size_mm)

BASE_X_MM = (-320.0, 320.0)
BASE_Y_MM = (-320.0, 380.0)  # the strip to the north keeps the radio away from the cells
BASE_THICKNESS_MM = 12.0
FEET_MM = ((-290.0, -290.0), (290.0, -290.0), (0.0, 290.0))
NODE_MM = (0.0, 348.0)
NODE_SIZE_MM = (90.0, 50.0)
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
        return x + (75 if self.turn_degrees else -75), y

    @property
    def fixings_mm(self) -> list[Point]:
        x, y = self.at_mm
        return [(x - printed.FIXING_X_MM, y), (x + printed.FIXING_X_MM, y)]


def _corner_name(x: float, y: float) -> str:
    return f"{'north' if y > 0 else 'south'}-{'east' if x > 0 else 'west'}"


CORNERS = tuple(Station(c.cell, _corner_name(*c.at_mm), c.at_mm) for c in _PLATE.cells)
REFERENCE = Station(len(CORNERS), "reference", (0, 0))
STATIONS = (*CORNERS, REFERENCE)
