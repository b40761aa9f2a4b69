"""Changes that make no sense alone: a finger, half of a stick, a gust, a wreck."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from .estimates import ANYWHERE_VAR, Load, WeightChange, density
from .guess import Guess
from .hypothesis import Hypothesis, Stray, without
from .situation import STRAY, Situation

_STRAY, BRIEF_STRAY, _RESTING_HAND, _LIFTED, _WRECK = 7.0, 1.2, 3.5, 4.0, 1.5
_ON_A_COLUMN, _LONG_ON_A_COLUMN = 1.5, 3.5
_STAYS = 1.5
_OLD_STRAY = 2.0
BRIEF_S, LEVEL_S = 0.45, 0.75
_PUT_BACK_MM = 2.0
# Some hands are steady, and other things tremble, so tremor counts for only so much.
_TREMBLING, _TREMOR_WEIGHT, _MOST_FOR_A_FINGER, _MOST_AGAINST = 1.7, 4.0, 4.5, 2.0
_FELT_FINGER_G = 1.6
_MOST_STRAYS = 4


def first_guesses(hypothesis: Hypothesis, change: WeightChange) -> Iterator[Guess]:
    """The change alone, or as the completion of a stray."""

    def guess(load: Load, strays: tuple[Stray, ...], cost: float, repair: bool) -> Guess:
        if repair:  # nobody puts a piece back exactly where it stood
            load += Load(var_g_mm=(_PUT_BACK_MM * change.load.g) ** 2)
        start = Guess(load, hypothesis.spans, hypothesis.loose, strays, hypothesis.later, cost)
        return replace(start, missing_g=load.g, var_g=load.var_g, stage=(STRAY,), repair=repair)

    unpaid = sum(stray.unpaid for stray in hypothesis.strays)
    waiting = [each for each in hypothesis.strays if each.unpaid or _may_return(hypothesis, each)]
    strays = tuple(replace(stray, unpaid=0.0) for stray in waiting)
    yield guess(change.load, strays, unpaid, False)
    if waiting and waiting[-1].finger and waiting[-1].unpaid > _STAYS:
        staying = replace(waiting[-1], unpaid=waiting[-1].unpaid - _STAYS / 2)
        yield guess(change.load, (*strays[:-1], staying), _STAYS, False)
    for index, stray in enumerate(waiting):
        if stray.unpaid:
            late = (
                0.0
                if stray.repair or stray.finger
                else min(2.5 * max(change.waited_s - 0.9, 0), 4.0)
            )
            load, cost = stray.load.then(change.load), min(late, stray.unpaid)
        else:
            load, cost = stray.load + change.load, unpaid + _OLD_STRAY
        yield guess(load, without(strays, index), cost, stray.repair)
    if len(strays) > 1:
        yield guess(sum((stray.load for stray in strays), change.load), (), _OLD_STRAY, True)


def _may_return(hypothesis: Hypothesis, stray: Stray) -> bool:
    size_g = abs(stray.load.g) + abs(stray.load.g_mm) / hypothesis.length.mm / 2
    if hypothesis.is_stale(stray):
        return size_g > hypothesis.masses.lightest_g and len(hypothesis.spans) < stray.spans + 8
    return stray.repair or size_g > hypothesis.masses.lightest_g / 2


def as_stray(situation: Situation, guess: Guess) -> Guess:
    """The guess, with no actions, that leaves its load to be explained later."""
    change, load = situation.change, guess.load
    nothing_new = load.g < situation.masses.car_g / 2
    repair = change.alarming or (nothing_new and (guess.repair or change.rested_s > BRIEF_S))
    rarity = _RESTING_HAND + (change.rested_s > LEVEL_S)
    if change.rested_s < BRIEF_S or change.unwatched:
        rarity = BRIEF_STRAY
    elif change.alarming or guess.repair:
        rarity = _WRECK
    elif nothing_new:
        rarity = _LIFTED
    odds = _anywhere(change.load)
    if guess.repair or nothing_new:
        odds = (odds + _an_old_piece(situation)) / 2
    cost = rarity - math.log(odds)
    pressing = pressing_cost(change)
    pressed = pressing - math.log(_on_a_column(situation, guess))
    if finger := pressed < cost:
        cost, rarity, repair = pressed, pressing, False
    strays = (*guess.strays, Stray(load, len(guess.spans), _STRAY - rarity, repair, finger))
    if len(strays) > _MOST_STRAYS:
        strays = (Stray(strays[0].load + strays[1].load, strays[1].spans), *strays[2:])
    return replace(guess, strays=strays, cost=guess.cost + cost)


def pressing_cost(change: WeightChange) -> float:
    """Of a finger being on a column at the end of the change. It seldom holds still for long."""
    return _LONG_ON_A_COLUMN if change.rested_s > LEVEL_S else _ON_A_COLUMN


def tremor_cost(change: WeightChange, pressed_g: float) -> float:
    """Of the rest trembling as it did, with a finger bearing that hard on the plate, or none."""
    if change.tremor is None:
        return 0.0
    odds = (change.tremor - _TREMBLING) * _TREMOR_WEIGHT * math.sqrt(min(change.rested_s, LEVEL_S))
    if odds > 0:
        return min(odds, _MOST_FOR_A_FINGER) * (pressed_g <= 0)
    return min(-odds, _MOST_AGAINST) * (pressed_g > _FELT_FINGER_G)


def finger_density(g: float) -> float:
    return 1 / (3 * (g + 2))


def with_finger(hypothesis: Hypothesis, g: float, var_g: float, at: complex) -> Hypothesis:
    load = Load(g, g * at, var_g, var_g * abs(at) ** 2 / 2 + (_PUT_BACK_MM * g) ** 2)
    finger = Stray(load, len(hypothesis.spans), _STRAY - _ON_A_COLUMN, finger=True)
    return replace(hypothesis, strays=(*hypothesis.strays[1 - _MOST_STRAYS :], finger))


def _anywhere(load: Load) -> float:
    """The density of any change at all. Many are gusts, which weigh little."""
    placed_var = load.var_g_mm + load.g**2 * ANYWHERE_VAR
    moment = density(load.g_mm, placed_var, 2) + density(load.g_mm, placed_var + 150.0**2, 2)
    weight = 1 / (10 * (abs(load.g) + 1)) + 0.3 * density(load.g, 0.4**2, 1)
    return weight * max(moment / 2, 1e-13)


def _an_old_piece(situation: Situation) -> float:
    """The density of a column's discs or a stick being lifted from its place, or put back."""
    load, masses, places = situation.change.load, situation.masses, situation.hypothesis.places
    g, total = abs(load.g), 0.0
    discs = max(round(g / masses.disc_g), 1)
    of_discs = math.exp(-masses.as_discs(discs, g, load.var_g)) / discs
    of_stick = density(g - masses.stick_g, load.var_g + (masses.stick_g / 10) ** 2, 1)
    if of_discs + of_stick < 0.01:
        return 0.0
    variance = load.var_g_mm + (7 * g) ** 2
    for span in situation.hypothesis.spans:
        end = places.at(span.end)
        total += of_stick * density(
            load.g_mm - load.g * (end + places.at(span.start)) / 2, variance, 2
        )
        if discs <= span.height:
            total += of_discs * density(load.g_mm - load.g * end, variance, 2)
    return total / (len(situation.hypothesis.spans) + 1)


