"""A table with no host, for a game's tests and for replaying recordings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from trestle.sdk.checks import as_stored, checked_names
from trestle.sdk.commentary import Commentary
from trestle.sdk.game import Game
from trestle.sdk.referee import Call, Play, RefereeContext
from trestle.sdk.rules import Json, Move, Options
from trestle.sdk.timeline import Timeline
from trestle.sdk.views import GameView
from trestle.sensing.sensors import DICE_SLOTS, DieSignal, DieStatus, Sensors, Signal

_FIVE_DICE = Sensors(tuple(DieStatus(slot, True, None) for slot in range(DICE_SLOTS)))


@dataclass(frozen=True)
class _Guest:
    name: str = ""
    claimed: bool = True
    computer: str | None = None
    hints: int = 0


class MemoryTable:
    """Does what a live table does, on a clock that the caller turns. Every refusal is raised."""

    def __init__(
        self,
        game: Game,
        players: int,
        options: Options | None = None,
        sensors: Sensors = _FIVE_DICE,
        seed: int = 0,
    ) -> None:
        self._guests = [_Guest(name) for name in checked_names(game.rules, [""] * players)]
        self._timeline = Timeline(game.rules, players, options or {})
        self._commentary = Commentary(self._timeline)
        self.context = RefereeContext(sensors, Random(seed), secret=seed)
        self.referee = game.referee(self.state, self.context)
        self.now_s = 0.0

    @property
    def state(self) -> Any:
        return self._timeline.state

    @property
    def moves(self) -> list[Move]:
        return [played.move for played in self._timeline.moves]

    @property
    def report(self) -> Any:
        return self.referee.report(self.state, self.now_s)

    @property
    def view(self) -> GameView:
        """What the game's pages are given."""
        view = self._timeline.view(f"{id(self):x}", self._guests, 0, False, len(self.moves))
        return replace(view, report=self.report, move_cues=self._commentary.latest)

    def play(self, move: Move, by_hand: bool = True) -> None:
        played = self._timeline.play(as_stored(move), by_hand, self.now_s)
        self._commentary.played()
        self.referee.played(self.state, played.move, by_hand, self.now_s)

    def undo(self, by_hand: bool = True) -> None:
        struck = self._timeline.strike()
        self._commentary.struck(struck, by_hand, self.now_s)
        self.referee.taken_back(self.state, struck.move, by_hand, self.now_s)

    def command(self, command: Json) -> None:
        self._carry_out(self.referee.command(self.state, as_stored(command), self.now_s))

    def observe(self, signal: Signal) -> None:
        """The clock moves on to when it would have been known."""
        self.tick(signal.at_s if isinstance(signal, DieSignal) else signal.decided_s)
        self._carry_out(self.referee.observe(self.state, signal, self.now_s))

    def tick(self, now_s: float) -> None:
        self.now_s = max(self.now_s, now_s)
        self._carry_out(self.referee.tick(self.state, self.now_s))

    def throw(self, faces: Mapping[int, int]) -> None:
        """Roll these dice, by slot, and let them lie."""
        for slot, face in faces.items():
            self.observe(DieSignal(slot, "rolled", face, self.now_s + 0.1))
        self.tick(self.now_s + 2)

    def _carry_out(self, calls: Sequence[Call]) -> None:
        for call in calls:
            if isinstance(call, Play):
                self.play(call.move, by_hand=False)
            else:
                self.undo(by_hand=False)
