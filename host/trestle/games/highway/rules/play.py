"""One move applied to a city."""

from dataclasses import replace

from msgspec import structs

from trestle.sdk import IllegalMove, Move

from . import collapses, corrections, moves, seating, tally, turns
from .building import BrokenRule
from .city import City, Laid
from .missions import MissionClaim
from .phrases import refusal, who
from .pieces import CityObject, Road

MOST_AWARDS = 100


def apply(city: City, untrusted: Move) -> City:
    move = moves.read_move(untrusted)
    if not city.settings.has_map or isinstance(move, moves.TalliedRoad):
        move = tally.as_usual(city, move)
    match move:
        case moves.Extension() if not (city.collapse or city.finished):
            return _build(city, move)  # first, as a follower tries hundreds of these a second
        case moves.SetSizes():
            given = {name: mm for name, mm in structs.asdict(move).items() if mm is not None}
            return replace(city, sizes=replace(city.sizes, **given))
        case moves.Blame() | moves.Dismiss() | moves.Penalty() | moves.Rebuilt():
            return collapses.settle(city, move)
        case moves.Seating():
            return seating.reseat(city, move)
    if city.collapse:
        raise IllegalMove("collapsed", "Play has stopped for a collapse. Settle that first.")
    match move:
        case moves.CorrectRoad():
            return corrections.correct(city, move)
        case moves.Remove():
            return corrections.remove(city, move)
        case moves.CarType():
            return corrections.set_car_type(city, move)
        case moves.PutObject():
            return _put_object(city, move)
        case moves.RemoveObject():
            gone = city.object(move.id)
            return replace(city, objects=tuple(t for t in city.objects if t is not gone))
        case moves.Award():
            return _award(city, move)
        case moves.Fall():  # the winning road can bring the city down like any other
            builder = city.roads[-1].player if city.turn is None else city.turn
            return collapses.raise_alarm(city, move, builder)
    if city.turn is None:
        raise IllegalMove("game-over", "The game is over. Undo the last road to play on.")
    if isinstance(move, moves.Retire):
        return _retire(city, move)
    assert isinstance(move, moves.RoadPlan)
    return _build(city, move)


def preview(city: City, untrusted: Move) -> Road:
    """The road that an "entrance" or "road" move would add, whatever rules it breaks."""
    move = moves.read_move(untrusted)
    if not isinstance(move, moves.RoadPlan):
        raise IllegalMove("malformed", "Only an entrance or a road can be previewed.")
    return _judge(city, move)


def _judge(city: City, plan: moves.RoadPlan) -> Road:
    if isinstance(plan, moves.Entrance):
        if any(road.player == plan.player for road in city.roads):
            raise refusal("has-entrance", f"{who(plan.player)} already has an entrance.")
    elif city.setting_up:
        raise IllegalMove("entrances-first", "Everyone builds an entrance before the first road.")
    if len(city.roads) >= moves.MOST_ROADS:
        raise IllegalMove("city-full", f"A city holds at most {moves.MOST_ROADS} roads.")
    return turns.judge(city, Laid(plan))


def _build(city: City, plan: moves.RoadPlan) -> City:
    road = _judge(city, plan)
    if road.faults and not plan.overrule:
        raise BrokenRule(road.faults)
    if isinstance(plan, moves.Extension) and plan.from_junction:
        start = city.roads[plan.start]
        if not (start.junction or start.is_entrance):
            city = corrections.correct(
                city, moves.CorrectRoad(start.id, junction=True, overrule=True)
            )
        plan = structs.replace(plan, from_junction=False)
    if isinstance(plan, moves.Extension) and not city.begun and road.player != city.turn:
        city = turns.take_the_lead(city, road.player, plan.overrule and not plan.begins)
    laid = Laid(plan, (), frozenset(f.key for f in road.faults)) if road.faults else Laid(plan)
    return turns.lay(city, laid, road)


def _put_object(city: City, move: moves.PutObject) -> City:
    if move.id is not None:
        object_id = city.object(move.id).id
    elif len(city.objects) < moves.MOST_OBJECTS:
        object_id = min(set(range(moves.MOST_OBJECTS)) - {thing.id for thing in city.objects})
    else:
        raise IllegalMove("city-full", f"A city holds at most {moves.MOST_OBJECTS} objects.")
    size_mm = move.size_mm or city.sizes.of_object(move.kind)
    thing = CityObject(object_id, move.kind, move.at_mm, size_mm, move.angle_deg)
    return replace(city, objects=(*(t for t in city.objects if t.id != object_id), thing))


def _award(city: City, move: moves.Award) -> City:
    if not city.settings.missions:
        raise IllegalMove("no-missions", "The basic game has no missions to award.")
    if len(city.awards) >= MOST_AWARDS:
        raise IllegalMove("city-full", f"A game holds at most {MOST_AWARDS} awards.")
    label = move.label.strip() or "Mission"
    claim = MissionClaim("award", city.seat(move.player), move.points, None, label)
    return replace(city, awards=(*city.awards, claim))


def _retire(city: City, move: moves.Retire) -> City:
    if city.seat(move.player) in city.out:
        raise refusal("already-out", f"{who(move.player)} is already out.")
    if city.setting_up:
        raise IllegalMove("entrances-first", "Everyone builds an entrance before anyone retires.")
    return turns.retire(city, move)
