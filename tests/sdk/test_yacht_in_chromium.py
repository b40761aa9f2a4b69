"""The example game, with the shared dice tray and no script of its own."""

from playwright.sync_api import expect
from trestle_yacht import GAME

from tests.support.browser import PHONE, TV, assert_accessible, assert_fits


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
