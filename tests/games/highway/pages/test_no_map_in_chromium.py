"""Scores, supplies and turns for players who will not draw their city."""

from playwright.sync_api import expect

from tests.games.highway.pages.screens import Screens
from tests.games.highway.rules.games import BLUE, PINK
from tests.support.thumbs import Thumb
from trestle.games.highway.rules import Supply


def test_a_whole_game_takes_two_taps_a_turn_and_three_for_a_junction(evening, browse):
    table = Screens(evening, browse, ["Aiko", "Ben"], entry="tally")
    thumb, phone = Thumb(table.phone, evening), table.phone

    def turn(start, *taps):
        roads = len(table.city.roads)
        thumb.tap(phone.get_by_role("group", name=start).get_by_role("button", name=taps[0]))
        for number in taps[1:]:
            thumb.tap(phone.get_by_role("dialog").get_by_role("button", name=number, exact=True))
        assert len(table.city.roads) == roads + 1

    table.expect_scores([1, 1])
    turn("Ben from the column of 1", "Up to 2", "0")
    turn("Aiko from the column of 1", "Junction…", "4", "2")
    turn("Ben from the column of 2", "Down to 1", "1")
    turn("Aiko from the junction of 4", "Up to 5", "0")
    table.expect_scores([3, 2])
    table.expect_on_tv("Builds from 4 or 5")
    assert table.city.supplies == (Supply(7, 21, 2, 12), Supply(8, 26, 3, 12))

    thumb.tap("It fell")
    thumb.tap(phone.get_by_role("dialog").get_by_role("button", name="Ben"))
    thumb.tap(phone.get_by_role("group", name="Aiko’s pieces").get_by_role("button", name="3"))
    table.expect_on_tv("Ben pays 3 discs to Aiko.")
    thumb.tap("Ben pays 3 discs to Aiko")
    thumb.tap("Rebuilt")
    assert ([supply.grey for supply in table.city.supplies], table.city.turn) == ([24, 23], PINK)

    thumb.tap(phone.get_by_text("Correct the cars on a road"))
    thumb.tap("One car more on Ben’s second road")
    table.expect_scores([3, 3])
    table.assert_usable()
    turn("Ben from the column of 1", "Up to 2", "0")
    turn("Aiko from the junction of 4", "Down to 3", "7")
    expect(phone.locator(".result")).to_contain_text("Aiko")
    assert evening.game.winners == (BLUE,)
