"""Force against time, in grams at 1 kHz, for what hands and falling pieces do.

A series holds its last value for ever: that is the weight left behind.
"""

from math import sqrt

import numpy as np

from trestle.sensing.recording import Floats

TICK_S = 0.001
GRAVITY_MM_PER_S2 = 9807.0
TREMOR_SHARE = 0.2
FALLEN_MM = 4.0
EDDY_S, EDDY_SHARE = 0.08, 0.15


def ticks(duration_s: float) -> int:
    return max(1, round(duration_s / TICK_S))


def log_uniform(random: np.random.Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** random.random())


def ramp(duration_s: float) -> Floats:
    """Smoothly from 0 to 1."""
    return np.asarray(np.sin(np.linspace(0, np.pi / 2, ticks(duration_s) + 1)) ** 2)


def delayed(force_g: Floats, delay_s: float) -> Floats:
    return np.concatenate([np.zeros(round(delay_s / TICK_S)), force_g])


def extended(force_g: Floats, length: int) -> Floats:
    return np.concatenate([force_g, np.full(length - len(force_g), force_g[-1])])


def finger(random: np.random.Generator, force_g: float, duration_s: float) -> Floats:
    """A press that swells, trembles at 8-12 Hz and lets go."""
    count = ticks(max(duration_s, 0.05))
    rise, release = (ramp(min(random.uniform(0.05, 0.12), count * TICK_S / 2.2)) for _ in range(2))
    envelope = np.ones(count)
    envelope[: len(rise)] = rise
    envelope[-len(release) :] = release[::-1]
    # A tremor is no pure tone: its phase wanders.
    turns = np.cumsum(random.normal(random.uniform(8, 12) * TICK_S, 0.002, count))
    return force_g * envelope * (1 + TREMOR_SHARE * np.sin(2 * np.pi * (turns + random.random())))


def pulse(duration_s: float) -> Floats:
    """Smoothly from 0 to 1 and back."""
    rise = ramp(duration_s / 2)
    return np.concatenate([rise, rise[-2::-1]])


def gust(random: np.random.Generator, force_g: float, duration_s: float) -> Floats:
    """Moving air swells and fades, and eddies as it goes."""
    swell = pulse(duration_s)
    knots = np.linspace(0, len(swell), max(2, round(duration_s / EDDY_S)))
    eddies = np.interp(np.arange(len(swell)), knots, random.normal(0, EDDY_SHARE, len(knots)))
    return force_g * swell * (1 + eddies)


def hand(
    random: np.random.Generator, force_g: float, duration_s: float, edge_s: float, tremor: float
) -> Floats:
    """Anyone's press: it wanders, and trembles by a `tremor` share of itself at 6-13 Hz."""
    rise, release = (ramp(edge_s * random.uniform(0.7, 1.4)) for _ in range(2))
    count = max(ticks(duration_s), len(rise), len(release))
    envelope = extended(rise, count) * extended(release, count)[::-1]
    turns = np.cumsum(
        random.normal(random.uniform(6, 13) * TICK_S, random.uniform(0, 0.006), count)
    )
    knots = np.linspace(0, count, 2 + round(duration_s / random.uniform(0.15, 0.6)))
    sway = random.normal(0, log_uniform(random, 0.01, 0.25), len(knots))
    swaying = np.exp(softened(np.interp(np.arange(count), knots, sway), 0.1)[:count])
    trembling = 1 + tremor * np.sin(2 * np.pi * (turns + random.random()))
    return np.asarray(force_g * envelope * swaying * trembling)


def softened(force_g: Floats, duration_s: float) -> Floats:
    """Spread out over `duration_s`, with the same momentum."""
    if duration_s < 2 * TICK_S:
        return force_g
    kernel = pulse(duration_s)
    length = len(force_g) + len(kernel)
    return np.convolve(extended(force_g, length), kernel / kernel.sum())[:length].astype(np.float64)


def landing(
    random: np.random.Generator, mass_g: float, speed_mm_per_s: float, springiest: float = 0.35
) -> Floats:
    """A piece strikes, bounces a few times, and lies still."""
    restitution = random.uniform(0.05, springiest)
    force_g: list[float] = []
    while speed_mm_per_s > 20:
        rebound = restitution * speed_mm_per_s
        impulse_g_s = mass_g * (speed_mm_per_s + rebound) / GRAVITY_MM_PER_S2
        force_g += [mass_g + impulse_g_s / TICK_S / 2] * 2
        force_g += [0.0] * round(2 * rebound / GRAVITY_MM_PER_S2 / TICK_S)
        speed_mm_per_s = rebound
    return np.array([*force_g, mass_g])


def dropped(random: np.random.Generator, mass_g: float) -> Floats:
    """Let go just above the surface."""
    return landing(random, mass_g, sqrt(2 * GRAVITY_MM_PER_S2 * random.uniform(0.1, 1.2)))


class Flight:
    """A piece slips off its support over `slip_s`, and falls through `height_mm`."""

    def __init__(self, slip_s: float, height_mm: float) -> None:
        longest_s = slip_s + sqrt(2 * max(height_mm, FALLEN_MM) / GRAVITY_MM_PER_S2) + 0.01
        unsupported = extended(ramp(slip_s), ticks(longest_s))
        speeds_mm_per_s = np.cumsum(unsupported) * GRAVITY_MM_PER_S2 * TICK_S
        drops_mm = np.cumsum(speeds_mm_per_s) * TICK_S
        end = int(np.searchsorted(drops_mm, height_mm))
        self.unsupported: Floats = np.append(unsupported[:end], 1.0)
        self.duration_s = end * TICK_S
        self.speed_mm_per_s = float(speeds_mm_per_s[end])
        self.fallen_s = int(np.searchsorted(drops_mm, FALLEN_MM)) * TICK_S


def shudder(peak_m_per_s2: float, hz: float, decay_s: float) -> Floats:
    """A table's acceleration after a knock, as a share of gravity."""
    times_s = np.arange(ticks(7 * decay_s)) * TICK_S
    shape = np.exp(-times_s / decay_s) * np.sin(2 * np.pi * hz * times_s)
    return np.append(shape / shape.max() * peak_m_per_s2 * 1000 / GRAVITY_MM_PER_S2, 0.0)
