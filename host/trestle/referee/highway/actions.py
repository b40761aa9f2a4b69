"""What hands may do next to the things on the plate, and how usual each action is.

Actions come in stages, so that a set of them is found once and not in every order.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from trestle.games.highway import TALLEST
from trestle.referee.highway.estimates import ANYWHERE_VAR, Step
from trestle.referee.highway.guess import CAR, DISC, STICK, THING, Guess, Piece
from trestle.referee.highway.layout import FEET, entrance_var, litter_cost, reach_doubt, towering
from trestle.referee.highway.openings import Opening, openings
from trestle.referee.highway.places import NewPlace
from trestle.referee.highway.reading import Loose, Reading, Span, with_item, without

STRAY, LIFT, OLD_ROAD, OLD_COLUMN, UNFELT, STICK_ON_COLUMN, EXIT, NEW_COLUMN = range(8)

_USUAL = 0.4
_NEW_COLUMN, _EACH_DISC = 0.7, 0.4
_EXIT = 2.0
_EACH_CAR = 1.2  # beyond the first, in one step
_LATE_CAR = 1.0  # for each road since
_UNEARNED_CAR = 1.5
_CLEARED = 1.5
_SECOND_THOUGHTS = 2.5
_HIDDEN_LIFT = 2.0
_STALE = 3.0
_UNFELT, _UNFELT_IN_CLUTTER = 8.0, 4.0
_MOST_CARS = 4
_RECENT_ROADS = 6
_FITS_SIGMAS = 4.5
_LEAST_DOUBT = -3.0
_STICK_PLAY_VAR = 3.0**2  # a stick's middle is not quite midway between its columns


class Hands:
    """The actions that one reading allows during one step."""

    def __init__(self, reading: Reading, step: Step) -> None:
        self.reading, self.step, self.masses = reading, step, reading.masses
        self.players, self.stick_mm = reading.base.players, reading.city.sizes.stick_mm
        self.setting_up = len(reading.spans) < self.players
        self.at_once = _at_once(step, self.setting_up)
        self._budget = math.inf

    def after(self, guess: Guess, budget: float) -> Iterator[Guess]:
        """The guesses with one more action, if it costs less than `budget`."""
        self._budget = budget - self.at_once * bool(guess.pieces)
        if guess.stage[:1] <= (LIFT,):
            yield from self._lifts(guess)
        if guess.missing_g > -_FITS_SIGMAS * math.sqrt(guess.var_g) + self.masses.car_g / 4:
            yield from self._on_old_roads(guess)
            yield from self._cars_on_new_road(guess)
            if guess.missing_g > self.masses.lightest_g / 5:
                yield from self._on_old_columns(guess)
                yield from self._unfelt_roads(guess)
                yield from self._sticks(guess)
                yield from self._new_columns(guess)

    def _do(
        self,
        guess: Guess,
        stage: tuple[int, ...],
        costs: tuple[float, float],
        pieces: Sequence[Piece],
        **changes: Any,
    ) -> Iterator[Guess]:
        """`costs` are the action's own, and a hint at the doubt that it adds."""
        cost, hint = costs
        if stage <= guess.stage or cost + hint > self._budget:
            return
        missing_g, var_g = guess.missing_g, guess.var_g
        for piece in pieces:
            missing_g -= piece.g
            var_g += piece.var_g
            if piece.kind != THING:
                same = sum(old.number for old in guess.pieces if old.kind == piece.kind)
                var_g += (
                    piece.number * (piece.number + 2 * same) * self.masses.variances[piece.kind]
                )
        if missing_g**2 > _FITS_SIGMAS**2 * var_g:
            too_heavy = missing_g < 0 and stage[0] > LIFT
            if too_heavy or (pieces and cost + hint + self.at_once > self._budget):
                return
        yield replace(
            guess,
            cost=guess.cost + cost + self.at_once * bool(guess.pieces and pieces),
            hint=guess.hint + hint,
            pieces=(*guess.pieces, *pieces),
            missing_g=missing_g,
            var_g=var_g,
            stage=stage,
            **changes,
        )

    def _discs(self, number: int, at: int) -> Piece:
        return Piece.of(self.masses, DISC, number, at, at)

    def _carried(self, kind: int, number: int, span: Span) -> Piece:
        """A stick, or cars on it. The foot of a ramp on pads stands on the table."""
        var_mm = _STICK_PLAY_VAR if kind == STICK else (self.stick_mm / 4.5) ** 2
        if not self.step.pads:
            return Piece.of(self.masses, kind, number, span.start, span.end, var_mm)
        top = span.end if span.entrance else span.start
        ends = (top, top) if span.is_ramp else (span.start, span.end)
        piece = Piece.of(self.masses, kind, number / (1 + span.is_ramp), *ends, 3 * var_mm)
        # One of the two pads may feel too little of a car to report it.
        return piece._replace(var_g=(self.masses.car_g / 4) ** 2) if kind == CAR else piece

    def _counts(self, g: float, most: int) -> range:
        """The numbers of discs that could be part of that weight."""
        return range(1, min(most, int(g / self.masses.disc_g * 1.3 + 0.7)) + 1)

    def _lifts(self, guess: Guess) -> Iterator[Guess]:
        for index, thing in enumerate(guess.loose):
            stale, stage = self.reading.is_stale(thing), (LIFT, 1, thing.place)
            hidden = self._hidden(guess, thing.g)
            if hidden and (stale or thing.g > 3 * self.masses.stick_g):
                continue
            later = guess.later
            if thing.object_id is not None:
                later = (*later, {"type": "remove-object", "id": thing.object_id})
            gone = Piece(THING, -1, -thing.g, thing.var_g, thing.place, thing.place, 1.0)
            cost = _CLEARED if stale or not thing.discs else _SECOND_THOUGHTS
            yield from self._do(
                guess,
                stage,
                (cost + hidden + max(thing.doubt, 0), -thing.doubt),
                [gone],
                loose=without(guess.loose, index),
                later=later,
            )
            for number in range(1, thing.discs):
                if (hidden := self._hidden(guess, number * self.masses.disc_g)) and number > 1:
                    break
                yield from self._do(
                    guess,
                    stage,
                    (_SECOND_THOUGHTS + hidden, 0),
                    [self._discs(-number, thing.place)],
                    loose=with_item(guess.loose, index, replace(thing, discs=thing.discs - number)),
                    touched=thing.place,
                )
        if guess.missing_g < self.masses.car_g:
            yield from self._lifts_from_roads(guess)

    def _hidden(self, guess: Guess, lifted_g: float) -> float:
        """The cost of lifting that much in a step that shows little loss."""
        return _HIDDEN_LIFT * (guess.missing_g > -0.4 * lifted_g)

    def _lifts_from_roads(self, guess: Guess) -> Iterator[Guess]:
        spans, starts = guess.spans, {span.start for span in guess.spans}
        entrances = len(spans) <= self.players
        for index in range(0 if entrances else len(spans) - 2, len(spans)):
            span, age = spans[index], 0 if entrances else len(spans) - 1 - index
            if span.cars and -2 * self.masses.car_g < guess.missing_g < 0:
                yield from self._do(
                    guess,
                    (LIFT, 0, -index, 0),
                    (_SECOND_THOUGHTS + age, 0),
                    [self._carried(CAR, -1, span)],
                    spans=with_item(spans, index, replace(span, cars=span.cars - 1)),
                )
            needed = span.end in starts or (span.entrance and not entrances)
            if index < len(self.reading.base.roads) or needed or span.unfelt_stick:
                continue
            pieces = [self._carried(STICK, -1, span), self._carried(CAR, -span.cars, span)]
            discs = span.height - span.unfelt_discs
            column = Loose.column(span.end, discs, self.masses, len(spans) - 1)
            cost = _SECOND_THOUGHTS + 2 * age + self._hidden(guess, self.masses.stick_g)
            yield from self._do(
                guess,
                (LIFT, 0, -index, 1),
                (cost, -max(span.drawing.doubt if span.drawing else 0, 0)),
                pieces[: 1 + bool(span.cars)],
                spans=without(spans, index),
                loose=(*guess.loose, column) if discs else guess.loose,
                later=(*span.earlier, *guess.later),
                touched=span.end if discs else None,
            )

    def _on_old_roads(self, guess: Guess) -> Iterator[Guess]:
        """Cars, and the pieces of roads that were entered by hand or guessed."""
        if guess.stage[:1] > (OLD_ROAD,):
            return
        spans, roads = guess.spans, self.reading.city.roads
        for index in range(max(len(spans) - _RECENT_ROADS, 0), min(len(spans), len(roads))):
            span, age = spans[index], len(spans) - max(index + 1, min(self.players, len(spans)))
            for number in self._counts(guess.missing_g, span.unfelt_discs):
                felt = replace(span, unfelt_discs=span.unfelt_discs - number)
                yield from self._do(
                    guess,
                    (OLD_ROAD, index, 0),
                    (_USUAL, 0),
                    [self._discs(number, span.end)],
                    spans=with_item(spans, index, felt),
                    touched=span.end,
                )
            if span.unfelt_stick:
                felt = replace(span, unfelt_stick=False)
                yield from self._do(
                    guess,
                    (OLD_ROAD, index, 1),
                    (_USUAL, 0),
                    [self._carried(STICK, 1, span)],
                    spans=with_item(spans, index, felt),
                    touched=span.end,
                )
            owed = len(roads[index].cars) - span.cars
            if age < 2 or owed > 0:
                yield from self._cars(guess, index, (OLD_ROAD, index, 2), _LATE_CAR * age, owed)

    def _cars_on_new_road(self, guess: Guess) -> Iterator[Guess]:
        if guess.laid is not None and guess.stage[-1] == 1:
            yield from self._cars(guess, guess.laid, (*guess.stage[:-1], 2), 0.0, 1)

    def _cars(
        self, guess: Guess, index: int, stage: tuple[int, ...], cost: float, owed: int
    ) -> Iterator[Guess]:
        span = guess.spans[index]
        for cars in range(1, (2 if span.entrance else _MOST_CARS + 1) - span.cars):
            unearned = _UNEARNED_CAR * max(cars - owed, 0)
            costs = cost + _USUAL + _EACH_CAR * (cars - 1), unearned or -_USUAL
            if index < len(self.reading.base.roads):  # nothing else will doubt them
                costs = costs[0] + 2 * unearned, 0
            spans = with_item(guess.spans, index, replace(span, cars=span.cars + cars))
            yield from self._do(guess, stage, costs, [self._carried(CAR, cars, span)], spans=spans)

    def _on_old_columns(self, guess: Guess) -> Iterator[Guess]:
        for index, thing in enumerate(guess.loose if guess.stage[:1] <= (OLD_COLUMN,) else ()):
            stale = self.reading.is_stale(thing)
            cost = _USUAL + _STALE * (stale or self.setting_up)
            discs, recount = min(self._heights(thing), key=lambda each: each[1], default=(0, 0))
            if not discs or not self._is_near(guess, thing.place):
                continue
            cost += recount
            for number in self._counts(guess.missing_g, TALLEST - discs):
                taller = replace(thing, discs=discs + number, spans=len(guess.spans))
                yield from self._do(
                    guess,
                    (OLD_COLUMN, thing.place),
                    (cost + _EACH_DISC * min(number - 1, 2), 0),
                    [self._discs(number, thing.place)],
                    loose=with_item(guess.loose, index, taller),
                    touched=thing.place,
                )

    def _is_near(self, guess: Guess, place_id: int) -> bool:
        """Whether discs put at that place could be the step, or leave room for more actions."""
        load, places = guess.load, self.reading.places
        if guess.pieces or load.g > 1.3 * self.masses.disc_g or load.g < self.masses.car_g:
            return True
        return abs(load.at - places.at(place_id)) < 90 + 3 * math.sqrt(places.var(place_id))

    def _heights(self, thing: Loose) -> list[tuple[int, float]]:
        """The numbers of discs that it could be, each with what it costs to think so."""
        masses, new = self.masses, thing.place >= self.reading.places.next_id
        if thing.object_id is not None or thing.g > (TALLEST - 1) * masses.disc_g:
            return []
        if new or thing.discs == 1:
            return [(thing.discs, 0.0)]
        if thing.discs:
            now = masses.as_discs(thing.discs, thing.g, thing.var_g)
        else:
            now = litter_cost(self.reading.base, thing.before_play) - _NEW_COLUMN - _EACH_DISC
            now += masses.as_anything(thing.g)
        lower = int(thing.g / masses.disc_g)
        heights = {thing.discs, lower, lower + 1} - {0}
        costs = [(n, masses.as_discs(n, thing.g, thing.var_g) - now) for n in sorted(heights)]
        return [(n, 0.0 if n == thing.discs else max(c, -2) + 0.5) for n, c in costs if c < 6]

    def _new_columns(self, guess: Guess) -> Iterator[Guess]:
        made = guess.stage[1] + 1 if guess.stage[:1] == (NEW_COLUMN,) else 0
        discs = len(guess.spans) + sum(thing.discs == 1 for thing in guess.loose)
        entrances_due = self.setting_up and discs <= self.players
        if made >= (self.players if entrances_due else 1 if self.step.unwatched else 2):
            return
        for number in self._counts(guess.missing_g, TALLEST):
            top = entrances_due and number == 1
            new = NewPlace(
                self._next_id(guess), entrance_var(self.stick_mm) if top else ANYWHERE_VAR
            )
            early = len(guess.spans) <= self.players
            column = Loose(new.id, number, 0.0, 0.0, len(guess.spans), early)
            hint = -1.0 if top else 2.0 if self.setting_up else _LEAST_DOUBT * (not made)
            hint += towering(self.reading.city, number)
            yield from self._do(
                guess,
                (NEW_COLUMN, made, 0),
                (_NEW_COLUMN + _EACH_DISC * min(number - 1, 2), hint),
                [self._discs(number, new.id)],
                loose=(*guess.loose, column),
                new=(*guess.new, new),
                touched=None,
            )

    def _next_id(self, guess: Guess) -> int:
        return self.reading.places.next_id + len(guess.new)

    @cached_property
    def _openings(self) -> list[Opening]:
        return openings(self.reading)

    @cached_property
    def _unfelt(self) -> float:
        """A piece is easily missed in a change that nothing explained."""
        reading = self.reading
        litter = (t for t in reading.loose if not (t.discs or t.before_play))
        recent = [thing.g for thing in litter if not reading.is_stale(thing)]
        unexplained_g = sum(recent) + sum(stray.load.g for stray in reading.strays)
        return _UNFELT_IN_CLUTTER if unexplained_g > 0.7 * self.masses.disc_g else _UNFELT

    def _starts(self, guess: Guess) -> list[Opening]:
        """The columns that a stick could leave."""
        if len(guess.spans) < self.players:
            return []
        if [span.end for span in guess.spans] == [span.end for span in self.reading.spans]:
            return self._openings
        left = {span.start for span in guess.spans}
        ends = (span for span in guess.spans if span.height and span.end not in left)
        return [Opening(span.end, span.height, len(guess.spans), 0.0) for span in ends]

    def _sticks(self, guess: Guess) -> Iterator[Guess]:
        if guess.missing_g < self.masses.stick_g / (4 if self.step.pads else 2.2):
            return
        if guess.stage[:1] == (NEW_COLUMN,):
            # Columns with a stick come before those without, so one at most is worth a try.
            bare = sum(thing.place >= self.reading.places.next_id for thing in guess.loose)
            if bare == 1 and guess.stage[-1] == 0:
                yield from self._onto(guess, len(guess.loose) - 1, (*guess.stage[:-1], 1))
            return
        for index, thing in enumerate(guess.loose):
            if (stage := (STICK_ON_COLUMN, thing.place, 1)) > guess.stage:
                yield from self._onto(guess, index, stage)
        for start in self._starts(guess) if guess.laid is None else ():
            if _EXIT + start.doubt + _LEAST_DOUBT > self._budget or self._is_far(
                guess, start.place
            ):
                continue
            foot = NewPlace(self._next_id(guess), ANYWHERE_VAR)
            if self.step.pads:
                foot = NewPlace(foot.id, self.stick_mm**2 / 2, beside=start.place)
            heights = [start.height + 1, start.height - 1] if self._unfelt < _UNFELT else []
            for height in (0, *filter(None, heights)):
                span = Span(start.place, foot.id, height, unfelt_discs=height)
                hint = start.doubt + _LEAST_DOUBT + 4 * (start.height > 1 and not height)
                costs = self._unfelt if height else _EXIT, hint
                yield from self._lay(guess, (EXIT, 1), costs, span, start.slot, foot)

    def _is_far(self, guess: Guess, end: int) -> bool:
        """Whether a stick that is all of the step lies too far from that column to rest on it."""
        alone = not guess.pieces and guess.missing_g < 1.7 * self.masses.stick_g
        places = self.reading.places
        if not alone or self.step.pads or end not in places.rows:
            return False
        doubt_mm = 3 * math.sqrt(places.var(end) + guess.load.var_g_mm / guess.load.g**2)
        apart_mm = abs(guess.load.at - places.at(end))
        return abs(apart_mm - self.stick_mm / 2) > self.stick_mm / 3 + doubt_mm

    def _onto(self, guess: Guess, index: int, stage: tuple[int, ...]) -> Iterator[Guess]:
        column = guess.loose[index]
        stacked = any(piece.end == column.place for piece in guess.pieces)
        heights = [(column.discs, 0.0)] if stacked and column.discs else self._heights(column)
        if not heights or (not guess.pieces and self._is_far(guess, column.place)):
            return
        guess = replace(guess, loose=without(guess.loose, index), touched=column.place)
        for height, recount in heights:
            cost = _USUAL + _STALE * self.reading.is_stale(column) + recount
            if len(guess.spans) < self.players and height == 1:
                yield from self._entrances(guess, column, stage, cost)
            for start in self._starts(guess):
                hint = start.doubt + 3 * (abs(height - start.height) != 1) - column.doubt
                hint += towering(self.reading.city, height) * (not stacked)
                if cost + hint + _LEAST_DOUBT < self._budget:
                    costs = cost, hint + self._reach_hint(start.place, column)
                    span = Span(start.place, column.place, height)
                    yield from self._lay(guess, stage, costs, span, start.slot)

    def _entrances(
        self, guess: Guess, column: Loose, stage: tuple[int, ...], cost: float
    ) -> Iterator[Guess]:
        for rarity, scale, share in FEET[: 1 if self.step.pads else None]:
            var = (share * self.stick_mm) ** 2
            foot = NewPlace(self._next_id(guess), var, beside=column.place, scale=scale)
            span = Span(foot.id, column.place, 1, entrance=True)
            costs = cost + rarity, -column.doubt - 2
            yield from self._lay(guess, stage, costs, span, len(guess.spans), foot)

    def _reach_hint(self, start: int, column: Loose) -> float:
        places = self.reading.places
        if start not in places.rows or column.place not in places.rows:
            return 0.0
        apart_mm, variance = places.apart(start, column.place)
        # Either may turn out to have been moved.
        doubt = reach_doubt(apart_mm, variance + 15.0**2, self.reading.length)
        return min(doubt - 0.5, 5)

    def _lay(
        self,
        guess: Guess,
        stage: tuple[int, ...],
        costs: tuple[float, float],
        span: Span,
        slot: int,
        *new: NewPlace,
    ) -> Iterator[Guess]:
        if sum(costs) > self._budget:
            return
        if slot == len(guess.spans):
            span, guess = replace(span, earlier=guess.later), replace(guess, later=())
        yield from self._do(
            guess,
            stage,
            costs,
            [] if span.unfelt_stick else [self._carried(STICK, 1, span)],
            spans=(*guess.spans[:slot], span, *guess.spans[slot:]),
            new=(*guess.new, *new),
            laid=None if span.unfelt_stick else slot,
        )

    def _unfelt_roads(self, guess: Guess) -> Iterator[Guess]:
        """A road that went down unnoticed shows itself when play goes on without it, or from it."""
        stage, first_id = (UNFELT, len(guess.spans)), self._next_id(guess)
        if stage <= guess.stage or self._unfelt + _LEAST_DOUBT - 7 > self._budget:
            return
        columns = [(n, thing) for n, thing in enumerate(guess.loose) if 0 < thing.discs < 7]
        if len(guess.spans) < self.players:
            if any(thing.discs > 1 for _, thing in columns):
                yield from self._unfelt_entrances(guess, stage)
            return
        for start in self._starts(guess) if guess.stage[:1] != (UNFELT,) else ():
            for index, column in columns if start.doubt <= 0 else ():
                span = Span(start.place, column.place, column.discs, unfelt_stick=True)
                costs = (
                    self._unfelt,
                    start.doubt - column.doubt + self._reach_hint(start.place, column),
                )
                rest = replace(guess, loose=without(guess.loose, index))
                yield from self._lay(rest, stage, costs, span, start.slot)
            for height in (start.height + 1, start.height - 1) if start.doubt < 0 else ():
                if height:
                    end = NewPlace(first_id, ANYWHERE_VAR)
                    span = Span(start.place, end.id, height, unfelt_discs=height, unfelt_stick=True)
                    costs = self._unfelt + 2, start.doubt
                    yield from self._lay(guess, stage, costs, span, start.slot, end)

    def _unfelt_entrances(self, guess: Guess, stage: tuple[int, ...]) -> Iterator[Guess]:
        top = NewPlace(self._next_id(guess), entrance_var(self.stick_mm))
        _, scale, share = FEET[0]
        foot = NewPlace(top.id + 1, (share * self.stick_mm) ** 2, beside=top.id, scale=scale)
        span = Span(foot.id, top.id, 1, entrance=True, unfelt_discs=1, unfelt_stick=True)
        yield from self._lay(guess, stage, (_UNFELT, 0), span, len(guess.spans), top, foot)
        for index, thing in enumerate(guess.loose):
            if thing.discs == 1:
                foot = foot._replace(id=top.id, beside=thing.place)
                span = Span(foot.id, thing.place, 1, entrance=True, unfelt_stick=True)
                rest = replace(guess, loose=without(guess.loose, index))
                costs = _UNFELT - 2, -thing.doubt
                yield from self._lay(rest, stage, costs, span, len(guess.spans), foot)


def _at_once(step: Step, setting_up: bool) -> float:
    """The cost of each action beyond the first. A longer step has room for more."""
    if step.unwatched:
        return 0.7
    return max(min(3.4 - 1.1 * math.log1p(step.lasted_s), 3.4) - 1.0 * setting_up, 0.7)
