from contextlib import contextmanager

import pytest

from tests.play.playing import ROLL, next_move, rolls, throw
from trestle.games.railroad.referee import RailroadReferee
from trestle.play.access import OWNER
from trestle.refusals import Refusal, StorageFailed


@contextmanager
def unwritable(evening):
    evening.store.connection.execute("PRAGMA query_only = ON")
    yield
    evening.store.connection.execute("PRAGMA query_only = OFF")


def test_a_move_that_cannot_be_saved_does_not_happen_and_can_be_sent_again(evening):
    (ann,) = evening.start("railroad-ink", ["Ann"])
    evening.table.play(ann, ROLL)
    move = next_move(evening, 0)
    with unwritable(evening):
        with pytest.raises(StorageFailed):
            evening.table.play(ann, move, tap="1")
        evening.advance(1)
        assert (evening.game.moves, evening.notices) == (1, ["storage"])
    evening.table.play(ann, move, tap="1")
    evening.advance(1)
    assert (evening.game.moves, evening.notices) == (2, [])


def test_dice_rolled_while_nothing_can_be_saved_wait_on_the_node(evening):
    dice = evening.add_dice()
    evening.start("railroad-ink", ["Ann"])
    with unwritable(evening):
        throw(evening, dice, [3, 5, 2, 6])
        evening.advance(8)
        assert evening.game.moves == 0
    evening.advance(10)
    assert rolls(evening) == [[3, 5, 2, 6]]


def test_a_broken_referee_is_logged_once_and_the_game_goes_on_by_hand(evening, monkeypatch):
    (ann,) = evening.start("railroad-ink", ["Ann"])
    for method in ("tick", "played", "report"):
        monkeypatch.setattr(RailroadReferee, method, lambda *_: 1 / 0)
    evening.advance(1)
    evening.table.play(ann, ROLL)
    assert (evening.game.moves, len(evening.errors)) == (1, 1)
    evening.errors.clear()


def test_a_game_that_cannot_be_replayed_is_kept_and_frees_its_table(evening):
    (ann,) = evening.start("railroad-ink", ["Ann"])
    evening.table.play(ann, ROLL)
    game_id = evening.game.id
    with evening.store.transaction():
        evening.store.connection.execute("UPDATE entries SET body = '{' WHERE kind = 'move'")
    evening.restart_host()
    assert evening.notices == ["game-unreadable"]
    evening.start("railroad-ink", ["Ann"])
    assert (evening.notices, evening.store.games.length(game_id)) == ([], 2)


def test_a_removed_table_frees_its_hardware_and_keeps_its_games(evening):
    window = evening.venue.add_table(OWNER, "")
    evening.add_dice(window.id)
    evening.start("railroad-ink", ["Ann"], window.id)
    with pytest.raises(Refusal, match="Stop it first"):
        evening.venue.remove_table(OWNER, window.id)
    window.stop(OWNER)
    evening.venue.remove_table(OWNER, window.id)
    evening.advance(2)
    assert [node.table_id for node in evening.venue.devices.nodes()] == [None]
    assert [game.table_name for game in evening.history.page()] == ["Table 2"]
    assert evening.venue.add_table(OWNER, "").id == "3"
