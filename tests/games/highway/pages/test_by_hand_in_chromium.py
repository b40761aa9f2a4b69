"""With no hardware at all."""

import math
import re

import pytest
from playwright.sync_api import expect

from tests.games.highway.pages.screens import Screens
from tests.games.highway.rules.games import BLUE, GREEN, PINK, Game, random_game
from trestle.games.highway.pages.camera import STILL, Anchor
from trestle.play.access import OWNER


def enter(evening, moves):
    for move in moves:
        evening.table.play(OWNER, move)


def near(at_mm):
    return pytest.approx(at_mm, abs=3)


def test_a_whole_game_by_hand_with_corrections_and_a_collapse(evening, browse):
    table = Screens(evening, browse, ["Aiko", "Ben"])
    table.send("Build the entrance")
    table.tap_map((-40, -110))
    table.send("Build the entrance")
    assert [road.to_mm for road in table.city.roads] == [(-75, 0), near((-40, -110))]
    table.build((75, 0), "Up to 2")
    table.build((-40, 40), "Up to 2")
    table.expect_on_tv("First over Aiko’s second road")
    table.expect_scores([1, 2])
    table.assert_usable()

    # An earlier road is two taps from being right, and Ben's car goes when it does.
    table.use("Fix")
    table.tap_map((30, 0))
    table.send("A junction")
    assert table.city.roads[2].junction
    table.tap_map((30, 0))
    table.tap("Another height…")
    table.send("5")
    table.expect_on_tv("First under Aiko’s second road")
    table.tap_map((30, 0))
    table.tap("Move it on the map")
    table.tap_map((-75, 150))
    table.send("Save")
    table.expect_scores([1, 1])
    table.undo()
    table.expect_scores([1, 2])

    table.use("Build")
    table.tap_map((-66, 54))
    table.tap("Down to 4")
    expect(table.phone.locator("#highway-refusal")).to_contain_text("covers Ben’s second column")
    table.send("Allow it")
    table.expect_on_tv("Overruled: Seen from above, the stick covers Ben’s second column.")
    table.tap("Fix Aiko’s third road")
    table.send("Take it away")

    table.report_fall("Aiko")
    expect(table.tv.locator(".alarm")).to_have_text("Collapse!")
    expect(table.button("Nothing fell")).to_be_visible()
    table.sending(lambda: table.tap_map((-40, -60)))
    table.expect_on_tv("Aiko pays 1 disc to Ben")
    table.tap("Another piece…")
    table.sending(table.phone.get_by_role("dialog").get_by_text("Ben’s first column").tap)
    table.expect_on_tv("Aiko pays 2 discs to Ben")
    table.assert_usable()
    table.phone.get_by_text("Choose the discs to pay").tap()
    table.phone.get_by_label("Grey").fill("0")
    table.phone.get_by_label("Yellow").fill("1")
    table.send("Pay these")
    table.expect_on_tv("Stand Ben’s first column here: 1 disc.")
    table.send("Next")
    table.expect_on_tv("Step 2 of")
    table.assert_usable()
    table.send("Rebuilt")
    assert [supply.yellow for supply in table.city.supplies] == [1, 4]

    table.tap_map((75, 150))
    table.tap("Junction…")
    table.send("3")
    table.build((-150, 140), "Down to 1")
    table.build((225, 0), "Down to 4")
    assert table.city.roads[-1].start == 2
    table.tap_map((-150, 285))
    table.tap("Exit")
    table.agree("That leaves Ben no open end to build on, so Ben will be out.")
    table.build((225, 150), "Down to 2")
    expect(table.tv.locator(".banner .status")).to_have_text("Aiko wins")
    table.expect_scores([1, 3])


