"""A made-up phone photo of a board on a table."""

from dataclasses import dataclass
from math import pi
from random import Random

import cv2
import numpy as np

from tests.training.photos.boards import CELL_PX, SIDE_PX, clouds
from tests.training.photos.handwriting import pick
from trestle.games.railroad.photos.cells import SQUARE
from trestle.games.railroad.rules.grid import SIZE

# As in handwriting.py, weight 0 is held out.
SHADOWS = {"none": 2, "soft": 3, "hard": 2, "blinds": 0}
TABLES = {"wood": 3, "mottled": 2, "checked": 1, "cluttered": 2}


@dataclass(frozen=True)
class Shot:
    photo: np.ndarray  # grey
    corners: np.ndarray  # of the grid, clockwise from the north-west
    veil: np.ndarray  # how much of each pixel is lost to glare or lies under something


def any_corners(random: Random, shape: tuple[int, int], fill: float) -> np.ndarray:
    """The grid as a pinhole sees it, spanning `fill` of the photo's shorter side."""
    tilt, lean, distance = random.triangular(0, 0.75, 0.2), random.uniform(0, 2 * pi), 2.2
    turn = random.choice((0, 1, 2, 3)) * pi / 2 + random.gauss(0, random.choice((0.1, 0.5)))
    flat = ((SQUARE / SIZE - 0.5) @ [1, 1j]) * np.exp(1j * (turn - lean))
    depth = distance * random.uniform(0.5, 1.3)
    seen = (flat.real + 1j * flat.imag * np.cos(tilt)) / (depth + flat.imag * np.sin(tilt))
    points = (seen * np.exp(1j * lean)).view(float).reshape(4, 2)
    points -= points.min(axis=0)
    points *= fill * min(shape) / points.max()
    spare = np.array(shape[::-1]) - points.max(axis=0)
    return (points + spare * [random.uniform(0.25, 0.75) for _ in spare]).astype(np.float32)


def photograph(
    board: np.ndarray,
    corners: np.ndarray,
    shape: tuple[int, int],
    random: Random,
    mishaps: bool = False,
    unseen: bool = False,
) -> Shot:
    """With `mishaps`, glare, blur or a thing on the board may leave cells that nobody can read."""
    between = random.uniform
    cell_px = cv2.contourArea(corners) ** 0.5 / SIZE
    scene = _on_table(board, corners, cell_px, shape, random)
    veil = np.zeros(shape, np.float32)
    if mishaps and random.random() < 0.15:
        ends = [(round(between(0, shape[1])), round(between(0, shape[0]))) for _ in range(2)]
        cv2.line(veil, *ends, 1, round(cell_px * between(0.4, 2)))
        scene += (between(0.05, 0.9) + 0.06 * clouds(random, 12, shape) - scene) * veil
    light = _light(random, shape, unseen)
    scene *= light * between(0.45, 1.3)
    if random.random() < 0.55:
        strength = between(0.9, 1.6) if mishaps and random.random() < 0.3 else between(0.15, 0.75)
        glare = np.minimum(strength * _patch(random, shape, cell_px), 1)
        scene += (1.03 - scene) * glare
        veil = np.maximum(veil, glare)
    blur = between(0.035, 0.07) if mishaps and random.random() < 0.08 else between(0.002, 0.028)
    return Shot(_developed(scene, blur * cell_px, random), corners, veil)


def _on_table(board, corners, cell_px: float, shape: tuple[int, int], random: Random) -> np.ndarray:
    warp = cv2.getPerspectiveTransform((SQUARE + 1) * CELL_PX - 0.5, corners)
    if cell_px < CELL_PX:
        board = cv2.GaussianBlur(board, (0, 0), 0.35 * CELL_PX / cell_px)
    left, top, right, bottom = (round(random.uniform(0, 0.75) * CELL_PX) for _ in range(4))
    card = board[top : SIDE_PX - bottom, left : SIDE_PX - right]
    warp = warp @ np.array([[1, 0, left], [0, 1, top], [0, 0, 1]])
    scene = table(random, shape)
    return cv2.warpPerspective(card, warp, shape[::-1], scene, borderMode=cv2.BORDER_TRANSPARENT)


