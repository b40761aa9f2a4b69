"""Finds the board in a photo and looks at its cells, or says what is wrong with the photo."""

from dataclasses import dataclass

import cv2
import numpy as np

from ..rules.grid import CELLS, SIZE
from .cells import Sight, cut_out, look, straightened
from .crossings import find_crossings
from .lattice import NODES, Lattice, find_lattice, snapped
from .network import Floats, Grey
from .refusals import refusal

# The network finds cells of 15 to 70 pixels, so a far or a near board needs another size.
_SEARCH_SIDES_PX = (640, 1100, 400)
_ENOUGH_NODES = 56
_MOST_HIDDEN = 5
_LEAST_CELL_PX = 17
_WIDEST_LINE = 0.135  # in cells; a sharp printed line is about 0.03
_DARK = 22
_GLARING = 235

cv2.setNumThreads(1)  # the host has dice and pages to attend to


@dataclass(frozen=True)
class FoundBoard:
    sight: Sight
    corners: Floats  # clockwise, from the top left of `sight`
    hidden_by: str  # the refusal's code for what hides a few cells, if anything does


def sight_board(photo: Grey, corners: Floats | None = None) -> FoundBoard:
    """`corners` are a player's, in any order."""
    if corners is None:
        corners, sight = _found(photo)
    else:
        corners = _placed(photo, corners)
        sight = look(photo, corners)
    hidden = sight.hidden > 0.5
    if _beyond_px(photo, corners) > 0.2 * _cell_px(corners):
        raise refusal("cut-off")
    if _cell_px(corners) < _LEAST_CELL_PX:
        raise refusal("too-far")
    if hidden.sum() > 0.7 * len(CELLS):
        raise refusal(_why_not(photo))
    if line_width(photo, corners) > _WIDEST_LINE:
        raise refusal("blurred")
    hidden_by = ""
    if hidden.any():
        brightest = np.percentile(cut_out(photo, corners, 0)[hidden], 70)
        hidden_by = "glare" if brightest > _GLARING else "covered"
    if hidden.sum() > _MOST_HIDDEN:
        raise refusal(hidden_by)
    return FoundBoard(sight, corners, hidden_by)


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
        raise refusal(_why_not(photo))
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
    inside = np.pad(np.full((photo.shape[0] - 2, photo.shape[1] - 2), 255, np.uint8), 1)
    return [n for n, cell in enumerate(cut_out(inside, corners, 0)) if cell.mean() > 230]


def _why_not(photo: Grey) -> str:
    if np.percentile(photo, 90) < _DARK:
        return "too-dark"
    return "no-board"


def line_width(photo: Grey, corners: Floats) -> float:
    """How wide the printed lines look, in cells: the worse of those across and those down."""
    cell_px, reach_px = 72, 18
    grid = straightened(photo, corners, cell_px, 0).astype(np.float32)
    widths = []
    for lines in (grid, grid.T):
        # Between a cell's corner and the middle of its side, no route crosses the line.
        rows = np.r_[lines[cell_px // 5 :: cell_px], lines[4 * cell_px // 5 :: cell_px]]
        middles = range(cell_px, SIZE * cell_px, cell_px)
        cuts = np.concatenate([rows[:, x - reach_px : x + reach_px] for x in middles])
        paper = np.minimum(cuts[:, :reach_px].max(axis=1), cuts[:, reach_px:].max(axis=1))
        half_dark = (paper + cuts.min(axis=1)) / 2
        widths.append(float(np.percentile((cuts < half_dark[:, None]).sum(axis=1), 40)))
    return max(widths) / cell_px
