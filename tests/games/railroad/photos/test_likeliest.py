"""What the rules add to what a cell looks like. No picture is needed."""

import numpy as np

from tests.games.railroad.rules.table import CHALLENGE_DICE, Table, board_of, text_of
from trestle.games.railroad.photos.labels import LABELS, NUMBERS, label_at
from trestle.games.railroad.photos.likeliest import likeliest
from trestle.games.railroad.photos.oddities import against_the_rules
from trestle.games.railroad.rules import CELLS
from trestle.games.railroad.rules.snapshots import dues

FIRST = "B1=H.H. B2=H.H. B3=H.H. B4=hrhr"


def looks(routes, **doubts):
    """Every cell is plain, but for those given as {label: cost}."""
    costs = np.full((len(CELLS), len(LABELS)), 25, np.float32)
    for number, cell in enumerate(CELLS):
        for label, cost in doubts.get(cell, {label_at(board_of(routes), cell): 0}).items():
            costs[number, NUMBERS[label]] = cost
    return costs


def after_a_roll(*dice, **options):
    table = Table(real_boards=True, **options)
    table.roll(*dice)
    return table


def test_a_cell_in_doubt_is_read_as_what_joins_its_neighbours_and_its_exit():
    doubts = {"B1": {"R.R.": 0, "H.H.": 4}, "B3": {"HH..": 0, "H.H.": 2}}
    assert likeliest(looks(FIRST, **doubts), None).board == board_of(FIRST)


def test_a_plain_open_end_stays():
    routes = "B1=H.H. B2=HH.. B3=H.H."
    assert likeliest(looks(routes), None).board == board_of(routes)


def test_the_dice_settle_what_the_photo_cannot():
    costs = looks(FIRST, B4={"HRHR": 0, "hrhr": 4})
    assert likeliest(costs, None).board.tiles["B4"] == "HRHR"
    (due,) = dues(after_a_roll().state, 0)
    assert likeliest(costs, due).board == board_of(FIRST)
    unseen = looks(FIRST, B2=dict.fromkeys(LABELS, 4))
    assert likeliest(unseen, due).board == board_of(FIRST)


def test_a_confirmed_cell_outlasts_a_smear_but_not_a_plain_change():
    table = after_a_roll()
    table.play("snapshot", seat=0, after=1, board=text_of(FIRST))
    table.roll()
    (due,) = dues(table.state, 0)
    second = f"{FIRST} B5=H.H. B6=H.H. B7=H.H. F1=hrhr"
    smeared = likeliest(looks(second, B2={"....": 0, "H.H.": 6}), due).board
    assert (smeared, against_the_rules(smeared, due)) == (board_of(second), (set(), ""))
    changed = likeliest(looks(second, B2={"HHH.": 0}), due).board
    assert against_the_rules(changed, due) == ({"B2"}, "Not as you last confirmed: B2.")


def test_a_players_mistake_is_shown_and_named_and_not_put_right():
    (due,) = dues(after_a_roll().state, 0)
    drawn = "B1=H.H. B2=H.H. B3=HH.. E5=hrhr"
    board = likeliest(looks(drawn), due).board
    assert board == board_of(drawn)
    assert against_the_rules(board, due) == (
        {"B3", "E5"},
        "More than the dice allow: B3. Joined to no exit: E5. "
        "Rolled, but not seen: straight highway.",
    )


def test_one_special_route_a_round_and_a_factorys_copy_are_no_mistake():
    (due,) = dues(after_a_roll().state, 0)
    assert against_the_rules(board_of(f"{FIRST} B5=HHHH"), due)[0] == set()
    assert against_the_rules(board_of(f"{FIRST} B5=HHHH D1=RRRR"), due)[0] == {"B5", "D1"}
    (due,) = dues(after_a_roll(CHALLENGE_DICE, core="challenge").state, 0)
    dice = "B1=hrhr F1=H.H. F2=H... "
    assert against_the_rules(board_of(dice + "A1=.R.R C1=.R.R"), due) == (set(), "")
    assert against_the_rules(board_of(dice + "D1=R.R. C1=.R.R"), due)[0] == {"C1", "D1"}
