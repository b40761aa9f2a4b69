"""Crossings too close for the measurements to call are settled by the cars that were placed."""

from collections.abc import Callable, Iterator
from itertools import combinations

from trestle.sdk import Json, Move

from ...rules import City, Road, preview
from .estimates import nearest_fraction, place

_ANY_CALL = 0.7
_FAR_FETCHED = 6.0
_MOST_CALLS = 4
_NEARLY_TOUCHING = 1.5
_NEAR_MM = 40.0

Accuracy = tuple[float, float]  # the variance of a road's two ends


def agree_with_cars(
    city: City,
    move: Move,
    road: Road,
    cars: int,
    accuracy_of: Callable[[int], Accuracy],
    mistake: float,
) -> tuple[Move, float]:
    """The move with the likeliest rulings that earn those cars, and their cost.

    The move is unchanged where a player's `mistake` costs less.
    """
    if road.is_entrance:
        return move, mistake
    calls = sorted(_calls(city, road, accuracy_of), key=lambda call: call[0])[:_MOST_CALLS]
    options = [(cost, [ruling]) for cost, ruling in calls]
    options += [(a + b, [first, second]) for (a, first), (b, second) in combinations(calls, 2)]
    for cost, passes in sorted(options, key=lambda option: option[0]):
        if cost > min(mistake + (cars > len(road.cars)), _FAR_FETCHED):
            break
        ruled = move | {"passes": passes}
        if len(preview(city, ruled).cars) == cars:
            return ruled, min(cost, mistake)
    return move, mistake


def _calls(
    city: City, road: Road, accuracy_of: Callable[[int], Accuracy]
) -> Iterator[tuple[float, Json]]:
    """Each way in which the map could be wrong about passing a road, with its cost."""
    crossings = {crossing.road: crossing for crossing in road.crossings}
    accuracy = accuracy_of(road.id)
    for other in city.roads_near(road, _NEAR_MM + 2 * max(accuracy) ** 0.5):
        if road.start in (other.id, other.start):
            continue
        cost, mine, theirs = _narrowest(road, accuracy, other, accuracy_of(other.id))
        crossing = crossings.get(other.id)
        if crossing is None:
            side = "over" if road.height_at(mine) > other.height_at(theirs) else "under"
            yield cost, {"road": other.id, "side": side}
            continue
        yield cost, {"road": other.id, "side": "clear"}
        if crossing.gap_mm < city.sizes.stick_height_mm:
            side = "under" if crossing.side == "over" else "over"
            yield _NEARLY_TOUCHING, {"road": other.id, "side": side}


def _narrowest(
    road: Road, accuracy: Accuracy, other: Road, other_accuracy: Accuracy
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


def _variance_at(fraction: float, accuracy: Accuracy) -> float:
    return (1 - fraction) * accuracy[0] + fraction * accuracy[1] + 1
