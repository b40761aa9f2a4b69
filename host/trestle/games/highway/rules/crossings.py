"""Which roads a new one passes over and under, and the cars that this earns."""

import math
from collections.abc import Iterator, Sequence

from .city import City
from .geometry import between, meet
from .moves import Pass
from .pieces import Car, Crossing, Road, Side

SIDES: tuple[Side, ...] = ("over", "under")


def find_crossings(city: City, road: Road, passes: Sequence[Pass]) -> Iterator[Crossing]:
    """Sticks slope, so their heights are compared where they cross. `passes` has the last word."""
    said = {ruling.road: ruling.side for ruling in passes}
    may_earn = not road.is_entrance and (city.settings.exits_cross or not road.is_exit)
    for other in city.roads if said else city.roads_near(road, 0):
        if road.start is not None and road.start in (other.id, other.start):
            continue
        ruling = said.get(other.id)
        along = meet(road.from_mm, road.to_mm, other.from_mm, other.to_mm)
        if ruling == "clear" or not (along or ruling):
            continue
        mine, theirs = along or _closest_approach(road, other)
        rise = road.height_at(mine) - other.height_at(theirs)
        side = ruling or ("over" if rise > 0 else "under")
        yield Crossing(
            other.id,
            side,
            between(road.from_mm, road.to_mm, mine),
            abs(rise) * city.sizes.disc_height_mm,
            may_earn and _pays(city, other, side, road.player),
        )


def _closest_approach(road: Road, other: Road) -> tuple[float, float]:
    """Roughly where to draw a crossing that the players see and the map just misses."""
    tenths = [step / 10 for step in range(1, 10)]
    return min(
        ((mine, theirs) for mine in tenths for theirs in tenths),
        key=lambda at: math.dist(
            between(road.from_mm, road.to_mm, at[0]), between(other.from_mm, other.to_mm, at[1])
        ),
    )


def _pays(city: City, road: Road, side: Side, player: int) -> bool:
    settings = city.settings
    if player == road.player or (not settings.ramps_pay and (road.is_entrance or road.is_exit)):
        return False
    ignored = {"all": (), "rivals": (road.player,), "others": (road.player, player)}
    return not any(
        (road.id, side, seat) in city.taken
        for seat in range(city.players)
        if seat not in ignored[settings.blockers]
    )


def open_sides(city: City, road_id: int, player: int | None = None) -> tuple[Side, ...]:
    """Where passing that road would earn a car: for `player`, or else for anyone."""
    seats = range(city.players) if player is None else (player,)
    road = city.roads[road_id]
    return tuple(side for side in SIDES if any(_pays(city, road, side, seat) for seat in seats))


def sides_taken_by(city: City, road: Road) -> Iterator[tuple[int, Side, int]]:
    for crossing in road.crossings:
        yield crossing.road, crossing.side, road.player
        if city.settings.crossing_uses_both:
            opposite: Side = "under" if crossing.side == "over" else "over"
            yield road.id, opposite, city.roads[crossing.road].player


def earned_cars(road: Road, crossings: Sequence[Crossing], agreed: int | None) -> list[Car]:
    cars = [Car(crossing.side, crossing.road) for crossing in crossings if crossing.pays]
    if road.is_entrance or road.is_exit:
        cars.insert(0, Car("entrance" if road.is_entrance else "exit"))
    return cars if agreed is None else (cars + [Car("agreed")] * agreed)[:agreed]
