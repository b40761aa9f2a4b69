"""Results by player. A profile is the seats that share a name, or whose names the owner merged."""

import sqlite3
import unicodedata
from collections.abc import Iterator
from hashlib import sha256
from typing import Literal, NamedTuple

RecordKind = Literal["group", "solo", "computer", "daily", "coded", "assisted", "repeat"]


def name_key(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()).casefold())


def profile_id(name: str) -> str | None:
    """Of a name that has not been merged into another. It is stored, so it never changes."""
    return sha256(key.encode()).hexdigest()[:16] if (key := name_key(name)) else None


class SeatResult(NamedTuple):
    game_id: str
    game: str
    started_s: float
    ended_s: float
    seat: int
    name: str
    profile: str | None
    token_hash: str | None
    computer: str | None
    kind: RecordKind
    score: int
    won: bool


class Totals(NamedTuple):
    profile: str
    game: str
    kind: RecordKind
    played: int
    won: int
    best: int


class Spelling(NamedTuple):
    profile: str
    name: str
    games: int  # that have ended, and of those
    played: int  # the ones that were not stopped
    last_s: float


_SEATS = "players p JOIN games g ON g.number = p.game_number"
_FINISHED = "g.ended_s IS NOT NULL AND NOT g.stopped"
_AT_THE_TABLE = "EXISTS (SELECT 1 FROM players WHERE game_number = g.number AND {})"
_WON = f"(p.won AND {_AT_THE_TABLE.format('seat = 1')})"
# A game counts once for a player who had several seats in it, by the best of them. The plus
# keeps SQLite from going through all of that player's games.
_BEST_SEAT = "NOT " + _AT_THE_TABLE.format(
    "+profile = p.profile AND (won, score, -seat) > (p.won, p.score, -p.seat)"
)
# Another game on the same dice, which began before this one ended.
_TRIED = (
    "EXISTS (SELECT 1 FROM players q JOIN games h ON h.number = q.game_number"
    " WHERE q.code = p.code AND {} AND h.number != g.number"
    " AND (h.started_s < g.ended_s OR (h.started_s, h.number) < (g.started_s, g.number)))"
)
# People share tablets, so a device stands for a player only where there is no name.
_SAME_DEVICE = "q.token_hash = p.token_hash AND (q.profile IS NULL OR p.profile IS NULL)"
_KIND = f"""CASE
    WHEN p.foreseen OR (g.dice IS NOT NULL
        AND ({_TRIED.format("q.profile = p.profile")} OR {_TRIED.format(_SAME_DEVICE)}))
        THEN 'repeat'
    WHEN p.hints THEN 'assisted'
    WHEN g.dice = 'coded' THEN 'coded'
    WHEN {_AT_THE_TABLE.format("computer IS NOT NULL")} THEN 'computer'
    WHEN g.dice = 'daily' THEN 'daily'
    WHEN {_AT_THE_TABLE.format("seat = 1")} THEN 'group'
    ELSE 'solo' END"""
_RESULTS = (
    "SELECT g.id, g.game, g.started_s, g.ended_s, p.seat, p.name, p.profile, p.token_hash,"
    f" p.computer, {_KIND}, p.score, {_WON} FROM {_SEATS} WHERE {_FINISHED}"
)
_SPELLINGS = (
    f"SELECT profile, name, sum({_BEST_SEAT}), sum(NOT stopped AND {_BEST_SEAT}), max(started_s)"
    f" FROM {_SEATS}"
    " WHERE ended_s IS NOT NULL AND profile {} GROUP BY profile, name"
)


class StoredProfiles:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection.execute

    def kept_as(self, profile: str | None) -> str | None:
        """The profile itself, or the one that it was merged into."""
        row = self._sql("SELECT kept FROM merges WHERE profile = ?", (profile,)).fetchone()
        return row[0] if row else profile

    def spellings(self, profile: str | None = None) -> Iterator[Spelling]:
        """Of one profile, or of all."""
        which, values = ("IS NOT NULL", ()) if profile is None else ("= ?", (profile,))
        return map(Spelling._make, self._sql(_SPELLINGS.format(which), values))

    def totals(self) -> Iterator[Totals]:
        rows = self._sql(
            f"SELECT profile, game, {_KIND} AS kind, count(*), sum({_WON}), max(score)"
            f" FROM {_SEATS} WHERE {_FINISHED} AND profile IS NOT NULL AND {_BEST_SEAT}"
            " GROUP BY profile, game, kind"
        )
        return map(Totals._make, rows)

    def results_of(self, profile: str) -> list[SeatResult]:
        """Oldest first."""
        query = f"{_RESULTS} AND p.profile = ? AND {_BEST_SEAT} ORDER BY g.started_s, g.number"
        return list(map(SeatResult._make, self._sql(query, (profile,))))

    def results_of_daily(self, game: str, code: str) -> list[SeatResult]:
        """Best first, and then in the order in which they ended."""
        query = (
            f"{_RESULTS} AND p.code = ? AND g.game = ? AND g.dice = 'daily'"
            " ORDER BY p.score DESC, g.ended_s, g.number, p.seat"
        )
        return list(map(SeatResult._make, self._sql(query, (code, game))))

    def has_tried(self, token_hash: str, code: str) -> bool:
        query = "SELECT 1 FROM players WHERE code = ? AND token_hash = ?"
        return self._sql(query, (code, token_hash)).fetchone() is not None

    def met(self, profile: str) -> dict[str, int]:
        """In how many games it sat with each other profile."""
        rows = self._sql(
            "SELECT q.profile, count(DISTINCT game_number) FROM players p"
            " JOIN players q USING (game_number)"
            " WHERE p.profile = ? AND +q.profile != p.profile GROUP BY +q.profile",
            (profile,),
        )
        return dict(rows.fetchall())

    def last_name(self, token_hash: str) -> str:
        """Under which that device last played."""
        row = self._sql(
            "SELECT name FROM players WHERE token_hash = ? AND profile IS NOT NULL"
            " ORDER BY game_number DESC LIMIT 1",
            (token_hash,),
        ).fetchone()
        return row[0] if row else ""

    def on_tables(self, profile: str) -> list[tuple[str, str, bool]]:
        """Each of its games that is on a table: its id, the table's name, and if it has ended."""
        return self._sql(
            f"SELECT g.id, t.name, g.ended_s IS NOT NULL FROM {_SEATS}"
            " JOIN tables t ON t.game_id = g.id WHERE p.profile = ?",
            (profile,),
        ).fetchall()

    def merge(self, profile: str, kept: str) -> None:
        self._sql("UPDATE players SET profile = ? WHERE profile = ?", (kept, profile))
        self._sql("UPDATE merges SET kept = ? WHERE kept = ?", (kept, profile))
        self._sql("INSERT INTO merges VALUES (?, ?)", (profile, kept))

    def separate(self, profile: str, kept: str) -> None:
        self._sql("DELETE FROM merges WHERE profile = ?", (profile,))
        self._sql(
            "UPDATE players SET profile = :own"
            " WHERE profile = :kept AND profile_id(CAST(name AS BLOB)) = :own",
            {"own": profile, "kept": kept},
        )

    def remove(self, profile: str) -> None:
        # With no code, the seats leave the daily results, and are no try by their device.
        self._sql(
            "UPDATE players SET name = '', profile = NULL, code = NULL WHERE profile = ?",
            (profile,),
        )
        self._sql("DELETE FROM merges WHERE kept = ?", (profile,))
