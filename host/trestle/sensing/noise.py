"""What a level does when nothing happens, and so how well a jump between two can be known."""

from dataclasses import dataclass

import numpy as np

from trestle.sensing.recording import Floats

AIR_TIME_S = 0.5
SINC4_VARIANCE = 2.09  # the mean of n samples has this many times the variance of independent ones
WALK_COUNTS_PER_ROOT_S = 11.0

# A high-pass filter with a notch at 10 Hz. It passes impacts and noise, but not a hand's tremor.
JOLT_TAPS = np.array([0.207, -0.707, 1.0, -0.707, 0.207])


@dataclass(frozen=True)
class Noise:
    """Variances of a block's mean: in grams, or in gram millimetres, squared."""

    white: float
    air: float
    walk_per_s: float
    sway: float = 0.0  # the slow wander that the moments were seen to have, in their own units

    def scaled(self, cell_arm_mm: float, air_arm_mm: float) -> "Noise":
        """The noise of a moment, from that of the weight."""
        cells = cell_arm_mm**2
        return Noise(
            self.white * cells, max(self.air * air_arm_mm**2, self.sway), self.walk_per_s * cells
        )


def air_correlation(lag_s: Floats | float) -> Floats:
    """Draughts are modelled as white noise through two low-pass stages."""
    lag = np.asarray(lag_s) / AIR_TIME_S
    return np.asarray((1 + lag) * np.exp(-lag))


def jump_weights(
    times_s: Floats, unrest: Floats, count_before: int, noise: Noise
) -> tuple[Floats, float]:
    """Weights for the best linear estimate of a jump, and its standard deviation.

    In still air this is the difference of two long means. In a draught it leans on the blocks
    nearest to the jump. `unrest` multiplies each block's white noise.
    """
    lags_s = np.abs(times_s[:, None] - times_s)
    covariance = (
        noise.white * np.diag(unrest)
        + noise.air * air_correlation(lags_s)
        + noise.walk_per_s * (lags_s.max() - lags_s) / 2
    )
    design = np.ones((len(times_s), 2))
    design[:count_before, 1] = 0
    whitened = np.linalg.solve(covariance, design)
    spread = np.linalg.inv(design.T @ whitened)
    return whitened @ spread[1], float(np.sqrt(spread[1, 1]))
