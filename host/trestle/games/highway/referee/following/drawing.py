"""From a hypothesis's spans to moves, and how likely players are to build those roads."""

import math
from contextlib import suppress

from msgspec.structs import replace

from trestle.sdk import IllegalMove, Move

from ...rules import RULES, City, Road, open_ends, preview, reach_mm
from ...rules.city import Laid
from ..seating import seating_for
from .close_calls import Accuracy, agree_with_cars
from .estimates import Length, as_json, direction, place
from .feet import entrance_feet
from .hypothesis import UNLOCATED_VAR, Drawing, Hypothesis, Span
from .layout import doubt_loose, is_taken, span_doubt, towering

# A ramp whose direction is a guess is stored with this slack, until it is aimed.
UNAIMED_SLACK_MM = 100
AIMED_SLACK_MM = 25
OUT_OF_TURN = 7.0
HIDDEN_JUNCTION = 4.0
JUNCTION = 4.0
DEAD_END = 5.0  # an exit that neither wins nor leaves its builder anywhere to build from

_SHORT_OF_DISCS = 2.0  # a junction, when the grey discs are running out
_BROKEN_RULE = 4.0
_SECOND_COPY = 40.0
_AFTER_THE_END = 15.0
_EXTRA_CAR = 4.0
# For each car that is missing: in the builder's turn, as the next begins, and one and two roads on.
_MISSING_CAR = (0.0, 1.2, 2.5, 4.0)
_REDRAW_MM, _CORRECT_MM = 12.0, 25.0
_RESIZE_MM = 7.0
_FOOT_VAR = 10.0**2


def draw(hypothesis: Hypothesis, *, over: bool = False) -> Hypothesis:
    """Work out the city and the doubt. Until the newest turn is `over`, more cars may come."""
    city, length, doubt = hypothesis.base, hypothesis.length, 0.0
    spans, heights = list(hypothesis.spans), {span.end: span.height for span in hypothesis.spans}
    feet = entrance_feet(hypothesis) if city.setting_up else {}
    for index in range(len(city.roads), len(spans)):
        span = spans[index]
        rise = span.height - heights.get(span.start, 0)
        misfit, length = span_doubt(hypothesis, span, rise, length)
        lateness = _lateness(hypothesis, index, over)
        drawing = _drawing(hypothesis, span, city, length, lateness, feet.get(span.start))
        if drawing is not span.drawing:
            spans[index] = replace(span, drawing=drawing)
        city, doubt = drawing.after, doubt + misfit + drawing.doubt
    for move in hypothesis.later:
        city = RULES.apply(city, move)
    loose = doubt_loose(hypothesis, city, length)
    doubt += sum(thing.doubt for thing in loose)
    return replace(hypothesis, spans=tuple(spans), loose=loose, city=city, doubt=doubt)


def learnt_length(hypothesis: Hypothesis) -> Length:
    length = hypothesis.length
    for span, road in list(hypothesis.roads())[len(hypothesis.base.roads) :]:
        _, length = span_doubt(hypothesis, span, road.to_height - road.from_height, length)
    return length


def span_mm(city: City, from_height: int = 0, to_height: int = 1) -> float:
    return sum(reach_mm(city.sizes, from_height, to_height)) / 2


def unaimed_ramps(city: City) -> list[Road]:
    plans = (change.plan for change in city.history if isinstance(change, Laid))
    return [
        road
        for road, plan in zip(city.roads, plans, strict=True)
        if (road.is_entrance or road.is_exit) and plan.slack_mm == UNAIMED_SLACK_MM
    ]


def aim(city: City, ramp: Road, top: complex, towards: complex) -> Move:
    """The correction that points a ramp at a place. The stick gives the length."""
    foot = as_json(top + span_mm(city) * direction(towards - top))
    ends = {"from_mm": foot, "to_mm": as_json(top)} if ramp.is_entrance else {"to_mm": foot}
    return {"type": "correct", "road": ramp.id, "slack_mm": AIMED_SLACK_MM, "overrule": True} | ends


