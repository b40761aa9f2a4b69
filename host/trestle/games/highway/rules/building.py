"""The building rules. Players may overrule any of them, so each is reported as a Fault."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from trestle.sdk.views import IllegalMoveOf

from .city import City
from .geometry import distance_to_line
from .moves import Extension, RoadPlan
from .phrases import count, piece_name, who
from .pieces import COLOURS, TALLEST, Crossing, Fault, Piece, Road, Sizes

OVERRULABLE = (
    *("out-of-turn", "closed-end", "height-step", "low-junction", "high-exit", "no-supply"),
    *("too-short", "too-long", "covers-column", "under-road", "column-clash", "touches-road"),
    *("hits-object", "on-area", "type-used"),
)


class BrokenRule(IllegalMoveOf):
    """The same move with `"overrule": true` would stand."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        super().__init__(faults[0].code, faults[0].sentence, COLOURS)
        self.faults = tuple(faults)


@dataclass(frozen=True)
class Build:
    height: int  # 0 for an exit
    junction: bool = False


def open_ends(city: City, player: int) -> tuple[Road, ...]:
    """The roads whose columns can start another."""
    starts = city.starts
    return tuple(
        road
        for road in city.roads
        if road.player == player and not road.is_exit and starts.count(road.id) <= road.junction
    )


def builds(city: City, column_id: int) -> tuple[Build, ...]:
    """What the heights and its owner's supply allow from that column."""
    return tuple(_builds(city, city.roads[column_id]))


def can_build(city: City, player: int) -> bool:
    return any(next(_builds(city, end), None) for end in open_ends(city, player))


def _builds(city: City, end: Road) -> Iterator[Build]:
    supply = city.supplies[end.player]
    if supply.sticks:
        for height in (end.to_height + 1, end.to_height - 1):
            if height <= min(supply.grey, TALLEST):
                yield Build(height)
        if supply.yellow:
            yield from (Build(height, True) for height in range(2, min(supply.grey + 2, TALLEST)))


def reach_mm(sizes: Sizes, from_height: int, to_height: int) -> tuple[float, float]:
    """How far apart a road's ends may be: a stick's end can rest anywhere on its column."""
    rise_mm = (to_height - from_height) * sizes.disc_height_mm
    span_mm = math.sqrt(max(sizes.stick_mm**2 - rise_mm**2, 0))
    play_mm = sizes.disc_mm / 2 * (bool(from_height) + bool(to_height))
    return max(span_mm - play_mm, 0), span_mm + play_mm


def find_faults(
    city: City, road: Road, crossings: Sequence[Crossing], plan: RoadPlan
) -> Iterator[Fault]:
    if isinstance(plan, Extension):
        yield from _turn_faults(city, road, plan)
        yield from _height_faults(city, road, plan)
        yield from _supply_faults(city, road, plan)
        ruled = {ruling.road for ruling in plan.passes}
        crossings = [crossing for crossing in crossings if crossing.road not in ruled]
    if not city.settings.has_map:
        return
    yield from _length_faults(city.sizes, road, plan.slack_mm)
    yield from _touching_faults(city, road, crossings, plan.slack_mm)
    for code, wording, piece, by_mm in _overlaps(city, road, plan.slack_mm):
        yield Fault(code, wording.replace("*", piece_name(city, piece)), piece, by_mm)


def _turn_faults(city: City, road: Road, plan: Extension) -> Iterator[Fault]:
    if city.begun and city.turn not in (road.player, None):
        turn = who(city.turn)
        yield Fault("out-of-turn", f"It is {turn}’s turn, not {who(road.player)}’s.")
    leaving = city.starts.count(plan.start)
    if leaving > (city.roads[plan.start].junction or plan.from_junction):
        column = Piece("column", plan.start)
        yield Fault(
            "closed-end",
            f"No more roads can leave {piece_name(city, column)}. Build from an open end.",
            column,
        )


