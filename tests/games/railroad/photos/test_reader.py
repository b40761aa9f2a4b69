"""From made-up photos to boards, or to a sentence that says what to do."""

import json
from functools import cache
from random import Random

import cv2
import numpy as np
import pytest

from tests.games.railroad.photos.made_up import SHAPE, played, shot_of
from tests.training.photos.camera import table
from trestle.games.railroad.photos.files import open_photo
from trestle.games.railroad.photos.labels import label_at
from trestle.games.railroad.photos.network import WEIGHTS
from trestle.games.railroad.photos.reader import read_photo
from trestle.games.railroad.photos.refusals import SENTENCES
from trestle.games.railroad.rules import CELLS, RULES, Board, read_board
from trestle.games.railroad.rules.snapshots import dues
from trestle.refusals import Refusal

pytestmark = pytest.mark.slow

CORNERS = np.float32([[90, 170], [640, 150], [670, 740], [60, 720]])


@cache
def finished():
    return played(0)[-1][1]


def plain_photo():
    return shot_of(finished(), 0, corners=CORNERS).photo


def wrong(reading, board):
    return {cell for cell in CELLS if label_at(reading.board, cell) != label_at(board, cell)}


def code_for(photo, **given):
    with pytest.raises(Refusal) as refused:
        read_photo(np.ascontiguousarray(photo), **given)
    return refused.value.code


def test_the_weights_are_small():
    assert 0 < sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 2_000_000


@pytest.mark.parametrize("turns", range(4))
def test_a_board_is_read_whichever_way_up_it_lies(turns):
    reading = read_photo(np.ascontiguousarray(np.rot90(plain_photo(), turns)))
    assert wrong(reading, finished()) == set()
    assert len(reading.unsure) <= 2


def test_the_corners_are_found_and_an_empty_board_is_empty():
    shot = shot_of(Board(), 1)
    reading = read_photo(shot.photo)
    assert np.abs(reading.corners - shot.corners).max() < 6
    assert reading.board == Board()


def test_challenge_routes_and_rainbow_symbols_are_read_at_the_end_of_a_game():
    options = {"core": "challenge", "expansion": "rainbow"}
    rounds, state = played(2, **options), RULES.start(1, {**options, "real_boards": True})
    for roll, _ in rounds:
        state = RULES.apply(state, roll)
    board = rounds[-1][1]
    reading = read_photo(shot_of(board, 2).photo, dues(state, 0))
    assert len({mark.name for mark in board.marks.values()}) > 1
    assert (wrong(reading, board), reading.advice, reading.due.round) == (set(), "", 6)


def test_a_photo_that_comes_after_the_next_roll_is_taken_for_its_own_round():
    rounds, state = played(3), RULES.start(1, {"real_boards": True})
    for roll, _ in rounds[:3]:
        state = RULES.apply(state, roll)
    for number in (2, 3):
        board = rounds[number - 1][1]
        reading = read_photo(shot_of(board, number).photo, dues(state, 0))
        assert (reading.due.round, wrong(reading, board), reading.advice) == (number, set(), "")


def test_a_table_is_no_board_even_with_a_checked_cloth_or_corners_on_it():
    for seed in range(4):
        assert code_for(np.uint8(table(Random(seed), SHAPE) * 255)) in ("no-board", "blurred")
    rows, columns = np.indices(SHAPE)
    chequers = np.uint8((rows // 70 + columns // 70) % 2 * 150 + 50)
    assert code_for(chequers) == "no-board"
    assert code_for(chequers, corners=CORNERS) == "no-board"
    squared_paper = np.where((rows % 60 < 2) | (columns % 60 < 2), 40, 200).astype(np.uint8)
    assert code_for(squared_paper) == "no-board"
    assert code_for(np.full((1, 1), 200, np.uint8)) == "no-board"


@pytest.mark.parametrize("kept", [np.s_[:450], np.s_[:, 300:], np.s_[:, :600], np.s_[215:]])
def test_part_of_a_board_is_refused(kept):
    assert code_for(plain_photo()[kept]) == "cut-off"


def test_blur_darkness_and_distance_are_each_named():
    photo = plain_photo()
    assert code_for(cv2.GaussianBlur(photo, (0, 0), 11)) == "blurred"
    # A long streak can pass for wood grain, so the sentence for no board says this too.
    assert "Hold the phone still" in SENTENCES[code_for(cv2.blur(photo, (45, 1)))]
    assert code_for(photo // 80) == "too-dark"
    assert code_for(cv2.resize(photo, None, fx=0.19, fy=0.19, interpolation=3)) == "too-far"


@pytest.mark.parametrize("blur_px", [3, 5, 7, 9])
def test_blur_on_the_way_to_that_gives_doubt_and_no_confident_mistake(blur_px):
    try:
        reading = read_photo(cv2.GaussianBlur(plain_photo(), (0, 0), blur_px))
    except Refusal as refusal:
        said = refusal.sentence
    else:
        assert wrong(reading, finished()) <= set(reading.unsure)
        said = reading.advice if reading.unsure else None
    assert said is None or "Hold the phone still" in said


@pytest.mark.parametrize(("shade", "code"), [(255, "glare"), (90, "covered")])
def test_a_few_hidden_cells_are_unsure_and_many_are_refused(shade, code):
    reading = read_photo(cv2.circle(plain_photo(), (280, 350), 62, shade, -1))
    assert wrong(reading, finished()) <= set(reading.unsure)
    assert "C3" in reading.unsure
    assert "hides part of the board" in reading.advice
    assert code_for(cv2.circle(plain_photo(), (280, 350), 170, shade, -1)) == code


def test_corners_from_a_clumsy_finger_in_any_order_are_put_right():
    rough = CORNERS[[2, 0, 3, 1]] + np.float32([[18, -14], [-15, 17], [16, 15], [-12, -18]])
    reading = read_photo(plain_photo(), corners=rough)
    assert np.abs(reading.corners - CORNERS).max() < 6
    assert wrong(reading, finished()) == set()
    assert code_for(plain_photo(), corners=np.float32([[5, 5]] * 4)) == "no-board"


def test_reference_photos_of_finished_boards(data_dir):
    lines = (data_dir / "photos" / "truth.jsonl").read_text().splitlines()[-6:]
    mistakes = [
        wrong(
            read_photo(open_photo((data_dir / "photos" / truth["file"]).read_bytes())),
            read_board("\n".join(truth["board"])).board,
        )
        for truth in map(json.loads, lines)
    ]
    assert sum(map(len, mistakes)) <= 0.01 * len(CELLS) * len(lines)
