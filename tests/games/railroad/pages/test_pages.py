"""The art and the markup, without a browser."""

from dataclasses import replace
from itertools import count
from random import Random
from xml.etree import ElementTree

import pytest

from tests.games.railroad.pages.railroad_evening import RailroadEvening
from trestle.games.railroad.game import GAME
from trestle.games.railroad.pages.art.dice import face_svg, glyph_art
from trestle.games.railroad.pages.art.picture import board_picture
from trestle.games.railroad.pages.speech import cell_in_words
from trestle.games.railroad.rules import (
    DICE,
    EXPANSIONS,
    PIECES,
    UNCONFIRMED,
    read_board,
    score_board,
)
from trestle.sdk import IllegalMove

pytestmark = pytest.mark.slow

AWKWARD_NAMES = ["<script>alert(1)</script>", '"></svg>', "'{0}&"]
_unseen_ids = (f"unseen-{number}" for number in count())


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter() if element.text]


def test_no_two_faces_or_orientations_look_alike():
    faces = {face for die in DICE.values() for face in die.faces}
    assert len({ElementTree.canonicalize(face_svg(face)) for face in faces}) == len(faces)
    tiles = [tile for piece in PIECES.values() for tile in piece.tiles]
    assert len({glyph_art(tile, None) for tile in tiles}) == len(tiles)


def test_a_picture_of_a_board_gives_its_score_and_keeps_its_title_as_text():
    board = read_board(".... " * 7 + "\n" + ".R.R " * 7 + "\n" + (".... " * 7 + "\n") * 5).board
    shown = texts(board_picture(board, score_board(board), False, "</text>\x00&"))
    assert {"</text> &", "11", "Networks", "+4", "Longest railway", "+7"} <= set(shown)


def test_a_screen_reader_hears_what_a_cell_holds():
    rows = [".... HR.. hrhr .... .... .... ....", *[".... " * 7] * 6, "ghost: B1"]
    board = read_board("\n".join(rows)).board
    assert [cell_in_words(board, cell, True) for cell in ("A1", "B1", "C1")] == [
        "A1: empty, factory",
        "B1: curved station, highway north, railway east, highway exit north, ghost",
        "C1: overpass, highway north and south, railway east and west, village",
    ]


def test_names_stay_text(evening):
    night = RailroadEvening(
        evening, AWKWARD_NAMES, dice=0, real=[2], expansion="galactic-invaders", core="challenge"
    )
    pages = [everything(evening.game)]
    night.draw(0, 2)
    pages.append(everything(evening.game))
    night.draw()
    while night.state.wanted:
        night.command(type="roll")
        night.draw()
    markup = str([*pages, everything(evening.game)])
    assert "&lt;script&gt;" in markup
    assert "&#34;&gt;&lt;/svg&gt;" in markup
    assert "<script" not in markup
    assert set(AWKWARD_NAMES) <= set(texts(GAME.pages.picture(evening.game)))


def everything(game):
    return [GAME.pages.tv(game), *(GAME.pages.phone(game, player.seat) for player in game.players)]


@pytest.mark.parametrize(
    "options",
    [
        {"expansion": "rainbow", "core": "challenge"},
        {"expansion": "galactic-invaders", "ruleset": "leaflet"},
    ],
    ids=lambda options: options["expansion"],
)
def test_remembered_markup_is_never_stale(evening, options):
    night, random = RailroadEvening(evening, "ABC", dice=0, real=[2], **options), Random(5)
    while not evening.game.finished:
        seat = random.randrange(3)
        mishaps = [
            {"type": random.choice(["skip", "return"]), "seat": seat},
            {"type": random.choice(["take-back", "resume", "return"]), "seat": seat},
            {"type": "correct", "slot": random.randrange(5), "face": random.randint(1, 6)},
        ]
        move = night.players[seat].next_move(night.state)
        try:
            if random.random() < 0.15:
                night.play(**random.choice(mishaps))
            elif move:
                night.play(**move)
            else:
                night.command(type="roll")
        except IllegalMove:
            continue
        game = evening.game
        fresh = everything(replace(game, id=next(_unseen_ids)))
        for remembered, regions in zip(everything(game), fresh, strict=True):
            assert [name for name in regions if remembered[name] != regions[name]] == []


def test_a_landing_die_and_a_stroke_redraw_only_their_own_regions(evening):
    def redrawn(change):
        before = everything(evening.game)
        change()
        pages = zip(before, everything(evening.game), strict=True)
        return [{name for name in new if new[name] is not old[name]} for old, new in pages]

    night = RailroadEvening(evening)
    night.play_until(2)
    assert redrawn(lambda: night.throw({0: 3})) == [{"dice"}] * 3
    night.roll()
    tv, _, other_phone = redrawn(lambda: night.play(**night.players[0].next_move(night.state)))
    assert (tv, other_phone) == ({"dice", "sheet-0"}, set())


def test_real_boards_keep_their_dice_on_the_tv_while_the_next_ones_land(evening):
    night = RailroadEvening(evening, real=[0, 1])
    night.play_until(1)
    assert GAME.pages.tv(evening.game)["dice"].count('data-status="locked"') == 4
    night.throw({0: 3})
    dice = GAME.pages.tv(evening.game)["dice"]
    assert 'data-slot="0" data-face="3"' in dice
    assert "Round 1</span>" in dice


def test_the_rules_page_has_every_expansion_and_every_unconfirmed_rule(evening):
    client = evening.app().test_client()
    page = client.get("/rules/railroad-ink").text.replace("&#39;", "'")
    wanted = [kind.summary for kind in EXPANSIONS.values()]
    wanted += [rule for rules in UNCONFIRMED.values() for rule in rules]
    assert [text for text in wanted if text not in page] == []
