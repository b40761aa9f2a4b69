"""What the TV and a phone show while the plate follows the build."""

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from tests.games.highway.pages.screens import QUESTION, Screens
from tests.games.highway.rules.games import random_game
from tests.support.browser import assert_fits
from tests.support.thumbs import assert_in_view_on_small_phones
from trestle.games.highway.rules import Piece, default_options
from trestle.games.highway.sim import Builder, plan_game
from trestle.play.access import OWNER
from trestle.sensing.rig_file import default_rig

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

    def __init__(self, evening, browse, seed=3, pieces=None, **options):
        """`pieces` are those really used, if the rig does not know them."""
        rig = default_rig()
        plate = evening.add_plate(rig=replace(rig, pieces=pieces or rig.pieces))
        if pieces:
            evening.venue.devices.set_rig("1", rig)
            evening.advance(3)
        super().__init__(evening, browse, NAMES, **options)
        self.truth = plan_game(seed, len(NAMES), default_options(), plate.rig).final
        self.people = Builder(plate, seed)
        self.people.time_s = evening.now_s + 1

    def wait_until(self, time_s):
        self.evening.advance(time_s - self.evening.now_s)

    def wait_for_the_people(self, and_s=3):
        self.wait_until(self.people.time_s + and_s)
        self.people.time_s = self.evening.now_s + 0.1

    def build_roads(self, first, last):
        for road in self.truth.roads[first : last + 1]:
            self.people.build(road)
        self.wait_for_the_people()

    def begin(self, last_road):
        self.people.set_up(self.truth)
        self.build_roads(len(NAMES), last_road)

    def expect_prompt(self, text):
        """It is on both screens, and the smallest phones show it with the map."""
        self.expect_on_tv(text)
        self.catch_up()
        expect(self.phone.locator(".prompt").first).to_contain_text(text)
        assert_in_view_on_small_phones(self.phone, QUESTION)
        self.assert_usable()

    def expect_no_prompt(self, text):
        for page in (self.tv, self.phone):
            expect(page.locator(".prompt").filter(has_text=text)).to_have_count(0)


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


def test_one_tap_says_who_began_and_so_whose_entrance_is_whose(evening, browse):
    table = Sitting(evening, browse)
    table.begin(last_road=4)
    table.expect_prompt("Who began, from this entrance?")
    expect(table.tv.locator(".plan .pin")).to_have_count(1)
    table.send("Cleo")
    table.expect_no_prompt("Who began")
    table.build_roads(5, 5)
    assert [NAMES[road.player] for road in table.city.roads[3:]] == ["Cleo", "Aiko", "Ben"]


def test_a_tap_on_the_map_moves_the_column_of_a_road_that_the_plate_missed(evening, browse):
    table = Sitting(evening, browse)
    table.begin(last_road=5)
    table.send("Aiko")
    table.people.remember(table.truth.roads[6])
    for road in table.truth.roads[7:]:
        table.build_roads(road.id, road.id)
        if tap := (evening.report["question"] or {}).get("tap"):
            break
    table.expect_prompt("If it ends elsewhere, tap the map.")
    asked = table.phone.locator(".prompt h2").first.inner_text()
    x_mm, y_mm = table.city.roads[tap["road"]].to_mm
    table.sending(lambda: table.tap_map((x_mm + 12, y_mm - 12)))
    assert table.city.roads[tap["road"]].to_mm == pytest.approx((x_mm + 12, y_mm - 12), abs=3)
    table.expect_no_prompt(asked)


def test_an_alarm_that_nobody_taps_gives_way_to_a_note_when_play_goes_on(evening, browse):
    table = Sitting(evening, browse)
    table.begin(last_road=5)
    table.send("Aiko")
    fallen = table.people.knock_down([Piece("road", 4), Piece("column", 4)])
    table.wait_for_the_people()
    table.expect_on_tv("Collapse!")
    table.people.rebuild(table.truth, fallen)
    table.build_roads(6, 7)
    table.expect_prompt("Play went on, so the alarm was dropped.")
    assert (table.city.collapse, len(table.city.roads)) == (None, 8)
    table.send("OK")
    table.expect_no_prompt("Play went on")


def test_the_owner_keeps_the_set_that_was_measured_in_play(evening, browse):
    usual = default_rig().pieces
    pieces = replace(usual, stick=replace(usual.stick, mass_g=2.0, length_mm=130))
    table = Sitting(evening, browse, pieces=pieces)
    table.begin(last_road=10)
    owner = browse(table.seat_url, owner=evening.venue.owner_token, has_touch=True)
    offer = owner.locator(".measured-set")
    expect(offer).to_contain_text("These pieces are not as the rig says.")
    assert_fits(owner)
    offer.get_by_role("button", name="Keep this set").tap()
    expect(offer).to_have_count(0)
    kept = evening.venue.devices.rig("1").pieces.stick
    assert (kept.mass_g, kept.length_mm) == pytest.approx((2.0, 130), rel=0.1)

    table.build_roads(11, 13)
    assert [road.to_height for road in table.city.roads] == [
        road.to_height for road in table.truth.roads[:14]
    ]
    assert evening.table.view.measured_set is None


def test_nothing_flickers_when_the_referee_plays_its_last_roads_again(evening, browse):
    table = Screens(evening, browse, NAMES, still=False)
    moves = random_game(1, 3, roads=9).moves
    for move in moves:
        evening.table.play(OWNER, move)
    for page in (table.tv, table.phone):
        page.evaluate(NEXT_FRAME)
        page.evaluate(WATCH_FOR_FLICKER)
    before = table.tv.locator(".plan").inner_html()

    with evening.venue.transactions.begin(), evening.table.changing() as game:
        now_s = evening.clock()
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
