"""What a disturbance left behind: a weight added, removed or moved, and the hand that did it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from math import copysign, hypot, sqrt
from statistics import fmean, median

import numpy as np

from trestle.sensing.blocks import BLOCK_S, Block
from trestle.sensing.levels import MIN_SHAKE_G, Disturbance
from trestle.sensing.noise import Noise, jump_weights
from trestle.sensing.observation import Kind, Observation, Part, Point
from trestle.sensing.recording import Floats

MIN_SHIFT_G_MM = 18.0
RINGING_LEAK = 1 / 8  # of a block's swing stays in its mean
RINGING_AS_TREMOR = 0.14  # and this much of it looks like tremor
CREEP_G_PER_S = 0.06
MIN_PRESS_G = 0.8
# The reference's swing as a share of the plate's. A blow to the plate reaches it too, so more is
# asked for when one was heard.
SHAKE_SHARE, SHAKE_SHARE_AFTER_A_BLOW = 0.2, 0.33


@dataclass(frozen=True)
class Geometry:
    name: str
    middle_mm: Point | None  # None if the surface cannot locate
    size_mm: Point

    def place(self, weight_g: float, x_g_mm: float, y_g_mm: float) -> Point | None:
        """Where a weight with these moments is."""
        if self.middle_mm is None or not weight_g:
            return None
        x_mm, y_mm = self.middle_mm
        return round(x_mm + x_g_mm / weight_g, 1), round(y_mm + y_g_mm / weight_g, 1)

    def place_near(self, weight_g: float, x_g_mm: float, y_g_mm: float) -> Point | None:
        """The same for a rough reading, which may be beyond the edge."""
        width_mm, depth_mm = self.size_mm
        x_limit, y_limit = weight_g * width_mm / 2, weight_g * depth_mm / 2
        return self.place(
            weight_g, min(max(x_g_mm, -x_limit), x_limit), min(max(y_g_mm, -y_limit), y_limit)
        )


@dataclass(frozen=True)
class Change:
    weight_g: float
    sd_g: float
    x_g_mm: float = 0.0
    y_g_mm: float = 0.0
    sd_g_mm: float = 0.0
    parts: tuple["Change", ...] = ()

    def kind(self, least_g: float, weight_sigmas: float, shift_sigmas: float) -> Kind | None:
        """None if it could be noise."""
        if abs(self.weight_g) > max(least_g, weight_sigmas * self.sd_g):
            return "added" if self.weight_g > 0 else "removed"
        shift_g_mm = hypot(self.x_g_mm, self.y_g_mm)
        return "moved" if shift_g_mm > max(MIN_SHIFT_G_MM, shift_sigmas * self.sd_g_mm) else None


def measure(disturbance: Disturbance, noise: Noise, arms_mm: tuple[float, float]) -> Change:
    whole = _jump(disturbance.before, disturbance.after, noise, arms_mm)
    if not disturbance.pauses:
        return whole
    levels = pairwise([disturbance.before, *disturbance.pauses, disturbance.after])
    return replace(whole, parts=tuple(_jump(*pair, noise, arms_mm) for pair in levels))


def _jump(
    before: Sequence[Block], after: Sequence[Block], noise: Noise, arms_mm: tuple[float, float]
) -> Change:
    levels = [*before, *after]
    unrest = np.array([(RINGING_LEAK * b.swing_g) ** 2 / noise.white for b in levels]).clip(1)
    blocks = np.array(levels)[:, :4] - levels[0][:4]
    count = len(before)
    weights, sd_g = jump_weights(blocks[:, 0], unrest, count, noise)
    creep_per_s = _creep_per_s(blocks, count, noise, arms_mm[0])
    loads = blocks[:, 1:] - np.outer(blocks[:, 0], creep_per_s)
    weight_g = float(weights @ loads[:, 0])
    crept_g = float(creep_per_s[0] * (weights @ blocks[:, 0]))
    sd_g = hypot(sd_g, crept_g / 2)
    if not any(arms_mm):
        return Change(weight_g, sd_g)
    weights, sd_g_mm = jump_weights(blocks[:, 0], unrest, count, noise.scaled(*arms_mm))
    x_g_mm, y_g_mm = (weights @ loads[:, 1:]).tolist()
    return Change(weight_g, sd_g, x_g_mm, y_g_mm, hypot(sd_g_mm, crept_g * arms_mm[0] / 2))


def _creep_per_s(blocks: Floats, count_before: int, noise: Noise, arm_mm: float) -> Floats:
    """The slopes of weight and moments, if any. A cell drifts for seconds before it is named."""
    times = np.split(blocks[:, 0], [count_before])
    within_s = np.concatenate([part - part.mean() for part in times])
    spread_s2 = within_s @ within_s
    if not spread_s2:
        return np.zeros(3)
    slope_g_per_s, *moments = (within_s @ blocks[:, 1:] / spread_s2).tolist()
    # One cell's drift shows as much in each moment as in the weight. Air and wander do not.
    views = [slope_g_per_s, *(each / arm_mm for each in moments if arm_mm)]
    size_g_per_s = fmean(map(abs, views))
    if size_g_per_s < max(CREEP_G_PER_S + sqrt(noise.air) / 2, 4 * sqrt(noise.white / spread_s2)):
        return np.zeros(3)
    return np.array([copysign(size_g_per_s, slope_g_per_s), *moments])


def table_shook(disturbance: Disturbance, change: Change) -> bool:
    """Whether the table moved by more than a piece that was dropped on it would explain."""
    floor_g = max(MIN_SHAKE_G, 1.5 * change.weight_g)
    share = SHAKE_SHARE_AFTER_A_BLOW if disturbance.cause else SHAKE_SHARE
    blocks = disturbance.during
    swings_g = accumulate((block.swing_g for block in blocks), max)
    return any(
        block.table_swing_g > max(floor_g, share * swing_g)
        for block, swing_g in zip(blocks, swings_g, strict=True)
    )


def had_a_hand(disturbance: Disturbance) -> bool:
    """Whether something bore down while the table was still."""
    level_g = disturbance.before[-1].weight_g, disturbance.after[0].weight_g
    return any(
        block.table_swing_g < MIN_SHAKE_G and block.weight_g - max(level_g) > MIN_PRESS_G / 2
        for block in disturbance.during
    )


def observe(
    kind: Kind, disturbance: Disturbance, change: Change, geometry: Geometry, now_s: float
) -> Observation:
    observation = Observation(
        kind,
        round(disturbance.start_s, 3),
        now_s,
        geometry.name,
        change_g=round(change.weight_g, 3),
        sd_g=round(change.sd_g, 3),
        until_s=round(max(disturbance.start_s, disturbance.after[0].at_s - 1.5 * BLOCK_S), 3),
        after=disturbance.cause,
        rested_s=round(len(disturbance.after) * BLOCK_S, 1),
        tremor=_tremor(disturbance.after, disturbance.usual_tremor_g),
    )
    if geometry.middle_mm:
        whole = _part(change, disturbance.after, geometry.middle_mm)
        rests = zip(change.parts, [*disturbance.pauses, disturbance.after], strict=False)
        parts = tuple(
            replace(
                _part(part, rest, geometry.middle_mm),
                tremor=_tremor(rest, disturbance.usual_tremor_g),
            )
            for part, rest in rests
        )
        observation = replace(
            observation, moment_g_mm=whole.moment_g_mm, sd_g_mm=whole.sd_g_mm, parts=parts
        )
    if disturbance.cause is None:
        observation = _with_press(observation, disturbance, geometry)
    if kind == "moved":
        return replace(observation, at_mm=observation.to_mm)
    return replace(
        observation,
        mass_g=round(abs(change.weight_g), 3),
        at_mm=geometry.place(change.weight_g, change.x_g_mm, change.y_g_mm),
    )


def _tremor(rest: Sequence[Block], usual_g: float) -> float:
    ringing_g = RINGING_AS_TREMOR * median(block.swing_g for block in rest)
    return round(median(block.tremor_g for block in rest) / max(usual_g, ringing_g), 1)


def _part(change: Change, rest: Sequence[Block], middle_mm: Point) -> Part:
    moment_g_mm = (
        round(change.x_g_mm + change.weight_g * middle_mm[0], 1),
        round(change.y_g_mm + change.weight_g * middle_mm[1], 1),
    )
    weight_g, sd_g = round(change.weight_g, 3), round(change.sd_g, 3)
    return Part(
        weight_g, sd_g, moment_g_mm, round(change.sd_g_mm, 1), round(len(rest) * BLOCK_S, 1)
    )


def _pressing(disturbance: Disturbance) -> list[Block]:
    """The blocks in which a hand bore down, well above the levels on both sides."""
    rest_g = max(disturbance.before[-1].weight_g, disturbance.after[0].weight_g)
    peak_g = max((block.weight_g for block in disturbance.during), default=rest_g)
    floor_g = rest_g + max(MIN_PRESS_G, (peak_g - rest_g) / 2)
    blocks = [block for block in disturbance.during if block.weight_g > floor_g]
    return blocks if len(blocks) > 1 else []


def _with_press(
    observation: Observation, disturbance: Disturbance, geometry: Geometry
) -> Observation:
    blocks = _pressing(disturbance)
    if not blocks:
        return observation
    before, after = _load(disturbance.before), _load(disturbance.after)
    # Only a slide takes the finger anywhere; otherwise the whole press gives one good position.
    slid = observation.kind == "moved"
    first, last = (blocks[:1], blocks[-1:]) if slid else (blocks, blocks)
    start = before if slid or observation.kind == "removed" else after
    end = start if not slid else after
    return replace(
        observation,
        press_g=round(float(_load(blocks)[0] - max(before[0], after[0])), 2),
        from_mm=geometry.place(*(_load(first) - start).tolist()),
        to_mm=geometry.place(*(_load(last) - end).tolist()),
    )


def _load(blocks: Sequence[Block]) -> Floats:
    return np.asarray(np.array(blocks)[:, 1:4].mean(axis=0))
