"""The things that stand on the table. Millimetres from its centre; heights in discs."""

import math
from dataclasses import dataclass
from typing import Literal

from trestle.sdk import Point

COLOURS = ("Blue", "Pink", "Green", "Orange")
CAR_TYPES = 10
TALLEST = 20

Side = Literal["over", "under"]
ObjectKind = Literal["building", "tower", "airport", "green", "rainbow", "development"]


@dataclass(frozen=True)
class Sizes:
    stick_mm: float
    stick_width_mm: float
    stick_height_mm: float
    disc_mm: float
    disc_height_mm: float
    table_mm: Point
    building_mm: float
    area_mm: float
    rainbow_mm: float

    def of_object(self, kind: ObjectKind) -> float:
        if kind == "rainbow":
            return self.rainbow_mm
        return self.building_mm if kind in ("building", "tower") else self.area_mm


@dataclass(frozen=True)
class Supply:
    cars: int
    grey: int
    yellow: int
    sticks: int


@dataclass(frozen=True)
class Piece:
    """A column has the id of the road that arrives at it, and a car that of its road."""

    kind: Literal["road", "column", "car", "object"]
    id: int


@dataclass(frozen=True)
class Fault:
    """A building rule that a road breaks."""

    code: str
    sentence: str
    piece: Piece | None = None  # the other piece involved
    by_mm: float = 0.0

    @property
    def key(self) -> tuple[str, Piece | None]:
        return self.code, self.piece


@dataclass(frozen=True)
class Crossing:
    """How a road passes an earlier one."""

    road: int
    side: Side
    at_mm: Point
    gap_mm: float
    pays: bool


@dataclass(frozen=True)
class Car:
    reason: Literal["entrance", "exit", "over", "under", "agreed"]
    road: int | None = None  # the one crossed
    type: int | None = None


@dataclass(frozen=True)
class Road:
    """A stick, and the column that it arrives at."""

    id: int
    player: int
    number: int  # among its owner's roads; the entrance is 1
    start: int | None
    from_mm: Point
    to_mm: Point
    from_height: int
    to_height: int
    junction: bool
    crossings: tuple[Crossing, ...] = ()
    cars: tuple[Car, ...] = ()
    faults: tuple[Fault, ...] = ()

    @property
    def is_entrance(self) -> bool:
        return self.start is None

    @property
    def is_exit(self) -> bool:
        return self.to_height == 0

    @property
    def length_mm(self) -> float:
        return math.dist(self.from_mm, self.to_mm)

    @property
    def grey(self) -> int:
        """The grey discs in its column."""
        return self.to_height - self.junction

    def height_at(self, fraction: float) -> float:
        return self.from_height + (self.to_height - self.from_height) * fraction


@dataclass(frozen=True)
class CityObject:
    """Its footprint is a circle `size_mm` across. A rainbow is an arch that wide."""

    id: int
    kind: ObjectKind
    at_mm: Point
    size_mm: float
    angle_deg: float = 0.0  # anticlockwise from east

    @property
    def solid(self) -> bool:
        return self.kind in ("building", "tower")

    @property
    def feet_mm(self) -> tuple[Point, Point]:
        angle, (x, y) = math.radians(self.angle_deg), self.at_mm
        dx, dy = math.cos(angle) * self.size_mm / 2, math.sin(angle) * self.size_mm / 2
        return (x - dx, y - dy), (x + dx, y + dy)
