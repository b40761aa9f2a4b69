"""Names for pieces and reasons for cars. "{0}" to "{3}" stand for the players."""

from trestle.sdk.views import IllegalMoveOf

from .city import City
from .pieces import COLOURS, Car, Piece, Road

OBJECT_NAMES = {
    "building": "a building",
    "tower": "the tower",
    "airport": "the airport",
    "green": "the green area",
    "rainbow": "the rainbow",
    "development": "a development area",
}
_ORDINALS = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"),
    *("ninth", "tenth", "eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth"),
)


def who(player: int) -> str:
    return f"{{{player}}}"


def in_colours(text: str) -> str:
    """For where nobody's name is known."""
    return text.format(*COLOURS)


def refusal(code: str, wording: str) -> IllegalMoveOf:
    return IllegalMoveOf(code, wording, COLOURS)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if abs(number) == 1 else 's'}"


def _nth(number: int, noun: str) -> str:
    return f"{_ORDINALS[number - 1]} {noun}" if number <= len(_ORDINALS) else f"{noun} {number}"


def road_name(road: Road) -> str:
    noun = "entrance" if road.is_entrance else _nth(road.number, "road")
    return f"{who(road.player)}’s {noun}"


def piece_name(city: City, piece: Piece) -> str:
    if piece.kind == "object":
        return OBJECT_NAMES[city.object(piece.id).kind]
    road = city.roads[piece.id]
    if piece.kind == "column":
        return f"{who(road.player)}’s {_nth(road.number, 'column')}"
    return road_name(road) if piece.kind == "road" else f"a car on {road_name(road)}"


def explain(city: City, road: Road) -> tuple[str, ...]:
    """Why each car stands on `road`."""
    return tuple(_reason(city, car) for car in road.cars)


def _reason(city: City, car: Car) -> str:
    if car.road is not None:
        return f"first {car.reason} {road_name(city.roads[car.road])}"
    return "agreed by the players" if car.reason == "agreed" else f"for the {car.reason} ramp"


def explain_unpaid(city: City, road: Road) -> tuple[str, ...]:
    """Why each of its other crossings earned nothing."""
    paid = {car.road for car in road.cars}
    reasons = []
    for crossing in road.crossings:
        other = city.roads[crossing.road]
        if other.id in paid:
            continue
        if other.player == road.player:
            why = "your own roads pay nothing"
        elif crossing.pays:
            why = "no car was placed"
        elif road.is_entrance or (road.is_exit and not city.settings.exits_cross):
            why = "this ramp earns no crossings"
        elif (other.is_entrance or other.is_exit) and not city.settings.ramps_pay:
            why = "ramps pay nothing"
        else:
            why = "already taken"
        reasons.append(f"{crossing.side} {road_name(other)}: {why}")
    return tuple(reasons)
