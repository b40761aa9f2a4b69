"""Everybody builds their entrance at once, so one change may hold many pieces.

Entrances usually stand evenly round the middle of the table. With that, and the order in which
each is built, the ways to share out a change are few enough to list.
"""

import cmath
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from .guess import CAR, STICK, Guess, Weight
from .hypothesis import Loose, Span, with_item
from .layout import FEET, foot_of
from .places import NewPlace
from .situation import LIFT, NEW_COLUMN, USUAL, Situation

_RADIUS = 0.56  # stick lengths from the middle
_SPREAD = 0.14
_ROUGH_SPREAD, _ROUGH = 0.55, 3.5  # for an entrance that is out of line
_TURNS_ROUND = 16  # directions to try for the first
_MOST_MISFIT_SIGMAS = 3.0
_HIDDEN, _MISSING = 0.7, 3.0  # an entrance in unexplained weight, and each piece beyond that
_DONE = (NEW_COLUMN + 1,)


class _EntranceSite(NamedTuple):
    """Where an entrance is, or could be, and how many of its three pieces are down."""

    down: int
    top: NewPlace | None = None  # if it has no disc yet
    column: Loose | None = None  # if it has only that
    span: int = 0  # otherwise


def entrance_pieces(situation: Situation, guess: Guess) -> Iterator[Guess]:
    """The change is all entrances, or else one piece of one and something more."""
    begun = [_EntranceSite(2, span=n) for n, span in enumerate(guess.spans) if not span.cars]
    begun += [_EntranceSite(1, column=thing) for thing in _bare_discs(situation, guess)]
    layouts = _free_places(situation, guess)
    rarity = math.log(len(layouts))
    for free in layouts:
        sites = [*begun, *(_EntranceSite(0, top) for top in free)]
        yield from _shares(situation, replace(guess, cost=guess.cost + rarity), sites, 0)
    if layouts[0]:
        rough = _EntranceSite(0, NewPlace(0, (_ROUGH_SPREAD * situation.stick_mm) ** 2))
        for pieces in range(1, 4):
            yield _advanced(situation, replace(guess, cost=guess.cost + _ROUGH), rough, pieces)


def unfelt_entrances(situation: Situation, guess: Guess) -> Iterator[Guess]:
    """The rest of the entrances went down unnoticed. Any piece that did not is ticked off later."""
    bare, masses, stage = _bare_discs(situation, guess), situation.masses, (LIFT, 2)
    if stage <= guess.stage:
        return
    count = situation.players - len(guess.spans)
    needed_g = count * masses.stick_g + (count - len(bare)) * masses.disc_g
    cost = _HIDDEN * count + _MISSING * max(needed_g - situation.unexplained_g, 0) / masses.stick_g
    layouts = _free_places(situation, guess) if cost < situation.budget else []
    loose = [thing for thing in guess.loose if thing not in bare]
    if loose and loose[-1].discs:  # it may be the first road's
        loose[-1] = replace(loose[-1], spans=situation.players)
    for free in layouts:
        done = replace(
            guess,
            stage=stage,
            loose=tuple(loose),
            cost=guess.cost + cost + math.log(len(layouts)),
            hint=-sum(thing.doubt for thing in bare),
        )
        for thing in bare:
            done = _unfelt(situation, done, thing.place, 0)
        for top in free:
            placed = replace(top, id=situation.next_id(done))
            done = _unfelt(situation, replace(done, new=(*done.new, placed)), placed.id, 1)
        yield done


def _unfelt(situation: Situation, guess: Guess, top: int, discs: int) -> Guess:
    foot = foot_of(
        situation.next_id(guess),
        top,
        situation.expected_at(guess, top),
        situation.stick_mm,
        FEET[0],
    )
    span = Span(foot.id, top, 1, entrance=True, unfelt_discs=discs, unfelt_stick=True)
    return replace(guess, spans=(*guess.spans, span), new=(*guess.new, foot))


