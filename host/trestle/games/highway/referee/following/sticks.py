"""Sticks laid: as a road, as a ramp or as a ruler, and those that went down unnoticed."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from .drawing import DEAD_END, JUNCTION
from .estimates import ANYWHERE_VAR, Pile
from .guess import STICK, Guess, Weight
from .hypothesis import Loose, Span, with_item, without
from .layout import FEET, foot_of, towering
from .openings import Opening
from .places import NewPlace
from .situation import (
    EXIT,
    LEAST_DOUBT,
    NEW_COLUMN,
    STICK_ON_COLUMN,
    UNFELT,
    UNFELT_COST,
    USUAL,
    Situation,
)

_EXIT, _STEEP_EXIT = 1.5, 4.0
_RULER, _NOTHING_TO_MEASURE = 2.0, 2.5
_SLID_MM = 40.0
_NOT_AN_ENTRANCE = 2.5
_OUT_OF_ORDER = 2.0  # for each road that was down before its column
_MISCOUNTED = 5.0  # a column that seemed a junction had a disc more or less
_MISTAKEN_STICK, _MISTAKEN_MM = 1.5, 60.0


def sticks(situation: Situation, guess: Guess) -> Iterator[Guess]:
    if guess.missing_g < situation.masses.stick_g / (4 if situation.change.pads else 2.2):
        return
    if guess.stage[:1] == (NEW_COLUMN,):
        # Columns with a stick come before those without, so one at most is worth a try.
        bare = sum(situation.is_new(thing) and not thing.ruler for thing in guess.loose)
        if bare == 1 and guess.stage[-1] == 0:
            yield from _onto(situation, guess, len(guess.loose) - 1, (*guess.stage[:-1], 1))
        return
    for index, thing in enumerate(guess.loose):
        if (stage := (STICK_ON_COLUMN, thing.place, 1)) > guess.stage:
            yield from _onto(situation, guess, index, stage)
    if guess.laid is None and guess.stage < (EXIT,):
        for start in situation.starts(guess):
            affordable = _EXIT + start.doubt + LEAST_DOUBT < situation.budget
            if affordable and not _is_far(situation, guess, start.place):
                yield from _flat(situation, guess, start)


def _flat(situation: Situation, guess: Guess, start: Opening) -> Iterator[Guess]:
    """A stick with no column to land on, or none that was felt."""
    foot = NewPlace(situation.next_id(guess), ANYWHERE_VAR)
    if situation.change.pads:
        foot = NewPlace(foot.id, situation.stick_mm**2 / 2, beside=start.place)
    for height in {0, start.height + 1, start.height - 1}:
        cost = situation.unfelt(Pile(discs=height)) + 1 if height else _EXIT
        if cost < UNFELT_COST:
            span = Span(start.place, foot.id, height, unfelt_discs=height)
            odd = 0 if height else _STEEP_EXIT * (start.height > 1) + DEAD_END * start.only
            costs = cost, start.doubt + LEAST_DOUBT + odd
            yield from _lay(situation, guess, (EXIT, 1), costs, span, start.slot, foot)
    if start.slot == len(guess.spans) and start.doubt <= 0 and not situation.change.pads:
        middle = NewPlace(foot.id, (0.4 * situation.stick_mm) ** 2, beside=start.place)
        ruler = Loose(middle.id, 0, 0.0, 0.0, len(guess.spans), ruler=True)
        cost = _RULER + math.log(sum(each.doubt <= 0 for each in situation.starts(guess)))
        # A ruler shows where the column must go, so it comes first.
        columns = (thing for thing in guess.loose if thing.discs and thing.doubt < 0)
        cost += _NOTHING_TO_MEASURE * any(
            situation.reach_hint(start.place, column.place) < 0 for column in columns
        )
        yield from situation.do(
            guess,
            (EXIT, 3),
            (cost, 0),
            [Weight.of(situation.masses, STICK, 1, middle.id, middle.id)],
            loose=(*guess.loose, ruler),
            new=(*guess.new, middle),
        )


def _is_far(situation: Situation, guess: Guess, end: int, slid_g: float = 0.0) -> bool:
    """Whether a stick that is all of the change lies too far from that column to rest on it."""
    alone = (
        not guess.pieces
        and guess.missing_g < situation.masses.stick_g + 0.6 * situation.masses.disc_g
    )
    places = situation.hypothesis.places
    if not alone or situation.change.pads or end not in places.rows:
        return False
    doubt_mm = 3 * math.sqrt(places.var(end) + guess.load.var_g_mm / guess.load.g**2)
    doubt_mm += _SLID_MM * slid_g / guess.load.g
    apart_mm = abs(guess.load.at - places.at(end))
    return abs(apart_mm - situation.stick_mm / 2) > situation.stick_mm / 3 + doubt_mm


def _onto(
    situation: Situation, guess: Guess, index: int, stage: tuple[int, ...]
) -> Iterator[Guess]:
    column, hypothesis = guess.loose[index], situation.hypothesis
    stacked = any(piece.end == column.place for piece in guess.pieces)
    heights = [(column.discs, 0.0)] if stacked and column.discs else situation.heights(column)
    if not heights or _is_far(situation, guess, column.place, column.g):
        return
    guess = replace(guess, loose=without(guess.loose, index), touched=column.place)
    usual = USUAL + situation.neglect(column)
    for felt, recount in heights:
        if len(guess.spans) < situation.players and felt == 1:
            yield from _entrances(situation, guess, column, stage, usual + recount)
        tall = towering(hypothesis.city, felt) * (not stacked) - column.doubt
        for start in situation.starts(guess):
            hint = start.doubt + tall + situation.reach_hint(start.place, column.place)
            if usual + recount + hint > situation.budget:
                continue
            span = Span(start.place, column.place, felt, column_g=column.g)
            costs = usual + recount, hint + JUNCTION * (abs(felt - start.height) != 1)
            yield from _lay(situation, guess, stage, costs, span, start.slot)
            if start.mended and abs(felt - start.mended) == 1 and guess.laid is None:
                index = next(n for n, each in enumerate(guess.spans) if each.end == start.place)
                mended = replace(guess.spans[index], height=start.mended, unfelt_discs=0)
                other = replace(guess, spans=with_item(guess.spans, index, mended))
                costs = usual + recount + _MISCOUNTED, hint - JUNCTION
                yield from _lay(situation, other, stage, costs, span, start.slot)
            for height in range(start.height + 1, max(felt, start.height - 2), -2):
                cost = situation.unfelt(Pile(discs=height - felt))
                if cost < UNFELT_COST and felt == column.discs:
                    taller = replace(span, height=height, unfelt_discs=height - felt)
                    yield from _lay(
                        situation, guess, stage, (usual + cost, hint), taller, start.slot
                    )


def _entrances(
    situation: Situation, guess: Guess, column: Loose, stage: tuple[int, ...], cost: float
) -> Iterator[Guess]:
    for way in FEET[: 1 if situation.change.pads else None]:
        foot = foot_of(
            situation.next_id(guess),
            column.place,
            situation.expected_at(guess, column.place),
            situation.stick_mm,
            way,
        )
        span = Span(foot.id, column.place, 1, entrance=True)
        costs = cost + way.rarity + _NOT_AN_ENTRANCE * (not column.entrance), -column.doubt - 2
        yield from _lay(situation, guess, stage, costs, span, len(guess.spans), foot)


def _lay(
    situation: Situation,
    guess: Guess,
    stage: tuple[int, ...],
    costs: tuple[float, float],
    span: Span,
    slot: int,
    *new: NewPlace,
) -> Iterator[Guess]:
    if not span.unfelt_stick:
        costs = costs[0] + _OUT_OF_ORDER * (len(guess.spans) - slot), costs[1]
    if costs[0] + costs[1] > situation.budget:
        return
    if guess.later and slot == len(guess.spans):
        span, guess = replace(span, earlier=guess.later), replace(guess, later=())
    yield from situation.do(
        guess,
        stage,
        costs,
        [] if span.unfelt_stick else [situation.carried(STICK, 1, span)],
        spans=(*guess.spans[:slot], span, *guess.spans[slot:]),
        new=(*guess.new, *new),
        laid=None if span.unfelt_stick else slot,
    )


def unfelt_roads(situation: Situation, guess: Guess) -> Iterator[Guess]:
    """A road that went down unnoticed shows itself when play goes on without it, or from it."""
    stage = UNFELT, len(guess.spans)
    if guess.stage >= (UNFELT,) or guess.pieces or guess.new:
        return
    if situation.unfelt(Pile(sticks=1)) + LEAST_DOUBT - 12 > situation.budget:
        return
    columns = [(n, thing) for n, thing in enumerate(guess.loose) if thing.discs]
    for start in situation.starts(guess, unseen=True):
        for index, column in columns if start.doubt <= 0 else ():
            span = Span(start.place, column.place, column.discs, unfelt_stick=True)
            hint = start.doubt - column.doubt + situation.reach_hint(start.place, column.place)
            hint += JUNCTION * (abs(column.discs - start.height) != 1)
            cost = situation.unfelt(Pile(sticks=1)) + situation.neglect(column) * (
                column.spans < situation.players
            )
            rest = replace(guess, loose=without(guess.loose, index))
            if stick := _stick_between(situation, rest, start.place, column.place):
                rest = replace(rest, loose=tuple(t for t in rest.loose if t is not stick))
                cost, hint = _MISTAKEN_STICK, hint - stick.doubt
            cost += _OUT_OF_ORDER * abs(max(column.spans, situation.players) - start.slot)
            yield from _lay(situation, rest, stage, (cost, hint), span, start.slot)
        for height in (start.height + 1, start.height - 1) if start.doubt < 0 else ():
            if height:
                end = NewPlace(situation.next_id(guess), ANYWHERE_VAR)
                span = Span(start.place, end.id, height, unfelt_discs=height, unfelt_stick=True)
                costs = situation.unfelt(Pile(height, 1)) + 2, start.doubt
                yield from _lay(situation, guess, stage, costs, span, start.slot, end)


def _stick_between(situation: Situation, guess: Guess, start: int, end: int) -> Loose | None:
    """Something that weighs about as much as a stick, and lies about where that one would."""
    places, stick_g = situation.hypothesis.places, situation.masses.stick_g
    middle = (places.at(start) + places.at(end)) / 2
    sticks = (t for t in guess.loose if t.discs < 2 and 0.7 < t.g / stick_g < 1.5)
    near = (t for t in sticks if abs(places.at(t.place) - middle) < _MISTAKEN_MM)
    return next((thing for thing in near if not thing.before_play), None)
