"""From a force on a surface to the load that each converter reports."""

from functools import lru_cache

import numpy as np

from trestle.sensing.observation import Point
from trestle.sensing.recording import Floats
from trestle.sensing.rig import Surface
from trestle.sim.plate.forces import TICK_S, ticks

DAMPING = 0.05
PLATE_G_PER_MM2 = 450 / 600**2
PAD_G = 15.0
MOUNTING_ERROR_MM = 0.7


class Body:
    """A rigid surface on equal springs. It bounces, and rocks about two axes."""

    def __init__(
        self,
        random: np.random.Generator,
        surface: Surface,
        resonance_hz: float | None,
        damping: float,
    ) -> None:
        self._damping = damping
        self.cells = [cell.cell for cell in surface.cells]
        self.mass_g = max(PAD_G, PLATE_G_PER_MM2 * surface.size_mm[0] * surface.size_mm[1])
        places_mm = np.array([cell.at_mm for cell in surface.cells], np.float64)
        self._middle_mm = places_mm.mean(axis=0)
        if surface.locates:
            places_mm += random.normal(0, MOUNTING_ERROR_MM, places_mm.shape)
            balance = np.vstack([np.ones(len(places_mm)), (places_mm - self._middle_mm).T])
            self.shares: Floats = np.linalg.pinv(balance)
        else:
            self.shares = np.tile([1 / len(places_mm), 0, 0], (len(places_mm), 1))
        typical_hz = random.uniform(26, 42) if surface.locates else random.uniform(55, 90)
        bounce_hz = resonance_hz or typical_hz
        # Cells near the corners make a plate about 1.4 times as quick to rock as to bounce.
        self._modes_hz = [bounce_hz, *(bounce_hz * random.uniform(1.3, 1.5, 2))]

    def loads(self, force_g: Floats, at_mm: Point | Floats) -> Floats:
        """Force and moments. `at_mm` is a point, or a row for each instant."""
        x_mm, y_mm = (np.asarray(at_mm) - self._middle_mm).T
        return np.array([force_g, force_g * x_mm, force_g * y_mm])

    def respond(self, loads: Floats) -> Floats:
        """The force in each cell's spring."""
        modes = zip(loads, self._modes_hz, strict=True)
        return np.asarray(
            self.shares @ np.array([resonate(load, hz, self._damping) for load, hz in modes])
        )

    @property
    def ringing_s(self) -> float:
        return _ringing_s(self._modes_hz[0], self._damping)


def resonate(force: Floats, hz: float, damping: float = DAMPING) -> Floats:
    times_s = np.arange(ticks(_ringing_s(hz, damping))) * TICK_S
    radians = 2 * np.pi * hz * times_s
    return _filter(force, np.exp(-damping * radians) * np.sin(radians))


def convert(force: Floats, period_s: float) -> Floats:
    """A converter's sinc^4 filter: four running means, each one period long."""
    return _filter(force, _sinc4(ticks(period_s)))


def _ringing_s(hz: float, damping: float) -> float:
    return 7 / (2 * np.pi * hz * damping)


@lru_cache
def _sinc4(length: int) -> Floats:
    pair = np.convolve(np.ones(length), np.ones(length))
    return np.convolve(pair, pair).astype(np.float64)


def _filter(series: Floats, kernel: Floats) -> Floats:
    size = 1 << (len(series) + len(kernel)).bit_length()
    spectrum = np.fft.rfft(series, size) * np.fft.rfft(kernel / kernel.sum(), size)
    return np.fft.irfft(spectrum, size)[: len(series)]
