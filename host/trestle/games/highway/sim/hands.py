"""People who build a planned game, watch the screen, and tap when it needs them."""

from collections.abc import Collection
from dataclasses import replace
from random import Random

import msgspec

from trestle.sdk import Move
from trestle.sdk.demo import Tap
from trestle.sim.plate import VirtualPlate

from ..referee.report import HighwayReport
from ..rules import RULES, City
from ..rules.moves import Penalty
from .accidents import Accident, choose_accident, pay
from .builder import Builder
from .habits import POLITE, Habits
from .plan import Plan, has_pads
from .proofreading import agrees
from .watchers import PATIENCE_S, ScreenWatchers, Script

_LONGEST_PAUSE_S = 15.0
_STARES_S = 4.0


class Hands(ScreenWatchers):
    def __init__(
        self,
        plan: Plan,
        plate: VirtualPlate,
        seed: int,
        collapses: Collection[int] = (),
        habits: Habits = POLITE,
    ) -> None:
        """Something is knocked down after each road whose id is in `collapses`.

        Polite people wait for the screen after each move. Others play on, and stop only when it
        has been wrong for a while.

        The game may be under way already: they carry on from the roads on the screen.
        """
        self.done = False
        self.accidents: list[Accident] = []
        self._plan = plan
        # A fall here has a penalty to pay, so it is not left to the builder.
        steady = replace(habits, collapses=0.0, mid_turn_falls=0.0)
        self._builder = Builder(plate, seed, _LONGEST_PAUSE_S, steady)
        super().__init__(plan.start, self._builder.pad_of)
        self._fall_chance = habits.collapses + habits.mid_turn_falls
        self._plays_on = habits != POLITE and not has_pads(plate.rig)
        self._due_s: list[float] = []  # when each road should be on the screen at the latest
        self._random = Random(seed)
        self._collapses = set(collapses)
        self._clumsy = False
        self._script = self._play()

    def knock_down(self) -> None:
        """Have an accident as soon as this turn is over."""
        self._clumsy = True

    def act(self, now_s: float, state: City, report: HighwayReport) -> list[Tap]:
        """Call it a few times in each virtual second, and send the taps that it returns."""
        self._look(now_s, state, report)
        builder = self._builder
        builder.time_s = max(builder.time_s, now_s, builder.plate.now_s)
        tap = next(self._script, None)
        return [tap] if tap else []

    def _play(self) -> Script:
        moves = list(self._plan.moves)
        self._catch_up(moves)
        yield from self._wait(2.0)
        if self._plays_on and not self._truth.roads:
            yield from self._set_up_together(moves)
        while moves:
            move = moves.pop(0)
            if self._plays_on and move["type"] == "road":
                yield from self._build_and_play_on(move)
            else:
                yield from self._make(move)
            if self._fall_chance and move["type"] == "road":
                self._clumsy |= self._random.random() < self._fall_chance
            following = moves[0]["type"] if moves else None
            built = len(self._truth.roads)
            due = self._clumsy or any(road_id < built for road_id in self._collapses)
            if due and built and following in ("entrance", "road"):
                self._clumsy = False
                self._collapses = {road_id for road_id in self._collapses if road_id >= built}
                yield from self._have_accident(moves)
        yield from self._pause_for_the_screen()
        yield from self._proofread(0.0)
        self.done = True

    def _catch_up(self, moves: list[Move]) -> None:
        shown = self._screen.city
        if not shown.roads:
            return
        built = max(len(shown.roads), shown.players if self._plays_on else 0)
        while moves and len(self._truth.roads) < built:
            self._truth = RULES.apply(self._truth, moves.pop(0))
        for road in self._truth.roads:
            self._builder.remember(road)
        self._collapses = {n for n in self._collapses if n >= len(shown.roads)}
        for event in shown.history:
            if isinstance(event, Penalty) and not self._truth.finished:
                self._truth = pay(self._truth, msgspec.json.decode(msgspec.json.encode(event)))

    def _set_up_together(self, moves: list[Move]) -> Script:
        if moves[0]["type"] == "sizes":
            yield from self._make(moves.pop(0))
        while moves[0]["type"] in ("entrance", "car-type", "object"):
            self._truth = RULES.apply(self._truth, moves.pop(0))
        self._builder.set_up(self._plan.final)
        yield from self._finish_handling()
        if self._truth.settings.missions or not self._screen.report.following:
            yield from self._pause_for_the_screen()

    def _build_and_play_on(self, move: Move) -> Script:
        self._truth = truth = RULES.apply(self._truth, move)
        self._builder.build(truth.roads[-1])
        yield from self._finish_handling()
        # Only the first round shows a plate whose entrance is whose, and which way it points.
        if len(truth.roads) >= 2 * truth.players or not self._screen.report.following:
            self._due_s += [self._watched_s + PATIENCE_S] * (len(truth.roads) - len(self._due_s))
        overdue = sum(due_s < self._watched_s for due_s in self._due_s)
        if not agrees(self._screen.city, truth, overdue):
            yield from self._pause_for_the_screen()

    def _pause_for_the_screen(self) -> Script:
        if self._plays_on:
            self._builder.finish()
            yield from self._finish_handling()
            yield from self._proofread(PATIENCE_S)

    def _make(self, move: Move) -> Script:
        yield from self._pause_for_the_screen()
        self._truth = truth = RULES.apply(self._truth, move)
        patience_s = 0.0
        if move["type"] == "sizes":
            yield Tap("play", move)
        elif move["type"] in ("entrance", "road"):
            self._builder.build(truth.roads[-1])
            patience_s = PATIENCE_S
        elif move["type"] == "object":
            if truth.settings.missions:  # only the map can be told what it is
                yield from self._proofread(0.0)
            self._builder.put_object(truth.objects[-1])
            patience_s = 0.0 if self._builder.pad_of else PATIENCE_S
        yield from self._finish_handling()
        yield from self._proofread(patience_s)

    def _finish_handling(self) -> Script:
        """Meanwhile, among people who play on, somebody with a free hand answers the referee."""
        while self._now_s < self._builder.time_s:
            yield self._once_read(self._answer()) if self._plays_on else None

    def _have_accident(self, rest: list[Move]) -> Script:
        yield from self._pause_for_the_screen()
        accident = choose_accident(self._random, self._truth, rest, self._plan.final)
        self.accidents.append(accident)
        rest[:] = accident.rest
        yield from self._wait(2.5)
        fallen = self._builder.knock_down(accident.pieces)
        yield from self._wait(_STARES_S)
        yield from self._settle(accident.offender, accident.pieces)
        self._builder.rebuild(self._truth, fallen)
        while self._now_s < self._builder.time_s:
            yield from self._wait(_STARES_S)
            if guide := self._screen.report.rebuild:
                yield from (Tap("command", b.command) for b in guide.buttons if b.label == "Next")
        yield from self._await_resumption()
        self._truth = accident.after
        yield from self._proofread(0.0)
