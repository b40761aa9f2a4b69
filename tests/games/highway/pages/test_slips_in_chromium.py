"""Hurried thumbs, two phones, and corrections that must leave nothing stale."""

import re

import pytest
from playwright.sync_api import expect

from tests.games.highway.pages.screens import Screens
from tests.games.highway.rules.games import BLUE, PINK, Game
from tests.support.thumbs import Thumb, out_of_view, question
from trestle.games.highway.pages.layout import Layout
from trestle.games.highway.rules.geometry import between
from trestle.play.access import OWNER

AIKOS = {"type": "road", "start": 0, "to_mm": [75, 0], "height": 2}
BENS = {"type": "road", "start": 1, "to_mm": [-40, 40], "height": 2}  # over Aiko's, for a car


@pytest.fixture
def sit(evening, browse):
    def sit(*moves, entrances=True, **options):
        table = Screens(evening, browse, ["Aiko", "Ben"], size=(390, 664), **options)
        table.enter(*(Game().moves if entrances else ()), *moves)
        return table

    return sit


def thumb_of(table):
    return Thumb(table.phone, table.evening)


# A correction leaves nothing stale


def test_a_road_that_is_ruled_on_and_then_moved_keeps_no_car(sit):
    table = sit(AIKOS, BENS)
    table.tap("Fix Ben’s second road")
    table.tap("Over or under…")
    table.send("Under Aiko’s second road")
    assert table.city.scores == (1, 2)

    def move_to(at_mm):
        table.tap("Fix Ben’s second road")
        table.tap("Move it on the map")
        table.tap_map(at_mm)
        table.send("Save")

    move_to((110, -110))
    assert table.city.scores == (1, 1)
    table.tap("Fix Ben’s second road")
    table.send("One car more")
    move_to((100, -160))
    assert table.city.scores == (1, 1)
    move_to((-40, 40))
    assert table.city.scores == (1, 2)


def test_a_table_with_no_rig_never_speaks_of_weight(sit, evening):
    table = sit(AIKOS, BENS)
    for undone in ([], [{"type": "remove", "road": 2}]):
        table.enter(*undone)
        table.undo()
        evening.advance(10)
        table.catch_up()
        assert table.phone.locator(".prompt").all_text_contents() == []


def test_only_what_was_overruled_is_called_so(sit):
    table = sit(AIKOS, BENS, {"type": "road", "start": 2, "to_mm": [75, 150], "height": 3})
    table.enter({"type": "correct", "road": 2, "height": 5, "junction": True})
    expect(table.phone.locator(".story")).to_contain_text("comes a column of 4 or 6 discs")
    assert "Overruled" not in table.phone.locator(".story").text_content()


def test_the_penalty_form_offers_discs_that_the_payer_has(sit):
    gift = {"type": "penalty", "player": BLUE, "payments": [{"to": PINK, "grey": 26}]}
    fallen = [{"kind": kind, "id": 3} for kind in ("road", "column", "car")]
    table = sit(AIKOS, BENS, {"type": "collapse"}, gift, {"type": "rebuilt"})
    table.enter({"type": "collapse", "player": BLUE, "pieces": fallen})
    table.phone.get_by_text("Choose the discs to pay").tap()
    table.send("Pay these")
    assert [(paid.grey, paid.yellow) for paid in table.city.collapse.paid] == [(1, 2)]


# A second tap lands on nothing


def test_a_double_tap_on_something_else_retires_nobody(sit):
    table = sit(AIKOS, BENS)
    thumb = thumb_of(table)
    x, middle = thumb.spot("Something else…")
    for y in (middle - 18, middle, middle + 18):
        thumb.press(x, y)
        thumb.press(x, y)
        assert (table.phone.locator("#highway-drawer").is_visible(), thumb.sent) == (True, [])
        thumb.tap("Close")


def test_a_double_tap_builds_one_entrance(sit):
    table = sit(entrances=False)
    thumb_of(table).double_tap("Build the entrance")
    assert [road.player for road in table.city.roads] == [BLUE]


def test_a_double_tap_gives_one_car_its_shape(sit, evening):
    table = sit(variant="missions")
    evening.table.release(OWNER, PINK)
    thumb_of(table).double_tap("Shape 4")
    assert sum(road.cars[0].type == 4 for road in table.city.roads) == 1


def test_back_never_takes_the_place_of_next(sit):
    fall = {"type": "collapse", "player": BLUE, "pieces": [{"kind": "road", "id": 3}]}
    table = sit(AIKOS, BENS, fall, {"type": "penalty", "player": BLUE, "payments": []})
    thumb = thumb_of(table)
    where_next_was = thumb.spot("Next")
    for _ in range(2):
        thumb.rest()
        thumb.press(*where_next_was)
    assert table.evening.report["rebuild"]["step"] == 1
    assert thumb.spot("Next") == where_next_was


def test_a_finger_on_its_way_misses_what_another_phone_put_there(sit):
    table = sit(AIKOS, BENS, {"type": "collapse"})
    thumb = thumb_of(table)
    table.enter({"type": "penalty", "player": BLUE, "payments": []})
    thumb.press(*thumb.spot("Rebuilt"))
    assert not thumb.sent
    thumb.tap("Rebuilt")
    assert table.city.collapse is None


# An action names what the player saw


