"""What players see and do, a situation at a time."""

import pytest
from playwright.sync_api import expect

from tests.games.railroad.pages import fingers
from tests.games.railroad.pages.railroad_evening import RailroadEvening
from tests.support.browser import assert_accessible, assert_easy_to_tap, assert_fits, settle

NAMES = ["Maximiliana Wolfeschlegelstein", "李明", "W" * 30, "مريم", "<script>", "Bo"]
SCREENS = [(1280, 720), (1920, 1080), (1920, 1200), (3840, 2160)]


def tiles(night, seat=0):
    return dict(night.state.sheets[seat].board.tiles)


def test_tapping_again_turns_through_the_legal_ways_only(evening, browse):
    night = RailroadEvening(evening, ["Ann"], dice=0)
    night.roll(2, 1, 4, 1)  # first a curved highway
    phone = night.phone(browse, 0)
    legal = phone.locator("[data-local-legal]").evaluate_all("all => all.map(c => c.dataset.cell)")
    assert legal == ["B1", "F1", "A4", "G4", "B7", "F7"]
    seen = []
    for _ in range(3):
        fingers.tap(phone, fingers.cell("B1"))
        seen.append(tiles(night)["B1"])
    assert seen == ["HH..", "H..H", "HH.."]
    expect(phone.locator('[data-use="die-0"]')).to_have_attribute("data-status", "used")

    phone.click('[data-use="die-0"]')
    fingers.tap(phone, fingers.cell("F1") + "[data-local-legal]")
    assert list(tiles(night)) == ["F1"]
    phone.get_by_role("button", name="Done").click(force=True)
    expect(phone.locator(".toast")).to_contain_text("Still to use")
    fingers.tap(phone, "text=Take back >> nth=-1")
    assert tiles(night) == {}


def test_taps_faster_than_the_host_all_count(evening, browse):
    night = RailroadEvening(evening, ["Ann"], dice=0)
    night.roll(2, 1, 4, 1)
    phone = night.phone(browse, 0)
    phone.evaluate(
        "cells => cells.forEach((cell) => document.querySelector(cell).click())",
        [fingers.cell(name) for name in ("B1", "B1", "A4")],
    )
    expect(phone.locator('[data-use="die-1"]')).to_have_attribute("data-status", "used")
    assert tiles(night) == {"B1": "H..H", "A4": ".H.H"}


def test_a_route_is_drawn_from_the_keyboard_and_read_aloud(evening, browse):
    night = RailroadEvening(evening, ["Ann"], dice=0)
    phone = night.phone(browse, 0)
    phone.get_by_text("Roll for us").focus()
    with fingers.accepted(phone):
        phone.keyboard.press("Enter")
    expect(phone.locator('[data-use="die-0"]')).to_be_focused()
    night.play(type="correct", slot=0, face=1)
    expect(phone.locator('[data-use="die-0"]')).to_have_accessible_name("Straight highway")
    phone.keyboard.press("Shift+Tab")
    phone.keyboard.press("ArrowRight")
    expect(phone.locator(":focus")).to_have_accessible_description("It fits here.")
    phone.keyboard.press("Enter")
    expect(phone.locator(":focus")).to_have_accessible_name(
        "B1: straight highway, highway north and south, highway exit north"
    )


def test_ordinary_dice_are_typed_in_with_one_tap_each(evening, browse):
    night = RailroadEvening(evening, dice=0)
    phone = night.phone(browse, 0)
    phone.click("text=Type in real dice")
    assert_accessible(phone)
    assert_easy_to_tap(phone)
    for die, face in enumerate(
        ["Railway junction", "Curved highway", "Curved railway", "Overpass"]
    ):
        fingers.tap(phone, f'.entry [aria-label="Die {die + 1}"] [aria-label="{face}"]')
    assert night.state.faces == (6, 2, 5, 1)


def test_dice_show_as_they_land_and_one_left_behind_is_set_with_a_tap(evening, browse):
    night = RailroadEvening(evening)
    tv, phone = night.tv(browse), night.phone(browse, 1)
    night.dice[2].put_down(5)
    night.throw({0: 3, 1: 4, 3: 6})
    expect(tv.locator('.die[data-slot="1"]')).to_have_attribute("data-face", "4")
    evening.advance(2)
    expect(tv.locator(".roll")).to_contain_text("Die 3 was not rolled.")
    fingers.tap(phone, ".roll .faces button >> nth=0")  # the face that it lies on
    assert night.state.faces == (3, 4, 5, 6)

    night.throw({0: 1})
    for page in (tv, phone):
        expect(page.locator(".roll")).to_contain_text("That roll does not count")
    expect(phone.locator(".toast")).to_contain_text("That roll does not count")
    expect(tv.locator('.die[data-slot="0"]')).to_have_attribute("data-face", "3")


def test_one_phone_sends_aliens_and_takes_them_in_from_a_real_board(evening, browse):
    night = RailroadEvening(evening, "ABC", dice=0, real=[2], expansion="galactic-invaders")
    night.draw(2)
    phone = night.phone(browse, 1)
    expect(phone.locator(".whose")).to_have_text("On the board of A")
    assert_accessible(phone)
    fingers.tap(phone, fingers.cell("C3"))
    phone.get_by_role("button", name="Alien, for your board").click()
    expect(phone.locator(".whose")).to_be_hidden()
    fingers.tap(phone, fingers.cell("E5"))
    assert [list(sheet.board.marks) for sheet in night.state.sheets] == [["C3"], ["E5"], []]


