"""Picks the board's grid out of the crossings that were found, in any perspective."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations

import cv2
import numpy as np
from numpy.typing import NDArray

from ..rules.grid import SIZE
from .cells import SQUARE
from .network import Floats

NODES = SIZE + 1
LEAST_NODES = 14  # fewer than this can line up by chance
_REACH = 12  # a lattice is followed this many cells from its seed, each way
_SLIP = 0.2  # how far a crossing may lie from its place, in cells
_MOST_SEEDS = 60
_MOST_BEYOND = 15  # score boxes and the card's edge can fall in line with the grid


@dataclass(frozen=True)
class Lattice:
    """Crossings that lie in rows and columns."""

    places: NDArray[np.int64]  # the column and the row of each
    points: Floats

    def windows(self) -> list["Lattice"]:
        """The 8 by 8 parts that could be the board, each counted from its own corner."""
        low, high = self.places.min(axis=0), self.places.max(axis=0) - SIZE
        spans = [range(min(a, b), max(a, b) + 1) for a, b in zip(low, high, strict=True)]
        found = []
        for corner in ((column, row) for column in spans[0] for row in spans[1]):
            places = self.places - corner
            inside = ((places >= 0) & (places <= SIZE)).all(axis=1)
            found.append(Lattice(places[inside], self.points[inside]))
        return sorted(found, key=lambda window: -len(window.points))

    @property
    def corners(self) -> Floats:
        """Of its first 8 by 8. They fall together if the points fix no perspective."""
        places = self.places.astype(np.float32)
        warp = cv2.findHomography(places, self.points)[0] if len(places) >= 4 else None
        return np.zeros_like(SQUARE) if warp is None else _warped(SQUARE, warp)


def find_lattice(points: Floats) -> Lattice | None:
    """The one that fills most of a board. Of two whole boards, the larger."""
    taken = np.zeros(len(points), bool)
    found = []
    for seed in range(min(len(points), _MOST_SEEDS)):
        for square in () if taken[seed] else _squares(points, seed):
            places, members = _grown(points, square)
            if len(members) >= LEAST_NODES and len({*places[:, 0]}) > 2 < len({*places[:, 1]}):
                taken[members] = True
                found.append(Lattice(places, points[members]))
                break
    # A checked cloth or a tiled table has more crossings than any board, but they do not stop.
    bounded = [each for each in found if len(each.points) - _on_board(each) <= _MOST_BEYOND]
    return max(bounded, key=_merit, default=None)


def snapped(corners: Floats, points: Floats) -> Floats:
    """Corners that were placed by a finger, moved onto the grid if its crossings can be seen."""
    for slip in (0.4, 0.3, _SLIP) if len(points) else ():
        places, members = _matched(points, cv2.getPerspectiveTransform(SQUARE, corners), slip)
        inside = ((places >= 0) & (places <= SIZE)).all(axis=1)
        if inside.sum() < NODES * NODES / 2:
            break
        corners = Lattice(places[inside], points[members[inside]]).corners
    return corners


def _merit(lattice: Lattice) -> float:
    area = cv2.contourArea(cv2.convexHull(lattice.points))
    return float(_on_board(lattice) + 8 * np.log(area + 1))


def _on_board(lattice: Lattice) -> int:
    return len(lattice.windows()[0].points)


def _warped(points: NDArray[np.generic], warp: NDArray[np.generic]) -> Floats:
    moved = cv2.perspectiveTransform(points.astype(np.float32)[None], np.asarray(warp, float))
    return np.asarray(moved[0], np.float32)


def _squares(points: Floats, seed: int) -> Iterator[list[int]]:
    """Four points that could be a cell with a corner at `seed`, clockwise."""
    steps = (points - points[seed]) @ np.array([1, 1j])
    for a, b in permutations(np.argsort(np.abs(steps))[1:5].tolist(), 2):
        turn = steps[b] / steps[a]
        if 0.5 < abs(turn) < 2 and abs(np.angle(turn, deg=True) - 90) < 35:
            misses = np.abs(steps - steps[a] - steps[b])
            if misses.min() < _SLIP * abs(steps[a]):
                yield [seed, a, int(misses.argmin()), b]


def _grown(points: Floats, square: list[int]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    places, members = (SQUARE / SIZE).astype(np.int64), np.array(square)
    for _ in range(_REACH):
        if len(members) < 9:  # too few to tell the perspective
            known = np.column_stack([places, np.ones(len(places))])
            warp = np.vstack([np.linalg.lstsq(known, points[members])[0].T, [0, 0, 1]])
        else:
            warp = cv2.findHomography(places.astype(np.float32), points[members])[0]
        if warp is None or abs(np.linalg.det(warp)) < 1e-6:
            break
        fitting, candidates = _matched(points, warp, _SLIP)
        beside = np.abs(fitting[:, None] - places).max(axis=2).min(axis=1) <= 1
        if beside.sum() <= len(members):
            break
        places, members = fitting[beside], candidates[beside]
    return places, members


def _matched(
    points: Floats, warp: NDArray[np.generic], slip: float
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The places that have a point, and which point is nearest to each."""
    exact = _warped(points, np.linalg.pinv(np.asarray(warp, float))).clip(-99, 99)
    places = exact.round().astype(np.int64)
    misses = np.linalg.norm(exact - places, axis=1)
    close = np.argsort(misses)[: (misses < slip).sum()]
    unique, first = np.unique(places[close], axis=0, return_index=True)
    return unique, close[first]
