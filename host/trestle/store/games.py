"""Games: their players, their append-only logs and their results."""

import json
import sqlite3
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

import msgspec

from trestle.store.database import checksum
from trestle.store.profiles import StoredProfiles, profile_id


class DamagedGame(ValueError):
    """One game cannot be read. The others can."""


@dataclass(frozen=True)
class Entry:
    at_s: float
    kind: str
    body: dict[str, Any]
    origin: str | None = None  # the node's event behind it


@dataclass(frozen=True)
class StoredPlayer:
    name: str
    token_hash: str | None = None
    score: int = 0  # with `won`, a copy of the log's result that lists read without a replay
    won: bool = False
    computer: str | None = None  # its level; None for a person
    hints: int = 0  # taken in this game, which any of them makes an assisted one for this seat
    foreseen: bool = False  # it played on after an undo had shown it the dice to come

    @property
    def claimed(self) -> bool:
        return self.token_hash is not None


@dataclass(frozen=True)
class LostSeat:
    seat: int
    token_hash: str
    name: str
    may_return: bool


@dataclass(frozen=True)
class Rights:
    """Who has a claim on a game, by the hashes of their tokens."""

    starter: str | None = None
    stopper: str | None = None  # None too if the stop is beyond dispute
    lost_seats: tuple[LostSeat, ...] = ()


@dataclass(frozen=True)
class StoredGame:
    id: str
    game: str
    options: Mapping[str, Any]
    table_name: str
    started_s: float
    players: tuple[StoredPlayer, ...]
    ended_s: float | None = None
    stopped: bool = False
    table_id: str | None = None
    rights: Rights = Rights()
    damaged: bool = False  # its options are lost
    code: str | None = None  # of its dice, once it is known
    dice: Literal["coded", "daily"] | None = None  # if it began with that code

    def with_dice(
        self, code: str | None, dice: Literal["coded", "daily"] | None, foreseen: Collection[int]
    ) -> "StoredGame":
        """A code that its players have seen stays, whatever they undo."""
        players = (replace(p, foreseen=seat in foreseen) for seat, p in enumerate(self.players))
        return replace(self, code=code or self.code, dice=dice, players=tuple(players))

    def ended(
        self, at_s: float, stopped: bool, scores: Sequence[int], winners: Sequence[int]
    ) -> "StoredGame":
        players = tuple(
            replace(player, score=scores[seat], won=seat in winners)
            for seat, player in enumerate(self.players)
        )
        return replace(self, players=players, ended_s=at_s, stopped=stopped)


_GAME = (
    "SELECT number, id, game, options, table_name, started_s, ended_s, stopped,"
    " CAST(table_id AS TEXT), rights, code, dice FROM games"
)
_PLAYER = ("name", "token_hash", "score", "won", "computer", "hints", "foreseen")
_NUMBER = "(SELECT number FROM games WHERE id = ?)"


