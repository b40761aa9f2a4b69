"""What is wrong with a photo, when little or nothing can be read in it."""

import cv2
import numpy as np

from ..rules.grid import SIZE
from .cells import cut_out, straightened
from .network import Floats, Grey

_DARK = 22
_GLARING = 235
_SHARP = 2.2
_LEAST_DETAIL = 0.008  # below this there is nothing in the photo to be blurred
_CELL_PX = 60


def why_no_board(photo: Grey) -> str:
    """A refusal's code."""
    if np.percentile(photo, 90) < _DARK:
        return "too-dark"
    scale = min(1, 10 * _CELL_PX / max(photo.shape))
    size = [max(1, round(side * scale)) for side in photo.shape[::-1]]
    small = np.asarray(cv2.resize(photo, size, interpolation=cv2.INTER_AREA), np.uint8)
    return "blurred" if _is_soft(small) else "no-board"


def is_blurred(photo: Grey, corners: Floats) -> bool:
    return _is_soft(straightened(photo, corners, _CELL_PX, 0))


def what_hides(photo: Grey, corners: Floats, hidden: Floats) -> str:
    """A refusal's code, for cells that have this chance of being hidden."""
    brightest = np.percentile(cut_out(photo, corners, 0)[hidden > 0.5], 70)
    return "glare" if brightest > _GLARING else "covered"


def has_lines(photo: Grey, corners: Floats) -> bool:
    """Whether dark lines part the cells, as they do not on a chessboard or a tiled floor."""
    grid = straightened(photo, corners, _CELL_PX, 0).astype(np.float32)
    near, far = _CELL_PX // 15, _CELL_PX // 6
    darker = []
    for lines in (grid, grid.T):
        rows = lines[_CELL_PX // 4 :: _CELL_PX // 2]  # where no route crosses
        for x in range(_CELL_PX, SIZE * _CELL_PX, _CELL_PX):
            left, right = rows[:, x - far : x - near], rows[:, x + near : x + far]
            paper = np.minimum(left.max(axis=1), right.max(axis=1))
            darker.append(rows[:, x - near : x + near].min(axis=1) < 0.97 * paper)
    return bool(np.mean(darker) > 0.4)


def _is_soft(picture: Grey) -> bool:
    """Blurring a sharp picture takes much from its strongest lines, and a blurred one little."""
    sharp, soft = (_strongest_lines(picture, blur_px) for blur_px in (1.2, 3))
    return bool(soft.max() > _LEAST_DETAIL * picture.mean() and (sharp < _SHARP * soft).any())


def _strongest_lines(picture: Grey, blur_px: float) -> Floats:
    """Down and across apart, since a moving hand blurs only one way."""
    smooth = cv2.GaussianBlur(picture.astype(np.float32), (0, 0), blur_px)
    bends = [cv2.Sobel(smooth, -1, *orders) for orders in ((2, 0), (0, 2))]
    return np.asarray(np.percentile(np.abs(bends), 99, axis=(1, 2)), np.float32)
