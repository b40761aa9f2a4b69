"""The city from above."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ..rules import Piece, Road, open_ends, open_sides
from .camera import Anchor
from .diorama import Slice, plots
from .layout import Layout

_LONGEST_BRIDGE_MM = 90


class Sign(NamedTuple):
    place: Anchor
    sides: tuple[str, ...]


def shapes(layout: Layout) -> Iterator[Slice]:
    """In drawing order. Each crossing's upper road is drawn again there, as a bridge."""
    city = layout.city
    for thing in sorted(city.objects, key=lambda thing: thing.solid):
        place = Anchor(*thing.at_mm, 0, math.radians(thing.angle_deg), 0)
        shape = "water" if thing.kind == "rainbow" else thing.kind
        yield Slice(0, shape, place, Piece("object", thing.id), size=thing.size_mm)
    yield from plots(layout)
    if lit := layout.newest:
        yield Slice(0, "glow", layout.on_road(lit, 0), Piece("road", lit.id), size=lit.length_mm)
    for road in city.roads:
        piece = Piece("road", road.id)
        yield Slice(0, "road", layout.on_road(road, 0), piece, road.player, road.length_mm)
    yield from sorted(_bridges(layout), key=lambda bridge: bridge.depth)
    for road in city.roads:
        parking = layout.parking[road.id]
        for bay in parking.free[:2] or (parking.sign,):
            yield Slice(
                0, "marking", layout.on_road(road, bay), Piece("road", road.id), road.player
            )
        for bay in parking.cars:
            yield Slice(0, "car", layout.on_road(road, bay), Piece("car", road.id), road.player)
    for thing in city.objects:
        if thing.kind == "rainbow":
            place = Anchor(*thing.at_mm, 0, math.radians(thing.angle_deg), 0)
            yield Slice(0, "rainbow", place, Piece("object", thing.id), size=thing.size_mm)
    ends = [end for seat in city.builders for end in open_ends(city, seat)]
    for road in city.roads:
        if not road.is_exit:
            piece, place = Piece("column", road.id), Anchor(*road.to_mm)
            if road in ends:
                yield Slice(0, "halo", place, piece, road.player)
            top = "junction" if road.junction else "column"
            yield Slice(0, top, place, piece, road.player, number=road.to_height)


def _bridges(layout: Layout) -> Iterator[Slice]:
    city = layout.city
    for road in city.roads:
        for crossing in road.crossings:
            upper, lower = road, city.roads[crossing.road]
            if crossing.side == "under":
                upper, lower = lower, upper
            along = math.dist(upper.from_mm, crossing.at_mm) / max(upper.length_mm, 1)
            place = layout.on_road(upper, min(along, 1))
            room_mm = 2 * min(along, abs(1 - along)) * upper.length_mm
            span_mm = min(_span_mm(upper, lower, city.sizes.stick_width_mm), room_mm)
            yield Slice(place.z, "bridge", place, Piece("road", upper.id), upper.player, span_mm)


def _span_mm(upper: Road, lower: Road, width_mm: float) -> float:
    """The shallower the crossing, the longer the bridge."""
    angles = [
        math.atan2(road.to_mm[1] - road.from_mm[1], road.to_mm[0] - road.from_mm[0])
        for road in (upper, lower)
    ]
    between = angles[0] - angles[1]
    span_mm = 1.5 * width_mm * (1 + abs(math.cos(between))) / max(abs(math.sin(between)), 0.01)
    return min(span_mm, _LONGEST_BRIDGE_MM)


def signs(layout: Layout) -> Iterator[Sign]:
    """The sides of each road that can still earn a car."""
    city = layout.city
    for road in () if city.finished else city.roads:
        if sides := open_sides(city, road.id):
            x, y, *_ = layout.on_road(road, layout.parking[road.id].sign)
            yield Sign(Anchor(x, y), sides)
