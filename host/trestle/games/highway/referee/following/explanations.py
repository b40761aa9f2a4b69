"""The ways for a guess to account for all of a change, and the hypothesis that each leaves."""

import math
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from .estimates import ANYWHERE_VAR, Masses, WeightChange, surprise
from .guess import DISC, STICK, THING, Guess, GuessFit, Weight, fit, own_var_g
from .hypothesis import Hypothesis, Loose, with_item, without
from .layout import litter_cost
from .objects import map_objects
from .places import NewPlace, Shift
from .situation import LIFT, STRAY, Situation
from .stacks import merge_stacks
from .strays import BRIEF_S, LEVEL_S, as_stray, finger_density, pressing_cost, with_finger

_DRAUGHT = 1.5
_GUST, _GUST_G, _GUST_G_MM = (4.0, 2.5), 0.3, 40.0  # in a long rest and in a short one
_NUDGE, _NUDGE_G_MM = 3.5, 30.0
# The cost that a hand moves a column, and how far in mm: while busy with it, or on purpose.
_HANDLED = ((2.3, 10.0), (4.5, 45.0))
_SLID = ((1.7, 18.0), (3.4, 60.0))
_MISPLACED = ((5.0, 25.0), (8.0, 80.0))  # the column that a stick leaves is not where it was
_FROM_A_PILE = 3.5
_ON_TOP, _ON_TOP_MM = 1.0, 6.0
_BARELY_RESTED = 2.0
_UNSEEN_LITTER = 2.0
_FINGER_LIFTED, _FINGER_MM = 3.5, 6.0
_HIDDEN_CAR = 3.0
_NORMAL_IN_3D = math.tau**1.5
_FAR_OUT = 2.5**2
_MOST_LOOSE = 20
_PAD_VAR = 3.0**2
_ON_A_PAD_MM = 25.0


class Explanation(Struct, frozen=True):
    cost: float  # in all: of the actions, and of the change given them
    guess: Guess
    fit: GuessFit | None = None  # None if the change is left as a stray
    shift: Shift | None = None
    finger: Weight | None = None  # one of the guess's pieces, which the next change takes away

    @property
    def pressed_g(self) -> float:
        """The weight that it takes to be a hand's."""
        pressed_g = self.finger.g if self.finger else 0.0
        for stray in self.guess.strays:
            if stray.unpaid and not stray.repair:
                pressed_g += stray.load.g
        return pressed_g


def least_cost(guess: Guess) -> float:
    """Of any explanation that begins with these actions."""
    return guess.cost + guess.hint + perfect_fit(guess)


def perfect_fit(guess: Guess) -> float:
    """The cost of a change that is exactly what the actions lead one to expect."""
    free = 0.0
    for new in guess.new:
        g = 0.0
        for piece in guess.pieces:
            g += piece.g / 2 * ((piece.start == new.id) + (piece.end == new.id))
        free += g * g * new.var
    spread = math.sqrt(guess.var_g) * (guess.load.var_g_mm + free)
    return math.log(_NORMAL_IN_3D * spread)


def as_it_is(hypothesis: Hypothesis, guess: Guess, change: WeightChange) -> Iterator[Explanation]:
    """Its actions are all that happened, but for a column that moved."""
    if guess.missing_g**2 > 36 * guess.var_g or not (guess.pieces or guess.stage == (STRAY,)):
        return
    cost = guess.cost + surprise(guess.missing_g, guess.var_g, 1)
    fitted = fit(guess, hypothesis.masses, hypothesis.places)
    if guess.pieces:
        closest = _closest(cost, guess, fitted, _handled(hypothesis, guess, change))
        yield _or_in_a_gust(closest, fitted, change)
        return
    alone = len(guess.strays) == len(hypothesis.strays)
    yield _or_in_a_gust(_closest(cost + _DRAUGHT * alone, guess, fitted, ()), fitted, change)
    for rarity, shift in () if change.pads else _slides(hypothesis, guess):
        variance = fitted.var_g_mm + shift.standing_g**2 * shift.var
        slid = cost + rarity + surprise(fitted.error_g_mm, variance, 2)
        yield Explanation(slid, guess, replace(fitted, var_g_mm=variance), shift)