def test_a_shape_stays_in_hand_to_be_turned_and_moved(evening, browse):
    night = RailroadEvening(evening, ["Ann"], dice=0, expansion="tetromino")
    night.roll(arcade=1)  # the square
    phone = night.phone(browse, 0)
    reserved = []
    for cell in ("D4", "D4", "A1"):
        fingers.tap(phone, fingers.cell(cell))
        reserved.append(sorted(night.state.sheets[0].board.marks))
    assert reserved == [
        ["D4", "D5", "E4", "E5"],
        ["C4", "C5", "D4", "D5"],
        ["A1", "A2", "B1", "B2"],
    ]


def test_a_player_who_left_is_skipped_and_comes_back(evening, browse):
    night = RailroadEvening(evening, dice=0)
    night.roll()
    night.draw(0)
    ann, bo = night.phone(browse, 0), night.phone(browse, 1)
    ann.get_by_role("button", name="Skip Bo").click()
    expect(ann.locator("#confirm")).to_contain_text("The game goes on without Bo")
    with fingers.accepted(ann):
        ann.get_by_role("button", name="Go ahead").click()
    night.roll()
    fingers.tap(bo, "text=I am back")
    assert (night.state.round, night.state.waiting_for) == (2, (0, 1))


def test_a_part_of_the_score_lights_up(evening, browse):
    night = RailroadEvening(evening, ["Ann"], dice=0)
    night.play_until(3)
    errors = night.state.sheets[0].score.errors
    assert errors
    phone = night.phone(browse, 0)
    crosses = phone.locator('.light[data-part="errors"] > g:visible')
    expect(crosses).to_have_count(0)
    phone.get_by_role("button", name="Errors").click()
    expect(crosses).to_have_count(errors)
    expect(phone.locator(".items:visible .soft")).to_have_count(errors)
    assert_accessible(phone)


def test_a_slip_on_the_pad_is_put_right_after_the_game_has_ended(evening, browse):
    night = RailroadEvening(evening, ["Ann"], dice=0)
    night.play(type="board", seat=0, real=True)
    while night.state.wanted:
        night.roll()
    phone = night.phone(browse, 0)
    fingers.fill_in_pad(phone, {"networks": [12], "counts": {"highway": 9, "errors": 2}})
    fingers.tap(phone, "text=Hand in my score")
    assert (evening.game.finished, evening.game.players[0].score) == (True, 52)
    expect(phone.locator(".pad")).to_have_count(0)
    evening.table.undo(night.phones[0])
    phone.get_by_label("Open ends: more").click()
    fingers.tap(phone, "text=Hand in my score")
    assert evening.game.players[0].score == 51


def test_the_tv_counts_the_final_score_up_part_by_part(evening, browse):
    night = RailroadEvening(evening, dice=0, expansion="pluck-man")
    night.play_until(6)
    night.roll()
    night.draw(0)
    tv = night.tv(browse)
    tv.clock.install(time=0)
    tv.clock.pause_at(3600)
    night.draw(1)
    total = 0
    for part in night.state.sheets[0].score.parts:
        total += part.points
        expect(tv.locator('.part-list [aria-pressed="true"]')).to_have_text(part.label)
        expect(tv.locator('[data-seat="0"] .total')).to_have_text(str(total))
        expect(tv.locator(".winners")).to_be_hidden()
        tv.clock.run_for(3000)
    expect(tv.locator(".winners")).to_be_visible()
    tv.clock.resume()
    assert_accessible(tv)


@pytest.mark.parametrize("players", [1, 2, 4, 6])
def test_the_fullest_stage_fits_every_tv(evening, browse, players):
    names, real = NAMES[:players], [players - 1]
    night = RailroadEvening(evening, names, real=real, expansion="rainbow", core="challenge")
    night.roll(arcade=4)
    night.draw()
    night.throw({0: 1})
    evening.advance(2)
    tv = night.tv(browse, SCREENS[0], dark=players > 2)
    assert_accessible(tv)
    for width, height in SCREENS:
        tv.set_viewport_size({"width": width, "height": height})
        assert_fits(tv)
        assert overlaps(tv) == []


def overlaps(tv):
    """The parts of the stage that are cut off, or lie on one another."""
    settle(tv)
    return tv.evaluate(
        """() => {
            const stage = document.querySelector(".stage").getBoundingClientRect();
            const parts = [...document.querySelectorAll(
                ".stage :is(h2, h3, .die, .earlier, .callout, .asked, .goals, .board, .parts li)"
            )].map((part) => [part.className || part.tagName, part.getBoundingClientRect()]);
            const shared = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
                && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
            const outside = (a) => a.left < stage.left - 1 || a.right > stage.right + 1
                || a.top < stage.top - 1 || a.bottom > stage.bottom + 1;
            return parts.flatMap(([name, box], index) => [
                ...(outside(box) ? [`${name} is cut off`] : []),
                ...parts.slice(index + 1).filter(([, other]) => shared(box, other))
                    .map(([other]) => `${name} on ${other}`),
            ]);
        }"""
    )


def test_the_how_to_play_lights_up_its_example(evening, browse):
    page = browse(f"{evening.serve()}/rules/railroad-ink")
    page.get_by_role("button", name="Networks: 12").click()
    expect(page.locator(".example .light text:visible")).to_have_text(["+8", "+4"])
    assert_accessible(page)
    assert_fits(page)
