"""All the tables of one host."""

import hmac
import logging
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from random import Random

from trestle.sdk.rules import News
from trestle.sdk.referee import DieStatus, Kit
from trestle.store.secrets import secret
from trestle.store.settings import StoredTable
from trestle.store.store import Store
from trestle.play.access import Caller, digest
from trestle.play.black_box import BlackBox
from trestle.sdk.game import GameKind
from trestle.store.transactions import Action, Changes
from trestle.sdk.checks import checked_name
from trestle.devices.health.condition import assess
from trestle.devices.devices import Devices
from trestle.refusals import NotFound, Refusal, StorageFailed
from trestle.history.history import History
from trestle.devices.intake import Intake
from trestle.devices.inventory import Inventory
from trestle.play.table import House, Table, Watcher
from trestle.devices.calibration.tunings import Tunings
from trestle.sdk.views import Notice, TableView

MAX_TABLES = 200
ASSESS_EVERY_S = 0.5
_DISK_FULL = Notice("storage", "The host cannot save. Its disk may be full; nothing is lost yet.")

log = logging.getLogger(__name__)


class Venue:
    """Safe from any thread. Someone has to call `tick` about ten times a second."""

    def __init__(
        self,
        store: Store,
        games: Iterable[GameKind],
        clock: Callable[[], float] = time.time,
        random: Random | None = None,
    ) -> None:
        catalogue = {kind.rules.id: kind for kind in games}
        self.rules = {game_id: kind.rules for game_id, kind in catalogue.items()}
        self.clock = clock
        self.owner_token = secret(store.folder, "owner-token")
        self.notices: tuple[Notice, ...] = ()  # shown at every table
        self._store = store
        self._changes = Changes(store, clock)
        self._watchers: tuple[Watcher, ...] = ()
        self._tables: dict[str, Table] = {}
        self._assessed_s = clock()
        self._house = House(
            self._changes,
            catalogue,
            random or Random(),
            lambda: self.watchers_may_start,
            self._announce,
        )
        with store.transaction():
            self.watchers_may_start = store.settings.switch("watchers_may_start", True)
            self._inventory = Inventory(store)
            for stored in store.settings.tables() or [store.settings.add_table("Table 1")]:
                self._open(stored)
        self.history = History(self._changes, catalogue, self._take_off_table)
        self.devices = Devices(self._changes, self._inventory, self.table, self._assess_all)
        self.tunings = Tunings(self._changes, self._inventory, self.devices, self.table)
        self.black_box = BlackBox(self._changes, self._inventory, self._tables)
        self.watch(self.black_box.watch)
        self.intake = Intake(self._changes, self._inventory, self._tables, self.black_box)

    def caller(self, token: str | None, owner_token: str | None = None) -> Caller:
        return Caller(
            token, hmac.compare_digest(digest(owner_token or ""), digest(self.owner_token))
        )

    def tables(self) -> list[Table]:
        return list(self._tables.values())

    def table(self, table_id: str) -> Table:
        if table := self._tables.get(table_id):
            return table
        raise NotFound("no-such-table", "There is no such table. Choose one in the lobby.")

    def add_table(self, caller: Caller, name: object) -> Table:
        caller.must_be_owner()
        with self._changes.lock:
            with self._changes.step():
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
        with self._changes.step():
            self.table(table_id).set_name(checked_name(name) or f"Table {table_id}")

    def remove_table(self, caller: Caller, table_id: str) -> None:
        caller.must_be_owner()
        with self._changes.lock:
            with self._changes.step():
                view = self.table(table_id).view
                if view.game and not view.game.finished:
                    raise Refusal("game-running", "A game is being played there. Stop it first.")
                if len(self._tables) == 1:
                    raise Refusal("last-table", "Keep at least one table.")
                self._store.settings.remove_table(table_id)
                self._store.spool.clear(table_id)
            del self._tables[table_id], self._inventory.outfits[table_id]
            self._inventory.load()
            self._announce(view, ())

    def let_watchers_start(self, caller: Caller, allowed: bool) -> None:
        caller.must_be_owner()
        with self._changes.lock:
            with self._changes.step():
                self._store.settings.set_switch("watchers_may_start", allowed)
            self.watchers_may_start = allowed

    def watch(self, watcher: Watcher) -> Action:
        """`watcher` runs after each change, on the changing thread, so it must not block."""

        def stop() -> None:
            with self._changes.lock:
                self._watchers = tuple(each for each in self._watchers if each is not watcher)

        with self._changes.lock:
            self._watchers += (watcher,)
        return stop

    def tick(self) -> None:
        if abs(self.clock() - self._assessed_s) >= ASSESS_EVERY_S:
            self._assess_all()
        for table in self.tables():
            # A step each, so that a tap never waits for the whole room.
            with suppress(StorageFailed), self._changes.step():
                table.tick()
        with suppress(StorageFailed):
            self.black_box.tick()
        self.tunings.tick()

    def _open(self, stored: StoredTable) -> Table:
        outfit = self._inventory.outfits[stored.id]
        # What the log holds came from hardware that was working, so replay it as such.
        dice = tuple(DieStatus(die.slot, True, None) for die in outfit.dice)
        table = Table(stored, self._house, Kit(dice, outfit.rig, outfit.rig is not None))
        self._tables[stored.id] = table
        return table

    def _assess_all(self) -> None:
        self._assessed_s = self.clock()
        for table in self.tables():
            with self._changes.lock:
                outfit = self._inventory.outfits[table.id]
                kit, notices = assess(outfit, table.senses, table.started_s, self.clock())
                disk = () if self._changes.failed_s is None else (_DISK_FULL,)
                table.equip(kit, (*self.notices, *disk, *notices))

    def _take_off_table(self, game_id: str) -> None:
        for table in self.tables():
            if table.game and table.game.stored.id == game_id:
                table.clear()

    def _announce(self, view: TableView, news: tuple[News, ...]) -> None:
        for watcher in self._watchers:
            try:
                watcher(view, news)
            except Exception:  # the change is committed, whatever a watcher makes of it
                log.exception("A watcher of table %s failed.", view.id)