def counts_cars(hypothesis: Hypothesis, span: Span) -> bool:
    """A pad feels too little of the cars on a ramp, and never feels its foot."""
    foot = span.start if span.entrance else span.end
    return not span.unfelt_stick and not (span.is_ramp and _is_unlocated(hypothesis, foot))


def _is_unlocated(hypothesis: Hypothesis, place_id: int) -> bool:
    return hypothesis.places.var(place_id) > UNLOCATED_VAR


def _lateness(hypothesis: Hypothesis, index: int, over: bool) -> int:
    since = len(hypothesis.spans) - max(index + 1, hypothesis.base.players)
    if over:  # a winner seldom troubles to place every car
        return 1 if since == 0 and hypothesis.spans[index].cars else len(_MISSING_CAR) - 1
    if since > 0:
        return min(since + 1, len(_MISSING_CAR) - 1)
    return int(since == 0 and any(t.discs and t.spans > index for t in hypothesis.loose))


def _drawing(
    hypothesis: Hypothesis,
    span: Span,
    city: City,
    length: Length,
    lateness: int,
    foot: tuple[complex, float] | None,
) -> Drawing:
    places, old = hypothesis.places, span.drawing
    start_at, start_var = foot or (places.at(span.start), places.var(span.start))
    end_at = places.at(span.end)
    ends = start_var > UNLOCATED_VAR, _is_unlocated(hypothesis, span.end)
    same = old and abs(start_at - old.start_at) + abs(end_at - old.end_at) < _REDRAW_MM
    if old and same and old.road and span.cars >= len(old.road.cars) and not _is_ruled(old):
        lateness = 0  # no car is missing, so it makes no difference
    made_from = (ends, span.cars, span.height, span.unfelt_stick, lateness)
    if old and same and old.before is city and old.made_from == made_from:
        return old
    if old and same and old.made_from[0] == ends:
        start_at, end_at = old.start_at, old.end_at  # so that its move need not change
    drawn = _Drafter(hypothesis, span, city, length, start_at, end_at, old if same else None)
    drawn.start_var = start_var
    try:
        drawn.draw(min(_MISSING_CAR[lateness], span.hidden_car))
    except IllegalMove:
        return Drawing(city, start_at, end_at, made_from, (), None, city, _AFTER_THE_END)
    moves, after = tuple(drawn.moves), drawn.city
    if old and old.before is city and old.moves == moves:
        moves, after = old.moves, old.after  # so that the drawings after it hold
    road = after.roads[-1]
    return Drawing(city, start_at, end_at, made_from, moves, road, after, drawn.doubt)


def _is_ruled(drawing: Drawing) -> bool:
    return "passes" in drawing.moves[-1]


