"""Choosing a collapse whose penalty leaves the rest of a plan as it was."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from trestle.games.highway import RULES, City, Piece, Road, propose_penalty
from trestle.games.rules import IllegalMove, Move

_TOPPLES_COLUMN = 0.3


@dataclass(frozen=True)
class Accident:
    offender: int
    pieces: tuple[Piece, ...]
    after: City  # rebuilt, with the penalty paid


def choose_accident(random: Random, city: City, rest: Sequence[Move], final: City) -> Accident:
    """A rival's pieces if the offender can spare the discs, and otherwise their own."""
    assert city.turn is not None
    for offender in dict.fromkeys((city.turn, city.roads[-1].player)):
        affordable: dict[str, bool] = {}
        for pieces in _wrecks(random, city, offender):
            penalty = propose_penalty(city, offender, pieces)
            after = pay(city, penalty)
            if str(penalty) not in affordable:
                affordable[str(penalty)] = _still_ends_as(after, rest, final)
            if affordable[str(penalty)]:
                return Accident(offender, pieces, after)
    own = city.roads[-1]
    nothing = propose_penalty(city, own.player, ())
    return Accident(own.player, _stick_and_cars(own), pay(city, nothing))


def pay(city: City, penalty: Move) -> City:
    for move in ({"type": "collapse"}, penalty, {"type": "rebuilt"}):
        city = RULES.apply(city, move)
    return city


def _wrecks(random: Random, city: City, offender: int) -> Iterator[tuple[Piece, ...]]:
    rivals = [road for road in city.roads if road.player != offender]
    random.shuffle(rivals)
    rivals.sort(key=lambda road: not (road.from_height and road.to_height))  # ramps last
    for road in rivals:
        if road.to_height > 1 and random.random() < _TOPPLES_COLUMN:
            onward = (other for other in city.roads if other.start == road.id)
            carried = [piece for other in (road, *onward) for piece in _stick_and_cars(other)]
            yield Piece("column", road.id), *carried
        yield _stick_and_cars(road)


def _stick_and_cars(road: Road) -> tuple[Piece, ...]:
    return Piece("road", road.id), *[Piece("car", road.id)] * len(road.cars)


def _still_ends_as(city: City, rest: Sequence[Move], final: City) -> bool:
    try:
        for move in rest:
            city = RULES.apply(city, move)
    except IllegalMove:
        return False
    return city.finished and RULES.winners(city) == RULES.winners(final)
