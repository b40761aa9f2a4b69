"""Hurried thumbs, slow answers, and work that must not be lost without a word."""

import pytest
from playwright.sync_api import expect

from tests.games.railroad.pages import fingers
from tests.games.railroad.pages.railroad_evening import RailroadEvening
from tests.support.thumbs import Thumb, caught_up, out_of_view, question

STRAIGHTS = (1, 1, 1, 1)  # three highways and an overpass
ALIEN, ATTACK, CLOUD, PLUCK_MAN = 1, 4, 4, 4
AT_ONCE = "(all) => all.forEach((selector) => document.querySelector(selector).click())"


@pytest.fixture
def sit(evening, browse):
    def sit(names=("Ann", "Bo"), **options):
        night = RailroadEvening(evening, names, dice=0, **options)
        night.open = lambda seat=0: night.phone(browse, seat, reduced_motion="reduce")
        return night

    return sit


def last_round_on_a_real_board(sit, **options):
    night = sit(real_boards=True, **options)
    while night.state.wanted:
        night.roll()
    return night


# A second tap lands on nothing


def test_a_double_tap_on_roll_burns_no_round(sit, evening):
    night = sit(real_boards=True)
    night.roll()
    Thumb(night.open(), evening).double_tap("Roll for us")
    assert night.state.round == 2


def test_a_tap_to_turn_a_route_draws_no_pluck_man(sit, evening):
    night = sit(["Ann"], expansion="pluck-man")
    night.roll(2, 2, 2, 3, arcade=PLUCK_MAN)  # three curved highways and a straight station
    night.play(type="draw", seat=0, use="die-3", cells=["A2"], tile=".H.R")
    night.play(type="draw", seat=0, use="die-0", cells=["B2"], tile="H..H")
    night.play(type="draw", seat=0, use="die-1", cells=["F1"], tile="HH..")
    # It lies at an exit without joining it, so Pluck-Man could go there too.
    night.play(type="draw", seat=0, use="die-2", cells=["B1"], tile=".HH.")
    fingers.tap(night.open(), fingers.cell("B1"))
    board = night.state.sheets[0].board
    assert (board.tiles["B1"] != ".HH.", dict(board.marks)) == (True, {})


def test_a_double_tap_draws_pluck_man_and_no_route(sit, evening):
    night = sit(["Ann"], expansion="pluck-man")
    night.roll(*STRAIGHTS, arcade=PLUCK_MAN)
    phone = night.open()
    Thumb(phone, evening).double_tap(phone.locator(fingers.cell("B1")))
    board = night.state.sheets[0].board
    assert (list(board.marks), dict(board.tiles)) == (["B1"], {})


def test_done_waits_for_the_taps_before_it(sit):
    night = sit()
    night.roll(*STRAIGHTS)
    phone = night.open()
    cells = [fingers.cell(name) for name in ("B1", "F1", "B7", "F7")]
    phone.evaluate(AT_ONCE, [*cells, '[data-key="done"]'])
    expect(phone.locator(".prompt")).to_contain_text("Waiting for Bo")
    assert set(night.state.sheets[0].board.tiles) == {"B1", "F1", "B7", "F7"}


def test_take_back_waits_for_the_taps_before_it(sit, evening):
    night = sit()
    night.roll(*STRAIGHTS)
    phone = night.open()
    fingers.tap(phone, fingers.cell("B1"))
    expect(phone.locator('[data-key="take-back"][data-move]')).to_be_visible()
    moves = evening.game.revision
    phone.evaluate(AT_ONCE, [fingers.cell("F1"), fingers.cell("B7"), '[data-key="take-back"]'])
    phone.wait_for_function("() => !document.querySelector('[aria-busy]')")
    assert evening.game.revision == moves + 3
    assert set(night.state.sheets[0].board.tiles) == {"B1", "F1"}


def test_a_draft_of_the_pad_keeps_a_goal_that_is_claimed_later(sit):
    night = last_round_on_a_real_board(sit, core="challenge")
    phone = night.open()
    phone.fill('.pad [name="highway"]', "7")
    fingers.tap(phone, '.goals [aria-pressed="false"] >> nth=0')
    expect(phone.locator('.pad [name="goals"]')).to_have_value("4")
    phone.reload()
    expect(phone.locator('.pad [name="highway"]')).to_have_value("7")
    expect(phone.locator("[data-sum]")).to_have_text("11")


