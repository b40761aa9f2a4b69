"""Where things in the city land on the screen. static/turntable.js does the same sums."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

TILT = 0.68  # how much the ground is foreshortened
LIFT = 1.5  # heights are stretched, or a disc's difference would be lost across a room


class Anchor(NamedTuple):
    """Where a flat drawing stands, in millimetres and radians.

    With no heading it faces the viewer. With a heading it is a wall, seen only from its right.
    With a slope too it lies face up, and climbs along its x axis.
    """

    x: float
    y: float
    z: float = 0
    heading: float | None = None
    slope: float | None = None


@dataclass(frozen=True)
class Camera:
    """Each call gives the attribute that puts an SVG element at a place."""

    turn: float
    tilt: float
    lift: float

    def __call__(self, place: Anchor) -> Markup:
        return Markup(f'transform="{self.transform(place)}"')

    def transform(self, place: Anchor) -> str:
        """With a heading, a style sheet can use it too."""
        x, y, z, heading, slope = place
        cos, sin = math.cos(self.turn), math.sin(self.turn)
        left, top = x * cos - y * sin, -(x * sin + y * cos) * self.tilt - z * self.lift
        if heading is None:
            return f"translate({left:.1f} {top:.1f})"
        cos, sin = math.cos(heading + self.turn), math.sin(heading + self.turn)
        if slope is not None:
            axes = (cos, -sin * self.tilt - slope * self.lift, sin, cos * self.tilt)
        else:
            axes = (cos, -sin * self.tilt, 0, self.lift) if cos > 0 else (0, 0, 0, 0)
        return f"matrix({','.join(f'{part:.3f}' for part in axes)},{left:.1f},{top:.1f})"


def turntable(place: Anchor) -> Markup:
    """Leaves the sums to the browser, which turns the city."""
    x, y, z, heading, slope = place
    angles = ("" if heading is None else f" {heading:.3f}") + (
        "" if slope is None else f" {slope:.3f}"
    )
    return Markup(f'data-place="{x:.1f} {y:.1f} {z:.1f}{angles}"')


FROM_ABOVE = Camera(turn=0, tilt=1, lift=0)
STILL = Camera(turn=-0.35, tilt=TILT, lift=LIFT)
