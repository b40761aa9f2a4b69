"""The demo's sandbox, through the virtual hardware, the real firmware and the broker."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible, assert_easy_to_tap, assert_fits, live
from tests.support.ears import LISTEN
from tests.support.showroom import Showroom, game_at, hint_at, middle_of
from trestle.hosting.demo import REST_S
from trestle.hosting.demo_table import GONE_S, IDLE_S
from trestle.play.access import OWNER

pytestmark = pytest.mark.slow


@pytest.fixture
def showroom(tmp_path):
    with Showroom().running(tmp_path / "demo") as running:
        yield running


def test_a_newcomer_knocks_a_road_down_and_hears_it_called(showroom, browse):
    plate = showroom.plate
    showroom.dice.table.stop(OWNER)
    showroom.advance_until(lambda: plate.ready)  # with no page to draw each step, which is quicker
    assert not plate.is_over
    assert showroom.room.speed(1) == 1, "the hurry is over once there is a city"
    page = browse(showroom.url, PHONE, has_touch=True, reduced_motion="reduce")
    page.add_init_script(LISTEN)
    page.get_by_role("link", name="Knock a road down").tap()
    page.wait_for_url("**/sandbox/*")
    tv = live(live(page).frames[1])
    showroom.advance_until(lambda: plate.ready)
    expect(page.get_by_text("Or build on the city, or lean on it.")).to_be_visible()
    assert_fits(page)
    assert_easy_to_tap(page)
    assert_accessible(page, except_for=["iframe", ".solids"])

    x, y = middle_of(page.locator(".to-knock").last)
    with page.expect_response("**/api/sandbox/*"):
        page.touchscreen.tap(x + 3, y + 3)
    showroom.advance_until(lambda: game_at(plate).state.collapse, within_s=5)
    expect(page.locator("#subtitle")).to_contain_text("Collapse!")
    assert "Collapse!" in tv.evaluate("ears.settle(0)")
    assert showroom.waited_s < 20
    expect(page.get_by_role("button", name="Pay and rebuild")).to_be_visible()


def test_the_dice_wait_for_a_visitor_until_they_lose_interest(showroom):
    dice = showroom.dice
    showroom.plate.table.stop(OWNER)
    dice.arrive()
    showroom.advance(10)
    assert (game_at(dice).state.rolls, hint_at(dice)[:10]) == (0, "Your roll.")

    assert showroom.touch(dice, "turn") is None
    showroom.advance(5)
    assert (game_at(dice).state.rolls, hint_at(dice)[:8]) == (0, "Nice try")

    assert showroom.touch(dice, "roll", slot=99) == "die-not-wanted"
    assert showroom.touch(dice, "roll", slot="all") == "malformed"
    assert showroom.touch(dice, "roll", game_id="earlier") == "other-game"
    assert showroom.touch(dice, "roll") is None
    showroom.advance_until(lambda: game_at(dice).state.rolls == 1, within_s=5)
    faces = game_at(dice).state.faces
    assert faces == tuple(die.face for die in showroom.room.dice[: len(faces)])

    showroom.advance_until(lambda: hint_at(dice).startswith("Your roll."))
    showroom.real_s += GONE_S
    assert not dice.visited, "the page is closed"
    dice.look()
    assert dice.visited
    showroom.real_s += IDLE_S
    dice.look()
    showroom.advance_until(lambda: game_at(dice).state.rolls == 2, within_s=10)


def test_left_alone_it_goes_through_the_expansions_and_the_missions(showroom):
    tables, played = (showroom.dice, showroom.plate), []
    showroom.advance_until(lambda: game_at(showroom.plate).state.roads)
    for _ in range(6):
        railroad, highway = (game_at(each).options for each in tables)
        played.append((railroad["core"], railroad["expansion"], highway["variant"]))
        for each in tables:
            each.table.stop(OWNER)
        showroom.advance(1)
        assert all(each.is_over for each in tables)
        showroom.real_s += REST_S
        showroom.advance_until(lambda: not any(each.is_over for each in tables), within_s=10)
    assert played == [
        ("base", "pluck-man", "basic"),
        ("base", "tetromino", "missions"),
        ("base", "galactic-invaders", "basic"),
        ("base", "rainbow", "missions"),
        ("challenge", "none", "basic"),
        ("base", "pluck-man", "missions"),
    ]


def test_two_visitors_who_both_start_afresh_get_one_new_game(showroom):
    dice, first = showroom.dice, game_at(showroom.dice).id
    showroom.plate.table.stop(OWNER)
    assert showroom.touch(dice, "afresh") is None
    assert showroom.touch(dice, "roll") == "other-game"
    showroom.advance_until(lambda: game_at(dice).id != first and dice.ready)
    second = game_at(dice).id
    assert showroom.touch(dice, "afresh", game_id=first) is None
    showroom.advance(6)
    assert (game_at(dice).id, dice.is_over) == (second, False)

    dice.table.stop(OWNER)
    assert showroom.touch(dice, "roll") == "game-over"
    dice.table.start(OWNER, "railroad-ink", ["Ann"], {})
    assert showroom.touch(dice, "afresh") == showroom.touch(dice, "roll") == "game-running"
    assert dice.look().taken


def test_only_the_demo_has_a_sandbox(watcher):
    assert watcher.get("/sandbox").status_code == 404
    assert watcher.post("/api/sandbox/1", json={"type": "lean"}).status_code == 404
    policy = watcher.get("/tables/1/tv").headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in policy
