"""Hearing a fall in the transient: weight goes missing, and comes back as an impact.

Every sharp jolt is judged in a window around it. Indices count frames from the jolt.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

import numpy as np

from trestle.sensing.frames import Frame
from trestle.sensing.noise import JOLT_TAPS
from trestle.sensing.observation import Point
from trestle.sensing.recording import Floats

PAST, FUTURE = 60, 9
WINDOW = PAST + 1 + FUTURE
CHECK_WAIT_S = 0.3  # for a clearer sign of the same fall

_OUTER_TAP, _INNER_TAP = JOLT_TAPS[:2].tolist()
SMOOTHING_TAPS = np.array([0.25, 0.5, 0.25])  # takes out most of the plate's ringing
TAPER = np.hanning(9)[1:-1] / 4  # a mean that ringing hardly disturbs

JOLT_SIGMAS, PEAK_SIGMAS = 3.0, 5.0
BLUNT_G = 2.0  # a higher peak always jolts
DEEP_DIP_G = 0.75  # more than a column that rocks on its edge can lose
DROP_JOLT_PER_G = 2.6  # the hardest jolt from a gram that is let go just above the plate
MIN_LOSS_G = 0.7
SUDDEN_SHARE = 0.65  # of a loss, within two frames; a hand takes five or more to lift
RAGGED_SHARE = 0.03  # of a loss, as a jolt
LEANING_G = 30.0  # a hand that swings more than this makes jolts of its own
ONE_CELL_SHARE = 0.35  # of the arm: how near to a cell a signal must seem to come from
CORRUPT_JOLT_G = 1.8
# The reference feels less than this of a blow to the plate, and more of a bump, even when a
# whole city has made the plate heavier.
TABLE_SHARE, SMOOTH_TABLE_SHARE = 0.27, 0.13
TABLE_LEFTOVER = 0.15  # of the table's swing, after it has been subtracted

Load = tuple[float, float, float]  # weight and moments


@dataclass(frozen=True)
class Alarm:
    kind: Literal["fall", "check"]
    at_s: float
    missing: Load | None


@dataclass(frozen=True)
class Jolt:
    """Something sudden, and how much it was like a fall."""

    at_s: float
    score: float  # compare with `Tuning.thresholds`
    size_g: float


class Listener:
    def __init__(self, cells_mm: Sequence[Point], arm_mm: float) -> None:
        """`arm_mm` turns the noise of the weight into that of a moment. It is 0 for a pad."""
        self._cells_mm = np.array(cells_mm)
        self._arm_mm = arm_mm
        self._frames: list[Frame] = []
        self._weights_g: list[float] = []
        self._check: Alarm | None = None
        self.jolts: deque[Jolt] = deque(maxlen=200)

    def forget(self) -> None:
        self._frames.clear()
        self._weights_g.clear()
        self._check = None

    def add(self, frame: Frame, noise_g: float, level_g: float, judge: bool) -> Alarm | None:
        """`level_g` is the weight when the surface was last at rest."""
        frames, weights_g = self._frames, self._weights_g
        frames.append(frame)
        weights_g.append(frame.weight_g)
        if len(frames) < WINDOW:
            return None
        if len(frames) > 4 * WINDOW:
            del frames[:-WINDOW], weights_g[:-WINDOW]
        if not judge:
            return None

        alarm = None
        a, b, c, d, e = weights_g[-FUTURE - 3 : -FUTURE + 2]
        jolts = c + _OUTER_TAP * (a + e) + _INNER_TAP * (b + d) > JOLT_SIGMAS * noise_g
        # A blow that falls between two frames gives a blunt peak, with little jolt.
        peaks = b < c >= d and c - max(a, e) > PEAK_SIGMAS * noise_g and c < level_g + BLUNT_G
        if self._arm_mm and (jolts or peaks):
            window = _Window(frames[-WINDOW:], noise_g)
            alarm = window.judge_impact(self._arm_mm)
            if alarm and window.is_one_cell(alarm, self._cells_mm, self._arm_mm):
                alarm = None
        if alarm is None and d < level_g and b - d > SUDDEN_SHARE * MIN_LOSS_G:
            alarm = _Window(frames[-WINDOW:], noise_g).judge_loss(level_g, not self._arm_mm)

        if alarm or jolts:
            score = {"fall": 4.0, "check": 1.0}[alarm.kind] if alarm else -4.0
            self.jolts.append(Jolt(frames[-FUTURE - 1].at_s, score, abs(c - a)))
        if alarm and alarm.kind == "fall":
            self._check = None
            return alarm
        self._check = self._check or alarm
        if self._check and frame.at_s > self._check.at_s + CHECK_WAIT_S:
            alarm, self._check = self._check, None
            return alarm
        return None


def _span(first: int, last: int) -> slice:
    return slice(PAST + first, PAST + last + 1)


_LONG_AGO, _BEFORE, _FLIGHT = _span(-60, -41), _span(-28, -15), _span(-9, -2)
_IMPACT, _AFTER = _span(-1, 1), _span(3, 9)


class _Window:
    def __init__(self, frames: Sequence[Frame], noise_g: float) -> None:
        # Several times faster than np.array(frames), and a fall waits for it.
        table = np.fromiter(chain.from_iterable(frames), float).reshape(WINDOW, -1)
        self.at_s = frames[PAST].at_s
        self.sharp = bool(table[_span(-16, FUTURE), 5].all())
        self.first_g = frames[0].weight_g
        self.loads: Floats = table[:, 1:4] - table[0, 1:4]
        self.table_g: Floats = table[:, 4] - table[0, 4]
        self.noise_g = noise_g
        self._filter()

    def _filter(self) -> None:
        self.weight_g = self.loads[:, 0]
        self.smooth_g = np.convolve(self.weight_g, SMOOTHING_TAPS, "same")
        self.jolts_g = np.convolve(self.weight_g, JOLT_TAPS, "same")
        self.after_g = float(TAPER @ self.weight_g[_AFTER])

    def judge_impact(self, arm_mm: float) -> Alarm | None:
        if not self.sharp:
            return None
        if self._table_shook(until=1):
            return self._judge_in_a_shake()
        if depth_g := self._free_fall_g():
            if depth_g < DEEP_DIP_G and self._table_shook(until=4):
                return None
            sure = depth_g > DEEP_DIP_G or not self._rocked(arm_mm)
            return Alarm("fall" if sure else "check", self.at_s, self._missing(_span(-40, -15)))
        if self._table_shook(until=FUTURE - 1) or not self._is_new_blow():
            return None
        if self._dipped_under_a_hand():
            return Alarm("check", self.at_s, self._missing(_span(-14, -10)))
        return Alarm("check", self.at_s, None) if self._too_hard_for_placing() else None

    def judge_loss(self, level_g: float, is_pad: bool) -> Alarm | None:
        """Weight that vanished faster than a hand lifts has fallen off the surface."""
        rest = _span(-28, -4)
        before = self.loads[_span(-12, -4)].mean(axis=0)
        loss_g = before[0] - self.after_g
        first_loss_g = before[0] - self.smooth_g[PAST + 3]
        sudden = self.weight_g[PAST - 1] - self.weight_g[PAST + 1] > SUDDEN_SHARE * first_loss_g
        # Pieces that go one after another take as long as a lift, but not as smoothly.
        jolt_g = np.abs(self.jolts_g[_span(-3, 7)]).max()
        ragged = is_pad and jolt_g > RAGGED_SHARE * loss_g + 3 * self.noise_g
        if not (
            self.sharp
            and min(loss_g, first_loss_g) > max(MIN_LOSS_G, 10 * self.noise_g)
            and level_g - self.first_g - self.after_g > loss_g / 2
            and (sudden or ragged)
            and self.smooth_g[rest].std() < 0.1 * loss_g
            and self.smooth_g[_span(3, 8)].max() < before[0] - 0.7 * first_loss_g
            and (is_pad or not self._table_shook(until=3))
        ):
            return None
        weight_g, x_g_mm, y_g_mm = (before - TAPER @ self.loads[_AFTER]).tolist()
        # On a plate a piece seldom gets over the rim, so a snatching hand is as likely.
        return Alarm("fall" if is_pad else "check", self.at_s, (weight_g, x_g_mm, y_g_mm))

    def is_one_cell(self, alarm: Alarm, cells_mm: Floats, arm_mm: float) -> bool:
        """A blow rocks the whole plate. What one cell alone reports is that cell's fault."""
        views = [np.diff(self.loads[_span(-9, FUTURE)], axis=0)]
        if alarm.kind == "check" and self.jolts_g[PAST] > CORRUPT_JOLT_G:
            # A corrupt word can slip through under a moving hand, which the jolts leave out.
            views.append(
                np.array([JOLT_TAPS @ self.loads[_span(k - 2, k + 2)] for k in (-1, 0, 1)])
            )
        return any(
            np.linalg.norm(loads[:, 1:] - loads[:, :1] * at_mm)
            < ONE_CELL_SHARE * arm_mm * np.linalg.norm(loads[:, 0])
            for loads in views
            for at_mm in cells_mm
        )

    def _table_shook(self, until: int) -> bool:
        """Whether the reference kept up with the plate. After a blow to the plate it lags."""
        frames = _span(-24, until)
        floor_g = 3 * self.noise_g
        table_g = np.convolve(self.table_g, SMOOTHING_TAPS, "same")[frames]
        plate_g = self.smooth_g[frames] - self.smooth_g[frames].mean()
        size_g = float(np.linalg.norm(plate_g))
        return (
            _ever_keeps_up(self.table_g[frames], self.weight_g[frames], floor_g, TABLE_SHARE)
            or _ever_keeps_up(table_g, plate_g, floor_g, SMOOTH_TABLE_SHARE)
            # A faint shake is lost in the reference's noise, but still shows as moving in step.
            or bool(table_g @ plate_g > size_g * max(0.75 * floor_g, SMOOTH_TABLE_SHARE * size_g))
        )

    def _judge_in_a_shake(self) -> Alarm | None:
        """Subtract what the reference explains, and look for a dip too long to be ringing."""
        table_g = self.table_g
        slopes = np.gradient(table_g)
        lagged = np.column_stack([np.ones(WINDOW), table_g, slopes, np.gradient(slopes)])
        self.loads = self.loads - lagged @ np.linalg.lstsq(lagged, self.loads)[0]
        self.noise_g = 1.3 * self.noise_g + TABLE_LEFTOVER * float(np.ptp(table_g))
        self._filter()
        depth_g = self._free_fall_g()
        low = self.weight_g[_FLIGHT] < self.smooth_g[_BEFORE].mean() - depth_g / 3
        lasting = (low[:-2] & low[1:-1] & low[2:]).any()
        return Alarm("check", self.at_s, None) if depth_g and lasting else None

    def _free_fall_g(self) -> float:
        """The weight that left a steady level and came back with a blow, or 0."""
        noise_g, smooth_g = self.noise_g, self.smooth_g
        before_g = smooth_g[_BEFORE].mean()
        # In a collapse the next piece may be in the air by now, which pulls `after` down.
        collapsing = before_g - smooth_g[_FLIGHT].min() > DEEP_DIP_G
        after_g = max(self.after_g, before_g) if collapsing else self.after_g
        level_g = min(before_g, after_g)
        depth_g = float(level_g - smooth_g[_FLIGHT].min())
        if depth_g < max(0.16, 2.3 * noise_g, 2.5 * smooth_g[_BEFORE].std()):
            return 0.0
        lacking_g = np.cumsum(level_g - smooth_g[_span(-12, -2)][::-1]).max()
        fell = (
            lacking_g > max(0.3, 4.5 * noise_g)
            and abs(after_g - before_g) < 0.2 + 0.6 * depth_g
            and smooth_g[_IMPACT].max() - after_g > max(0.2, 0.35 * depth_g)
            and self.weight_g[_IMPACT].max() - after_g > 5 * noise_g
            and (depth_g < DEEP_DIP_G or self.jolts_g[PAST] > 0.15 * depth_g)
        )
        return depth_g if fell else 0.0

    def _rocked(self, arm_mm: float) -> bool:
        """Whether the balance moved more than a car could move it, as when a column tilts."""
        moments = self.loads[:, 1:]
        tilted = moments[_span(-22, -10)].mean(axis=0)
        noise_g_mm = self.noise_g * arm_mm
        return bool(
            np.hypot(*(tilted - moments[_LONG_AGO].mean(axis=0))) > 2.6 * noise_g_mm
            or np.hypot(*(tilted - TAPER @ moments[_AFTER])) > 3.0 * noise_g_mm
        )

    def _is_new_blow(self) -> bool:
        """Neither noise, the edge of a press, nor the ringing from an earlier blow."""
        if np.ptp(self.smooth_g[_span(-28, -4)]) > LEANING_G:
            return False
        ringing_g = np.abs(self.jolts_g)
        return bool(
            self.jolts_g[PAST]
            > max(
                0.5,
                6 * self.noise_g,
                0.05 * np.ptp(self.smooth_g[_span(-8, 7)]),
                1.3 * ringing_g[_span(-9, -4)].max(),
                0.7 * ringing_g[_span(-20, -10)].max(),
            )
        )

    def _dipped_under_a_hand(self) -> bool:
        """The weight stood still for a moment, sank, and then rose further than it had sunk."""
        smooth_g = self.smooth_g
        lowest = PAST - 7 + int(smooth_g[_span(-7, -2)].argmin())
        for end in range(lowest - 2, lowest - 10, -1):
            held_g = smooth_g[end - 5 : end]
            depth_g = held_g.mean() - smooth_g[lowest]
            if depth_g > max(0.28, 4 * self.noise_g, 2.5 * np.ptp(held_g)):
                return bool(self.after_g > held_g.mean() - depth_g / 2)
        return False

    def _too_hard_for_placing(self) -> bool:
        """A piece that is put down leaves weight behind, in proportion to its blow."""
        jolt_g, weight_g = self.jolts_g[PAST], self.weight_g
        earlier_g = min(weight_g[_span(-10, -3)].mean(), weight_g[_span(-13, -6)].mean())
        gain_g = weight_g[_span(2, 9)].mean() - earlier_g
        return bool(-6 * jolt_g < gain_g < jolt_g / DROP_JOLT_PER_G)

    def _missing(self, steady: slice) -> Load | None:
        """The load that was in the air, with each frame weighted by how much it lacked."""
        lacking = self.loads[steady].mean(axis=0) - self.loads[_FLIGHT]
        # The frames from the first blow onwards hold ringing, and say nothing of the flight.
        deepest = int(self.smooth_g[_FLIGHT].argmin())
        shares = np.maximum(lacking[:, 0], 0) * (np.arange(len(lacking)) <= deepest + 3)
        if not shares.any():
            return None
        weight_g, x_g_mm, y_g_mm = (shares @ lacking / shares.sum()).tolist()
        return weight_g, x_g_mm, y_g_mm


def _ever_keeps_up(table_g: Floats, plate_g: Floats, floor_g: float, share: float) -> bool:
    """Compares their ranges up to each frame, since resonance soon makes the plate's far wider."""
    table_swings_g, plate_swings_g = (
        np.maximum.accumulate(series) - np.minimum.accumulate(series)
        for series in (table_g, plate_g)
    )
    return bool((table_swings_g[:-1] > floor_g + share * plate_swings_g[1:]).any())
