"""Which way each entrance points. Ramps that went down together are told apart by their length."""

import numpy as np

from .hypothesis import Hypothesis

_KNOWN_VAR = 12.0**2
_PLAY_VAR = 6.0**2
_ROUNDS = 3


def entrance_feet(hypothesis: Hypothesis) -> dict[int, tuple[complex, float]]:
    """The place of each foot, by its id, and its variance across the ramp.

    The filter is as unsure along a ramp as across it. Here it is told, for all ramps at once,
    that each is one stick long.
    """
    places, spans = hypothesis.places, hypothesis.spans[: hypothesis.base.players]
    feet = {span.start: (places.at(span.start), places.var(span.start)) for span in spans}
    if hypothesis.on_pads or sum(var > _KNOWN_VAR for _, var in feet.values()) < 2:
        return feet
    starts = [places.rows[span.start] for span in spans]
    ends = [places.rows[span.end] for span in spans]
    with_ramps = places.covariance[:, starts] - places.covariance[:, ends]
    shared = with_ramps[starts] - with_ramps[ends]
    noise = np.eye(len(spans)) * _PLAY_VAR + hypothesis.length.var
    tops = np.array([places.at(span.end) for span in spans])
    ramps = measured = np.array([places.at(span.start) for span in spans]) - tops + 1e-6
    for _ in range(_ROUNDS):
        along = ramps / abs(ramps)
        turned = along[:, None].conj() * along
        spread = np.linalg.inv(shared * turned.real + noise)
        pulls = along * (spread @ (hypothesis.length.mm - (measured * along.conj()).real))
        ramps = measured + shared @ pulls
    across = shared * turned.imag
    variances = shared.diagonal() - ((across @ spread) * across).sum(axis=1)
    return dict(
        zip(feet, zip((tops + ramps).tolist(), variances.tolist(), strict=True), strict=True)
    )
