"""What people do in an evening, in a real browser."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, TV, live, visit
from tests.web.playing import GAMES, HIGHWAY, RAILROAD, play_on
from trestle.web.access import owner_link

sizes = pytest.mark.parametrize("size", [PHONE, TV], ids=["phone", "tv"])


def tap(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def arrive(page, path):
    page.wait_for_url(re.compile(f"{path}$"))
    live(page)


def agree(page):
    page.locator("#confirm-yes").click()


def make_a_move(phone, game):
    """One that the TV announces, and that is made on the game's own stage."""
    tap(phone, "Roll for us" if game == RAILROAD else "It fell")
    if game == HIGHWAY:
        phone.get_by_role("dialog").get_by_role("button", name="Bo").click()


def test_a_first_roll_is_three_taps_from_the_lobby(evening, browse):
    page = browse(evening.serve(), has_touch=True, is_mobile=True)
    page.get_by_role("link", name="New game").tap()
    page.get_by_role("button", name="Start the game").tap()
    arrive(page, "/seats/0")
    page.get_by_role("button", name="Roll for us").tap()
    expect(page.locator("header .status")).to_contain_text("Round 1")
    assert evening.game.state.round == 1


@sizes
@pytest.mark.parametrize("game", GAMES)
def test_joining_playing_correcting_reconnecting_and_replaying(game, size, evening, browse):
    url = evening.serve()
    tv = browse(f"{url}/tables/1/tv", size)
    ann = browse(f"{url}/tables/1", size)
    tap(ann, evening.venue.games[game].rules.title, "link")
    ann.wait_for_url(f"**/new?game={game}")
    ann.get_by_label("Name of player 1").fill("Ann")
    tap(ann, "Start the game")
    arrive(ann, "/seats/0")

    # Bo scans the code on the TV, types a name and presses Enter.
    code = tv.locator(".invitation .qr").get_attribute("aria-label")
    bo = browse(code.removeprefix("QR code for "), size)
    bo.get_by_label("Your name").fill("Bo")
    bo.keyboard.press("Enter")
    arrive(bo, "/seats/1")
    expect(tv.locator(".scores .name")).to_have_text(["Ann", "Bo"])

    play_on(evening.table, 0 if game == RAILROAD else 4)
    before = evening.game
    tv_status = tv.locator(".banner .status")
    expect(tv_status).to_have_text(before.status)
    make_a_move(bo, game)
    expect(tv_status).not_to_have_text(before.status)
    assert evening.game.moves == before.moves + 1

    ann.locator("header").get_by_role("button", name="Undo").click()
    agree(ann)
    expect(tv_status).to_have_text(before.status)
    expect(bo.locator("header .status")).to_have_text(before.status)

    # The host goes down. Bo's tap waits for it, and nobody loses their seat.
    evening.stop_host()
    for page in (tv, bo):
        expect(page.locator("#offline")).to_contain_text("Offline")
    make_a_move(bo, game)
    expect(bo.locator("#offline")).to_contain_text("Your taps are kept")
    evening.start_host()
    expect(tv_status).not_to_have_text(before.status)
    for page in (tv, bo):
        expect(page.locator("#offline")).to_be_empty()
    assert evening.game.moves == before.moves + 1
    visit(bo, f"{url}/tables/1")
    expect(bo.locator("h1")).to_have_text("Bo")
    bo.locator("header").get_by_role("button", name="Undo").click()
    agree(bo)
    expect(tv_status).to_have_text(before.status)
    bo.close()

    play_on(evening.table)
    final = evening.game
    scores = [str(player.score) for player in final.players]
    expect(tv.locator(".scores [data-score]")).to_have_text(scores)
    winners = [final.players[seat].name for seat in final.winners]
    expect(tv.locator(".winner .name")).to_have_text(winners)
    tv.evaluate("window.stayed = true")

    tap(ann, "Replay", "link")
    arrive(ann, f"/history/{final.id}")
    expect(ann.locator(".scores [data-score]")).to_have_text(scores)
    middle = final.moves // 2
    ann.get_by_role("slider").fill(str(middle - 1))
    tap(ann, "Next move")
    expect(ann.locator("#shown-step")).to_have_text(str(middle))
    then = evening.history.replay(final.id).scores[middle]
    expect(ann.locator(".scores [data-score]")).to_have_text([str(score) for score in then])
    tap(ann, "Play")
    expect(ann.locator("#shown-step")).not_to_have_text(str(middle))

    tap(ann, "Rematch")
    arrive(ann, "/seats/0")
    expect(tv.locator(".scores [data-score]")).to_have_text(["0", "0"])
    assert tv.evaluate("window.stayed")
    assert [(each.name, each.claimed) for each in evening.game.players] == [
        ("Ann", True),
        ("Bo", True),
    ]


