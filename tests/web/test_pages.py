"""Every page, in a crowded venue with awkward names."""

from html.parser import HTMLParser
from urllib.parse import urljoin
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    PHONE,
    TV,
    assert_accessible,
    assert_easy_to_tap,
    assert_fits,
    visit,
)
from tests.web.playing import HIGHWAY, HOSTILE_NAMES, LONG_NAMES, RAILROAD, play_on
from trestle.play.access import OWNER
from trestle.sdk.templates import isolating
from trestle.store.profiles import profile_id
from trestle.web.access import OWNER_COOKIE

pytestmark = pytest.mark.slow

# Each game's tests check its stage in every state, and it is most of what axe-core would read.
GAMES_OWN = [".stage"]


def fill_venue(evening, names):
    """Tables 1 and 2 are playing, 3 and 4 have finished, and 5 is empty."""
    venue = evening.venue
    venue.rename_table(OWNER, "1", names[0])
    for name in names[:4]:
        venue.add_table(OWNER, name)
    for table_id, game, players, moves in [
        ("1", RAILROAD, names, 30),
        ("2", HIGHWAY, names[:4], 9),
        ("3", RAILROAD, names[:2], None),
        ("4", HIGHWAY, names[:2], None),
    ]:
        evening.start(game, players, table_id)
        play_on(venue.table(table_id), moves)
    venue.table("1").release(OWNER, 1)
    venue.table("2").play(OWNER, {"type": "collapse"})


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.tags if attribute in attributes]


def crawl(client):
    """Every address that links lead to from the lobby, and what is there."""
    found, waiting = {}, ["/"]
    while waiting:
        path = waiting.pop()
        if path not in found:
            answer = found[path] = client.get(path, follow_redirects=True)
            assert answer.status_code == 200, path
            if answer.mimetype == "text/html":
                page = Page(answer.text)
                links = page.values("href") + page.values("src")
                waiting += [urljoin(path, link) for link in links if not link.startswith("#")]
    return found


def test_no_link_is_broken_no_page_is_a_dead_end_and_names_stay_text(evening, watcher):
    fill_venue(evening, HOSTILE_NAMES)
    found = crawl(watcher)
    watcher.set_cookie(OWNER_COOKIE, evening.venue.owner_token)
    found |= crawl(watcher)
    assert f"/history/players?merge={profile_id(HOSTILE_NAMES[0])}" in found
    assert {"/tables/1/seats/3", "/tables/2/overlay", "/history/records", "/wall"} <= found.keys()

    for path, answer in found.items():
        assert path.startswith("/"), "a link leaves the host"
        if answer.mimetype == "image/svg+xml":
            tags = {each.tag.partition("}")[2] for each in ElementTree.XML(answer.data).iter()}
            assert not tags & {"script", "img"}, path
        elif answer.mimetype == "text/html":
            page = Page(answer.text)
            assert "/" in page.values("href") or path == "/tables/5/overlay", path
            assert "x" not in page.values("id") + page.values("src"), path
            assert all("src" in attributes for tag, attributes in page.tags if tag == "script")
            assert not page.values("style"), path


def test_names_stay_text_when_they_arrive_live(evening, browse):
    evening.start(HIGHWAY, ["", "", "", ""])
    play_on(evening.table, 6)
    page = browse(f"{evening.serve()}/history", owner=evening.venue.owner_token)
    for path in ("/", "/wall", "/tables/1/tv", "/tables/1/seats/0", "/tables/1/overlay"):
        for seat in range(4):
            evening.table.rename(OWNER, seat, "")
        visit(page, evening.url + path)
        for seat, name in enumerate(HOSTILE_NAMES):
            evening.table.rename(OWNER, seat, name)
        expect(page.locator(":is(.standings, .scores, .strip) .name")).to_have_text(HOSTILE_NAMES)
        expect(page.locator("body script, [src=x], #x")).to_have_count(0)


def test_every_page_is_accessible_and_fits(evening, browse):
    fill_venue(evening, LONG_NAMES)
    page = browse(f"{evening.serve()}/history", owner=evening.venue.owner_token)

    def check():
        page.set_viewport_size({"width": TV[0], "height": TV[1]})
        page.emulate_media(color_scheme="dark")
        assert_fits(page)
        assert_accessible(page, except_for=GAMES_OWN)
        page.set_viewport_size({"width": PHONE[0], "height": PHONE[1]})
        page.emulate_media(color_scheme="light")
        assert_fits(page)
        assert_accessible(page, except_for=GAMES_OWN)
        assert_easy_to_tap(page)

    replay = f"/history/{evening.venue.table('4').view.game.id}"
    for path in [
        *("/", "/wall", "/settings", "/history", "/history/records", replay, "/rules"),
        *("/tables/1/join", "/tables/2/tv", "/tables/2/overlay", "/tables/5/tv", "/cards"),
        *(f"/tables/5/new?game={HIGHWAY}", "/tables/4/seats/0", "/tables/1/seats/0"),
    ]:
        visit(page, evening.url + path)
        check()
    page.get_by_role("button", name="Menu").click()
    check()


def test_a_tv_never_scrolls_from_720p_to_4k(evening, browse):
    evening.start(RAILROAD, LONG_NAMES)
    evening.add_dice()
    play_on(evening.table, 20)
    tv = browse(f"{evening.serve()}/tables/1/tv", TV)
    expect(tv.locator(".notices p")).to_have_count(0)
    evening.cables.pop("dice-1").node.close()
    evening.advance_until(lambda: evening.notices)
    expect(tv.locator(".notices p").first).to_contain_text(evening.table.view.notices[0].text)

    for number in range(49):
        evening.venue.add_table(OWNER, f"Table {number + 2}")
    wall = browse(f"{evening.url}/wall", TV)
    for page in (tv, wall):
        for width, height in [(1280, 720), (1024, 768), (3840, 2160)]:
            page.set_viewport_size({"width": width, "height": height})
            assert_fits(page)


def test_the_overlay_is_transparent_and_follows_the_next_game(evening, browse):
    overlay = browse(f"{evening.serve()}/tables/1/overlay", TV)
    evening.start(HIGHWAY, ["Ann", "Bo"])
    expect(overlay.locator(".scores .name")).to_have_text(["Ann", "Bo"])
    for ground in ("html", "body", "main"):
        expect(overlay.locator(ground)).to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_the_rules_page_lists_every_unconfirmed_option(evening, watcher):
    page = watcher.get(f"/rules/{HIGHWAY}").text
    section = page.partition("Options for rules that no source confirms")[2]
    options = evening.venue.games[HIGHWAY].rules.options
    assert section.count("<dt>") == sum(not option.confirmed for option in options) >= 5


def test_names_in_a_sentence_are_set_apart_and_stay_text():
    names = ["Al", "Al B.", "<i>", "\u202eevil"]
    assert isolating("Also Al B. pays Al, <i> & \u202eevil 12", names) == (
        "Also <bdi>Al B.</bdi> pays <bdi>Al</bdi>, <bdi>&lt;i&gt;</bdi> &amp; "
        "<bdi>\u202eevil</bdi> 12"
    )
