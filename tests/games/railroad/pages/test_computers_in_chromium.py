"""One person sets up a game against a computer, takes a hint, and reads the review."""

from playwright.sync_api import expect

from tests.games.railroad.pages import fingers
from tests.games.railroad.pages.railroad_evening import RailroadEvening
from tests.games.railroad.pages.test_games_in_chromium import assert_usable
from tests.play.counting import HeldJobs, think_elsewhere
from tests.support.browser import PHONE, TV, assert_fits, live
from trestle.games.railroad.sim.player import RailroadPlayer

SMALL_PHONE = (320, 568)


class Night(RailroadEvening):
    """For a game that a page has started."""

    def __init__(self, evening):
        self.evening = evening


def test_a_game_against_a_computer_with_a_hint_and_a_review(evening, browse):
    evening.think, night = think_elsewhere, Night(evening)
    phone = browse(f"{evening.serve()}/tables/1/new", SMALL_PHONE, reduced_motion="reduce")
    phone.get_by_label("Player 1 is").select_option("easy")
    phone.get_by_label("Name of player 2").fill("Ann")
    phone.get_by_label("Allow hints").check()
    assert_usable(phone)
    phone.click("text=Start the game")
    phone.wait_for_url("**/seats/1")
    tv = browse(f"{evening.url}/tables/1/tv", TV, reduced_motion="reduce")
    expect(tv.locator(".scores").get_by_label("Computer, easy")).to_be_visible()
    expect(live(phone).locator(".vacancy")).to_have_count(0)

    # Two rounds by tapping the first dot, one by a hint, and the rest without the page.
    for number in range(1, 8):
        evening.advance_until(lambda: night.state.drawing)
        if number == 7:
            take_a_hint(night, phone)
            expect(tv.locator(".scores")).to_contain_text("Assisted")
        if number in (1, 6):
            fingers.take_turn(night, phone, 1)
        while number < 7 and (move := RailroadPlayer(1).next_move(night.state)):
            night.play(**move)
        evening.advance_until(lambda: not night.state.drawing)
    assert evening.game.finished
    expect(tv.locator(".reveal")).to_be_visible()
    assert_fits(tv)

    evening.think = jobs = HeldJobs()
    phone.click("text=Review")
    expect(phone.get_by_role("status").first).to_contain_text("0 of 7")
    expect(phone.locator(".past-turn .board")).to_have_count(7)
    # The expert weighs only the round in which Ann tapped at random, to keep this quick.
    (job, answer), others = jobs.jobs[5], jobs.jobs[:5] + jobs.jobs[6:]
    answer.set_result(found := think_elsewhere(job).result())
    for _, other in others:
        other.cancel()
    sixth = phone.locator(".past-turn", has_text="Round 6")
    expect(sixth).to_contain_text(f"{found.best_score - found.played_score:.1f} points to gain")
    expect(sixth.locator(".better .board")).to_be_hidden()
    sixth.get_by_label("Better", exact=True).check()
    expect(sixth.locator(".played .board")).to_be_hidden()
    cells = [", ".join(move["cells"]) for move in found.best if move["type"] == "draw"]
    expect(sixth.locator(".better .strokes li")).to_have_text(cells)
    assert_usable(phone)

    phone.goto(f"{evening.url}/history")
    expect(phone.locator(".standings .chip:not(.warn)")).to_have_text(["Easy", "Assisted"])
    phone.click(".past")
    phone.click("text=Review")
    expect(phone.locator("nav [aria-current]", has_text="Ann")).to_be_visible()


def take_a_hint(night, phone):
    phone.click(f'.toolbox[data-step="{night.state.step}"] [aria-label="Hint"]')
    expect(phone.locator("#confirm")).to_contain_text("assisted")
    fingers.tap(phone, "#confirm-yes")
    night.evening.advance(0.1)
    expect(phone.locator(".hinted")).to_be_visible()
    assert_fits(phone)
    # On the smallest phone, seven cells cannot each be as wide as a fingertip.
    phone.set_viewport_size({"width": PHONE[0], "height": PHONE[1]})
    assert_usable(phone)
    phone.set_viewport_size({"width": SMALL_PHONE[0], "height": SMALL_PHONE[1]})
    phone.click("text=Draw it for me")
    expect(phone.locator(".prompt")).to_contain_text("The coach would add nothing")
    hinted = [move for move in night.evening.game.hints[1].moves if move["type"] == "draw"]
    drawn = night.state.sheets[1].strokes
    assert [(list(s.cells), s.tile) for s in drawn] == [(m["cells"], m["tile"]) for m in hinted]
    fingers.tap(phone, '[data-key="done"][data-move]', despite_warning=True)
