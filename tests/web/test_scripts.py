"""The shell's scripts, each promise on its own."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import TV, live
from tests.support.thumbs import hide_tab
from tests.web.playing import HIGHWAY, RAILROAD, ROLL, play_on
from trestle.play.access import OWNER

SWAP = """async (html) => {
    const { morph } = await import("/static/shell/morph.js");
    morph(document.querySelector("main"), html);
}"""
PLAY = """async (moves) => {
    const { play } = await import("/static/shell/table.js");
    window.answers = Promise.all(moves.map((move) => play(move)));
}"""
FIX, FIX_AGAIN = ({"type": "correct", "slot": 0, "face": face} for face in (1, 2))


@pytest.fixture
def phone(evening, browse):
    ann, _ = evening.start(RAILROAD, ["Ann", "Bo"])
    return browse(f"{evening.serve()}/tables/1", token=ann.token)


def test_a_swap_keeps_what_the_user_was_doing(evening, browse):
    page = browse(f"{evening.serve()}/history")
    form = '<details><summary>More</summary><input aria-label="Note" value="{}"></details>'
    page.evaluate(SWAP, form.format("old") + '<p data-key="a" class="x">A</p><b data-keep>1</b>')
    page.get_by_text("More").click()
    page.get_by_label("Note").fill("half ty")
    page.evaluate("document.querySelector('[data-key=a]').dataset.localMark = 'mine'")

    page.evaluate(
        SWAP,
        """<p data-key="b" data-vars='{"--x": 3}'>B</p><p data-key="a">A2</p>"""
        + form.format("new")
        + "<b data-keep>2</b>",
    )
    page.keyboard.type("ped")
    expect(page.get_by_label("Note")).to_have_value("half typed")
    expect(page.locator("main > *")).to_have_text(["B", "A2", "More", "1"])
    expect(page.locator("[data-local-mark]:not(.x)")).to_have_text("A2")
    expect(page.locator("[data-key=b]")).to_have_css("--x", "3")


def test_a_tap_whose_answer_is_lost_is_repeated_and_counts_once(phone, evening):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    phone.route("**/moves?*", lose_the_answer, times=1)
    phone.evaluate(PLAY, [ROLL, FIX, FIX_AGAIN])
    assert [answer["ok"] for answer in phone.evaluate("answers")] == [True, True, True]
    assert evening.game.moves == 3
    expect(phone.locator("#offline")).to_be_empty()


def test_waiting_taps_outlive_a_reload(phone, evening):
    phone.route("**/moves?*", lambda route: route.abort())
    phone.evaluate(PLAY, [ROLL, FIX])
    expect(phone.locator("#offline")).to_contain_text("Your taps are kept")
    phone.goto("about:blank")
    phone.unroute("**/moves?*")
    assert evening.game.moves == 0
    with phone.expect_response(lambda response: "correct" in (response.request.post_data or "")):
        phone.goto(f"{evening.url}/tables/1")
    assert evening.game.moves == 2


def test_stop_waits_for_the_taps_before_it(phone, evening):
    phone.route("**/moves?*", lambda route: route.abort())
    phone.evaluate(PLAY, [ROLL, FIX])
    expect(phone.locator("#offline")).to_contain_text("Your taps are kept")
    phone.get_by_role("button", name="Menu").click()
    phone.get_by_role("button", name="Stop the game").click()
    phone.locator("#confirm").get_by_role("button", name="Stop the game").click()
    with phone.expect_response("**/stop?*"):
        phone.unroute("**/moves?*")
    assert (evening.game.moves, evening.game.stopped) == (2, True)


def test_a_refusal_is_shown_as_its_sentence(phone):
    phone.evaluate(PLAY, [{"type": "done", "seat": 1}])
    [answer] = phone.evaluate("answers")
    assert answer["code"] == "not-your-seat"
    expect(phone.locator("#toast")).to_be_visible()
    expect(phone.locator("#toast")).to_have_text(answer["sentence"])


def test_a_hidden_tab_gives_up_its_stream_and_catches_up_later(phone, evening):
    with phone.expect_event("requestfailed", lambda request: request.url.endswith("/stream")):
        hide_tab(phone)
    evening.table.rename(OWNER, 0, "Annie")
    expect(phone.locator("h1")).to_have_text("Ann")
    hide_tab(phone, False)
    expect(phone.locator("h1")).to_have_text("Annie")


def test_a_stream_that_falls_silent_is_opened_again(phone):
    phone.clock.install()
    phone.reload()
    live(phone)
    with phone.expect_request("**/stream"):
        phone.clock.run_for(14_000)


def test_the_tv_shows_what_changed(evening, browse):
    evening.start(HIGHWAY, ["Ann", "Bo"])
    tv = browse(f"{evening.serve()}/tables/1/tv", TV, reduced_motion="no-preference")
    tv.clock.install()
    tv.clock.pause_at(evening.clock() + 10**8)
    play_on(evening.table, 1)
    expect(tv.locator('[data-local-change="+1"]')).to_have_text("1")
    tv.clock.run_for(4000)
    expect(tv.locator("[data-local-change]")).to_have_count(0)


def test_the_chosen_theme_outlasts_a_reload(evening, browse):
    page = browse(evening.serve())
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.get_by_role("button", name="Light or dark").click()
    page.reload()
    expect(page.locator("body")).not_to_have_css("background-color", light)
