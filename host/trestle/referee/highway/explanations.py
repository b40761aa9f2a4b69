"""Every way to carry a reading on by one step."""

import math
from collections.abc import Iterator
from dataclasses import replace

from trestle.games.highway import RULES, City, CityObject
from trestle.games.rules import IllegalMove, Move
from trestle.referee.highway.estimates import (
    STEADY,
    Load,
    Spot,
    Step,
    as_json,
    direction,
    place,
    surprise,
)
from trestle.referee.highway.handling import on_stick, outcomes
from trestle.referee.highway.survey import aim, survey, unaimed_ramps
from trestle.referee.highway.turn import Reading, Turn

_DRAUGHT = 1.5
_NUDGE = 4.5
_NUDGE_G_MM = 30.0
_STRAY = 6.0
_UNWATCHED_STRAY = 1.0
_MOST_STRAYS = 12
_ABANDONED = 8.0
_LATE_CAR = 3.0
_BUILDING = 1.0
_MISSION_OBJECT = -1.0  # many come before the first road
_LIGHTEST_BUILDING_DISCS = 2.5
SAME_OBJECT_MM = 45.0
_OBJECT_VAR = 20.0**2


def carry_on(reading: Reading, step: Step) -> Iterator[Reading]:
    budget = _stray_cost(step)
    stray = replace(reading, strays=(*reading.strays, step.load)[-_MOST_STRAYS:])
    yield _dearer(stray, budget)
    yield from _no_change(reading, step.load)
    yield from _late_car(reading, step)
    starts = [reading]
    if abs(step.load.g) > reading.masses.lightest_g / 3:
        if reading.turn.begun:
            starts.append(end_turn(reading))
        starts += _late_roads(starts[-1])
    for start in starts:
        if start.turn.city.finished and not start.turn.settled:
            continue
        for cost, turn, masses in outcomes(start.turn, start.masses, step, budget + 4):
            yield replace(start, turn=turn, masses=masses, evidence=start.evidence + cost)
        if not start.turn.begun and not step.pads and not step.unwatched:
            yield from _objects(start, step.load)


def end_turn(reading: Reading) -> Reading:
    """The next player begins. Discs that never got a stick were no column after all."""
    turn = survey(reading.turn, over=True)
    reading = replace(reading, turn=turn)
    ended = replace(
        reading,
        turn=Turn(turn.after, turn.accuracy_after()),
        moves=reading.all_moves,
        evidence=reading.cost,
    )
    if turn.move:
        return _aim_entrance(replace(ended, last=turn, unseen=()), turn)
    if turn.road:
        felt = turn.road.id if turn.stick else None
        return replace(ended, last=turn, unseen=tuple(n for n in ended.unseen if n != felt))
    left = [Load.of_piece(turn.column_g, turn.column.at)] if turn.discs else []
    return _dearer(replace(ended, strays=(*ended.strays, *left)), _ABANDONED)


def _aim_entrance(ended: Reading, turn: Turn) -> Reading:
    """Of an entrance built all at once only the centre of weight is known, until a road leaves."""
    stick, city, masses = turn.stick, ended.turn.city, ended.masses
    if not (stick and stick.start is not None and stick.start_at is not None):
        return ended
    ramp = city.roads[stick.start]
    if not ramp.is_entrance or ramp not in unaimed_ramps(city):
        return ended
    top, foot = place(ramp.to_mm), place(ramp.from_mm)
    centre = top + (foot - top) / 2 * masses.stick_g / (masses.stick_g + masses.disc_g)
    found = centre + abs(top - centre) * direction(stick.start_at - centre)
    return next(_with(ended, aim(city, ramp, found, centre)), ended)


def _late_roads(blank: Reading) -> list[Reading]:
    """After an outage the steps of roads that were entered meanwhile arrive, oldest first."""
    city, accuracy = blank.turn.city, blank.turn.accuracy
    return [
        replace(blank, turn=Turn.of_road(city, road_id, accuracy))
        for road_id in blank.unseen
        if road_id < len(city.roads)
    ]


def object_at(city: City, at: complex) -> CityObject | None:
    near = (t for t in city.objects if abs(place(t.at_mm) - at) < SAME_OBJECT_MM)
    return min(near, key=lambda thing: abs(place(thing.at_mm) - at), default=None)


