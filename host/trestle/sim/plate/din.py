"""What shakes a table from outside, beyond the plate's own bumps, footsteps and music.

Each is an acceleration at 1 kHz, as a share of gravity.
"""

import numpy as np

from trestle.sensing.recording import Floats
from trestle.sim.plate import forces
from trestle.sim.plate.forces import GRAVITY_MM_PER_S2, TICK_S, log_uniform
from trestle.sim.plate.mechanics import resonate


def thump(random: np.random.Generator, m_s2: float) -> Floats:
    """A knee, a glass or an elbow: either way up, on a table with two modes of its own."""
    modes = [
        forces.shudder(share * m_s2, log_uniform(random, 5, 60), log_uniform(random, 0.02, 0.2))
        for share in (1.0, random.uniform(0, 0.8))
    ]
    length = max(map(len, modes))
    whole = forces.extended(modes[0], length) + forces.extended(modes[1], length)
    return forces.softened(float(random.choice([-1, 1])) * whole, log_uniform(random, 0.001, 0.03))


def rumble(random: np.random.Generator, m_s2: float, duration_s: float) -> Floats:
    """A chair that scrapes, dice that roll, or a lorry."""
    noise = random.standard_normal(forces.ticks(duration_s))
    shape = resonate(noise, log_uniform(random, 6, 50), log_uniform(random, 0.05, 0.4))
    return _faded(shape / shape.std() / 2, m_s2, random.uniform(0.02, 0.2))


def hum(random: np.random.Generator, m_s2: float, duration_s: float) -> Floats:
    """A bass note, a fridge, or a phone that buzzes."""
    times_s = np.arange(forces.ticks(duration_s)) * TICK_S
    shape = np.sin(2 * np.pi * log_uniform(random, 12, 70) * times_s)
    return _faded(shape, m_s2, log_uniform(random, 0.005, 0.1))


def _faded(shape: Floats, m_s2: float, fade_s: float) -> Floats:
    fade = forces.extended(forces.ramp(min(fade_s, len(shape) * TICK_S / 2)), len(shape))
    return np.asarray(shape * fade * fade[::-1] * m_s2 * 1000 / GRAVITY_MM_PER_S2)