def _bare_discs(situation: Situation, guess: Guess) -> list[Loose]:
    discs = sorted((t for t in guess.loose if t.discs == 1), key=lambda thing: thing.doubt)
    return [thing for thing in discs if thing.doubt < 2][: situation.players - len(guess.spans)]


def _free_places(situation: Situation, guess: Guess) -> list[list[NewPlace]]:
    """Each way in which the entrances that are still to come could stand."""
    players, places = situation.players, situation.hypothesis.places
    taken = [span.end for span in guess.spans] + [t.place for t in _bare_discs(situation, guess)]
    variance = (_SPREAD * situation.stick_mm) ** 2
    if taken:
        # Turned by their angles times the number of players, they all point the same way.
        votes = (
            cmath.rect(1 / (places.var(key) + variance), players * cmath.phase(places.at(key)))
            for key in taken
        )
        angles = [cmath.phase(sum(votes)) / players]
    else:
        angles = [math.tau * n / _TURNS_ROUND for n in range(round(_TURNS_ROUND / players))]
    layouts = []
    for angle in angles:
        radius_mm = _RADIUS * situation.stick_mm
        ring = [cmath.rect(radius_mm, angle + math.tau * n / players) for n in range(players)]
        for at in map(places.at, taken):
            ring.remove(min((abs(each - at), n, each) for n, each in enumerate(ring))[2])
        layouts.append([NewPlace(0, variance, at) for at in ring])
    return layouts


def _shares(
    situation: Situation, guess: Guess, sites: Sequence[_EntranceSite], placed: int
) -> Iterator[Guess]:
    slack_g = _MOST_MISFIT_SIGMAS * math.sqrt(guess.var_g)
    if not sites:
        if placed and (abs(guess.missing_g) < slack_g or (placed == 1 and guess.missing_g > 0)):
            yield guess
        return
    site, rest, means_g = sites[0], sites[1:], situation.masses.means
    room_g = sum(sum(means_g[each.down :]) for each in sites)
    if placed > 1 and guess.missing_g > 1.3 * room_g + slack_g:
        return
    yield from _shares(situation, guess, rest, placed)
    for pieces in range(1, 4 - site.down):
        if 0.7 * sum(means_g[site.down : site.down + pieces]) > guess.missing_g + slack_g:
            return
        yield from _shares(
            situation, _advanced(situation, guess, site, pieces), rest, placed + pieces
        )


def _advanced(situation: Situation, guess: Guess, site: _EntranceSite, count: int) -> Guess:
    """With that many more of its disc, stick and car."""
    spans, loose, new, hint = guess.spans, guess.loose, guess.new, guess.hint
    column, index, reached = site.column, site.span, site.down + count
    pieces: list[Weight] = []
    if site.top:
        new = (*new, replace(site.top, id=situation.next_id(guess)))
        column = Loose(new[-1].id, 1, 0.0, 0.0, len(spans), before_play=True, entrance=True)
        loose = (*loose, column)
        pieces.append(situation.discs(1, column.place))
    if column and reached > 1:
        foot_id = situation.hypothesis.places.next_id + len(new)
        top_at = situation.expected_at(replace(guess, new=new), column.place)
        new = (*new, foot_of(foot_id, column.place, top_at, situation.stick_mm, FEET[0]))
        index, spans = len(spans), (*spans, Span(foot_id, column.place, 1, entrance=True))
        loose, hint = tuple(t for t in loose if t is not column), hint - column.doubt - 1
        pieces.append(situation.carried(STICK, 1, spans[index]))
    if reached > 2:
        spans = with_item(spans, index, replace(spans[index], cars=1))
        pieces.append(situation.carried(CAR, 1, spans[index]))
    missing_g, var_g = situation.remainder(guess, pieces)
    return replace(
        guess,
        spans=spans,
        loose=loose,
        new=new,
        hint=hint,
        cost=guess.cost + count * USUAL + situation.at_once * (count - (not guess.pieces)),
        pieces=(*guess.pieces, *pieces),
        missing_g=missing_g,
        var_g=var_g,
        stage=_DONE,
        touched=column.place if column else guess.touched,
    )
