"""A table: who may do what at it, and the picture that it shows."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import isclose
from random import Random
from secrets import token_hex

from trestle.devices.health.condition import Notice
from trestle.devices.inventory import Scene
from trestle.play.access import Caller, digest
from trestle.play.live_game import LiveGame
from trestle.refusals import Forbidden, NotFound, Refusal
from trestle.sdk import (
    GameView,
    Json,
    MeasuredSet,
    Move,
    News,
    Observation,
    RefereeContext,
    Report,
    Rig,
    Sense,
    Sensors,
    Signal,
)
from trestle.sdk.checks import checked_name, checked_names, checked_options
from trestle.sdk.game import Catalogue, find_game
from trestle.store.games import StoredGame, StoredPlayer
from trestle.store.settings import StoredTable
from trestle.store.transactions import Transactions

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TableView:
    """Immutable, and so safe to read from any thread."""

    id: str
    name: str  # users' text
    version: int  # rises with every change
    game: GameView | None
    notices: tuple[Notice, ...] = ()
    dice: int = 0  # how many electronic dice the table has
    has_rig: bool = False
    measured_set: MeasuredSet | None = (
        None  # the game's pieces, if the owner might keep them in the rig
    )


Watcher = Callable[[TableView, tuple[News, ...]], None]


@dataclass(frozen=True)
class TableServices:
    """What a venue's tables share."""

    transactions: Transactions
    catalogue: Catalogue
    random: Random
    watchers_may_start: Callable[[], bool]
    announce: Watcher


