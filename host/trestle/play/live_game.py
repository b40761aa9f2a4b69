"""A game in play: its log, its timeline and its referee, kept together. It touches no disk."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import msgspec

from trestle.devices.health.condition import Notice
from trestle.play.game_log import GameLog
from trestle.refusals import Refusal
from trestle.sdk import (
    Call,
    DieSignal,
    Game,
    GameView,
    Hint,
    IllegalMove,
    Json,
    MeasuredSet,
    Move,
    News,
    Observation,
    Play,
    Referee,
    RefereeContext,
    Report,
    Signal,
    to_json,
)
from trestle.sdk.checks import as_stored
from trestle.sdk.commentary import Commentary
from trestle.sdk.timeline import NEWS_SHOWN, Timeline, shown_names, with_names
from trestle.store.games import Entry, StoredGame, standing_moves

STATES_KEPT = 16
MAX_MOVES = 5_000  # as many as an exported game can hold
# The last turn is provisional too: its cars may arrive after the move that ended the game.
LISTENS_AFTER_END_S = 120.0
TOLD_FOR_S = 60.0
_NO_CALLS: Sequence[Call] = ()

Result = TypeVar("Result")
log = logging.getLogger(__name__)


class LiveGame:
    """Built by replaying the log. Whatever it refuses, it still agrees with its log."""

    def __init__(
        self, game: Game, stored: StoredGame, entries: Sequence[Entry], context: RefereeContext
    ) -> None:
        self.rules, self.senses, self.context = game.rules, game.senses, context
        context.computers = frozenset(n for n, each in enumerate(stored.players) if each.computer)
        self.computer = game.computer
        self.hints: dict[int, Hint] = {}  # by seat
        self.log = GameLog(stored, entries)
        self.timeline = Timeline(game.rules, len(stored.players), stored.options, STATES_KEPT)
        self._commentary = Commentary(self.timeline)
        self.last_weighed: dict[str, Observation] = {}  # by surface
        # Replaying a referee takes seconds, and a game that has ended needs none.
        self.has_referee = stored.ended_s is None
        referee = game.referee if self.has_referee else Referee
        self._referee = referee(self.timeline.first_state, context)
        self._referee_failed = False
        self._ended_s = self.log.active_s
        self._offer: MeasuredSet | None = None  # as logged
        self._told: dict[str, tuple[Notice, float]] = {}  # by code, with the time
        self._unannounced: list[News | None] = []
        self._undone: tuple[News, ...] = ()  # shown until the next move
        if not self.has_referee:
            for number, entry in standing_moves(entries).items():
                self.timeline.revision = number - 1
                self.replay(entry)
            self.timeline.revision = sum(entry.kind in ("move", "strike") for entry in entries)
        for entry in entries:
            if self.has_referee or entry.kind in ("offer", "weight"):
                self.replay(entry)

    @property
    def stored(self) -> StoredGame:
        return self.log.stored

    def replay(self, entry: Entry) -> None:
        """Catch up with an entry that is in the log already."""
        body, at_s = entry.body, entry.at_s
        match entry.kind:
            case "move":
                self.timeline.play(body["move"], body["by_hand"], at_s)
                self._comment()
                self._guarded(self._referee.played, None, body["move"], body["by_hand"], at_s)
            case "strike":
                struck = self.timeline.strike()
                self._commentary.struck(struck, body["by_hand"], at_s)
                self._guarded(self._referee.taken_back, None, struck.move, body["by_hand"], at_s)
            case "command":
                self._guarded(self._referee.command, _NO_CALLS, body, at_s)
            case "die":
                self._hear(msgspec.convert(body, DieSignal), at_s)
            case "weight":
                self._hear(msgspec.convert(body, Observation), at_s)
            case "notice":
                self._told[body["code"]] = Notice(body["code"], body["text"], once=True), at_s
            case "offer":
                self._offer = msgspec.convert(body, MeasuredSet)

    def listening(self, now_s: float) -> bool:
        """Even with no referee, since an undo would bring one that needs these signals."""
        lately = self.stored.ended_s is None or now_s - self._ended_s < LISTENS_AFTER_END_S
        return lately and not self.stored.stopped

    def must_have_room(self, moves: int) -> None:
        self.log.must_have_room()
        if len(self.timeline.moves) + moves > MAX_MOVES:
            raise Refusal("log-full", f"A game can have up to {MAX_MOVES:,} moves.")

    def play(self, move: Move, now_s: float, by_hand: bool) -> None:
        move = as_stored(move)
        self.must_have_room(1)
        played = self.timeline.play(move, by_hand, now_s)
        self.log.add(now_s, "move", {"move": move, "by_hand": by_hand})
        self._unannounced.append(played.announced)
        self._comment()
        self._undone = ()
        self._guarded(self._referee.played, None, move, by_hand, now_s)
        self._store_result(now_s, self.stored.stopped)

    def undo(self, now_s: float, must_own: Callable[[Move], None]) -> None:
        """A player's. What computers have played since that move goes with it."""
        moves = self.timeline.moves
        left = self.timeline.without_computers_last(self.stored.players, len(moves))
        if not left:
            raise Refusal("nothing-to-undo", "There is no move to undo.")
        if self.stored.ended_s is None:  # whoever ended the game did so for everyone
            must_own(moves[left - 1].move)
        while len(moves) >= left:
            self.strike(now_s, by_hand=len(moves) == left)

    def strike(self, now_s: float, by_hand: bool) -> None:
        if not self.timeline.moves:
            raise Refusal("nothing-to-undo", "There is no move to undo.")
        self.log.add(now_s, "strike", {"by_hand": by_hand})
        played = self.timeline.strike()
        del self._unannounced[-1:]
        self._commentary.struck(played, by_hand, now_s)
        if by_hand:
            self._undone = (News("undo", f"Undone: {played.text}"),)
            self._unannounced += self._undone
        self._guarded(self._referee.taken_back, None, played.move, by_hand, now_s)
        self._store_result(now_s, self.stored.stopped)

    def set_stopped(self, stopped: bool, now_s: float) -> None:
        self.log.add(now_s, "stop" if stopped else "resume", {})
        self._store_result(now_s, stopped)

    def command(self, command: Json, now_s: float, must_own: Callable[[Move], None]) -> None:
        """`must_own` keeps a player from making another's move by way of the referee."""
        command = as_stored(command)
        self.log.must_have_room()
        if not self.has_referee:
            raise Refusal("too-late", "That game is over.")
        calls = self._referee.command(self.timeline.state, command, now_s)
        self.log.add(now_s, "command", command)  # even if its moves are refused: it was heard
        moves = [call.move for call in calls if isinstance(call, Play)]
        state = self.timeline.state
        for move in moves:
            must_own(move)
            if 1 < len(moves) == len(calls):  # all of them, or none
                state = self.rules.apply(state, move)
        self._carry_out(calls, now_s)

    def observe(self, signal: Signal, now_s: float, origin: str | None) -> None:
        if not self.log.is_full:
            kind = "die" if isinstance(signal, DieSignal) else "weight"
            self.log.add(now_s, kind, msgspec.to_builtins(signal, enc_hook=float), origin)
            self._carry_out_proposals(self._hear(signal, now_s), now_s)

    def tick(self, now_s: float) -> None:
        if calls := self._guarded(self._referee.tick, _NO_CALLS, now_s):
            self._carry_out_proposals(calls, now_s)

    def tell(self, notice: Notice, now_s: float) -> None:
        """Only the first time. It is logged, so that a restart does not say it again."""
        if notice.code not in self._told and self.stored.ended_s is None:
            self.log.add(now_s, "notice", {"code": notice.code, "text": notice.text})
            self._told[notice.code] = notice, now_s

    def telling(self, since_s: float, now_s: float) -> list[Notice]:
        told = self._told.values() if self.stored.ended_s is None else ()
        return [notice for notice, at_s in told if max(since_s, now_s - TOLD_FOR_S) < at_s]

    def report(self, now_s: float) -> Report | None:
        return self._guarded(self._referee.report, None, now_s) if self.has_referee else None

    def set_on_offer(self, report: Report | None) -> MeasuredSet | None:
        return report.set_on_offer if report else self._offer

    def view(self, now_s: float) -> GameView:
        game, moves = self.stored, len(self.timeline.moves)
        view = self.timeline.view(game.id, game.players, game.started_s, game.stopped, moves)
        news = (*view.news, *self._named(self._undone))[-NEWS_SHOWN:]
        return replace(
            view,
            report=self.report(now_s),
            hints=dict(self.hints),
            news=news,
            move_cues=self._commentary.latest,
        )

    def take_news(self) -> tuple[News, ...]:
        """What was played since the last call and still stands."""
        fresh, self._unannounced = self._unannounced, []
        return self._named(fresh)

    def _named(self, news: Sequence[News | None]) -> tuple[News, ...]:
        names = shown_names(self.rules, self.stored.players) if news else []
        return tuple(with_names(each, names) for each in news if each)

    def _comment(self) -> None:
        try:
            self._commentary.played()
        except Exception:  # a move must not be lost for want of words
            log.exception("A move of game %s has no cue.", self.stored.id)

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

    def _store_result(self, now_s: float, stopped: bool) -> None:
        game = self.stored.with_dice(*self.timeline.dice(self.stored.started_s))
        if not (stopped or self.rules.finished(self.timeline.state)):
            self.log.stored = replace(game, ended_s=None, stopped=False)
            return
        if game.ended_s is None:
            self._ended_s = now_s
        ended_s = game.ended_s or self.log.date(now_s)
        self.log.stored = game.ended(ended_s, stopped, *self.timeline.result())
        # So that the offer outlasts the referee.
        if (offer := self.set_on_offer(self.report(now_s))) and offer != self._offer:
            self.log.add(now_s, "offer", to_json(offer))
            self._offer = offer
