"""A game with no map. Its roads have heights and cars but no place, so none crosses another."""

from trestle.sdk import IllegalMove

from . import moves, turns
from .city import City, Laid

_NOWHERE = (0.0, 0.0)
_ON_A_MAP = moves.Entrance | moves.Extension | moves.PutObject | moves.CarType


def with_entrances(city: City) -> City:
    """Every entrance is alike, so nobody has to enter one."""
    for seat in range(city.players):
        laid = Laid(moves.Entrance(seat, _NOWHERE, _NOWHERE))
        city = turns.lay(city, laid, turns.judge(city, laid))
    return city


def as_usual(city: City, move: moves.HighwayMove) -> moves.HighwayMove:
    """The move as the other rules know it."""
    if city.settings.has_map:
        raise IllegalMove("has-map", "This game has a map, so say where the road goes.")
    if isinstance(move, moves.TalliedRoad):
        return moves.Extension(
            move.start,
            _NOWHERE,
            move.height,
            move.junction,
            cars=move.cars,
            begins=True,
            overrule=move.overrule,
        )
    if isinstance(move, moves.Remove) and city.road(move.road).is_entrance:
        raise IllegalMove("no-map", "With no map, the entrances always stand.")
    if isinstance(move, _ON_A_MAP):
        raise IllegalMove("no-map", "This game has no map.")
    return move
