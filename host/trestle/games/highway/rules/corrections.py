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
        if value is not UNSET and name not in ("road", "overrule")
    }
    if misfits := sorted(changes.keys() - set(laid.plan.__struct_fields__)):
        noun = "An entrance" if isinstance(laid.plan, Entrance) else "A road after the entrance"
        raise IllegalMove("not-correctable", f"{noun} has no {misfits[0]} to correct.")
    if move.height == 0 and any(road.start == move.road for road in city.roads):
        raise IllegalMove("not-correctable", "A road leaves that column, so it is not an exit.")
    opened_the_game = place == move.road == city.players and before.player == city.first
    if opened_the_game and move.start is not UNSET:
        city = take_the_lead(city, city.column(move.start).player, move.overrule)
    after = _rewrite(city, place, replace(laid, plan=structs.replace(laid.plan, **changes)))
    # Only this road is held to the rules, so that a run of misreads can be put right one by one.
    known = {(fault.code, fault.piece) for fault in before.faults}
    faults = [f for f in after.roads[move.road].faults if (f.code, f.piece) not in known]
    if faults and not move.overrule:
        raise BrokenRule(faults)
    return after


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


def _entry(city: City, road_id: int) -> tuple[int, Laid]:
    entries = [
        (place, event) for place, event in enumerate(city.history) if isinstance(event, Laid)
    ]
    return entries[road_id]


def _rewrite(city: City, place: int, laid: Laid) -> City:
    return replay(city, (*city.history[:place], laid, *city.history[place + 1 :]))
