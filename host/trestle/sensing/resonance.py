"""A plate's first resonance, read from a tap. A floppy plate gives false alarms."""

import numpy as np

from trestle.sensing.converter import FAILURE_CODES
from trestle.sensing.recording import Floats, Samples
from trestle.sensing.rig import Surface

MIN_RESONANCE_HZ = 25.0
SEARCH_HZ = np.arange(8.0, 50.0, 0.25)
DAMPING = 0.05
FILTER_SETTLES_S, RINGING_S = 0.04, 0.4
MIN_TAP_G = 1.0
MIN_SAMPLES = 15
MIN_EXPLAINED = 0.5


def tap_resonance_hz(samples: Samples, surface: Surface) -> float | None:
    """The ringing after a tap near the middle, or None if `samples` holds no clear tap.

    The converters run at different rates, so together they tell a frequency from its alias.
    """
    times_s, loads_g = [], []
    for cell in surface.cells:
        own = (samples.cell == cell.cell) & ~np.isin(samples.counts, list(FAILURE_CODES))
        if own.sum() < MIN_SAMPLES:
            return None
        times_s.append(samples.time_s[own])
        loads_g.append((samples.counts[own] - np.median(samples.counts[own])) / cell.counts_per_g)
    # A tap shows on every cell at once, and a corrupt sample on one.
    grid_s = np.arange(times_s[0][0], times_s[0][-1], 0.005)
    felt_g = np.min([np.interp(grid_s, *cell) for cell in zip(times_s, loads_g, strict=True)], 0)
    if not len(felt_g) or felt_g.max() < MIN_TAP_G:
        return None
    after_s = np.concatenate(times_s) - grid_s[felt_g.argmax()] - FILTER_SETTLES_S
    load_g = np.concatenate(loads_g)
    ringing = (after_s > 0) & (after_s < RINGING_S) & (np.abs(load_g) < 3 * felt_g.max())
    if ringing.sum() < MIN_SAMPLES * len(surface.cells):
        return None
    shares = [_explained(after_s[ringing], load_g[ringing], hz) for hz in SEARCH_HZ]
    return float(SEARCH_HZ[np.argmax(shares)]) if max(shares) > MIN_EXPLAINED else None


def _explained(after_s: Floats, load_g: Floats, hz: float) -> float:
    """The share of the signal's energy that ringing at `hz` accounts for."""
    wave = np.exp((1j - DAMPING) * 2 * np.pi * hz * after_s)
    design = np.column_stack([wave.real, wave.imag])
    fitted_g = design @ np.linalg.lstsq(design, load_g)[0]
    return float(fitted_g @ fitted_g / max(load_g @ load_g, 1e-9))
