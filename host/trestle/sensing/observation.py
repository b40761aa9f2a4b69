"""What a rig noticed."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["added", "removed", "moved", "bump", "check", "fall"]
Cause = Literal["fall", "check", "bump", "gap"]
Point = tuple[float, float]


@dataclass(frozen=True)
class Trace:
    """The signal around an alarm, relative to the level before it."""

    start_s: float
    step_s: float
    weight_g: tuple[float, ...]
    table_g: tuple[float, ...] = ()  # the reference cell, if there is one


@dataclass(frozen=True)
class Part:
    """The share of a change that came before a pause, or after the last."""

    change_g: float
    sd_g: float
    moment_g_mm: Point
    sd_g_mm: float
    rested_s: float
    tremor: float | None = None


@dataclass(frozen=True)
class Observation:
    """Stored in the log as JSON, so a new field needs a default."""

    kind: Kind
    at_s: float
    decided_s: float  # the newest sample that the detector had seen
    surface: str
    mass_g: float | None = None  # never negative; for an alarm, the weight that went missing
    at_mm: Point | None = None

    # The lasting change, signed, with its standard deviation. An alarm comes too soon to have one.
    change_g: float | None = None
    sd_g: float | None = None
    moment_g_mm: Point | None = None
    sd_g_mm: float | None = None
    until_s: float | None = None
    after: Cause | None = None  # what the change came with, unless it was only a hand

    # How hard a finger pressed, and where the press began and ended.
    press_g: float | None = None
    from_mm: Point | None = None
    to_mm: Point | None = None

    trace: Trace | None = None
    rested_s: float | None = None  # how long the level after the change had held, at least
    tremor: float | None = None  # in that rest, as a multiple of the usual; a finger gives 2-5
    parts: tuple[Part, ...] = ()  # if the hands paused on the way, on a surface that locates
