"""A game in play: its log, its timeline and its referee, kept in played."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import msgspec

from trestle.devices.health.condition import Notice
from trestle.refusals import Refusal
from trestle.sdk import (
    Call,
    DieSignal,
    Game,
    GameView,
    IllegalMove,
    Json,
    Move,
    News,
    Observation,
    Play,
    RefereeContext,
    Report,
    Signal,
)
from trestle.sdk.checks import as_stored
from trestle.sdk.timeline import PlayedMove, Timeline, shown_names, with_names
from trestle.store.games import Entry, StoredGame, StoredGames

MAX_ENTRIES = 100_000
STATES_KEPT = 16  # undoing further back than this replays the game
# The last turn is provisional too: its cars may arrive after the move that ended the game.
LISTENS_AFTER_END_S = 120.0
TOLD_FOR_S = 60.0
_NO_CALLS: Sequence[Call] = ()

Result = TypeVar("Result")
log = logging.getLogger(__name__)


class LiveGame:
    """Built by replaying the log. Whoever rolls a change back builds a new one."""

    def __init__(
        self,
        game: Game,
        stored: StoredGame,
        games: StoredGames,
        context: RefereeContext,
        before_writing: Callable[[], None],
    ) -> None:
        self.rules, self.senses = game.rules, game.senses
        self.stored = stored
        self.timeline = Timeline(game.rules, len(stored.players), stored.options, STATES_KEPT)
        self.origins: set[str] = set()
        self.last_weighed: dict[str, Observation] = {}  # by surface
        self.logged_s = stored.started_s  # the time of the newest entry
        self._games = games
        self._before_writing = before_writing
        self._referee = game.referee(self.timeline.first_state, context)
        self._referee_failed = False
        self._length = 0
        self._told: dict[str, tuple[Notice, float]] = {}  # by code, with the time
        self._unannounced: list[PlayedMove] = []
        for entry in games.entries(stored.id):
            self._count(entry)
            self.replay(entry)

    def replay(self, entry: Entry) -> None:
        """Catch up with an entry that is in the log already."""
        body, at_s = entry.body, entry.at_s
        match entry.kind:
            case "move":
                self.timeline.play(body["move"], body["by_hand"], at_s)
                self._guarded(self._referee.played, None, body["move"], body["by_hand"], at_s)
            case "strike":
                move = self.timeline.strike().move
                self._guarded(self._referee.taken_back, None, move, body["by_hand"], at_s)
            case "command":
                self._guarded(self._referee.command, _NO_CALLS, body, at_s)
            case "die":
                self._hear(msgspec.convert(body, DieSignal), at_s)
            case "weight":
                self._hear(msgspec.convert(body, Observation), at_s)
            case "notice":
                self._told[body["code"]] = Notice(body["code"], body["text"], once=True), at_s

    def listening(self, now_s: float) -> bool:
        ended_s = self.stored.ended_s
        return not self.stored.stopped and (
            ended_s is None or now_s - ended_s < LISTENS_AFTER_END_S
        )

    def begin(self, now_s: float, tap: str | None) -> None:
        self._write(Entry(now_s, "start", {}, tap))

    def play(self, move: Move, now_s: float, by_hand: bool, tap: str | None = None) -> None:
        move = as_stored(move)
        self._must_have_room()
        played = self.timeline.play(move, by_hand, now_s)
        self._write(Entry(now_s, "move", {"move": move, "by_hand": by_hand}, tap))
        self._unannounced.append(played)
        self._guarded(self._referee.played, None, move, by_hand, now_s)
        self._store_result(now_s, self.stored.stopped)

    def strike(self, now_s: float, by_hand: bool, tap: str | None = None) -> None:
        if not self.timeline.moves:
            raise Refusal("nothing-to-undo", "There is no move to undo.")
        self._write(Entry(now_s, "strike", {"by_hand": by_hand}, tap))
        played = self.timeline.strike()
        del self._unannounced[-1:]
        self._guarded(self._referee.taken_back, None, played.move, by_hand, now_s)
        self._store_result(now_s, self.stored.stopped)

    def set_stopped(self, stopped: bool, now_s: float, tap: str | None) -> None:
        self._write(Entry(now_s, "stop" if stopped else "resume", {}, tap))
        self._store_result(now_s, stopped)

    def command(
        self, command: Json, now_s: float, tap: str | None, must_own: Callable[[Move], None]
    ) -> None:
        """`must_own` keeps a player from making another's move by way of the referee."""
        command = as_stored(command)
        self._must_have_room()
        calls = self._referee.command(self.timeline.state, command, now_s)
        self._write(Entry(now_s, "command", command, tap))
        for call in calls:
            if isinstance(call, Play):
                must_own(call.move)
        self._carry_out(calls, now_s)  # a refusal here reaches the player, and undoes the lot

    def observe(self, signal: Signal, now_s: float, origin: str | None) -> None:
        if self._length < MAX_ENTRIES:
            kind = "die" if isinstance(signal, DieSignal) else "weight"
            self._write(Entry(now_s, kind, msgspec.to_builtins(signal, enc_hook=float), origin))
            self._carry_out_proposals(self._hear(signal, now_s), now_s)

    def tick(self, now_s: float) -> None:
        if calls := self._guarded(self._referee.tick, _NO_CALLS, now_s):
            self._carry_out_proposals(calls, now_s)

    def tell(self, notice: Notice, now_s: float) -> None:
        """Only the first time. It is logged, so that a restart does not say it again."""
        if notice.code not in self._told and self.stored.ended_s is None:
            self._write(Entry(now_s, "notice", {"code": notice.code, "text": notice.text}, None))
            self._told[notice.code] = notice, now_s

    def telling(self, since_s: float, now_s: float) -> list[Notice]:
        told = self._told.values() if self.stored.ended_s is None else ()
        return [notice for notice, at_s in told if max(since_s, now_s - TOLD_FOR_S) < at_s <= now_s]

    def update(self, stored: StoredGame) -> None:
        if stored != self.stored:
            self._before_writing()
            self._games.update(stored)
            self.stored = stored

    def report(self, now_s: float) -> Report | None:
        return self._guarded(self._referee.report, None, now_s)

    def view(self, now_s: float) -> GameView:
        game, moves = self.stored, len(self.timeline.moves)
        view = self.timeline.view(game.id, game.players, game.started_s, game.stopped, moves)
        return replace(view, report=self.report(now_s))

    def take_news(self) -> tuple[News, ...]:
        """What was played since the last call and still stands."""
        fresh, self._unannounced = self._unannounced, []
        names = shown_names(self.rules, self.stored.players)
        return tuple(with_names(played.announced, names) for played in fresh if played.announced)

    def _hear(self, signal: Signal, now_s: float) -> Sequence[Call]:
        if isinstance(signal, Observation):
            self.last_weighed[signal.surface] = signal
        return self._guarded(self._referee.observe, _NO_CALLS, signal, now_s)

    def _carry_out(self, calls: Sequence[Call], now_s: float) -> None:
        for call in calls:
            if isinstance(call, Play):
                self.play(call.move, now_s, by_hand=False)
            else:
                self.strike(now_s, by_hand=False)

    def _carry_out_proposals(self, calls: Sequence[Call], now_s: float) -> None:
        try:
            self._carry_out(calls, now_s)
        except Refusal as refusal:
            log.info("The rules turned down the referee: %s", refusal)

    def _guarded(self, method: Callable[..., Result], fallback: Result, *arguments: Any) -> Result:
        """The referee only proposes, so its failure must not cost the players their game."""
        try:
            return method(self.timeline.state, *arguments)
        except IllegalMove:
            return fallback  # a logged command that a newer referee has no use for
        except Exception:
            if not self._referee_failed:
                log.exception("The referee of game %s failed. Play by hand.", self.stored.id)
            self._referee_failed = True
            return fallback

    def _must_have_room(self) -> None:
        if self._length >= MAX_ENTRIES:
            raise Refusal("log-full", "This game's log is full. Stop it and start another.")

    def _write(self, entry: Entry) -> None:
        self._before_writing()
        self._games.append(self.stored.id, self._length, entry)
        self._count(entry)

    def _count(self, entry: Entry) -> None:
        self._length += 1
        self.logged_s = entry.at_s
        if entry.origin:
            self.origins.add(entry.origin)

    def _store_result(self, now_s: float, stopped: bool) -> None:
        if stopped or self.rules.finished(self.timeline.state):
            ended_s = now_s if self.stored.ended_s is None else self.stored.ended_s
            self.update(self.stored.ended(ended_s, stopped, *self.timeline.result()))
        elif self.stored.ended_s is not None:
            self.update(replace(self.stored, ended_s=None, stopped=False))
