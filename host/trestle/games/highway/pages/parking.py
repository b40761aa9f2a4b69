"""Where along each road to draw its cars and signs, clear of the crossings."""

from dataclasses import dataclass

from trestle.sdk import Point

from ..rules import City, Road
from ..rules.geometry import between, distance_to_line

_BAYS = (0.5, 0.34, 0.66, 0.18, 0.82)
_CLEAR_MM = 20


@dataclass(frozen=True)
class Parking:
    """Fractions of the way along the road."""

    cars: tuple[float, ...]
    sign: float
    free: tuple[float, ...]


def park(city: City, road: Road) -> Parking:
    cars = len(road.cars)
    if cars >= len(_BAYS):
        return Parking(tuple((n + 1) / (cars + 2) for n in range(cars)), 1 - 1 / (cars + 2), ())
    near = [other for other in city.roads_near(road, _CLEAR_MM) if other is not road]

    def room_mm(at: Point) -> float:
        return min([_CLEAR_MM, *(distance_to_line(at, r.from_mm, r.to_mm) for r in near)])

    bays = sorted(_BAYS, key=lambda bay: -room_mm(between(road.from_mm, road.to_mm, bay)))
    return Parking(tuple(bays[1 : cars + 1]), bays[0], tuple(bays[cars + 1 :]))
