"""Which entities Home Assistant may have been told of, remembered across restarts."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from secrets import token_hex

from trestle.refusals import StorageFailed
from trestle.store.transactions import Transactions

MAX_WITHDRAWN = 1_000
_HOST_ID, _TOPICS = "home_assistant/host_id", "home_assistant/topics"


class EntityRegister:
    """Holds discovery topics, oldest first. Kept in the database, so a backup has them too."""

    def __init__(self, transactions: Transactions) -> None:
        self._transactions = transactions
        self._settings = settings = transactions.store.settings
        with transactions.lock:
            self.host_id = settings.get(_HOST_ID, "") or token_hex(4)
            self._saved = settings.get(_TOPICS, "")
        self._topics = dict.fromkeys(self._saved.split())

    def add(self, topics: Iterable[str]) -> None:
        self._topics |= dict.fromkeys(topics)

    def forget(self, topics: Iterable[str]) -> None:
        for topic in topics:
            self._topics.pop(topic, None)

    def withdrawn(self, live: Collection[str]) -> list[str]:
        gone = [topic for topic in self._topics if topic not in live]
        self.forget(gone[:-MAX_WITHDRAWN])
        return gone[-MAX_WITHDRAWN:]

    def save(self) -> bool:
        """False if the disk is full."""
        if (topics := " ".join(self._topics)) != self._saved:
            with suppress(StorageFailed):
                with self._transactions.begin():
                    self._settings.set(_HOST_ID, self.host_id)
                    self._settings.set(_TOPICS, topics)
                self._saved = topics
        return topics == self._saved
