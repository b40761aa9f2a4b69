"""What hands may do next to the things on the plate, and how usual each action is."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from ...rules import TALLEST
from .estimates import ANYWHERE_VAR
from .guess import CAR, STICK, Guess
from .hypothesis import Loose, with_item
from .layout import towering
from .lifts import lifts
from .places import NewPlace
from .set_up import entrance_pieces, unfelt_entrances
from .situation import (
    FITS_SIGMAS,
    LEAST_DOUBT,
    LIFT,
    NEW_COLUMN,
    OLD_COLUMN,
    OLD_ROAD,
    USUAL,
    Situation,
    column_cost,
)
from .sticks import sticks, unfelt_roads

_EACH_CAR = 1.2  # beyond the first, in one change
_LATE_CAR = 1.0  # for each road since
_UNEARNED_CAR = 1.5
_ON_SPARES, _ON_AN_ENTRANCE = 2.5, 3.0
# The hand that lays a stick leaves the plate before it brings a car, or the next player begins.
_CAR_WITH_STICK, _NEXT_TURN = 0.7, 2.0
_COMES_AFTER_ALL = 4.0
_MOST_CARS = 4
_RECENT_ROADS = 6


def next_guesses(situation: Situation, guess: Guess, budget: float) -> Iterator[Guess]:
    """The guesses with one more action, if it costs less than `budget`."""
    masses = situation.masses
    situation.budget = budget - situation.joining(guess)
    if guess.stage[0] <= LIFT:
        yield from lifts(situation, guess)
    if guess.missing_g < masses.car_g / 4 - FITS_SIGMAS * math.sqrt(guess.var_g):
        return
    if situation.setting_up and not guess.pieces:
        yield from unfelt_entrances(situation, guess)
    if guess.stage[0] <= OLD_ROAD:
        yield from _on_old_roads(situation, guess)
    elif guess.laid is not None and guess.stage[-1] == 1:
        yield from _cars(situation, guess, guess.laid, (*guess.stage[:-1], 2), _CAR_WITH_STICK, 1)
    if guess.missing_g < masses.lightest_g / 5:
        return
    if situation.setting_up and not guess.pieces and len(guess.spans) < situation.players:
        yield from entrance_pieces(situation, guess)
    if guess.stage[0] <= OLD_COLUMN:
        yield from _on_old_columns(situation, guess)
    yield from unfelt_roads(situation, guess)
    yield from sticks(situation, guess)
    yield from _new_columns(situation, guess)


def _on_old_roads(situation: Situation, guess: Guess) -> Iterator[Guess]:
    """Cars, and the pieces of roads that were entered by hand or guessed."""
    spans, roads = guess.spans, situation.hypothesis.city.roads
    begun = len(spans) > situation.players
    reached = guess.stage[1] if guess.stage[0] == OLD_ROAD else 0
    entrances = min(situation.players, len(spans))
    for index in range(max(len(spans) - _RECENT_ROADS, reached), len(spans)):
        span, age = spans[index], len(spans) - max(index + 1, entrances)
        # What was guessed to be down already is unlikely to come now.
        late = USUAL if span.vouched else 1.0 if not (age or begun) else _COMES_AFTER_ALL
        due = span.unfelt_discs and late <= situation.budget
        for number in situation.counts(guess.missing_g, span.unfelt_discs) if due else ():
            felt = replace(span, unfelt_discs=span.unfelt_discs - number)
            yield from situation.do(
                guess,
                (OLD_ROAD, index, 0),
                (late, 0),
                [situation.discs(number, span.end)],
                spans=with_item(spans, index, felt),
                touched=span.end,
            )
        if span.unfelt_stick and late <= situation.budget:
            yield from situation.do(
                guess,
                (OLD_ROAD, index, 1),
                (late, 0),
                [situation.carried(STICK, 1, span)],
                spans=with_item(spans, index, replace(span, unfelt_stick=False)),
                touched=span.end,
            )
        owed = (len(roads[index].cars) if index < len(roads) else 1) - span.cars
        if (age < 2 or owed > 0) and _LATE_CAR * age <= situation.budget:
            yield from _cars(situation, guess, index, (OLD_ROAD, index, 2), _LATE_CAR * age, owed)


def _cars(
    situation: Situation, guess: Guess, index: int, stage: tuple[int, ...], cost: float, owed: int
) -> Iterator[Guess]:
    span = guess.spans[index]
    most = (1 + (not guess.pieces) if span.entrance else _MOST_CARS) - span.cars
    if guess.missing_g > situation.masses.lightest_g:  # a spare car must not make up any weight
        most = min(most, max(owed, 0) + 1)
    for cars in range(1, most + 1) if stage > guess.stage else ():
        unearned = _UNEARNED_CAR * max(cars - owed, 0)
        costs = cost + USUAL + _EACH_CAR * (cars - 1), unearned or -USUAL
        if index < len(situation.hypothesis.base.roads):  # nothing else will doubt them
            costs = costs[0] + 2 * unearned, 0
        too_heavy = (cars - 1) * situation.masses.car_g > guess.missing_g + math.sqrt(guess.var_g)
        if too_heavy or costs[0] + costs[1] > situation.budget:
            return
        spans = with_item(guess.spans, index, replace(span, cars=span.cars + cars))
        yield from situation.do(
            guess, stage, costs, [situation.carried(CAR, cars, span)], spans=spans
        )


def _on_old_columns(situation: Situation, guess: Guess) -> Iterator[Guess]:
    for index, thing in enumerate(guess.loose):
        heights = situation.heights(thing)
        if not heights or not _is_near(situation, guess, thing.place):
            continue
        discs, cost = min(heights, key=lambda each: each[1])
        cost += situation.neglect(thing) + _ON_AN_ENTRANCE * situation.setting_up
        cost += _ON_SPARES * (thing.doubt > 3 or not thing.discs)
        for number in situation.counts(guess.missing_g, TALLEST - discs):
            taller = replace(thing, discs=discs + number, spans=len(guess.spans))
            hint = towering(situation.hypothesis.city, discs + number)
            yield from situation.do(
                guess,
                (OLD_COLUMN, thing.place),
                (cost + column_cost(number, new=False), hint),
                [situation.discs(number, thing.place)],
                loose=with_item(guess.loose, index, taller),
                touched=thing.place,
            )


def _is_near(situation: Situation, guess: Guess, place_id: int) -> bool:
    """Whether discs put at that place could be the change, or leave room for more actions."""
    load, places = guess.load, situation.hypothesis.places
    if guess.pieces or load.g < situation.masses.car_g or place_id not in places.rows:
        return True
    other_g = max(load.g - situation.masses.disc_g, 0.0)
    within_mm = 90 + 3 * math.sqrt(places.var(place_id))
    return (
        abs(load.at - places.at(place_id)) < within_mm + 2 * situation.stick_mm * other_g / load.g
    )


def _new_columns(situation: Situation, guess: Guess) -> Iterator[Guess]:
    made = guess.stage[1] + 1 if guess.stage[0] == NEW_COLUMN else 0
    setting_up = len(guess.spans) < situation.players
    if made >= (2 if guess.laid is not None and not situation.change.unwatched else 1):
        return
    early, new = (
        len(guess.spans) <= situation.players,
        NewPlace(situation.next_id(guess), ANYWHERE_VAR),
    )
    for number in situation.counts(guess.missing_g, TALLEST):
        hint = 2.0 if setting_up else LEAST_DOUBT * (not made)
        cost = column_cost(number) + _NEXT_TURN * (guess.laid is not None and not setting_up)
        costs = cost, hint + towering(situation.hypothesis.city, number)
        yield from situation.do(
            guess,
            (NEW_COLUMN, made, 0),
            costs,
            [situation.discs(number, new.id)],
            loose=(*guess.loose, Loose(new.id, number, 0.0, 0.0, len(guess.spans), early)),
            new=(*guess.new, new),
            touched=new.id,
        )
