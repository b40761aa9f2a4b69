"""How made-up people draw routes with a dry-wipe marker. Lengths are in cells.

A cell runs from -0.5 to 0.5, with y downwards. A stroke is an array of complex points.
"""

from dataclasses import dataclass
from itertools import pairwise
from math import pi
from random import Random

import numpy as np

from trestle.games.railroad.rules.pieces import piece_of, strands

OUT = (-1j, 1, 1j, -1)  # towards the north, east, south and west
BEND = np.linspace(0, 1, 7)

# How common each habit is. Those of weight 0 are held out: the networks never see them.
CENTRE_LINES = {"dashes": 6, "none": 3, "solid": 0.5, "dots": 0}
TIES = {"square": 8, "slanted": 2, "ladder": 0.7, "crosses": 0}
STATIONS = {"square": 6, "disc": 3, "diamond": 0.5, "triangle": 0}
FILLS = {"solid": 4, "scribble": 4, "hollow": 1.5, "crossed": 0.5, "spiral": 0}
OVERPASSES = {"rail under": 6, "road under": 1, "both": 1.2, "bridge": 1}


@dataclass(frozen=True)
class Handwriting:
    pen: float
    road: float  # half a highway's width
    roundness: float
    shake: float
    reach: float  # how far strokes overshoot a cell's edge, or stop short of it
    dash_pitch: float
    tie_pitch: float
    tie: float  # half a tie's length
    station: float  # half a station's width
    centre_line: str
    ties: str
    station_shape: str
    fill: str
    overpass: str
    butts: bool  # a side road stops at the main road's unbroken edge
    forks: bool  # a railway junction is two curves


def pick(random: Random, habits: dict[str, float], unseen: bool = False) -> str:
    """With `unseen`, a held-out habit half of the time."""
    held_out = [name for name, weight in habits.items() if not weight]
    if unseen and held_out and random.random() < 0.5:
        return random.choice(held_out)
    return random.choices(list(habits), list(habits.values()))[0]


def any_handwriting(random: Random, unseen: bool = False) -> Handwriting:
    between = random.uniform
    pen = random.triangular(0.018, 0.1, 0.04)
    return Handwriting(
        pen=pen,
        road=between(max(0.075, pen * 1.25), 0.22),
        roundness=random.choice((0, between(0, 1), between(0.5, 1))),
        shake=random.triangular(0.002, 0.03, 0.008),
        reach=between(-0.07, 0.04),
        dash_pitch=between(0.17, 0.42),
        tie_pitch=between(max(0.11, pen * 2), 0.38),
        tie=between(0.045 + pen / 2, 0.18),
        station=between(0.12, 0.27),
        centre_line=pick(random, CENTRE_LINES, unseen),
        ties=pick(random, TIES, unseen),
        station_shape=pick(random, STATIONS, unseen),
        fill=pick(random, FILLS, unseen),
        overpass=pick(random, OVERPASSES),
        butts=random.random() < 0.2,
        forks=random.random() < 0.12,
    )


