"""Comparing the screen with the table, as a player would, and the tap that puts it right."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import permutations

from trestle.sdk import IllegalMove, Move
from trestle.sdk.demo import Tap

from ..referee.report import Button, HighwayReport
from ..rules import RULES, City, Road

# A player notices a column, a ramp's foot or an object that is drawn this far out.
_COLUMN_MM, _FOOT_MM, _OBJECT_MM = 25.0, 50.0, 40.0


@dataclass(frozen=True)
class Screen:
    city: City
    report: HighwayReport


def numbers_on(shown: City, truth: City) -> list[int]:
    """Each real road's id on the screen, where entrances are in the order that they were felt."""
    drawn, real = shown.roads[: shown.players], truth.roads[: truth.players]

    def misfit_mm(ids: tuple[int, ...]) -> float:
        pairs = ((drawn[n], road) for n, road in zip(ids, real, strict=True) if n < len(drawn))
        return sum(math.dist(a.to_mm, b.to_mm) for a, b in pairs)

    entrances = min(permutations(range(len(real))), key=misfit_mm)
    return [*entrances, *range(len(real), len(truth.roads))]


def agrees(shown: City, truth: City, roads: int) -> bool:
    """Whether the screen has the first so many roads right."""
    truth = _renumbered(shown, truth)
    shown, truth = (replace(city, roads=city.roads[:roads]) for city in (shown, truth))
    return len(shown.roads) == roads and not next(_wrong_roads(shown, truth), None)


def answer(screen: Screen, truth: City, pad_of: Mapping[int, str]) -> Tap | None:
    """A reply to whatever the referee is asking, if anything. Nothing has fallen."""
    report = screen.report
    if collapse := screen.city.collapse:
        return Tap("command", {"type": "false_alarm" if collapse.stage == "alarm" else "rebuilt"})
    if report.check:
        return Tap("command", {"type": "dismiss", "what": "check"})
    question = report.question
    if question:
        truth = _renumbered(screen.city, truth)
    if question and question.tap:
        tap = question.tap
        for road in truth.roads:
            if tap.get("road") == road.id or tap.get("pad", "") == pad_of.get(road.id):
                foot = road.is_entrance and "road" in tap
                return Tap("command", tap | {"at_mm": list(road.from_mm if foot else road.to_mm)})
    elif question:
        return _helpful(question.answers, screen.city, truth)
    return None


def correction(screen: Screen, truth: City) -> Tap | None:
    """The first thing to enter or correct by hand; None if the screen is right."""
    shown, report, truth = screen.city, screen.report, _renumbered(screen.city, truth)
    if move := next(_wrong_roads(shown, truth), None):
        return _helpful(report.alternatives, shown, truth) or Tap("play", move)
    if len(shown.roads) < len(truth.roads):
        missing, held = truth.roads[len(shown.roads)], report.broken_rule
        if held and math.dist(held.to_mm, missing.to_mm) < _COLUMN_MM:
            return Tap("command", {"type": "allow"})
        if not shown.finished:
            return Tap("play", _entry(missing))
    move = next(_other_differences(shown, truth), None)
    return Tap("play", move) if move else None


def _renumbered(shown: City, truth: City) -> City:
    """Fit for comparing roads, and not for playing on."""
    ids = numbers_on(shown, truth)
    roads = (
        replace(road, id=ids[road.id], start=None if road.start is None else ids[road.start])
        for road in truth.roads
    )
    return replace(truth, roads=tuple(sorted(roads, key=lambda road: road.id)))


def _helpful(buttons: Sequence[Button], shown: City, truth: City) -> Tap | None:
    owners = [(road.id, road.player) for road in truth.roads]
    for command in (button.command for button in buttons):
        if command["type"] == "claim" and (command["road"], command["player"]) in owners:
            return Tap("command", command)
        if command["type"] == "correct":
            with suppress(IllegalMove):
                if not next(_wrong_roads(RULES.apply(shown, command), truth), None):
                    return Tap("command", command)
    return None


def _wrong_roads(shown: City, truth: City) -> Iterator[Move]:
    drawn_owners = [road.player for road in shown.roads[: shown.players]]
    owners = [road.player for road in truth.roads[: len(drawn_owners)]]
    if len(owners) == len(drawn_owners) and owners != drawn_owners:
        yield {"type": "seating", "owners": owners}
    for drawn, real in zip(shown.roads, truth.roads, strict=False):
        if drawn.player != real.player or drawn.is_exit != real.is_exit:
            yield {"type": "remove", "road": len(shown.roads) - 1}
        elif not _looks_right(drawn, real):
            yield _exact(real)
        elif len(drawn.cars) != len(real.cars):
            yield {"type": "correct", "road": real.id, "cars": len(real.cars), "overrule": True}
    if len(shown.roads) > len(truth.roads):
        yield {"type": "remove", "road": len(shown.roads) - 1}


def _looks_right(drawn: Road, real: Road) -> bool:
    return (
        (drawn.start, drawn.to_height) == (real.start, real.to_height)
        and drawn.junction <= real.junction  # nobody minds a yellow disc that is not drawn yet
        and math.dist(drawn.from_mm, real.from_mm) < _FOOT_MM
        and math.dist(drawn.to_mm, real.to_mm) < (_FOOT_MM if real.is_exit else _COLUMN_MM)
    )


def _entry(road: Road) -> Move:
    move = _exact(road)
    del move["road"]
    if road.is_entrance:
        return move | {"type": "entrance", "player": road.player}
    return move | {"type": "road"}


def _exact(road: Road) -> Move:
    move: Move = {"type": "correct", "road": road.id, "to_mm": list(road.to_mm), "overrule": True}
    if road.is_entrance:
        return move | {"from_mm": list(road.from_mm)}
    shape = {"start": road.start, "height": road.to_height, "junction": road.junction}
    return move | shape | {"cars": None, "passes": []}


def _other_differences(shown: City, truth: City) -> Iterator[Move]:
    unmatched = list(shown.objects)
    for thing in truth.objects:
        alike = (t for t in unmatched if t.kind == thing.kind)
        drawn = next((t for t in alike if math.dist(t.at_mm, thing.at_mm) < _OBJECT_MM), None)
        if drawn:
            unmatched.remove(drawn)
        elif thing.solid or truth.settings.missions:  # otherwise it is only scenery
            yield {"type": "object", "kind": thing.kind, "at_mm": list(thing.at_mm)}
    yield from ({"type": "remove-object", "id": thing.id} for thing in unmatched)
    pairs = list(zip(shown.roads, truth.roads, strict=False))
    for drawn_road, real in pairs:
        for index, (car, real_car) in enumerate(zip(drawn_road.cars, real.cars, strict=True)):
            if car.type != real_car.type:
                shape = {"car": index, "car_type": real_car.type, "overrule": True}
                yield {"type": "car-type", "road": real.id, **shape}
    if shown.scores != truth.scores or (truth.begun and shown.turn != truth.turn):
        # A near miss on the map, or a yellow disc that nobody mentioned, has come to matter.
        for drawn_road, real in reversed(pairs):
            if drawn_road.junction != real.junction:
                yield _exact(real)
        if shown.turn is not None and shown.turn in truth.out:
            yield {"type": "retire", "player": shown.turn}
        for drawn_road, real in reversed(pairs):
            # Any other road begins at an earlier one's column, and moves with that.
            foot_is_off = real.is_entrance and drawn_road.from_mm != real.from_mm
            if foot_is_off or drawn_road.to_mm != real.to_mm:
                yield _exact(real)
