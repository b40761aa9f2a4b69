"""Watching one surface: its frames go to the fall listener and to the levels."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from math import inf, prod, sqrt
from statistics import fmean

from trestle.sensing import changes
from trestle.sensing.blocks import BLOCK_FRAMES, BLOCK_S, summarise
from trestle.sensing.changes import Change, Geometry
from trestle.sensing.converter import Converter
from trestle.sensing.falls import Alarm, FallListener
from trestle.sensing.features import Footprint
from trestle.sensing.frames import FRAME_S, Frame, Gap, Resampler
from trestle.sensing.levels import Disturbance, Levels
from trestle.sensing.noise import SINC4_VARIANCE, WALK_COUNTS_PER_ROOT_S
from trestle.sensing.observation import Observation, Trace
from trestle.sensing.rig import Surface, Tuning

AIR_ARM_SHARE = 0.18  # of the surface's width: the rms lever of a draught
TRACE_BEFORE_S, TRACE_AFTER_S = 0.6, 1.0
HISTORY_FRAMES = 400
FIRST_AIR_G_PER_M2 = 0.2  # between an ordinary room and a draughty one, until it is measured

# The least change reported: half a car, or on a pad the quarter that a road's far end bears.
LEAST_G, LEAST_ON_A_PAD_G = 0.19, 0.09
# How far a weight and a moment must stand out of the noise, in standard deviations. A hand
# leaves a car about as often as nothing, so after one the nearer of the two is taken.
TOUCHED_SIGMAS = 1.2, 3.2
UNTOUCHED_SIGMAS = 3.3, 4.5
BUMP_CHECK_SIGMAS = 5.5, 4.2
BUMP_FALL_SIGMAS = 12.0, 7.0
# A bump that could topple something swings the table by this share of gravity, and by this many
# times the room's own beat.
TOPPLING_SHARE, TOPPLING_BEATS = 0.015, 8.0


class Watch:
    def __init__(
        self,
        surface: Surface,
        converters: Sequence[Converter],
        reference: Converter | None,
        reference_g: float,
        tuning: Tuning,
    ) -> None:
        self.converters = converters
        self.reference = reference
        self.gaps = 0
        self.last_gap: Gap | None = None

        xs_mm, ys_mm = zip(*(cell.at_mm for cell in surface.cells), strict=True)
        middle_mm = fmean(xs_mm), fmean(ys_mm)
        locates = surface.locates
        arms_mm = [
            (x - middle_mm[0], y - middle_mm[1]) if locates else (0.0, 0.0)
            for x, y in zip(xs_mm, ys_mm, strict=True)
        ]
        self.geometry = Geometry(surface.name, middle_mm if locates else None, surface.size_mm)
        self.resampler = Resampler(converters, arms_mm, reference)
        self.levels = Levels(
            sqrt(fmean((x * x + y * y) / 2 for x, y in arms_mm)),
            AIR_ARM_SHARE * fmean(surface.size_mm) * locates,
            FIRST_AIR_G_PER_M2 * min(prod(surface.size_mm) / 1e6, 1.0),
        )
        self.listener = FallListener(Footprint(arms_mm, reference is not None), tuning)
        self._alarming = tuning.sensitivity != "off"
        self._toppling_g = TOPPLING_SHARE * reference_g
        self._history: deque[Frame] = deque(maxlen=HISTORY_FRAMES)
        self._block: list[Frame] = []
        self._walk_per_s = sum((WALK_COUNTS_PER_ROOT_S / c.counts_per_g) ** 2 for c in converters)
        self._noise_g = inf
        self._least_g = LEAST_G
        self._listening = False
        self._failed_s = -inf
        self._alarm_s = -inf
        self._alarm_trace: Trace | None = None

    def advance(self, now_s: float, found: list[Observation]) -> None:
        """Work through the readings that have come, and append what they show."""
        for frame in self.resampler.frames(now_s):
            if isinstance(frame, Gap):
                self._skip(frame)
                continue
            self._history.append(frame)
            # The rest of a collapse is all blows, and judging them would only hold up its alarm.
            fallen = (ongoing := self.levels.disturbance) is not None and ongoing.cause == "fall"
            for alarm in self.listener.add(frame, self._noise_g, fallen or not self._listening):
                self._raise(alarm, now_s, found)
            self._block.append(frame)
            if len(self._block) == BLOCK_FRAMES:
                self._end_block(now_s, found)

    def restart(self) -> None:
        self.resampler.restart()
        self.levels.forget()
        self._drop_frames()

    def _drop_frames(self) -> None:
        self.listener.forget()
        self._history.clear()
        self._block.clear()

    def _skip(self, gap: Gap) -> None:
        self._drop_frames()
        if gap.one_cell or self._newly_failed():
            self.levels.forget()
            return
        self.levels.skip(gap.from_s)
        if self.last_gap is None or gap.from_s > self.last_gap.to_s:
            self.gaps += 1
        self.last_gap = gap

    def _newly_failed(self) -> bool:
        seen_s, self._failed_s = self._failed_s, max(c.failed_s for c in self.converters)
        return self._failed_s != seen_s

    def _end_block(self, now_s: float, found: list[Observation]) -> None:
        frames, self._block = self._block, []
        block = summarise(frames)
        converters = self.converters
        if self._newly_failed() or not all(c.weighs or c.code == "starting" for c in converters):
            self.levels.forget()
            self._listening = False
            return
        fast = all(c.code == "ok" for c in converters)
        self._listening = fast and (self.reference is None or self.reference.code == "ok")
        self._least_g = LEAST_ON_A_PAD_G if fast and len(converters) == 1 else LEAST_G
        self._noise_g = sqrt(sum(c.noise_g**2 for c in converters))
        white = sum(
            c.noise_g**2 * min(1.0, SINC4_VARIANCE * c.period_s / BLOCK_S) for c in converters
        )
        if self._alarm_trace is None and block.at_s > self._alarm_s + TRACE_AFTER_S > -inf:
            self._alarm_trace = self._trace(self._alarm_s)
        if ended := self.levels.add(block, white, self._walk_per_s, self._least_g):
            self._settle(ended, now_s, found)
        if fast and (ended := self.levels.cut(frames, self._least_g)):
            self._settle(ended, now_s, found)

    def _raise(self, alarm: Alarm, now_s: float, found: list[Observation]) -> None:
        disturbance = self.levels.disturb(alarm.at_s - 2 * BLOCK_S)
        if disturbance and disturbance.cause not in ("fall", "gap", alarm.kind):
            found.append(self._announce(alarm, disturbance, now_s))

    def _announce(self, alarm: Alarm, disturbance: Disturbance, now_s: float) -> Observation:
        disturbance.cause = alarm.kind
        self._alarm_s, self._alarm_trace = alarm.at_s, None
        return Observation(
            alarm.kind,
            round(alarm.at_s, 3),
            now_s,
            self.geometry.name,
            mass_g=round(alarm.missing[0], 2) if alarm.missing else None,
            at_mm=self.geometry.place_near(*alarm.missing) if alarm.missing else None,
            trace=self._trace(alarm.at_s),
        )

    def _settle(self, disturbance: Disturbance, now_s: float, found: list[Observation]) -> None:
        change = changes.measure(disturbance, self.levels.noise, self.levels.arms_mm)
        touched = changes.had_a_hand(disturbance)
        sigmas = TOUCHED_SIGMAS if touched else UNTOUCHED_SIGMAS
        if disturbance.cause in (None, "check") and changes.table_shook(disturbance, change):
            self._judge_bump(disturbance, None if touched else change, now_s, found)
            sigmas = sigmas if touched else BUMP_CHECK_SIGMAS
        kind = change.kind(self._least_g, *sigmas)
        if disturbance.cause in ("fall", "check"):
            seen = changes.observe(kind or "moved", disturbance, change, self.geometry, now_s)
            found.append(replace(seen, trace=self._alarm_trace or self._trace(self._alarm_s)))
        elif kind:
            found.append(changes.observe(kind, disturbance, change, self.geometry, now_s))

    def _judge_bump(
        self,
        disturbance: Disturbance,
        change: Change | None,
        now_s: float,
        found: list[Observation],
    ) -> None:
        """A bump drowns the sound of a fall, so it is judged by the change that no hand made."""
        at_s = round(disturbance.start_s, 3)
        if disturbance.cause is None:
            disturbance.cause = "bump"
            found.append(Observation("bump", at_s, now_s, self.geometry.name))
        swing_g = max(block.table_swing_g for block in disturbance.during)
        topples = swing_g > max(self._toppling_g, TOPPLING_BEATS * self.listener.finder.room_g)
        if change is None or not (topples and self._alarming):
            return
        if change.kind(self._least_g, *BUMP_CHECK_SIGMAS) not in ("moved", "removed"):
            return
        # Weight that is missing may as well have been lifted just then.
        sure = change.kind(self._least_g, *BUMP_FALL_SIGMAS) == "moved"
        alarm = Alarm("fall" if sure else "check", at_s, None)
        if alarm.kind != disturbance.cause:
            found.append(self._announce(alarm, disturbance, now_s))

    def _trace(self, at_s: float) -> Trace | None:
        since = takewhile(lambda f: f.at_s - at_s >= -TRACE_BEFORE_S, reversed(self._history))
        frames = [f for f in since if f.at_s - at_s <= TRACE_AFTER_S][::-1]
        if not frames:
            return None
        weight_g = fmean(frame.weight_g for frame in frames[:BLOCK_FRAMES])
        table_g = fmean(frame.table_g for frame in frames[:BLOCK_FRAMES])
        return Trace(
            round(frames[0].at_s, 4),
            FRAME_S,
            tuple(round(frame.weight_g - weight_g, 2) for frame in frames),
            tuple(round(frame.table_g - table_g, 2) for frame in frames if self.reference),
        )
