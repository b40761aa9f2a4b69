"""The keys of actions that have been carried out, so that a repeat counts once."""

import sqlite3

TAPS_KEPT = 500_000


class StoredTaps:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection.execute

    def answer(self, key: str) -> str | None:
        """None if the key is new."""
        row = self._sql("SELECT answer FROM taps WHERE key = ?", (key,)).fetchone()
        return str(row[0]) if row else None

    def add(self, key: str, answer: str = "") -> None:
        number = self._sql("INSERT INTO taps VALUES (NULL, ?, ?)", (key, answer)).lastrowid or 0
        self._sql("DELETE FROM taps WHERE number <= ?", (number - TAPS_KEPT,))
