"""What play has shown this set's pieces to be, where the rig says otherwise."""

import math

from trestle.sdk import MeasuredSet
from trestle.sensing.rig import Pieces

from .following.drawing import learnt_length
from .following.hypothesis import Hypothesis

_LEAST_ROADS = 8
_OTHER_MASS, _OTHER_LENGTH = 0.1, 0.05
_SIGMAS = 3.0


def measured_set(hypothesis: Hypothesis, told: Pieces) -> MeasuredSet | None:
    if sum(not span.unfelt_stick for span in hypothesis.spans) < _LEAST_ROADS:
        return None
    masses, length = hypothesis.masses, learnt_length(hypothesis)
    told_g = told.disc.mass_g, told.stick.mass_g, told.car.mass_g
    measures = [
        *zip(told_g, masses.means, masses.variances, [_OTHER_MASS] * 3, strict=True),
        (told.stick.length_mm, length.mm, length.var, _OTHER_LENGTH),
    ]
    if not any(
        abs(found - stated) > max(share * stated, _SIGMAS * math.sqrt(variance))
        for stated, found, variance, share in measures
    ):
        return None
    disc_g, stick_g, car_g = (round(mean_g, 2) for mean_g in masses.means)
    return MeasuredSet(
        f"These pieces are not as the rig says. Sticks measure {length.mm:.0f} mm and "
        f"weigh {stick_g:.1f} g, discs {disc_g:.1f} g and cars {car_g:.1f} g.",
        {
            "disc": {"mass_g": disc_g},
            "stick": {"mass_g": stick_g, "length_mm": round(length.mm)},
            "car": {"mass_g": car_g},
        },
    )
