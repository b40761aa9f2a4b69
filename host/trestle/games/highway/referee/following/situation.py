"""What every action needs to know about one hypothesis and one change, and how it extends a guess.

Actions come in stages, so that a set of them is found once and not in every order.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from ...rules import TALLEST
from .estimates import Pile, WeightChange
from .guess import CAR, DISC, STICK, THING, Guess, Weight
from .hypothesis import Hypothesis, Loose, Span
from .layout import litter_cost, reach_doubt
from .openings import Opening, openings

STRAY, LIFT, OLD_ROAD, OLD_COLUMN, UNFELT, STICK_ON_COLUMN, EXIT, NEW_COLUMN = range(8)

USUAL = 0.4
FITS_SIGMAS = 4.0
LEAST_DOUBT = -3.0
UNFELT_COST = 8.0
_UNFELT_IN_CLUTTER = 4.0
_WITH_A_CAR = 1.6
_EACH_ROAD_SINCE, _STALE = 2.5, 5.0
_HEAVIEST_FINGER_G = 15.0  # that could pass for a rest
_NEW_COLUMN, _EACH_DISC = 0.7, 0.4
_STICK_PLAY_VAR = 3.0**2  # a stick's middle is not quite midway between its columns


class Situation:
    def __init__(self, hypothesis: Hypothesis, change: WeightChange) -> None:
        self.hypothesis, self.change, self.masses = hypothesis, change, hypothesis.masses
        self.players, self.stick_mm = hypothesis.base.players, hypothesis.city.sizes.stick_mm
        self.setting_up = len(hypothesis.spans) < self.players
        self.at_once = _at_once(change, self.setting_up)
        self.budget = math.inf  # for the next action
        self._heights: dict[tuple[int, int], list[tuple[int, float]]] = {}
        self._reaches: dict[tuple[int, int], float] = {}

    def do(
        self,
        guess: Guess,
        stage: tuple[int, ...],
        costs: tuple[float, float],
        pieces: Sequence[Weight],
        **changes: Any,
    ) -> Iterator[Guess]:
        """`costs` are the action's own, and a hint at the doubt that it adds."""
        cost, hint = costs
        if stage <= guess.stage or cost + hint > self.budget:
            return
        missing_g, var_g = self.remainder(guess, pieces)
        if missing_g**2 > FITS_SIGMAS**2 * var_g:
            too_heavy = missing_g < 0 and stage[0] > LIFT
            if too_heavy or (pieces and cost + hint + self.at_once > self.budget):
                return
        yield replace(
            guess,
            cost=guess.cost + cost + self.joining(guess) * bool(pieces),
            hint=guess.hint + hint,
            pieces=(*guess.pieces, *pieces),
            missing_g=missing_g,
            var_g=var_g,
            stage=stage,
            **changes,
        )

    def joining(self, guess: Guess) -> float:
        """The cost of one more action in the same change. Cars often go down as others begin."""
        if len(guess.pieces) == 1 and guess.pieces[0].kind == CAR and guess.hint < 0:
            return min(self.at_once, _WITH_A_CAR)
        return self.at_once if guess.pieces else 0.0

    def remainder(self, guess: Guess, pieces: Sequence[Weight]) -> tuple[float, float]:
        """The weight that is still unexplained with these pieces too, and its variance."""
        missing_g, var_g = guess.missing_g, guess.var_g
        for piece in pieces:
            missing_g -= piece.g
            var_g += piece.var_g
            if piece.kind != THING:
                numbers = piece.number
                for old in guess.pieces:
                    if old.kind == piece.kind:
                        numbers += 2 * old.number
                var_g += piece.number * numbers * self.masses.variances[piece.kind]
        return missing_g, var_g

    def discs(self, number: int, at: int) -> Weight:
        return Weight.of(self.masses, DISC, number, at, at)

    def carried(self, kind: int, number: int, span: Span) -> Weight:
        """A stick, or cars on it. The foot of a ramp on pads stands on the table."""
        var_mm = _STICK_PLAY_VAR if kind == STICK else (self.stick_mm / 4.5) ** 2
        if not self.change.pads:
            return Weight.of(self.masses, kind, number, span.start, span.end, var_mm)
        top = span.end if span.entrance else span.start
        ends = (top, top) if span.is_ramp else (span.start, span.end)
        piece = Weight.of(self.masses, kind, number / (1 + span.is_ramp), *ends, 3 * var_mm)
        # One of the two pads may feel too little of a car to report it.
        return replace(piece, var_g=(self.masses.car_g / 4) ** 2) if kind == CAR else piece

    def counts(self, g: float, most: int) -> range:
        """The numbers of discs that could be part of that weight."""
        masses, change = self.masses, self.change
        fewest = int((g - masses.stick_g - 2 * masses.car_g) / masses.disc_g / 1.3)
        if change.unwatched or (g < _HEAVIEST_FINGER_G and change.rested_s < 0.75):
            fewest = 1
        return range(max(fewest, 1), min(most, int(g / masses.disc_g * 1.25 + 0.6)) + 1)

    def next_id(self, guess: Guess) -> int:
        return self.hypothesis.places.next_id + len(guess.new)

    def expected_at(self, guess: Guess, place_id: int) -> complex:
        """Of a place that may be new. One that could be anywhere is taken to be the change's."""
        if place_id in self.hypothesis.places.rows:
            return self.hypothesis.places.at(place_id)
        return next(new.at for new in guess.new if new.id == place_id) or guess.load.at

    def is_new(self, thing: Loose) -> bool:
        return thing.place >= self.hypothesis.places.next_id

    def neglect(self, thing: Loose) -> float:
        """The cost of going back to a column after other roads have been laid."""
        since = len(self.hypothesis.spans) - max(thing.spans, self.players)
        if thing.spans < self.players <= len(self.hypothesis.spans):
            since += 1
        return min(_EACH_ROAD_SINCE * max(since, 0), _STALE)

    def heights(self, thing: Loose) -> list[tuple[int, float]]:
        """The numbers of discs that it could be, each with what it costs to think so."""
        if thing.object_id is not None or thing.ruler:
            return []
        if self.is_new(thing) or thing.discs == 1:
            return [(thing.discs, 0.0)]
        key = thing.place, thing.discs
        if key not in self._heights:
            self._heights[key] = self._recounts(thing)
        return self._heights[key]

    def _recounts(self, thing: Loose) -> list[tuple[int, float]]:
        masses = self.masses
        if thing.g > (TALLEST - 1) * masses.disc_g:
            return []
        if thing.discs:
            now = masses.as_discs(thing.discs, thing.g, thing.var_g)
        else:
            now = litter_cost(self.hypothesis.base, thing.before_play) - column_cost(2)
            now += masses.as_anything(thing.g)
        lower = int(thing.g / masses.disc_g)
        heights = {thing.discs, lower, lower + 1} - {0}
        costs = [(n, masses.as_discs(n, thing.g, thing.var_g) - now) for n in sorted(heights)]
        return [(n, 0.0 if n == thing.discs else max(c, -2) + 0.5) for n, c in costs if c < 6]

    def reach_hint(self, start: int, end: int) -> float:
        if (start, end) not in self._reaches:
            places, doubt = self.hypothesis.places, 0.0
            if start in places.rows and end in places.rows:
                apart_mm, variance = places.apart(start, end)
                # Either may turn out to have been moved.
                doubt = reach_doubt(apart_mm, variance + 15.0**2, self.hypothesis.length) - 0.5
            self._reaches[start, end] = min(doubt, 5)
        return self._reaches[start, end]

    def unfelt(self, pile: Pile) -> float:
        """The cost of pieces that no change shows. They hide easily in one that made no sense."""
        hidden = self.unexplained_g > 0.75 * self.masses.of(pile)
        return _UNFELT_IN_CLUTTER if hidden else UNFELT_COST

    @cached_property
    def unexplained_g(self) -> float:
        """Recent weight in which pieces could hide. That parked at the edge is no such thing."""
        hypothesis = self.hypothesis
        litter = (t for t in hypothesis.loose if t.roomy or (t.doubt > 1 and not t.discs))
        litter_g = sum(thing.g for thing in litter if not hypothesis.is_stale(thing))
        return litter_g + sum(
            stray.load.g for stray in hypothesis.strays if not hypothesis.is_stale(stray)
        )

    @cached_property
    def openings(self) -> list[Opening]:
        return openings(self.hypothesis)

    def starts(self, guess: Guess, *, unseen: bool = False) -> list[Opening]:
        """The columns that a stick could leave."""
        if len(guess.spans) < self.players:
            return []
        if guess.laid is None and len(guess.spans) == len(self.hypothesis.spans):
            return [start for start in self.openings if unseen or not start.unseen]
        left = {span.start for span in guess.spans}
        ends = (span for span in guess.spans if span.height and span.end not in left)
        return [Opening(span.end, span.height, len(guess.spans), 0.0, True) for span in ends]


def column_cost(discs: int, *, new: bool = True) -> float:
    return (_NEW_COLUMN if new else USUAL) + _EACH_DISC * min(discs - 1, 2)


def _at_once(change: WeightChange, setting_up: bool) -> float:
    """The cost of each action beyond the first. A longer change has room for more."""
    if change.unwatched:
        return 0.7
    return max(3.8 - 1.4 * math.log1p(change.lasted_s) - 1.4 * setting_up, 0.7)
