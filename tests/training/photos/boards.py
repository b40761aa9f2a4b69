"""A made-up dry-erase board with a drawing on it, seen from straight above, in grey.

Only the proportions are those of a real board. Its look is drawn afresh each time.
"""

from collections.abc import Mapping
from random import Random

import cv2
import numpy as np

from tests.training.photos import doodles
from tests.training.photos.handwriting import OUT, Handwriting, Sketch
from trestle.games.railroad.photos.labels import LABELS, SYMBOLS
from trestle.games.railroad.rules.grid import CELLS, EXITS, NEIGHBOURS, OPPOSITE, SIZE, position
from trestle.games.railroad.rules.notation import EMPTY
from trestle.games.railroad.rules.pieces import TILES

CELL_PX = 72
SIDE_PX = (SIZE + 2) * CELL_PX  # with a cell's width all round
BOX = np.array([0, 1, 1 + 1j, 1j])
_SIDES = np.array([list(label.upper() if label in TILES else EMPTY) for label in LABELS])


def any_labels(random: Random) -> dict[str, str]:
    """Routes that mostly join, with every tile about as common as its difficulty deserves."""
    weights = np.array([_weight(label) for label in LABELS])
    weights[0] = random.choice((2, 4, 12))
    loose = random.uniform(0.15, 0.6)
    labels: dict[str, str] = {}
    for cell in random.sample(CELLS, len(CELLS)):
        odds = weights.copy()
        for side, other in enumerate(NEIGHBOURS[cell]):
            if other in labels:
                facing = _SIDES[LABELS.index(labels[other]), OPPOSITE[side]]
                ours = _SIDES[:, side]
                either_blank = (ours == ".") | (facing == ".")
                odds *= np.where(ours == facing, 1, np.where(either_blank, loose, 0.03))
        labels[cell] = random.choices(LABELS, odds.tolist())[0]
    return labels


def _weight(label: str) -> float:
    if label not in TILES:
        return 0.25
    piece = TILES[label]
    return len(piece.tiles) ** -0.7 * (0.6 if piece.station else 2 if label.islower() else 1)


def clouds(random: Random, across: int, shape: tuple[int, int] = (SIDE_PX, SIDE_PX)) -> np.ndarray:
    """Smooth noise of about unit size, with this many bumps across."""
    noise = np.random.default_rng(random.getrandbits(32)).standard_normal((across, across), "f")
    smooth = cv2.resize(noise, None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC)
    return cv2.resize(smooth, shape[::-1])


def drawn_board(labels: Mapping[str, str], hand: Handwriting, random: Random) -> np.ndarray:
    """How much light each point gives back, from 0 to 1."""
    board = _printed(random)
    board *= 1 - _leftovers(hand, random)
    ink = _ink(labels, hand, random)
    return board + (random.triangular(0.02, 0.55, 0.08) * float(board.mean()) - board) * ink


def _middle(cell: str) -> complex:
    return complex(*position(cell)) + 0.5 + 0.5j


def _pixels(points: np.ndarray) -> np.ndarray:
    """In sixteenths."""
    placed = ((np.asarray(points, complex) + 1 + 1j) * CELL_PX - 0.5 - 0.5j) * 16
    return placed.view(float).reshape(-1, 2).astype(np.int32)


def _lines(canvas: np.ndarray, strokes: list, shade: float, width: float) -> None:
    # A smoothed line comes out about a pixel wider than is asked for.
    width_px = max(1, round(width * CELL_PX - 0.7))
    lines = [_pixels(stroke) for stroke in strokes]
    cv2.polylines(canvas, lines, False, shade, width_px, cv2.LINE_AA, 4)


def _fill(canvas: np.ndarray, outline: np.ndarray, shade: float) -> None:
    cv2.fillPoly(canvas, [_pixels(outline)], shade, cv2.LINE_AA, 4)


def _printed(random: Random) -> np.ndarray:
    between = random.uniform
    tone = between(125, 225)
    wash = clouds(random, 4) * between(2, 16) + clouds(random, 90) * between(0, 5)
    wash += np.tanh(clouds(random, 14) * between(1, 12)) * between(0, 8)
    board = np.clip(tone + wash, 40, 255).astype(np.uint8)
    centre = np.s_[3 * CELL_PX : 6 * CELL_PX, 3 * CELL_PX : 6 * CELL_PX]
    paler = between(0, 0.8)
    board[centre] = cv2.convertScaleAbs(board[centre], None, 1 - paler, 245 * paler)
    box, white, slant = between(0.2, 0.31), between(tone + 18, 262), between(0, 0.04)
    buildings = random.choice((0, 0, 0.25))
    for cell in CELLS:
        corner = _middle(cell) + 0.5 - 0.5j
        _fill(board, corner + np.array([-box, 0, 1j * box, slant - box + 1j * box]), white)
        if random.random() < buildings:
            _building(board, _middle(cell), tone, random)
    dark, thin = between(5, 0.55 * tone), between(0.01, 0.036)
    grid = [[n, n + SIZE * 1j] for n in range(SIZE + 1)]
    if random.random() < 0.85:  # the guides for where a route crosses a side
        apart, long = between(0.08, 0.13), between(0.03, 0.06)
        for line in range(SIZE + 1):
            for along in np.arange(SIZE) + 0.5:
                for step, half in ((-apart, long), (0, long * 0.6), (apart, long)):
                    ends = np.clip([line - half, line + half], 0, SIZE)
                    grid.append(ends + 1j * (along + step))
    _lines(board, grid + [1j * np.conj(line) for line in grid], dark, thin)
    ring = np.append(BOX, 0)
    _lines(board, [2 + 2j + 3 * ring], between(30, 150), between(0.02, 0.06))
    _lines(board, [SIZE * ring], between(5, dark), between(0.025, 0.08))
    _surroundings(board, dark, thin, random)
    return board.astype(np.float32) / 255


