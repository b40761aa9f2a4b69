"""The likeliest readings after one more step, found best first."""

import cmath
import heapq
import math
from collections.abc import Iterable, Sequence
from itertools import count

from msgspec.structs import replace

from .actions import next_guesses
from .drawing import draw
from .estimates import Load, Step
from .explanations import Explanation, as_it_is, conclude, least_cost, with_something_else
from .guess import Guess
from .hypothesis import Loose, Reading, Span
from .situation import Hands
from .strays import LEVEL_S, first_guesses, tremor_cost
from .turn_order import other_orders

Beam = tuple[Reading, ...]

_WIDTH, _WIDTH_IN_SET_UP = 12, 24
_MOST_ALIKE = 5
_HOPELESS = 13.0
# The work that one step may take, for each place in the beam. It is counted rather than timed,
# so that a replay finds the same readings.
_GUESSES, _DRAWINGS = 15, 3
_SOMETHING_NEW = 2.5  # most actions add a place that could be anywhere, which no bound foresees
_RELUCTANCE, _LAG_SHARE = 4.0, 0.5
_SAME_PLACE_MM = 25
_GUSTS = Load(var_g=0.04**2, var_g_mm=6.0**2)  # a short rest cannot tell one from a level


def carry_on(beam: Sequence[Reading], step: Step) -> Beam:
    if min(step.waited_s, step.rested_s) < LEVEL_S:
        step = replace(step, load=step.load + _GUSTS)
    return _Search(beam, step).run()


def ranked(readings: Iterable[Reading]) -> Beam:
    kept: dict[object, Reading] = {}
    for reading in sorted(readings, key=lambda reading: reading.cost):
        kept.setdefault(_outline(reading), reading)
    return tuple(kept.values())


class _Search:
    def __init__(self, beam: Sequence[Reading], step: Step) -> None:
        self._step = step
        early = len(beam[0].spans) < 2 * beam[0].base.players  # the first round proves the set-up
        self._width = _WIDTH_IN_SET_UP if early else _WIDTH
        self._queue: list[tuple[float, int, Hands, Guess | Explanation, bool]] = []
        self._order = count()
        self._found: dict[object, dict[object, Reading]] = {}  # by roads, then by outline
        self._alike = _MOST_ALIKE * self._width // _WIDTH
        self._bound, self._best_before = math.inf, beam[0].cost
        for reading in beam:
            hands = Hands(reading, step)
            for guess in first_guesses(reading, step):
                self._offer(hands, guess)

    def run(self) -> Beam:
        guesses, drawings = _GUESSES * self._width, _DRAWINGS * self._width
        while self._queue:
            least, _, hands, item, further = heapq.heappop(self._queue)
            if least > self._bound:
                break
            if isinstance(item, Explanation):
                alike = self._found.get(_roads(hands.reading, item.guess.spans), {}).values()
                if len(alike) >= self._alike and all(each.cost < least for each in alike):
                    continue
                if drawings or not item.guess.stage[0]:  # litter and strays are always an option
                    drawings = max(drawings - 1, 0)
                    self._conclude(hands.reading, item)
            elif not further:
                self._explain(hands, as_it_is(hands.reading, item, self._step))
            elif guesses or not item.pieces:
                guesses = max(guesses - 1, 0)
                self._explain(hands, with_something_else(hands, item))
                if not (guesses and drawings):
                    continue
                spent = hands.reading.cost + least_cost(item)
                spent += self._reluctance(hands) * bool(item.pieces)
                for guess in next_guesses(hands, item, min(self._bound - spent, 2 * _HOPELESS)):
                    self._offer(hands, guess)
        return tuple(reading for reading in self._ranked() if reading.cost <= self._bound)

    def _ranked(self) -> list[Reading]:
        found = (reading for alike in self._found.values() for reading in alike.values())
        return sorted(found, key=lambda reading: reading.cost)

    def _push(self, cost: float, hands: Hands, item: Guess | Explanation, further: bool) -> None:
        cost += hands.reading.cost
        if cost <= self._bound:
            heapq.heappush(self._queue, (cost, next(self._order), hands, item, further))

    def _offer(self, hands: Hands, guess: Guess) -> None:
        least, misfit = least_cost(guess), guess.missing_g**2 / guess.var_g
        if misfit < 36:
            self._push(least + min(misfit / 2, 5 + misfit / 18), hands, guess, False)
        if guess.pieces:
            least += (
                hands.joining(guess) + _SOMETHING_NEW * (not guess.new) + self._reluctance(hands)
            )
        self._push(least, hands, guess, True)

    def _reluctance(self, hands: Hands) -> float:
        """Several actions at once are tried only while they could come close to the best."""
        return _RELUCTANCE + _LAG_SHARE * (hands.reading.cost - self._best_before)

    def _explain(self, hands: Hands, explanations: Iterable[Explanation]) -> None:
        for each in explanations:
            cost = each.cost + tremor_cost(self._step, each.pressed_g)
            self._push(cost + each.guess.hint, hands, each._replace(cost=cost), False)

    def _conclude(self, before: Reading, explanation: Explanation) -> None:
        reading = conclude(before, self._step, explanation)
        self._keep(draw(reading))
        if len(reading.spans) > len(before.spans):
            for other in other_orders(reading):
                self._keep(draw(other))

    def _keep(self, reading: Reading) -> None:
        alike = self._found.setdefault(_roads(reading, reading.spans), {})
        outline = _outline(reading)
        if outline in alike and alike[outline].cost <= reading.cost:
            return
        alike[outline] = reading
        if len(alike) > self._alike:
            del alike[max(alike, key=lambda key: alike[key].cost)]
        costs = [each.cost for each in self._ranked()]
        self._bound = min([costs[0] + _HOPELESS, *costs[self._width - 1 : self._width]])


def _roads(reading: Reading, spans: Sequence[Span]) -> object:
    """Readings that build the same roads must not crowd out those that build others."""
    players, ends = reading.base.players, {span.end: index for index, span in enumerate(spans)}
    starts = (max(ends.get(span.start, 0), players - 1) for span in spans[players:][-8:])
    return len(spans), *starts, *(span.height for span in spans[-8:])


def _outline(reading: Reading) -> object:
    """Readings with the same outline differ only in their measurements, or in old litter."""

    def square(place_id: int) -> tuple[int, int]:
        at = reading.places.at(place_id) / _SAME_PLACE_MM
        return round(at.real), round(at.imag)

    def bearing(place_id: int) -> int:
        return round(cmath.phase(reading.places.at(place_id)) / math.tau * 12) % 12

    def size(thing: Loose) -> float:
        return -thing.discs if thing.discs > 2 and thing.doubt < 2 else round(thing.g)

    spans, players = reading.spans, reading.base.players
    ends = {span.end: index for index, span in enumerate(spans)}
    recent = (thing for thing in reading.loose if not reading.is_stale(thing))
    strays, begun = reading.strays, len(spans) > players
    built = list(reading.roads())[players:][-8:]
    return (
        frozenset((bearing(span.end), begun or span.cars) for span in spans[:players]),
        tuple((ends[span.start], span.height, len(road.cars)) for span, road in built),
        tuple(span.cars for span in spans[max(players, len(spans) - 3) :]),
        square(spans[-1].end) if begun else None,
        frozenset(bearing(t.place) if t.entrance else (square(t.place), size(t)) for t in recent),
        round(strays[-1].load.g, 1) if strays and strays[-1].unpaid else None,
        reading.trusts_rig and len(spans) < 2 * players,
    )
