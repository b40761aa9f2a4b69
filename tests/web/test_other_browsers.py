"""The main journeys, in Firefox and in WebKit."""

import pytest

from tests.support import other_browsers, programs
from tests.web.playing import HIGHWAY, play_on
from trestle.play.access import OWNER

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore:setting remote_server_addr"),  # within Selenium
]


def required(name):
    return programs.find(name) or pytest.skip(programs.how_to_get(name))


@pytest.fixture(params=["firefox", "webkit"])
def window(request):
    if request.param == "firefox":
        executable = programs.find("firefox-esr") or required("firefox")
        opened = other_browsers.firefox(executable, required("geckodriver"))
    else:
        opened = other_browsers.webkit(required("WebKitWebDriver"), required("Xvfb"))
    with opened as window:
        yield window


def test_an_evening_of_both_games(window, evening):
    window.goto(evening.serve())
    start_draw_and_undo(window, evening)
    finish_and_replay(window, evening)
    join_build_and_collapse(window, evening)
    window.goto(f"{evening.url}/tables/1/tv")
    window.see("Ann", ".scores .name")
    evening.table.rename(OWNER, 0, "Annie")
    window.see("Annie", ".scores .name")


def start_draw_and_undo(window, evening):
    window.tap("New game")
    window.tap(selector="#player-1")
    window.write("Ann")
    window.tap("Start the game")
    window.tap("Roll for us")
    window.see("Round 1", "header")
    evening.table.play(OWNER, {"type": "correct", "slot": 0, "face": 2})
    window.see("Curved highway", '[data-use="die-0"]')
    for tile in ("HH..", "H..H"):
        window.tap(selector='[data-cell="B1"]')
        window.until(lambda tile=tile: evening.game.state.sheets[0].board.tiles.get("B1") == tile)
    window.see("", '[data-undo="4"]')
    window.tap("Undo")
    window.see("Ann changes the curved highway in B1", "#confirm")
    window.tap("Take it back")
    window.see("B1: curved highway, highway north and east", ".cell")


def finish_and_replay(window, evening):
    play_on(evening.table)
    window.tap("Replay")
    window.see(str(evening.game.moves), "#shown-step")
    window.tap("Previous move")
    window.see(str(evening.game.moves - 1), "#shown-step")


def join_build_and_collapse(window, evening):
    evening.table.start(OWNER, HIGHWAY, ["Ann", "Bo"], {})
    window.goto(f"{evening.url}/tables/1")
    window.tap("Sit here: Ann")
    for waiting in ("Bo builds an entrance", "Anyone may begin"):
        window.tap("Build the entrance")
        window.see(waiting, "header")
    window.tap(selector="#highway-map", at=(0.375, 0.25))
    window.tap("Up to 2")
    window.see("Bo to build", "header")
    assert evening.game.state.roads[2].to_mm == pytest.approx((-75, 150), abs=4)
    window.tap("It fell")
    window.tap("Bo", "dialog button")
    window.tap("Choose what fell")
    window.tap("Ann’s second road", "dialog button")
    window.tap("Confirm the penalty")
    window.tap("Rebuilt")
    window.see("The city stands again", ".news")
    assert [supply.grey for supply in evening.game.state.supplies] == [28, 28]
