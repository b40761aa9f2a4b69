"""Changing a road that already stands. Later roads, cars and turns are worked out again."""

from dataclasses import replace

from msgspec import UNSET, structs

from trestle.sdk import IllegalMove

from .building import BrokenRule
from .city import City, Laid
from .moves import CarType, CorrectRoad, Entrance, Pass, Remove
from .phrases import who
from .pieces import Fault, Road
from .turns import replay, take_the_lead


def correct(city: City, move: CorrectRoad) -> City:
    before = city.road(move.road)
    place, laid = _entry(city, move.road)
    changes = {
        name: value
        for name, value in structs.asdict(move).items()
        if value is not UNSET and name not in ("road", "overrule", "afresh")
    }
    if misfits := sorted(changes.keys() - set(laid.plan.__struct_fields__)):
        noun = "An entrance" if isinstance(laid.plan, Entrance) else "A road after the entrance"
        raise IllegalMove("not-correctable", f"{noun} has no {misfits[0]} to correct.")
    if move.height == 0 and any(road.start == move.road for road in city.roads):
        raise IllegalMove("not-correctable", "A road leaves that column, so it is not an exit.")
    opened_the_game = place == move.road == city.players and before.player == city.first
    if opened_the_game and move.start is not UNSET:
        city = take_the_lead(city, city.column(move.start).player, move.overrule)
    if move.afresh:
        city = _without_stale_rulings(city, move)
        laid = _entry(city, move.road)[1]
    laid = replace(laid, plan=structs.replace(laid.plan, **changes))
    after = _rewrite(city, place, laid)
    # Only this road is held to the rules, so that a run of misreads can be put right one by one.
    known = {fault.key for fault in before.faults}
    faults = [fault for fault in after.roads[move.road].faults if fault.key not in known]
    if not faults:
        return after
    if not move.overrule:
        raise BrokenRule(faults)
    laid = replace(laid, overruled=laid.overruled | {fault.key for fault in faults})
    return replace(after, history=(*after.history[:place], laid, *after.history[place + 1 :]))


def _without_stale_rulings(city: City, move: CorrectRoad) -> City:
    """What players said of a crossing, or of a road's cars, held for the roads as they were."""
    road = city.roads[move.road]
    said = move.from_mm, move.to_mm, move.start
    was = road.from_mm, road.to_mm, road.start
    moved = any(new not in (UNSET, old) for new, old in zip(said, was, strict=True))
    raised = move.height not in (UNSET, road.to_height)
    if not (city.settings.has_map and (moved or raised)):
        return city
    changed = {road.id}
    if raised or move.to_mm not in (UNSET, road.to_mm):  # its column carries the next roads too
        changed |= {other.id for other in city.roads if other.start == road.id}
    history = list(city.history)
    for road_id, (place, laid) in enumerate(_entries(city)):
        if isinstance(laid.plan, Entrance):
            continue
        passes = tuple(
            ruling
            for ruling in laid.plan.passes
            if not changed & {road_id, ruling.road} or (ruling.side == "clear" and not moved)
        )
        cars = None if road_id == road.id else laid.plan.cars
        history[place] = replace(laid, plan=structs.replace(laid.plan, passes=passes, cars=cars))
    return replace(city, history=tuple(history))


def remove(city: City, move: Remove) -> City:
    if city.road(move.road) is not city.roads[-1]:
        raise IllegalMove("not-newest", "Only the newest road can be taken away.")
    place, _ = _entry(city, move.road)
    return replay(city, city.history[:place] + city.history[place + 1 :])


def set_car_type(city: City, move: CarType) -> City:
    road = city.road(move.road)
    if move.car >= len(road.cars):
        raise IllegalMove("no-such-piece", "That car is not on the map.")
    types = [car.type for car in road.cars]
    in_use = move.car_type != types[move.car] and move.car_type in types_used(city, road.player)
    if in_use and not move.overrule:
        sentence = f"{who(road.player)}’s car of that shape is already on the highway."
        raise BrokenRule([Fault("type-used", sentence)])
    types[move.car] = move.car_type
    place, laid = _entry(city, move.road)
    return _rewrite(city, place, replace(laid, car_types=tuple(types)))


def types_used(city: City, player: int) -> set[int]:
    return {
        car.type for road in city.roads if road.player == player for car in road.cars if car.type
    }


def rulings(city: City, road: Road) -> tuple[Pass, ...]:
    """What players have said about how that road passes others."""
    plan = _entry(city, road.id)[1].plan
    return () if isinstance(plan, Entrance) else plan.passes


def has_agreed_cars(city: City, road: Road) -> bool:
    plan = _entry(city, road.id)[1].plan
    return not isinstance(plan, Entrance) and plan.cars is not None


def was_overruled(city: City, road: Road, fault: Fault) -> bool:
    """If not, the fault came later, with a change to something else."""
    return fault.key in _entry(city, road.id)[1].overruled


def _entries(city: City) -> list[tuple[int, Laid]]:
    """Each road's, with its place in the history."""
    return [(place, event) for place, event in enumerate(city.history) if isinstance(event, Laid)]


def _entry(city: City, road_id: int) -> tuple[int, Laid]:
    return _entries(city)[road_id]


def _rewrite(city: City, place: int, laid: Laid) -> City:
    return replay(city, (*city.history[:place], laid, *city.history[place + 1 :]))
