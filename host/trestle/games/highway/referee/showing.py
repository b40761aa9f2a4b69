"""Which of the likeliest hypothesis's roads stand on the table, and which have to wait."""

from trestle.sdk import Move

from ..rules import City, Road
from .commands import button
from .following.estimates import point
from .following.follower import Follower
from .following.hypothesis import Hypothesis, Loose
from .report import HeldRoad, RisingColumn

# Seconds of quiet after which the last car has stayed put; the builder has paused; and no more
# cars are coming.
STAYED_S, PAUSED_S, DONE_S = 2.0, 6.0, 45.0
PLAYED_ON_ROADS = 2  # one may have been on its way down when play should have stopped
_SPARE_DISCS = 3.0  # a column with this much doubt is not drawn


def wanted_moves(follower: Follower, city: City, quiet_s: float) -> tuple[Move, ...]:
    hypothesis = follower.at_rest if quiet_s >= PAUSED_S else follower.best
    roads = hypothesis.city.roads
    if city.finished:  # packing up changes nothing
        return hypothesis.moves if has_played_on(hypothesis, len(city.roads)) else follower.standing
    if len(roads) < len(city.roads) and quiet_s < PAUSED_S:  # most sticks go straight back
        return follower.standing
    if held_road(hypothesis, city):
        return hypothesis.moves_for(len(roads) - 1)
    if hypothesis.city.finished and hypothesis.open_spans:
        placed = hypothesis.spans[len(roads) - 1].cars >= len(roads[-1].cars)
        if quiet_s < (STAYED_S if placed else DONE_S):
            return hypothesis.moves_for(len(roads) - 1)
    return hypothesis.moves


def has_played_on(hypothesis: Hypothesis, roads: int) -> bool:
    return len(hypothesis.city.roads) >= roads + PLAYED_ON_ROADS


def held_road(hypothesis: Hypothesis, city: City) -> Road | None:
    """The newest road, if it breaks a rule and is not on the table yet."""
    roads = hypothesis.city.roads
    if len(roads) <= len(city.roads) or not roads[-1].faults:
        return None
    return roads[-1]


def broken_rule(hypothesis: Hypothesis, city: City) -> HeldRoad | None:
    road = held_road(hypothesis, city)
    if road is None:
        return None
    fault = road.faults[0]
    buttons = [button("Allow it", "allow"), button("Not a road", "dismiss", what="turn")]
    return HeldRoad(fault.code, fault.sentence, buttons, road.player, road.from_mm, road.to_mm)


def new_column(hypothesis: Hypothesis) -> Loose | None:
    """The column that the next stick is likeliest to land on."""
    columns = (t for t in hypothesis.loose if t.discs and not (t.ignored or hypothesis.is_stale(t)))
    return min((t for t in columns if t.doubt < _SPARE_DISCS), key=lambda t: t.doubt, default=None)


def building(hypothesis: Hypothesis, city: City) -> RisingColumn | None:
    """A column that is no part of a road on the table yet."""
    roads, column = hypothesis.city.roads, new_column(hypothesis)
    if len(roads) > len(city.roads) and not roads[-1].is_exit:
        road = roads[-1]
        return RisingColumn(road.player, road.to_mm, road.to_height)
    if column is None or len(roads) != len(city.roads):
        return None
    return RisingColumn(city.turn, point(hypothesis.places.at(column.place)), column.discs)


def provisional(hypothesis: Hypothesis, city: City) -> int | None:
    """The newest road, while it is the rig's word alone and the next has not begun."""
    sensed = len(hypothesis.base.roads) < len(city.roads) == len(hypothesis.city.roads)
    return len(city.roads) - 1 if sensed and not new_column(hypothesis) else None
