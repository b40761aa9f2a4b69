"""Virtual people at a table: they watch its screen, touch real pieces and tap their phones."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, Protocol

from trestle.sdk.rules import IllegalMove, Json
from trestle.play.access import Caller
from trestle.refusals import Refusal, StorageFailed
from trestle.play.table import Table
from trestle.sdk.views import GameView


@dataclass(frozen=True)
class Tap:
    kind: Literal["play", "command", "undo"]
    body: Json


class Party(Protocol):
    def step(self, now_s: float, game: GameView, warned: bool) -> Sequence[Tap]:
        """`warned`: the screen has a notice about the sensors."""


class Tablet:
    """Holds every seat of a party. Like a real page, it sends each tap until that is answered."""

    def __init__(self, party: Party, caller: Caller, name: str) -> None:
        self.party = party
        self._caller = caller
        self._name = name  # sets its taps apart from those of any earlier tablet
        self._unanswered: deque[Tap] = deque()
        self._answered = 0

    def step(self, now_s: float, table: Table) -> None:
        view = table.view
        if view.game and not view.game.stopped and not self._unanswered:
            self._unanswered += self.party.step(now_s, view.game, bool(view.notices))
        with suppress(StorageFailed):
            while self._unanswered:
                self._send(table, self._unanswered[0], f"{self._name}/{self._answered}")
                self._unanswered.popleft()
                self._answered += 1

    def _send(self, table: Table, tap: Tap, tap_id: str) -> None:
        try:
            if tap.kind == "play":
                table.play(self._caller, tap.body, tap_id)
            elif tap.kind == "command":
                table.command(self._caller, tap.body, tap_id)
            else:
                table.undo(self._caller, tap_id)
        except StorageFailed:
            raise
        except (IllegalMove, Refusal):
            pass  # the screen moved on meanwhile; they look at it again
