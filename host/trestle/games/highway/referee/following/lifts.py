"""Pieces taken off again: second thoughts, a stick laid again, and things cleared away."""

from collections.abc import Iterator

from msgspec.structs import replace

from .guess import CAR, STICK, THING, Guess, Weight
from .hypothesis import Loose, with_item, without
from .situation import LIFT, USUAL, Situation

_CLEARED = 1.5
_SECOND_THOUGHTS, _COLUMN_TAKEN_DOWN = 2.5, 4.0
_HIDDEN_LIFT = 2.0
_CREEP = 0.003  # a heavy thing that has lain a while seems this much heavier


def lifts(situation: Situation, guess: Guess) -> Iterator[Guess]:
    for index, thing in enumerate(guess.loose):
        if (LIFT, 1, thing.place) > guess.stage:
            yield from _lifts_of(situation, guess, index)
    if guess.missing_g < situation.masses.car_g:
        yield from _lifts_from_roads(situation, guess)


def _hidden(guess: Guess, lifted_g: float) -> float:
    """The cost of lifting that much in a change that shows little loss."""
    return _HIDDEN_LIFT * (guess.missing_g > -0.4 * lifted_g)


def _lifts_of(situation: Situation, guess: Guess, index: int) -> Iterator[Guess]:
    thing, later = guess.loose[index], guess.later
    stale, stage = situation.hypothesis.is_stale(thing), (LIFT, 1, thing.place)
    hidden = _hidden(guess, thing.g)
    if hidden and (stale or thing.g > 3 * situation.masses.stick_g):
        return
    if thing.object_id is not None:
        later = (*later, {"type": "remove-object", "id": thing.object_id})
    var_g = thing.var_g + (_CREEP * thing.g) ** 2
    gone = Weight(THING, -1, -thing.g, var_g, thing.place, thing.place, 1.0)
    cost = _CLEARED + max(thing.doubt, 0)
    if thing.discs and not stale:
        cost = max(cost, _COLUMN_TAKEN_DOWN)
    costs = USUAL + thing.doubt if thing.ruler else cost + hidden, -thing.doubt
    yield from situation.do(
        guess, stage, costs, [gone], loose=without(guess.loose, index), later=later
    )
    for number in range(1, thing.discs):
        if (hidden := _hidden(guess, number * situation.masses.disc_g)) and number > 1:
            break
        yield from situation.do(
            guess,
            stage,
            (_SECOND_THOUGHTS + hidden, 0),
            [situation.discs(-number, thing.place)],
            loose=with_item(guess.loose, index, replace(thing, discs=thing.discs - number)),
            touched=thing.place,
        )


def _lifts_from_roads(situation: Situation, guess: Guess) -> Iterator[Guess]:
    spans, masses = guess.spans, situation.masses
    entrances = len(spans) <= situation.players
    for index in range(0 if entrances else len(spans) - 2, len(spans)):
        span, age = spans[index], 0 if entrances else len(spans) - 1 - index
        if span.cars and -2 * masses.car_g < guess.missing_g < 0:
            yield from situation.do(
                guess,
                (LIFT, 0, -index, 0),
                (_SECOND_THOUGHTS + 1 + age, 0),
                [situation.carried(CAR, -1, span)],
                spans=with_item(spans, index, replace(span, cars=span.cars - 1)),
            )
        needed = any(span.end == other.start for other in spans[index + 1 :])
        needed = needed or (span.entrance and not entrances)
        if index < len(situation.hypothesis.base.roads) or needed or span.unfelt_stick:
            continue
        pieces = [situation.carried(STICK, -1, span), situation.carried(CAR, -span.cars, span)]
        discs = span.height - span.unfelt_discs
        column = replace(
            Loose.column(span.end, discs, masses, len(spans) - 1), entrance=span.entrance
        )
        cost = _SECOND_THOUGHTS + 2 * (age + bool(span.cars)) + _hidden(guess, masses.stick_g)
        yield from situation.do(
            guess,
            (LIFT, 0, -index, 1),
            (cost, -max(span.drawing.doubt if span.drawing else 0, 0)),
            pieces[: 1 + bool(span.cars)],
            spans=without(spans, index),
            loose=(*guess.loose, column) if discs else guess.loose,
            later=(*span.earlier, *guess.later),
            touched=span.end if discs else None,
        )
