"""All the tables of one host."""

import hmac
import logging
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from random import Random

from trestle.devices.calibration.calibrations import Calibrations
from trestle.devices.calibration.tunings import Tunings
from trestle.devices.devices import Devices, no_such_table
from trestle.devices.health.condition import Notice, assess
from trestle.play.access import Caller, digest
from trestle.play.table import Table, TableServices, TableView, Watcher
from trestle.refusals import Refusal, StorageFailed
from trestle.sdk import DieStatus, Game, News, Sensors
from trestle.sdk.checks import checked_name
from trestle.store.secrets import secret
from trestle.store.settings import StoredTable
from trestle.store.store import Store
from trestle.store.transactions import Callback, Transactions

MAX_TABLES = 200
ASSESS_EVERY_S = 0.5
_DISK_FULL = Notice("storage", "The host cannot save. Its disk may be full; nothing is lost yet.")

log = logging.getLogger(__name__)


class Venue:
    """Safe from any thread. Someone has to call `tick` about ten times a second."""

    def __init__(
        self,
        store: Store,
        games: Iterable[Game],
        clock: Callable[[], float] = time.time,
        random: Random | None = None,
    ) -> None:
        self.games = {game.rules.id: game for game in games}
        self.clock = clock
        self.owner_token = secret(store.folder, "owner-token")
        self.notices: tuple[Notice, ...] = ()  # shown at every table
        self._store = store
        self.transactions = Transactions(store, clock)
        self._watchers: tuple[Watcher, ...] = ()
        self._tables: dict[str, Table] = {}
        self._assessed_s = clock()
        self._services = TableServices(
            self.transactions,
            self.games,
            random or Random(),
            lambda: self.watchers_may_start,
            self._announce,
        )
        with store.transaction():
            self.watchers_may_start = store.settings.switch("watchers_may_start", True)
            self.devices = Devices(self.transactions, self._tables, self._assess_all)
            self._inventory = self.devices.inventory
            for stored in store.settings.tables() or [store.settings.add_table("Table 1")]:
                self._open(stored)
        self.calibrations = Calibrations(self.devices)
        self.tunings = Tunings(self.devices)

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
            table = self._open(stored)
            self._announce(table.view, ())
            return table

    def rename_table(self, caller: Caller, table_id: str, name: object) -> None:
        caller.must_be_owner()
        with self.transactions.begin():
            self.table(table_id).set_name(checked_name(name) or f"Table {table_id}")

    def remove_table(self, caller: Caller, table_id: str) -> None:
        caller.must_be_owner()
        with self.transactions.lock:
            with self.transactions.begin():
                view = self.table(table_id).view
                if view.game and not view.game.finished:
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
                self._store.settings.set_switch("watchers_may_start", allowed)
            self.watchers_may_start = allowed

    def watch(self, watcher: Watcher) -> Callback:
        """`watcher` runs after each change, on the changing thread, so it must not block."""

        def stop() -> None:
            with self.transactions.lock:
                self._watchers = tuple(each for each in self._watchers if each is not watcher)

        with self.transactions.lock:
            self._watchers += (watcher,)
        return stop

    def tick(self) -> None:
        if abs(self.clock() - self._assessed_s) >= ASSESS_EVERY_S:
            self._assess_all()
        for table in self.tables():
            # A transaction each, so that a tap never waits for the whole room.
            with suppress(StorageFailed), self.transactions.begin():
                table.tick()
        with suppress(StorageFailed):
            self.devices.black_box.tick()
        self.tunings.tick()

    def _open(self, stored: StoredTable) -> Table:
        hardware = self._inventory.hardware[stored.id]
        # What the log holds came from hardware that was working, so replay it as such.
        dice = tuple(DieStatus(die.slot, True, None) for die in hardware.dice)
        table = Table(stored, self._services, Sensors(dice, hardware.rig, hardware.rig is not None))
        self._tables[stored.id] = table
        self.devices.black_box.watch(table, collapsed=False)
        return table

    def _assess_all(self) -> None:
        self._assessed_s = self.clock()
        for table in self.tables():
            with self.transactions.lock:
                hardware = self._inventory.hardware[table.id]
                sensors, notices = assess(hardware, table.senses, table.started_s, self.clock())
                disk = () if self.transactions.failed_s is None else (_DISK_FULL,)
                table.equip(sensors, (*self.notices, *disk, *notices))

    def take_off_table(self, game_id: str) -> None:
        for table in self.tables():
            if table.game and table.game.stored.id == game_id:
                table.clear()

    def _announce(self, view: TableView, news: tuple[News, ...]) -> None:
        if table := self._tables.get(view.id):
            self.devices.black_box.watch(table, any(each.kind == "collapse" for each in news))
        for watcher in self._watchers:
            try:
                watcher(view, news)
            except Exception:  # the change is committed, whatever a watcher makes of it
                log.exception("A watcher of table %s failed.", view.id)
