"""Real boards that are shown as the game goes on."""

import pytest

from tests.games.railroad.rules.table import (
    CHALLENGE_DICE,
    HIGHWAYS,
    RULE_SETS,
    Table,
    board_of,
    column,
    refused,
    text_of,
)
from trestle.games.railroad.rules import RULES
from trestle.games.railroad.rules.snapshots import due, dues, loose_routes

FIRST = "B1=H.H. B2=H.H. B3=H.H. B4=hrhr"
CURVES = "curved-railway curved-railway curved-railway curved-station"


def real_table(players=1, **options):
    return Table(players, real_boards=True, **options)


def show(table, routes="", *notes, after=None, seat=0):
    after = table.state.round if after is None else after
    table.play("snapshot", seat=seat, after=after, board=text_of(routes, *notes))


def test_a_snapshot_is_scored_at_once_and_holds_nobody_up():
    table = real_table(2)
    table.roll()
    show(table, FIRST)
    assert RULES.scores(table.state) == (2, 0)
    assert [sheet["seen"] for sheet in RULES.describe(table.state)["sheets"]] == [1, None]
    assert table.state.phase == "roll"
    with refused("missed-play"):
        table.play("board", seat=0, real=False)


def test_the_last_rounds_snapshot_hands_the_board_in_and_a_late_one_does_not():
    table = real_table()
    while table.state.wanted:
        table.roll()
    show(table, FIRST, after=6)
    assert table.state.phase == "tally"
    show(table, column("B", "H.H."))
    assert RULES.finished(table.state)
    assert RULES.scores(table.state) == (11,)


def test_snapshots_that_cannot_be():
    table = real_table()
    with refused("not-now"):
        show(table)
    table.roll()
    table.roll()
    show(table, FIRST)
    for after in (0, 1, 3):
        with refused("wrong-round"):
            show(table, FIRST, after=after)
    for routes, notes in (("B1=R.R.", ()), ("", ("ghost: A2",)), ("", ("core: challenge",))):
        with refused("bad-board"):
            show(table, routes, *notes)
    on_a_phone = Table()
    on_a_phone.roll()
    with refused("not-real-board"):
        show(on_a_phone)
    assert RULES.owner({"type": "snapshot", "seat": 1, "after": 1, "board": ""}) == 1


def test_the_dice_of_skipped_rounds_are_all_due_and_a_second_try_starts_where_the_first_did():
    table = real_table()
    table.roll()
    show(table, FIRST)
    table.roll(CURVES)
    table.roll()
    table.correct(0, "t-highway")
    now, late = dues(table.state, 0)
    assert (now.round, len(now.pieces), now.specials) == (3, 8, 2)
    assert [piece.id for piece in late.pieces] == CURVES.split()
    assert now.pieces[4].id == "t-highway"
    show(table, f"{FIRST} G7=HH..")
    (again,) = dues(table.state, 0)
    assert (again.board, again.pieces) == (now.board, now.pieces)
    assert "G7" in again.latest.tiles


def test_routes_keep_the_round_in_which_they_were_first_seen_if_that_is_known():
    table = real_table()
    table.roll()
    show(table, "B1=H.H.")
    table.roll()
    show(table, "B1=H.H. B2=H.H.")
    table.roll()
    table.roll()
    show(table, "B1=H.H. B2=H.H. B3=H.H.")
    assert table.state.sheets[0].board.rounds == {"B1": 1, "B2": 2}


def test_a_player_who_leaves_the_phone_goes_on_from_what_it_had():
    table = Table()
    table.roll()
    table.finish()
    drawn = table.tiles()
    table.roll(CURVES)
    table.play("board", seat=0, real=True)
    (owed,) = dues(table.state, 0)
    assert (owed.board.tiles, [piece.id for piece in owed.pieces]) == (drawn, CURVES.split())


def test_a_snapshot_announces_its_goals_and_a_corrected_one_takes_them_back():
    table = real_table(2, core="challenge", goal_1="I", goal_2="D", goal_3="E")
    table.roll(CHALLENGE_DICE)
    show(table, column("B", "H.H."))
    show(table, column("B", "H.H."), seat=1)
    show(table, "B1=H.H.", seat=1)
    table.roll(CHALLENGE_DICE)
    show(table, column("B", "H.H."), seat=1)
    assert [table.score(seat).goals for seat in (0, 1)] == [4, 2]
    assert table.state.sheets[0].board.activated == {"B5"}


@pytest.mark.parametrize("ruleset", RULE_SETS)
def test_shields_and_attacks_reach_a_board_between_its_snapshots(ruleset):
    table = real_table(expansion="galactic-invaders", ruleset=ruleset)

    def play_round(face):
        for _ in range(1 + (ruleset == "leaflet")):
            table.roll(HIGHWAYS, face)

    play_round("nuke")
    asked = [(mark.round, mark.cells, mark.becomes) for mark in due(table.state, 0, 1).marks]
    assert asked == [(0, 2, "alien"), (1, 1, None)]
    show(table, "B1=H.H. B2=H.H.", "alien: C5", "shielded: B2")
    play_round("alien")
    play_round("attack")
    owed = due(table.state, 0, 3)
    assert owed.board.tiles == {"B1": "H.H."}
    assert owed.latest.marks["C5"].name == "shielded"
    assert [mark.becomes for mark in owed.marks] == [
        "shielded" if ruleset == "leaflet" else "alien"
    ]
    assert owed.erasing


def test_symbols_that_fill_a_cell_are_due_from_the_photo_and_a_shape_from_taps():
    table = real_table(expansion="rainbow")
    table.roll(HIGHWAYS, "clover")
    owed = due(table.state, 0, 1)
    assert (owed.symbols, owed.marks, list(owed.board.marks)) == (("clover",), (), ["D4"])
    table = real_table(expansion="tetromino")
    table.roll(HIGHWAYS, "t")
    assert [(m.cells, m.becomes) for m in due(table.state, 0, 1).marks] == [(4, "reserved")]


def test_routes_are_loose_unless_they_reach_an_exit_by_either_level_or_a_rainbow():
    board = board_of("B1=H.H. B2=hrhr C2=.R.R D5=H.H. F4=H.H. F5=H..H", "rainbow: D4")
    assert loose_routes(board, None) == [{"F4", "F5"}]
