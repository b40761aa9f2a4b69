"""Rests too short to be levels, which tell quick actions apart.

A finger can hold as still as a piece for half a second, so stillness alone proves nothing. But
a finger only ever adds weight: a plateau is believed once the next is known to be no lower.
"""

from collections import deque
from collections.abc import Sequence
from math import hypot
from statistics import fmean, median
from typing import NamedTuple

from trestle.sensing.blocks import BLOCK_FRAMES, BLOCK_S, Block, summarise
from trestle.sensing.frames import Frame

SHORTEST_FRAMES = 16  # 0.2 s
LONGEST_FRAMES = 200
STILL_SIGMAS = 3.3
STILL_SHARE = 0.45  # of the least change that matters
SAME_SIGMAS = 4.5
# A finger that pressed this hard, for this long, would have been seen to tremble.
FIRM_PRESS_G, FIRM_PRESS_S = 1.2, 0.45
TREMOR_SHARE = 0.25  # of the swing; the plate's ringing leaks less than this into the tremor

_Level = tuple[float, float, float]  # a weight and its moments


class Stillness(NamedTuple):
    """What counts as still, on this surface and in this room."""

    least_g: float
    sd_g: float  # of a block's mean
    sd_g_mm: float
    tremor_g: float
    shake_g: float

    def apart(self, a: _Level, b: _Level, share: float, sigmas: float) -> bool:
        shift_g_mm = hypot(a[1] - b[1], a[2] - b[2])
        heavier = abs(a[0] - b[0]) > max(share * self.least_g, sigmas * self.sd_g)
        return heavier or shift_g_mm > (sigmas + 1) * self.sd_g_mm


class Plateaus:
    def __init__(self) -> None:
        self._frames: deque[Frame] = deque(maxlen=BLOCK_FRAMES)
        self._means: deque[_Level] = deque(maxlen=2)
        self._run: deque[Frame] = deque(maxlen=LONGEST_FRAMES)  # the plateau that may be under way
        self._run_mean: _Level = (0.0, 0.0, 0.0)
        self._points = 0
        self._unproven: list[Block] = []

    def add(
        self, frames: Sequence[Frame], stillness: Stillness, before: Sequence[Block]
    ) -> list[Block]:
        """Return a rest that these frames prove, if it came after the level `before`."""
        rest: list[Block] = []
        for frame in frames:
            point = self._smoothed(frame)
            if point is None:
                continue
            if self._run and not stillness.apart(point, self._run_mean, STILL_SHARE, STILL_SIGMAS):
                self._extend(frame, point)
            else:
                self._end_run(stillness, before)
                self._run.extend(self._frames)
                self._run_mean, self._points = point, 1
            if self._unproven and len(self._run) == SHORTEST_FRAMES:
                rest = self._judge(stillness, before) or rest
        return rest

    def doubt(self) -> None:
        """Something has happened that the last plateau may be part of."""
        self._unproven = []

    def _smoothed(self, frame: Frame) -> _Level | None:
        """A block's mean at every frame, with what is left of the ringing taken out."""
        self._frames.append(frame)
        if len(self._frames) < BLOCK_FRAMES:
            return None
        _, weights_g, xs, ys, _, _ = zip(*self._frames, strict=True)
        self._means.append((sum(weights_g), sum(xs), sum(ys)))
        (w, x, y), (w1, x1, y1), count = self._means[0], self._means[-1], 2 * BLOCK_FRAMES
        return (w + w1) / count, (x + x1) / count, (y + y1) / count

    def _extend(self, frame: Frame, point: _Level) -> None:
        self._run.append(frame)
        self._points = min(self._points + 1, 2 * BLOCK_FRAMES)  # so that it follows a draught
        (w, x, y), gain = self._run_mean, 1 / self._points
        self._run_mean = (
            w + gain * (point[0] - w),
            x + gain * (point[1] - x),
            y + gain * (point[2] - y),
        )

    def _end_run(self, stillness: Stillness, before: Sequence[Block]) -> None:
        run = list(self._run) if len(self._run) >= SHORTEST_FRAMES else []
        self._run.clear()
        if not (run and before) or run[0].at_s < before[-1].at_s:
            return
        # The ends hold a little of the edges.
        count = (len(run) - 2) // BLOCK_FRAMES
        first = (len(run) - count * BLOCK_FRAMES) // 2
        starts = range(first, first + count * BLOCK_FRAMES, BLOCK_FRAMES)
        blocks = [summarise(run[start : start + BLOCK_FRAMES]) for start in starts]
        tremor_g = median(block.tremor_g for block in blocks)
        swing_g = median(block.swing_g for block in blocks)
        held = tremor_g > max(stillness.tremor_g, TREMOR_SHARE * swing_g)
        if not held and min(block.table_swing_g for block in blocks) < stillness.shake_g:
            self._unproven = blocks

    def _judge(self, stillness: Stillness, before: Sequence[Block]) -> list[Block]:
        """The next plateau has begun, and shows whether the last was a rest."""
        rest, self._unproven = self._unproven, []
        if not before or rest[0].at_s < before[-1].at_s:
            return []
        here, then = _mean(rest), self._run_mean
        if not stillness.apart(here, then, 1, SAME_SIGMAS):
            if self._run[0].at_s < rest[-1].at_s + BLOCK_S:  # only noise came between
                self._unproven = rest
                return []
            return rest
        if not stillness.apart(_mean(before[-2:]), then, 1, SAME_SIGMAS):  # it was put back
            return []
        drop_g = here[0] - then[0]
        lifted = drop_g > FIRM_PRESS_G and len(rest) * BLOCK_S > FIRM_PRESS_S
        return rest if lifted or drop_g < STILL_SHARE * stillness.least_g else []


def _mean(blocks: Sequence[Block]) -> _Level:
    _, weights_g, xs, ys, *_ = zip(*blocks, strict=True)
    return fmean(weights_g), fmean(xs), fmean(ys)
