"""One transaction at a time, each all or nothing: in memory, on the disk and on the screens."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from threading import RLock

from trestle.refusals import StorageFailed
from trestle.store.clock import Clock
from trestle.store.database import StoreError
from trestle.store.store import Store

Callback = Callable[[], object]
log = logging.getLogger(__name__)


class Transactions:
    def __init__(self, store: Store, clock: Clock) -> None:
        self.store = store
        self.clock = clock
        self.stored_date_ahead_s = store.settings.get("date_ahead_s", 0.0)
        clock.resume(store.settings.get("clock_s", 0.0), self.stored_date_ahead_s)
        if not store.devices.nodes():  # nobody could know better
            clock.settle()
        self.lock = RLock()
        self.failed_s: float | None = None  # when a write last failed, until one succeeds
        self._open = False
        # Dicts as ordered sets: a table that changes five times in one is redrawn once.
        self._on_commit: dict[Callback, None] = {}
        self._on_failure: dict[Callback, None] = {}

    @contextmanager
    def begin(self) -> Iterator[None]:
        """A transaction inside another is part of it."""
        with self.lock:
            if self._open:
                yield
                return
            self._open, self._on_commit, self._on_failure = True, {}, {}
            try:
                with self.store.transaction():
                    yield
                    if wrote := self.store.connection.in_transaction:
                        self._save_clock()
            except BaseException as error:
                self._finish(self._on_failure)
                if isinstance(error, StoreError):
                    raise self._refusal(error) from error
                raise
            if wrote:
                self.failed_s = None
            self._finish(self._on_commit)

    def on_commit(self, action: Callback) -> None:
        self._on_commit[action] = None

    def on_failure(self, action: Callback) -> None:
        """`action` puts memory back in step with the disk."""
        self._on_failure[action] = None

    def _save_clock(self) -> None:
        self.store.settings.set("clock_s", self.clock())
        ahead_s = self.clock.date_ahead_s
        if self.clock.is_settled and abs(ahead_s - self.stored_date_ahead_s) > 1:
            self.store.settings.set("date_ahead_s", ahead_s)
            self.on_commit(partial(setattr, self, "stored_date_ahead_s", ahead_s))

    def _finish(self, actions: dict[Callback, None]) -> None:
        self._open = False
        for action in actions:
            try:
                action()
            except Exception:  # the others belong to other tables
                log.exception("The end of a transaction failed.")

    def _refusal(self, error: StoreError) -> StorageFailed:
        if self.failed_s is None:
            log.warning("%s", error)
        self.failed_s = self.clock()
        return StorageFailed(
            "storage", "That could not be saved, so nothing changed. The host's disk may be full."
        )
