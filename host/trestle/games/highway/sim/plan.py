"""A legal game, thought out in advance with the real rules."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from trestle.sdk import Move, Options
from trestle.sensing.rig import Rig

from ..referee.sizes import sizes_move
from ..rules import (
    CAR_TYPES,
    RULES,
    Build,
    City,
    Road,
    builds,
    open_ends,
    preview,
    reach_mm,
    types_used,
)
from ..rules.geometry import distance_to_line
from ..rules.pieces import ObjectKind
from .habits import POLITE, Habits

_ENOUGH_CHOICES, _MOST_TRIES = 12, 150
_TALLEST_JUNCTION = 6
RIM_MM = 20
_MISSION_OBJECTS: tuple[tuple[ObjectKind, ...], ...] = (
    ("development", "building"),
    ("development", "tower"),
    ("airport",),
    ("green",),
    ("rainbow",),
)
_FLAT_AREAS: tuple[tuple[ObjectKind, ...], ...] = (("green",), ("airport",), ("development",))


@dataclass(frozen=True)
class Plan:
    start: City
    moves: tuple[Move, ...]
    final: City

    @property
    def scores(self) -> tuple[int, ...]:
        return self.final.scores


def plan_game(
    seed: int, players: int, options: Options, rig: Rig, habits: Habits = POLITE, first: int = 0
) -> Plan:
    """Seat `first` begins. On pads, players retire when there is no pad left for a column."""
    planner = Planner(Random(seed), RULES.start(players, options), rig)
    start = planner.city
    if sizes := sizes_move(start, rig):
        planner.play(sizes)
    planner.set_up(habits)
    planner.take_turn(first)
    while (seat := planner.city.turn) is not None:
        planner.take_turn(seat)
    return Plan(start, tuple(planner.moves), planner.city)


def has_pads(rig: Rig) -> bool:
    return len(rig.surfaces[0].cells) == 1


def on_table(city: City, at: complex, margin_mm: float) -> bool:
    width_mm, depth_mm = city.sizes.table_mm
    return abs(at.real) < width_mm / 2 - margin_mm and abs(at.imag) < depth_mm / 2 - margin_mm


class Planner:
    """Plays on from `city`, and keeps its `moves`."""

    def __init__(self, random: Random, city: City, rig: Rig) -> None:
        self.random, self.city = random, city
        self.moves: list[Move] = []
        self.most_columns = len(rig.surfaces) if has_pads(rig) else math.inf

    def play(self, move: Move) -> None:
        self.city = RULES.apply(self.city, move)
        self.moves.append(move)
        if self.city.settings.missions and move["type"] in ("entrance", "road"):
            self._choose_cars(self.city.roads[-1])

    def set_up(self, habits: Habits) -> None:
        random, players, stick_mm = self.random, self.city.players, self.city.sizes.stick_mm
        first = random.uniform(0, math.tau)
        sides = random.sample(range(players), players) if habits.any_seat else range(players)
        for seat, side in enumerate(sides):
            angle = first + side * math.tau / players
            top = cmath.rect(stick_mm * random.uniform(0.5, 0.65), angle)
            foot = top + cmath.rect(stick_mm, angle + random.uniform(-0.7, 0.7))
            ends = {"from_mm": _as_json(foot), "to_mm": _as_json(top)}
            self.play({"type": "entrance", "player": seat, **ends})
        piles = _MISSION_OBJECTS
        if not self.city.settings.missions:
            piles = (("building",),) * random.randint(1 if habits.buildings_first else 0, players)
            if habits.setup:
                piles += _FLAT_AREAS[: random.randint(1, len(_FLAT_AREAS))]
        for pile in piles:
            if (at := self._free_ground(self.city.sizes.of_object(pile[0]))) is not None:
                for kind in pile:
                    self.play({"type": "object", "kind": kind, "at_mm": _as_json(at)})

    def take_turn(self, seat: int) -> None:
        choices = []
        for move, road in self._tries(seat):
            if not road.faults and on_table(self.city, complex(*road.to_mm), RIM_MM):
                choices.append((self._appeal(road), move))
                if len(choices) == _ENOUGH_CHOICES:
                    break
        if choices:
            self.play(max(choices, key=lambda choice: choice[0])[1])
        else:
            self.play({"type": "retire", "player": seat})

    def _tries(self, seat: int) -> Iterator[tuple[Move, Road]]:
        city, random = self.city, self.random
        has_room = sum(not road.is_exit for road in city.roads) < self.most_columns
        options = [
            (end, build)
            for end in open_ends(city, seat)
            for build in builds(city, end.id)
            if not build.height or (has_room and build.height <= _TALLEST_JUNCTION + 1)
        ]
        weights = [_taste(end, build) for end, build in options]
        for end, build in random.choices(options, weights, k=_MOST_TRIES) if options else ():
            length_mm = sum(reach_mm(city.sizes, end.to_height, build.height)) / 2
            if build.height:
                length_mm += random.uniform(-0.5, 0.5) * city.sizes.disc_mm
            to = complex(*end.to_mm) + cmath.rect(length_mm, random.uniform(0, math.tau))
            move = {"type": "road", "start": end.id, "to_mm": _as_json(to), "height": build.height}
            if build.junction:
                move["junction"] = True
            yield move, preview(city, move)

    def _appeal(self, road: Road) -> float:
        cars_left = self.city.supplies[road.player].cars
        appeal = len(road.cars) + self.random.uniform(0, 1.5) - 0.8 * road.junction
        if road.is_exit and len(road.cars) < cars_left:
            appeal -= 3 if len(open_ends(self.city, road.player)) == 1 else 0.8
        return appeal - abs(complex(*road.to_mm)) / self.city.sizes.stick_mm / 3

    def _free_ground(self, size_mm: float) -> complex | None:
        city, random = self.city, self.random
        room_mm = size_mm / 2 + 1.5 * city.sizes.disc_mm
        for _ in range(_MOST_TRIES):
            radius_mm = random.uniform(0.6, 1.7) * city.sizes.stick_mm
            at = cmath.rect(radius_mm, random.uniform(0, math.tau))
            gaps_mm = [distance_to_line((at.real, at.imag), r.from_mm, r.to_mm) for r in city.roads]
            gaps_mm += [abs(at - complex(*t.at_mm)) - t.size_mm / 2 for t in city.objects]
            if min(gaps_mm) > room_mm and on_table(self.city, at, room_mm):
                return at
        return None

    def _choose_cars(self, road: Road) -> None:
        """A shape that matches a car above or below, if the player still has it."""
        crossed = (self.city.roads[crossing.road] for crossing in road.crossings)
        nearby = {car.type for other in crossed for car in other.cars}
        for index in range(len(road.cars)):
            left = sorted(set(range(1, CAR_TYPES + 1)) - types_used(self.city, road.player))
            shape = self.random.choice([shape for shape in left if shape in nearby] or left)
            self.play({"type": "car-type", "road": road.id, "car": index, "car_type": shape})


def _taste(end: Road, build: Build) -> float:
    if not build.junction:
        return 10.0 if build.height else 3.0
    return 0.2 if abs(build.height - end.to_height) == 1 else 0.5


def _as_json(at: complex) -> list[float]:
    return [round(at.real, 1), round(at.imag, 1)]
