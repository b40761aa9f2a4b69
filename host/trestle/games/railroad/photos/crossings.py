"""Finds the points where the printed lines of a grid meet."""

import cv2
import numpy as np

from .network import Floats, Grey, run, trained

STRIDE_PX = 4  # the network answers for every fourth pixel
_LEAST_CHANCE = 0.2
_MOST_POINTS = 400


def evened(photo: Grey) -> Floats:
    """With the same brightness and contrast everywhere."""
    values = photo.astype(np.float32)
    values -= cv2.blur(values, (25, 25))
    values /= np.sqrt(np.abs(cv2.blur(values * values, (41, 41)))) + 3
    return values


def find_crossings(photo: Grey, long_side_px: int) -> Floats:
    """As x and y in the photo, the clearest first. They are sought in a copy of this size."""
    scale = long_side_px / max(photo.shape)
    size = [max(STRIDE_PX, round(side * scale)) for side in photo.shape[::-1]]
    small = np.asarray(cv2.resize(photo, size, interpolation=cv2.INTER_AREA), np.uint8)
    scores = run(trained("crossings"), evened(small)[None])[0, :, :, 0]
    chance = np.pad(1 / (1 + np.exp(-np.clip(scores, -30, 30))), 1)
    is_peak = chance >= np.maximum(cv2.dilate(chance, np.ones((5, 5), np.uint8)), _LEAST_CHANCE)
    rows, columns = np.nonzero(is_peak)
    best = np.argsort(-chance[rows, columns])[:_MOST_POINTS]
    down, across = (step.ravel() for step in np.mgrid[-1:2, -1:2])
    ys, xs = rows[best, None] + down, columns[best, None] + across
    weights = chance[ys, xs] / chance[ys, xs].sum(axis=1, keepdims=True)
    points = np.stack([(weights * xs).sum(axis=1), (weights * ys).sum(axis=1)], axis=1) - 1
    return np.asarray((points * STRIDE_PX + 0.5) / scale - 0.5, np.float32)
