"""Picking the sudden moments out of a surface's frames, and measuring each."""

from collections import deque
from itertools import chain
from typing import NamedTuple

import numpy as np

from trestle.sensing.features import Features, Footprint, LoadVector, Surroundings, measure
from trestle.sensing.frames import Frame
from trestle.sensing.noise import JOLT_TAPS
from trestle.sensing.transient import PAST, shapes_for

EARLY, LATE = 9, 26  # frames that are heard after a jolt, at its first and second look
JOLT_SIGMAS = 2.0
NEW_SHARE = 0.9  # of the ringing just before: a weaker jolt is only more of it
LAST_SHARE = 0.5  # of the jolts just after: a weaker one is only the dip before them
MIN_LOSS_G = 0.5
SUDDEN_SHARE = 0.5  # of a loss, in two frames. From a pad, pieces may also go one by one
SPELL_FRAMES = 20
RECENT_SPELLS = 10  # 2.5 s
BEAT_SPELLS = 3  # even slow music has a beat in this time
ROOM_BEATS = 24  # 18 s

_OUTER_TAP, _INNER_TAP = JOLT_TAPS[:2].tolist()


class Look(NamedTuple):
    at_s: float
    features: Features
    missing: LoadVector | None


class Finder:
    """Give it every frame. It looks at each jolt twice: `EARLY`, and `LATE` frames after it."""

    def __init__(self, layout: Footprint) -> None:
        self.room_g = 0.0  # the jolt that three beats in four reach
        self._layout = layout
        self._frames: list[Frame] = []
        self._weights_g: list[float] = []
        self._jolts_g: deque[float] = deque([0.0] * 8, maxlen=8)  # they end at the frame in doubt
        self._spell_g = 0.0
        self._count = 0
        self._waiting: dict[int, Surroundings] = {}  # by the count at which each is due
        self._spells: deque[tuple[float, float]] = deque(maxlen=RECENT_SPELLS)  # jolt, weight
        self._beats_g: deque[float] = deque([0.0] * ROOM_BEATS, maxlen=ROOM_BEATS)
        for frames in (EARLY, LATE):  # or the first fall would wait for them
            shapes_for(frames)

    def forget(self) -> None:
        self._frames.clear()
        self._weights_g.clear()
        self._spells.clear()
        self._waiting.clear()

    def add(self, frame: Frame, noise_g: float, busy: bool = False) -> list[Look]:
        """The looks that this frame completes. With `busy` it takes up no new jolt."""
        around = self._find(frame, noise_g)
        looks = []
        if earlier := self._waiting.pop(self._count, None):
            looks += self._look(LATE, earlier)
        if around and not busy:
            self._waiting[self._count + LATE - EARLY] = around
            looks += self._look(EARLY, around)
        return looks

    def dismiss(self) -> None:
        """The jolt of the latest early look needs no second."""
        self._waiting.pop(self._count + LATE - EARLY, None)

    def _find(self, frame: Frame, noise_g: float) -> Surroundings | None:
        frames, weights_g, jolts_g = self._frames, self._weights_g, self._jolts_g
        frames.append(frame)
        weights_g.append(frame.weight_g)
        if len(frames) <= PAST + EARLY:
            return None
        if len(frames) > 8 * PAST:
            del frames[: -PAST - LATE - 1], weights_g[: -PAST - LATE - 1]
        a, b, c, d, e = weights_g[-EARLY - 3 : -EARLY + 2]
        jolt_g = c + _OUTER_TAP * (a + e) + _INNER_TAP * (b + d)
        self._spell_g = max(self._spell_g, jolts_g[0])
        jolts_g.append(abs(jolt_g))
        self._count += 1
        if self._count % SPELL_FRAMES == 0:
            self._end_spell()
        if not self._spells:
            return None

        if not (self._is_blow(jolt_g, noise_g) or (b - d > MIN_LOSS_G and self._is_loss())):
            return None
        rest_g = min(weight_g for _, weight_g in self._spells)
        return Surroundings(noise_g, rest_g, max(self._spells)[0], self.room_g)

    def _look(self, frames_ago: int, around: Surroundings) -> list[Look]:
        """Nothing if a late sample blurs the moment, which could hide a blow or fake one."""
        frames = self._frames[-PAST - frames_ago - 1 :]
        if not all(frame.sharp for frame in frames[PAST - 12 : PAST + 5]):
            return []
        # Several times faster than np.array(frames), and a fall waits for it.
        window = np.fromiter(chain.from_iterable(frames), float).reshape(len(frames), -1)
        return [Look(frames[PAST].at_s, *measure(window, around, self._layout, frames_ago > EARLY))]

    def _is_blow(self, jolt_g: float, noise_g: float) -> bool:
        if jolt_g < JOLT_SIGMAS * noise_g:
            return False
        *ringing_g, _, _, _, _ = self._jolts_g
        if jolt_g < NEW_SHARE * max(ringing_g):
            return False
        coming_g = np.convolve(self._weights_g[-EARLY - 2 :], JOLT_TAPS, "valid")
        # Two blows in quick succession make one broad peak, which hardly jolts.
        *before_g, weight_g = self._weights_g[-EARLY - 4 : -EARLY]
        height_g = max(jolt_g, weight_g - min(before_g))
        return bool(jolt_g > coming_g[0] and height_g > LAST_SHARE * coming_g.max())

    def _is_loss(self) -> bool:
        """Whether this is the steepest frame of a drop that lasts."""
        a, b, c, d, e = self._weights_g[-EARLY - 3 : -EARLY + 2]
        before_g = min(self._weights_g[-EARLY - 12 : -EARLY - 3])
        lost_g = before_g - max(self._weights_g[-EARLY + 2 :])
        sudden = b - d > SUDDEN_SHARE * lost_g or not self._layout.arm_mm
        return a - c < b - d >= c - e and lost_g > MIN_LOSS_G and sudden

    def _end_spell(self) -> None:
        # Well before the frame in doubt, so that a fall's own dip is not taken for the rest.
        earlier_g = self._weights_g[-PAST - EARLY : -PAST - EARLY + SPELL_FRAMES]
        self._spells.append((self._spell_g, sum(earlier_g) / SPELL_FRAMES))
        self._spell_g = 0.0
        if self._count % (BEAT_SPELLS * SPELL_FRAMES) == 0:
            self._beats_g.append(max(list(self._spells)[-BEAT_SPELLS:])[0])
            self.room_g = sorted(self._beats_g)[ROOM_BEATS // 4]
