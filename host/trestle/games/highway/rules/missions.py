"""Which missions a city has completed, in the order that they were built."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from trestle.sdk import Point

from .geometry import encloses, meet
from .pieces import CityObject, Road
from .settings import Mission

RUN_LENGTH = 3


@dataclass(frozen=True)
class MissionClaim:
    mission: str  # a key of the mission table, or "award"
    player: int
    points: int
    road: int | None  # the one that completed it
    label: str  # users' text in an award


def completed(
    missions: Sequence[Mission], roads: Sequence[Road], objects: Sequence[CityObject]
) -> Iterator[MissionClaim]:
    table = {mission.key: mission for mission in missions if mission.points}
    scored: set[tuple[str, int]] = set()
    for key, road in _feats(roads, objects):
        mission = table.get(key)
        if mission and (mission.repeats or (key, road.player) not in scored):
            scored.add((key, road.player))
            yield MissionClaim(key, road.player, mission.points, road.id, mission.title)


def _feats(roads: Sequence[Road], objects: Sequence[CityObject]) -> Iterator[tuple[str, Road]]:
    in_a_run: set[int] = set()
    circled: set[tuple[int, int]] = set()
    for road in roads:
        yield from [("car", road)] * len(road.cars)
        run = _way_back(roads, road)[:RUN_LENGTH]
        if len(run) == RUN_LENGTH and all(r.cars and r.id not in in_a_run for r in run):
            in_a_run.update(r.id for r in run)
            yield "run", road
        loops = list(_loops(roads, road))
        for thing in objects:
            if not thing.solid:
                if _reaches(road, thing):
                    yield thing.kind, road
            elif (road.player, thing.id) not in circled and any(
                encloses(loop, thing.at_mm) for loop in loops
            ):
                circled.add((road.player, thing.id))
                yield "loop", road
        yield from [("match", road)] * _matching_cars(roads, road)


def _way_back(roads: Sequence[Road], road: Road) -> list[Road]:
    """`road`, then each one before it down to the entrance."""
    way = [road]
    while way[-1].start is not None:
        way.append(roads[way[-1].start])
    return way


def _loops(roads: Sequence[Road], road: Road) -> Iterator[list[Point]]:
    """An outline for each place where `road` crosses its own highway.

    Ground that a highway surrounds lies inside at least one such outline, even when it takes
    several crossings to close it in.
    """
    for crossing in road.crossings:
        other = roads[crossing.road]
        if other.player == road.player:
            mine = [r.from_mm for r in _way_back(roads, road)]
            theirs = [r.from_mm for r in _way_back(roads, other)]
            # The stretch that both ways share is walked there and back, so it encloses nothing.
            yield [crossing.at_mm, *mine, *reversed(theirs)]


def _reaches(road: Road, landmark: CityObject) -> bool:
    if landmark.kind == "rainbow":
        return meet(road.from_mm, road.to_mm, *landmark.feet_mm) is not None
    return road.is_exit and math.dist(road.to_mm, landmark.at_mm) <= landmark.size_mm / 2


def _matching_cars(roads: Sequence[Road], road: Road) -> int:
    crossed = (roads[crossing.road] for crossing in road.crossings)
    nearby = {car.type for other in crossed if other.player != road.player for car in other.cars}
    return sum(car.type is not None and car.type in nearby for car in road.cars)
