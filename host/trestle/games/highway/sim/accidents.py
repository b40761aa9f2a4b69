"""Choosing a collapse whose penalty leaves the rest of a plan as it was."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from trestle.sdk import IllegalMove, Move

from ..rules import RULES, City, Piece, Road, propose_penalty

_TOPPLES_COLUMN = 0.3


@dataclass(frozen=True)
class Accident:
    offender: int
    pieces: tuple[Piece, ...]
    after: City  # rebuilt, with the penalty paid
    rest: tuple[Move, ...]  # of the plan


def choose_accident(random: Random, city: City, rest: Sequence[Move], final: City) -> Accident:
    """A rival's pieces if somebody can spare the discs, and otherwise the last builder's own."""
    assert city.turn is not None
    own = city.roads[-1]
    nothing = pay(city, propose_penalty(city, own.player, ()))
    fallback, found = Accident(own.player, _stick_and_cars(own), nothing, tuple(rest)), False
    for offender in dict.fromkeys((city.turn, own.player, *range(city.players))):
        endings: dict[str, tuple[Move, ...] | None] = {}
        for pieces in _wrecks(random, city, offender):
            penalty = propose_penalty(city, offender, pieces)
            after = pay(city, penalty)
            if str(penalty) not in endings:
                endings[str(penalty)] = _ending(after, rest, final)
            ending = endings[str(penalty)]
            if ending == tuple(rest):
                return Accident(offender, pieces, after, ending)
            if ending and not found:
                fallback, found = Accident(offender, pieces, after, ending), True
    return fallback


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


def _ending(city: City, rest: Sequence[Move], final: City) -> tuple[Move, ...] | None:
    """The planned moves, if they still work. Whoever was to run out of discs retires instead."""
    moves: list[Move] = []
    try:
        for move in (*rest, None):
            while city.turn in final.out and not _is_wanted(city, move):
                moves.append({"type": "retire", "player": city.turn})
                city = RULES.apply(city, moves[-1])
            if move:
                moves.append(move)
                city = RULES.apply(city, move)
    except IllegalMove:
        return None
    return tuple(moves) if city.finished and RULES.winners(city) == RULES.winners(final) else None


def _is_wanted(city: City, move: Move | None) -> bool:
    """Whether the plan's next move can be made with the turn where it is."""
    if move is None:
        return False
    if move["type"] == "road":
        return city.roads[move["start"]].player == city.turn
    return bool(move["type"] != "retire" or move["player"] == city.turn)
