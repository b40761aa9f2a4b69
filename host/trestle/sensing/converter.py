"""One converter's samples: dropping the corrupt ones, and judging the cell from the rest."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Sequence
from itertools import islice
from math import inf
from operator import sub
from statistics import median

import numpy as np

from trestle.sensing.health import CellCode
from trestle.sensing.noise import JOLT_TAPS
from trestle.sensing.recording_text import HIGHEST_COUNT, LOWEST_COUNT

RAILS = (LOWEST_COUNT, HIGHEST_COUNT)
# What a badly timed read gives: all zeros, all ones, or ones from some bit downwards.
FAILURE_CODES = frozenset({0, -1, *RAILS, *(2**bits - 1 for bits in range(12, 23))})

NOMINAL_NOISE_COUNTS = 75.0
NOMINAL_PERIOD_S = 1 / 80
MIN_FALL_RATE_HZ = 60.0
JUMP_G = 1.0  # a smaller error cannot pass for a piece or an impact
WILD_JUMPS = 30
NEIGHBOURS = 3
HISTORY = 14  # samples: longer than the dip before any impact
MAX_REPEATS = 3
LATE_PERIODS = 3.5  # a converter that was reset takes four periods to settle
CLOCK_JUMP_S = 1.0

REVIEW_S = 0.5
NOISY_G = 0.3
DRIFT_G_PER_S = 0.05
DRIFT_REVIEWS = 20
# Rms noise over the median jump between samples, when the noise is coloured by a sinc^4 filter.
NOISE_PER_MEDIAN_JUMP = 1.47

TimedLoad = tuple[float, float]  # time in seconds, load in grams
QUEUE_LOADS = 1024


class Converter:
    """Passes on a sample at once, unless it jumps: then it waits for the next three."""

    def __init__(self, counts_per_g: float) -> None:
        self.newest_s = -inf
        self.period_s = NOMINAL_PERIOD_S
        self.noise_g = NOMINAL_NOISE_COUNTS / abs(counts_per_g)
        self.rejected = 0
        self.code: CellCode = "starting"
        self.failed_s = -inf  # when it was last unfit to weigh
        self.counts_per_g = counts_per_g

        self._queues: list[deque[TimedLoad]] = []
        self._jump = JUMP_G * abs(counts_per_g)
        self._late_s = inf
        self._sample: int | None = None
        self._repeats = 0
        self._held: list[tuple[float, int]] = []
        self._passed: list[int] = []

        self._review_s = -inf
        self._intervals_s: list[float] = []
        self._tally = _Rejects()
        self._symptom: CellCode | None = None
        self._periods_s: deque[float] = deque(maxlen=8)
        self._noises_g: deque[float] = deque(maxlen=20)
        self._level: TimedLoad | None = None  # at the last review
        self._slopes: deque[float] = deque(maxlen=119)  # from each review to the next, in g/s

    def subscribe(self) -> deque[TimedLoad]:
        """A queue that receives every good load."""
        self._queues.append(deque(maxlen=QUEUE_LOADS))
        return self._queues[-1]

    @property
    def weighs(self) -> bool:
        return self.code in ("ok", "slow")

    @property
    def drift_g_per_s(self) -> float | None:
        return median(self._slopes) if len(self._slopes) >= DRIFT_REVIEWS else None

    def take(self, at_s: float, sample: int) -> None:
        interval_s = at_s - self.newest_s
        if -CLOCK_JUMP_S < interval_s <= 0:
            return  # sent twice
        self.newest_s = at_s
        if not 0 < interval_s < self._late_s:
            self._resume(at_s, interval_s)
            return
        self._intervals_s.append(interval_s)
        if at_s >= self._review_s:
            self._review(at_s)

        if sample == self._sample:
            self._repeats += 1
            self._tally.repeats += 1
            self._tally.rails += sample in RAILS
            if self._repeats > MAX_REPEATS:
                return
        else:
            self._sample, self._repeats = sample, 0

        passed = self._passed
        steady = passed and abs(sample - passed[-1]) <= self._jump
        if steady and not self._held:
            self._pass(at_s, sample)
        elif sample in FAILURE_CODES and not steady:
            self._reject()
        else:
            self._held.append((at_s, sample))
            self._release()

    def _pass(self, at_s: float, sample: int) -> None:
        self._passed.append(sample)
        load = at_s, sample / self.counts_per_g
        for queue in self._queues:
            queue.append(load)

    def _reject(self, samples: int = 1) -> None:
        self.rejected += samples
        self._tally.rejected += samples

    def _release(self) -> None:
        held, passed = self._held, self._passed
        if not passed:
            if len(held) <= 2 * NEIGHBOURS:
                return
            passed += [int(median(sample for _, sample in held))] * HISTORY
        while held:
            at_s, sample = held[0]
            jumps = abs(sample - passed[-1]) > self._jump
            if jumps and len(held) <= NEIGHBOURS:
                return
            del held[0]
            after = [later for _, later in held[:NEIGHBOURS]]
            if jumps and _stands_alone(passed[-HISTORY:], sample, after, self._jump):
                self._reject()
            else:
                self._pass(at_s, sample)

    def _resume(self, at_s: float, interval_s: float) -> None:
        """A late sample follows a reset, so neither it nor a jump before it is believed."""
        if self._held and self._passed:
            self._reject()
        self._held.clear()
        if 0 < interval_s < REVIEW_S:
            self._intervals_s.append(interval_s)  # the converter may have changed its rate
            if at_s >= self._review_s:
                self._review(at_s)
            return
        self._passed.clear()
        self._forget_levels()
        self._intervals_s.clear()
        self._tally = _Rejects()
        self._review_s = at_s + REVIEW_S
        self._late_s = min(self._late_s, REVIEW_S)

    def _review(self, at_s: float) -> None:
        samples = len(self._intervals_s)
        typical_s = median(self._intervals_s)
        late_s = LATE_PERIODS * typical_s
        regular_s = [span for span in self._intervals_s if span < late_s]
        self._periods_s.append(sum(regular_s) / len(regular_s))
        self.period_s = median(self._periods_s)
        self._late_s = min(LATE_PERIODS * self.period_s, REVIEW_S)
        self._measure(at_s, self._passed[HISTORY:])

        symptom = self._tally.symptom(samples)
        if symptom is None:
            self.code = self._condition()
        elif self._symptom is not None:  # twice running, which takes a second
            self.code = symptom
        if not self.weighs and self.code != "starting":
            self.failed_s = at_s
        if self.code in ("dead", "saturated"):
            self._passed.clear()  # it may come back at any level
            self._forget_levels()

        self._symptom, self._tally = symptom, _Rejects()
        self._review_s = at_s + REVIEW_S
        self._intervals_s.clear()
        del self._passed[:-HISTORY]

    def _measure(self, at_s: float, samples: list[int]) -> None:
        if len(samples) < 4:
            return
        level_g = median(samples) / self.counts_per_g
        if self._level:
            self._slopes.append((level_g - self._level[1]) / (at_s - self._level[0]))
        self._level = at_s, level_g
        jump = median(map(abs, map(sub, samples[1:], samples)))
        noise_g = NOISE_PER_MEDIAN_JUMP * max(jump, 1) / abs(self.counts_per_g)
        if noise_g > 1.5 * self.noise_g and _is_smooth(samples, jump):
            return
        self._noises_g.append(noise_g)
        # Handling only ever adds to it, so the quieter half tells the converter's own noise.
        self.noise_g = sorted(self._noises_g)[len(self._noises_g) * 2 // 5]
        self._jump = max(JUMP_G, 8 * min(self.noise_g, NOISY_G)) * abs(self.counts_per_g)

    def _forget_levels(self) -> None:
        self._level = None
        self._slopes.clear()

    def _condition(self) -> CellCode:
        fast = self.period_s < 1 / MIN_FALL_RATE_HZ
        # A slow converter cannot tell a hand from noise, so only its quietest moment counts.
        if len(self._noises_g) > 5 and (self.noise_g if fast else min(self._noises_g)) > NOISY_G:
            return "noisy"
        # Pieces arrive in jumps with flat stretches between; drift never pauses.
        slopes = sorted(islice(reversed(self._slopes), DRIFT_REVIEWS))
        rising = len(slopes) - bisect_right(slopes, DRIFT_G_PER_S)
        sinking = bisect_left(slopes, -DRIFT_G_PER_S)
        if max(rising, sinking) >= DRIFT_REVIEWS * (0.6 if self.code == "drifting" else 0.9):
            return "drifting"
        return "ok" if fast else "slow"


class _Rejects:
    """The samples since the last review that were no use."""

    def __init__(self) -> None:
        self.rails = self.repeats = self.rejected = 0

    def symptom(self, samples: int) -> CellCode | None:
        if self.rails > 0.5 * samples:
            return "saturated"
        if self.repeats > 0.7 * samples:
            return "dead"
        return "corrupt" if self.rejected > 0.25 * samples else None


def _is_smooth(samples: list[int], jump: float) -> bool:
    """Whether the samples follow a hand. Noise jolts by 0.7 of its median jump."""
    jolts = np.abs(np.convolve(samples, JOLT_TAPS, "valid"))
    return len(samples) > 20 and bool(median(jolts.tolist()) < 0.35 * jump)


def _stands_alone(history: Sequence[int], sample: int, after: Sequence[int], jump: float) -> bool:
    """Whether `sample` is corrupt.

    A median filter would also remove impacts. But the converter's filter spreads any real force
    over four samples, so a real peak drags its neighbours along; and an impact follows a dip, so
    it does not come out of a flat stretch.
    """
    before = history[-NEIGHBOURS:]
    flat = max(history) - min(history) < jump / 2
    others = [*before, *after]
    middle = median(others)
    # Two more of the seven may be corrupt as well.
    scatter = sorted(abs(other - middle) for other in others)[-3]
    if abs(sample - middle) > 30 * scatter + jump * (1 if flat else WILD_JUMPS):
        return True
    expected = (4 * (before[-1] + after[0]) - before[-2] - after[1]) / 6
    mended = [*before, expected, *after]
    bends = (abs(a - 2 * b + c) for a, b, c in zip(mended, mended[1:], mended[2:], strict=False))
    return abs(sample - expected) > max(jump, (4 if flat else 9) * max(bends))