def _or_in_a_gust(closest: Explanation, fitted: GuessFit, change: WeightChange) -> Explanation:
    """Somebody breathed on the plate while one of the two levels was taken."""
    guess, variance = closest.guess, fitted.var_g_mm + _GUST_G_MM**2
    cost = guess.cost + fitted.cost + _GUST[change.waited_s < LEVEL_S or change.rested_s < LEVEL_S]
    cost += surprise(guess.missing_g, guess.var_g + _GUST_G**2, 1)
    cost += surprise(fitted.error_g_mm, variance, 2)
    if closest.cost <= cost:
        return closest
    return Explanation(cost, guess, replace(fitted, var_g_mm=variance))


def _closest(
    cost: float, guess: Guess, fitted: GuessFit, shifts: Iterable[tuple[float, Shift]]
) -> Explanation:
    error, still = fitted.error_g_mm, fitted.var_g_mm
    least, moved = 0.1 + surprise(error, still, 2), None
    if abs(error) ** 2 > 4 * still:
        for rarity, shift in (_NUDGE, None), *shifts:
            variance = still + (shift.standing_g**2 * shift.var if shift else _NUDGE_G_MM**2)
            if (misfit := rarity + surprise(error, variance, 2)) < least:
                least, moved, fitted = misfit, shift, replace(fitted, var_g_mm=variance)
    return Explanation(cost + fitted.cost + least, guess, fitted, moved)


def _standing_g(hypothesis: Hypothesis, guess: Guess, place_id: int) -> float:
    masses = hypothesis.masses
    g = sum([thing.g for thing in guess.loose if thing.place == place_id])
    for span in guess.spans:
        if span.start == place_id or span.end == place_id:
            g += (masses.stick_g + span.cars * masses.car_g) / 2
            g += span.height * masses.disc_g * (span.end == place_id)
    return g


def _handled(
    hypothesis: Hypothesis, guess: Guess, change: WeightChange
) -> Iterator[tuple[float, Shift]]:
    if change.pads:
        return
    touched = guess.spans[-1].end if guess.touched is None and guess.spans else guess.touched
    if (
        touched is not None
        and touched < hypothesis.places.next_id
        and (standing_g := _standing_g(hypothesis, guess, touched))
    ):
        elsewhere = 2.0 * (guess.touched is None)
        for cost, mm in _HANDLED:
            yield cost + elsewhere, Shift(touched, standing_g, mm * mm)
    if guess.laid is not None and not (span := guess.spans[guess.laid]).entrance:
        for cost, mm in _MISPLACED:
            yield cost, Shift(span.start, hypothesis.masses.stick_g / 2, mm * mm)


def _slides(hypothesis: Hypothesis, guess: Guess) -> Iterator[tuple[float, Shift]]:
    movable = [(3.0 * (hypothesis.is_stale(t) or not t.discs), t.place) for t in guess.loose[-4:]]
    entrances = len(guess.spans) <= hypothesis.base.players
    for age, span in enumerate(reversed(guess.spans if entrances else guess.spans[-2:])):
        rarity = 1.0 if entrances else 2.5 * age
        movable += [(rarity, span.end), *[(rarity + 1, span.start)] * span.entrance]
    for rarity, place_id in movable:
        standing_g = _standing_g(hypothesis, guess, place_id)
        far = abs(guess.load.g_mm) > 45 * standing_g
        if abs(guess.load.g_mm) < 250 * standing_g:
            yield rarity + _SLID[far][0], Shift(place_id, standing_g, _SLID[far][1] ** 2)


