"""What a seat gets back for its photo, and the marks that it is asked for."""

import pytest

from tests.games.railroad.photos.made_up import saved, shot_of
from tests.games.railroad.rules.table import HIGHWAYS, Table, board_of, refused, text_of
from trestle.games.railroad.game import GAME
from trestle.games.railroad.photos.drafts import draft
from trestle.games.railroad.rules.snapshots import dues
from trestle.sdk import Photo

FIRST = "B1=H.H. B2=H.H. B3=H.H. B4=hrhr"
SECOND = f"{FIRST} B5=H.H. B6=H.H. B7=H.H. F1=hrhr"


@pytest.mark.slow
def test_the_answer_can_be_played_as_it_is_and_keeps_the_marks_that_no_route_removed():
    table = Table(real_boards=True, expansion="galactic-invaders")
    table.roll(HIGHWAYS, "attack")
    table.play("snapshot", seat=0, after=1, board=text_of(FIRST, "alien: B6 E4"))
    table.roll(HIGHWAYS, "attack")
    answer = GAME.read_photo(table.state, 0, Photo(saved(shot_of(board_of(SECOND), 0).photo)))
    table.play("snapshot", seat=0, after=answer["after"], board=answer["board"])
    assert (table.tiles(), table.marks()) == (board_of(SECOND).tiles, {"E4": "alien"})
    assert (answer["after"], answer["advice"], len(answer["sureness"])) == (2, "", 49)


def test_a_photo_is_not_even_opened_before_the_first_roll_or_for_a_phones_board():
    with refused("not-now"):
        GAME.read_photo(Table(real_boards=True).state, 0, Photo(b""))
    with refused("not-real-board"):
        GAME.read_photo(Table().state, 0, Photo(b""))


@pytest.mark.parametrize(
    ("expansion", "face", "asked"),
    [
        ("pluck-man", "ghost", ["Round 1, Ghost: tap the exit where you drew it."]),
        ("tetromino", "t", ["Round 1, T shape: tap the 4 cells."]),
        ("rainbow", "cloud", []),
        (
            "galactic-invaders",
            "nuke",
            [
                "At the start, Alien: tap the 2 cells.",
                "Round 1, Nuke: tap the alien that you removed.",
            ],
        ),
    ],
)
def test_marks_that_a_photo_does_not_give_are_asked_for_once(expansion, face, asked):
    table = Table(real_boards=True, expansion=expansion)
    table.roll(HIGHWAYS, face)
    assert [ask["text"] for ask in draft(dues(table.state, 0)[0])["asks"]] == asked
    table.play("snapshot", seat=0, after=1, board=text_of(FIRST))
    assert draft(dues(table.state, 0)[0])["asks"] == []
