import pytest

from tests.play.playing import ROLL, next_move, play_to_the_end
from trestle.play.access import OWNER, Caller
from trestle.play.live_game import STATES_KEPT
from trestle.refusals import Forbidden, Refusal
from trestle.sdk import IllegalMove

WATCHER = Caller("a passer-by")


def test_a_watcher_may_start_at_an_idle_table_but_do_nothing_to_a_game(evening):
    evening.table.start(WATCHER, "railroad-ink", ["Ann", ""], {})
    table = evening.table
    table.claim(Caller("ann"), 0)
    assert [player.name for player in evening.game.players] == [
        "Ann",
        evening.game.players[1].colour.capitalize(),
    ]
    for attempt in (
        lambda: table.play(WATCHER, ROLL),
        lambda: table.command(WATCHER, {"type": "roll"}),
        lambda: table.undo(WATCHER),
        lambda: table.stop(WATCHER),
        lambda: table.claim(WATCHER, 0),
        lambda: table.claim(Caller(), 1),
        lambda: table.release(WATCHER, 0),
        lambda: table.rename(WATCHER, 1, "Me"),
        lambda: table.play(Caller(), ROLL),
    ):
        with pytest.raises(Forbidden):
            attempt()
    with pytest.raises(Refusal, match="being played"):
        table.start(WATCHER, "tokyo-highway", ["", ""], {})
    assert evening.game.moves == 0


def test_the_owner_can_keep_starting_games_to_themselves(evening):
    evening.venue.let_watchers_start(OWNER, False)
    evening.restart_host()
    with pytest.raises(Forbidden):
        evening.table.start(WATCHER, "railroad-ink", [""], {})
    (ann,) = evening.start("railroad-ink", ["Ann"])
    evening.table.stop(ann)
    evening.table.rematch(ann)
    assert not evening.game.finished


def test_a_seat_cannot_draw_or_undo_for_another_or_touch_another_table(evening):
    ann, bo = evening.start("railroad-ink", ["Ann", "Bo"])
    other = evening.venue.add_table(OWNER, "Window")
    evening.start("railroad-ink", ["Cy"], other.id)
    evening.table.play(ann, ROLL)
    with pytest.raises(Forbidden):
        evening.table.play(ann, next_move(evening, 1))
    evening.table.play(bo, next_move(evening, 1))
    with pytest.raises(Forbidden):
        evening.table.undo(ann)
    with pytest.raises(Forbidden):
        other.play(ann, ROLL)
    assert (evening.game.moves, other.view.game.moves) == (2, 0)


def test_a_player_who_left_is_replaced_and_their_phone_loses_the_seat(evening):
    ann, bo = evening.start("railroad-ink", ["Ann", "Bo"])
    evening.table.release(ann, 1)
    evening.table.claim(WATCHER, 1, "Cy")
    evening.restart_host()
    assert [evening.table.seats_of(each) for each in (ann, bo, WATCHER)] == [{0}, set(), {1}]
    assert evening.game.players[1].name == "Cy"
    assert WATCHER.token.encode() not in b"".join(
        path.read_bytes() for path in evening.folder.iterdir()
    )


def test_a_tap_sent_twice_counts_once_even_across_a_restart(evening):
    ann, bo = evening.start("railroad-ink", ["Ann", "Bo"])
    evening.table.play(ann, ROLL, tap="1")
    evening.table.play(bo, next_move(evening, 1), tap="1")
    evening.table.play(ann, next_move(evening, 0), tap="2")
    evening.table.undo(ann, tap="3")
    evening.restart_host()
    evening.table.undo(ann, tap="3")
    evening.table.play(ann, ROLL, tap="1")
    assert evening.game.moves == 2


def test_a_rematch_keeps_the_seats_and_is_not_started_twice(evening):
    phones = evening.start("railroad-ink", ["Ann", "Bo"], expansion="rainbow")
    evening.table.stop(phones[1])
    evening.table.rematch(phones[0], tap="again")
    second = evening.game.id
    evening.table.rematch(phones[0], tap="again")
    assert (evening.game.id, evening.game.options["expansion"]) == (second, "rainbow")
    assert evening.table.seats_of(phones[1]) == {1}


def test_undo_reopens_a_game_that_ended_or_was_stopped(evening):
    (ann,) = evening.start("railroad-ink", ["Ann"])
    evening.table.stop(ann)
    with pytest.raises(Refusal, match="stopped"):
        evening.table.play(ann, ROLL)
    evening.table.undo(ann)
    play_to_the_end(evening, [ann])
    assert len(evening.history.page()) == 1
    evening.table.undo(ann)
    assert not evening.game.finished
    assert evening.history.page() == []


def test_undo_goes_back_through_every_position_to_the_start(evening):
    (ann,) = evening.start("railroad-ink", ["Ann"])
    positions = []
    while not evening.game.finished:
        positions.append(evening.game.state)
        evening.table.play(ann, next_move(evening, 0) or ROLL)
    assert len(positions) > 2 * STATES_KEPT
    while positions:
        evening.table.undo(ann)
        assert evening.game.state == positions.pop()
    with pytest.raises(Refusal, match="no move to undo"):
        evening.table.undo(ann)


def test_a_watcher_cannot_sit_down_at_a_finished_game_to_reopen_it(evening):
    ann, _ = evening.start("railroad-ink", ["Ann", "Bo"])
    evening.table.release(ann, 1)
    evening.table.stop(ann)
    with pytest.raises(Forbidden):
        evening.table.claim(WATCHER, 1)


@pytest.mark.parametrize(
    ("game", "names", "options", "named"),
    [
        ("chess", [""], {}, "no game 'chess'"),
        ("tokyo-highway", [""], {}, "2 to 4 players"),
        ("railroad-ink", ["x" * 61], {}, "60 characters"),
        ("railroad-ink", ["a\x00b"], {}, "control character"),
        ("railroad-ink", ["\ud800"], {}, "control character"),
        ("railroad-ink", [""], {"expansion": "lava"}, "must be one of"),
        ("railroad-ink", [""], {"speed": 1}, "no option 'speed'"),
    ],
)
def test_a_bad_set_up_is_refused_with_its_cause(evening, game, names, options, named):
    with pytest.raises(Refusal, match=named):
        evening.table.start(OWNER, game, names, options)
    assert evening.game is None


@pytest.mark.parametrize(
    "move", [[], {}, {"type": "roll", "faces": [float("nan")]}, ROLL | {"x": "y" * 20_000}]
)
def test_a_malformed_move_leaves_the_game_untouched(evening, move):
    (ann,) = evening.start("railroad-ink", ["Ann"])
    before = evening.table.view
    with pytest.raises((Refusal, IllegalMove)) as refusal:
        evening.table.play(ann, move)
    assert (refusal.value.code, evening.table.view) == ("malformed", before)
