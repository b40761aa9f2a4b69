"""Players who leave, and players on the dry-erase boards."""

import pytest

from tests.games.railroad.rules.table import (
    CHALLENGE_DICE,
    HIGHWAYS,
    Table,
    column,
    refused,
    text_of,
)
from trestle.games.railroad.rules import RULES


def on_real_boards(table, *seats):
    for seat in seats:
        table.play("board", seat=seat, real=True)
    return table


def after_the_last_roll(players=1, arcade=None, **options):
    table = on_real_boards(Table(players, **options), *range(players))
    while table.state.wanted:
        table.roll(CHALLENGE_DICE if "core" in options else HIGHWAYS, arcade)
    return table


def test_the_table_goes_on_without_a_skipped_player_who_keeps_their_drawing():
    table = Table(2)
    table.roll()
    table.draw("die-0", "B1=H.H.", seat=1)
    table.finish(0)
    table.play("skip", seat=1)
    table.roll()
    assert (table.state.waiting_for, table.tiles(1)) == ((0,), {"B1": "H.H."})
    with refused("skipped"):
        table.draw("die-0", "B2=H.H.", seat=1)
    table.play("return", seat=1)
    table.draw("die-0", "B2=H.H.", seat=1)
    assert table.state.waiting_for == (0, 1)


def test_the_last_player_cannot_be_skipped():
    table = Table(2)
    table.play("skip", seat=0)
    with refused("last-player"):
        table.play("skip", seat=1)


def test_a_skipped_players_neighbour_still_gets_a_cloud():
    table = Table(3, expansion="rainbow")
    table.roll(arcade="cloud")
    table.finish(0, 2)
    table.play("skip", seat=1)
    assert table.state.phase == "draw"
    assert [list(table.marks(seat).values()).count("cloud") for seat in range(3)] == [1, 1, 1]


def test_an_alien_that_was_declined_is_not_sent_when_its_sender_leaves():
    table = Table(3, expansion="galactic-invaders")
    table.finish()
    table.roll(arcade="alien")
    table.done(1)
    table.play("skip", seat=1)
    assert list(table.marks(0).values()) == ["shielded"] * 2


@pytest.mark.parametrize(
    ("move", "owner"),
    [
        ({"type": "roll", "faces": [1, 1, 1, 1]}, None),
        ({"type": "correct", "slot": 0, "face": 1}, None),
        ({"type": "skip", "seat": 1}, None),
        ({"type": "return", "seat": 1}, None),
        ({"type": "draw", "seat": 1, "use": "send", "cells": ["A1"]}, 1),
        ({"type": "board", "seat": 2, "real": True}, 2),
        ({"type": "claim", "seat": 3, "card": "A"}, 3),
        *(
            ({"type": kind, "seat": 0}, 0)
            for kind in ("take-back", "done", "resume", "pad", "copy")
        ),
    ],
)
def test_a_seat_owns_its_drawing_and_anyone_may_do_the_rest(move, owner):
    assert RULES.owner(move) == owner


def test_a_real_board_never_holds_a_round_up():
    table = on_real_boards(Table(2), 1)
    table.roll()
    assert (table.state.waiting_for, table.view(1).status) == ((0,), "real")
    with refused("real-board"):
        table.draw("die-0", "B1=H.H.", seat=1)
    with refused("real-board"):
        table.done(1)


def test_with_only_real_boards_the_dice_stay_up_until_the_next_roll():
    table = on_real_boards(Table(2, expansion="rainbow"), 0, 1)
    table.roll(arcade="cloud")
    assert (table.state.phase, table.state.round, table.state.faces) == ("roll", 1, (1, 1, 1, 1, 4))
    assert "cloud in an empty cell of {1}'s real board" in table.view(0).prompt


def test_a_table_can_start_on_real_boards_and_play_through_with_no_tap():
    table = Table(3, real_boards=True, expansion="galactic-invaders", ruleset="leaflet")
    for _ in range(14):
        table.roll(arcade="alien")
    assert (table.state.phase, table.state.waiting_for) == ("tally", (0, 1, 2))


def test_one_of_them_can_take_to_a_phone_before_the_first_roll():
    table = Table(3, real_boards=True, expansion="galactic-invaders")
    table.play("board", seat=1, real=False)
    assert (table.state.waiting_for, table.action("receive", 1).status) == ((1,), "open")


def test_a_player_can_go_back_to_the_phone_until_they_have_missed_something():
    table = Table(2)
    table.roll()
    table.draw("die-0", "B1=H.H.")
    on_real_boards(table, 0).play("board", seat=0, real=False)
    assert (table.tiles(), table.state.waiting_for) == ({"B1": "H.H."}, (0, 1))
    on_real_boards(table, 0).finish()
    table.roll()
    assert not table.view().may_switch
    with refused("missed-play"):
        table.play("board", seat=0, real=False)


