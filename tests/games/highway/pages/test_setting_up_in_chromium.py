"""Entrances in any order, any first player, and putting either right."""

import pytest
from playwright.sync_api import expect

from tests.games.highway.pages.screens import Screens
from tests.games.highway.rules.games import BLUE, ENTRANCES, GREEN, PINK, Game
from trestle.play.access import OWNER

NAMES = ["Aiko", "Ben", "Cleo"]


def owners(table):
    return [road.player for road in table.city.roads]


def enter(table, moves):
    for move in moves:
        table.evening.table.play(OWNER, move)
    table.catch_up()


def test_one_phone_enters_the_entrances_in_any_order_and_anyone_begins(evening, browse):
    table = Screens(evening, browse, NAMES, variant="missions")
    expect(table.button("Aiko")).to_have_attribute("aria-pressed", "true")
    table.assert_usable()
    table.tap_map((40, 110))
    table.tap("Ben")
    table.tap("Cleo")
    # Ben's own phone is quicker, and that must not move the entrance under this finger.
    enter(table, Game(3).moves[PINK : PINK + 1])
    expect(table.button("Ben")).to_be_disabled()
    table.send("Build the entrance")
    table.send("Build the entrance")
    assert owners(table) == [PINK, GREEN, BLUE]
    assert table.city.roads[1].to_mm == pytest.approx(ENTRANCES[GREEN][1], abs=3)

    table.expect_on_tv("Anyone may begin")
    expect(table.tv.locator(".plan .halo")).to_have_count(3)
    table.tap("Cleo")
    table.build((190, 110), "Up to 2")
    assert (table.city.first, table.city.turn, table.city.roads[-1].faults) == (GREEN, BLUE, ())
    expect(table.tv.locator(".plan .halo")).to_have_count(1)
    expect(table.phone.locator("#highway-builders")).to_be_hidden()


def test_fix_changes_whose_entrance_is_whose_and_who_began(evening, browse):
    table = Screens(evening, browse, NAMES)
    game = Game(3)
    enter(table, game.moves)
    table.use("Fix")

    def fix(road, question, answer):
        table.tap_map(table.city.roads[road].to_mm)
        table.tap(question)
        table.send(answer)

    fix(0, "Whose is it?", "Cleo")
    assert owners(table) == [GREEN, PINK, BLUE]
    fix(0, "Who begins?", "Ben")
    expect(table.tv.locator(".banner .status")).to_have_text("Ben begins")
    expect(table.tv.locator(".plan .halo")).to_have_count(1)

    roads = [(1, (110, -110)), (0, (-75, 150))]
    enter(table, [{"type": "road", "start": n, "to_mm": to, "height": 2} for n, to in roads])
    fix(3, "Who began?", "Aiko")
    assert owners(table) == [PINK, BLUE, GREEN, BLUE, PINK]
    assert (table.city.first, table.city.turn) == (BLUE, GREEN)
    assert not any(road.faults for road in table.city.roads)
    expect(table.tv.locator(".news")).to_contain_text("Aiko, Ben and Cleo change highways")
