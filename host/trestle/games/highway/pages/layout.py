"""The part of a city that is drawn, and the room that it needs."""

import math
from dataclasses import dataclass
from functools import cached_property

from trestle.sdk import Point

from ..rules import City, Piece, Road
from ..rules.geometry import between
from .camera import LIFT, TILT, Anchor
from .parking import Parking, park

# The views grow in steps, so that they hold still for most of a game.
_STEP_MM = 20
_MARGIN_MM = 20
_HEADROOM_MM = 56  # on the screen, above the top of a column
TOWER_DISCS = 10
BUILDING_DISCS = (5, 7, 4, 6)


@dataclass(frozen=True, eq=False)
class Layout:
    """A cache key. A move that builds nothing keeps the same tuples, so identity is enough.

    A cached layout's `city` may be an earlier one that differs in whatever is not drawn.
    """

    city: City
    ghosts: frozenset[Piece] = frozenset()  # not yet put back after a collapse

    def _key(self) -> tuple[object, ...]:
        city = self.city
        built = id(city.roads), id(city.objects), id(city.sizes)
        return *built, city.builders, city.out, self.ghosts

    def __hash__(self) -> int:
        return hash(self._key())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Layout) and self._key() == other._key()

    @cached_property
    def _spots(self) -> list[tuple[Point, float, int]]:
        """Each thing's place, its radius, and its height in discs."""
        city = self.city
        spots = [(road.from_mm, 0.0, 0) for road in city.roads if road.is_entrance]
        spots += [(foot, 0.0, 0) for foot, _ in self.plots.values()]
        spots += [(road.to_mm, 0.0, road.to_height) for road in city.roads]
        return spots + [(t.at_mm, t.size_mm / 2, TOWER_DISCS * t.solid) for t in city.objects]

    @cached_property
    def radius_mm(self) -> int:
        """Of the round base that the city turns on."""
        reach = (math.hypot(*at) + radius for at, radius, _ in self._spots)
        return _stepped(max([1.5 * self.city.sizes.stick_mm, *reach]) + _MARGIN_MM)

    @cached_property
    def tilted_box(self) -> str:
        disc_mm, radius = self.city.sizes.disc_height_mm, self.radius_mm
        tops = (math.hypot(*at) * TILT + discs * disc_mm * LIFT for at, _, discs in self._spots)
        top = _stepped(max(radius * TILT, max(tops, default=0) + _HEADROOM_MM))
        return f"{-radius - 4} {-top} {2 * radius + 8} {top + radius * TILT + 18:.0f}"

    @cached_property
    def half_map_mm(self) -> float:
        """Half the side of the map: the playing area, and anything built beyond it."""
        reach = (max(map(abs, at)) + radius + _MARGIN_MM / 2 for at, radius, _ in self._spots)
        return math.ceil(max([max(self.city.sizes.table_mm) / 2, *reach]) / 10) * 10

    @property
    def map_box(self) -> str:
        half = self.half_map_mm
        return f"{-half} {-half} {2 * half} {2 * half}"

    @cached_property
    def plots(self) -> dict[int, tuple[Point, Point]]:
        """A foot and a column for each entrance still to come: a line, triangle or square."""
        seats, stick_mm = self.city.players, self.city.sizes.stick_mm
        inner_mm = stick_mm / 2 / math.sin(math.pi / seats)
        first = math.pi * (1 + 1 / seats) if seats > 2 else math.pi

        def spot(seat: int, mm: float) -> Point:
            angle = first - seat * math.tau / seats
            return round(mm * math.cos(angle), 1), round(mm * math.sin(angle), 1)

        waiting = set(range(seats)) - {road.player for road in self.city.roads}
        return {seat: (spot(seat, inner_mm + stick_mm), spot(seat, inner_mm)) for seat in waiting}

    @cached_property
    def parking(self) -> list[Parking]:
        """By road."""
        return [park(self.city, road) for road in self.city.roads]

    @property
    def newest(self) -> Road | None:
        """The road to light up."""
        return self.city.roads[-1] if self.city.roads and not self.city.finished else None

    def along_ground(self, start: Point, end: Point) -> Anchor:
        return Anchor(*start, 0, math.atan2(end[1] - start[1], end[0] - start[0]), 0)

    def on_road(self, road: Road, fraction: float, above_mm: float = 0) -> Anchor:
        """Lying on the stick, that far along it."""
        disc_mm = self.city.sizes.disc_height_mm
        (ax, ay), (bx, by) = road.from_mm, road.to_mm
        return Anchor(
            *between(road.from_mm, road.to_mm, fraction),
            road.height_at(fraction) * disc_mm + above_mm,
            math.atan2(by - ay, bx - ax),
            (road.to_height - road.from_height) * disc_mm / max(road.length_mm, 1),
        )

    def on_ground(self, at_mm: Point, discs: int = 0) -> Anchor:
        return Anchor(*at_mm, discs * self.city.sizes.disc_height_mm, 0, 0)


def _stepped(mm: float) -> int:
    return math.ceil(mm / _STEP_MM) * _STEP_MM
