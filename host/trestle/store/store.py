"""A data folder, held by one host at a time."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from trestle.store import database
from trestle.store.alarms import StoredAlarms
from trestle.store.database import StoreError, explaining
from trestle.store.devices import StoredDevices
from trestle.store.games import StoredGames
from trestle.store.settings import StoredSettings
from trestle.store.spool import Spool
from trestle.store.taps import StoredTaps


class Store:
    """All but `past_games` and `check` is for one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / database.FILE_NAME
        with explaining(self.path), ExitStack() as opened:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                opened.enter_context(FileLock(folder / "lock", timeout=0, thread_local=False))
            except Timeout:
                raise StoreError(
                    f"Another Trestle is using {folder}. Stop it, or choose another with --data."
                ) from None
            self.connection = opened.enter_context(database.writing(self.path))
            self._opened = opened.pop_all()
        self.games = StoredGames(self.connection)
        self.settings = StoredSettings(self.connection)
        self.devices = StoredDevices(self.connection)
        self.taps = StoredTaps(self.connection)
        self.spool = Spool(self.connection)
        self.alarms = StoredAlarms(self.connection)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Everything written inside is on the disk afterwards, or none of it is."""
        with explaining(self.path), self.connection:
            yield

    @contextmanager
    def past_games(self) -> Iterator[StoredGames]:
        with database.reading(self.path) as connection:
            yield StoredGames(connection)

    def check(self) -> None:
        database.check(self.path)

    def close(self) -> None:
        self._opened.close()
