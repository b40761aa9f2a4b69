"""A game's row and its log. What is added waits in memory until `save`."""

from collections.abc import Sequence

from trestle.refusals import Refusal
from trestle.sdk import Json
from trestle.store.games import Entry, StoredGame, StoredGames

MAX_ENTRIES = 100_000
_BY_PEOPLE = ("start", "move", "strike", "command", "resume")


class GameLog:
    def __init__(self, stored: StoredGame, entries: Sequence[Entry] = ()) -> None:
        self.stored = self._saved = stored
        # These two are on the host's own clock, and the game's `started_s` is a date.
        self.began_s = entries[0].at_s if entries else stored.started_s
        self.active_s = next((e.at_s for e in reversed(entries) if e.kind in _BY_PEOPLE), 0.0)
        self._length = len(entries)
        self._unsaved: list[Entry] = []

    @property
    def is_full(self) -> bool:
        return self._length >= MAX_ENTRIES

    @property
    def has_changed(self) -> bool:
        return bool(self._unsaved) or self.stored != self._saved

    def date(self, at_s: float) -> float:
        return self.stored.started_s + at_s - self.began_s

    def must_have_room(self) -> None:
        if self.is_full:
            raise Refusal("log-full", "This game's log is full. Stop it and start another.")

    def add(self, at_s: float, kind: str, body: Json, origin: str | None = None) -> None:
        if not self._length:
            self.began_s = at_s
        if kind in _BY_PEOPLE:
            self.active_s = at_s
        self._unsaved.append(Entry(at_s, kind, body, origin))
        self._length += 1

    def save(self, games: StoredGames) -> None:
        """If the transaction then fails, this log is of no more use."""
        entries, self._unsaved = self._unsaved, []
        for seq, entry in enumerate(entries, self._length - len(entries)):
            games.append(self.stored.id, seq, entry)
        if self.stored != self._saved:
            games.update(self.stored)
            self._saved = self.stored