def _building(board: np.ndarray, middle: complex, tone: float, random: Random) -> None:
    """Printed faintly in the middle of a Challenge cell, or strongly in a corner."""
    faint = random.random() < 0.6
    at = middle if faint else middle + random.choice((-0.3 - 0.3j, -0.3 + 0.3j, 0.3 + 0.3j))
    size = random.uniform(0.18, 0.33) if faint else random.uniform(0.08, 0.15)
    roof = [complex(x, random.uniform(-1, 0)) for x in np.linspace(-1, 1, random.randint(3, 7))]
    shade = tone * (random.uniform(0.7, 1.3) if faint else random.uniform(0.3, 1.3))
    _fill(board, at + size * np.array([-1 + 1j, *roof, 1 + 1j]), shade)


def _surroundings(board: np.ndarray, dark: float, thin: float, random: Random) -> None:
    between = random.uniform
    shade, size = between(40, 170), between(0.12, 0.22)
    for cell, (side, kind) in EXITS.items():
        edge, out = _middle(cell) + OUT[side] / 2, OUT[side]
        if kind == "H":
            stub = [[0.1j, 0.45 + 0.1j], [-0.1j, 0.45 - 0.1j], [0.15, 0.25], [0.33, 0.43]]
        else:
            stub = [[0, 0.45], [0.22 - 0.09j, 0.22 + 0.09j], [0.35 - 0.09j, 0.35 + 0.09j]]
        _lines(board, [edge + out * np.array(line) for line in stub], dark, thin * 1.3)
        arrow = np.array([-0.4 - 0.5j, -0.5j, -1j, 1.1, 1j, 0.5j, -0.4 + 0.5j])
        _fill(board, edge + out * size * arrow, shade)
    if random.random() < 0.6:  # a fold, and the boxes of a score track
        _lines(board, [[-1 - 1j * (y := between(0.1, 0.4)), 8 - 1j * y]], between(dark, 200), thin)
        pitch = between(0.5, 1.1)
        for x in np.arange(between(-0.5, 2), 7, pitch):
            _fill(board, x - 0.95j + BOX.real * pitch * 0.8 + 0.45j * BOX.imag, between(170, 255))


def _leftovers(hand: Handwriting, random: Random) -> np.ndarray:
    """What the eraser left: smears, the ghosts of routes, and crumbs."""
    between = random.uniform
    smears, ghosts = np.zeros((2, SIDE_PX, SIDE_PX), np.uint8)
    for _ in range(random.choice((0, 6, 15, 30))):
        at = complex(between(0, SIZE), between(0, SIZE))
        sweep = between(0, 0.45) * np.exp(1j * between(0, 6.3))
        _lines(smears, [[at, at + sweep]], between(15, 115), between(0.06, 0.35))
    for cell in random.sample(CELLS, random.choice((0, 0, 3, 8))):
        sketch = Sketch(random.choice(list(TILES)), hand, random)
        _lines(ghosts, [_middle(cell) + s for s in sketch.strokes], between(10, 50), hand.pen * 1.3)
    for _ in range(random.choice((0, 10, 40))):
        at = complex(between(0, SIZE), between(0, SIZE))
        _lines(ghosts, [[at, at + between(0, 0.04)]], between(60, 220), between(0.01, 0.04))
    soft = random.choice((3, 7, 11))
    return cv2.add(cv2.blur(smears, (soft, soft)), cv2.blur(ghosts, (2, 2))) / np.float32(255)


def _ink(labels: Mapping[str, str], hand: Handwriting, random: Random) -> np.ndarray:
    between = random.uniform
    ink = np.zeros((SIDE_PX, SIDE_PX), np.uint8)
    numbered, marked = random.choice((0, 0.9, 1)), random.choice((0, 0, 0, 0.2))
    digit_size, inset = between(0.07, 0.15), between(0.3, 0.39)
    for cell in CELLS:
        label, middle = labels.get(cell, EMPTY), _middle(cell)
        pen, shade = hand.pen * between(0.85, 1.15), between(205, 255)
        strokes = doodles.corner_mark(random) if random.random() < marked else []
        if label in SYMBOLS:
            turn = between(0.85, 1.1) * np.exp(1j * random.gauss(0, 0.12))
            strokes += [stroke * turn for stroke in doodles.SYMBOLS[label](random)]
        elif label != EMPTY:
            sketch = Sketch(label, hand, random)
            strokes += sketch.strokes
            for blot in sketch.blots:
                _fill(ink, middle + blot, shade)
        shift = middle + complex(random.gauss(0, hand.shake), random.gauss(0, hand.shake))
        _lines(ink, [shift + stroke for stroke in strokes], shade, pen)
        if label != EMPTY and random.random() < numbered:
            at = shift + complex(inset + between(-0.04, 0.04), -inset + between(-0.04, 0.04))
            _lines(ink, [at + digit_size * doodles.digit(random)], shade, min(pen, 0.055))
    # No hand is steady, and a marker skips and runs dry.
    ys, xs = np.indices(ink.shape, np.float32)
    for along in (xs, ys):
        along += clouds(random, random.randint(20, 50)) * (CELL_PX * between(0.003, 0.02))
    shaky = cv2.remap(ink, xs, ys, cv2.INTER_LINEAR).astype(np.float32) / 255
    dry = clouds(random, random.randint(25, 110)) * between(0, 0.28)
    return shaky * np.clip(between(0.9, 1.2) + dry, 0.1, 1)
