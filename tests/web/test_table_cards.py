"""The cards that stand on a café's tables."""

import re

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.web.playing import RAILROAD
from trestle.play.access import OWNER

NAMES = ["<b>Window</b> & {{ 7 * 7 }}", "W" * 60, "窓際のテーブル", "Bar"]


def test_a_printed_code_outlasts_games_a_new_name_and_a_restart(evening, watcher):
    def code_on_the_card():
        card = evening.app().test_client().get("/tables/1/card").text
        return re.search(r'QR code for http://localhost(\S+)">(<svg.+?</svg>)', card).groups()

    path, _ = printed = code_on_the_card()
    assert watcher.get(path).location == "/tables/1/new"
    for _ in range(2):
        evening.start(RAILROAD, ["Ann"])
        assert watcher.get(path).location == "/tables/1/join"
        evening.table.stop(OWNER)
    evening.venue.rename_table(OWNER, "1", "Terrace")
    evening.restart_host()
    assert code_on_the_card() == printed
    assert evening.app().test_client().get("/tables/2/card").status_code == 404


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        ("http://127.0.0.1:8000", ["No phone can open"]),
        ("http://192.168.1.9:8000", ["Reserve that address"]),
        ("http://cafe.local:8000", []),
    ],
)
def test_the_page_warns_of_an_address_that_will_not_last(evening, url, advice):
    page = evening.app(base_url=url).test_client().get("/cards").text
    assert re.findall("No phone can open|Reserve that address", page) == advice
    assert f"QR code for {url}/tables/1" in page


def test_four_cards_fit_a_sheet_and_each_code_leads_to_its_table(evening, browse):
    for name in NAMES:
        evening.venue.add_table(OWNER, name)
    url = evening.serve()
    page = browse(url, (320, 568), dark=True)
    page.get_by_role("link", name="Print a card").first.click()
    page.get_by_role("link", name="Every table’s card").click()
    expect(page.locator(".printed-card h2")).to_have_text(["Table 1", *NAMES])
    page.wait_for_load_state()
    page.get_by_label("Name of your Wi-Fi").fill("W" * 32)
    expect(page.locator(".printed-card li").first).to_have_text(f"Join the Wi-Fi “{'W' * 32}”.")
    assert page.evaluate("document.documentElement.scrollWidth") == 320

    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 2
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 720, "height": 1500})
    expect(page.get_by_role("button")).to_have_count(0)
    sheet = cv2.imdecode(np.frombuffer(page.screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
    for number, card in enumerate(page.locator(".printed-card").all(), 1):
        x, y, width, height = map(round, card.bounding_box().values())
        read, *_ = cv2.QRCodeDetector().detectAndDecode(sheet[y : y + height, x : x + width])
        assert read == f"{url}/tables/{number}"
