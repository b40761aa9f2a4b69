"""Somebody finishes the daily challenge and passes its code on, and the owner tidies up."""

from playwright.sync_api import expect

from tests.games.railroad.pages import fingers
from tests.games.railroad.pages.test_computers_in_chromium import SMALL_PHONE, Night
from tests.games.railroad.pages.test_games_in_chromium import assert_usable
from tests.history.playing import played
from tests.support.browser import live
from trestle.games.railroad.sim.player import RailroadPlayer


def test_a_daily_challenge_from_the_lobby_to_the_results(evening, browse):
    night = Night(evening)
    phone = browse(evening.serve(), SMALL_PHONE, reduced_motion="reduce")
    phone.get_by_label("Your name").fill("Ann")
    phone.get_by_role("button", name="Play").click()
    phone.wait_for_url("**/seats/0")
    live(phone)
    # The last round by tapping, and the rest without the page.
    for number in range(1, 8):
        evening.advance_until(lambda: night.state.drawing)
        if number == 7:
            expect(phone.get_by_text("Fix a die")).to_have_count(0)
            fingers.take_turn(night, phone, 0)
        while move := RailroadPlayer(0).next_move(night.state):
            night.play(**move)
    code, score = evening.game.code, str(evening.game.players[0].score)

    expect(phone.locator(".result .eyebrow")).to_have_text("Solo game")
    phone.click("text=The day’s results")
    expect(phone.locator("tbody tr > *")).to_have_text(["Ann You", "1", score])
    expect(phone.get_by_label("Your name")).to_have_value("Ann")
    expect(phone.locator(".dice-code")).to_have_text(code)
    assert_usable(phone)

    phone.click("text=Play these dice")
    expect(phone.get_by_label("Arcade expansion")).to_be_hidden()
    phone.get_by_label("Dice code").fill(code[:-1])
    phone.click("text=Start the game")
    expect(phone.get_by_text("Is one missing?")).to_be_visible()
    phone.get_by_label("Dice code").fill(code.lower().replace("-", " "))
    phone.click("text=Start the game")
    phone.wait_for_url("**/seats/0")
    fingers.tap(live(phone), "button:has-text('Roll for us')")
    assert (evening.game.code, len(evening.game.players), night.state.round) == (code, 2, 1)


def test_the_owner_merges_and_removes_a_player_and_is_told_what_will_go(evening, browse):
    for name, score in [("Annie", 12), ("Annie", 20), ("Ann", 15)]:
        played(evening, {name: score})
    url = f"{evening.serve()}/history/players"
    page = browse(url, SMALL_PHONE, owner=evening.venue.owner_token, reduced_motion="reduce")
    page.click("text=Annie")
    page.click("text=Merge into another player")
    page.get_by_label("Merge into Ann").click()
    expect(page.locator("#confirm")).to_contain_text("Annie’s profile goes. Its 2 games")
    page.click("#confirm-yes")
    expect(page.locator(".career dd")).to_have_text(["3", "15.7", "20"])
    assert_usable(page)
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("#confirm")).to_contain_text("Remove Ann and Annie for good?")
    assert len(evening.history.records()) == 1
    page.click("#confirm-yes")
    expect(page.get_by_text("No players yet")).to_be_visible()
