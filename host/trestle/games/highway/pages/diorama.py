"""The city in three dimensions, as thin slices.

The camera looks down, so of two things on one line of sight the higher is the nearer. Slices drawn
from the ground up therefore hide each other correctly however the city is turned.
"""

import math
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from ..rules import CityObject, Piece, Road, open_ends
from .camera import Anchor
from .layout import BUILDING_DISCS, TOWER_DISCS, Layout

_SPANS_PER_DISC = 4
_MOST_SPANS = 16
_CAR_LAYERS = ("wheels", "sill", "body", "windows", "roof")
_CAR_LAYER_MM = 1.4
_RAINBOW_BANDS = 4


class Slice(NamedTuple):
    depth: float  # the height of its middle
    shape: str
    place: Anchor
    piece: Piece
    player: int = 0
    size: float = 0
    number: int = 0  # a wall's side, a floor, a band or a column's height


class Group(NamedTuple):
    """Slices that change together."""

    name: Hashable
    made_from: object
    slices: Iterator[Slice]


def groups(layout: Layout) -> Iterator[Group]:
    city = layout.city
    for thing in city.objects:
        yield Group(("object", thing.id), thing, object_slices(layout, thing))
    yield Group("plots", layout.plots, plots(layout))
    for road, parking in zip(city.roads, layout.parking, strict=True):
        yield Group(road.id, (road, parking, road is layout.newest), _road(layout, road))
    yield Group("flags", layout, _flags(layout))


def slices(layout: Layout) -> list[Slice]:
    found = (part for group in groups(layout) for part in group.slices)
    return sorted(found, key=lambda part: part.depth)


def _flags(layout: Layout) -> Iterator[Slice]:
    city = layout.city
    if city.turn is not None:
        for seat in set(range(city.players)) - set(city.out):
            for end in open_ends(city, seat):
                top = Anchor(*end.to_mm, end.to_height * city.sizes.disc_height_mm)
                flag = "turn-flag" if seat in city.builders else "flag"
                yield Slice(top.z + 12, flag, top, Piece("column", end.id), seat)


def plots(layout: Layout) -> Iterator[Slice]:
    for seat, ends in layout.plots.items():
        place = layout.along_ground(*ends)
        yield Slice(-1, "plot", place, Piece("road", -1), seat, layout.city.sizes.stick_mm)


def _road(layout: Layout, road: Road) -> Iterator[Slice]:
    piece, parking = Piece("road", road.id), layout.parking[road.id]
    shadow = "glow" if road is layout.newest else "shadow"
    ground = layout.along_ground(road.from_mm, road.to_mm)
    yield Slice(-1, shadow, ground, piece, road.player, road.length_mm)
    yield from stick_slices(layout, road, (parking.sign, *parking.free))
    for bay in parking.cars:
        yield from car_slices(layout, road, bay)
    yield from column_slices(layout, road)


def stick_slices(layout: Layout, road: Road, markings: Iterable[float]) -> Iterator[Slice]:
    piece, seat, spans = Piece("road", road.id), road.player, _spans(road)
    thick_mm = layout.city.sizes.stick_height_mm
    for span in range(spans):
        for shape, above_mm in (("girder", 0.0), ("deck", thick_mm)):
            place = layout.on_road(road, (span + 0.5) / spans, above_mm)
            yield Slice(place.z, shape, place, piece, seat, road.length_mm / spans)
    for bay in markings:
        place = layout.on_road(road, bay, thick_mm)
        yield Slice(place.z + _over_mm(layout, road), "marking", place, piece, seat)


def car_slices(layout: Layout, road: Road, bay: float) -> Iterator[Slice]:
    piece, thick_mm = Piece("car", road.id), layout.city.sizes.stick_height_mm
    for level, layer in enumerate(_CAR_LAYERS):
        place = layout.on_road(road, bay, thick_mm + level * _CAR_LAYER_MM)
        yield Slice(place.z + _over_mm(layout, road), layer, place, piece, road.player)


def _spans(road: Road) -> int:
    return min(max(_SPANS_PER_DISC * abs(road.to_height - road.from_height), 1), _MOST_SPANS)


def _over_mm(layout: Layout, road: Road) -> float:
    """Whatever lies on a span is drawn after both it and its higher neighbour."""
    return abs(road.to_height - road.from_height) * layout.city.sizes.disc_height_mm / _spans(road)


def column_slices(layout: Layout, road: Road) -> Iterator[Slice]:
    disc_mm = layout.city.sizes.disc_height_mm
    for level in range(road.to_height):
        yellow = road.junction and level == road.to_height - 1
        place = Anchor(*road.to_mm, level * disc_mm)
        shape = "yellow-disc" if yellow else "disc"
        yield Slice(place.z + disc_mm / 2, shape, place, Piece("column", road.id))


def object_slices(layout: Layout, thing: CityObject) -> Iterator[Slice]:
    piece, size, (x, y) = Piece("object", thing.id), thing.size_mm, thing.at_mm
    floor_mm, heading = layout.city.sizes.disc_height_mm, math.radians(thing.angle_deg)
    if thing.kind == "building":
        floors = BUILDING_DISCS[thing.id % len(BUILDING_DISCS)]
        for side in range(4):
            along = heading + side * math.pi / 2
            wall = x + math.sin(along) * size / 2, y - math.cos(along) * size / 2
            for floor in range(floors):
                place = Anchor(*wall, floor * floor_mm, along)
                yield Slice(place.z + floor_mm / 2, "wall", place, piece, size=size, number=side)
        roof = Anchor(x, y, floors * floor_mm, heading, 0)
        yield Slice(roof.z, "building", roof, piece, size=size)
    elif thing.kind == "tower":
        for floor in range(TOWER_DISCS):
            place = Anchor(x, y, floor * floor_mm)
            yield Slice(place.z + floor_mm / 2, "mast", place, piece, size=size, number=floor)
    elif thing.kind == "rainbow":
        yield Slice(-2, "water", Anchor(x, y, 0, heading, 0), piece, size=size)
        for band in range(_RAINBOW_BANDS):
            depth = size / 2 * math.sin((band + 0.5) / _RAINBOW_BANDS * math.pi / 2)
            for face in (heading, heading + math.pi):
                yield Slice(depth, "arch", Anchor(x, y, 0, face), piece, size=size, number=band)
    else:
        yield Slice(-2, thing.kind, Anchor(x, y, 0, heading, 0), piece, size=size)
