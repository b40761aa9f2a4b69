"""Carrying a reading on from whatever the players have made of the game by hand."""

from collections.abc import Iterator
from dataclasses import replace

from trestle.games.highway import City, Road
from trestle.referee.highway.estimates import Load, Masses, Spot, place
from trestle.referee.highway.explanations import object_at
from trestle.referee.highway.survey import survey
from trestle.referee.highway.turn import TAPPED_VAR, Reading, Turn

_SAME_COLUMN_MM = 50.0
_LESS_LIKELY = 2.0
_MOST_UNSEEN = 6


def hand_over(reading: Reading, before: City, city: City) -> Iterator[Reading]:
    """The readings that agree with `city`, which a move of the players' made out of `before`."""
    turn = reading.turn
    last = reading.last and reading.last.road and _settle(reading.last, city, reading.last.road.id)
    reading = replace(reading, moves=(), last=last or None)
    if len(city.objects) > len(before.objects):
        newest = city.objects[-1]
        strays = (load for load in reading.strays if object_at(city, load.at) is not newest)
        reading = replace(reading, strays=tuple(strays))
    if len(city.roads) < len(before.roads):
        yield from _struck(reading, before.roads[-1], city)
    elif len(city.roads) > len(turn.city.roads):
        yield from _entered(reading, city, by_hand=len(city.roads) > len(before.roads))
    elif turn.settled and turn.road:
        yield replace(reading, turn=_settle(turn, city, turn.road.id) or Turn(city))
    else:
        yield replace(reading, turn=_moved_to(turn, city))


def _settle(turn: Turn, city: City, road_id: int) -> Turn | None:
    """The turn whose pieces belong to that road of the city."""
    if not 0 <= road_id < len(city.roads):
        return None
    road = city.roads[road_id]
    seen = turn.discs and abs(turn.column.at - place(road.to_mm)) < _SAME_COLUMN_MM
    # With the stick on it the column is complete, however many discs were counted.
    discs = road.to_height if turn.stick else min(turn.discs, road.to_height)
    return replace(
        turn,
        city=city,
        accuracy=turn.accuracy_after()[: len(city.roads)],
        discs=discs,
        column=turn.column if seen else Spot(place(road.to_mm), TAPPED_VAR),
        settled=True,
        move=None,
        road=road,
        doubt=0.0,
    )


def _moved_to(turn: Turn, city: City) -> Turn:
    """The same loose pieces, in a city that has changed around them."""
    if city.finished or city.collapse:
        return replace(turn, city=city, move=None)
    start = turn.stick.start if turn.stick else None
    if start is None:
        fits = city.setting_up
    else:
        fits = start < len(city.roads) and not city.roads[start].is_exit
    return survey(
        replace(turn, city=city) if fits else replace(turn, city=city, stick=None, cars=0)
    )


def _entered(reading: Reading, city: City, *, by_hand: bool) -> Iterator[Reading]:
    """The new road's pieces may be down already, or partly, or be still in the player's hand."""
    turn, road = reading.turn, city.roads[-1]
    if by_hand:  # it accounts for weight that nothing explained
        reading = replace(
            reading,
            strays=_less(reading.strays, road, reading.masses),
            unseen=(*reading.unseen, road.id)[-_MOST_UNSEEN:],
        )
    unseen = Turn.of_road(city, road.id, turn.accuracy)
    same = _settle(turn, city, road.id)
    assert same is not None
    near = abs(turn.column.at - place(road.to_mm)) < _SAME_COLUMN_MM
    if turn.settled or not turn.begun:
        yield replace(reading, turn=unseen, evidence=reading.cost)
    elif not by_hand or (turn.road.player == road.player if turn.road else near):
        yield replace(reading, turn=same, evidence=reading.cost)
    else:  # the rig missed a road, and the next player has already begun
        yield replace(reading, turn=_moved_to(turn, city))
        yield replace(reading, turn=unseen, evidence=reading.evidence + _LESS_LIKELY)


def _struck(reading: Reading, road: Road, city: City) -> Iterator[Reading]:
    """Its pieces may stay for a better entry, be cleared away, or be laid another way."""
    column, *rest = pieces_of(road, reading.masses)
    blank = Turn(city, reading.turn.accuracy[: len(city.roads)])
    reading = replace(reading, strays=(*reading.strays, *rest), evidence=reading.cost, last=None)
    yield replace(reading, turn=blank, strays=(*reading.strays, column))
    if road.to_height and not city.finished:
        spot = Spot(place(road.to_mm), reading.turn.accuracy_of(road.id)[1])
        kept = survey(replace(blank, discs=road.to_height, column_g=column.g, column=spot))
        yield replace(reading, turn=kept, evidence=reading.evidence - kept.doubt + _LESS_LIKELY)


def pieces_of(road: Road, masses: Masses) -> list[Load]:
    """Its column, which weighs nothing for an exit, its stick and its cars."""
    middle = (place(road.from_mm) + place(road.to_mm)) / 2
    return [
        Load.of_piece(road.to_height * masses.disc_g, place(road.to_mm)),
        Load.of_piece(masses.stick_g, middle),
        *[Load.of_piece(masses.car_g, middle, road.length_mm / 4)] * len(road.cars),
    ]


def _less(strays: tuple[Load, ...], road: Road, masses: Masses) -> tuple[Load, ...]:
    left = sum(strays, -sum(pieces_of(road, masses), Load()))
    return (left,) if left.g > masses.stick_g + masses.disc_g / 2 else ()
