"""Changing a rig's pieces or tuning, and leaving its calibration as it is."""

from collections.abc import Mapping
from dataclasses import replace
from math import isclose

import msgspec

from trestle.sdk.rules import Json
from trestle.sensing.rig import Rig
from trestle.refusals import Refusal

_SAME_SHARE = 0.01  # no two pieces of one set are more alike


def amended(rig: Rig, changes: Mapping[str, object]) -> Rig:
    """`changes` is laid out as a rig file is: {"pieces": {"stick": {"length_mm": 120}}}."""
    parts = _merged(msgspec.to_builtins({"pieces": rig.pieces, "tuning": rig.tuning}), changes, "")
    try:
        checked = msgspec.convert({**parts, "surfaces": ()}, Rig)
    except msgspec.ValidationError as error:
        raise Refusal("malformed", f"That cannot be right: {error}.") from None
    return replace(rig, pieces=checked.pieces, tuning=checked.tuning)


def set_on_offer(report: Json, rig: Rig | None) -> Json | None:
    """The `measured_set` of a referee's report, until the rig has taken it over."""
    offer: Json | None = report.get("measured_set")
    if offer is None or rig is None:
        return None
    kept = all(
        isclose(measured, getattr(getattr(rig.pieces, piece), name), rel_tol=_SAME_SHARE)
        for piece, measures in offer["pieces"].items()
        for name, measured in measures.items()
    )
    return None if kept else offer


def _merged(present: Json, changes: Mapping[str, object], place: str) -> Json:
    merged = dict(present)
    for key, value in changes.items():
        if key not in present:
            choices = ", ".join(place + each for each in present)
            raise Refusal("malformed", f"{place}{key} cannot be set. Choose from {choices}.")
        if isinstance(value, dict) and isinstance(present[key], dict):
            value = _merged(present[key], value, f"{place}{key}.")
        merged[key] = value
    return merged