def _dearer(reading: Reading, cost: float) -> Reading:
    return replace(reading, evidence=reading.evidence + cost)


def _anything_cost(load: Load, spot: Spot) -> float:
    """For a thing of any weight."""
    where, _ = spot.weighed(load.g_mm, load.var_g_mm + 100.0**2, load.g, 0, STEADY)
    return math.log(5 * (abs(load.g) + 1)) + min(where, 30.0)


def _stray_cost(step: Step) -> float:
    return (_UNWATCHED_STRAY if step.unwatched else _STRAY) + _anything_cost(step.load, Spot())


def _zero_cost(load: Load) -> float:
    """For a net change that should be none, apart from a piece nudged a little."""
    balance = surprise(load.g_mm, load.var_g_mm + _NUDGE_G_MM**2, 2)
    return surprise(load.g, load.var_g, 1) + balance


def _no_change(reading: Reading, load: Load) -> Iterator[Reading]:
    """A draught or a nudge; or tweezers taken off the plate, or an old piece put back."""
    draught = surprise(load.g, load.var_g, 1) + surprise(load.g_mm, load.var_g_mm, 2)
    yield _dearer(reading, min(_DRAUGHT + draught, _NUDGE + _zero_cost(load)))
    strays = reading.strays
    for index, stray in enumerate(strays):
        rest = strays[:index] + strays[index + 1 :]
        yield _dearer(replace(reading, strays=rest), _zero_cost(load + stray))
    if len(strays) > 1:
        yield _dearer(replace(reading, strays=()), _zero_cost(sum(strays, load)))


def _late_car(reading: Reading, step: Step) -> Iterator[Reading]:
    """The last player puts a car right after the next has begun."""
    last, turn = reading.last, reading.turn
    if last is None or last.road is None or abs(step.load.g) > 2 * reading.masses.car_g:
        return
    cars = 1 if step.load.g > 0 else -1
    if last.cars + cars < 0:
        return
    cost, _ = on_stick(last.road, reading.masses, step, cars)
    amended = replace(last, cars=last.cars + cars)
    reading = _dearer(reading, cost + _LATE_CAR)
    if last.move and reading.moves[-1:] == (last.move,) and turn.stick is None:
        amended = survey(amended, over=True)
        assert amended.move is not None
        if amended.after.finished:
            turn = Turn(amended.after)
        reading = replace(
            _dearer(reading, amended.doubt - last.doubt),
            moves=(*reading.moves[:-1], amended.move),
            turn=survey(replace(turn, city=amended.after)),
        )
    yield replace(reading, last=amended)


def _objects(reading: Reading, load: Load) -> Iterator[Reading]:
    """City objects come, and may go again, until the first road after the entrances."""
    city = reading.turn.city
    if len(city.roads) > city.players:
        return
    # A flat mission tile can be as light as a disc, and only the players can say what it is.
    missions = bool(city.settings.missions)
    if load.g > reading.masses.disc_g * (0.5 if missions else _LIGHTEST_BUILDING_DISCS):
        placed = replace(reading, objects=(*reading.objects, load))
        # It goes where the map has it, or on a tile that is down already, or anywhere.
        known = [place(thing.at_mm) for thing in city.objects] + [t.at for t in reading.objects]
        spots = [Spot(), *(Spot(at, _OBJECT_VAR) for at in known)]
        cost = min(_anything_cost(load, spot) for spot in spots)
        placed = _dearer(placed, cost + (_MISSION_OBJECT if missions else _BUILDING))
        if missions or object_at(city, load.at):
            yield placed
        else:
            yield from _with(
                placed, {"type": "object", "kind": "building", "at_mm": as_json(load.at)}
            )
    for index, thing in enumerate(reading.objects):
        taken = replace(reading, objects=reading.objects[:index] + reading.objects[index + 1 :])
        taken = _dearer(taken, _zero_cost(load + thing + Load(var_g_mm=(3 * thing.g) ** 2)))
        mapped = object_at(city, thing.at)
        if missions or mapped is None:
            yield taken
        else:
            yield from _with(taken, {"type": "remove-object", "id": mapped.id})


def _with(reading: Reading, move: Move) -> Iterator[Reading]:
    try:
        city = RULES.apply(reading.turn.city, move)
    except IllegalMove:
        return
    yield replace(reading, moves=(*reading.moves, move), turn=replace(reading.turn, city=city))
