"""The alarms that the black box keeps, each with its rig and its samples."""

import sqlite3
from dataclasses import dataclass


@dataclass(frozen=True)
class StoredAlarm:
    table_id: str
    game_id: str | None  # None if no players were asked about it
    kind: str
    at_s: float
    surface: str | None
    outcome: str


_ALARM = "SELECT id, CAST(table_id AS TEXT), game_id, kind, at_s, surface, outcome FROM alarms"


class StoredAlarms:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection.execute

    def of_table(self, table_id: str) -> dict[int, StoredAlarm]:
        """By id, newest first."""
        rows = self._sql(f"{_ALARM} WHERE table_id = ? ORDER BY id DESC", (table_id,))
        return {row[0]: StoredAlarm(*row[1:]) for row in rows}

    def save(self, alarm: StoredAlarm, alarm_id: int | None = None) -> int:
        """Add it, or update the one with that id."""
        added = self._sql(
            "INSERT INTO alarms VALUES (:id, :table_id, :game_id, :kind, :at_s, :surface, :outcome)"
            " ON CONFLICT (id) DO UPDATE SET kind = :kind, at_s = :at_s, outcome = :outcome",
            {"id": alarm_id, **vars(alarm)},
        )
        return alarm_id or added.lastrowid or 0

    def save_samples(self, alarm_id: int, rig_toml: str, samples: bytes) -> None:
        """Does nothing if the alarm has been dropped."""
        self._sql(
            "INSERT OR REPLACE INTO alarm_samples SELECT id, ?, ? FROM alarms WHERE id = ?",
            (rig_toml, samples, alarm_id),
        )

    def samples(self, alarm_id: int) -> tuple[str, bytes]:
        query = "SELECT rig, samples FROM alarm_samples WHERE alarm_id = ?"
        rig_toml, samples = self._sql(query, (alarm_id,)).fetchone()
        return rig_toml, samples

    def trim(self, table_id: str, asked: int, unasked: int, total_bytes: int) -> None:
        """Keep the newest: so many of each sort at this table, and so much over all tables."""
        for test, most in (("IS NOT NULL", asked), ("IS NULL", unasked)):
            self._sql(
                "DELETE FROM alarms WHERE id IN (SELECT id FROM alarms"
                f" WHERE table_id = ? AND game_id {test} ORDER BY id DESC LIMIT -1 OFFSET ?)",
                (table_id, most),
            )
        self._sql(
            # The inner LIMIT makes SQLite take the lengths first, without reading the samples.
            "DELETE FROM alarms WHERE id IN (SELECT alarm_id FROM ("
            " SELECT alarm_id, sum(size) OVER (ORDER BY alarm_id DESC) AS bytes FROM ("
            " SELECT alarm_id, length(samples) + length(rig) AS size FROM alarm_samples LIMIT -1)"
            ") WHERE bytes > ?)",
            (total_bytes,),
        )
