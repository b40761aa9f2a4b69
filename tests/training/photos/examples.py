"""What the two networks learn from. Each numbered board always comes out the same."""

from random import Random

import cv2
import numpy as np

from tests.training.photos.boards import any_labels, drawn_board
from tests.training.photos.camera import any_corners, photograph
from tests.training.photos.handwriting import any_handwriting
from trestle.games.railroad.photos.cells import MARGIN_PX, SQUARE, cut_out
from trestle.games.railroad.photos.labels import HIDDEN, NUMBERS
from trestle.games.railroad.rules.grid import CELLS, SIZE

SHAPE = (544, 544)
SLACK_PX = 2  # cells are cut larger than the network's view, so that training can shift them
PATCH_PX = 160
NODES = np.mgrid[: SIZE + 1, : SIZE + 1].reshape(2, -1).T.astype(np.float32)


def examples(seed: int, number: int) -> dict[str, np.ndarray]:
    """`cells` with their `labels`, and `patches` of the photo with all the grid's `crossings`."""
    random = Random(f"{seed} {number}")
    labels = any_labels(random)
    board = drawn_board(labels, any_handwriting(random), random)
    corners = any_corners(random, SHAPE, random.uniform(0.6, 0.97))
    shot = photograph(board, corners, SHAPE, random, mishaps=True)
    warp = cv2.getPerspectiveTransform(SQUARE, corners)

    def placed(points):
        return cv2.perspectiveTransform(np.float32(points)[None], warp)[0]

    found = placed(SQUARE + [[random.gauss(0, 0.03) for _ in "xy"] for _ in SQUARE])
    cells = cut_out(shot.photo, found, MARGIN_PX + SLACK_PX)
    veils = cut_out(np.uint8(shot.veil > 0.9) * 255, found, 0).mean(axis=(1, 2)) / 255
    numbers = np.where(veils > 0.4, HIDDEN, [NUMBERS[labels[cell]] for cell in CELLS])
    # Not cells: the table beside the board, and the board cut in the wrong place.
    astray = random.choice(((0.5, random.random()), (random.random(), 0.5)))
    wrong = cut_out(shot.photo, placed(SQUARE + astray), MARGIN_PX + SLACK_PX)
    beside = cut_out(shot.photo, placed(SQUARE - 1), MARGIN_PX + SLACK_PX)
    others = [random.choice(wrong), beside[random.randrange(SIZE) * random.choice((1, SIZE))]]

    scale = random.uniform(0.45, 1.35)
    small = cv2.resize(shot.photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    crossings = (placed(NODES) + 0.5) * scale - 0.5
    starts = [[random.randint(0, len(small) - PATCH_PX) for _ in "xy"] for _ in range(2)]
    return {
        "cells": np.concatenate([cells, others]),
        "labels": np.append(numbers, [HIDDEN] * len(others)),
        "patches": np.stack([small[y : y + PATCH_PX, x : x + PATCH_PX] for x, y in starts]),
        "crossings": np.float32([crossings - start for start in starts]),
    }
