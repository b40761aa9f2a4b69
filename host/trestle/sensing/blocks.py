"""Frames summed up a tenth of a second at a time."""

from collections.abc import Sequence
from math import hypot, sqrt
from typing import NamedTuple

from trestle.sensing.frames import FRAME_S, Frame

BLOCK_FRAMES = 8
BLOCK_S = BLOCK_FRAMES * FRAME_S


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