class Sketch:
    """The strokes of one tile."""

    def __init__(self, tile: str, hand: Handwriting, random: Random) -> None:
        self.hand, self.random = hand, random
        self.strokes: list[np.ndarray] = []
        self.blots: list[np.ndarray] = []  # outlines that are filled in
        self.middle = self._astray(1.6)
        self.road = hand.road * random.uniform(0.88, 1.12)
        self.ends = [
            out * (0.5 + hand.reach + random.gauss(0, 0.022) + 1j * random.gauss(0, hand.shake))
            for out in OUT
        ]
        groups = [(tile[sides[0]].upper(), sides) for sides in strands(tile)]
        if piece_of(tile).station:
            self._station(tile)
        elif piece_of(tile).id == "overpass":
            self._overpass(dict(groups)["H"], dict(groups)["R"])
        else:
            apart = len(groups) > 1
            self.road = min(self.road, 0.15) if apart else self.road
            roundness = 1.0 if apart else min(1, hand.roundness * random.uniform(0.7, 1.3))
            for kind, sides in groups:
                (self._highway if kind == "H" else self._railway)(sides, roundness)

    def _astray(self, times: float = 1) -> complex:
        spread = self.hand.shake * times
        return complex(self.random.gauss(0, spread), self.random.gauss(0, spread))

    def _path(self, a: int, b: int, roundness: float, aside: float = 0) -> np.ndarray:
        """From side `a` to side `b`, moved towards the next side clockwise from `a`."""
        left, right = OUT[a] * 1j * aside, OUT[b] * -1j * aside
        start, end = self.ends[a] + left, self.ends[b] + right
        if (a - b) % 2 == 0:
            return np.array([start, self.middle + left, end])
        corner = self.middle + left + right
        enter, leave = (corner + (point - corner) * roundness for point in (start, end))
        pull = 2.8 * BEND * (1 - BEND) / 2  # weighted so that a full bend is nearly an arc
        weights = (1 - BEND) ** 2 + pull + BEND**2
        bend = ((1 - BEND) ** 2 * enter + pull * corner + BEND**2 * leave) / weights
        return np.array([start, *bend, end])

    def _arm(self, side: int, stop: float) -> np.ndarray:
        return np.array([self.ends[side], self.middle + OUT[side] * stop])

    def _highway(self, sides: tuple[int, ...], roundness: float) -> None:
        through = [side for side in sides if (side + 2) % 4 in sides][:1]
        if len(sides) > 2 and self.hand.butts:
            self._highway((through[0], (through[0] + 2) % 4), 0)
            for side in sides:
                if (side - through[0]) % 2:
                    self._road_along(self._arm(side, self.road))
            return
        for a, b in pairwise((*sides, sides[0])):
            self.strokes.append(self._path(a, b, roundness * (1, 0.5)[len(sides) > 2], self.road))
        if len(sides) == 2:
            self._centre_line(self._path(sides[0], sides[1], roundness))
        else:
            for side in sides:
                self._centre_line(self._arm(side, 0))

    def _road_along(self, line: np.ndarray) -> None:
        heading = line[-1] - line[0]
        aside = 1j * self.road * heading / (abs(heading) + 1e-6)
        self.strokes += [line + aside, line - aside]
        self._centre_line(line)

    def _centre_line(self, line: np.ndarray) -> None:
        style, pitch = self.hand.centre_line, self.hand.dash_pitch
        if style == "none" or self.road < self.hand.pen * 1.5 or self.random.random() < 0.04:
            return
        if style == "solid":
            self.strokes.append(line)
            return
        half = 0.002 if style == "dots" else pitch * self.random.uniform(0.1, 0.27)
        for at, heading in self._along(line, pitch * (0.7 if style == "dots" else 1)):
            self.strokes.append(np.array([at - heading * half, at + heading * half]))

    def _railway(self, sides: tuple[int, ...], roundness: float) -> None:
        if len(sides) == 2:
            self._rail_along(self._path(sides[0], sides[1], roundness))
            return
        first = next(side for side in sides if (side + 2) % 4 in sides)
        self._rail_along(self._path(first, (first + 2) % 4, 0))
        for side in (side for side in sides if (side - first) % 2):
            if self.hand.forks and len(sides) == 3:
                self._rail_along(self._path(side, first, 0.8))
                self._rail_along(self._path(side, (first + 2) % 4, 0.8))
            else:
                self._rail_along(self._arm(side, 0))

    def _rail_along(self, line: np.ndarray) -> None:
        hand, tie = self.hand, self.hand.tie
        if hand.ties == "ladder" and hand.pen < 0.06:
            heading = np.gradient(line)
            aside = 1j * (0.03 + hand.pen / 2) * heading / (abs(heading) + 1e-6)
            self.strokes += [line + aside, line - aside]
            tie = max(tie, 0.13)
        else:
            self.strokes.append(line)
        slants = {"slanted": (0.5,), "crosses": (0.7, -0.7)}.get(hand.ties, (0,))
        for at, heading in self._along(line, hand.tie_pitch):
            for slant in slants if self.random.random() > 0.06 else ():
                across = heading * np.exp(1j * (pi / 2 + slant + self.random.gauss(0, 0.15)))
                one, other = (tie * self.random.uniform(0.7, 1.25) for _ in range(2))
                self.strokes.append(np.array([at - across * one, at + across * other]))

    def _along(self, line: np.ndarray, pitch: float) -> list[tuple[complex, complex]]:
        """Places about `pitch` apart, and the line's heading at each."""
        steps = np.diff(line)
        lengths = np.abs(steps) + 1e-9
        reached = np.cumsum(lengths)
        count = max(1, round(reached[-1] / pitch + self.random.uniform(-0.4, 0.4)))
        phase = self.random.uniform(0.2, 0.8)
        places = []
        for number in range(count):
            distance = reached[-1] * (number + phase + self.random.uniform(-0.15, 0.15)) / count
            n = int(reached.searchsorted(distance))
            heading = steps[n] / lengths[n]
            places.append((line[n + 1] - heading * (reached[n] - distance), heading))
        return places

    def _overpass(self, road: tuple[int, ...], rail: tuple[int, ...]) -> None:
        style = self.hand.overpass
        if style == "road under":
            for side in road:
                self._road_along(self._arm(side, self.random.uniform(0.1, 0.2)))
        else:
            self._highway(road, 0)
        if style in ("road under", "both"):
            self._railway(rail, 0)
            return
        gap = self.random.uniform(0, 0.1)
        for side in rail:
            self._rail_along(self._arm(side, min(0.32, self.road + gap)))
            if style == "bridge":
                bracket = np.array([0.13 - 0.3j, 0.05 - 0.2j, 0.05 + 0.2j, 0.13 + 0.3j]) + self.road
                self.strokes.append(self.middle + OUT[side] * bracket)

    def _station(self, tile: str) -> None:
        hand, between = self.hand, self.random.uniform
        half = hand.station * between(0.85, 1.15)
        sides = [side for side in range(4) if tile[side] != "."]
        bent = len(sides) == 2 and sum(sides) % 2 and hand.roundness > 0.5 and between(0, 1) < 0.4
        if bent:  # the station sits on the curve, and not in the middle of the cell
            self.middle += sum(OUT[side] for side in sides) * between(0.03, 0.12)
        stop = half * (1 if hand.fill in ("hollow", "crossed") else between(0, 1))
        for side in sides:
            (self._road_along if tile[side] == "H" else self._rail_along)(self._arm(side, stop))
        corners, turn, radius = {
            "square": (4, pi / 4, 1.41),
            "disc": (12, 0, 1.1),
            "diamond": (4, 0, 1.35),
            "triangle": (3, -pi / 2, 1.5),
        }[hand.station_shape]
        angles = turn + between(-0.12, 0.12) + np.arange(corners) * 2 * pi / corners
        shape = half * radius * np.exp(1j * angles) + [self._astray(0.6) for _ in angles]
        shape = shape.real * between(0.85, 1.15) + 1j * shape.imag
        self.strokes.append(self.middle + np.append(shape, shape[0]))
        if hand.fill == "solid":
            self.blots.append(self.middle + shape)
        elif hand.fill == "scribble":
            count = max(3, round(2 * half / hand.pen * between(0.6, 1.8)))
            zigzag = np.linspace(-1, 1, count) + 1j * (-1) ** np.arange(count)
            zigzag += [self._astray(4) for _ in zigzag]
            size = half * (0.9 if hand.station_shape == "square" else 0.72)
            turn = self.random.choice((1, 1j)) * np.exp(1j * between(-0.25, 0.25))
            self.strokes.append(self.middle + zigzag * size * turn)
        elif hand.fill == "crossed":
            self.strokes += [self.middle + half * 0.8 * np.array([-d, d]) for d in (1 + 1j, 1 - 1j)]
        elif hand.fill == "spiral":
            wound = np.linspace(0, 1, 40)
            self.strokes.append(self.middle + half * wound * np.exp(6j * pi * wound))
