"""Adopted nodes, how far each has been committed, enrolled dice and calibrated rigs."""

import json
import sqlite3
from dataclasses import dataclass


@dataclass(frozen=True)
class StoredBoot:
    boot: str
    first_heard_s: float
    offset_s: float  # the host's clock minus the node's
    events: int = 0  # the last seq of each series
    samples: int = 0
    gap_s: float | None = None  # when the node last turned out to have dropped something


@dataclass(frozen=True)
class StoredDie:
    id: str
    table_id: str
    slot: int
    faces: tuple[int, ...]  # the sticker number on each of the die's own faces


class StoredDevices:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection.execute

    def nodes(self) -> dict[str, str]:
        """Each adopted node's table."""
        return {node: str(table) for node, table in self._sql("SELECT id, table_id FROM nodes")}

    def adopt(self, node_id: str, table_id: str) -> None:
        self._sql(
            "INSERT INTO nodes VALUES (?, ?)"
            " ON CONFLICT (id) DO UPDATE SET table_id = excluded.table_id",
            (node_id, table_id),
        )

    def forget(self, node_id: str) -> None:
        self._sql("DELETE FROM nodes WHERE id = ?", (node_id,))

    def boots(self, node_id: str) -> list[StoredBoot]:
        """Oldest first."""
        rows = self._sql(
            "SELECT boot, first_heard_s, offset_s, events, samples, gap_s FROM boots"
            " WHERE node_id = ? ORDER BY first_heard_s",
            (node_id,),
        )
        return [StoredBoot(*row) for row in rows]

    def save_boot(self, node_id: str, boot: StoredBoot) -> None:
        self._sql(
            "INSERT OR REPLACE INTO boots VALUES"
            " (:node_id, :boot, :first_heard_s, :offset_s, :events, :samples, :gap_s)",
            {"node_id": node_id, **vars(boot)},
        )

    def forget_boot(self, node_id: str, boot: str) -> None:
        self._sql("DELETE FROM boots WHERE node_id = ? AND boot = ?", (node_id, boot))

    def dice(self) -> list[StoredDie]:
        rows = self._sql(
            "SELECT id, table_id, slot, faces FROM dice"
            " WHERE json_valid(faces) ORDER BY table_id, slot"
        )
        return [
            StoredDie(die_id, str(table), slot, tuple(json.loads(faces)))
            for die_id, table, slot, faces in rows
        ]

    def save_die(self, die: StoredDie) -> None:
        """Displaces whichever die had that slot."""
        self._sql(
            "INSERT OR REPLACE INTO dice VALUES (?, ?, ?, ?)",
            (die.id, die.table_id, die.slot, json.dumps(die.faces)),
        )

    def forget_die(self, die_id: str) -> None:
        self._sql("DELETE FROM dice WHERE id = ?", (die_id,))

    def rig(self, table_id: str) -> str | None:
        row = self._sql("SELECT toml FROM rigs WHERE table_id = ?", (table_id,)).fetchone()
        return str(row[0]) if row else None

    def save_rig(self, table_id: str, toml: str | None) -> None:
        self._sql("DELETE FROM rigs WHERE table_id = ?", (table_id,))
        if toml is not None:
            self._sql("INSERT INTO rigs VALUES (?, ?)", (table_id, toml))
