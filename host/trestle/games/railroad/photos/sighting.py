"""Finds the board in a photo and looks at its cells, or says what is wrong with the photo."""

from dataclasses import dataclass

import cv2
import numpy as np

from ..rules.grid import CELLS, SIZE
from .cells import Sight, cut_out, look
from .crossings import find_crossings
from .lattice import NODES, Lattice, find_lattice, snapped
from .network import Floats, Grey
from .quality import has_lines, is_blurred, what_hides, why_no_board
from .refusals import refusal

# The network finds cells of 15 to 70 pixels, so a far or a near board needs another size.
_SEARCH_SIDES_PX = (640, 1100, 400)
_ENOUGH_NODES = 56
_MOST_HIDDEN = 5
_LEAST_CELL_PX = 17

cv2.setNumThreads(1)  # the host has dice and pages to attend to


@dataclass(frozen=True)
class FoundBoard:
    sight: Sight
    corners: Floats  # clockwise, from the top left of `sight`
    flaw: str  # a refusal's code for what spoils it, though not enough to refuse it


def sight_board(photo: Grey, corners: Floats | None = None) -> FoundBoard:
    """`corners` are a player's, in any order."""
    if corners is None:
        corners, sight = _found(photo)
    else:
        corners = _placed(photo, corners)
        sight = look(photo, corners)
    hidden, blurred = (sight.hidden > 0.5).sum(), is_blurred(photo, corners)
    if _beyond_px(photo, corners) > 0.2 * _cell_px(corners):
        is_board = (sight.hidden[_in_view(photo, corners)] > 0.5).sum() <= _MOST_HIDDEN
        raise refusal("cut-off" if is_board else why_no_board(photo))
    if _cell_px(corners) < _LEAST_CELL_PX:
        raise refusal("too-far")
    if hidden > len(CELLS) / 2 or not has_lines(photo, corners):
        raise refusal(why_no_board(photo))
    flaw = "blurred" if blurred else what_hides(photo, corners, sight.hidden) if hidden else ""
    if hidden > _MOST_HIDDEN:
        raise refusal(flaw)
    return FoundBoard(sight, corners, flaw)


def _found(photo: Grey) -> tuple[Floats, Sight]:
    windows: list[Lattice] = []
    for side_px in _SEARCH_SIDES_PX:
        if lattice := find_lattice(find_crossings(photo, side_px)):
            windows = max(windows, lattice.windows(), key=_most_nodes)
        if _most_nodes(windows) >= _ENOUGH_NODES:
            break
    # Where a whole line of crossings was missed, the cells tell on which side it lies.
    rivals = [w.corners for w in windows[:4] if len(w.points) > _most_nodes(windows) - NODES / 2]
    sights = [(corners, look(photo, corners)) for corners in rivals if _is_square(corners)]
    if not sights:
        raise refusal(why_no_board(photo))
    # Beyond the photo's edge there may be cells, whereas on the table there are none.
    return min(sights, key=lambda seen: float(seen[1].hidden[_in_view(photo, seen[0])].sum()))


def _most_nodes(windows: list[Lattice]) -> int:
    return len(windows[0].points) if windows else 0


def _placed(photo: Grey, corners: Floats) -> Floats:
    across, down = (corners - corners.mean(axis=0)).T
    corners = corners[np.argsort(np.arctan2(down, across))]
    if not _is_square(corners):
        raise refusal("no-board")
    side_px = int(np.clip(max(photo.shape) * 40 / _cell_px(corners), 300, max(_SEARCH_SIDES_PX)))
    moved = snapped(corners, find_crossings(photo, side_px))
    return moved if _is_square(moved) else corners


def _is_square(corners: Floats) -> bool:
    """Whether a square could look like this."""
    sides = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1)
    return bool(sides.min() > max(SIZE, sides.max() / 4) and cv2.isContourConvex(corners))


def _cell_px(corners: Floats) -> float:
    return float(cv2.contourArea(corners) ** 0.5 / SIZE)


def _beyond_px(photo: Grey, corners: Floats) -> float:
    return float(max(-corners.min(), (corners - photo.shape[::-1]).max()))


def _in_view(photo: Grey, corners: Floats) -> list[int]:
    inside = np.zeros_like(photo)
    inside[1:-1, 1:-1] = 255
    return [n for n, cell in enumerate(cut_out(inside, corners, 0)) if cell.mean() > 230]
