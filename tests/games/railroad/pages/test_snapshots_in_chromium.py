"""Real boards that score live: by photo, by dragged corners, and by hand."""

import cv2
import numpy as np
from playwright.sync_api import expect

from tests.games.railroad.pages import fingers
from tests.games.railroad.pages.railroad_evening import RailroadEvening
from tests.games.railroad.photos.made_up import played, saved, shot_of
from tests.support.browser import assert_accessible, assert_easy_to_tap, assert_fits
from tests.support.thumbs import assert_in_view_on_small_phones
from trestle.games.railroad.rules import score_board

SMALL_PHONE = (320, 568)
# All but the further choices for a cell, which scroll.
EDITOR = ".snapshot :is(.top > *, .says, .board, canvas, .handle, .below > *, [data-likely] > *)"
CORNERS = np.float32([[90, 170], [640, 150], [670, 740], [60, 720]])


def real_table(evening, names=("Ann",), **options):
    return RailroadEvening(evening, names, dice=0, real_boards=True, **options)


def roll(night, phone, move):
    night.play(**move)
    expect(phone.locator("header .status")).to_have_text(night.evening.game.status)


def photograph(phone, photo, where=".showing"):
    file = {"name": "image.jpg", "mimeType": "image/jpeg", "buffer": saved(photo, quality=90)}
    phone.set_input_files(f"{where} input[capture]", file)


def at(cell):
    return f'.snapshot [data-at="{cell}"]'


def change(phone, cell, label):
    phone.click(at(cell))
    phone.click(f'.snapshot [data-put="{label}"]')


def confirm(phone):
    fingers.tap(phone, "[data-confirm-board]")
    expect(phone.locator(".snapshot")).to_be_hidden()


def assert_usable(phone, main_action):
    expect(phone.locator(main_action)).to_be_in_viewport(ratio=1)
    assert_accessible(phone)
    assert_fits(phone)
    assert_in_view_on_small_phones(phone, EDITOR)


def test_seven_rounds_by_photo_with_one_correction(evening, browse):
    night, rounds = real_table(evening), played(4)
    phone, tv = night.phone(browse, 0, reduced_motion="reduce"), night.tv(browse)
    for number, (dice, board) in enumerate(rounds, 1):
        roll(night, phone, dice)
        photo = shot_of(board, number, corners=CORNERS).photo
        if number == 4:
            photo, blotted = with_a_misleading_cell(board, number)
        photograph(phone, photo)
        expect(phone.locator(".snapshot h2")).to_have_text(f"After round {number}")
        if number == 4:
            expect(phone.locator(at(blotted))).to_have_attribute("data-label", "....")
            expect(phone.locator(".snapshot .says")).to_contain_text("Rolled, but not seen")
            assert_usable(phone, "[data-confirm-board]")
            assert_easy_to_tap(phone)
            phone.click(at(blotted))
            phone.click(f'[data-likely] [data-put="{board.tiles[blotted]}"]')
        confirm(phone)
        assert night.state.sheets[0].board.tiles == board.tiles
        if number < 7:
            parts = [str(p.points).replace("-", "−") for p in score_board(board).parts]
            expect(tv.locator(".player-sheet .parts b")).to_have_text(parts)
            assert_fits(tv)
    assert evening.game.finished
    total = score_board(rounds[-1][1]).total
    expect(tv.locator(".player-sheet .total")).to_have_text(str(total))


def with_a_misleading_cell(board, number):
    """A sleeve has wiped off the route that was drawn last."""
    cell = list(board.tiles)[-1]
    return shot_of(board.without_tiles(cell), number, corners=CORNERS).photo, cell


def test_a_bad_photo_says_what_to_do_and_corners_can_be_dragged(evening, browse):
    night, (dice, board) = real_table(evening), played(5)[0]
    phone = night.phone(browse, 0, SMALL_PHONE, dark=True)
    roll(night, phone, dice)
    expect(phone.locator(".showing label")).to_be_in_viewport(ratio=1)
    photo = shot_of(board, 5, corners=CORNERS).photo
    photograph(phone, cv2.GaussianBlur(photo, (0, 0), 12))
    expect(phone.locator(".snapshot .says")).to_contain_text("Hold the phone still")
    assert_usable(phone, "text=Take it again")
    assert night.state.sheets[0].seen is False

    photograph(phone, photo, '[data-in="refused"]')
    phone.click("[data-from-photo] [data-set-corners]")
    drag_corners(phone, [(0.3, 0.02), (0.7, 0.02), (0.7, 0.14), (0.3, 0.14)])
    phone.click("[data-read-again]")
    expect(phone.locator(".snapshot .says")).to_contain_text("No board can be seen")
    phone.click('[data-in="refused"] [data-set-corners]')
    drag_corners(phone, CORNERS / photo.shape[::-1] + 0.015)
    assert_usable(phone, "[data-read-again]")
    phone.click("[data-read-again]")
    confirm(phone)
    assert night.state.sheets[0].board.tiles == board.tiles


def drag_corners(phone, shares):
    box = phone.locator(".print canvas").bounding_box()
    for number, (x, y) in reversed(list(enumerate(shares))):
        phone.locator(".handle").nth(number).hover()
        phone.mouse.down()
        phone.mouse.move(box["x"] + float(x) * box["width"], box["y"] + float(y) * box["height"])
        phone.mouse.up()


def test_a_round_is_copied_by_hand_with_its_mark_after_the_next_roll(evening, browse):
    options = {"expansion": "pluck-man", "ruleset": "leaflet"}
    night, rounds = real_table(evening, ("Ann", "Bo"), **options), played(6, **options)
    phone, tv = night.phone(browse, 0, SMALL_PHONE), night.tv(browse)
    board = rounds[0][1]
    roll(night, phone, rounds[0][0])
    phone.click(".showing [data-by-hand]")
    expect(phone.locator(".snapshot .says")).to_contain_text("tap the exit")
    assert_in_view_on_small_phones(phone, EDITOR)
    phone.click(at(next(iter(board.marks))))
    first, *others = board.tiles.items()
    phone.click(at(first[0]))
    assert_usable(phone, "[data-likely] [data-put] >> nth=0")
    phone.click(f'[data-likely] [data-put="{first[1]}"]')

    roll(night, phone, rounds[1][0])
    phone.reload()
    phone.click(".showing [data-by-hand]")
    for cell, tile in others:
        change(phone, cell, tile)
    confirm(phone)
    shown = night.state.sheets[0].board
    assert (shown.tiles, shown.marks) == (board.tiles, board.marks)
    expect(tv.locator('[data-seat="0"] .as-of')).to_have_text("round 1")
    expect(tv.locator('[data-seat="1"] .stamp')).to_have_text("On a real board")
    assert tv.locator(".die .cube").first.bounding_box()["width"] > 1080 / 6
    assert_fits(tv)
