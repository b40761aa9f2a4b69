"""What the TV and a phone show while the plate follows the build."""

import pytest
from playwright.sync_api import expect

from tests.highway.games import random_game
from tests.highway.screens import Screens
from trestle.games.highway import default_options
from trestle.sim.hands import Builder, plan_game
from trestle.tables.access import OWNER

NAMES = ["Aiko", "Ben", "Cleo"]
SHOWN_WITHIN_S = 2.0

WATCH_FOR_FLICKER = """() => {
    window.flickers = [];
    addEventListener("animationstart", (event) => flickers.push(event.animationName));
    const note = (changes) => flickers.push(...changes.map((change) => change.target.nodeName));
    for (const part of document.querySelectorAll(".news, .scores, .status, .story")) {
        new MutationObserver(note).observe(part, {
            subtree: true, childList: true, characterData: true,
        });
    }
}"""
NEXT_FRAME = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


class Sitting(Screens):
    """People at the plate, who build a planned game and touch no phone unless a test does."""

    def __init__(self, evening, browse, seed=3, **options):
        plate = evening.add_plate()
        super().__init__(evening, browse, NAMES, **options)
        self.truth = plan_game(seed, len(NAMES), default_options(), plate.rig).final
        self.people = Builder(plate, seed)
        self.people.time_s = evening.now_s + 1

    def wait_until(self, time_s):
        self.evening.advance(time_s - self.evening.now_s)

    def wait_for_the_people(self, and_s=3):
        self.wait_until(self.people.time_s + and_s)
        self.people.time_s = self.evening.now_s + 0.1


def test_a_road_is_on_the_tv_when_its_stick_is_laid(evening, browse):
    table = Sitting(evening, browse)
    table.people.set_up(table.truth)
    table.wait_for_the_people()
    for road in table.truth.roads[3:7]:
        table.people.build(road)
        table.wait_until(table.people.times[road.id].laid_s + SHOWN_WITHIN_S)
        map_ = table.tv.get_by_role("img", name="The city from above")
        expect(map_).to_have_attribute(
            "aria-label", f"The city from above, with {road.id + 1} roads"
        )
        expect(table.tv.locator(".story .title")).to_contain_text(f"→ {road.to_height}")
        assert table.city.roads[-1].to_mm == pytest.approx(road.to_mm, abs=25)
        table.wait_for_the_people()


def test_nothing_flickers_when_the_referee_plays_its_last_roads_again(evening, browse):
    table = Screens(evening, browse, NAMES, still=False)
    moves = random_game(1, 3, roads=9).moves
    for move in moves:
        evening.table.play(OWNER, move)
    for page in (table.tv, table.phone):
        page.evaluate(NEXT_FRAME)
        page.evaluate(WATCH_FOR_FLICKER)
    before = table.tv.locator(".plan").inner_html()

    with evening.table._changes.step():
        game, now_s = evening.table.game, evening.clock()
        for _ in range(3):
            game.strike(now_s, by_hand=False)
        for move in moves[-3:]:
            x_mm, y_mm = move["to_mm"]
            game.play(move | {"to_mm": [x_mm + 2, y_mm - 2], "slack_mm": 8}, now_s, by_hand=False)

    table.catch_up()
    table.tv.wait_for_function(
        "(was) => document.querySelector('.plan').innerHTML != was", arg=before
    )
    for page in (table.tv, table.phone):
        page.evaluate(NEXT_FRAME)
        assert page.evaluate("flickers") == []
