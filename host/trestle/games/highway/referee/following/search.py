"""The likeliest hypotheses after one more change, found best first."""

import cmath
import heapq
import math
from collections.abc import Iterable, Sequence
from itertools import count
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from .actions import next_guesses
from .drawing import draw
from .estimates import Load, WeightChange
from .explanations import (
    Explanation,
    as_it_is,
    conclude,
    least_cost,
    perfect_fit,
    with_something_else,
)
from .guess import Guess
from .hypothesis import Hypothesis, Loose, Span
from .situation import Situation
from .strays import LEVEL_S, first_guesses, tremor_cost
from .turn_order import other_orders

Beam = tuple[Hypothesis, ...]

_WIDTH, _WIDTH_IN_SET_UP = 12, 24
_MOST_ALIKE = 5
_DEAREST_ACTION = 26.0
# The work that one change may take, for each place in the beam. It is counted rather than timed,
# so that a replay finds the same hypotheses.
_GUESSES, _DRAWINGS = 15, 3
_SOMETHING_NEW = 2.5  # most actions add a place that could be anywhere, which no bound foresees
_RELUCTANCE, _LAG_SHARE = 4.0, 0.5
_SAME_PLACE_MM = 25
_COST = attrgetter("cost")
_GUSTS = Load(var_g=0.04**2, var_g_mm=6.0**2)  # a short rest cannot tell one from a level


class Scope(NamedTuple):
    margin: float  # by which a hypothesis may trail the best
    at_once: float = math.inf  # the most that several actions in one change may cost


def carry_on(beam: Beam, change: WeightChange, scope: Scope) -> tuple[Beam, float]:
    """Also the surprise: what the best cost, beyond a perfect fit of a certain action."""
    if min(change.waited_s, change.rested_s) < LEVEL_S:
        change = replace(change, load=change.load + _GUSTS)
    search = _Search(beam, change, scope)
    return search.run(), search.surprise


def is_early(hypothesis: Hypothesis) -> bool:
    """The first round proves the set-up."""
    return len(hypothesis.spans) < 2 * hypothesis.base.players


def ranked(hypotheses: Iterable[Hypothesis]) -> Beam:
    kept: dict[object, Hypothesis] = {}
    for hypothesis in sorted(hypotheses, key=_COST):
        kept.setdefault(_outline(hypothesis), hypothesis)
    return tuple(kept.values())