def test_a_fix_sheet_closes_when_its_road_is_replaced(sit, evening):
    table = sit(AIKOS, BENS)
    table.tap("Fix Ben’s second road")
    evening.table.undo(OWNER)
    table.enter(BENS | {"to_mm": [110, -110]})
    expect(table.phone.locator("#highway-drawer")).to_be_hidden()
    expect(table.phone.locator("#toast")).to_contain_text("The city has changed")


def test_a_fix_from_a_page_that_has_fallen_behind_is_refused(sit, evening):
    table = sit(AIKOS, BENS)
    table.tap("Fix Ben’s second road")

    def overtake(route):
        evening.table.undo(OWNER)
        evening.table.play(OWNER, BENS | {"to_mm": [110, -110]})
        route.continue_()

    table.phone.route("**/moves?*", overtake, times=1)
    with table.phone.expect_response("**/moves?*") as answer:
        table.tap("Take it away")
    assert (answer.value.json().get("code"), len(table.city.roads)) == ("changed", 4)


# Nothing is lost without a warning


def test_retiring_asks_first(sit):
    table = sit(AIKOS, BENS)
    table.tap("Something else…")
    table.tap(re.compile("retires"))
    expect(question(table.phone)).to_have_text(
        "Aiko retires and builds no more, and the game ends."
    )
    table.tap("Cancel")
    assert table.city.out == ()


def test_an_exit_that_puts_its_builder_out_asks_first(sit):
    table = sit()
    table.tap_map((-75, 150))
    table.tap("Exit")
    expect(question(table.phone)).to_contain_text("Aiko will be out")
    assert not table.city.begun


def test_a_tower_on_a_column_asks_first(sit):
    table = sit()
    table.use("City")
    table.tap("Tower")
    table.tap_map((-75, 0))
    table.tap("Put it here")
    expect(question(table.phone)).to_have_text("That puts the tower on Aiko’s first column.")
    table.send("Go ahead")
    assert [thing.kind for thing in table.city.objects] == ["tower"]


# What matters is in view


def test_a_phone_shows_supplies_and_who_is_out(evening, browse):
    table = Screens(evening, browse, ["Aiko", "Ben", "Cleo"])
    table.enter(*Game(3).moves, AIKOS, {"type": "retire", "player": PINK})
    expect(table.phone.locator(".strip li").nth(PINK)).to_contain_text("Out")
    expect(table.phone.locator(".supplies li").first).to_have_text(
        re.compile(r"Aiko\s*7 cars left\s*10 sticks left\s*22 grey discs left\s*2 yellow")
    )


def test_a_refusal_uses_names(sit):
    table = sit(AIKOS)
    table.tap("Something else…")
    table.tap("Build from Aiko’s second column")
    table.tap_map((75, 150))
    table.tap("Up to 3")
    expect(table.phone.locator("#highway-refusal")).to_contain_text("It is Ben’s turn, not Aiko’s.")


def test_a_question_about_a_shape_is_in_view_until_it_is_answered(sit):
    shapes = [{"type": "car-type", "road": n, "car": 0, "car_type": 1} for n in (0, 1)]
    table = sit(*shapes, AIKOS, BENS, variant="missions")
    assert out_of_view(table.phone, ".shapes button") == []
    table.enter({"type": "road", "start": 2, "to_mm": [75, 150], "height": 3})
    expect(table.phone.locator(".shapes")).to_contain_text("the car on Ben’s second road")


def test_a_fall_asks_who_and_what_before_it_offers_a_penalty(sit):
    table = sit(AIKOS, BENS)
    table.tap("It fell")
    expect(table.phone.get_by_role("dialog")).to_contain_text("Who knocked it down?")
    table.sending(table.phone.get_by_role("dialog").get_by_role("button", name="Ben").tap)
    assert table.city.collapse.player == PINK


def test_an_alarm_with_nothing_marked_does_not_lead_with_no_penalty(sit):
    table = sit(AIKOS, BENS, {"type": "collapse", "player": BLUE})
    lead = table.phone.locator(".halted .primary")
    expect(lead).to_have_text("Choose what fell…")
    table.enter({"type": "blame", "pieces": [{"kind": "road", "id": 3}]})
    expect(lead).to_have_text("Confirm the penalty")


def test_a_tap_on_a_car_marks_the_car(sit):
    table = sit(AIKOS, BENS, {"type": "collapse", "player": BLUE})
    road, parking = table.city.roads[3], Layout(table.city).parking[3]
    table.sending(lambda: table.tap_map(between(road.from_mm, road.to_mm, parking.cars[0])))
    assert [(piece.kind, piece.id) for piece in table.city.collapse.pieces] == [("car", 3)]


def test_the_winning_road_can_fall_too(sit, evening):
    table = sit(AIKOS, BENS | {"cars": 9})
    assert evening.game.finished
    table.report_fall("Ben")
    assert not evening.game.finished
    table.send("No penalty")
    table.send("Rebuilt")
    assert evening.game.winners == (PINK,)


def test_the_tv_accounts_for_every_fallen_piece(evening, browse):
    table = Screens(evening, browse, ["Aiko", "Ben"])
    pieces = [{"kind": kind, "id": n} for kind in ("road", "column", "car") for n in (0, 1, 3)]
    for move in (*Game().moves, AIKOS, BENS, {"type": "collapse", "pieces": pieces}):
        evening.table.play(OWNER, move)
    expect(table.tv.locator(".fallen li")).to_have_text(
        ["Aiko: 1 road, 1 column, 1 car", "Ben: 2 roads, 2 columns, 2 cars"]
    )
