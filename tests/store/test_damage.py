"""One wrong byte anywhere in what a game stored is reported and kept, and the rest plays on."""

import pytest
from click.testing import CliRunner

from tests.play.playing import ROLL
from trestle.cli.main import main
from trestle.play.access import OWNER
from trestle.store.database import StoreError

DAMAGE = {
    "options": (b'"loops": "trail"', b'"loops"; "trail"'),
    "not UTF-8": (b'"loops": "trail"', b'"loops": "tr\xffil"'),
    "a move": (b'"faces":[6,5,4,3]', b'"faces":{6,5,4,3]'),
    "a move that is still legal": (b'"faces":[6,5,4,3]', b'"faces":[6,5,4,2]'),
    "a key": (b'[6,5,4,3]},"by_hand"', b'[6,5,4,3]},"by_hanx"'),
}


def damage(evening, good, bad):
    evening.stop_host()
    path = evening.folder / "trestle.db"
    assert good in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(good, bad))
    evening.start_host()
    client = evening.app().test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {evening.venue.owner_token}"
    return client


@pytest.fixture
def game_id(evening):
    evening.start("railroad-ink", ["Ann"], loops="trail")
    evening.table.play(OWNER, ROLL | {"faces": [6, 5, 4, 3]})
    return evening.game.id


@pytest.mark.parametrize("what", DAMAGE)
def test_a_past_game_is_listed_named_and_can_be_deleted(evening, game_id, what):
    evening.table.stop(OWNER)
    evening.start("railroad-ink", ["Bo"])
    owner = damage(evening, *DAMAGE[what])
    with pytest.raises(StoreError, match=game_id):
        evening.store.check()
    assert "Ann" in owner.get("/history").text
    assert "are damaged" in owner.get(f"/history/{game_id}").text
    assert owner.get(f"/api/v1/history/{game_id}/export").json["code"] == "damaged"
    evening.table.play(OWNER, ROLL)
    assert owner.delete(f"/api/v1/history/{game_id}").status_code == 204
    evening.store.check()


@pytest.mark.parametrize("what", DAMAGE)
def test_a_game_in_play_is_named_and_kept_and_its_table_is_free(evening, game_id, what):
    damage(evening, *DAMAGE[what])
    assert evening.notices == ["game-unreadable"]
    evening.start("railroad-ink", ["Bo"])
    assert [each.id for each in evening.history.page()] == [game_id]
    assert evening.store.games.length(game_id) == 2


def test_a_damaged_die_or_setting_is_named_and_the_host_starts(evening):
    evening.add_dice(count=1)
    evening.venue.let_watchers_start(OWNER, False)
    for good, bad, what in (
        (b"watchers_may_startfalse", b"watchers_may_startfxlse", "the setting watchers_may_start"),
        (b"[1, 2, 3, 4, 5, 6]", b"[1, 2; 3, 4, 5, 6]", "the die pixels-"),
    ):
        assert damage(evening, good, bad).get("/devices").status_code == 200
        with pytest.raises(StoreError, match=what):
            evening.store.check()


def test_a_backup_is_still_made_and_says_that_it_holds_damage(evening, game_id, tmp_path):
    damage(evening, *DAMAGE["options"])
    result = CliRunner().invoke(main, ["backup", str(tmp_path / "b.db"), "--data", evening.folder])
    assert (result.exit_code, game_id in result.stderr, (tmp_path / "b.db").exists()) == (
        1,
        True,
        True,
    )


def test_commits_are_flushed_through_a_macs_drive_cache(evening):
    pragmas = ("fullfsync", "checkpoint_fullfsync")
    assert [evening.store.connection.execute(f"PRAGMA {p}").fetchone()[0] for p in pragmas] == [
        1,
        1,
    ]
