"""What is measured of a jolt, to tell whether it was a fall."""

from collections.abc import Sequence
from functools import cache
from math import hypot
from typing import NamedTuple

import numpy as np

from trestle.sensing.noise import JOLT_TAPS
from trestle.sensing.observation import Point
from trestle.sensing.recording import Floats
from trestle.sensing.transient import PAST, take_apart

LoadVector = tuple[float, float, float]  # weight and moments

# Spans of frames, counted from the jolt. They are finest where a flight ends.
OUTLINE = (
    *((-30, -25), (-24, -20), (-19, -16), (-15, -12), (-7, -6), (-5, -4)),
    *((at, at) for at in range(-3, 3)),
    *((3, 5), (6, 9), (10, 17), (18, 26)),
)
_SMOOTHING_TAPS = np.array([0.25, 0.5, 0.25])  # takes out most of the plate's ringing


class Features(NamedTuple):
    """Moments are divided by the cells' distance from the middle, which makes them grams too."""

    # The piece
    jolt_g: float
    blow_g: float
    blow_sigmas: float
    dip_g: float  # the weight that was in the air
    dip_sigmas: float
    flight_s: float
    sag_g: float  # the dip again, as it looks with no fit
    jump_g: float  # the weight that stayed
    jump_sigmas: float
    gain_g: float  # the jump again, as it looks with no fit
    repaid: float  # log odds that the blow gave back the dip's momentum
    rebound_share: float
    clatter_g: float
    sudden_share: float  # of a loss, within two frames
    below_rest_g: float
    # Where
    off_centre: float
    gain_off_centre: float  # only from near the rim can a piece go over it
    one_cell: float  # near 1 for a corrupt sample
    scatter_g: float  # the dip was not where the blow was
    shift_g: float  # nor was the jump
    tilt_g: float  # a column came back upright
    leaned_g: float  # and had been tipped before
    # The hand
    hand_g: float
    pressed_g: float
    tremor_g: float
    from_hand: float  # how far away the blow was
    lever_dip_g: float  # in the moment about the hand, which the hand cannot disturb
    lever_jump_g: float
    # The room
    ringing_g: float
    earlier_g: float
    table_g: float
    table_after_g: float
    in_step: float  # the share of the plate's movement that the reference felt too
    room_g: float
    noise_g: float
    # The rig, and how long it has listened
    is_plate: bool
    has_reference: bool
    is_late: bool
    outline_g: Floats  # the weight without the tremor, over each of `OUTLINE`

    def row(self) -> Floats:
        """In the order of `INPUTS`."""
        return np.concatenate([np.array(self[:-1], float), self.outline_g])

    @property
    def vanished(self) -> bool:
        """Whether weight left for good, with no blow to speak of."""
        return -self.jump_g > 2 * self.jolt_g


INPUTS = (*Features._fields[:-1], *(f"outline_g[{first}:{last}]" for first, last in OUTLINE))


class Surroundings(NamedTuple):
    """What a window is too short to show."""

    noise_g: float
    rest_g: float  # the least that the surface has weighed in the last seconds
    earlier_g: float  # the hardest jolt in them
    room_g: float  # how hard the room keeps jolting it


class Footprint:
    def __init__(self, cells_mm: Sequence[Point], has_reference: bool) -> None:
        """`cells_mm` count from the middle, and are all 0 on a surface that cannot locate."""
        self.has_reference = has_reference
        self.arm_mm = float(np.sqrt(np.mean(np.square(cells_mm))))
        self.scales = np.array([1.0, *[self.arm_mm or 1.0] * 2])
        cells = np.column_stack([np.ones(len(cells_mm)), cells_mm]) / self.scales
        self.cells = cells / np.linalg.norm(cells, axis=1, keepdims=True)


