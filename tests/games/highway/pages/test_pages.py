"""What the pages say and redraw, with no browser."""

from dataclasses import replace
from xml.etree import ElementTree

import pytest
from msgspec import structs

from tests.games.highway.rules.games import BLUE, PINK, Game, random_game
from trestle.games.highway.game import GAME
from trestle.games.highway.pages import diorama, plan, trace
from trestle.games.highway.pages.layout import Layout
from trestle.games.highway.referee.report import AlarmTrace
from trestle.games.highway.rules import Piece
from trestle.play.access import OWNER

HOSTILE = ["<script>", '"></svg>', "=1+1", "{1} & '"]


@pytest.fixture
def play(evening):
    def play(*moves):
        for move in moves:
            evening.table.play(OWNER, move)
        return evening.game

    return play


def test_a_collapse_redraws_only_the_alarm(evening, play):
    evening.start("tokyo-highway", ["Aiko", "Ben", "Cleo"])
    before = GAME.pages.tv(play(*random_game(1, 3, roads=20).moves))
    after = GAME.pages.tv(play({"type": "collapse", "at_mm": [0, 0]}))
    changed = {name: html for name, html in after.items() if html is not before[name]}
    assert list(changed) == ["referee", "forewarning"]
    assert len("".join(changed.values())) < 3000


def test_every_step_of_a_game_is_drawn_and_names_stay_text(evening, play):
    evening.start("tokyo-highway", HOSTILE, variant="missions")
    moves = random_game(2, 4, roads=12, variant="missions").moves
    fallen = [{"kind": "column", "id": 5}, {"kind": "car", "id": 1}, {"kind": "object", "id": 0}]
    moves[15:15] = [
        {"type": "award", "player": 1, "points": 1, "label": "<script>"},
        {"type": "collapse", "pieces": fallen},
        {"type": "penalty", "player": 0, "payments": []},
        {"type": "rebuilt"},
    ]
    for move in [*moves, *({"type": "retire", "player": seat} for seat in range(4))]:
        game = play(move)
        html = "".join([*GAME.pages.tv(game).values(), *GAME.pages.phone(game, 0).values()])
        assert "<script" not in html
        assert html.count("<svg") == html.count("</svg>")

    replay = evening.history.replay(game.id)
    assert "Collapse!" in GAME.pages.tv(replay.at(17))["referee"]
    assert "pays nothing" in GAME.pages.tv(replay.at(18))["referee"]
    picture = ElementTree.fromstring(GAME.pages.picture(game))
    assert set(HOSTILE) <= set(picture.itertext())


def test_a_stopped_game_shows_its_city_and_no_controls(evening, play):
    evening.start("tokyo-highway", ["Aiko", "Ben"])
    play(*Game().moves, {"type": "collapse"})
    evening.table.stop(OWNER)
    assert not GAME.pages.tv(evening.game)["referee"]
    assert list(GAME.pages.phone(evening.game, 0)) == ["plan"]


@pytest.mark.parametrize(("height", "upper"), [(2, 3), (0, 2)])
def test_the_upper_road_is_drawn_on_top_in_both_views(height, upper):
    game = Game()
    game.build(BLUE, (75, 0), 2)
    (crossing,) = game.build(PINK, (-40, 40), height).crossings
    layout = Layout(game.city)
    assert [s.piece for s in plan.shapes(layout) if s.shape == "bridge"] == [Piece("road", upper)]

    def covers_crossing(deck):
        x, y = crossing.at_mm
        return abs(deck.place.x - x) + abs(deck.place.y - y) <= deck.size / 2

    decks = [s for s in diorama.slices(layout) if s.shape == "deck" and covers_crossing(s)]
    assert [deck.piece.id for deck in decks] == [5 - upper, upper]


def test_a_signal_is_plotted_from_its_first_level():
    signal = AlarmTrace(start_s=-0.3, period_s=0.1, weight_g=(7, 7, 5, 15, 7), reference_g=())
    plotted = trace.plot(signal)
    assert (plotted.weight, plotted.alarm_x) == ("0,88 100,88 200,110 300,0 400,88", 300)
    assert trace.plot(structs.replace(signal, weight_g=())) is None


def test_remembered_markup_is_never_stale(evening, play):
    def everything(game):
        return GAME.pages.tv(game) | GAME.pages.phone(game, 0)

    evening.start("tokyo-highway", ["Aiko", "Ben", "Cleo"], variant="missions")
    fallen = [{"kind": "column", "id": 4}, {"kind": "object", "id": 0}]
    moves = [
        *random_game(3, 3, roads=14, variant="missions").moves,
        {"type": "correct", "road": 4, "to_mm": [20, 20], "overrule": True},
        {"type": "object", "id": 0, "kind": "tower", "at_mm": [60, -30]},
        {"type": "sizes", "disc_height_mm": 9},
        {"type": "seating", "owners": [1, 2, 0]},
        {"type": "remove", "road": 13},
        {"type": "collapse", "pieces": fallen},
        {"type": "penalty", "player": 0, "payments": []},
        {"type": "rebuilt"},
    ]
    for number, move in enumerate(moves):
        if number == 12:
            evening.table.rename(OWNER, 1, "Benedict")
        game = play(move)
        fresh = everything(replace(game, id=f"{game.id}-{number}"))
        assert [name for name, html in everything(game).items() if html != fresh[name]] == []


def test_a_new_road_leaves_the_slices_of_most_others_as_they_were(evening, play, monkeypatch):
    evening.start("tokyo-highway", ["Aiko", "Ben", "Cleo"])
    *earlier, newest = random_game(1, 3, roads=20).moves
    GAME.pages.tv(play(*earlier))
    drawn, draw = [], diorama.column_slices
    monkeypatch.setattr(diorama, "column_slices", lambda *given: drawn.append(1) or draw(*given))
    GAME.pages.tv(play(newest))
    assert 1 <= len(drawn) < len(evening.game.state.roads) / 2


def test_a_game_that_leaves_its_table_takes_its_drawings_along(evening, play):
    evening.serve()
    evening.start("tokyo-highway", ["Aiko", "Ben"])
    game = play(*random_game(1, 2, roads=5).moves)
    drawn = GAME.pages.tv(game)["diorama"]
    evening.table.stop(OWNER)
    assert GAME.pages.tv(game)["diorama"] is drawn
    evening.table.rematch(OWNER)
    assert GAME.pages.tv(game)["diorama"] is not drawn
