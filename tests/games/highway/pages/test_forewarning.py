"""The TV raises the alarm before the referee and the disk have dealt with a fall."""

from playwright.sync_api import expect

from tests.games.highway.pages.screens import Screens


def test_the_tv_waits_for_no_commit_and_takes_back_an_alarm_that_led_to_nothing(evening, browse):
    plate = evening.add_plate()
    table = Screens(evening, browse, ["Aiko", "Ben"])
    alarm, tell_the_tv, seen = table.tv.locator(".alarm"), evening.venue.on_fall, []
    evening.advance(4)

    tell_the_tv(evening.table.id)
    expect(alarm).to_have_text("Collapse!")
    expect(alarm).to_have_count(0)

    def while_the_host_is_held_up(table_id):
        tell_the_tv(table_id)
        seen.append((alarm.inner_text().strip().lower(), table.city.collapse))

    evening.venue.on_fall = while_the_host_is_held_up
    plate.fall(evening.now_s + 0.5, 3, (0, 0), (30, 0), 27)
    evening.advance(2)
    assert seen == [("collapse!", None)]
    expect(table.tv.locator(".prompt.danger")).to_be_visible()
    assert alarm.count() == 1
    assert table.tv.locator("[data-on-fall]").count() == 0
