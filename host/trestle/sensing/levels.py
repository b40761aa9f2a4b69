"""Cutting the signal into quiet levels and the handling between them."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import hypot, inf, sqrt
from statistics import fmean
from typing import NamedTuple

from trestle.sensing.frames import FRAME_S, Frame
from trestle.sensing.noise import Noise, air_correlation
from trestle.sensing.observation import Cause

BLOCK_FRAMES = 8
BLOCK_S = BLOCK_FRAMES * FRAME_S
EDGE_BLOCKS = 5  # an edge compares the last two of these with the first two
QUIET_EDGES = 5  # 0.9 s in all: longer than a finger rests, shorter than the pause between pieces
LEVEL_BLOCKS = 8
MAX_LEVEL_BLOCKS = 25
MAX_HANDLING_BLOCKS = 200
EDGE_SIGMAS = 4.5
EDGE_SHARE = 0.75  # of the least change that matters
MIN_TREMOR_G = 0.2
MIN_SHAKE_G = 0.5
MAX_SLOPE_G_PER_S = 0.15

FIRST_AIR_BLOCKS = 20  # the weight of the first guess at the draught
AIR_MEMORY_BLOCKS = 400
_AIR_AT_EDGE = 2 * (1 - float(air_correlation(3 * BLOCK_S)))
_AIR_AT_LEVEL = 2 * (1 - float(air_correlation((LEVEL_BLOCKS - 1) * BLOCK_S)))


class Block(NamedTuple):
    """A tenth of a second. Its mean cancels both the plate's ringing and a hand's tremor."""

    at_s: float
    weight_g: float
    x_g_mm: float
    y_g_mm: float
    tremor_g: float  # amplitude near 10 Hz
    swing_g: float
    table_swing_g: float


def summarise(frames: Sequence[Frame]) -> Block:
    times_s, w, x_g_mm, y_g_mm, table_g, _ = zip(*frames, strict=True)
    cosine = w[0] - w[4] + (w[1] - w[3] - w[5] + w[7]) * sqrt(0.5)
    sine = w[2] - w[6] + (w[1] + w[3] - w[5] - w[7]) * sqrt(0.5)
    return Block(
        (times_s[0] + times_s[-1]) / 2,
        sum(w) / BLOCK_FRAMES,
        sum(x_g_mm) / BLOCK_FRAMES,
        sum(y_g_mm) / BLOCK_FRAMES,
        hypot(cosine, sine) / 4,
        max(w) - min(w),
        max(table_g) - min(table_g),
    )


@dataclass
class Disturbance:
    """Everything between two levels."""

    start_s: float
    before: list[Block]
    during: list[Block] = field(default_factory=list)
    after: list[Block] = field(default_factory=list)
    cause: Cause | None = None
    lasted_s: float = 0.0  # not counting gaps


class Levels:
    def __init__(self, cell_arm_mm: float, air_arm_mm: float, first_air_g: float) -> None:
        """The arms turn the noise of the weight into that of a moment. They are 0 for a pad."""
        self.disturbance: Disturbance | None = None
        self.weight_g = -inf  # of the latest level
        self.noise = Noise(0.0, first_air_g**2, 0.0)
        self.arms_mm = cell_arm_mm, air_arm_mm
        self._recent: deque[Block] = deque(maxlen=LEVEL_BLOCKS)
        self._level: deque[Block] = deque(maxlen=MAX_LEVEL_BLOCKS)
        self._quiet_edges = 0
        self._air = first_air_g**2
        self._air_blocks = FIRST_AIR_BLOCKS

    def add(
        self, block: Block, white: float, walk_per_s: float, least_g: float
    ) -> Disturbance | None:
        """Return the disturbance that this block ends, if any."""
        self.noise = Noise(white, max(self._air, 0.0), walk_per_s)
        self._recent.append(block)
        loud = len(self._recent) < EDGE_BLOCKS or self._is_loud(least_g)
        self._quiet_edges = 0 if loud else self._quiet_edges + 1
        if self._quiet_edges >= QUIET_EDGES:
            self._measure_air()
            self.weight_g = self._recent[LEVEL_BLOCKS // 2].weight_g

        if self._level:
            self._level.append(block)
            if loud or block.table_swing_g > max(MIN_SHAKE_G, 15 * sqrt(white)):
                self.disturb(block.at_s - BLOCK_S / 2)
            return None
        ended = self.disturbance
        if ended:
            ended.during.append(block)
            ended.lasted_s += BLOCK_S
            if len(ended.during) > MAX_HANDLING_BLOCKS:
                del ended.during[MAX_HANDLING_BLOCKS // 2]
        if self._quiet_edges < QUIET_EDGES or not self._is_flat():
            return None
        self._level.extend(self._recent)
        self.disturbance = None
        if ended:
            ended.after = list(self._recent)
            del ended.during[-LEVEL_BLOCKS:]
        return ended

    def disturb(self, at_s: float) -> Disturbance | None:
        """End the level, if there is one, and return the disturbance under way."""
        if self._level:
            self.disturbance = Disturbance(at_s, list(self._level))
            self._level.clear()
        if disturbance := self.disturbance:
            # A small edge shows only when it is two blocks old.
            before = disturbance.before
            while len(before) > 1 and before[-1].at_s > at_s - 2 * BLOCK_S:
                disturbance.during.insert(0, before.pop())
        self._quiet_edges = 0
        return self.disturbance

    def skip(self, from_s: float) -> None:
        """Samples are missing. The next level is compared with the last."""
        if disturbance := self.disturb(from_s):
            disturbance.cause = disturbance.cause or "gap"
        self._recent.clear()

    def forget(self) -> None:
        """A cell failed, and its zero may have moved. The next level is compared with nothing."""
        self.disturbance = None
        self._level.clear()
        self._recent.clear()

    def _is_loud(self, least_g: float) -> bool:
        recent, noise = self._recent, self.noise
        if recent[-1].tremor_g > max(MIN_TREMOR_G, 6.5 * sqrt(noise.white)):
            return True
        a, b, c, d = recent[-5], recent[-4], recent[-2], recent[-1]
        edge_g = (c.weight_g + d.weight_g - a.weight_g - b.weight_g) / 2
        if abs(edge_g) > max(EDGE_SHARE * least_g, EDGE_SIGMAS * _edge_sd(noise)):
            return True
        x_g_mm = (c.x_g_mm + d.x_g_mm - a.x_g_mm - b.x_g_mm) / 2
        y_g_mm = (c.y_g_mm + d.y_g_mm - a.y_g_mm - b.y_g_mm) / 2
        return hypot(x_g_mm, y_g_mm) > (EDGE_SIGMAS + 1) * _edge_sd(noise.scaled(*self.arms_mm))

    def _is_flat(self) -> bool:
        """A slope too gentle to be an edge is still no level."""
        weights_g = [block.weight_g for block in self._recent]
        half = LEVEL_BLOCKS // 2
        rise_g = abs(fmean(weights_g[half:]) - fmean(weights_g[:half]))
        return rise_g < MAX_SLOPE_G_PER_S * half * BLOCK_S + 2 * _edge_sd(self.noise)

    def _measure_air(self) -> None:
        wander = (self._recent[-1].weight_g - self._recent[0].weight_g) ** 2
        self._air_blocks = min(self._air_blocks + 1, AIR_MEMORY_BLOCKS)
        air = (wander - 2 * self.noise.white) / _AIR_AT_LEVEL
        self._air += (air - self._air) / self._air_blocks


def _edge_sd(noise: Noise) -> float:
    return sqrt(noise.white + _AIR_AT_EDGE * noise.air)
