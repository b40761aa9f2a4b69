"""What a legal move costs that its player may not expect."""

import math

from trestle.sdk import Move

from .building import can_build
from .city import City
from .geometry import distance_to_line
from .phrases import OBJECT_NAMES, piece_name, who
from .pieces import CityObject, Piece


def warning(before: City, move: Move, after: City) -> str | None:
    match move["type"]:
        case "retire":
            ends = ", and the game ends" if after.finished else ""
            return f"{who(move['player'])} retires and builds no more{ends}."
        case "road" | "tally":
            return _dead_end(after, after.roads[-1].player)
        case "correct" if not before.finished:
            return _knock_on(before, after)
        case "object":
            return _in_the_way(after, after.objects[-1])
    return None


def _dead_end(city: City, builder: int) -> str | None:
    """Running out of sticks is plain to see. Closing the last open end is not."""
    supply = city.supplies[builder]
    if can_build(city, builder) or not (supply.cars and supply.sticks):
        return None
    if city.finished and city.settings.missions:
        return f"{who(builder)} cannot build after this road, and the game ends."
    if city.finished and builder not in city.out:
        return None  # the others went out first
    fate = "can score no more" if city.settings.missions else "will be out"
    cause = "no open end" if city.roads[-1].is_exit else "too few discs"
    return f"That leaves {who(builder)} {cause} to build on, so {who(builder)} {fate}."


def _knock_on(before: City, after: City) -> str | None:
    if after.finished:
        return "That correction ends the game."
    for seat in range(after.players):
        supply = after.supplies[seat]
        stuck = can_build(before, seat) and not can_build(after, seat)
        if stuck and supply.cars:
            return f"After that correction {who(seat)} cannot build."
    return None


def _in_the_way(city: City, thing: CityObject) -> str | None:
    """Objects are entered late and by eye, so the rules accept one anywhere."""
    if thing.kind == "rainbow":
        return None
    name, room_mm = OBJECT_NAMES[thing.kind], thing.size_mm / 2
    for road in city.roads:
        if (
            not road.is_exit
            and math.dist(thing.at_mm, road.to_mm) < room_mm + city.sizes.disc_mm / 4
        ):
            return f"That puts {name} on {piece_name(city, Piece('column', road.id))}."
    for road in city.roads if thing.solid else ():
        if distance_to_line(thing.at_mm, road.from_mm, road.to_mm) < room_mm:
            return f"That puts {name} in the way of {piece_name(city, Piece('road', road.id))}."
    for other in city.objects if thing.solid else ():
        if other.solid and other is not thing and math.dist(thing.at_mm, other.at_mm) < room_mm:
            return f"That puts {name} on {OBJECT_NAMES[other.kind]}."
    return None
