"""What is on a table: its game, kept in step with the disk, the sensors and the screens."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from math import isclose
from random import Random
from threading import Condition, Event

from trestle.devices.health.condition import Notice
from trestle.devices.inventory import Scene, halting
from trestle.play.access import Caller
from trestle.play.live_game import LiveGame
from trestle.play.table_view import TableView
from trestle.play.workers import Think
from trestle.refusals import Refusal
from trestle.sdk import (
    DieStatus,
    GameView,
    MeasuredSet,
    News,
    Observation,
    RefereeContext,
    Rig,
    Sense,
    Sensors,
    Signal,
)
from trestle.sdk.game import Catalogue, find_game
from trestle.store.database import StoreError
from trestle.store.games import DamagedGame, Entry, StoredGame
from trestle.store.settings import StoredTable
from trestle.store.transactions import Transactions

# With no move for so long, anyone may start another game; and after the last, it is stopped.
UNPLAYED_S, UNATTENDED_S, ABANDONED_S = 5 * 60, 30 * 60, 2 * 3600
_HALTED = Notice(
    "table-failed",
    "Something went wrong at this table, so its sensors are off. Play or undo a move to go on.",
)

log = logging.getLogger(__name__)


Watcher = Callable[[TableView, tuple[News, ...]], None]
Runner = Callable[[Callable[[], None]], object]


@dataclass(frozen=True)
class TableServices:
    """What a venue's tables share."""

    transactions: Transactions
    catalogue: Catalogue
    random: Random
    watchers_may_start: Callable[[], bool]
    announce: Watcher
    on_fall: Callable[[str], object]
    on_free_table: Callable[[], object]
    # These run jobs without the venue's lock. Apart, so that no weight waits for a replay.
    run_aside: Runner
    replay_aside: Runner
    think: Think  # for computers
    was_reviewed: Callable[[str, int], bool]  # given a game's id and a seat


