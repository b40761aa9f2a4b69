"""Straightens the grid, and asks the network what each cell holds."""

from typing import NamedTuple

import cv2
import numpy as np

from ..rules.grid import SIZE
from .labels import HIDDEN, TURNED
from .network import Floats, Grey, log_softmax, run, trained

CELL_PX = 36
MARGIN_PX = 6  # a little of each neighbour shows where its route ends
SQUARE = np.array([[0, 0], [SIZE, 0], [SIZE, SIZE], [0, SIZE]], np.float32)


class Sight(NamedTuple):
    """The 49 cells, row by row as they lie in the straightened picture."""

    labels: Floats  # the logarithm of each label's chance, if the cell can be seen
    hidden: Floats  # the chance that it cannot
    box: Floats  # for each corner, clockwise from the top right: that the round's box is there

    def turned(self) -> "Sight":
        """As if the picture had been given a quarter turn clockwise."""
        order = np.rot90(np.arange(SIZE * SIZE).reshape(SIZE, SIZE), -1).ravel()
        labels = self.labels[order][:, np.argsort(TURNED[:HIDDEN])]
        return Sight(labels, self.hidden[order], np.roll(self.box[order], 1, axis=1))


def straightened(photo: Grey, corners: Floats, cell_px: int, margin_px: int) -> Grey:
    """The grid from straight above, with the first of `corners` at the top left."""
    side_px = SIZE * cell_px + 2 * margin_px
    # Warping does not average, so it is done at no less than the photo's own scale.
    longest_px = float(np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1).max())
    finer = int(np.clip(np.ceil(longest_px / (SIZE * cell_px)), 1, 4))
    target = (SQUARE * cell_px + margin_px) * finer - 0.5
    warp = cv2.getPerspectiveTransform(corners.astype(np.float32), target)
    fine = cv2.warpPerspective(photo, warp, (side_px * finer,) * 2, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(cv2.resize(fine, (side_px,) * 2, interpolation=cv2.INTER_AREA), np.uint8)


def cut_out(photo: Grey, corners: Floats, margin_px: int = MARGIN_PX) -> Grey:
    grid = straightened(photo, corners, CELL_PX, margin_px)
    side_px = CELL_PX + 2 * margin_px
    starts = range(0, SIZE * CELL_PX, CELL_PX)
    return np.stack([grid[y : y + side_px, x : x + side_px] for y in starts for x in starts])


def levelled(cells: Grey) -> Floats:
    """Each with the same brightness and contrast, whatever light fell on it."""
    values = cells.astype(np.float32)
    values -= values.mean(axis=(1, 2), keepdims=True)
    values /= values.std(axis=(1, 2), keepdims=True) + 3
    return values


def look(photo: Grey, corners: Floats) -> Sight:
    """The mean of four looks, a quarter turn apart."""
    scores = np.zeros((SIZE * SIZE, HIDDEN + 1), np.float32)
    box = np.zeros((SIZE * SIZE, 4), np.float32)
    cells = levelled(cut_out(photo, corners))
    numbers = np.arange(HIDDEN + 1)
    for turns in range(4):
        seen = run(trained("cells"), np.rot90(cells, -turns, axes=(1, 2)))[:, 0, 0]
        scores += seen[:, numbers] / 4
        box += np.roll(seen[:, HIDDEN + 1 :], -turns, axis=1) / 4
        numbers = np.array(TURNED)[numbers]
    hidden = np.exp(log_softmax(scores)[:, HIDDEN])
    return Sight(log_softmax(scores[:, :HIDDEN]), hidden, log_softmax(box))