def test_missions_are_set_up_typed_and_awarded_on_a_phone(evening, browse):
    names = ["<script>alert(1)</script>", '"></svg>', "Wolfeschlegelsteinhausenberger"]
    table = Screens(evening, browse, names, dark=True, variant="missions")
    table.use("City")
    table.tap("Rainbow")
    table.tap_map((20, 5))
    for _ in range(6):
        table.tap("Turn anticlockwise")
    table.send("Put it here")
    table.tap("Tower")
    table.send("Put it here")
    table.tap_map((-8, -8))
    table.send("Remove")
    assert [(t.kind, t.at_mm, t.angle_deg) for t in table.city.objects] == [
        ("rainbow", near((20, 5)), 90)
    ]

    enter(evening, Game(3).moves[:1])
    table.send("Shape 4")
    enter(evening, Game(3).moves[1:])
    table.catch_up()
    for _ in range(2):
        table.send("Shape 1")
    table.use("Build")
    table.build((75, 0), "Up to 2")
    table.build((-135, 20), "Up to 2")
    table.send("Shape 4")
    table.expect_on_tv("Matching car")
    table.tap("Award a mission")
    table.phone.get_by_label("What for").fill("<b>Stadium</b>")
    table.send(re.compile("Give to Wolfe"))
    table.expect_scores([3, 3, 3])
    expect(table.phone.locator(".award")).to_contain_text("<b>Stadium</b>")
    table.assert_usable()

    table.tap("Something else…")
    table.tap(re.compile("cannot build, and retires"))
    table.agree("retires and builds no more")
    assert (table.city.out, table.city.turn) == ((GREEN,), BLUE)


def test_the_keyboard_alone_builds_a_road(evening, browse):
    table = Screens(evening, browse, ["Aiko", "Ben"])
    enter(evening, Game().moves)
    table.catch_up()
    table.phone.locator("#highway-map").focus()
    for key in ("Shift+ArrowLeft", "ArrowLeft", "ArrowUp", "ArrowUp", "Enter"):
        table.phone.keyboard.press(key)
    expect(table.phone.locator("#highway-hint")).to_contain_text("141 mm at 72°")
    table.sending(lambda: table.phone.keyboard.press("Enter"))
    angle = math.radians(18)
    assert table.city.roads[-1].to_mm == near((-75 + 141 * math.cos(angle), 141 * math.sin(angle)))


def test_the_map_turns_to_face_a_player_on_another_side(evening, browse):
    table = Screens(evening, browse, ["Aiko", "Ben"])
    enter(evening, Game().moves)
    table.catch_up()
    table.tap("Turn the map to face me")
    box = table.phone.locator("#highway-map").bounding_box()
    # North is now to the right, so this is 150 mm north and 75 mm west.
    right, down = 0.5 + 150 / 600, 0.5 - 75 / 600
    table.phone.touchscreen.tap(box["x"] + right * box["width"], box["y"] + down * box["height"])
    table.send("Up to 2")
    assert (table.city.roads[-1].to_mm, table.city.turn) == (near((-75, 150)), PINK)


def test_the_tv_turns_the_city_that_the_picture_shows(evening, browse):
    table = Screens(evening, browse, [""] * 4, tv_size=(3840, 2160), variant="missions")
    enter(evening, random_game(1, 4, roads=8, variant="missions").moves)
    table.expect_scores(table.city.scores)
    table.expect_on_tv("Orange’s second road")
    read = """() => [...document.querySelectorAll("[data-place]")].map((slice) => {
        const { a, b, c, d, e, f } = new DOMMatrix(slice.style.transform);
        return [slice.dataset.place, [a, b, c, d, e, f]];
    })"""
    slices = table.tv.evaluate(read)
    assert {len(place.split()) for place, _ in slices} == {3, 4, 5}
    for place, matrix in slices:
        numbers = re.findall(r"-?[\d.]+", STILL(Anchor(*map(float, place.split()))))
        assert matrix[-len(numbers) :] == pytest.approx(list(map(float, numbers)), abs=0.06)

    table.tv.locator(".stage").press("ArrowRight")
    assert table.tv.evaluate(read) != slices
