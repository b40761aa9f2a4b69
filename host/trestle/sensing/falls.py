"""Hearing a fall in the transient: weight goes missing, and comes back as an impact."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from trestle.sensing.frames import Frame

PAST, FUTURE = 32, 9  # frames on each side of the one being judged
WINDOW = PAST + 1 + FUTURE


@dataclass(frozen=True)
class Alarm:
    kind: Literal["fall", "check"]
    at_s: float
    missing: tuple[float, float, float] | None  # weight and moments


def jolt(a: float, b: float, c: float, d: float, e: float) -> float:
    """A high-pass filter with a notch at 10 Hz: it passes impacts, and not a hand or its tremor."""
    return (a + e - 3.414 * (b + d) + 4.828 * c) / 4.828


class Listener:
    def __init__(self, is_pad: bool) -> None:
        self._is_pad = is_pad
        self._frames: list[Frame] = []
        self._weights_g: list[float] = []
        self._jolts_g: list[float] = []

    def forget(self) -> None:
        self._frames.clear()
        self._weights_g.clear()
        self._jolts_g.clear()

    def add(self, frame: Frame, noise_g: float) -> Alarm | None:
        frames, weights_g, jolts_g = self._frames, self._weights_g, self._jolts_g
        frames.append(frame)
        weights_g.append(frame.weight_g)
        jolts_g.append(jolt(*weights_g[-5:]) if len(frames) >= 5 else 0.0)
        if len(frames) < WINDOW + 2:
            return None
        if len(frames) > 4 * WINDOW:
            for series in (frames, weights_g, jolts_g):
                del series[: -WINDOW - 2]
        if jolts_g[-FUTURE + 1] < 3.5 * noise_g:
            return None
        return judge(frames[-WINDOW:], noise_g)


def judge(frames: Sequence[Frame], noise_g: float) -> Alarm | None:
    w = [frame.weight_g for frame in frames]
    t = [frame.table_g for frame in frames]
    p = PAST
    before, after, dip = fmean(w[p - 22 : p - 11]), fmean(w[p + 4 :]), fmean(w[p - 4 : p - 1])
    if (
        all(frame.sharp for frame in frames)
        and min(before, after) - dip > 0.2
        and w[p] - max(before, after) > 0.6
        and max(t) - min(t) < 0.25 * (max(w) - min(w)) + 0.1
    ):
        return Alarm("fall", frames[p].at_s, None)
    return None