def measure(
    window: Floats, around: Surroundings, layout: Footprint, is_late: bool
) -> tuple[Features, LoadVector | None]:
    """`window` has a row for each frame. Also returns the load that went missing, if it shows."""
    loads = (window[:, 1:4] - window[0, 1:4]) / layout.scales
    table_g = window[:, 4] - window[: PAST - 8, 4].mean()
    fit = take_apart(loads, table_g, around.noise_g)

    weight_g = loads[:, 0]
    smooth_g = np.convolve(weight_g, _SMOOTHING_TAPS, "same")
    jolts_g = np.abs(np.convolve(weight_g, JOLT_TAPS, "same"))
    jolts = np.array([JOLT_TAPS @ loads[_span(at - 2, at + 2)] for at in (-1, 0, 1)])
    energy = float((jolts**2).sum()) + around.noise_g**2
    place = jolts[:, 0] @ jolts[:, 1:] / (jolts[:, 0] @ jolts[:, 0] + around.noise_g**2)
    before, after = loads[_span(-22, -12)].mean(axis=0), loads[PAST + 3 :].mean(axis=0)
    gain = after - loads[_span(-16, -9)].mean(axis=0)
    after_g, rest_g = float(after[0]), around.rest_g - window[0, 1]
    lost_g = float(smooth_g[_span(-8, -4)].mean() - smooth_g[_span(3, 5)].mean())
    early = _span(-16, 2)
    plate_g = np.diff(weight_g[early])
    dip_g, blow_g, jump_g = float(fit.dip[0]), float(fit.blow[0]), float(fit.jump[0])
    steadied_g = fit.steadied_g - fit.steadied_g[_span(-11, -8)].mean()
    from_hand, lever_g = _about_the_hand(loads, place, around.noise_g)
    features = Features(
        jolt_g=jolts_g[_span(-1, 1)].max(),
        blow_g=blow_g,
        blow_sigmas=blow_g / fit.blow_sd_g,
        dip_g=dip_g,
        dip_sigmas=dip_g / fit.dip_sd_g,
        flight_s=fit.flight_s,
        sag_g=smooth_g[_span(-14, -7)].mean() - smooth_g[_span(-8, -2)].min(),
        jump_g=jump_g,
        jump_sigmas=jump_g / fit.jump_sd_g,
        gain_g=gain[0],
        repaid=fit.evidence,
        rebound_share=(after_g - weight_g[_span(1, 3)].min())
        / (abs(weight_g[PAST] - after_g) + around.noise_g),
        clatter_g=jolts_g[PAST + 4 : -2].max(),
        sudden_share=(weight_g[PAST - 1] - weight_g[PAST + 1]) / (abs(lost_g) + 3 * around.noise_g),
        below_rest_g=rest_g - after_g,
        off_centre=np.abs(place).max(),
        gain_off_centre=np.abs(gain[1:]).max() / (abs(gain[0]) + 3 * around.noise_g),
        one_cell=((jolts @ layout.cells.T) ** 2).sum(axis=0).max() / energy,
        scatter_g=hypot(*(fit.dip[1:] - dip_g * place)),
        shift_g=hypot(*(fit.jump[1:] - jump_g * place)),
        tilt_g=_tilt_g(loads[_span(-19, -7)].mean(axis=0) - after),
        leaned_g=_tilt_g(loads[_span(-14, -5)].mean(axis=0) - loads[_span(-36, -29)].mean(axis=0)),
        hand_g=np.ptp(fit.hand[_span(-12, 6)]),
        pressed_g=before[0] - rest_g,
        tremor_g=fit.tremor_g,
        from_hand=from_hand,
        lever_dip_g=lever_g[_span(-6, -2)].mean(),
        lever_jump_g=lever_g[PAST + 2 :].mean(),
        ringing_g=jolts_g[_span(-16, -7)].max(),
        earlier_g=around.earlier_g,
        table_g=np.ptp(table_g[_span(-12, 1)]),
        table_after_g=np.ptp(table_g[_span(0, 9)]),
        in_step=np.diff(table_g[early]) @ plate_g / (plate_g @ plate_g + around.noise_g**2),
        room_g=around.room_g,
        noise_g=around.noise_g,
        is_plate=layout.arm_mm > 0,
        has_reference=layout.has_reference,
        is_late=is_late,
        outline_g=_outline(len(loads)) @ steadied_g,
    )
    missing = -gain if features.vanished else fit.dip  # the fit may take a smooth loss for a hand
    lacking_g, x_g_mm, y_g_mm = (missing * layout.scales).tolist()
    shows = lacking_g > 2 * (fit.jump_sd_g if features.vanished else fit.dip_sd_g)
    return features, (lacking_g, x_g_mm, y_g_mm) if shows else None


def _span(first: int, last: int) -> slice:
    """Frames, counted from the jolt."""
    return slice(PAST + first, PAST + last + 1)


def _tilt_g(load: Floats) -> float:
    """The part of a change of balance that its weight cannot account for."""
    return hypot(load[1], load[2]) - abs(float(load[0]))


def _about_the_hand(loads: Floats, place: Floats, noise_g: float) -> tuple[float, Floats]:
    """The distance from the hand to `place`, and each frame's moment about the hand, that way."""
    moves = loads[_span(-30, -7)] - loads[_span(-30, -7)].mean(axis=0)
    hand = moves[:, 0] @ moves[:, 1:] / (moves[:, 0] @ moves[:, 0] + len(moves) * noise_g**2)
    distance = hypot(*(place - hand))
    lever_g = (loads[:, 1:] - loads[:, :1] * hand) @ (place - hand) / (distance or 1.0)
    return distance, lever_g - lever_g[_span(-22, -9)].mean()


@cache
def _outline(frames: int) -> Floats:
    """Each row takes a span's mean. A span that has not come yet gives 0."""
    at = np.arange(frames) - PAST
    inside = np.array([(first <= at) & (at <= last) for first, last in OUTLINE])
    return np.asarray(inside / inside.sum(axis=1, keepdims=True).clip(1))
