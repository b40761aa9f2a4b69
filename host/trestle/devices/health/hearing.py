"""What a table's detector has heard just now, and how near each jolt came to an alarm."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from msgspec.structs import replace

from trestle.devices.scale import Scale
from trestle.sensing.falls import Jolt
from trestle.sensing.health import Problem
from trestle.sensing.observation import Cause, Kind, Point
from trestle.sensing.recording import Samples
from trestle.sensing.rig import Rig, Sensitivity, Tuning

HEARD_S = 20.0
WEIGHT_PERIOD_S = 0.1
SAME_JOLT_S = 0.5  # a piece bounces, and a plate rings
_ALARMING: tuple[Sensitivity, ...] = ("low", "normal", "high")

Verdict = Literal["fall", "check"]


@dataclass(frozen=True)
class Thresholds:
    check: float
    fall: float


@dataclass(frozen=True)
class HeardJolt:
    at_s: float
    score: float
    size_g: float
    verdicts: dict[Sensitivity, Verdict | None]  # what its score makes it at each


@dataclass(frozen=True)
class HeardObservation:
    kind: Kind
    at_s: float
    surface: str
    mass_g: float | None
    at_mm: Point | None
    after: Cause | None


@dataclass(frozen=True)
class Hearing:
    now_s: float
    tuning: Tuning
    standard: Tuning  # what it is before any tuning, at this sensitivity
    thresholds: dict[Sensitivity, Thresholds]
    hears_falls: bool
    problems: tuple[Problem, ...]
    jolts: list[HeardJolt]  # newest first, as the observations are
    observations: list[HeardObservation]
    weight_g: list[tuple[float, float]]  # by time, from the first


def hearing(rig: Rig, scale: Scale | None, now_s: float) -> Hearing:
    """Call it while holding the venue's lock."""
    tuning, from_s = rig.tuning, now_s - HEARD_S
    thresholds = {
        each: Thresholds(*replace(tuning, sensitivity=each).thresholds) for each in _ALARMING
    }
    heading = now_s, tuning, Tuning(tuning.sensitivity), thresholds
    if scale is None:
        silent = Problem("no-samples", "The load cells send nothing. Check their node.")
        return Hearing(*heading, False, (silent,), [], [], [])
    health = scale.health(now_s)
    return Hearing(
        *heading,
        health.hears_falls,
        health.problems,
        [_judged(jolt, thresholds) for jolt in reversed(_peaks(scale.jolts(from_s)))],
        [
            HeardObservation(
                each.kind, each.at_s, each.surface, each.mass_g, each.at_mm, each.after
            )
            for each in reversed(scale.recent)
            if each.decided_s > from_s
        ],
        _weight_g(rig, scale.tape.between(from_s)),
    )


def _peaks(jolts: Iterable[Jolt]) -> list[Jolt]:
    """The highest of each burst."""
    peaks: list[Jolt] = []
    for jolt in jolts:
        if not peaks or jolt.at_s - peaks[-1].at_s > SAME_JOLT_S:
            peaks.append(jolt)
        elif jolt.score > peaks[-1].score:
            peaks[-1] = jolt
    return peaks


def _judged(jolt: Jolt, thresholds: dict[Sensitivity, Thresholds]) -> HeardJolt:
    def verdict(least: Thresholds) -> Verdict | None:
        return (
            "fall" if jolt.score >= least.fall else "check" if jolt.score >= least.check else None
        )

    verdicts = {each: verdict(least) for each, least in thresholds.items()}
    return HeardJolt(round(jolt.at_s, 3), round(jolt.score, 2), round(jolt.size_g, 2), verdicts)


def _weight_g(rig: Rig, samples: Samples) -> list[tuple[float, float]]:
    """On all surfaces together. Medians, so that one corrupt sample cannot flatten a chart."""
    if not len(samples.time_s):
        return []
    first, last = (round(float(at_s) / WEIGHT_PERIOD_S) for at_s in samples.time_s[[0, -1]])
    times_s = np.arange(first + 1, last) * WEIGHT_PERIOD_S
    total_g = np.zeros(len(times_s))
    for cell in (cell for surface in rig.surfaces for cell in surface.cells):
        own = samples.cell == cell.cell
        if len(counts := samples.counts[own]) > 2:
            middle = np.median([counts[:-2], counts[1:-1], counts[2:]], axis=0)
            total_g += np.interp(times_s, samples.time_s[own][1:-1], middle) / cell.counts_per_g
    columns = times_s.round(1).tolist(), (total_g - total_g[:1]).round(2).tolist()
    return list(zip(*columns, strict=True))
