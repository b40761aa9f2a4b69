"""All the tables of one host."""

import hmac
import logging
import operator
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from random import Random

from trestle.devices.calibration.calibrations import Calibrations
from trestle.devices.calibration.tunings import Tunings
from trestle.devices.devices import Devices, no_such_table
from trestle.devices.health.condition import Notice, assess
from trestle.devices.inventory import halting
from trestle.play.access import Caller, digest
from trestle.play.date_watch import DateWatch
from trestle.play.reviews import Reviews
from trestle.play.table import Table
from trestle.play.table_view import TableView
from trestle.play.tabletop import Runner, TableServices, Watcher
from trestle.play.workers import Think, think_here
from trestle.refusals import Refusal, StorageFailed
from trestle.sdk import DieStatus, Game, News, Sensors
from trestle.sdk.checks import checked_name
from trestle.store.clock import Clock
from trestle.store.secrets import secret
from trestle.store.settings import StoredTable
from trestle.store.store import Store
from trestle.store.transactions import Callback, Transactions

MAX_TABLES = 200
ASSESS_EVERY_S = 0.5
TABLES_EACH_TICK = 20  # in a larger room, each table has every other tick
NODES_RETURN_S = 10.0  # one that outlived the host can say how long that was off
_DISK_FULL = Notice("storage", "The host cannot save. Its disk may be full; nothing is lost yet.")

log = logging.getLogger(__name__)


