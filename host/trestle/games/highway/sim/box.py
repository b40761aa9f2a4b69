"""The pieces in a box, no two of which weigh the same."""

from dataclasses import dataclass, replace
from random import Random
from typing import Literal

from trestle.sensing.rig import Rig

from ..rules import CityObject, Piece, Road
from .habits import Habits
from .plan import has_pads

_DISC_SPREAD, _SPREAD, _WIDER = 0.06, 0.08, 1.4
_OBJECT_G = {"building": (20, 70), "tower": (30, 80), "rainbow": (8, 20)}
_FLAT_AREA_G = (2, 9)
_KINDS: dict[str, Literal["column", "road", "car"]] = {
    "column": "column",
    "stick": "road",
    "car": "car",
}


@dataclass(frozen=True)
class Placed:
    """A real thing where it stands, and the share of it that each surface carries."""

    name: str
    g: float
    at: complex
    road: int | None = None
    height_mm: float = 0.0
    carriers: tuple[tuple[str | None, float], ...] = ((None, 1.0),)

    @property
    def piece(self) -> Piece:
        assert self.road is not None
        return Piece(_KINDS[self.name], self.road)

    def moved(self, by: complex) -> "Placed":
        return replace(self, at=self.at + by)


@dataclass(frozen=True)
class RoadPieces:
    column: Placed | None
    stick: Placed
    cars: tuple[Placed, ...]


class Box:
    def __init__(self, rig: Rig, random: Random, habits: Habits) -> None:
        self.pad_of: dict[int, str] = {}  # by column
        self._rig = rig
        self._random = random
        self._spread = _WIDER if habits.other_set else 1.0

    def for_road(self, road: Road) -> RoadPieces:
        """Each piece where it is going to stand."""
        if has_pads(self._rig) and not road.is_exit:
            self.pad_of[road.id] = self._rig.surfaces[len(self.pad_of)].name
        column_g = sum(self.disc_g() for _ in range(road.to_height))
        askew = complex(self._random.gauss(0, 2), self._random.gauss(0, 2))
        return RoadPieces(
            None if road.is_exit else self._along(road, "column", column_g, 1.0),
            self._along(road, "stick", self.stick_g(), 0.5).moved(askew),
            tuple(self.car_for(road) for _ in road.cars),
        )

    def car_for(self, road: Road) -> Placed:
        car_g = self._weight(self._rig.pieces.car.mass_g, _SPREAD)
        return self._along(road, "car", car_g, self._random.uniform(0.15, 0.85))

    def for_object(self, thing: CityObject) -> Placed:
        mass_g = self._random.uniform(*_OBJECT_G.get(thing.kind, _FLAT_AREA_G))
        return Placed(thing.kind, mass_g, complex(*thing.at_mm))

    def disc_g(self) -> float:
        return self._weight(self._rig.pieces.disc.mass_g, _DISC_SPREAD)

    def stick_g(self) -> float:
        return self._weight(self._rig.pieces.stick.mass_g, _SPREAD)

    def _weight(self, mean_g: float, spread: float) -> float:
        return mean_g * self._random.gauss(1, spread * self._spread)

    def _along(self, road: Road, name: str, g: float, fraction: float) -> Placed:
        start, end = complex(*road.from_mm), complex(*road.to_mm)
        height_mm = road.height_at(fraction) * self._rig.pieces.disc.height_mm
        placed = Placed(name, g, start + (end - start) * fraction, road.id, height_mm)
        if not has_pads(self._rig):
            return placed
        shares = ((road.start, 1 - fraction), (road.id, fraction))
        pads = tuple((self.pad_of[n], share) for n, share in shares if n in self.pad_of and share)
        return replace(placed, carriers=pads)