def _height_faults(city: City, road: Road, plan: Extension) -> Iterator[Fault]:
    start, low = Piece("column", plan.start), road.from_height
    if (road.junction and road.to_height < 2) or (plan.from_junction and low < 2):
        yield Fault("low-junction", "A yellow disc needs at least one grey disc under it.")
    if road.is_exit and low != 1:
        name = piece_name(city, start)
        yield Fault("high-exit", f"An exit leaves a column of 1 disc, but {name} has {low}.", start)
    elif not road.junction and abs(road.to_height - low) != 1:
        allowed = f"{low - 1} or {low + 1}" if low > 1 else "2"
        yield Fault(
            "height-step",
            f"After {piece_name(city, start)} comes a column of {allowed} discs, not "
            f"{road.to_height}, unless it has a yellow top.",
            start,
        )


def _supply_faults(city: City, road: Road, plan: Extension) -> Iterator[Fault]:
    supply = city.supplies[road.player]
    swapped = plan.from_junction and not city.roads[plan.start].junction
    for noun, needed, left in (
        ("stick", 1, supply.sticks),
        ("grey disc", road.grey - swapped, supply.grey),
        ("yellow disc", road.junction + swapped, supply.yellow),
    ):
        if needed > left:
            sentence = f"That takes {count(needed, noun)}, and {who(road.player)} has {left}."
            yield Fault("no-supply", sentence)


def _length_faults(sizes: Sizes, road: Road, slack_mm: float) -> Iterator[Fault]:
    shortest, longest = reach_mm(sizes, road.from_height, road.to_height)
    if (by_mm := road.length_mm - longest) > slack_mm:
        sentence = f"The stick cannot reach. Bring its ends {math.ceil(by_mm)} mm closer."
        yield Fault("too-long", sentence, by_mm=by_mm)
    elif (by_mm := shortest - road.length_mm) > slack_mm:
        sentence = f"The stick would overhang. Move its ends {math.ceil(by_mm)} mm further apart."
        yield Fault("too-short", sentence, by_mm=by_mm)


def _touching_faults(
    city: City, road: Road, crossings: Sequence[Crossing], slack_mm: float
) -> Iterator[Fault]:
    sizes = city.sizes
    for crossing in crossings:
        by_mm = sizes.stick_height_mm - crossing.gap_mm
        slopes = _slope(sizes, road) + _slope(sizes, city.roads[crossing.road])
        if by_mm > slack_mm * slopes:
            piece = Piece("road", crossing.road)
            sentence = f"The stick touches {piece_name(city, piece)}. Cross it somewhere else."
            yield Fault("touches-road", sentence, piece, by_mm)


def _slope(sizes: Sizes, road: Road) -> float:
    return abs(road.to_height - road.from_height) * sizes.disc_height_mm / sizes.stick_mm


def _overlaps(city: City, road: Road, slack_mm: float) -> Iterator[tuple[str, str, Piece, float]]:
    """What the new stick and column run into, seen from above. "*" stands for that piece."""
    a, b = road.from_mm, road.to_mm
    radius, edge = city.sizes.disc_mm / 2, city.sizes.stick_width_mm / 2
    column = not road.is_exit
    for other in city.roads_near(road, radius + max(radius, edge)):
        if other.to_height and other.id != road.start:
            if column and (by := 2 * radius - math.dist(b, other.to_mm)) > slack_mm:
                yield "column-clash", "The new column runs into *.", Piece("column", other.id), by
                continue
            if (by := radius + edge - distance_to_line(other.to_mm, a, b)) > slack_mm:
                wording = "Seen from above, the stick covers *."
                yield "covers-column", wording, Piece("column", other.id), by
        by = radius + edge - distance_to_line(b, other.from_mm, other.to_mm)
        if column and by > slack_mm:
            yield "under-road", "The new column is in the way of *.", Piece("road", other.id), by
    for thing in city.objects:
        room = thing.size_mm / 2
        by = room + radius - math.dist(b, thing.at_mm) if column else 0
        if thing.solid:
            by = max(by, room + edge - distance_to_line(thing.at_mm, a, b))
            if by > slack_mm:
                yield (
                    "hits-object",
                    "The road runs into *. Build round it.",
                    Piece("object", thing.id),
                    by,
                )
        elif thing.kind != "rainbow" and by > slack_mm:
            yield "on-area", "A column cannot stand on *.", Piece("object", thing.id), by
