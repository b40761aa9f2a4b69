"""Cutting the signal into quiet levels and the handling between them."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import hypot, inf, sqrt
from statistics import fmean

from trestle.sensing.blocks import BLOCK_S, Block
from trestle.sensing.frames import Frame
from trestle.sensing.noise import Noise, air_correlation
from trestle.sensing.observation import Cause
from trestle.sensing.plateaus import Plateaus, Stillness

EDGE_BLOCKS = 5  # an edge compares the last two of these with the first two
QUIET_EDGES = 5  # 0.9 s in all: longer than a finger rests
LEVEL_BLOCKS = 8
MAX_LEVEL_BLOCKS = 25
MAX_HANDLING_BLOCKS = 200
REST_BLOCKS = 4  # a stick may lie on one end for nearly this long, as it is laid
MAX_PAUSES = 5
EDGE_SIGMAS = 4.5
EDGE_SHARE = 0.75  # of the least change that matters
MIN_TREMOR_G, TREMOR_SIGMAS = 0.2, 6.5
MIN_SHAKE_G, SHAKE_SIGMAS = 0.5, 15.0
MAX_SLOPE_G_PER_S = 0.15

FIRST_AIR_BLOCKS = 20  # the weight of the first guess at the draught
AIR_MEMORY_BLOCKS = 400
TREMOR_MEMORY_BLOCKS = 80
_AIR_AT_EDGE = 2 * (1 - float(air_correlation(3 * BLOCK_S)))
_AIR_AT_LEVEL = 2 * (1 - float(air_correlation((LEVEL_BLOCKS - 1) * BLOCK_S)))


@dataclass
class Disturbance:
    """Everything between two levels."""

    start_s: float
    before: list[Block]
    during: list[Block] = field(default_factory=list)
    after: list[Block] = field(default_factory=list)
    pauses: list[list[Block]] = field(default_factory=list)  # rests too short to end it
    cause: Cause | None = None
    lasted_s: float = 0.0  # not counting gaps
    usual_tremor_g: float = inf  # with nothing touching the plate


class Levels:
    def __init__(self, cell_arm_mm: float, air_arm_mm: float, first_air_g: float) -> None:
        """The arms turn the noise of the weight into that of a moment. They are 0 for a pad."""
        self.disturbance: Disturbance | None = None
        self.weight_g = -inf  # of the latest level
        self.noise = Noise(0.0, first_air_g**2, 0.0)
        self.arms_mm = cell_arm_mm, air_arm_mm
        self._recent: deque[Block] = deque(maxlen=LEVEL_BLOCKS)
        self._level: deque[Block] = deque(maxlen=MAX_LEVEL_BLOCKS)
        self._plateaus = Plateaus()
        self._quiet_edges = 0
        self._air = first_air_g**2
        self._sway = 0.0
        self._tremor_g = MIN_TREMOR_G / 4
        self._air_blocks = FIRST_AIR_BLOCKS

    def add(
        self, block: Block, white: float, walk_per_s: float, least_g: float
    ) -> Disturbance | None:
        """Return the disturbance that this block ends, if any."""
        self.noise = Noise(white, max(self._air, 0.0), walk_per_s, max(self._sway, 0.0))
        self._recent.append(block)
        loud = len(self._recent) < EDGE_BLOCKS or self._is_loud(least_g)
        self._quiet_edges = 0 if loud else self._quiet_edges + 1
        if self._quiet_edges >= QUIET_EDGES:
            self._measure_air()
            self.weight_g = self._recent[LEVEL_BLOCKS // 2].weight_g

        if self._level:
            self._level.append(block)
            if loud or block.table_swing_g > self._shake_g:
                self.disturb(block.at_s - BLOCK_S / 2)
            return None
        ended = self.disturbance
        if ended:
            ended.during.append(block)
            ended.lasted_s += BLOCK_S
            ended.usual_tremor_g = max(self._tremor_g, sqrt(white))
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

    def cut(self, frames: Sequence[Frame], least_g: float) -> Disturbance | None:
        """Return the first part of the disturbance, if these frames show a rest in it."""
        ongoing, noise = self.disturbance, self.noise
        stillness = Stillness(
            least_g,
            sqrt(noise.white),
            sqrt(noise.white) * self.arms_mm[0],
            max(MIN_TREMOR_G, TREMOR_SIGMAS * sqrt(noise.white)),
            self._shake_g,
        )
        before: list[Block] = []
        if ongoing and ongoing.cause not in ("fall", "gap"):  # with these, all is one change
            before = ongoing.pauses[-1] if ongoing.pauses else ongoing.before
        rest = self._plateaus.add(frames, stillness, before)
        if not (ongoing and rest):
            return None
        if len(rest) < REST_BLOCKS and len(ongoing.pauses) < MAX_PAUSES:
            ongoing.pauses.append(rest)
            return None
        end_s = rest[-1].at_s + BLOCK_S / 2
        self.disturbance = Disturbance(end_s, rest, [b for b in ongoing.during if b.at_s > end_s])
        ongoing.during = [b for b in ongoing.during if b.at_s < rest[0].at_s - BLOCK_S / 2]
        ongoing.after = list(rest)
        self.weight_g = rest[-1].weight_g
        return ongoing

    def disturb(self, at_s: float) -> Disturbance | None:
        """End the level, if there is one, and return the disturbance under way."""
        self._plateaus.doubt()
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
        self._plateaus = Plateaus()

    def forget(self) -> None:
        """A cell failed, and its zero may have moved. The next level is compared with nothing."""
        self.disturbance = None
        self._level.clear()
        self._recent.clear()
        self._plateaus = Plateaus()

    @property
    def _shake_g(self) -> float:
        return max(MIN_SHAKE_G, SHAKE_SIGMAS * sqrt(self.noise.white))

    def _is_loud(self, least_g: float) -> bool:
        recent, noise = self._recent, self.noise
        if recent[-1].tremor_g > max(MIN_TREMOR_G, TREMOR_SIGMAS * sqrt(noise.white)):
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
        first, last = self._recent[0], self._recent[-1]
        wander = (last.weight_g - first.weight_g) ** 2
        self._air_blocks = min(self._air_blocks + 1, AIR_MEMORY_BLOCKS)
        air = (wander - 2 * self.noise.white) / _AIR_AT_LEVEL
        self._air += (air - self._air) / self._air_blocks
        # Converters that wander, each in its own way, move the moments far more than a draught.
        swayed = ((last.x_g_mm - first.x_g_mm) ** 2 + (last.y_g_mm - first.y_g_mm) ** 2) / 2
        sway = (swayed - 2 * self.noise.white * self.arms_mm[0] ** 2) / _AIR_AT_LEVEL
        self._sway += (sway - self._sway) / self._air_blocks
        # Capped, so that a finger that rests for a few seconds does not become the usual.
        tremor_g = min(last.tremor_g, 2 * max(self._tremor_g, sqrt(self.noise.white)))
        self._tremor_g += (tremor_g - self._tremor_g) / TREMOR_MEMORY_BLOCKS


def _edge_sd(noise: Noise) -> float:
    return sqrt(noise.white + _AIR_AT_EDGE * noise.air)
