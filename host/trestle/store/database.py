"""Opening, upgrading, checking and copying the SQLite file."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from zlib import crc32

from trestle.store.profiles import profile_id
from trestle.store.schema import APPLICATION_ID, MIGRATIONS

FILE_NAME = "trestle.db"
# What SQLite's own check cannot see.
_DAMAGE = {
    "the game": "SELECT id FROM games WHERE NOT (json_valid(options) AND json_valid(rights))"
    " OR options GLOB '*[^ -~]*'",
    "the log of game": "SELECT id FROM games JOIN entries ON number = game_number WHERE NOT"
    " coalesce(crc = checksum(CAST(kind AS BLOB), CAST(body AS BLOB)), json_valid(body))",
    "the die": "SELECT id FROM dice WHERE NOT json_valid(faces)",
    "the setting": "SELECT key FROM settings WHERE NOT json_valid(value)",
}


class StoreError(Exception):
    """The data folder cannot be used. The message says why, and what to do."""


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    """Turn a failure of SQLite or the disk into a StoreError."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise _damaged(path, str(error)) from error
        if isinstance(error, sqlite3.OperationalError):
            raise StoreError(f"Cannot use {path}: {error}. Check the disk's free space.") from error
        raise
    except OSError as error:
        raise StoreError(f"Cannot use {error.filename or path}: {error.strerror}.") from error


def _damaged(path: Path, evidence: str) -> StoreError:
    return StoreError(
        f"{path} is damaged ({evidence}) and has been kept. Move it aside, with any -wal file, "
        "then put a backup in its place or start without one."
    )


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """Create or upgrade the database. The caller serialises use of the connection."""
    if not path.exists():
        _create(path)
    with reading(path):  # refuse a damaged, foreign or newer file before anything can write to it
        pass
    with closing(sqlite3.connect(path, check_same_thread=False)) as connection:
        connection.execute("PRAGMA journal_mode = WAL")
        # A node forgets what we acknowledge, so a commit has to outlive a power cut.
        connection.execute("PRAGMA synchronous = FULL")
        # On macOS, a plain fsync stops at the drive's cache. Other systems ignore these.
        connection.execute("PRAGMA fullfsync = ON")
        connection.execute("PRAGMA checkpoint_fullfsync = ON")
        _prepare(connection)
        _migrate(connection)
        connection.execute("PRAGMA foreign_keys = ON")
        yield connection


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One snapshot on a connection of its own, so that a long read never holds up play."""
    with explaining(path):
        if path.stat().st_size == 0:
            raise _damaged(path, "it is empty")
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as connection:
            _prepare(connection)
            connection.execute("BEGIN")
            if _pragma(connection, "application_id") != APPLICATION_ID:
                raise StoreError(f"{path} is not a Trestle database. Choose another data folder.")
            if (version := _pragma(connection, "user_version")) > len(MIGRATIONS):
                raise StoreError(
                    f"{path} is database version {version}, and this Trestle reads up to version "
                    f"{len(MIGRATIONS)}. Upgrade Trestle."
                )
            yield connection


def check(path: Path) -> None:
    """Read every page, and raise StoreError at the first damage."""
    with reading(path) as connection:
        (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise _damaged(path, verdict.splitlines()[-1])
        if _pragma(connection, "user_version") < len(MIGRATIONS):
            return  # a backup of an older host's file, which has no checksums
        for what, query in _DAMAGE.items():
            if row := connection.execute(f"{query} LIMIT 1").fetchone():
                raise StoreError(
                    f"{path} is damaged ({what} {row[0]} cannot be read) and has been kept. The "
                    "rest still works. Delete what is damaged, or put a backup in its place."
                )


def back_up(path: Path, target: Path) -> None:
    """Copy one consistent moment, even during play. `target` appears only when it is whole."""
    with reading(path) as source, _appearing_whole(target) as copy:
        source.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")  # one file, with no -wal beside it
        if copy.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise _damaged(path, "its copy fails SQLite's check")


@contextmanager
def _appearing_whole(path: Path) -> Iterator[sqlite3.Connection]:
    partial = path.with_name(f"{path.name}.partial")
    with explaining(path):
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        try:
            with closing(sqlite3.connect(partial)) as connection:
                yield connection
            os.replace(partial, path)
        finally:
            partial.unlink(missing_ok=True)


def checksum(kind: object, body: object) -> int:
    return crc32(f"{kind} {body}".encode())


def _prepare(connection: sqlite3.Connection) -> None:
    # A damaged byte then spoils one value, and not each query that meets it.
    connection.text_factory = lambda data: data.decode(errors="replace")
    connection.create_function(
        "checksum", 2, lambda kind, body: crc32(b"%s %s" % (kind, body)), deterministic=True
    )
    connection.create_function(
        "profile_id", 1, lambda name: profile_id(name.decode(errors="replace")), deterministic=True
    )


def _create(path: Path) -> None:
    with _appearing_whole(path) as connection:
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        _prepare(connection)
        _migrate(connection)


def _migrate(connection: sqlite3.Connection) -> None:
    for version in range(_pragma(connection, "user_version"), len(MIGRATIONS)):
        connection.executescript(
            f"BEGIN; {MIGRATIONS[version]}; PRAGMA user_version = {version + 1}; COMMIT;"
        )


def _pragma(connection: sqlite3.Connection, name: str) -> int:
    return int(connection.execute(f"PRAGMA {name}").fetchone()[0])
