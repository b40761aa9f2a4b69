"""The ways in which a column and its stick get to where they belong."""

import cmath
from collections.abc import Callable
from dataclasses import replace

from ..rules import Road
from .box import Box, Placed
from .habits import Habits
from .hand import Hand

_STEADYING_G, _WRIST_G = (2, 25), (80, 500)


class Roadwork:
    def __init__(self, hand: Hand, box: Box, habits: Habits) -> None:
        self.supplies: dict[int, complex] = {}  # where a player keeps discs on the plate
        self._hand = hand
        self._box = box
        self._habits = habits

    def build(
        self, road: Road, column: Placed | None, stick: Placed, halfway: Callable[[], None]
    ) -> float:
        """Returns when the stick came to rest. `halfway` may interrupt, after the column."""
        hand, habits = self._hand, self._habits
        if not road.is_entrance:
            self._make_up_mind(road, column, stick)
        began_s = hand.time_s
        if column and hand.does(habits.two_hands):
            laid_s = self._set_down_together(road, column, stick)
        elif column and not road.is_entrance and hand.does(habits.slide_under):
            laid_s = self._slide_under(road, column, stick)
        else:
            adjusts = column and not road.is_entrance and hand.does(habits.slides_with_stick)
            off = hand.off_by(6) if adjusts else 0j
            if column:
                self._stand(road, column.moved(off))
            halfway()
            began_s = hand.time_s
            laid_s = self._lay(road, column, stick.moved(off / 2))
            if column and off:
                hand.slide(replace(column, g=column.g + stick.g / 2).moved(off), column.at)
        if hand.does(habits.wrist):
            self._rest_wrist(stick, began_s, laid_s)
        return laid_s

    def _make_up_mind(self, road: Road, column: Placed | None, stick: Placed) -> None:
        hand, habits = self._hand, self._habits
        pivot = complex(*road.from_mm)
        if hand.does(habits.measuring):
            # The ruler lies beside the column that it measures from.
            span = _span(road) if hand.does(0.5) else self._elsewhere(road) - pivot
            at = hand.on_plate(pivot + span / 2 + hand.off_by(8))
            ruler = Placed("ruler", self._box.stick_g(), at)
            hand.lay(ruler, span)
            hand.pause(0, 3)
            hand.lift(ruler)
        if column and hand.does(habits.tries_elsewhere):
            tried = replace(column, at=self._elsewhere(road))
            hand.put(tried)
            hand.lift(tried)
        if hand.does(habits.second_thoughts):
            end = self._elsewhere(road)
            first_column = column and replace(column, at=end)
            first_stick = replace(stick, at=(pivot + end) / 2)
            if first_column:
                hand.put(first_column)
            hand.lay(first_stick, end - pivot)
            hand.pause(0.5, 6)
            hand.lift(first_stick)
            if first_column:
                hand.lift(first_column)

    def _elsewhere(self, road: Road) -> complex:
        """Another place that the stick would reach."""
        random, pivot = self._hand.random, complex(*road.from_mm)
        for _ in range(20):
            angle = random.choice((-1, 1)) * random.uniform(0.4, 1.6)
            end = pivot + _span(road) * cmath.rect(1, angle)
            if self._hand.on_plate(end) == end:
                return end
        return complex(*road.to_mm)

    def _stand(self, road: Road, column: Placed) -> None:
        hand, habits = self._hand, self._habits
        first = column.moved(hand.off_by(15)) if hand.does(habits.slides_column) else column
        discs_g = [self._box.disc_g() for _ in range(road.to_height)]
        discs = [replace(first, name="disc", g=g * column.g / sum(discs_g)) for g in discs_g]
        for part in discs if hand.does(habits.disc_by_disc) else [first]:
            self._fetch(road, part)
            hand.put(part)
        if hand.does(habits.one_disc_too_many):
            extra = replace(first, name="disc", g=self._box.disc_g())
            hand.put(extra)
            hand.lift(extra)
        if hand.does(habits.restacking):
            top = replace(discs[-1], g=sum(disc.g for disc in discs[-hand.random.randint(1, 3) :]))
            hand.lift(top)
            hand.put(top)
        if first is not column:
            hand.slide(first, column.at)

    def _fetch(self, road: Road, discs: Placed) -> None:
        if road.player in self.supplies:
            hand = self._hand
            hand.lift(Placed("supply", discs.g, self.supplies[road.player] + hand.off_by(10)))
            hand.time_s = hand.let_go_s + hand.random.uniform(0.5, 1.2)

    def _lay(self, road: Road, column: Placed | None, stick: Placed) -> float:
        hand, began_s = self._hand, self._hand.time_s
        if hand.does(self._habits.relays_stick):
            hand.lay(stick, _span(road))
            hand.lift(stick)
        hand.lay(stick, _span(road))
        if column and hand.does(self._habits.steadying):
            before_s, after_s = hand.random.uniform(0.2, 0.9), hand.random.uniform(0.1, 0.6)
            during_s = began_s - before_s, hand.let_go_s + after_s
            hand.press("finger", hand.force_g(*_STEADYING_G), column, during_s)
            hand.time_s += after_s
        return hand.let_go_s

    def _set_down_together(self, road: Road, column: Placed, stick: Placed) -> float:
        hand = self._hand
        self._fetch(road, column)
        began_s = hand.time_s
        hand.put(column)
        with hand.meanwhile(began_s + hand.random.uniform(0.02, 0.3)):
            hand.lay(stick, _span(road))
        return hand.let_go_s

    def _slide_under(self, road: Road, column: Placed, stick: Placed) -> float:
        """One end of the stick rests on the old column, and a hand holds up the other."""
        hand, half = self._hand, replace(stick, name="stick end", g=stick.g / 2)
        self._fetch(road, column)
        hand.put(half.moved(-_span(road) / 2))
        beside = replace(column, at=hand.on_plate(column.at + hand.off_by(20)))
        hand.put(beside)
        hand.slide(beside, column.at)
        hand.put(half.moved(_span(road) / 2))
        return hand.let_go_s

    def _rest_wrist(self, stick: Placed, from_s: float, until_s: float) -> None:
        hand, random = self._hand, self._hand.random
        outwards = cmath.rect(random.uniform(80, 160), cmath.phase(stick.at + hand.off_by(60)))
        heel = Placed("wrist", hand.force_g(*_WRIST_G), hand.on_plate(stick.at + outwards))
        after_s = random.uniform(0.1, 1.0)
        hand.press(heel.name, heel.g, heel, (from_s - random.uniform(0.2, 1.0), until_s + after_s))
        hand.time_s += after_s


def _span(road: Road) -> complex:
    return complex(*road.to_mm) - complex(*road.from_mm)
