"""A table at which computers play and give hints."""

from functools import cached_property, partial

from trestle.devices.health.condition import Notice
from trestle.play.computers import RETRY_S, ComputerSeats
from trestle.play.hints import HINT_BURST, HINT_EVERY_S
from trestle.play.live_game import LiveGame
from trestle.play.tabletop import Tabletop
from trestle.rate_limit import TokenBucket


class ComputerTable(Tabletop):
    """Nothing here is stored: what a computer owes follows from the game, even after a restart."""

    _computers: ComputerSeats | None = None

    @cached_property
    def _hint_allowance(self) -> TokenBucket:
        return TokenBucket(1 / HINT_EVERY_S, HINT_BURST)

    def tick(self) -> None:
        super().tick()
        game, now_s = self.game, self._clock()
        if self._computers and self._computers.game is not game:
            self._computers.close()
            self._computers = None
        if game is None or game.computer is None or self.busy or self._trouble:
            return
        if self._computers is None:
            self._computers = ComputerSeats(game, game.computer, self._services.think)
        if self._computers.answer_hints():
            self._publish()
        # A turn that cannot be saved is lost, and would be thought out again and again.
        if (failed_s := self._transactions.failed_s) and now_s - failed_s < RETRY_S:
            return
        notices = self._computers.notices
        if seats := self._computers.due(now_s):
            with self._transactions.begin():
                self._change_aside(partial(self._computers.play, seats, now_s))
        elif self._computers.notices != notices:
            self._publish()

    def _seat_computers(self, game: LiveGame) -> None:
        for seat, player in enumerate(game.stored.players):
            if player.computer and game.computer:
                for move in game.computer.sit_down(game.timeline.state, seat):
                    game.play(move, self._clock(), by_hand=False)

    def _notices_now(self) -> tuple[Notice, ...]:
        return (*super()._notices_now(), *(self._computers.notices if self._computers else ()))
