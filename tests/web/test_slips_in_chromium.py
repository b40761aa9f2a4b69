"""Slips on the pages that all games share."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import TV, live, visit
from tests.support.thumbs import Thumb, caught_up, question
from tests.web.playing import HIGHWAY, LONG_NAMES, RAILROAD, play_on
from trestle.play.access import OWNER, Caller
from trestle.sim.board import VirtualRadio

CUT_OFF = """(selector) => [...document.querySelectorAll(selector)].filter((name) => {
    const [own, room] = [name, name.closest(".tile, body")].map((e) => e.getBoundingClientRect());
    return name.scrollWidth > name.clientWidth + 1 || (room.height && own.bottom > room.bottom);
}).map((name) => name.textContent)"""


@pytest.fixture
def owners(evening, browse):
    return lambda path: browse(f"{evening.serve()}{path}", owner=evening.venue.owner_token)


def phones_at(evening, browse, game=HIGHWAY):
    seats, url = evening.start(game, ["Ann", "Bo"]), evening.serve()
    return (browse(f"{url}/tables/1", token=seat.token) for seat in seats)


def test_undo_names_its_road_and_two_phones_take_back_only_that(evening, browse):
    ann, bo = phones_at(evening, browse)
    play_on(evening.table, 4)
    for phone in (ann, bo):
        caught_up(phone, evening)
        expect(phone.locator(".story")).to_contain_text("Bo’s second road")
        phone.get_by_role("button", name="Undo").click()
    asked = question(ann).text_content()
    for phone in (ann, bo):
        with phone.expect_response("**/undo?*"):
            phone.click("#confirm-yes")
    assert len(evening.game.state.roads) == 3
    assert asked.startswith("Take back “Bo’s second road")
    expect(bo.locator("#toast")).to_contain_text("The game changed just before your tap")
    expect(bo.get_by_role("log")).to_contain_text("Bo’s second road")


def test_undo_says_whose_move_it_is_instead_of_asking(evening, browse):
    ann = next(phones_at(evening, browse, RAILROAD))
    evening.table.play(OWNER, {"type": "roll", "faces": [1, 1, 1, 1]})
    draw = {"type": "draw", "seat": 1, "use": "die-0", "cells": ["B1"], "tile": "H.H."}
    evening.table.play(OWNER, draw)
    caught_up(ann, evening)
    ann.get_by_role("button", name="Undo").click(force=True)
    expect(ann.locator("#toast")).to_contain_text("Bo draws the straight highway in B1")


def test_a_double_tap_does_not_reach_the_next_page(evening, browse):
    page = browse(f"{evening.serve()}/tables/1/new")
    thumb = Thumb(page, evening)
    x, y = thumb.spot("Start the game")
    page.mouse.click(x, y)
    page.wait_for_url("**/seats/0")
    under_the_thumb = "([x, y]) => document.elementFromPoint(x, y).className"
    assert live(page).evaluate(under_the_thumb, [x, y]) == "tap-guard"
    thumb.tap("Roll for us")
    assert evening.game.moves == 1


def test_the_access_switch_shows_only_what_the_host_has(evening, owners):
    page = owners("/settings")
    switch = page.get_by_label("Anyone may start")
    page.route("**/api/v1/settings", lambda route: route.abort(), times=1)
    switch.click()
    expect(page.locator("#toast")).to_contain_text("not answering")
    expect(switch).to_be_checked()
    page.request.put(f"{evening.url}/api/v1/settings", data={"watchers_may_start": False})
    expect(switch).not_to_be_checked()


def test_a_renamed_table_has_its_new_name_on_open_pages(evening, browse):
    ann = next(phones_at(evening, browse))
    joining = browse(f"{evening.url}/tables/1/join")
    evening.venue.rename_table(OWNER, "1", "Window")
    expect(ann.locator("#menu-title")).to_have_text("Window")
    expect(ann).to_have_title("Ann at Window · Trestle")
    expect(joining.locator("main .eyebrow")).to_have_text("Window")


def test_enter_on_the_join_page_overwrites_nobodys_name(evening, browse):
    evening.table.start(OWNER, RAILROAD, ["Ann", "Bo", "Cy"], {})
    page = browse(f"{evening.serve()}/tables/1")
    page.get_by_label("Your name").fill("Dev")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("beside your seat")
    page.get_by_role("button", name="Sit here: Ann").click()
    expect(question(page)).to_have_text("This is Ann’s seat. Play as Dev instead?")
    page.get_by_role("button", name="Cancel").click()
    page.get_by_label("Your name").fill("bo")
    page.keyboard.press("Enter")
    page.wait_for_url("**/seats/1")
    assert [player.name for player in evening.game.players] == ["Ann", "Bo", "Cy"]


def test_the_new_game_form_outlives_enter_and_the_rules(evening, browse):
    page = browse(f"{evening.serve()}/tables/1/new?game={HIGHWAY}")
    page.get_by_role("radio", name="3").check()
    page.get_by_label("Name of player 1").fill("Ann")
    page.locator('[name="options.variant"]').select_option("missions")
    page.locator("form").get_by_role("link", name="Rules").click()
    page.get_by_role("link", name="Back to the table").click()
    expect(page.get_by_label("Name of player 1")).to_have_value("Ann")
    expect(page.get_by_label("Name of player 3")).to_be_visible()
    expect(page.locator('[name="options.variant"]')).to_have_value("missions")
    page.get_by_label("Name of player 1").press("Enter")
    expect(page.get_by_label("Name of player 2")).to_be_focused()
    assert evening.game is None


def test_removing_a_table_names_the_hardware_that_goes_with_it(evening, owners):
    evening.add_dice(count=2)
    evening.add_plate()
    page = owners("/settings")
    page.get_by_role("button", name="Remove Table 1").click()
    expect(question(page)).to_contain_text(
        "Trestle forgets its calibrated rig, its 2 enrolled dice and its 2 nodes."
    )


def test_a_die_is_enrolled_in_a_free_slot_and_evicts_none_unasked(evening, owners):
    radio = VirtualRadio(seed=1)
    [first] = evening.add_dice(radio=radio, count=1)
    stranger = radio.add_pixels()
    evening.advance_until(lambda: len(evening.venue.devices.dice()) == 2)
    page = owners("/devices/tables/1")
    page.get_by_text("Dice in range").click()
    slot = page.get_by_label(f"Slot for {stranger.id}")
    expect(slot).to_have_value("1")
    slot.select_option("0")
    page.get_by_role("button", name="Enrol", exact=True).click()
    expect(question(page)).to_contain_text(f"Die 1 is {first.id}. Forget it")


def test_the_records_stay_true(evening, browse):
    for names in (["ann"], ["Ann"]):
        [seat] = evening.start(RAILROAD, names)
        play_on(evening.table)
    page = browse(f"{evening.serve()}/tables/1", token=seat.token)
    page.get_by_role("button", name="Menu").click()
    expect(page.get_by_label("Your name")).to_have_count(0)
    visit(page, f"{evening.url}/history/records")
    [row] = page.locator("tbody tr").all()
    name, played, _ = (cell.strip() for cell in row.locator("th, td").all_text_contents())
    assert (name.lower(), played) == ("ann", "2")
    expect(page.locator("thead th")).to_have_text(["Player", "Played", "Best"])  # nobody has won


def test_a_stopped_game_leads_back_to_its_seats(evening, browse):
    ann, bo = evening.start(HIGHWAY, ["Ann", "Bo"])
    evening.table.stop(ann)
    page = browse(evening.serve(), token=bo.token)
    expect(page.get_by_role("link", name="Back to your seat")).to_be_visible()
    evening.table.release(ann, 1)
    visit(page, f"{evening.url}/tables/1")
    page.get_by_role("button", name="Play on").click()
    page.wait_for_url("**/seats/1")
    assert not evening.game.finished


def test_a_replaced_phone_is_told_and_can_take_its_seat_back(evening, browse):
    ann, bo = evening.start(HIGHWAY, ["Ann", "Bo"])
    page = browse(f"{evening.serve()}/tables/1", token=bo.token)
    evening.table.release(ann, 1)
    evening.table.claim(Caller("a-guest-with-a-phone"), 1, "Guest")
    expect(page.locator("main")).to_contain_text("Another phone now has your seat as Bo")
    live(page).get_by_role("button", name="Take my seat back").click()
    expect(page.locator("h1")).to_have_text("Bo")


def test_a_failed_import_says_so_plainly_and_can_be_tried_again(owners, tmp_path):
    page, file = owners("/history"), tmp_path / "game.json"
    file.write_text('{"format": "trestle-ga')
    page.get_by_label("Import a game").set_input_files(file)
    expect(page.locator("#toast")).to_have_text(
        "This is not a game that Trestle exported, or it was cut short."
    )
    expect(page.get_by_label("Import a game")).to_have_value("")


def test_the_wall_and_the_overlay_cut_no_name(evening, browse):
    evening.start(RAILROAD, LONG_NAMES)
    page = browse(f"{evening.serve()}/tables/1/overlay", TV)
    assert page.evaluate(CUT_OFF, ".scores .name") == []
    for tables in (1, 4, 12):
        while len(evening.venue.tables()) < tables:
            evening.venue.add_table(OWNER, "")
        visit(page, f"{evening.url}/wall")
        assert page.evaluate(CUT_OFF, ".standings .name") == [], f"with {tables} tables"


def test_a_japanese_name_is_drawn_whole_in_a_real_font(evening, browse):
    name = "山田さくら"
    seat, _ = evening.start(HIGHWAY, [name, "Bo"])
    page = browse(f"{evening.serve()}/tables/1", (320, 568), token=seat.token)
    for path, selector in (("seats/0", "h1 .name"), ("tv", ".scores .name")):
        visit(page, f"{evening.url}/tables/1/{path}")
        tools = page.context.new_cdp_session(page)
        root = tools.send("DOM.getDocument")["root"]["nodeId"]
        node = tools.send("DOM.querySelector", {"nodeId": root, "selector": selector})
        tools.send("CSS.enable")
        fonts = tools.send("CSS.getPlatformFontsForNode", node)["fonts"]
        # A missing glyph is the same box for every character.
        shapes = page.evaluate(
            """([selector, name]) => new Set([...name].map((character) => {
                const pen = document.createElement("canvas").getContext("2d");
                pen.font = `32px ${getComputedStyle(document.querySelector(selector)).fontFamily}`;
                pen.fillText(character, 0, 32);
                return pen.canvas.toDataURL();
            })).size""",
            [selector, name],
        )
        if shapes == 1:
            pytest.skip("No Japanese font. Install one, such as fonts-vlgothic.")
        assert shapes == sum(font["glyphCount"] for font in fonts) == len(name)
        assert page.evaluate(CUT_OFF, selector) == []


def test_a_browser_keeps_any_number_of_pages_live(evening, browse):
    ann, _ = evening.start(HIGHWAY, ["Ann", "Bo"])
    url, owner = evening.serve(), evening.venue.owner_token
    pages = [browse(f"{url}/tables/1/overlay", token=ann.token, owner=owner)]
    paths = ["/tables/1/overlay"] * 4 + ["/", "/wall", "/tables/1/tv", "/tables/1/seats/0"]
    pages += [visit(pages[0].context.new_page(), url + path) for path in paths]
    devices = visit(pages[0].context.new_page(), f"{url}/devices/tables/1")
    evening.table.rename(OWNER, 1, "Bob")
    evening.venue.rename_table(OWNER, "1", "Window")
    for page in pages:
        expect(page.locator("body")).to_contain_text("Bob")
    expect(devices.locator("h1")).to_have_text("Window")

    pages.pop(4).close()
    evening.restart_host()
    pages[-1].get_by_role("button", name="Build the entrance").click()
    for page in pages[3:5]:
        expect(page.locator("body")).to_contain_text("Bob builds an entrance")


def test_an_old_tv_gets_the_plain_page_and_other_pages_say_what_they_need(evening, browse):
    evening.start(HIGHWAY, ["Ann", "Bo"])
    page = browse(f"{evening.serve()}/rules", TV)
    page.add_init_script("CSS.supports = (...query) => !query.join().includes('light-dark')")
    page.reload()
    expect(page.get_by_text("This browser is too old")).to_be_visible()
    page.goto(f"{evening.url}/tables/1/tv", wait_until="commit")
    expect(page.locator("footer")).to_contain_text("The full one needs Chrome 123")
    play_on(evening.table, 2)
    expect(page.locator("li")).to_have_text(["Ann1", "Bo1"])


def test_a_game_that_was_left_gives_way_to_another_and_can_be_brought_back(evening, browse):
    ann, _ = evening.start(HIGHWAY, ["Ann", "Bo"])
    left = evening.game.id
    anns = browse(f"{evening.serve()}/tables/1", token=ann.token)
    guests = browse(evening.url)
    evening.advance_until(lambda: evening.table.view.unattended, within_s=400)
    guests.get_by_role("link", name="New game").click()
    expect(guests.locator("main")).to_contain_text("A new game stops it")
    guests.get_by_role("button", name="Start the game").click()
    anns.wait_for_url("**/join")
    live(anns).locator(".callout button").click()
    anns.click("#confirm-yes")
    anns.wait_for_url("**/seats/0")
    assert evening.game.id == left
