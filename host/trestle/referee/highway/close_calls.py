"""Crossings too close for the measurements to call are settled by the cars that were placed."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from trestle.games.highway import Road, preview
from trestle.games.rules import Json
from trestle.referee.highway.estimates import nearest_fraction, place
from trestle.referee.highway.turn import Turn

_ANY_CALL = 0.7
_FAR_FETCHED = 6.0
_MOST_CALLS = 4
_NEARLY_TOUCHING = 1.5


def agree_with_cars(turn: Turn, mistake: float) -> tuple[Turn, float]:
    """The turn with the likeliest rulings that earn its cars, and their cost.

    The turn is unchanged where a player's `mistake` costs less.
    """
    assert turn.move is not None
    assert turn.road is not None
    if turn.road.is_entrance:
        return turn, mistake
    calls = sorted(_calls(turn, turn.road), key=lambda call: call[0])[:_MOST_CALLS]
    options = [(cost, [ruling]) for cost, ruling in calls]
    options += [(a + b, [first, second]) for (a, first), (b, second) in combinations(calls, 2)]
    for cost, passes in sorted(options, key=lambda option: option[0]):
        if cost > min(mistake + 1, _FAR_FETCHED):
            break
        move = turn.move | {"passes": passes}
        road = preview(turn.city, move)
        if len(road.cars) == turn.cars:
            return replace(turn, move=move, road=road), min(cost, mistake)
    return turn, mistake


def _calls(turn: Turn, road: Road) -> Iterator[tuple[float, Json]]:
    """Each way in which the map could be wrong about passing a road, with its cost."""
    crossings = {crossing.road: crossing for crossing in road.crossings}
    for other in turn.city.roads:
        if road.start in (other.id, other.start):
            continue
        cost, mine, theirs = _narrowest(road, turn.road_accuracy, other, turn.accuracy_of(other.id))
        crossing = crossings.get(other.id)
        if crossing is None:
            side = "over" if road.height_at(mine) > other.height_at(theirs) else "under"
            yield cost, {"road": other.id, "side": side}
            continue
        yield cost, {"road": other.id, "side": "clear"}
        if crossing.gap_mm < turn.city.sizes.stick_height_mm:
            side = "under" if crossing.side == "over" else "over"
            yield _NEARLY_TOUCHING, {"road": other.id, "side": side}


def _narrowest(
    road: Road, accuracy: tuple[float, float], other: Road, other_accuracy: tuple[float, float]
) -> tuple[float, float, float]:
    """The cost of moving an end of one road across the other, and where along each that is."""
    a, b, c, d = map(place, (road.from_mm, road.to_mm, other.from_mm, other.to_mm))
    approaches = (
        (0.0, nearest_fraction(a, c, d)),
        (1.0, nearest_fraction(b, c, d)),
        (nearest_fraction(c, a, b), 0.0),
        (nearest_fraction(d, a, b), 1.0),
    )

    def cost(mine: float, theirs: float) -> float:
        apart = abs(a + (b - a) * mine - c - (d - c) * theirs)
        variance = _variance_at(mine, accuracy) + _variance_at(theirs, other_accuracy)
        return _ANY_CALL + apart**2 / variance / 2

    return min((cost(mine, theirs), mine, theirs) for mine, theirs in approaches)


def _variance_at(fraction: float, accuracy: tuple[float, float]) -> float:
    return (1 - fraction) * accuracy[0] + fraction * accuracy[1] + 1