class _Search:
    def __init__(self, beam: Beam, change: WeightChange, scope: Scope) -> None:
        self.surprise = 0.0
        self._step, self._scope = change, scope
        self._width = _WIDTH_IN_SET_UP if is_early(beam[0]) else _WIDTH
        self._queue: list[tuple[float, int, Situation, Guess | Explanation, bool]] = []
        self._order = count()
        self._found: dict[object, dict[object, Hypothesis]] = {}  # by roads, then by outline
        self._alike = _MOST_ALIKE * self._width // _WIDTH
        self._bound, self._best, self._best_before = math.inf, math.inf, beam[0].cost
        for hypothesis in beam:
            situation = Situation(hypothesis, change)
            for guess in first_guesses(hypothesis, change):
                self._offer(situation, guess)

    def run(self) -> Beam:
        guesses, drawings = _GUESSES * self._width, _DRAWINGS * self._width
        while self._queue:
            least, _, situation, item, further = heapq.heappop(self._queue)
            if least > self._bound:
                break
            if isinstance(item, Explanation):
                alike = self._found.get(_roads(situation.hypothesis, item.guess.spans), {}).values()
                if len(alike) >= self._alike and all(each.cost < least for each in alike):
                    continue
                if drawings or not item.guess.stage[0]:  # litter and strays are always an option
                    drawings = max(drawings - 1, 0)
                    self._conclude(situation.hypothesis, item)
            elif not further:
                self._explain(situation, as_it_is(situation.hypothesis, item, self._step))
            elif guesses or not item.pieces:
                guesses = max(guesses - 1, 0)
                self._explain(situation, with_something_else(situation, item))
                if not (guesses and drawings):
                    continue
                for guess in next_guesses(situation, item, self._budget(situation, item)):
                    self._offer(situation, guess)
        found = (each for alike in self._found.values() for each in alike.values())
        return tuple(sorted((each for each in found if each.cost <= self._bound), key=_COST))

    def _push(
        self, cost: float, situation: Situation, item: Guess | Explanation, further: bool
    ) -> None:
        cost += situation.hypothesis.cost
        if cost <= self._bound:
            heapq.heappush(self._queue, (cost, next(self._order), situation, item, further))

    def _offer(self, situation: Situation, guess: Guess) -> None:
        least, misfit = least_cost(guess), guess.missing_g**2 / guess.var_g
        if misfit < 36:
            self._push(least + min(misfit / 2, 5 + misfit / 18), situation, guess, False)
        if guess.pieces:
            least += (
                situation.joining(guess)
                + _SOMETHING_NEW * (not guess.new)
                + self._reluctance(situation)
            )
        self._push(least, situation, guess, True)

    def _budget(self, situation: Situation, guess: Guess) -> float:
        """For one more action."""
        left = self._bound - situation.hypothesis.cost - least_cost(guess)
        if guess.pieces:
            left = min(left - self._reluctance(situation), self._scope.at_once - guess.cost)
        return min(left, _DEAREST_ACTION)

    def _reluctance(self, situation: Situation) -> float:
        """Several actions at once are tried only while they could come close to the best."""
        return _RELUCTANCE + _LAG_SHARE * (situation.hypothesis.cost - self._best_before)

    def _explain(self, situation: Situation, explanations: Iterable[Explanation]) -> None:
        for each in explanations:
            cost = each.cost + tremor_cost(self._step, each.pressed_g)
            self._push(cost + each.guess.hint, situation, replace(each, cost=cost), False)

    def _conclude(self, before: Hypothesis, explanation: Explanation) -> None:
        hypothesis = conclude(before, self._step, explanation)
        others = other_orders(hypothesis) if len(hypothesis.spans) > len(before.spans) else ()
        for drawn in map(draw, (hypothesis, *others)):
            self._keep(drawn)
            if drawn.cost < self._best:
                self._best = drawn.cost
                self.surprise = drawn.cost - self._best_before - perfect_fit(explanation.guess)

    def _keep(self, hypothesis: Hypothesis) -> None:
        alike = self._found.setdefault(_roads(hypothesis, hypothesis.spans), {})
        outline = _outline(hypothesis)
        if outline in alike and alike[outline].cost <= hypothesis.cost:
            return
        alike[outline] = hypothesis
        if len(alike) > self._alike:
            del alike[max(alike, key=lambda key: alike[key].cost)]
        costs = sorted([each.cost for kept in self._found.values() for each in kept.values()])
        self._bound = min([costs[0] + self._scope.margin, *costs[self._width - 1 : self._width]])


def _roads(hypothesis: Hypothesis, spans: Sequence[Span]) -> object:
    """Hypotheses that build the same roads must not crowd out those that build others."""
    players, ends = hypothesis.base.players, {span.end: index for index, span in enumerate(spans)}
    starts = (max(ends.get(span.start, 0), players - 1) for span in spans[players:][-8:])
    return len(spans), *starts, *(span.height for span in spans[-8:])


def _outline(hypothesis: Hypothesis) -> object:
    """Hypotheses with the same outline differ only in their measurements, or in old litter."""

    def square(place_id: int) -> tuple[int, int]:
        at = hypothesis.places.at(place_id) / _SAME_PLACE_MM
        return round(at.real), round(at.imag)

    def bearing(place_id: int) -> int:
        return round(cmath.phase(hypothesis.places.at(place_id)) / math.tau * 12) % 12

    def size(thing: Loose) -> float:
        return -thing.discs if thing.discs > 2 and thing.doubt < 2 else round(thing.g)

    spans, players = hypothesis.spans, hypothesis.base.players
    ends = {span.end: index for index, span in enumerate(spans)}
    recent = (thing for thing in hypothesis.loose if not hypothesis.is_stale(thing))
    strays, begun = hypothesis.strays, len(spans) > players
    built = list(hypothesis.roads())[players:][-8:]
    return (
        frozenset((bearing(span.end), begun or span.cars) for span in spans[:players]),
        tuple((ends[span.start], span.height, len(road.cars)) for span, road in built),
        tuple(span.cars for span in spans[max(players, len(spans) - 3) :]),
        square(spans[-1].end) if begun else None,
        frozenset(bearing(t.place) if t.entrance else (square(t.place), size(t)) for t in recent),
        round(strays[-1].load.g, 1) if strays and strays[-1].unpaid else None,
        hypothesis.trusts_rig and len(spans) < 2 * players,
    )
