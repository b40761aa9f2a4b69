import sqlite3
import stat
from contextlib import closing

import pytest
from click.testing import CliRunner

from trestle.cli.backup import backup
from trestle.store import database
from trestle.store.database import StoreError
from trestle.store.games import Entry, StoredGame, StoredPlayer
from trestle.store.schema import MIGRATIONS
from trestle.store.secrets import secret
from trestle.store.store import Store


def keep_game(store, game_id, entries=3):
    store.games.add(StoredGame(game_id, "any", {}, "Table 1", 1.0, (StoredPlayer("Ann"),)))
    for seq in range(entries):
        store.games.append(game_id, seq, Entry(2.0, "move", {"filler": "x" * 200}))


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "a folder? #1"
    with closing(Store(folder)) as store, store.transaction():
        keep_game(store, "first", entries=500)
    return folder


def test_a_second_host_is_refused_until_the_first_has_gone(folder):
    with closing(Store(folder)), pytest.raises(StoreError, match="Another Trestle is using"):
        Store(folder)
    Store(folder).close()


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"not a database at all" * 100,
        lambda data: data[:100] + bytes(4000) + data[4100:],
        lambda data: data[: len(data) // 2],
    ],
    ids=["emptied", "overwritten", "schema-zeroed", "cut-short"],
)
def test_a_damaged_database_is_reported_and_kept(folder, damage):
    path = folder / "trestle.db"
    path.write_bytes(damaged := damage(path.read_bytes()))
    with pytest.raises(StoreError, match=r"is damaged .* has been kept"):
        Store(folder)
    assert path.read_bytes() == damaged


def test_damage_deep_in_an_old_game_is_found_by_the_check_and_stops_a_backup(folder, tmp_path):
    path = folder / "trestle.db"
    data = path.read_bytes()
    path.write_bytes(data[:-8192] + b"\xff" * 8192)
    with closing(Store(folder)) as store, pytest.raises(StoreError, match="is damaged"):
        store.check()
    with pytest.raises(StoreError, match="is damaged"):
        database.back_up(path, tmp_path / "copy.db")
    assert list(tmp_path.glob("copy*")) == []


def test_a_newer_database_is_refused_by_name(folder):
    with closing(sqlite3.connect(folder / "trestle.db")) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(StoreError, match=r"database version 99.*Upgrade Trestle"):
        Store(folder)


def test_another_programs_database_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "trestle.db")) as connection:
        connection.execute("CREATE TABLE recipes (name)")
    with pytest.raises(StoreError, match="not a Trestle database"):
        Store(tmp_path)


def test_an_upgrade_that_fails_half_way_changes_nothing(folder, monkeypatch):
    step = "ALTER TABLE games ADD COLUMN note TEXT"
    monkeypatch.setattr(database, "MIGRATIONS", (*MIGRATIONS, f"{step}; SELECT nonsense"))
    with pytest.raises(StoreError):
        Store(folder)
    monkeypatch.setattr(database, "MIGRATIONS", (*MIGRATIONS, step))
    with closing(Store(folder)) as store:
        assert store.games.length("first") == 500
        assert store.connection.execute("SELECT note FROM games").fetchall() == [(None,)]


def test_a_backup_during_a_write_holds_only_what_was_committed(folder, tmp_path):
    restored = tmp_path / "restored"
    restored.mkdir()
    with closing(Store(folder)) as store:
        with store.transaction():
            keep_game(store, "second")
        with store.transaction():
            keep_game(store, "half written")
            arguments = [str(restored / "trestle.db"), "--data", str(folder)]
            assert CliRunner().invoke(backup, arguments).exit_code == 0
    with closing(Store(restored)) as store:
        lengths = [store.games.length(each) for each in ("first", "second", "half written")]
    assert lengths == [500, 3, 0]


def test_a_backup_never_overwrites_a_file(folder):
    result = CliRunner().invoke(backup, [str(folder / "trestle.db"), "--data", str(folder)])
    assert (result.exit_code, "exists already" in result.stderr) == (2, True)


def test_secrets_last_and_only_the_owner_can_read_the_folder(folder):
    token = secret(folder, "owner-token")
    assert secret(folder, "owner-token") == token != secret(folder, "broker-password")
    for path in (folder, folder / "owner-token", folder / "trestle.db"):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0
