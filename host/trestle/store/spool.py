"""Each table's latest raw samples, from which a restarted detector picks up the thread."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple


class SpooledBatch(NamedTuple):
    node_id: str
    at_s: float  # on the host's clock
    records: bytes  # as on the wire


class Spool:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def add(self, table_id: str, batches: Iterable[SpooledBatch]) -> None:
        self._connection.executemany(
            "INSERT INTO spool VALUES (?, ?, ?, ?)", ((table_id, *batch) for batch in batches)
        )

    def trim(self, table_id: str, from_s: float, to_s: float) -> None:
        """Keep only this span. Later batches date from before the clock was set back."""
        # No index: the spool is small and trimmed seldom, and an index would double the writes.
        self._connection.execute(
            "DELETE FROM spool WHERE table_id = ? AND at_s NOT BETWEEN ? AND ?",
            (table_id, from_s, to_s),
        )

    def clear(self, table_id: str) -> None:
        self._connection.execute("DELETE FROM spool WHERE table_id = ?", (table_id,))

    def read(self, table_id: str) -> list[SpooledBatch]:
        rows = self._connection.execute(
            "SELECT node_id, at_s, records FROM spool WHERE table_id = ?"
            " AND typeof(records) = 'blob' AND length(records) % 6 = 0 ORDER BY rowid",
            (table_id,),
        )
        return [SpooledBatch(*row) for row in rows]
