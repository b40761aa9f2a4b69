"""The example game, with the shared dice tray and no script of its own."""

from playwright.sync_api import expect
from trestle_yacht import GAME

from tests.support.browser import PHONE, TV, assert_accessible, assert_fits
from tests.support.thumbs import Thumb, question


def test_a_turn_from_a_phone_shows_on_the_tv(evening, browse):
    evening.games = [GAME]
    evening.restart_host()
    ann, *_ = evening.start("yacht", ["Ann", "Bo", "Cleo", "Dev", "Eli", "Fay", "Gus"])
    url = evening.serve()
    tv = browse(f"{url}/tables/1/tv", TV)
    phone = browse(f"{url}/tables/1/seats/0", PHONE, token=ann.token)

    phone.get_by_role("button", name="Roll for us").click()
    expect(tv.get_by_text("Rolls left: 2")).to_be_visible()
    first = evening.game.state.faces
    phone.get_by_role("button", name=f"Die 2: {first[1]}").click()
    expect(tv.locator('[data-status="picked"]')).to_have_count(1)
    for page in (tv, phone):
        assert_fits(page)
        assert_accessible(page)
    phone.get_by_role("button", name="Roll for us").click()
    expect(tv.get_by_text("Rolls left: 1")).to_be_visible()
    second = evening.game.state.faces
    assert (second[0], second[2:]) == (first[0], first[2:])

    phone.get_by_role("button", name="Choice").click()
    expect(tv.get_by_role("row", name="Choice")).to_have_text(f"Choice{sum(second)}")
    expect(phone.get_by_role("button", name="Roll for us")).to_have_count(0)


def test_it_gets_the_shells_care_for_taps(evening, browse):
    evening.games = [GAME]
    evening.restart_host()
    ann, _ = evening.start("yacht", ["Ann", "Bo"])
    evening.table.play(ann, {"type": "roll", "seat": 0, "faces": [1, 2, 2, 4, 6]})
    phone = browse(f"{evening.serve()}/tables/1", token=ann.token)
    thumb = Thumb(phone, evening)
    thumb.double_tap("Die 1: 1")
    assert evening.report["needed"] == [0]
    thumb.double_tap("Yacht +0")
    expect(question(phone)).to_have_text("That uses up Yacht for nothing, and you may still roll.")

    evening.table.play(ann, {"type": "roll", "seat": 0, "faces": [6, 6, 6, 6, 2]})
    thumb.tap("Go ahead")
    expect(phone.locator("#toast")).to_contain_text("The game changed just before your tap")
    assert evening.game.state.cards == ({}, {})
