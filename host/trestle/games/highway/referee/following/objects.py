"""City objects: the heavy things that are put down before the first road."""

from msgspec.structs import replace

from ...rules import City, CityObject
from ...rules.moves import MOST_OBJECTS
from .estimates import Load, as_json, place
from .hypothesis import Hypothesis, with_item

SAME_OBJECT_MM = 45.0
_LIGHTEST_BUILDING_DISCS = 6  # a flat area weighs less
_HEAVIEST_BUILDING_G = 120.0  # a phone weighs more


def object_at(city: City, at: complex) -> CityObject | None:
    near = (t for t in city.objects if abs(place(t.at_mm) - at) < SAME_OBJECT_MM)
    return min(near, key=lambda thing: abs(place(thing.at_mm) - at), default=None)


def map_objects(hypothesis: Hypothesis) -> Hypothesis:
    """Map a building that has just come. In a mission game only the players can say what it is."""
    if not hypothesis.loose or hypothesis.base.settings.missions:
        return hypothesis
    thing, city = hypothesis.loose[-1], hypothesis.city
    lightest_g = _LIGHTEST_BUILDING_DISCS * hypothesis.masses.disc_g
    is_new = thing.object_id is None and not (thing.discs or hypothesis.is_stale(thing))
    if not (is_new and thing.before_play and lightest_g < thing.g < _HEAVIEST_BUILDING_G):
        return hypothesis
    at, free = hypothesis.places.at(thing.place), set(range(MOST_OBJECTS))
    free -= {mapped.id for mapped in city.objects}
    removing = any(m["type"] == "remove-object" and m["id"] not in free for m in hypothesis.later)
    if removing or not free or object_at(city, at) or abs(at) > max(city.sizes.table_mm):
        return hypothesis
    mapped = replace(thing, object_id=min(free))
    later = (*hypothesis.later, {"type": "object", "kind": "building", "at_mm": as_json(at)})
    return replace(
        hypothesis,
        loose=with_item(hypothesis.loose, len(hypothesis.loose) - 1, mapped),
        later=later,
    )


def early_things(hypothesis: Hypothesis) -> list[Load]:
    """Whatever came before the first road and is no column, oldest first."""
    things = (
        t for t in hypothesis.loose if t.before_play and (not t.discs or hypothesis.is_stale(t))
    )
    layers = (thing for thing in things for _ in range(1 + thing.on_area))
    return [Load.of_piece(thing.g, hypothesis.places.at(thing.place)) for thing in layers]
