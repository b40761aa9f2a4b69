"""In every phase of both games, the main action needs no scrolling on the smallest phones."""

import pytest

from tests.games.highway.pages.screens import QUESTION
from tests.games.highway.rules.games import Game
from tests.games.railroad.pages.railroad_evening import RailroadEvening
from tests.support.thumbs import assert_in_view_on_small_phones, caught_up
from tests.web.playing import HIGHWAY
from trestle.games.highway.referee.referee import HighwayReferee
from trestle.games.highway.referee.report import Button, HighwayReport, Question
from trestle.games.highway.rules.phrases import OBJECT_NAMES
from trestle.play.access import OWNER

NAMES = ["Maximiliana", "Bartholomew", "Cleo", "Dev"]
DRAWING = ".drawing-board .board, .tool-row.rolled .cube, .toolbox .controls button"
RESULT = ".result .primary"


@pytest.fixture
def see(evening):
    def see(phone, selector):
        caught_up(phone, evening)
        assert_in_view_on_small_phones(phone, selector)

    return see


def test_railroad_ink_on_a_phones_board(evening, browse, see):
    night = RailroadEvening(evening, NAMES, dice=0, expansion="galactic-invaders", core="challenge")
    phone = night.phone(browse, 0)
    see(phone, DRAWING)  # sending aliens
    night.draw()
    see(phone, '[data-key="roll"]')
    night.roll(arcade=6)
    see(phone, f"{DRAWING}, .specials .cube")
    night.play(type="skip", seat=0)
    see(phone, '[data-key="return"] button')
    night.play(type="return", seat=0)
    night.draw(0)
    see(phone, '[data-key="resume"]')
    night.play_until(7)
    see(phone, RESULT)


def test_railroad_ink_on_a_real_board(evening, browse, see):
    night = RailroadEvening(evening, NAMES, real_boards=True, expansion="pluck-man")
    phone = night.phone(browse, 0)
    night.roll()
    see(phone, '.dice .cube, [data-key="roll"]')
    night.throw({0: 1, 1: 1, 2: 1, 3: 1})
    evening.advance(2)
    see(phone, '.roll .faces button, [data-key="roll"]')  # a die was left behind
    while night.state.wanted:
        night.command(type="roll")
    see(phone, ".pad .primary, #pad-network-1")
    phone.get_by_label("Copy my board in").check()
    see(phone, ".drawing-board .board, .copies .cube:first-child, .toolbox .controls button")


def test_tokyo_highway_with_a_map(evening, browse, see):
    seat = evening.start(HIGHWAY, NAMES, variant="missions")[0]
    phone = browse(f"{evening.serve()}/tables/1", token=seat.token)
    building = "#highway-map, #highway-choices .primary"

    def play(*moves):
        for move in moves:
            evening.table.play(OWNER, move)

    see(phone, building)
    play(*Game(4).moves)
    see(phone, ".shapes button")
    play(*({"type": "car-type", "road": road, "car": 0, "car_type": 1} for road in range(4)))
    see(phone, building)  # who begins
    play({"type": "road", "start": 0, "to_mm": [-75, 150], "height": 2})
    see(phone, "#highway-map, #highway-choices button, .toolbar .danger")
    play({"type": "collapse", "pieces": [{"kind": "road", "id": 0}]})
    see(phone, "#highway-map, .halted button")
    evening.table.command(OWNER, {"type": "penalty"})
    see(phone, "#highway-map, .rebuilding button")
    play({"type": "rebuilt"})
    evening.table.stop(OWNER)
    see(phone, ".result [data-undo]")
    evening.table.undo(OWNER)
    play(*({"type": "retire", "player": player} for player in range(4)))
    see(phone, RESULT)


def test_the_longest_questions_of_a_plate(evening, browse, see, monkeypatch):
    """Those that a game on a plate leads to are checked with the other pages of Tokyo Highway."""
    seat = evening.start(HIGHWAY, NAMES)[0]
    for move in Game(4).moves:
        evening.table.play(OWNER, move)
    phone = browse(f"{evening.serve()}/tables/1", token=seat.token)
    objects = [name.capitalize() for name in OBJECT_NAMES.values()]
    rivals = [f"A junction of {n}, on from {{0}}’s thirteenth road" for n in (2, 3)]
    cars = "2 cars (first over {1}’s second road; first under {1}’s third road)"
    for text, answers in [
        ("What was put down here?", [*objects, "None of these"]),
        ("What did {0} build?", ["2 discs high", *rivals]),
        (f"{{0}}’s thirteenth road earns {cars}, but carries 1.", ["Count 1 car", "Leave it"]),
    ]:
        buttons = [Button(answer, {"type": "answer"}) for answer in answers]
        report = HighwayReport(question=Question(text, (0, 0), buttons))
        monkeypatch.setattr(HighwayReferee, "report", lambda *_, report=report: report)
        evening.advance(0.1)
        see(phone, QUESTION)


def test_tokyo_highway_with_no_map(evening, browse, see):
    seat = evening.start(HIGHWAY, NAMES, entry="tally")[0]
    phone = browse(f"{evening.serve()}/tables/1", token=seat.token)
    see(phone, ".start button")
    for move, selector in [
        ({"type": "tally", "start": 1, "height": 2, "cars": 0}, ".turn button"),
        ({"type": "collapse"}, ".halted button"),
        ({"type": "penalty", "player": 2, "payments": []}, ".halted button"),
    ]:
        evening.table.play(OWNER, move)
        see(phone, selector)