def with_something_else(situation: Situation, guess: Guess) -> Iterator[Explanation]:
    """What its actions leave unexplained is no part of any road."""
    hypothesis, change = situation.hypothesis, situation.change
    g, cost = guess.missing_g, guess.cost + situation.at_once * bool(guess.pieces)
    if guess.stage == (STRAY,):
        stray = as_stray(situation, guess)
        yield Explanation(stray.cost, stray)
    elif guess.touched is not None and g > 2 * math.sqrt(guess.var_g) and not change.pads:
        rarity = pressing_cost(change) - math.log(finger_density(g))
        pressed = _weighed(hypothesis, guess, guess.touched, guess.cost + rarity, _FINGER_MM**2)
        yield replace(pressed, finger=pressed.guess.pieces[-1])
    if g * g < max(9 * guess.var_g, (0.6 * hypothesis.masses.car_g) ** 2):
        return
    early = len(guess.spans) <= hypothesis.base.players and not change.unwatched
    if g > 0 and len(guess.loose) < _MOST_LOOSE:
        rarity = 1.0 if change.unwatched else litter_cost(hypothesis.base, early)
        rarity += _BARELY_RESTED * (change.rested_s < BRIEF_S)
        new = NewPlace(situation.next_id(guess), ANYWHERE_VAR)
        roomy = change.unwatched or change.lasted_s > 1.5
        thing = Loose(new.id, 0, g, guess.var_g, len(guess.spans), early, roomy=roomy)
        put = replace(guess, loose=(*guess.loose, thing), new=(*guess.new, new))
        yield _weighed(hypothesis, put, new.id, cost + rarity + hypothesis.masses.as_anything(g))
    for index, base in enumerate(guess.loose if g > 4 * hypothesis.masses.disc_g else ()):
        # A building goes on its flat area.
        if base.before_play and base.g < g and not situation.is_new(base):
            var_g, doubt = base.var_g + guess.var_g, max(base.doubt - 2, 0.0)
            built = replace(base, discs=0, g=base.g + g, var_g=var_g, doubt=0.0)
            built = replace(
                built, on_area=True, roomy=change.lasted_s > 1.5, spans=len(guess.spans)
            )
            put = replace(guess, loose=(*without(guess.loose, index), built), hint=-base.doubt)
            rarity = _ON_TOP + doubt + hypothesis.masses.as_anything(g)
            yield _weighed(hypothesis, put, base.place, cost + rarity, _ON_TOP_MM**2)
    if g < 0 and not change.pads:
        yield from _finger_lifted(situation, guess)
    for index, thing in enumerate(guess.loose if g < 0 and guess.stage[0] <= LIFT else ()):
        if not thing.discs and thing.g + g > hypothesis.masses.car_g:
            less = replace(thing, g=thing.g + g, var_g=thing.var_g + guess.var_g)
            taken = replace(guess, loose=with_item(guess.loose, index, less))
            yield _weighed(hypothesis, taken, thing.place, cost + _FROM_A_PILE + math.log(thing.g))
            if thing.roomy and not guess.pieces and -g > hypothesis.masses.lightest_g / 2:
                # It had come in the same change as something else.
                rarity = _UNSEEN_LITTER + hypothesis.masses.as_anything(-g)
                yield _weighed(hypothesis, taken, thing.place, cost + rarity, ANYWHERE_VAR)


def _finger_lifted(situation: Situation, guess: Guess) -> Iterator[Explanation]:
    """What had seemed to be the top of a column was a finger."""
    hypothesis, masses = situation.hypothesis, situation.masses
    stacked = {piece.end for piece in guess.pieces if piece.kind == DISC}

    def lifted(after: Guess, place_id: int, discs: int, left_g: float) -> Explanation:
        cost = guess.cost + _FINGER_LIFTED + masses.as_discs(discs, left_g, guess.var_g + 0.2**2)
        return _weighed(hypothesis, after, place_id, cost, _FINGER_MM**2)

    for index, thing in enumerate(guess.loose):
        discs = round((left_g := thing.g + guess.missing_g) / masses.disc_g)
        if 0 < discs < thing.discs and not (hypothesis.is_stale(thing) or thing.place in stacked):
            lower = replace(thing, discs=discs, g=left_g)
            after = replace(guess, loose=with_item(guess.loose, index, lower))
            yield lifted(after, thing.place, discs, left_g)
    for index in range(max(len(guess.spans) - 2, len(hypothesis.base.roads)), len(guess.spans)):
        span = guess.spans[index]
        discs = round((left_g := span.column_g + guess.missing_g) / masses.disc_g)
        if 0 < discs < span.height and span.end not in stacked:
            spans = with_item(guess.spans, index, replace(span, height=discs, column_g=left_g))
            hint = -max(span.drawing.doubt if span.drawing else 0, 0)
            yield lifted(replace(guess, spans=spans, hint=hint), span.end, discs, left_g)