class Venue:
    """Safe from any thread. Someone has to call `tick` about ten times a second."""

    def __init__(
        self,
        store: Store,
        games: Iterable[Game],
        clock: Clock | None = None,
        random: Random | None = None,
        run_aside: Runner = operator.call,
        replay_aside: Runner = operator.call,
        think: Think = think_here,
    ) -> None:
        """By default nothing runs on another thread, so games are open when this returns."""
        clock = clock or Clock()
        self.games = {game.rules.id: game for game in games}
        self.clock = clock
        self.owner_token = secret(store.folder, "owner-token")
        self.notices: tuple[Notice, ...] = ()  # shown at every table
        # Given the table's id as soon as a fall is heard, before any of it is stored.
        self.on_fall: Callable[[str], object] = lambda _: None
        self._store = store
        self.transactions = Transactions(store, clock)
        self._watchers: tuple[Watcher, ...] = ()
        self._tables: dict[str, Table] = {}
        self._assessed_s = clock()
        self._shift = 0
        self._date_watch = DateWatch(clock, self.transactions.stored_date_ahead_s)
        self.reviews = Reviews(self.games, think, clock)
        self._services = TableServices(
            self.transactions,
            self.games,
            random or Random(),
            lambda: self.watchers_may_start,
            self._announce,
            lambda table_id: self.on_fall(table_id),
            lambda: self.devices.on_free_table(),
            run_aside,
            replay_aside,
            think,
            self.reviews.was_read,
        )
        with store.transaction():
            self.watchers_may_start = store.settings.get("watchers_may_start", True)
            self.devices = Devices(self.transactions, self._tables, self._assess_all)
            self._inventory = self.devices.inventory
            tables = store.settings.tables() or [store.settings.add_table("Table 1")]
        self.calibrations = Calibrations(self.devices)
        self.tunings = Tunings(self.devices)
        with self.transactions.lock:
            # Games on a plate take longest to replay.
            for table in sorted(map(self._add, tables), key=lambda table: table.view.has_rig):
                table.open()

    def caller(self, token: str | None, owner_token: str | None = None) -> Caller:
        return Caller(
            token, hmac.compare_digest(digest(owner_token or ""), digest(self.owner_token))
        )

    def tables(self) -> list[Table]:
        return list(self._tables.values())

    def table(self, table_id: str) -> Table:
        if table := self._tables.get(table_id):
            return table
        raise no_such_table()

    def add_table(self, caller: Caller, name: object) -> Table:
        caller.must_be_owner()
        with self.transactions.lock:
            with self.transactions.begin():
                if len(self._tables) >= MAX_TABLES:
                    raise Refusal("too-many-tables", f"One host serves up to {MAX_TABLES} tables.")
                stored = self._store.settings.add_table(checked_name(name))
                stored = replace(stored, name=stored.name or f"Table {stored.id}")
                self._store.settings.update_table(stored)
            table = self._add(stored)
            table.open()
            return table

    def rename_table(self, caller: Caller, table_id: str, name: object) -> None:
        caller.must_be_owner()
        with self.transactions.begin():
            self.table(table_id).set_name(checked_name(name) or f"Table {table_id}")

    def remove_table(self, caller: Caller, table_id: str) -> None:
        caller.must_be_owner()
        with self.transactions.lock:
            with self.transactions.begin():
                table = self.table(table_id)
                view = table.view
                if table.busy or (view.game and not view.game.finished):
                    raise Refusal("game-running", "A game is being played there. Stop it first.")
                if len(self._tables) == 1:
                    raise Refusal("last-table", "Keep at least one table.")
                self._store.settings.remove_table(table_id)
                self._store.spool.clear(table_id)
            del self._tables[table_id], self._inventory.hardware[table_id]
            self._inventory.load()
            self._announce(view, ())

    def let_watchers_start(self, caller: Caller, allowed: bool) -> None:
        caller.must_be_owner()
        with self.transactions.lock:
            with self.transactions.begin():
                self._store.settings.set("watchers_may_start", allowed)
            self.watchers_may_start = allowed

    def watch(self, watcher: Watcher) -> Callback:
        """`watcher` runs after each change, on the changing thread, so it must not block."""

        def stop() -> None:
            with self.transactions.lock:
                self._watchers = tuple(each for each in self._watchers if each is not watcher)

        with self.transactions.lock:
            self._watchers += (watcher,)
        return stop

    def wait_until_open(self, timeout_s: float) -> None:
        until_s = time.monotonic() + timeout_s
        for table in self.tables():
            table.wait_until_open(until_s - time.monotonic())

    def tick(self) -> None:
        if self.clock.running_s > NODES_RETURN_S:
            with self.transactions.lock:
                self.clock.settle()
        tables = self.tables()
        shifts = 2 if len(tables) > TABLES_EACH_TICK else 1
        self._shift = (self._shift + 1) % shifts
        if self.clock() - self._assessed_s >= ASSESS_EVERY_S * shifts:
            self._assess_all()
        for table in tables[self._shift :: shifts]:
            # The lock for each, so that a tap never waits for the whole room.
            with self.transactions.lock, halting(table):
                table.tick()
        with suppress(StorageFailed):
            self.devices.black_box.tick()
        self.tunings.tick()

    def take_off_table(self, game_id: str) -> None:
        for table in self.tables():
            table.clear(game_id)

    def _add(self, stored: StoredTable) -> Table:
        hardware = self._inventory.hardware[stored.id]
        dice = tuple(DieStatus(die.slot, True, None) for die in hardware.dice)
        sensors = Sensors(dice, hardware.rig, hardware.rig is not None)
        table = self._tables[stored.id] = Table(stored, self._services, sensors)
        return table

    def _assess_all(self) -> None:
        self._assessed_s = now_s = self.clock()
        disk = () if self.transactions.failed_s is None else (_DISK_FULL,)
        shared = (*self.notices, *disk, *self._date_watch.notices())
        for table in self.tables():
            with self.transactions.lock, halting(table):
                hardware = self._inventory.hardware[table.id]
                sensors, notices = assess(hardware, table.senses, table.started_s, now_s)
                table.equip(sensors, (*shared, *notices))

    def _announce(self, view: TableView, news: tuple[News, ...]) -> None:
        if table := self._tables.get(view.id):
            self.devices.black_box.watch(table, any(each.kind == "collapse" for each in news))
        for watcher in self._watchers:
            try:
                watcher(view, news)
            except Exception:  # the change is committed, whatever a watcher makes of it
                log.exception("A watcher of table %s failed.", view.id)