# A prompt goes once it is answered


def test_the_tv_stops_asking_for_a_cloud_that_is_drawn(sit, browse):
    night = sit(expansion="rainbow")
    night.roll(arcade=CLOUD)
    tv = night.tv(browse, (1280, 720))
    expect(tv.locator(".roll")).to_contain_text("must draw a cloud")
    for seat in (0, 1):
        night.play(type="draw", seat=seat, use="send", cells=["D3"])
        night.play(type="done", seat=seat)
    expect(tv.locator(".roll")).not_to_contain_text("must draw a cloud")


def test_rainbow_asks_for_a_cloud_once(sit, evening):
    night = sit(expansion="rainbow")
    night.roll(arcade=CLOUD)
    phone = night.open()
    expect(phone.locator(".prompt")).to_contain_text("must draw a cloud")
    fingers.tap(phone, fingers.cell("D3"))
    expect(phone.locator(".prompt")).to_have_text("Tap Done when you are ready.")


# Nothing is lost without a warning


def test_enter_on_the_pad_goes_to_the_next_count(sit):
    night = last_round_on_a_real_board(sit)
    phone = night.open()
    phone.fill('.pad [name="highway"]', "7")
    phone.keyboard.press("Enter")
    expect(phone.locator('.pad [name="railway"]')).to_be_focused()
    assert not night.state.sheets[0].handed_in


def test_an_empty_copy_or_pad_asks_first(sit):
    night = last_round_on_a_real_board(sit)
    phone = night.open()
    phone.get_by_label("Copy my board in").check()
    phone.click('.toolbox [data-key="done"]')
    expect(question(phone)).to_contain_text("Your copy has no routes")
    phone.get_by_role("button", name="Cancel").click()
    phone.get_by_label("Score pad").check()
    phone.click("text=Hand in my score")
    expect(question(phone)).to_contain_text("Your pad is empty")
    assert not night.state.sheets[0].handed_in


def test_a_skip_that_ends_the_game_says_so_and_anyone_can_undo_the_end(sit, evening):
    night = sit()
    night.play_until(6)
    night.roll()
    night.draw(0)
    ann = night.open()
    ann.get_by_role("button", name="Skip Bo").click()
    expect(question(ann)).to_contain_text("Without Bo the game ends now")
    ann.get_by_role("button", name="Cancel").click()
    night.draw(1)
    caught_up(ann, evening)
    ann.get_by_role("button", name="Undo").click()
    expect(question(ann)).to_have_text("Take back “Bo is done”?")
    fingers.tap(ann, "#confirm-yes")
    assert not evening.game.finished


def test_fixing_a_die_names_the_routes_that_it_would_rub_out(sit):
    night = sit()
    night.roll(2, 1, 1, 1)
    night.play(type="draw", seat=1, use="die-0", cells=["B1"], tile="HH..")
    night.play(type="draw", seat=1, use="die-1", cells=["C1"], tile=".H.H")
    phone = night.open()
    phone.click("text=Fix a die")
    phone.click('dialog [aria-label="Die 1"] [aria-label="Straight railway"]')
    expect(question(phone)).to_have_text("That rubs out 2 routes on Bo’s board.")
    assert len(night.state.sheets[1].board.tiles) == 2


def test_done_asks_before_an_alien_is_wasted(sit):
    night = sit(expansion="galactic-invaders")
    night.draw()
    night.roll(arcade=ALIEN)
    phone = night.open()
    phone.click('[data-key="done"]')
    expect(question(phone)).to_have_text("The Alien is not drawn, and will be lost.")
    assert 0 in night.state.drawing


# What matters is in view


def test_the_attack_face_is_shown_among_the_dice(sit):
    night = sit(expansion="galactic-invaders")
    night.draw()
    night.roll(arcade=ATTACK)
    phone = night.open()
    assert out_of_view(phone, '.toolbox [aria-label="Arcade die: Attack"]') == []


def test_a_sheet_for_fixing_a_die_closes_with_its_roll(sit):
    night = sit(real_boards=True)
    night.roll()
    phone = night.open()
    phone.click("text=Fix a die")
    night.roll()
    expect(phone.locator("#fix-die")).to_be_hidden()
