"""The computers of one live game: asking for their turns and for hints, and playing the answers."""

import logging
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from zlib import crc32

from trestle.devices.health.condition import Notice
from trestle.play.live_game import LiveGame
from trestle.play.workers import Job, Think
from trestle.sdk import Computer, Move
from trestle.sdk.checks import as_stored
from trestle.store.games import StoredGame

SHOW_S = 1.2  # so that people see the dice before a computer has used them
SLOW_S = 6.0
RETRY_S = 30.0
_SLOW = Notice(
    "computer-slow",
    "A computer is still thinking. Its first turn after an install can take a few minutes.",
)
_STUCK = Notice(
    "computer-failed", "A computer cannot find its move, and keeps trying. You can stop the game."
)

log = logging.getLogger(__name__)


@dataclass
class _OwedTurn:
    position: Any
    due_s: float  # when its answer may be played, or it may be asked again
    answer: Future[Any] | None = None
    failures: int = 0
    wanted: bool = True  # the last one is kept, since an undo often brings it back


class ComputerSeats:
    """Call it with the venue's lock while the table is not busy, but for `play`."""

    def __init__(self, game: LiveGame, computer: Computer, think: Think) -> None:
        self.game = game
        self._computer, self._think = computer, think
        players = game.stored.players
        self._levels = {seat: each.computer for seat, each in enumerate(players) if each.computer}
        self._watched = len(self._levels) < len(players)
        self._owed: dict[int, _OwedTurn] = {}
        self._hints: dict[int, tuple[Any, Future[Any]]] = {}  # with the position
        self._seen: object = None
        self._slow = False

    @property
    def notices(self) -> tuple[Notice, ...]:
        asked = self._owed.items()
        if any(q.wanted and q.failures >= len(self._tries(s)) for s, q in asked):
            return (_STUCK,)
        return (_SLOW,) * self._slow

    def due(self, now_s: float) -> list[int]:
        """Ask whatever is new. Returns the seats whose turns can be played now."""
        if (seen := (self.game.timeline.revision, self.game.stored.ended_s)) != self._seen:
            self._seen = seen
            for seat in self._levels:
                self._follow(seat, now_s)
        ready, self._slow = [], False
        for seat, owed in self._owed.items():
            if not owed.wanted or (owed.failures and now_s < owed.due_s):
                continue
            if owed.answer is None:
                tries = self._tries(seat)
                level = tries[min(owed.failures, len(tries) - 1)]
                owed.answer = self._ask(owed.position, seat, level, "turn")
            if not owed.answer.done():
                self._slow |= now_s >= owed.due_s + SLOW_S
            elif now_s >= owed.due_s:
                ready.append(seat)
        return ready

    def play(self, seats: Sequence[int], now_s: float) -> None:
        """While the table is busy. Each turn is played whole, or not at all."""
        for seat in seats:
            owed = self._owed[seat]
            if owed.answer is None or self._position(seat) != owed.position:
                continue  # the turn before it has changed things
            try:
                moves = self._checked(owed.answer.result(), seat)
            except Exception as error:
                self._failed(seat, error, now_s)
                continue
            for move in moves:
                self.game.play(move, now_s, by_hand=False)
            owed.wanted = False

    def answer_hints(self) -> bool:
        """Whether there is something new to show."""
        changed = False
        for seat, hint in list(self.game.hints.items()):
            if hint.status != "thinking":
                continue
            position, answer = self._hints.get(seat, (None, None))
            if answer is None or position is not hint.position:
                if answer:
                    answer.cancel()
                answer = self._ask(hint.position, seat, self._computer.levels[-1], "hint")
                self._hints[seat], changed = (hint.position, answer), True
            if not answer.done():
                continue
            del self._hints[seat]
            if error := answer.exception():
                log.warning("A hint in game %s failed: %s", self.game.stored.id, error)
                self.game.hints[seat] = replace(hint, status="failed")
            else:
                self.game.hints[seat] = replace(hint, status="ready", moves=tuple(answer.result()))
            changed = True
        return changed

    def close(self) -> None:
        turns = (owed.answer for owed in self._owed.values() if owed.answer)
        for answer in (*turns, *(answer for _, answer in self._hints.values())):
            answer.cancel()

    def _follow(self, seat: int, now_s: float) -> None:
        position, owed = self._position(seat), self._owed.get(seat)
        due_s = now_s + SHOW_S * self._watched
        if owed and position is not None and position == owed.position:
            if not owed.wanted:
                owed.wanted, owed.due_s = True, due_s
            return
        if owed:
            owed.wanted = False
            if owed.answer and owed.answer.cancel():
                owed.answer = None
        if position is not None:
            self._owed[seat] = _OwedTurn(position, due_s)

    def _position(self, seat: int) -> Any:
        if self.game.stored.ended_s is not None:
            return None
        return self._computer.position(self.game.timeline.state, seat)

    def _tries(self, seat: int) -> Sequence[str]:
        """Its own level twice, since a process may simply have died; then each weaker one."""
        levels, own = self._computer.levels, self._levels[seat]
        weaker = levels[: levels.index(own)] if own in levels else levels
        return (own, own, *reversed(weaker))

    def _ask(self, position: Any, seat: int, level: str, purpose: str) -> Future[Any]:
        game = self.game
        made = sum(game.rules.owner(played.move) == seat for played in game.timeline.moves)
        work = partial(self._computer.turn, position, seat, level, seed_of(game.stored, seat, made))
        return self._think(Job(work, (game.stored.table_id, purpose), self._watched))

    def _checked(self, turn: Sequence[Move], seat: int) -> list[Move]:
        rules, state = self.game.rules, self.game.timeline.state
        moves = [as_stored(move) for move in turn]
        self.game.must_have_room(len(moves))
        for move in moves:
            if rules.owner(move) != seat:
                raise ValueError(f"{move} is not this seat's to make.")
            state = rules.apply(state, move)
        if self._computer.position(state, seat) == self._owed[seat].position:
            raise ValueError("Its turn changes nothing.")
        return moves

    def _failed(self, seat: int, error: Exception, now_s: float) -> None:
        owed, tries = self._owed[seat], len(self._tries(seat))
        owed.answer, owed.failures = None, owed.failures + 1
        owed.due_s = now_s + RETRY_S * (owed.failures >= tries)
        if owed.failures <= tries:
            log.warning("A computer in game %s failed: %s", self.game.stored.id, error)


def seed_of(game: StoredGame, seat: int, number: int) -> int:
    """The same after a restart, and from nothing that the dice come from."""
    return crc32(f"{game.started_s} {game.table_name} {seat} {number}".encode()) >> 1