def table(random: Random, shape: tuple[int, int]) -> np.ndarray:
    between, kind = random.uniform, pick(random, TABLES)
    top = between(0.08, 0.9) + clouds(random, random.randint(3, 120), shape) * between(0, 0.08)
    if kind == "wood":
        top += clouds(random, 70, (shape[0], 3))[:, :1] * between(0.02, 0.1)
    elif kind == "checked":
        pitch, duty, depth = between(0.03, 0.15) * max(shape), between(0.15, 0.5), between(0.1, 0.4)
        for along in np.ogrid[: shape[0], : shape[1]]:
            top *= (1 - depth * (along / pitch % 1 < duty)).astype(np.float32)
    elif kind == "cluttered":
        for _ in range(25):
            a, b = [(round(between(0, shape[1])), round(between(0, shape[0]))) for _ in range(2)]
            random.choice((cv2.line, cv2.rectangle))(top, a, b, between(0, 1), random.randint(1, 9))
    return np.clip(top, 0, 1)


def _light(random: Random, shape: tuple[int, int], unseen: bool) -> np.ndarray:
    between, kind = random.uniform, pick(random, SHADOWS, unseen)
    light = 1 + clouds(random, 2, shape) * between(0, 0.15)
    if kind == "blinds":
        rows, columns = np.ogrid[: shape[0], : shape[1]]
        shade = np.sin((rows + between(-1, 1) * columns) * between(20, 60) / max(shape)) * 3
    else:
        edge = {"none": 0, "soft": between(1, 6), "hard": between(10, 60)}[kind]
        shade = clouds(random, random.randint(2, 5), shape) * edge
    return light * (1 - between(0.15, 0.6) * np.clip(shade, 0, 1).astype(np.float32))


def _patch(random: Random, shape: tuple[int, int], cell_px: float) -> np.ndarray:
    """A lamp's reflection, from 0 to 1."""
    rows, columns = (along.astype(np.float32) for along in np.ogrid[: shape[0], : shape[1]])
    rows, columns = (v - random.uniform(0.15, 0.85) * v.size for v in (rows, columns))
    wide, tall = (cell_px * random.uniform(0.4, 2.4) for _ in range(2))
    reach = (rows / tall) ** 2 + ((columns + random.uniform(-0.8, 0.8) * rows) / wide) ** 2
    return np.exp(-np.minimum(reach ** random.choice((1, 1, 2)), 30))


def _developed(scene: np.ndarray, blur_px: float, random: Random) -> np.ndarray:
    between = random.uniform
    if random.random() < 0.25:  # the hand moved
        half = round(blur_px * 1.7) + 1
        streak = np.zeros((2 * half + 1,) * 2, np.float32)
        x, y = random.randint(-half, half), random.randint(-half, half)
        cv2.line(streak, (half - x, half - y), (half + x, half + y), 1)
        scene = cv2.filter2D(scene, -1, streak / streak.sum())
    else:
        scene = cv2.GaussianBlur(scene, (0, 0), blur_px)
    if random.random() < 0.3:  # phones sharpen
        scene += (scene - cv2.blur(scene, (5, 5))) * between(0.2, 1)
    noise = np.random.default_rng(random.getrandbits(32)).random(scene.shape, np.float32) - 0.5
    scene = cv2.pow(np.clip(scene, 1e-3, 1), between(0.75, 1.35)) + noise * between(0, 0.07)
    photo = np.clip(scene * 255, 0, 255).astype(np.uint8)
    _, saved = cv2.imencode(".jpg", photo, [cv2.IMWRITE_JPEG_QUALITY, random.randint(45, 95)])
    return cv2.imdecode(saved, cv2.IMREAD_GRAYSCALE)
