"""Which of the likeliest reading's roads stand on the table, and which have to wait."""

from trestle.sdk import Move

from ..rules import City, Road
from .commands import button
from .following.estimates import point
from .following.follower import Follower
from .following.hypothesis import Loose, Reading
from .report import HeldRoad, RisingColumn

# Seconds of quiet after which the last car has stayed put; the builder has paused; and no more
# cars are coming.
STAYED_S, PAUSED_S, DONE_S = 2.0, 6.0, 45.0
PLAYED_ON_ROADS = 2  # one may have been on its way down when play should have stopped
_SPARE_DISCS = 3.0  # a column with this much doubt is not drawn


def wanted_moves(follower: Follower, city: City, quiet_s: float) -> tuple[Move, ...]:
    reading = follower.at_rest if quiet_s >= PAUSED_S else follower.best
    roads = reading.city.roads
    if city.finished:  # packing up changes nothing
        return reading.moves if has_played_on(reading, len(city.roads)) else follower.standing
    if len(roads) < len(city.roads) and quiet_s < PAUSED_S:  # most sticks go straight back
        return follower.standing
    if held_road(reading, city):
        return reading.moves_for(len(roads) - 1)
    if reading.city.finished and reading.open_spans:
        placed = reading.spans[len(roads) - 1].cars >= len(roads[-1].cars)
        if quiet_s < (STAYED_S if placed else DONE_S):
            return reading.moves_for(len(roads) - 1)
    return reading.moves


def has_played_on(reading: Reading, roads: int) -> bool:
    return len(reading.city.roads) >= roads + PLAYED_ON_ROADS


def held_road(reading: Reading, city: City) -> Road | None:
    """The newest road, if it breaks a rule and is not on the table yet."""
    roads = reading.city.roads
    if len(roads) <= len(city.roads) or not roads[-1].faults:
        return None
    return roads[-1]


def broken_rule(reading: Reading, city: City) -> HeldRoad | None:
    road = held_road(reading, city)
    if road is None:
        return None
    fault = road.faults[0]
    buttons = [button("Allow it", "allow"), button("Not a road", "dismiss", what="turn")]
    return HeldRoad(fault.code, fault.sentence, buttons, road.player, road.from_mm, road.to_mm)


def new_column(reading: Reading) -> Loose | None:
    """The column that the next stick is likeliest to land on."""
    columns = (t for t in reading.loose if t.discs and not (t.ignored or reading.is_stale(t)))
    return min((t for t in columns if t.doubt < _SPARE_DISCS), key=lambda t: t.doubt, default=None)


def building(reading: Reading, city: City) -> RisingColumn | None:
    """A column that is no part of a road on the table yet."""
    roads, column = reading.city.roads, new_column(reading)
    if len(roads) > len(city.roads) and not roads[-1].is_exit:
        road = roads[-1]
        return RisingColumn(road.player, road.to_mm, road.to_height)
    if column is None or len(roads) != len(city.roads):
        return None
    return RisingColumn(city.turn, point(reading.places.at(column.place)), column.discs)


def provisional(reading: Reading, city: City) -> int | None:
    """The newest road, while it is the rig's word alone and the next has not begun."""
    sensed = len(reading.base.roads) < len(city.roads) == len(reading.city.roads)
    return len(city.roads) - 1 if sensed and not new_column(reading) else None