def test_one_tablet_serves_the_table_with_the_chosen_options(evening, browse):
    tablet = browse(f"{evening.serve()}/tables/1/new?game={HIGHWAY}")
    tablet.get_by_role("radio", name="3").check()
    tablet.get_by_label("Name of player 3").fill("Cy")
    tablet.get_by_role("radio", name="Everyone, shared").check()
    tablet.locator('[name="options.variant"]').select_option("missions")
    tap(tablet, "Start the game")
    arrive(tablet, "/seats/0")
    tablet.get_by_role("link", name="Cy").click()
    arrive(tablet, "/seats/2")
    expect(tablet.locator("h1")).to_have_text("Cy")
    defaults = {option.key: option.default for option in evening.game.rules.options}
    assert evening.game.options == defaults | {"variant": "missions"}


def test_a_lost_phone_is_replaced_and_the_game_stopped_resumed_and_undone(evening, browse):
    seats = evening.start(HIGHWAY, ["Ann", "Bo"])
    url = evening.serve()
    ann, bo = (browse(f"{url}/tables/1", token=seat.token) for seat in seats)
    tap(ann, "Menu")
    tap(ann, "Replace Bo")
    agree(ann)
    arrive(bo, "/join")
    tap(ann, "Play here as Bo")
    expect(bo.get_by_text("Every seat is taken")).to_be_visible()

    tap(ann, "Stop the game")
    agree(ann)
    tap(ann, "Play on")
    expect(ann.locator(".result")).to_have_count(0)
    play_on(evening.table)
    expect(ann.locator(".result")).to_contain_text("Winner")
    ann.locator("header").get_by_role("button", name="Undo").click()
    agree(ann)
    expect(ann.locator(".result")).to_have_count(0)
    assert not evening.game.finished


def test_the_owner_sets_up_the_room_and_moves_a_game(evening, browse, tmp_path):
    evening.start(HIGHWAY, ["Ann", "Bo"])
    play_on(evening.table)
    game_id = evening.game.id
    page = browse(owner_link(evening.serve(), evening.venue.owner_token))
    assert page.url == f"{evening.url}/"

    tap(page, "Settings", "link")
    page.get_by_label("Name of a new table").fill("Window")
    tap(page, "Add")
    expect(page.get_by_label("Name of table 2")).to_have_value("Window")
    live(page).wait_for_load_state()
    page.get_by_label("Anyone may start").uncheck()
    expect(page.locator("#toast")).to_have_text("Saved.")
    assert not evening.venue.watchers_may_start

    visit(page, f"{evening.url}/history/{game_id}")
    with page.expect_download() as download:
        tap(page, "Export", "link")
    saved = tmp_path / download.value.suggested_filename
    download.value.save_as(saved)
    tap(page, "Delete")
    agree(page)
    arrive(page, "/history")
    expect(page.get_by_text("No games yet")).to_be_visible()

    wrong = tmp_path / "shopping.json"
    wrong.write_text(json.dumps(["milk"]))
    page.get_by_label("Import a game").set_input_files(wrong)
    expect(page.locator("#toast")).to_contain_text("game")
    page.get_by_label("Import a game").set_input_files(saved)
    arrive(page, f"/history/{game_id}")
    tap(page, "Rematch at Table 1")
    arrive(page, "/join")
    expect(page.locator(".seats .name")).to_have_text(["Ann", "Bo"])
