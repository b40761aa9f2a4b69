"""Carries virtual people's taps to a table."""

from collections import deque
from contextlib import suppress

from trestle.play.access import Caller
from trestle.play.table import Table
from trestle.refusals import Busy, Refusal
from trestle.sdk.demo import Party, Tap


class Tablet:
    """Holds every seat of a party. Like a real page, it sends each tap until that is answered."""

    def __init__(self, party: Party, caller: Caller, name: str) -> None:
        self.party = party
        self._caller = caller
        self._name = name  # sets its taps apart from those of any earlier tablet
        self._unanswered: deque[Tap] = deque()
        self._answered = 0

    def act(self, now_s: float, table: Table) -> None:
        view = table.view
        if view.game and not view.game.stopped and not self._unanswered:
            self._unanswered += self.party.act(now_s, view.game, bool(view.notices))
        with suppress(Busy):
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
        except Busy:
            raise
        except Refusal:
            pass  # the screen moved on meanwhile; they look at it again
