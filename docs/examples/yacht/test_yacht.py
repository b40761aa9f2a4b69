import pytest
from trestle_yacht import GAME
from trestle_yacht.scoring import BOXES, points

from trestle.sdk import IllegalMove, MemoryTable


def test_dice_that_are_left_lying_keep_their_faces():
    table = MemoryTable(GAME, players=2)
    table.throw({0: 6, 1: 6, 2: 6, 3: 1, 4: 2})
    table.throw({3: 6, 4: 3})
    table.throw({4: 6})
    table.play({"type": "score", "seat": 0, "box": "yacht"})
    assert [player.score for player in table.view.players] == [50, 0]
    assert table.view.status == "Round 1 of 12: Red to play"


def test_a_fourth_roll_does_not_count():
    table = MemoryTable(GAME, players=1)
    for face in (1, 2, 3, 4):
        table.throw(dict.fromkeys(range(5), face))
    assert table.state.faces == (3, 3, 3, 3, 3)
    assert "choose a box first" in GAME.pages.tv(table.view)["dice"]


@pytest.mark.parametrize(
    ("seat", "box", "code"),
    [(1, "twos", "out-of-turn"), (0, "ones", "box-not-open"), (0, 7, "malformed")],
)
def test_refusals(seat, box, code):
    table = MemoryTable(GAME, players=1)
    table.command({"type": "roll"})
    table.play({"type": "score", "seat": 0, "box": "ones"})
    table.command({"type": "roll"})
    with pytest.raises(IllegalMove) as refused:
        table.play({"type": "score", "seat": seat, "box": box})
    assert refused.value.code == code


@pytest.mark.parametrize(
    ("faces", "worth"),
    [
        ((2, 2, 5, 5, 5), {"twos": 4, "fives": 15, "full-house": 19, "choice": 19}),
        ((4, 4, 4, 4, 1), {"ones": 1, "fours": 16, "four-of-a-kind": 16, "choice": 17}),
        ((3, 3, 3, 3, 3), {"threes": 15, "four-of-a-kind": 12, "choice": 15, "yacht": 50}),
    ],
)
def test_what_each_box_is_worth(faces, worth):
    assert {box: points(box, faces) for box in BOXES if points(box, faces)} == worth


def test_the_straights():
    little, big = (5, 1, 2, 3, 4), (2, 3, 4, 5, 6)
    assert [points("little-straight", faces) for faces in (little, big)] == [30, 0]
    assert [points("big-straight", faces) for faces in (little, big)] == [0, 30]


def test_the_turn_goes_round_until_every_box_is_filled():
    table = MemoryTable(GAME, players=2)
    for box in BOXES:
        for seat in (0, 1):
            assert GAME.rules.whose_turn(table.state) == seat
            table.command({"type": "roll"})
            table.play({"type": "score", "seat": seat, "box": box})
    assert GAME.rules.whose_turn(table.state) is None
