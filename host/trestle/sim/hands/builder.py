"""A pair of hands: puts real pieces on a virtual rig, with people's habits."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from trestle.games.highway import City, CityObject, Piece, Road, rebuild_order
from trestle.referee.highway.estimates import place
from trestle.sensing.observation import Point
from trestle.sim.hands.plan import Plan, has_pads
from trestle.sim.plate import VirtualPlate

_DISC_SPREAD, _SPREAD = 0.06, 0.08
_OBJECT_G = {"building": (20, 70), "tower": (30, 80), "rainbow": (8, 20)}
_TILE_G = (3, 9)

# How often each habit shows, in a turn.
_DISC_BY_DISC, _HURRIED = 0.55, 0.06
_SLIDES, _SLIDES_WITH_STICK, _RELAYS_STICK = 0.25, 0.08, 0.15
_TRIES_ELSEWHERE, _ONE_DISC_TOO_MANY = 0.06, 0.05
_THINKS_LONG, _LEANS, _TOUCHES, _BUMPS, _WALKS_BY = 0.03, 0.06, 0.1, 0.1, 0.05


@dataclass(frozen=True)
class Placed:
    """A real piece where it stands, and the share of it that each surface carries."""

    piece: Piece
    g: float
    at: complex
    height_mm: float
    carriers: tuple[tuple[str | None, float], ...]


class Builder:
    """Each verb schedules its actions from `time_s` on, and moves `time_s` past them."""

    def __init__(self, plate: VirtualPlate, seed: int, longest_pause_s: float = 150.0) -> None:
        self.plate = plate
        self.time_s = plate.now_s
        self.placed: list[Placed] = []
        self.pad_of: dict[int, str] = {}  # by column
        self._random = Random(seed)
        self._pieces = plate.rig.pieces
        self._on_pads = has_pads(plate.rig)
        self._longest_pause_s = longest_pause_s

    def build_all(self, plan: Plan) -> float:
        """Play a whole game with no screen to look at. Returns when it ends."""
        self.time_s += 4
        roads, objects = iter(plan.final.roads), iter(plan.final.objects)
        for move in plan.moves:
            if move["type"] == "object":
                self.put_object(next(objects))
            elif move["type"] in ("entrance", "road"):
                self.build(next(roads))
        return self.time_s + 4

    def put_object(self, thing: CityObject) -> None:
        if not self._on_pads:
            self._pause(2, 4)
            mass_g = self._random.uniform(*_OBJECT_G.get(thing.kind, _TILE_G))
            self._done(self.plate.put_down(self.time_s, mass_g, thing.at_mm))

    def remember(self, road: Road) -> list[Placed]:
        """Take a road's pieces from the box: its column if it has one, its stick, and its cars."""
        random, pieces = self._random, self._pieces
        start, end = place(road.from_mm), place(road.to_mm)
        if self._on_pads and not road.is_exit:
            self.pad_of[road.id] = self.plate.rig.surfaces[len(self.pad_of)].name

        def along(piece: Piece, g: float, fraction: float) -> Placed:
            shares = ((road.start, 1 - fraction), (road.id, fraction))
            pads = tuple(
                (self.pad_of[n], share) for n, share in shares if n in self.pad_of and share
            )
            at = start + (end - start) * fraction
            height_mm = road.height_at(fraction) * pieces.disc.height_mm
            return Placed(piece, g, at, height_mm, pads if self._on_pads else ((None, 1.0),))

        stick = along(Piece("road", road.id), self._weight(pieces.stick.mass_g), 0.5)
        taken = [replace(stick, at=stick.at + self._off_by(2))]
        if not road.is_exit:
            column_g = sum(self._disc_g() for _ in range(road.to_height))
            taken.insert(0, along(Piece("column", road.id), column_g, 1.0))
        for _ in road.cars:
            car_g = self._weight(pieces.car.mass_g)
            taken.append(along(Piece("car", road.id), car_g, random.uniform(0.15, 0.85)))
        self.placed += taken
        return taken

    def build(self, road: Road) -> None:
        taken = self.remember(road)
        self._between_turns()
        column = None if road.is_exit else taken.pop(0)
        stick, *cars = taken
        adjust = 0j
        if column and not self._on_pads and not road.is_entrance:
            adjust = self._off_by(6) if self._habit(_SLIDES_WITH_STICK) else 0j
        if column:
            self._stand(replace(column, at=column.at + adjust), road)
        self._lay(replace(stick, at=stick.at + adjust / 2), road)
        if column and adjust:
            self._slide(column.g + stick.g / 2, column.at + adjust, column.at)
        for car in cars:
            self._put(car)

    def knock_down(self, pieces: Sequence[Piece]) -> list[tuple[Placed, Placed]]:
        """Returns each piece as it stood, and as it lies."""
        standing, fallen = list(self.placed), []
        for piece in pieces:
            placed = next(each for each in standing if each.piece == piece)
            standing.remove(placed)
            lying = replace(placed, at=placed.at + self._off_by(20))
            at_s = self.time_s + self._random.uniform(0, 0.04)
            drop_mm = max(placed.height_mm * (0.5 if piece.kind == "column" else 1), 6)
            for surface, share in placed.carriers:
                self.plate.fall(
                    at_s, share * placed.g, _xy(placed.at), _xy(lying.at), drop_mm, surface
                )
            fallen.append((placed, lying))
        self.time_s += 1
        return fallen

    def rebuild(self, city: City, fallen: Sequence[tuple[Placed, Placed]]) -> None:
        order = rebuild_order(city)
        for placed, lying in sorted(fallen, key=lambda pair: order.index(pair[0].piece)):
            if not self._on_pads:
                self._lift(lying)
            self._put(replace(placed, at=placed.at + self._off_by(2)))

    def _between_turns(self) -> None:
        random, plate = self._random, self.plate
        self._pause(1.5, 4)
        if self._habit(_THINKS_LONG):
            self._pause(self._longest_pause_s / 3, self._longest_pause_s)
        if self._habit(_BUMPS):
            self._done(plate.bump(self.time_s))
        if self._habit(_WALKS_BY):
            self._done(plate.footsteps(self.time_s))
        if not self._on_pads and self._habit(_LEANS):
            edge = cmath.rect(0.4 * min(plate.rig.surfaces[0].size_mm), random.uniform(0, math.tau))
            self._done(
                plate.press(self.time_s, random.uniform(50, 600), _xy(edge), random.uniform(1, 5))
            )
        if self._habit(_TOUCHES):
            touched = random.choice(self.placed)
            surface, force_g = touched.carriers[0][0], random.uniform(0.5, 10)
            self._done(plate.press(self.time_s, force_g, _xy(touched.at), 0.5, surface))

    def _stand(self, column: Placed, road: Road) -> None:
        if not self._on_pads and not road.is_entrance and self._habit(_TRIES_ELSEWHERE):
            pivot = place(road.from_mm)
            turned = (column.at - pivot) * cmath.rect(1, self._random.uniform(0.4, 1.2))
            self._put(replace(column, at=pivot + turned))
            self._lift(replace(column, at=pivot + turned))
        slides = not self._on_pads and self._habit(_SLIDES)
        first = replace(column, at=column.at + self._off_by(15)) if slides else column
        if self._habit(_DISC_BY_DISC):
            discs_g = [self._disc_g() for _ in range(road.to_height)]
            for disc_g in discs_g:
                self._put(replace(first, g=disc_g * column.g / sum(discs_g)))
        else:
            self._put(first)
        if self._habit(_ONE_DISC_TOO_MANY):
            extra = replace(first, g=self._disc_g())
            self._put(extra)
            self._lift(extra)
        if slides:
            self._slide(column.g, first.at, column.at)

    def _lay(self, stick: Placed, road: Road) -> None:
        if self._habit(_RELAYS_STICK):
            self._put(stick)
            self._lift(stick)
        if self._on_pads:
            self._put(stick)
        else:
            half = (place(road.to_mm) - place(road.from_mm)) / 2
            self._done(
                self.plate.lay(self.time_s, stick.g, _xy(stick.at - half), _xy(stick.at + half))
            )

    def _put(self, placed: Placed) -> None:
        ends_s = [
            self.plate.put_down(self.time_s, share * placed.g, _xy(placed.at), surface=surface)
            for surface, share in placed.carriers
        ]
        self._done(max(ends_s))

    def _lift(self, placed: Placed) -> None:
        ends_s = [
            self.plate.lift(self.time_s, share * placed.g, _xy(placed.at), surface)
            for surface, share in placed.carriers
        ]
        self._done(max(ends_s))

    def _slide(self, g: float, start: complex, end: complex) -> None:
        self._done(self.plate.slide(self.time_s, g, _xy(start), _xy(end)))

    def _done(self, end_s: float) -> None:
        self.time_s = end_s
        if self._habit(_HURRIED):
            self._pause(0.3, 0.9)
        else:
            self._pause(1.0, 2.2)

    def _pause(self, shortest_s: float, longest_s: float) -> None:
        self.time_s += self._random.uniform(shortest_s, longest_s)

    def _habit(self, chance: float) -> bool:
        return self._random.random() < chance

    def _off_by(self, sd_mm: float) -> complex:
        return complex(self._random.gauss(0, sd_mm), self._random.gauss(0, sd_mm))

    def _disc_g(self) -> float:
        return self._weight(self._pieces.disc.mass_g, _DISC_SPREAD)

    def _weight(self, mean_g: float, spread: float = _SPREAD) -> float:
        return mean_g * self._random.gauss(1, spread)


def _xy(at: complex) -> Point:
    return at.real, at.imag