def _weighed(
    hypothesis: Hypothesis, guess: Guess, place_id: int, cost: float, var_mm: float = 0.0
) -> Explanation:
    thing = Weight(THING, 1, guess.missing_g, guess.var_g, place_id, place_id, var_mm)
    guess = replace(guess, pieces=(*guess.pieces, thing), missing_g=0.0)
    return _closest(cost, guess, fit(guess, hypothesis.masses, hypothesis.places), ())


def conclude(hypothesis: Hypothesis, change: WeightChange, explanation: Explanation) -> Hypothesis:
    """The hypothesis after the change. It has yet to be drawn."""
    guess, fitted, shift = explanation.guess, explanation.fit, explanation.shift
    evidence, on_pads = hypothesis.evidence + explanation.cost, bool(change.pads)
    hypothesis = replace(hypothesis, strays=guess.strays, evidence=evidence, on_pads=on_pads)
    if fitted is None:
        return hypothesis
    if guess.new and not shift and abs(fitted.error_g_mm) ** 2 > _FAR_OUT * fitted.var_g_mm:
        # It is not where such things usually are, so believe the change.
        guess = replace(guess, new=tuple(replace(new, var=9 * new.var) for new in guess.new))
        fitted = fit(guess, hypothesis.masses, hypothesis.places)
    places = hypothesis.places.adding(guess.new)
    if fitted.weights or shift:
        places = places.weighed(fitted.weights, shift, fitted.error_g_mm, fitted.var_g_mm)
    for pad in change.pads:
        for new in guess.new:
            if new.beside < 0 and abs(places.at(new.id) - pad) < _ON_A_PAD_MM:
                places = places.pinned(new.id, pad, _PAD_VAR)
    if finger := explanation.finger:
        hypothesis = with_finger(hypothesis, finger.g, finger.var_g, places.at(finger.end))
    spans, masses = guess.spans, hypothesis.masses
    if laid := {piece.end for piece in guess.pieces if piece.kind == STICK and piece.number > 0}:
        misfit = masses.car_g * (masses.car_g - 2 * guess.missing_g) / guess.var_g / 2
        hidden_car = max(_HIDDEN_CAR + misfit - math.log1p(change.lasted_s) - change.unwatched, 0.5)
        spans = tuple(replace(s, hidden_car=hidden_car) if s.end in laid else s for s in spans)
    pile = guess.pile()
    teaches = all(piece.kind != THING and piece.number > 0 for piece in guess.pieces)
    if guess.pieces and teaches and not (change.pads and pile.cars):
        masses = masses.learn(pile, guess.missing_g, guess.var_g)
    loose = tuple(_reweighed(thing, guess, hypothesis.masses) for thing in guess.loose)
    if guess.laid is not None and (span := spans[guess.laid]).height:
        column = _reweighed(Loose(span.end, span.height, span.column_g), guess, hypothesis.masses)
        # What the stick seemed to weigh too much may be a finger's too.
        column_g = column.g + guess.missing_g * (column.g == span.column_g)
        spans = with_item(spans, guess.laid, replace(span, column_g=column_g))
    hypothesis = merge_stacks(
        replace(
            hypothesis, spans=spans, loose=loose, later=guess.later, masses=masses, places=places
        )
    )
    return map_objects(replace(hypothesis, places=hypothesis.places.only(hypothesis.place_ids())))


def _reweighed(thing: Loose, guess: Guess, masses: Masses) -> Loose:
    for piece in guess.pieces:
        if piece.kind == (STICK if thing.ruler else DISC) and piece.end == thing.place:
            share = own_var_g(piece, guess.pile(), masses) / guess.var_g
            g, var_g = piece.g + share * guess.missing_g, piece.var_g * max(1 - share, 0)
            thing = replace(thing, g=max(thing.g + g, masses.car_g), var_g=thing.var_g + var_g)
    return thing
