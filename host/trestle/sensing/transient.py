"""Taking a jolt apart: the dip, blow and jump of a piece, under all else that moves the plate.

The weight round a jolt is fitted by generalised least squares. Hand, tremor, ringing and table
are noise whose strength changes from frame to frame, and is read from the window itself. So
every estimate comes with an error that is as large as the moment deserves.
"""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from trestle.sensing.frames import FRAME_S
from trestle.sensing.noise import JOLT_TAPS
from trestle.sensing.recording import Floats

PAST = 36  # frames before the jolt
FLIGHT_FRAMES = (2, 3, 5, 8, 12)  # drops of 3 mm to 11 cm
TREMOR_HZ = np.arange(6.0, 13.6, 0.5)
RINGING_HZ = np.arange(17.0, 46.0, 2.0)
BLUR_FRAMES = (
    0.7,
    0.75,
    1.0,
)  # by the converter's filter and the interpolation, and by a soft blow
NOISE_CORRELATION = (0.83, 0.52, 0.13, 0.01)  # of one frame with the next
PASSES = 3
BLOW, JUMP, DIPS = 0, 1, slice(2, None)


@dataclass(frozen=True)
class JoltFit:
    """Loads are rows of weight and moments. An error is that of the weight."""

    dip: Floats
    dip_sd_g: float
    flight_s: float
    blow: Floats  # its momentum, as the load that would carry it in one frame
    blow_sd_g: float
    jump: Floats
    jump_sd_g: float
    evidence: float  # log odds of a dip that the blow repays, against a blow and a jump
    hand: Floats  # the slow part of the weight, frame by frame
    tremor_g: float
    steadied_g: Floats  # the weight without the tremor


class _Shapes:
    """What each cause looks like in a window that ends `future` frames after the jolt."""

    def __init__(self, future: int) -> None:
        self.at = at = np.arange(-PAST, future + 1.0)
        lags = np.abs(at[:, None] - at)
        self.noise = np.interp(lags, range(len(NOISE_CORRELATION)), NOISE_CORRELATION, right=0)
        self.noise += 0.02 * np.eye(len(at))
        self.edges = _bell(lags, 1.2).cumsum(axis=0)  # a hand's move at each frame
        self.near, self.around = _bell(lags, 1.5), _bell(lags, 5.0)
        self.band = 2 * (self.near - _bell(lags, 3.0))
        self.aside = np.where((at > -9) & (at < 4), 0.03, 1.0)
        self.sway = 200 * np.exp(-((lags / 14) ** 2))
        turns = 2 * np.pi * FRAME_S * lags
        self.any_tremor = np.cos(TREMOR_HZ[:, None, None] * turns).mean(axis=0)
        steady = np.cos(TREMOR_HZ[:, None, None] * turns) * np.exp(-((lags / 30) ** 2))
        self.tremors = steady + 0.03 * self.any_tremor
        self.tones = np.exp(2j * np.pi * FRAME_S * TREMOR_HZ[:, None] * at)
        self.ringing = np.cos(RINGING_HZ[:, None, None] * turns).mean(axis=0)

        blows = np.array([_blow(at, *plate) for plate in _plates()])
        blow = blows.mean(axis=0)
        later = np.clip(at / 3, 0, 1) * np.exp(-np.abs(at) / 12)  # bounces, and other pieces
        self.aftermath = 2.5 * np.cov(blows.T) + np.outer(later, later) * (
            0.3 * self.ringing + 0.03 * self.noise
        )
        aloft = np.exp(-(((at + 3) / 3) ** 2))  # no two flights are alike
        self.aftermath += 0.001 * np.outer(aloft, aloft) * np.exp(-((lags / 2) ** 2))
        jump = blow.cumsum()
        dips = [
            jump - _bell(at[:, None] - at, frames / 5).cumsum(axis=0)[:, PAST - frames - 1]
            for frames in FLIGHT_FRAMES
        ]
        self.causes = np.column_stack([blow, jump, *dips])
        self.flights = -self.causes[:, DIPS].sum(axis=0)
        self.any_cause = self.causes @ self.causes.T + 3 * np.outer(blow, blow)


shapes_for = cache(_Shapes)


