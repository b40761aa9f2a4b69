"""What a rig noticed."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["added", "removed", "moved", "bump", "check", "fall"]
Point = tuple[float, float]


@dataclass(frozen=True)
class Observation:
    """Stored in the log as JSON, so a new field needs a default."""

    kind: Kind
    at_s: float
    decided_s: float  # the newest sample that the detector had seen
    surface: str
    mass_g: float | None = None
    at_mm: Point | None = None
