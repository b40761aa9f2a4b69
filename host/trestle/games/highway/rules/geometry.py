"""Points and straight lines, seen from above."""

import math
from collections.abc import Sequence
from itertools import pairwise

from trestle.sdk import Point

Bounds = tuple[float, float, float, float]  # west, south, east, north


def box_round(a: Point, b: Point) -> Bounds:
    (ax, ay), (bx, by) = a, b
    west, east = (ax, bx) if ax < bx else (bx, ax)
    south, north = (ay, by) if ay < by else (by, ay)
    return west, south, east, north


def meet(a: Point, b: Point, c: Point, d: Point) -> tuple[float, float] | None:
    """Where a-b crosses c-d, as a fraction of the way along each."""
    abx, aby, cdx, cdy = b[0] - a[0], b[1] - a[1], d[0] - c[0], d[1] - c[1]
    turn = abx * cdy - aby * cdx
    if turn == 0:
        return None
    acx, acy = c[0] - a[0], c[1] - a[1]
    along_ab = (acx * cdy - acy * cdx) / turn
    if not 0 < along_ab < 1:
        return None
    along_cd = (acx * aby - acy * abx) / turn
    return (along_ab, along_cd) if 0 < along_cd < 1 else None


def between(a: Point, b: Point, fraction: float) -> Point:
    return a[0] + (b[0] - a[0]) * fraction, a[1] + (b[1] - a[1]) * fraction


def distance_to_line(point: Point, a: Point, b: Point) -> float:
    """From `point` to the nearest spot between a and b."""
    abx, aby, apx, apy = b[0] - a[0], b[1] - a[1], point[0] - a[0], point[1] - a[1]
    along, squared = apx * abx + apy * aby, abx * abx + aby * aby
    if along <= 0:
        return math.hypot(apx, apy)
    if along >= squared:
        return math.dist(point, b)
    return abs(apx * aby - apy * abx) / math.sqrt(squared)


def encloses(outline: Sequence[Point], point: Point) -> bool:
    """Whether a ray from `point` leaves the closed outline an odd number of times."""
    x, y = point
    inside = False
    for (ax, ay), (bx, by) in pairwise([*outline, outline[0]]):
        if (ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay):
            inside = not inside
    return inside