def take_apart(loads: Floats, table_g: Floats, noise_g: float) -> JoltFit:
    """`loads` has a row for each frame, with the jolt in row `PAST`."""
    shapes = shapes_for(len(loads) - PAST - 1)
    weight_g = loads[:, 0]
    jolts_g = np.convolve(weight_g, JOLT_TAPS, "valid")
    size = float((jolts_g[PAST - 3 : PAST + 3] ** 2).max())
    rang = np.zeros(len(loads))
    rang[2 : PAST - 3] = jolts_g[: PAST - 5] ** 2
    rang[PAST - 3 :] = rang[PAST - 8 : PAST - 3].mean()
    rang = np.sqrt(shapes.around @ rang)
    shook = np.sqrt(shapes.near @ table_g**2)
    slope_g = np.gradient(table_g)
    fixed = (
        noise_g**2 * shapes.noise
        + size * shapes.aftermath
        + rang[:, None] * rang * shapes.ringing
        + 0.3 * shook[:, None] * shook * shapes.noise
        + 4 * (table_g[:, None] * table_g + slope_g[:, None] * slope_g)
        + (100 + weight_g @ weight_g)  # the level is unknown
    )

    calm = (0.15 * noise_g) ** 2
    moves_g = np.diff(shapes.near @ weight_g, prepend=shapes.near[0] @ weight_g)
    # A hand that sways all through the window is no edge, and must not be mistaken for one.
    swaying = np.partition(moves_g**2, len(loads) // 3)[len(loads) // 3]
    fixed += swaying * shapes.sway
    # The piece has first claim on the moment itself.
    moving = shapes.near @ (shapes.aside * moves_g**2) + calm
    trembling = np.sqrt(shapes.around @ (shapes.aside * (shapes.band @ weight_g) ** 2))
    tremor = trembling[:, None] * trembling * shapes.any_tremor
    with_causes = fixed + 2 * size * shapes.any_cause
    for _ in range(PASSES - 1):
        hand = (shapes.edges * moving) @ shapes.edges.T
        solved = np.linalg.solve(with_causes + hand + tremor, weight_g)
        moves_g, tremor_g = moving * (solved @ shapes.edges), tremor @ solved
        trembling = np.sqrt(2 * shapes.around @ tremor_g**2)
        moving = 2 * shapes.near @ moves_g**2 + calm + (0.04 * trembling) ** 2
        pitch = np.abs(shapes.tones @ tremor_g).argmax()
        tremor = trembling[:, None] * trembling * shapes.tremors[pitch]

    hand = (shapes.edges * moving) @ shapes.edges.T
    weighted = np.linalg.solve(fixed + hand + tremor, shapes.causes).T
    gram, sums = weighted @ shapes.causes, weighted @ loads

    # A piece that falls gives back as a blow the momentum that it gathered in the air.
    repaid = sums[DIPS, 0] + shapes.flights * sums[BLOW, 0]
    repaid_gram = (
        gram.diagonal()[DIPS]
        + 2 * shapes.flights * gram[BLOW, DIPS]
        + shapes.flights**2 * gram[BLOW, BLOW]
    )
    explained = np.maximum(repaid, 0) ** 2 / repaid_gram
    flight = int(explained.argmax())
    otherwise = sums[:2, 0] @ np.linalg.solve(gram[:2, :2], sums[:2, 0])
    chosen = [BLOW, JUMP, 2 + flight]
    spread = np.linalg.inv(gram[chosen][:, chosen])
    blow, jump, dip = spread @ sums[chosen]
    blow_sd_g, jump_sd_g, dip_sd_g = np.sqrt(spread.diagonal()).tolist()
    return JoltFit(
        dip,
        dip_sd_g,
        FLIGHT_FRAMES[flight] * FRAME_S,
        blow,
        blow_sd_g,
        jump,
        jump_sd_g,
        float(explained[flight] - otherwise) / 2,
        shapes.edges @ moves_g,
        float(trembling[PAST - 6]),
        weight_g - tremor_g,
    )


def _bell(lags: Floats, sd: float) -> Floats:
    """Each row is a weighted mean."""
    weights = np.exp(-((lags / sd) ** 2) / 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _plates() -> list[tuple[float, ...]]:
    return list(product(RINGING_HZ.tolist(), (0.03, 0.08), (-0.5, 0.0, 0.5), BLUR_FRAMES))


def _blow(at: Floats, hz: float, damping: float, peak_frames: float, blur_frames: float) -> Floats:
    """A blow of unit momentum, as a plate that rings at `hz` reports it."""
    since = np.arange(0, at[-1] + 16, 0.25)
    radians = 2 * np.pi * hz * FRAME_S * since
    ringing = np.exp(-damping * radians) * np.sin(radians) * 2 * np.pi * hz * FRAME_S * 0.25
    struck = peak_frames - 1 / (4 * hz * FRAME_S)
    # Capped, because exp is very slow where it underflows.
    blur = np.exp(-np.minimum(((at[:, None] - struck - since) / blur_frames) ** 2 / 2, 100))
    seen = blur @ ringing / (blur_frames * np.sqrt(2 * np.pi))
    return np.asarray(seen)
