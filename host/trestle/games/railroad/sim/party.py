"""People playing Railroad Ink with electronic dice."""

from collections.abc import Iterator, Sequence
from random import Random

from trestle.sdk import DiceReport, GameView
from trestle.sdk.demo import Tap
from trestle.sim.board import VirtualDie

from ..rules import State
from .player import RailroadPlayer

GATHER_DICE_S = 3.0
PATIENCE_S = 6.0


class RailroadParty:
    """The same seed rolls and draws the same game, however long the screen takes."""

    def __init__(
        self, dice: Sequence[VirtualDie], players: int, seed: int, thinking_s: float = 4.0
    ) -> None:
        """`thinking_s` is the mean time between one player's taps."""
        self._thinking_s = thinking_s
        self.entered_by_hand = 0
        self._dice = dice
        self._seed = seed
        self._pace = Random(seed)
        self._players = [RailroadPlayer(seat, seed) for seat in range(players)]
        self._next_move_s = [self._pause_s() for _ in range(players)]
        self._awaited: tuple[int, float] | None = None  # which roll, and since when
        self._thrown: dict[int, int] = {}  # what the dice really show, by slot

    def act(self, now_s: float, game: GameView, warned: bool) -> Sequence[Tap]:
        if game.finished:
            return ()
        if game.report and game.report.awaiting:
            return list(self._roll(now_s, game.state, game.report, warned))
        self._awaited = None
        return self._draw(now_s, game.state)

    def _roll(self, now_s: float, state: State, report: DiceReport, warned: bool) -> Iterator[Tap]:
        number = report.number
        if self._awaited is None or self._awaited[0] != number:
            self._awaited, self._thrown = (number, now_s), {}
        waited_s = now_s - self._awaited[1]
        if not self._thrown and waited_s >= GATHER_DICE_S:
            chance = Random(f"{self._seed}/{number}")
            self._awaited = (number, now_s)
            for slot in state.wanted:
                self._thrown[slot] = chance.randint(1, 6)
                self._dice[slot].roll(self._thrown[slot], chance.uniform(0.8, 1.8))
        elif self._thrown and waited_s >= PATIENCE_S:
            for slot in report.needed if warned else report.trouble:
                self.entered_by_hand += 1
                face = self._thrown[slot]
                yield Tap("command", {"type": "set", "slot": slot, "face": face, "number": number})

    def _pause_s(self) -> float:
        return self._thinking_s * self._pace.uniform(0.2, 1.8)

    def _draw(self, now_s: float, state: State) -> list[Tap]:
        for seat, player in enumerate(self._players):
            if now_s >= self._next_move_s[seat]:
                self._next_move_s[seat] = now_s + self._pause_s()
                if move := player.next_move(state):
                    return [Tap("play", move)]
        return []
