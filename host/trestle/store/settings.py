"""What the owner chose: the venue's tables and its settings."""

import json
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

import msgspec

Value = TypeVar("Value", bool, float, str)


@dataclass(frozen=True)
class StoredTable:
    id: str
    name: str
    game_id: str | None = None


class StoredSettings:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection.execute

    def get(self, key: str, default: Value) -> Value:
        """A damaged value is the default too, and `database.check` reports it."""
        row = self._sql("SELECT value FROM settings WHERE key = ?", (key,)).fetchone()
        with suppress(msgspec.DecodeError, TypeError):
            return msgspec.json.decode(row[0], type=type(default))
        return default

    def set(self, key: str, value: bool | float | str) -> None:
        self._sql("INSERT OR REPLACE INTO settings VALUES (?, ?)", (key, json.dumps(value)))

    def tables(self) -> list[StoredTable]:
        rows = self._sql("SELECT id, name, game_id FROM tables ORDER BY id")
        return [StoredTable(str(number), name, game_id) for number, name, game_id in rows]

    def add_table(self, name: str) -> StoredTable:
        """An id is never used twice, so a printed QR code cannot lead to another table."""
        number = self._sql("INSERT INTO tables (name) VALUES (?)", (name,)).lastrowid
        return StoredTable(str(number), name)

    def update_table(self, table: StoredTable) -> None:
        self._sql(
            "UPDATE tables SET name = ?, game_id = ? WHERE id = ?",
            (table.name, table.game_id, table.id),
        )

    def remove_table(self, table_id: str) -> None:
        """Its nodes, dice and rig go with it. Its games stay."""
        self._sql("DELETE FROM tables WHERE id = ?", (table_id,))