class _Drafter:
    """Draws one span, after whatever has to be put right first."""

    def __init__(
        self,
        hypothesis: Hypothesis,
        span: Span,
        city: City,
        length: Length,
        start_at: complex,
        end_at: complex,
        old: Drawing | None,
    ) -> None:
        self.hypothesis, self.span, self.city, self.length = hypothesis, span, city, length
        self.start_at, self.end_at, self.old = start_at, end_at, old
        self.start_var, self.end_var = map(hypothesis.places.var, (span.start, span.end))
        self.moves: list[Move] = []
        self.doubt = 0.0

    def draw(self, missing_car: float) -> None:
        span = self.span
        for move in span.earlier:
            with suppress(IllegalMove):
                self._play(move)
        self._resize()
        if span.entrance:
            move = self._entrance()
        else:
            start_id = next(n for n, s in enumerate(self.hypothesis.spans) if s.end == span.start)
            self._prepare(start_id)
            start = self.city.road(start_id)
            move = self._road(start) if span.height else self._exit(start)
        before = self.city
        move = self._judged(self._as_before(move), missing_car)
        road = self.city.roads[-1]
        self.moves.append(move | {"overrule": True} if road.faults else move)
        if any(_same(road, other) for other in before.roads):
            self.doubt += _SECOND_COPY
        if road.is_exit and not open_ends(self.city, road.player):
            self.doubt += DEAD_END * bool(self.city.supplies[road.player].cars)
        for fault in road.faults:
            self.doubt += OUT_OF_TURN if fault.code == "out-of-turn" else _BROKEN_RULE

    def _play(self, move: Move) -> None:
        self.city = RULES.apply(self.city, move)
        self.moves.append(move)

    def _as_before(self, move: Move) -> Move:
        """A road that has hardly moved is left as it stands."""
        old = self.old.moves[-1] if self.old and self.old.moves else {}
        ends = [key for key in ("from_mm", "to_mm") if key in move and key in old]
        guessed = (each.get("slack_mm") == UNAIMED_SLACK_MM for each in (move, old))
        if not ends or len(set(guessed)) > 1:
            return move
        if any(math.dist(move[key], old[key]) > _REDRAW_MM for key in ends):
            return move
        return move | {key: old[key] for key in (*ends, "slack_mm")}

    def _resize(self) -> None:
        """Tell the rules, once the sticks are plainly not as long as they think."""
        off_mm = abs(self.length.mm - self.city.sizes.stick_mm)
        if self.old and (told := [m for m in self.old.moves if m["type"] == "sizes"]):
            self._play(told[0])
        elif not self.hypothesis.length_given and off_mm > _RESIZE_MM + math.sqrt(self.length.var):
            self._play({"type": "sizes", "stick_mm": round(self.length.mm)})

    def _prepare(self, start_id: int) -> None:
        """The stick shows whose turn it is, and where the column that it leaves really stands."""
        spans, start = self.hypothesis.spans, self.city.road(start_id)
        if start.is_entrance:
            claimed = [n for n, span in enumerate(spans[: self.city.players]) if span.claimed]
            if seating := seating_for(self.city, start_id, claimed):
                self._play(seating)
        if start_id >= len(self.hypothesis.base.roads) or spans[start_id].vouched:
            return
        misplaced = abs(self.start_at - place(start.to_mm)) > _CORRECT_MM
        feet = entrance_feet(self.hypothesis) if start.is_entrance else {}
        foot_at, foot_var = feet.get(spans[start_id].start, (0j, math.inf))
        if foot_var < UNLOCATED_VAR:
            if misplaced or start in unaimed_ramps(self.city):
                self._play(aim(self.city, start, self.start_at, foot_at))
        elif misplaced:
            at_mm = as_json(self.start_at)
            self._play({"type": "correct", "road": start_id, "to_mm": at_mm, "overrule": True})

    def _slack_mm(self, variance: float) -> int:
        off_mm = abs(self.length.mm - self.city.sizes.stick_mm) * (not self.hypothesis.length_given)
        return round(min(max(2.5 * math.sqrt(max(variance, 0)), 10) + off_mm, 60))

    def _entrance(self) -> Move:
        reach = self.start_at - self.end_at
        foot = self.end_at + span_mm(self.city) * direction(reach)
        unaimed = self.start_var > UNLOCATED_VAR
        return {
            "type": "entrance",
            "player": self.city.turn,
            "from_mm": as_json(foot),
            "to_mm": as_json(self.end_at),
            "slack_mm": UNAIMED_SLACK_MM if unaimed else self._slack_mm(self.start_var + _FOOT_VAR),
        }

    def _road(self, start: Road) -> Move:
        city, height, top = self.city, self.span.height, place(start.to_mm)
        reach = self.end_at - top
        variance = self.end_var + self.start_var + city.sizes.disc_mm**2 / 10
        error_mm = abs(reach) - span_mm(city, start.to_height, height)
        # The stick's length is one more measurement, unless it plainly disagrees.
        pull_mm = error_mm * self.end_var / variance if error_mm**2 < 9 * variance else 0.0
        unsure = self.end_var + self.start_var + (abs(self.start_at - top) / 3) ** 2
        move: Move = {
            "type": "road",
            "start": start.id,
            "to_mm": as_json(self.end_at - pull_mm * direction(reach)),
            "height": height,
            "slack_mm": self._slack_mm(unsure),
        }
        self.doubt += towering(city, height) + _BROKEN_RULE * is_taken(
            self.hypothesis, self.span.end
        )
        supply = city.supplies[start.player]
        needs_yellow = abs(height - start.to_height) != 1 or height == supply.grey + 1
        if needs_yellow and supply.yellow and height > 1:
            move["junction"] = True
            self.doubt += JUNCTION if supply.grey > start.to_height else _SHORT_OF_DISCS
        return move | self._from(start)

    def _from(self, start: Road) -> Move:
        if not self.city.begun:
            return {"begins": True}
        hidden = self.city.starts.count(start.id) == 1 and not start.junction
        if hidden and start.to_height > 1 and self.city.supplies[start.player].yellow:
            self.doubt += HIDDEN_JUNCTION
            return {} if self.hypothesis.spans[start.id].vouched else {"from_junction": True}
        return {}

    def _exit(self, start: Road) -> Move:
        def pointing(towards: complex, slack_mm: int) -> Move:
            foot = as_json(place(start.to_mm) + span_mm(self.city) * direction(towards))
            move = {"type": "road", "start": start.id, "to_mm": foot, "height": 0}
            return move | {"slack_mm": slack_mm} | leaving

        leaving = self._from(start)
        if self.end_var < UNLOCATED_VAR:
            return pointing(self.end_at - self.start_at, self._slack_mm(self.end_var + _FOOT_VAR))
        # A guess that earns as little as possible, so that it never hands out a win.
        ahead = place(start.to_mm) - place(start.from_mm)
        moves = (
            pointing(ahead * 1j ** (n / 2), UNAIMED_SLACK_MM) for n in (0, 1, -1, 2, -2, 3, -3)
        )
        return min(moves, key=lambda move: len(preview(self.city, move).crossings))

    def _accuracy(self, road_id: int) -> Accuracy:
        """The variance of each end of that road, as it is drawn."""
        span, var = self.hypothesis.spans[road_id], self.hypothesis.places.var
        start_var, end_var = var(span.start) + 9, var(span.end) + 9
        return start_var + _FOOT_VAR * span.entrance, end_var + _FOOT_VAR * (not span.height)

    def _judged(self, move: Move, missing_car: float) -> Move:
        """Play the move, with whatever slack and rulings make the most sense of it."""
        before, span = self.city, self.span
        after = RULES.apply(before, move | {"overrule": True})
        road, judged = after.roads[-1], move
        # The piece that seems to be in the way may be the one that is drawn out of place.
        others = [f.piece for f in road.faults if f.piece and f.piece.kind != "object"]
        variances = [max(self._accuracy(other.id)[other.kind == "column" :]) for other in others]
        slack_mm = self._slack_mm(sum(self._accuracy(road.id)) / 2 + max(variances, default=0) - 18)
        if variances and slack_mm > move["slack_mm"]:
            move = move | {"slack_mm": slack_mm}
        extra = span.cars - len(road.cars) if counts_cars(self.hypothesis, span) else 0
        if mistake := extra * _EXTRA_CAR if extra > 0 else -extra * missing_car:
            move, cost = agree_with_cars(before, move, road, span.cars, self._accuracy, mistake)
            self.doubt += cost
        self.city = after if move is judged else RULES.apply(before, move | {"overrule": True})
        return move


def _same(road: Road, other: Road) -> bool:
    if road.is_entrance or (road.start, road.to_height) != (other.start, other.to_height):
        return False
    return math.dist(road.to_mm, other.to_mm) < road.length_mm / 6