class StoredGames:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection.execute
        self.profiles = StoredProfiles(connection)

    def add(self, game: StoredGame) -> None:
        self._sql(
            "INSERT INTO games (id, game, options, table_name, started_s) VALUES (?, ?, ?, ?, ?)",
            (game.id, game.game, json.dumps(game.options), game.table_name, game.started_s),
        )
        self.update(game)

    def update(self, game: StoredGame) -> None:
        """Store the players and the result."""
        rights = json.dumps(asdict(game.rights))
        self._sql(
            "UPDATE games SET ended_s = ?, stopped = ?, table_id = ?, rights = ?, code = ?,"
            " dice = ? WHERE id = ?",
            (game.ended_s, game.stopped, game.table_id, rights, game.code, game.dice, game.id),
        )
        for seat, player in enumerate(game.players):
            profile = None if player.computer else self.profiles.kept_as(profile_id(player.name))
            self._sql(
                f"INSERT OR REPLACE INTO players (game_number, seat, profile, code,"
                f" {', '.join(_PLAYER)}) VALUES ({_NUMBER}, ?, ?, ?{', ?' * len(_PLAYER)})",
                (
                    game.id,
                    seat,
                    profile,
                    game.code,
                    *(getattr(player, column) for column in _PLAYER),
                ),
            )

    def append(self, game_id: str, seq: int, entry: Entry) -> None:
        body = json.dumps(entry.body, separators=(",", ":"))
        self._sql(
            f"INSERT INTO entries VALUES ({_NUMBER}, ?, ?, ?, ?, ?, ?)",
            (game_id, seq, entry.at_s, entry.kind, body, entry.origin, checksum(entry.kind, body)),
        )

    def delete(self, game_id: str) -> None:
        self._sql("DELETE FROM games WHERE id = ?", (game_id,))

    def get(self, game_id: str) -> StoredGame | None:
        row = self._sql(f"{_GAME} WHERE id = ?", (game_id,)).fetchone()
        return self._game(row) if row else None

    def entries(self, game_id: str) -> list[Entry]:
        rows = self._sql(
            "SELECT at_s, kind, body, origin, crc FROM entries"
            f" WHERE game_number = {_NUMBER} ORDER BY seq",
            (game_id,),
        )
        return [_entry(number, *row) for number, row in enumerate(rows, 1)]

    def length(self, game_id: str) -> int:
        query = f"SELECT count(*) FROM entries WHERE game_number = {_NUMBER}"
        return int(self._sql(query, (game_id,)).fetchone()[0])

    def ended(self, before_id: str | None, limit: int) -> list[StoredGame]:
        """Newest first, starting after the game `before_id`."""
        older = "AND (started_s, number) < (SELECT started_s, number FROM games WHERE id = :id)"
        rows = self._sql(
            f"{_GAME} WHERE ended_s IS NOT NULL {older if before_id else ''}"
            " ORDER BY started_s DESC, number DESC LIMIT :limit",
            {"id": before_id, "limit": limit},
        )
        return [self._game(row) for row in rows.fetchall()]

    def stopped_at(self, table_id: str, token_hash: str) -> StoredGame | None:
        """The newest stopped game of that table in which the token has or had a seat."""
        row = self._sql(
            f"{_GAME} WHERE stopped AND table_id = :table AND (instr(rights, :token) OR EXISTS"
            " (SELECT 1 FROM players WHERE game_number = number AND token_hash = :token))"
            " ORDER BY number DESC LIMIT 1",
            {"table": table_id, "token": token_hash},
        ).fetchone()
        return self._game(row) if row else None

    def _game(self, row: Sequence[Any]) -> StoredGame:
        number, game_id, game, options, table_name, started_s, ended_s, stopped, *rest = row
        table, rights, code, dice = rest
        seats = self._sql(
            f"SELECT {', '.join(_PLAYER)} FROM players WHERE game_number = ? ORDER BY seat",
            (number,),
        )
        players = tuple(
            StoredPlayer(name, token_hash, score, bool(won), computer, hints, bool(foreseen))
            for name, token_hash, score, won, computer, hints, foreseen in seats
        )
        stored = StoredGame(
            game_id, game, {}, table_name, started_s, players, ended_s, bool(stopped), table
        )
        stored = replace(stored, code=code, dice=dice)
        with suppress(msgspec.DecodeError, TypeError):
            chosen = msgspec.json.decode(options, type=dict[str, bool | int | str])
            if options.isascii():  # as it was written
                held = msgspec.json.decode(rights, type=Rights)
                return replace(stored, options=chosen, rights=held)
        return replace(stored, damaged=True)


def standing_moves(entries: Sequence[Entry]) -> dict[int, Entry]:
    """By their number among all moves and strikes, from 1."""
    standing: dict[int, Entry] = {}
    for number, entry in enumerate((e for e in entries if e.kind in ("move", "strike")), 1):
        if entry.kind == "move":
            standing[number] = entry
        elif standing:
            standing.popitem()
    return standing


def _entry(number: int, at_s: float, kind: str, body: str, origin: str, crc: int | None) -> Entry:
    with suppress(ValueError, TypeError):
        if crc in (None, checksum(kind, body)) and isinstance(read := json.loads(body), dict):
            return Entry(at_s, kind, read, origin)
    raise DamagedGame(f"entry {number} of its log is damaged")