class Table:
    view: TableView

    def __init__(self, stored: StoredTable, services: TableServices, sensors: Sensors) -> None:
        self.id = stored.id
        self._stored = stored
        self._services = services
        self._transactions = services.transactions
        self._store = services.transactions.store
        self._clock = services.transactions.clock
        self._context = RefereeContext(sensors, services.random)
        self._notices: tuple[Notice, ...] = ()
        self._unopened: tuple[Notice, ...] = ()
        self._rig_changed_s = 0.0  # what players were told before this may no longer hold
        self._earlier_taps: set[str] = set()  # so that a late repeat cannot land in the next game
        # From the clock, so that it rises across restarts too.
        self._version = int(self._clock() * 1000)
        self.game = self._open_game()
        self.view = self._look()

    # Starting and ending

    def start(
        self,
        caller: Caller,
        game_id: str,
        names: Sequence[object],
        options: Mapping[str, object],
        tap: str | None = None,
    ) -> None:
        rules = find_game(self._services.catalogue, game_id).rules
        players = [StoredPlayer(name) for name in checked_names(rules, names)]
        self._start(caller, game_id, players, checked_options(rules, options), tap)

    def rematch(self, caller: Caller, tap: str | None = None) -> None:
        with self._transactions.begin():
            last = self._current().stored
            players = [StoredPlayer(each.name, each.token_hash) for each in last.players]
            self._start(caller, last.game, players, last.options, tap)

    def stop(self, caller: Caller, tap: str | None = None) -> None:
        with self._transactions.begin():
            game, tap = self._game_for(caller), _own(caller, tap)
            if not self._repeats(tap) and game.stored.ended_s is None:
                game.set_stopped(True, self._clock(), tap)

    # Seats

    def seats_of(self, caller: Caller) -> frozenset[int]:
        game, token_hash = self.game, caller.token_hash
        if game is None or token_hash is None:
            return frozenset()
        players = enumerate(game.stored.players)
        return frozenset(seat for seat, player in players if player.token_hash == token_hash)

    def claim(self, caller: Caller, seat: int, name: object = None) -> None:
        with self._transactions.begin():
            player = self._player(seat)
            if caller.token_hash is None:
                raise Forbidden("no-token", "Allow cookies for this page, then take a seat.")
            if player.token_hash not in (None, caller.token_hash):
                raise Forbidden(
                    "seat-taken", "That seat is taken. Anyone at the table can free it for you."
                )
            ended = self._current().stored.ended_s is not None
            if ended and not (caller.owner or self.seats_of(caller)):  # a seat can reopen it
                raise Forbidden("game-over", "That game is over. Join the next one.")
            named = (name is not None and checked_name(name)) or player.name
            self._seat(seat, StoredPlayer(named, caller.token_hash, player.score, player.won))

    def release(self, caller: Caller, seat: int) -> None:
        with self._transactions.begin():
            self._game_for(caller)
            self._seat(seat, replace(self._player(seat), token_hash=None))

    def rename(self, caller: Caller, seat: int, name: object) -> None:
        with self._transactions.begin():
            self._game_for(caller)
            player = self._player(seat)
            if player.token_hash is not None:
                self._must_hold(caller, seat)
            self._seat(seat, replace(player, name=checked_name(name)))

    # Playing

    def play(self, caller: Caller, move: Move, tap: str | None = None) -> None:
        with self._transactions.begin():
            game, tap = self._game_for(caller), _own(caller, tap)
            if not self._repeats(tap):
                _must_not_be_stopped(game)
                if not isinstance(move, dict):
                    raise Refusal("malformed", "A move is a JSON object.")
                self._must_own(caller, move)
                game.play(move, self._clock(), by_hand=True, tap=tap)

    def command(self, caller: Caller, command: Json, tap: str | None = None) -> None:
        with self._transactions.begin():
            game, tap = self._game_for(caller), _own(caller, tap)
            if not self._repeats(tap):
                _must_not_be_stopped(game)
                game.command(command, self._clock(), tap, partial(self._must_own, caller))

    def undo(self, caller: Caller, tap: str | None = None) -> None:
        with self._transactions.begin():
            game, tap = self._game_for(caller), _own(caller, tap)
            if self._repeats(tap):
                return
            if game.stored.stopped:
                game.set_stopped(False, self._clock(), tap)
                return
            if moves := game.timeline.moves:
                self._must_own(caller, moves[-1].move)
            game.strike(self._clock(), by_hand=True, tap=tap)

    # For the venue and its sensors, inside a transaction

    @property
    def name(self) -> str:
        return self.view.name

    @property
    def scene(self) -> Scene:
        game = self.view.game
        return (
            Scene(game.id, game.report and game.report.alarm_stage, game.moves) if game else Scene()
        )

    @property
    def collapsed_by_hand(self) -> bool:
        """Whether the newest collapse was a player's move, and not the referee's."""
        moves = reversed(self._current().timeline.moves)
        falls = (move for move in moves if move.announced and move.announced.kind == "collapse")
        return next((move.by_hand for move in falls), True)

    @property
    def last_weighed(self) -> Mapping[str, Observation]:
        return self._current().last_weighed

    @property
    def senses(self) -> Sense | None:
        """What the referee is listening to now."""
        game = self.game
        return game.senses if game and game.listening(self._clock()) else None

    @property
    def has_weighing_game(self) -> bool:
        game = self.view.game
        return game is not None and not game.finished and self.senses == "weight"

    @property
    def started_s(self) -> float:
        """What a sensor saw before this is no part of the game."""
        return self.game.stored.started_s if self.game else 0.0

    def observe(self, signal: Signal, origin: str | None = None) -> None:
        self._current().observe(signal, self._clock(), origin)

    def tick(self) -> None:
        if self.game and self.view.game and self.game.listening(self._clock()):
            now_s = self._clock()
            self.game.tick(now_s)
            for notice in self._notices:
                if notice.once and self._transactions.failed_s is None:
                    self.game.tell(notice, now_s)
            shown = self.view.game.report, self.view.notices
            if (self.game.report(now_s), self._notices_now()) != shown:
                self._transactions.on_commit(self._publish)

    def equip(self, sensors: Sensors, notices: tuple[Notice, ...]) -> None:
        if (sensors, notices) != (self._context.sensors, self._notices):
            if sensors.rig != self._context.sensors.rig:
                self._rig_changed_s = self._clock()
            self._context.sensors, self._notices = sensors, notices
            self._publish()

    def set_name(self, name: str) -> None:
        self._update(replace(self._stored, name=name))

    def clear(self) -> None:
        """Take the game off the table."""
        self._update(replace(self._stored, game_id=None))
        self.game = None

    def _start(
        self,
        caller: Caller,
        game_id: str,
        players: Sequence[StoredPlayer],
        options: Mapping[str, object],
        tap: str | None,
    ) -> None:
        with self._transactions.begin():
            if self._repeats(tap := _own(caller, tap)):
                return
            self._must_be_allowed_to_start(caller)
            if self.game and self.game.stored.ended_s is None:
                raise Refusal(
                    "game-running", "A game is being played here. Its players can stop it."
                )
            now_s = self._clock()
            stored = StoredGame(
                token_hex(8), game_id, options, self._stored.name, now_s, tuple(players)
            )
            game = self._live(stored)  # first, since the rules may refuse the options
            self._stop_unopened(now_s)
            self._store.games.add(stored)
            self._update(replace(self._stored, game_id=stored.id))
            game.begin(now_s, tap)
            self._earlier_taps = self.game.origins if self.game else set()
            self.game, self._unopened, self._notices = game, (), _lasting(self._notices)

    def _stop_unopened(self, now_s: float) -> None:
        """So that it is in the history, from where it can be exported."""
        last = self._store.games.get(self._stored.game_id or "")
        if last and last.ended_s is None:
            self._store.games.update(replace(last, ended_s=now_s, stopped=True))

    def _must_be_allowed_to_start(self, caller: Caller) -> None:
        if not (caller.owner or self._services.watchers_may_start() or self.seats_of(caller)):
            raise Forbidden("owner-starts", "Ask the owner to start a game at this table.")

    def _current(self) -> LiveGame:
        if self.game is None:
            raise Refusal("no-game", "No game is being played here. Start one first.")
        return self.game

    def _game_for(self, caller: Caller) -> LiveGame:
        game = self._current()
        if not (caller.owner or self.seats_of(caller)):
            raise Forbidden("no-seat", "You are watching. Take a seat at this table to play.")
        return game

    def _must_hold(self, caller: Caller, seat: int | None) -> None:
        if seat is not None and not caller.owner and seat not in self.seats_of(caller):
            raise Forbidden("not-your-seat", "That belongs to another player. Ask them to do it.")

    def _must_own(self, caller: Caller, move: Move) -> None:
        self._must_hold(caller, self._current().rules.owner(move))

    def _player(self, seat: int) -> StoredPlayer:
        players = self._current().stored.players
        if not 0 <= seat < len(players):
            raise NotFound("no-such-seat", f"This game has seats 0 to {len(players) - 1}.")
        return players[seat]

    def _seat(self, seat: int, player: StoredPlayer) -> None:
        game = self._current()
        players = game.stored.players
        game.update(replace(game.stored, players=(*players[:seat], player, *players[seat + 1 :])))

    def _repeats(self, tap: str | None) -> bool:
        return tap in self._earlier_taps or (self.game is not None and tap in self.game.origins)

    def _update(self, stored: StoredTable) -> None:
        self._touch()
        self._store.settings.update_table(stored)
        self._stored = stored

    def _touch(self) -> None:
        self._transactions.on_failure(self._reload)
        self._transactions.on_commit(self._publish)

    def _reload(self) -> None:
        self._stored = next(each for each in self._store.settings.tables() if each.id == self.id)
        self.game = self._open_game()

    def _open_game(self) -> LiveGame | None:
        stored = self._store.games.get(self._stored.game_id) if self._stored.game_id else None
        try:
            return self._live(stored) if stored else None
        except (Refusal, ValueError, LookupError) as error:
            log.warning("The game at table %s cannot be replayed: %s", self.id, error)
            text = f"The last game here cannot be opened, and has been kept: {error}"
            self._unopened = (Notice("game-unreadable", text),)
            return None

    def _live(self, stored: StoredGame) -> LiveGame:
        game = find_game(self._services.catalogue, stored.game)
        return LiveGame(game, stored, self._store.games, self._context, self._touch)

    def _look(self) -> TableView:
        self._version += 1
        game = self.game.view(self._clock()) if self.game else None
        return TableView(
            id=self.id,
            name=self._stored.name,
            version=self._version,
            game=game,
            notices=self._notices_now(),
            dice=len(self._context.sensors.dice),
            has_rig=self._context.sensors.rig is not None,
            measured_set=_set_on_offer(game.report if game else None, self._context.sensors.rig),
        )

    def _notices_now(self) -> tuple[Notice, ...]:
        told = self.game.telling(self._rig_changed_s, self._clock()) if self.game else ()
        return (*self._unopened, *_lasting(self._notices), *told)

    def _publish(self) -> None:
        view, news = self._look(), self.game.take_news() if self.game else ()
        self.view = view
        self._services.announce(view, news)


def _set_on_offer(report: Report | None, rig: Rig | None) -> MeasuredSet | None:
    """Until the rig has taken it over. No two pieces of one set are within 1 % of each other."""
    if not (report and rig and (offer := report.set_on_offer)):
        return None
    kept = all(
        isclose(measured, getattr(getattr(rig.pieces, piece), name), rel_tol=0.01)
        for piece, measures in offer.pieces.items()
        for name, measured in measures.items()
    )
    return None if kept else offer


def _lasting(notices: tuple[Notice, ...]) -> tuple[Notice, ...]:
    return tuple(notice for notice in notices if not notice.once)


def _own(caller: Caller, tap: str | None) -> str | None:
    """Two phones may make up the same id."""
    return digest(f"{caller.token} {tap}") if tap else None


def _must_not_be_stopped(game: LiveGame) -> None:
    if game.stored.stopped:
        raise Refusal("stopped", "This game was stopped. Undo that to play on.")