class Tabletop:
    """All but `view` and `wait_until_open` needs the venue's lock."""

    def __init__(self, stored: StoredTable, services: TableServices, sensors: Sensors) -> None:
        self.id = stored.id
        self.game: LiveGame | None = None
        self._stored = stored
        self._services = services
        self._transactions = services.transactions
        self._store = services.transactions.store
        self._clock = services.transactions.clock
        self._sensors = sensors
        self._notices: tuple[Notice, ...] = ()
        self._trouble: tuple[Notice, ...] = ()  # with the game itself
        self._unshown: GameView | None = None  # made before the commit, and shown after it
        self._open = Event()
        self._thinking = False  # the game is being changed, without the venue's lock
        self._no_longer_busy = Condition(self._transactions.lock)
        self._rig_changed_s = 0.0  # what players were told before this may no longer hold
        # From the clock, so that it rises across restarts too.
        self._version = int(self._clock() * 1000)
        self.view = self._look(None)

    @property
    def name(self) -> str:
        return self._stored.name

    @property
    def busy(self) -> bool:
        return self._thinking or not self._open.is_set()

    @property
    def halted(self) -> bool:
        return _HALTED in self._trouble

    def wait_until_open(self, timeout_s: float) -> bool:
        return self._open.wait(timeout_s)

    def open(self) -> None:
        """Build the game afresh from the disk. Until then, the screens keep what they have."""
        self._open.clear()
        self._stored = next(
            (t for t in self._store.settings.tables() if t.id == self.id), self._stored
        )
        if self._stored.game_id:
            self._services.replay_aside(partial(self._replay, self._stored.game_id))
        else:
            self._opened(None, None)

    # For the sensors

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
        return game.senses if game and game.listening(self._clock()) and not self._trouble else None

    @property
    def has_weighing_game(self) -> bool:
        game = self.view.game
        return game is not None and not game.finished and self.senses == "weight"

    @property
    def started_s(self) -> float:
        """What a sensor saw before this is no part of the game."""
        return self.game.log.began_s if self.game else 0.0

    def forewarn(self) -> None:
        self._services.on_fall(self.id)

    def observe(self, signal: Signal, origin: str | None = None) -> None:
        with self.changing() as game:
            game.observe(signal, self._clock(), origin)

    def observe_aside(
        self, observations: Sequence[Observation], with_the_commit: Callable[[], None]
    ) -> None:
        """A referee may take a tenth of a second over a weight. The table is busy until then."""
        game, now_s = self._current(), self._clock()

        def think() -> None:
            for observation in observations:
                game.observe(observation, now_s, None)

        self._change_aside(think, with_the_commit)

    def _change_aside(
        self, think: Callable[[], None], with_the_commit: Callable[[], None] = lambda: None
    ) -> None:
        """Inside a transaction, after which `think` changes the game on another thread."""
        game = self._current()

        def work() -> None:
            failure = self._attempt(game, think)
            with self._transactions.lock, halting(self), self._transactions.begin():
                self._stop_thinking()
                with_the_commit()
                self._conclude(game, failure)
            self._services.on_free_table()

        self._thinking = True
        self._transactions.on_commit(partial(self._services.run_aside, work))
        self._transactions.on_failure(self._stop_thinking)

    # For the venue

    def tick(self) -> None:
        """Most change nothing, and so need no transaction."""
        game, shown, now_s = self.game, self.view.game, self._clock()
        if self.busy or game is None or shown is None:
            return
        failure, looks_other = None, False
        # While the host was off, nobody could play.
        idle = now_s - game.log.active_s > ABANDONED_S and self._clock.running_s > ABANDONED_S
        if idle and game.stored.ended_s is None:
            failure = self._attempt(game, partial(self._stop, game, None))
        elif game.listening(now_s) and not self._trouble:
            failure = self._attempt(game, partial(game.tick, now_s))
            for notice in self._notices:
                if notice.once and self._transactions.failed_s is None:
                    game.tell(notice, now_s)
            looks = shown.report, self.view.notices, self.view.unattended
            looks_other = (game.report(now_s), self._notices_now(), self._unattended) != looks
        if failure or game.log.has_changed:
            with self._transactions.begin():
                self._conclude(game, failure)
        elif looks_other:
            self._publish()

    def equip(self, sensors: Sensors, notices: tuple[Notice, ...]) -> None:
        if not self.busy and (sensors, notices) != (self._sensors, self._notices):
            if sensors.rig != self._sensors.rig:
                self._rig_changed_s = self._clock()
            self._sensors, self._notices = sensors, notices
            if self.game:
                self.game.context.sensors = sensors
            self._publish()

    def halt(self) -> None:
        """After a fault in a game or a detector, which the next tick would only meet again."""
        if not self.halted:
            log.exception("Table %s failed. The other tables go on.", self.id)
            self._trouble = (_HALTED,)
            self._show(self.view.game, ())

    def set_name(self, name: str) -> None:
        self._update(replace(self._stored, name=name))

    def clear(self, game_id: str) -> None:
        """Take that game off the table, if it is on it."""
        if self._stored.game_id == game_id:
            self._update(replace(self._stored, game_id=None))
            self.game, self._trouble = None, ()

    @contextmanager
    def changing(self) -> Iterator[LiveGame]:
        """Inside a transaction, which it saves the game's changes to."""
        game = self._current()
        try:
            yield game
        except BaseException:
            self._transactions.on_failure(self.open)
            raise
        self._save(game)

    def _attempt(self, game: LiveGame, change: Callable[[], None]) -> BaseException | None:
        """With the lock, or while `_thinking`. Returns what it raised."""
        try:
            change()
            if self._thinking:
                game.report(self._clock())  # which a referee may keep for the view
        except BaseException as error:
            return error
        return None

    def _stop_thinking(self) -> None:
        self._thinking = False
        self._no_longer_busy.notify_all()

    def _conclude(self, game: LiveGame, failure: BaseException | None) -> None:
        """Save what `_attempt` did. A refusal leaves the game sound, and any other failure not."""
        if self.game is game:  # or it has been deleted meanwhile
            with self.changing():
                if failure and not isinstance(failure, Refusal):
                    raise failure

    def _save(self, game: LiveGame) -> None:
        if game.log.has_changed:
            self._transactions.on_failure(self.open)
            # A game that cannot show its new state must not keep it.
            shown = game.view(self._clock())
            _ = shown.status
            game.log.save(self._store.games)
            self._unshown = shown
            self._transactions.on_commit(self._publish)

    def _stop(self, game: LiveGame, by: Caller | None) -> None:
        """`by` is None if the other players cannot dispute it."""
        game.set_stopped(True, self._clock())
        rights = replace(game.stored.rights, stopper=(by.token_hash or "") if by else None)
        game.log.stored = replace(game.stored, rights=rights)

    def _current(self) -> LiveGame:
        if self.game is None:
            raise Refusal("no-game", "No game is being played here. Start one first.")
        return self.game

    def _update(self, stored: StoredTable) -> None:
        self._transactions.on_failure(self.open)
        self._transactions.on_commit(self._publish)
        self._store.settings.update_table(stored)
        self._stored = stored

    def _live(self, stored: StoredGame, entries: list[Entry]) -> LiveGame:
        # What the log holds came from hardware that was working, so replay it as such.
        dice = tuple(DieStatus(die.slot, True, None) for die in self._sensors.dice)
        working = Sensors(dice, self._sensors.rig, self._sensors.rig is not None)
        game = find_game(self._services.catalogue, stored.game)
        random, start = self._services.random, entries[0].body if entries else {}
        secret = start["secret"] if "secret" in start else random.getrandbits(53)
        return LiveGame(game, stored, entries, RefereeContext(working, random, secret=secret))

    def _replay(self, game_id: str) -> None:
        game, trouble = None, None
        try:
            with self._store.past_games() as games:
                stored, entries = games.get(game_id), games.entries(game_id)
            if stored is None or stored.damaged:
                raise DamagedGame("its options are damaged")
            game = self._live(stored, entries)
            _ = game.view(self._clock()).status
        except Exception as error:  # damage, or a game's own fault
            log.warning("The game at table %s cannot be replayed: %r", self.id, error)
            known = isinstance(error, Refusal | DamagedGame | StoreError)
            cause = error if known else "its log is damaged, or its game has changed"
            text = f"The last game here cannot be opened, and has been kept: {cause}"
            game, trouble = None, Notice("game-unreadable", text)
        with self._transactions.lock:
            self._opened(*((game, trouble) if self._stored.game_id == game_id else (None, None)))

    def _opened(self, game: LiveGame | None, trouble: Notice | None) -> None:
        self.game = game
        self._trouble = (trouble,) if trouble else self._trouble * self.halted
        if game:
            game.context.sensors = self._sensors
        self._unshown = None
        # Shown first, since whoever waits for it reads the view without the lock.
        self._show(game.view(self._clock()) if game else None, ())
        self._open.set()
        self._no_longer_busy.notify_all()

    @property
    def _unattended(self) -> bool:
        if (game := self.game) is None or game.stored.ended_s is not None:
            return False
        patience_s = UNATTENDED_S if game.timeline.moves else UNPLAYED_S
        return self._clock() - game.log.active_s > patience_s

    def _notices_now(self) -> tuple[Notice, ...]:
        told = self.game.telling(self._rig_changed_s, self._clock()) if self.game else ()
        return (*self._trouble, *(notice for notice in self._notices if not notice.once), *told)

    def _publish(self) -> None:
        game = self.game
        if self.busy and game:
            self._show(self.view.game, ())
        else:
            shown, self._unshown = self._unshown, None
            self._show(
                shown or (game.view(self._clock()) if game else None),
                game.take_news() if game else (),
            )

    def _show(self, shown: GameView | None, news: tuple[News, ...]) -> None:
        self.view = self._look(shown)
        self._services.announce(self.view, news)

    def _look(self, shown: GameView | None) -> TableView:
        self._version += 1
        offer = self.game.set_on_offer(shown.report) if self.game and shown else None
        rig = self._sensors.rig
        return TableView(
            id=self.id,
            name=self.name,
            version=self._version,
            game=shown,
            notices=self._notices_now(),
            dice=len(self._sensors.dice),
            has_rig=rig is not None,
            measured_set=offer if offer and rig and not _has_taken(rig, offer) else None,
            unattended=self._unattended,
        )


def _has_taken(rig: Rig, offer: MeasuredSet) -> bool:
    """No two pieces of one set are within 1 % of each other."""
    return all(
        isclose(measured, getattr(getattr(rig.pieces, piece), name), rel_tol=0.01)
        for piece, measures in offer.pieces.items()
        for name, measured in measures.items()
    )
