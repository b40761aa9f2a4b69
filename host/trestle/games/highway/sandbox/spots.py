"""Where the player whose turn it is could build."""

import cmath
import math
from dataclasses import dataclass

from trestle.sdk import Move

from ..rules import Build, City, Road, builds, open_ends, preview, reach_mm
from ..sim.plan import RIM_MM, on_table

_DIRECTIONS = 30


@dataclass(frozen=True)
class BuildingSpot:
    move: Move
    road: Road

    @property
    def climbs(self) -> bool:
        return self.road.to_height > self.road.from_height


def building_spots(city: City) -> list[BuildingSpot]:
    """Round each open end. A yellow disc is offered only to a player who has no other way on."""
    if city.turn is None or city.setting_up:
        return []
    ways = [(end, build) for end in open_ends(city, city.turn) for build in builds(city, end.id)]
    plain = [(end, build) for end, build in ways if not build.junction]
    found = (spot for way in plain or ways[:1] for spot in _round(city, *way))
    return [
        spot
        for spot in found
        if not spot.road.faults and on_table(city, complex(*spot.road.to_mm), RIM_MM)
    ]


def _round(city: City, end: Road, build: Build) -> list[BuildingSpot]:
    length_mm = sum(reach_mm(city.sizes, end.to_height, build.height)) / 2
    spots = []
    for step in range(_DIRECTIONS):
        to = complex(*end.to_mm) + cmath.rect(length_mm, step * math.tau / _DIRECTIONS)
        move = {
            "type": "road",
            "start": end.id,
            "to_mm": [round(to.real, 1), round(to.imag, 1)],
            "height": build.height,
            "junction": build.junction,
        }
        spots.append(BuildingSpot(move, preview(city, move)))
    return spots