def test_marks_pass_between_phones_and_real_boards():
    table = on_real_boards(Table(3, expansion="rainbow"), 2)
    table.roll(arcade="cloud")
    # Seat 0 sends to the real board by hand. Seat 1 sends, and taps in what seat 2 points at.
    assert [[(a.use, a.on) for a in table.view(seat).actions] for seat in range(3)] == [
        [],
        [("send", 0), ("receive", 1)],
        [],
    ]
    assert "{2}'s real board" in table.view(0).prompt
    assert "Tap the cell that {2} points at" in table.view(1).prompt
    table.mark("C4", "receive", seat=1)
    table.mark("D3", "send", seat=1)
    table.play("take-back", seat=1)
    assert ("C4" in table.marks(1), "D3" in table.marks(0)) == (True, False)
    with refused("unfinished"):
        table.done(1)


def test_a_cloud_still_arrives_if_its_sender_puts_the_phone_down():
    table = Table(3, expansion="rainbow")
    table.roll(arcade="cloud")
    table.finish(0, 2)
    on_real_boards(table, 1)
    assert (table.state.phase, table.action("receive").status) == ("send", "open")


def test_the_game_waits_for_every_pad_which_does_the_sums():
    table = after_the_last_roll(2, "ghost", expansion="pluck-man")
    assert (table.state.phase, table.view().status) == ("tally", "scoring")
    counts = {"highway": 8, "railway": 5, "centre": 6, "errors": 5, "pluck-men": 1}
    table.play("pad", seat=0, networks=[7, 3], counts={**counts, "ghosts-unfed": 2})
    assert [part.points for part in table.score().parts] == [32, 8, 5, 6, -5, -1]
    assert (RULES.scores(table.state), table.state.waiting_for) == ((45, 0), (1,))
    table.play("pad", seat=0, networks=[12], counts=counts)
    table.play("skip", seat=1)
    assert (RULES.scores(table.state), RULES.winners(table.state)) == ((62, 0), (0,))


@pytest.mark.parametrize(
    "pad",
    [
        {"networks": [7, 6]},
        {"counts": {"centre": 10}},
        {"counts": {"errors": -2}},
        {"counts": {"aliens": 1}},
    ],
)
def test_a_pad_that_no_board_could_give_is_refused(pad):
    with refused("bad-count"):
        after_the_last_roll().play("pad", seat=0, **pad)


def test_a_pad_is_for_a_real_board_after_the_last_roll():
    table = on_real_boards(Table(2), 0)
    with refused("not-now"):
        table.play("pad", seat=0)
    with refused("not-real-board"):
        table.play("pad", seat=1)
    with refused("not-real-board"):
        table.play("claim", seat=1, card="A")


def test_only_challenge_has_goal_points_to_hand_in():
    with refused("bad-count"):
        after_the_last_roll().play("copy", seat=0, goals=4)
    table = after_the_last_roll(core="challenge")
    table.play("copy", seat=0, board=text_of("", "core: challenge", "goals: 5"))
    assert [(part.key, part.points) for part in table.score().parts][-1] == ("goals", 5)


def test_a_board_can_be_copied_in_by_tapping_in_any_order():
    table = after_the_last_roll(1, "clover", expansion="rainbow")
    for number in (4, 2, 7, 1, 3, 6, 5):
        table.draw("copy-straight-highway", f"B{number}=H.H.")
    with refused("mismatch"):
        table.draw("copy-straight-railway", "F1=R.R.")
    table.draw("copy-overpass", "F4=hrhr")
    table.mark("F4", "copy-erase")
    table.mark("G1", "copy-cloud")
    table.mark("G1", "copy-erase")
    table.mark("D3", "copy-clover")
    table.state = RULES.apply(table.state, table.view().done)
    assert RULES.finished(table.state)
    assert [part.points for part in table.score().parts] == [4, 7, 0, 2, 0, 2]


def test_a_board_can_be_handed_in_as_text():
    table = after_the_last_roll(1, "o", expansion="tetromino", core="challenge")
    table.play("copy", seat=0, board=text_of(column("B", "H.H."), "reserved: B1 B2"), goals=6)
    assert RULES.scores(table.state) == (4 + 7 + 2 + 6,)


@pytest.mark.parametrize(
    "text", ["a board", text_of("", "ghost: A2"), text_of("", "core: challenge")]
)
def test_text_that_is_not_this_games_board_is_refused(text):
    with refused("bad-board"):
        after_the_last_roll().play("copy", seat=0, board=text)


def test_a_real_board_joins_the_race_for_goals_by_announcing_them():
    table = on_real_boards(Table(2, core="challenge", goal_1="A", goal_2="B", goal_3="C"), 0, 1)
    table.roll(CHALLENGE_DICE)
    table.play("claim", seat=0, card="A")
    table.play("claim", seat=0, card="B")
    table.play("claim", seat=0, card="B", reached=False)
    table.roll(CHALLENGE_DICE)
    for card in "AD":
        with refused("no-such-goal"):
            table.play("claim", seat=0, card=card)
    table.play("claim", seat=1, card="A")
    while table.state.wanted:
        table.roll(CHALLENGE_DICE)
    assert [table.view(seat).pad[-1].value for seat in (0, 1)] == [4, 2]
