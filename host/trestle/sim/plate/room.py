"""What disturbs a rig while nobody touches it: converter noise, wander and draughts."""

from dataclasses import dataclass
from math import ceil, sqrt

import numpy as np

from trestle.sensing.observation import Point
from trestle.sensing.recording import Floats

AIR_KG_PER_M3 = 1.2
PRESSURE_SHARE = 0.2  # rms pressure, as a share of the draught's dynamic pressure
AIR_REACH_MM = 300.0
AIR_TIME_S = 0.5
AIR_TICK_S = 0.05
GRAMS_PER_NEWTON = 101.97

# Taps that give white noise the autocorrelation of a sinc^4 filter: 0.493, 0.050, 0.000.
_SINC4_TAPS = np.array([0.8442, 0.5324, 0.0592]) / 0.9998


@dataclass(frozen=True)
class Room:
    noise_counts: float
    walk_counts_per_root_s: float
    air_m_per_s: float


ROOMS = {"calm": Room(45, 4, 0.05), "nominal": Room(75, 11, 0.1), "harsh": Room(120, 20, 0.2)}


class FilteredNoise:
    """An endless series of unit variance."""

    def __init__(self, random: np.random.Generator, taps: Floats = _SINC4_TAPS) -> None:
        self._random = random
        self._taps = taps
        self._tail = random.standard_normal(len(taps) - 1)

    def take(self, count: int) -> Floats:
        if not count:
            return np.empty(0)
        white = np.concatenate([self._tail, self._random.standard_normal(count)])
        self._tail = white[count:]
        return np.convolve(white, self._taps, "valid").astype(np.float64)


class Oscillator:
    """The times at which a free-running converter finishes."""

    def __init__(self, period_s: float, first_s: float) -> None:
        self.period_s = period_s
        self._first_s = first_s
        self._count = 0

    def ticks(self, until_s: float) -> tuple[Floats, Floats]:
        """The times not yet given, and their numbers."""
        end = max(self._count, ceil((until_s - self._first_s) / self.period_s))
        numbers = np.arange(self._count, end, dtype=np.float64)
        self._count = end
        return self._first_s + numbers * self.period_s, numbers


class Draught:
    """The air's force on one surface, and its two moments."""

    def __init__(self, random: np.random.Generator, room: Room, size_mm: Point) -> None:
        across = (np.arange(6) + 0.5) / 6 - 0.5
        x_mm, y_mm = (axis.ravel() for axis in np.meshgrid(*(across * side for side in size_mm)))
        apart_mm2 = (x_mm[:, None] - x_mm) ** 2 + (y_mm[:, None] - y_mm) ** 2
        alike = np.exp(-apart_mm2 / (2 * AIR_REACH_MM**2))
        pressure_pa = PRESSURE_SHARE * AIR_KG_PER_M3 * room.air_m_per_s**2 / 2
        patch_g = pressure_pa * size_mm[0] * size_mm[1] / 1e6 / len(x_mm) * GRAMS_PER_NEWTON
        self._rms = [patch_g * sqrt(arm @ alike @ arm) for arm in (np.ones(len(x_mm)), x_mm, y_mm)]

        lags = np.arange(0, 10 * AIR_TIME_S, AIR_TICK_S) / AIR_TIME_S
        taps = lags * np.exp(-lags)  # two low-pass stages
        self._gusts = [FilteredNoise(random, taps / np.linalg.norm(taps)) for _ in self._rms]
        self._last = self._draw(1)

    def over(self, from_s: float, until_s: float) -> tuple[Floats, Floats]:
        """Times and (force, x moment, y moment) for the stretch that follows the last one."""
        ticks = round((until_s - from_s) / AIR_TICK_S)
        loads = np.hstack([self._last, self._draw(ticks)])
        self._last = loads[:, -1:]
        return np.linspace(from_s, until_s, ticks + 1), loads

    def _draw(self, ticks: int) -> Floats:
        gusts = zip(self._rms, self._gusts, strict=True)
        return np.array([rms * gust.take(ticks) for rms, gust in gusts])
