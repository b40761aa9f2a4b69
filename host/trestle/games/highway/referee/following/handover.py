"""Carrying a hypothesis on from whatever the players have made of the game by hand."""

import math
from collections.abc import Collection

from msgspec.structs import replace

from ...rules import City, Road
from .drawing import draw, learnt_length, unaimed_ramps
from .estimates import PIECE_SPREAD, TAPPED_VAR, Length, place
from .hypothesis import UNLOCATED_VAR, Hypothesis, Loose, Span
from .objects import object_at
from .places import NewPlace

_SAME_COLUMN_MM = 50.0
_DISAGREEMENT = 6.0


def hand_over(
    hypothesis: Hypothesis,
    before: City,
    city: City,
    vouched: Collection[int],
    claimed: Collection[int],
) -> Hypothesis:
    """The hypothesis with `city` as its base. The players' move made that out of `before`."""
    handover = _Handover(hypothesis)
    for road in city.roads:
        was = before.roads[road.id] if road.id < len(before.roads) else None
        span = handover.span_for(road, was, road in unaimed_ramps(city))
        span = replace(span, drawing=None, earlier=())
        if road.id in vouched or was is None:
            span = replace(span, vouched=road.id in vouched)
        handover.spans.append(replace(span, claimed=span.claimed or road.id in claimed))
    for road in before.roads[len(city.roads) :]:
        handover.strike(road)
    return handover.finish(before, city)


class _Handover:
    def __init__(self, hypothesis: Hypothesis) -> None:
        self.hypothesis, self.places = hypothesis, hypothesis.places
        self.unmatched = list(hypothesis.spans)
        self.spans: list[Span] = []
        self.loose = list(hypothesis.loose)
        self.cost = 0.0

    def span_for(self, road: Road, was: Road | None, unaimed: bool) -> Span:
        span = self._take(was or road, entered=was is None)
        if span is None:
            self.cost += _DISAGREEMENT * (was is not None)
            return self._unfelt(road, unaimed)
        self.cost += _DISAGREEMENT * bool(was and span.height != was.to_height)
        start = span.start if road.start is None else self.spans[road.start].end
        if not was or was.to_mm != road.to_mm:
            self._agree(span.end, place(road.to_mm))
        if road.is_entrance and not unaimed and (not was or was.from_mm != road.from_mm):
            self._agree(start, place(road.from_mm))
        unfelt = span.unfelt_discs + road.to_height - span.height if span.unfelt_stick else 0
        return replace(span, start=start, height=road.to_height, unfelt_discs=max(unfelt, 0))

    def _is_near(self, place_id: int, at: complex) -> bool:
        within_mm = _SAME_COLUMN_MM + 2 * math.sqrt(self.places.var(place_id))
        return abs(self.places.at(place_id) - at) < within_mm

    def _take(self, road: Road, *, entered: bool) -> Span | None:
        """The span that stands for a road, if there is one."""
        at, spans = place(road.to_mm), self.hypothesis.spans
        if not entered and road.id < len(self.hypothesis.base.roads):
            alike = [spans[road.id]]
        else:
            alike = [span for span in self.unmatched if self._could_be(span, road, entered)]
        span = min(alike, key=lambda span: abs(self.places.at(span.end) - at), default=None)
        self.unmatched = [each for each in self.unmatched if each is not span]
        return span

    def _could_be(self, span: Span, road: Road, entered: bool) -> bool:
        if span.entrance != road.is_entrance:
            return False
        drawn = span.drawing and span.drawing.road
        if entered and drawn and not span.entrance and drawn.player == road.player:
            return True
        same_end = bool(drawn and drawn.to_mm == road.to_mm)
        return same_end or self._is_near(span.end, place(road.to_mm))

    def _agree(self, place_id: int, at: complex) -> None:
        """The rig's place is better than a finger's, unless they plainly differ."""
        sure = self.places.var(place_id) < TAPPED_VAR
        if not sure or abs(self.places.at(place_id) - at) > _SAME_COLUMN_MM / 2:
            self.places = self.places.pinned(place_id, at, TAPPED_VAR)

    def _new_place(self, at: complex, var: float = TAPPED_VAR) -> int:
        self.places = self.places.adding([NewPlace(self.places.next_id, var, at)])
        return self.places.next_id - 1

    def _unfelt(self, road: Road, unaimed: bool) -> Span:
        """Its pieces may be down already, or partly, or be still in the player's hand."""
        at, foot_var = place(road.to_mm), 2 * UNLOCATED_VAR if unaimed else TAPPED_VAR
        near = (t for t in self.loose if t.discs and self._is_near(t.place, at) and road.to_height)
        column = min(near, key=lambda thing: abs(self.places.at(thing.place) - at), default=None)
        if column:
            self.loose.remove(column)
        end = (
            column.place
            if column
            else self._new_place(at, foot_var if road.is_exit else TAPPED_VAR)
        )
        if road.start is None:
            start = self._new_place(place(road.from_mm), foot_var)
        else:
            start = self.spans[road.start].end
        discs = max(road.to_height - (column.discs if column else 0), 0)
        return Span(start, end, road.to_height, road.is_entrance, 0, discs, unfelt_stick=True)

    def strike(self, road: Road) -> None:
        if span := self._take(road, entered=False):
            self._take_apart(span)

    def _take_apart(self, span: Span) -> None:
        """Its pieces may stay for a better entry, be cleared away, or be laid another way."""
        masses, count = self.hypothesis.masses, len(self.spans)
        if not span.unfelt_stick:
            g = masses.stick_g + span.cars * masses.car_g
            middle = (self.places.at(span.start) + self.places.at(span.end)) / 2
            var_g = (PIECE_SPREAD[1] * g) ** 2
            self.loose.append(Loose(self._new_place(middle), 0, g, var_g, count))
        if discs := span.height - span.unfelt_discs:
            self.loose.append(Loose.column(span.end, discs, masses, count))

    def finish(self, before: City, city: City) -> Hypothesis:
        """Spans that are not on the table yet stay open, if they still have somewhere to start."""
        hypothesis, length = self.hypothesis, learnt_length(self.hypothesis)
        for span in self.unmatched:
            starts = {each.end for each in self.spans if each.height}
            setting_up = len(self.spans) < city.players
            if setting_up if span.entrance else not setting_up and span.start in starts:
                self.spans.append(replace(span, earlier=()))
            else:
                self._take_apart(span)
        if city.sizes.stick_mm != before.sizes.stick_mm:
            length = Length(city.sizes.stick_mm, length.var)
        carried = replace(
            hypothesis,
            base=city,
            length=length,
            spans=tuple(self.spans),
            loose=tuple(self._as_mapped(thing, city) for thing in self.loose),
            closed=(),
            later=(),
        )
        carried = draw(replace(carried, places=self.places.only(carried.place_ids())))
        return replace(carried, evidence=hypothesis.cost + self.cost - carried.doubt)

    def _as_mapped(self, thing: Loose, city: City) -> Loose:
        mapped = object_at(city, self.places.at(thing.place))
        ours = mapped is not None and mapped.id == thing.object_id
        return thing if ours else replace(thing, object_id=None)
