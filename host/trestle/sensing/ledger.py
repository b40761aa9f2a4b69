"""A second opinion on a surface: its raw weight, less all that the detector reported.

It shares nothing with the detector but the gains, so a change that the detector lost, for
whatever reason, is left over as a jump.
"""

from array import array
from itertools import groupby
from math import sqrt
from statistics import median
from typing import NamedTuple

import numpy as np

from trestle.sensing.converter import FAILURE_CODES
from trestle.sensing.observation import Observation
from trestle.sensing.recording import Floats, Samples
from trestle.sensing.rig import Surface

SLOT_S = 0.25
SLOT_SAMPLES = 3  # a slow converter gets longer slots, so that a median drops a corrupt sample
SIDE_SLOTS = 40  # a jump lasts most of this on both sides, which a resting hand does not
SURE_SLOTS = 2  # a single slot, at an end of the recording, may be a start-up glitch
LEAST_G, LEAST_UNSURE_G = 0.3, 1.0
SCATTERS = 5.0  # median distances from the median
SIGMAS = 3.0
GAIN_ERROR = 0.005  # creep after a heavy load
LEAST_DRIFT_G, DRIFT_G_PER_S = 1.0, 0.005


class Leftover(NamedTuple):
    change_g: float
    from_s: float
    to_s: float
    gradual: bool = False


class Ledger:
    def __init__(self, surface: Surface, period_s: float) -> None:
        self.surface = surface
        self._slot_s = max(SLOT_S, SLOT_SAMPLES * period_s)
        self._first_s: float | None = None
        self._slot = 0
        self._samples: dict[int, list[int]] = {cell.cell: [] for cell in surface.cells}
        self._times_s, self._weights_g = array("d"), array("d")
        self._reports = array("d")  # from, to, change and its variance, for each

    def weigh(self, samples: Samples) -> None:
        """Take samples in time order."""
        if not len(samples.cell):
            return
        if self._first_s is None:
            self._first_s = float(samples.time_s[0])
        slots = ((samples.time_s - self._first_s) // self._slot_s).tolist()
        rows = zip(slots, samples.cell.tolist(), samples.counts.tolist(), strict=True)
        for slot, cell, sample in rows:
            if slot != self._slot:
                self._close_slot()
                self._slot = slot
            if cell in self._samples and sample not in FAILURE_CODES:
                self._samples[cell].append(sample)

    @property
    def weighed(self) -> bool:
        """Whether there were enough good samples to compare a start with an end."""
        return len(self._times_s) > 2

    def credit(self, seen: Observation) -> None:
        if seen.surface == self.surface.name and seen.change_g is not None:
            variance = (seen.sd_g or 0.0) ** 2 + (GAIN_ERROR * seen.change_g) ** 2
            self._reports.extend((seen.at_s, seen.until_s or seen.at_s, seen.change_g, variance))

    def leftovers(self) -> list[Leftover]:
        """The jumps that no observation accounts for, and then any drift beyond the usual."""
        self._close_slot()
        times_s, rests_g, variances = self._remainder()
        if len(times_s) < 2:
            return []
        runs = groupby(range(1, len(rests_g)), lambda at: np.sign(_jump(rests_g, variances, at)))
        found = [_locate(times_s, rests_g, list(run)) for sign, run in runs if sign]
        for jump in found:
            rests_g = rests_g - jump.change_g * (times_s > jump.from_s)
        end = min(1 + len(rests_g) // 32 * 2, SIDE_SLOTS)  # short, or a slope would hide in it
        drift_g = float(np.median(rests_g[-end:]) - np.median(rests_g[:end]))
        from_s, to_s = float(times_s[0]), float(times_s[-1])
        usual_g = LEAST_DRIFT_G + DRIFT_G_PER_S * (to_s - from_s) + SIGMAS * sqrt(variances[-1])
        if abs(drift_g) > usual_g + GAIN_ERROR * sum(abs(jump.change_g) for jump in found):
            found.append(Leftover(drift_g, from_s, to_s, gradual=True))
        return found

    def _close_slot(self) -> None:
        # A sample or two say little, and the same sample throughout is a dead converter.
        if self._first_s is not None and all(len(set(w)) > 1 for w in self._samples.values()):
            cells = self.surface.cells
            self._times_s.append(self._first_s + (self._slot + 0.5) * self._slot_s)
            self._weights_g.append(
                sum(median(self._samples[c.cell]) / c.counts_per_g for c in cells)
            )
        for samples in self._samples.values():
            samples.clear()

    def _remainder(self) -> tuple[Floats, Floats, Floats]:
        """The weight less the reports so far, and their variance, while no hand was reported."""
        times_s = np.array(self._times_s)
        reports = np.array(self._reports).reshape(-1, 4)
        reports = reports[np.argsort(reports[:, 1])]
        begun = np.searchsorted(np.sort(reports[:, 0]) - self._slot_s, times_s)
        ended = np.searchsorted(reports[:, 1] + self._slot_s / 2, times_s)
        totals = np.vstack([[0.0, 0.0], reports[:, 2:].cumsum(axis=0)])[ended]
        idle = begun == ended
        return times_s[idle], (np.array(self._weights_g) - totals[:, 0])[idle], totals[idle, 1]


def _jump(rests_g: Floats, variances: Floats, at: int) -> float:
    """The change between the two sides of `at`, or 0 if it could be noise."""
    first, end = max(0, at - SIDE_SLOTS), min(at + SIDE_SLOTS, len(rests_g))
    sides = rests_g[first:at].tolist(), rests_g[at:end].tolist()
    before_g, after_g = levels_g = [median(side) for side in sides]
    least_g = LEAST_G if min(map(len, sides)) >= SURE_SLOTS else LEAST_UNSURE_G
    if abs(after_g - before_g) < least_g:
        return 0.0
    scatter_g = max(
        median(abs(rest_g - level_g) for rest_g in side)
        for side, level_g in zip(sides, levels_g, strict=True)
    )
    noise_g = SCATTERS * scatter_g + SIGMAS * sqrt(variances[end - 1] - variances[first])
    return float(after_g - before_g) if abs(after_g - before_g) > noise_g else 0.0


def _locate(times_s: Floats, rests_g: Floats, run: list[int]) -> Leftover:
    """Size a jump that shows at every place in `run`, and find when the weight was on its way."""
    first, end = max(0, run[0] - SIDE_SLOTS), min(run[-1] + SIDE_SLOTS, len(rests_g))
    before_g, after_g = np.median(rests_g[first : run[0]]), np.median(rests_g[run[-1] : end])
    near_g = abs(after_g - before_g) / 3

    def stay(side_g: Floats, level_g: float) -> int:
        return int(np.argmax(np.cumsum(np.where(abs(side_g - level_g) < near_g, 1, -1))))

    left = first + stay(rests_g[first : run[-1]], before_g)
    arrived = end - 1 - stay(rests_g[run[0] : end][::-1], after_g)
    from_s, to_s = sorted((float(times_s[left]), float(times_s[arrived])))
    return Leftover(float(after_g - before_g), from_s, to_s)