def _on_a_column(situation: Situation, guess: Guess) -> float:
    """The density of a finger, or one end of a stick, resting on a column that is in play."""
    hypothesis, load, stick_g = situation.hypothesis, guess.load, situation.masses.stick_g
    if load.g < stick_g / 4:
        return 1e-99
    columns = [t.place for t in guess.loose if t.discs and not hypothesis.is_stale(t)][-3:]
    newest = guess.spans if situation.setting_up else guess.spans[-1:]
    columns += [span.end for span in newest if span.height]
    half = density(load.g - stick_g / 2, load.var_g + (stick_g / 15) ** 2, 1)
    finger = finger_density(load.g)
    shares = [(key, half / 3, 2 * finger / 3) for key in columns]
    shares += [(start.place, half / 3, 0.0) for start in situation.openings if start.doubt <= 0]
    total = 1e-99
    for key, of_half, of_finger in shares:
        error = load.g_mm - load.g * hypothesis.places.at(key)
        variance = load.var_g_mm + load.g**2 * (hypothesis.places.var(key) + 6.0**2)
        with_stick = density(error, variance + (stick_g * situation.stick_mm / 3) ** 2, 2)
        total += (of_half + of_finger / 2) * density(error, variance, 2)
        total += of_finger / 2 * with_stick
    return total / math.sqrt(max(len(shares), 1))
