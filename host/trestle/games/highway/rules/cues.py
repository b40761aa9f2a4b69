"""What the caller says of each move. Shorter than the news, since the map shows the rest."""

from collections import Counter

from trestle.sdk import Cue, Move
from trestle.sdk.cues import listed

from .city import City
from .news import announce, consequences
from .phrases import count, road_name, who
from .pieces import Road

_FEW_CARS = 2  # from here on, the table wants to know how many are left


def move_cue(before: City, move: Move, after: City) -> Cue | None:
    rest = consequences(before, move, after, aloud=True)
    match move["type"]:
        case "entrance" | "road" | "tally":
            return _road_cue(after, rest)
        case "collapse":
            return Cue("Collapse!", sound="fall", urgent=True)
        case "penalty" if after.collapse and after.supplies == before.supplies:
            return Cue(_sentences(["No penalty", *rest]), sound="move")
        case "object" | "remove-object" | "car-type":
            return Cue(_sentences(rest), sound="score" if rest else "move")
        case "correct" if after.cars_placed == before.cars_placed:
            corrected = f"Corrected: {road_name(after.roads[move['road']])}"
            return Cue(_sentences([corrected, *rest]), _sentences(rest), "move")
    news = announce(before, move, after, aloud=True)
    return Cue(news.text, sound="score" if news.kind == "mission" else "move") if news else None


def _road_cue(after: City, rest: list[str]) -> Cue:
    road = after.roads[-1]
    name = who(road.player)
    if road.is_entrance:
        # The plate cannot tell whose it is until play has begun.
        return Cue("", sound="move")
    if not road.cars:
        end = "junction" if road.junction else "column"
        built = "an exit" if road.is_exit else f"to a {end} of {road.to_height}"
        return Cue(_sentences([f"{name} builds {built}", *rest]), _sentences(rest), "move")
    cars = "a car" if len(road.cars) == 1 else count(len(road.cars), "car")
    left = after.supplies[road.player].cars
    rest = [f"{left} to go"] * (0 < left <= _FEW_CARS) + rest
    way = _way(after, road)
    full = f"{name} {way}, and places {cars}" if way else f"{name} places {cars}"
    return Cue(_sentences([full, *rest]), _sentences([f"{name} places {cars}", *rest]), "score")


def _way(city: City, road: Road) -> str:
    """How its cars were earned, such as "crosses over Bo twice and under Cleo"."""
    passes = Counter(
        (car.reason, city.roads[car.road].player) for car in road.cars if car.road is not None
    )
    parts = [
        f"{side} {who(player)}{'' if times == 1 else ' twice' if times == 2 else f' {times} times'}"
        for (side, player), times in passes.items()
    ]
    deeds = [f"crosses {listed(parts)}"] * bool(parts) + ["builds an exit"] * road.is_exit
    return ", ".join(deeds)


def _sentences(parts: list[str]) -> str:
    return " ".join(f"{part}." for part in parts)
