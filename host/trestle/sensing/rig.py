"""A rig: surfaces on load cells, and the pieces that stand on them."""

import tomllib
from functools import cache
from importlib.resources import files
from math import inf
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct, field

MAX_CELL = 9999
DEFAULT_RIG = files("trestle.sensing") / "default_rig.toml"

# The bounds are checked when a rig is read. They also keep out NaN and infinity.
CellNumber = Annotated[int, Meta(ge=0, le=MAX_CELL)]
Channel = Annotated[int, Meta(ge=0, le=255)]
Name = Annotated[str, Meta(min_length=1, max_length=64)]
Gain = Annotated[float, Meta(ge=-1e7, le=1e7)]
Positive = Annotated[float, Meta(gt=0, le=1e5)]
Coordinate = Annotated[float, Meta(ge=-1e5, le=1e5)]
JoltScore = Annotated[float, Meta(ge=-50, le=50)]
Sensitivity = Literal["off", "low", "normal", "high"]

_SCORE_SHIFTS = {"off": inf, "low": 2.0, "normal": 0.0, "high": -1.5}


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    """Of a rig file, where a misspelt key must not fall back on its default."""


class LoadCell(Section, frozen=True, omit_defaults=True):
    cell: CellNumber  # unique in the rig; the `cell` column of a recording
    counts_per_g: Gain  # negative if the cell is wired or mounted the other way round
    at_mm: tuple[Coordinate, Coordinate] = (0.0, 0.0)
    node: Name | None = None  # None: whichever node the table has
    channel: Channel | None = None  # on that node; None: the same as `cell`


class Reference(Section, frozen=True, omit_defaults=True):
    """A cell under a fixed mass, which therefore feels only the table."""

    cell: CellNumber
    counts_per_g: Gain
    mass_g: Positive
    node: Name | None = None
    channel: Channel | None = None


class Surface(Section, frozen=True):
    name: Name
    size_mm: tuple[Positive, Positive]
    cells: Annotated[tuple[LoadCell, ...], Meta(min_length=1, max_length=16)]

    @property
    def locates(self) -> bool:
        """Whether it can tell where a weight is, which takes three cells that are not in line."""
        places = [complex(*cell.at_mm) - complex(*self.cells[0].at_mm) for cell in self.cells]
        # Twice the square of their narrowest spread, in millimetres.
        return sum(abs(at) ** 2 for at in places) - abs(sum(at**2 for at in places)) > 2


class DiscSpec(Section, frozen=True):
    mass_g: Positive
    diameter_mm: Positive
    height_mm: Positive


class StickSpec(Section, frozen=True):
    mass_g: Positive
    length_mm: Positive
    width_mm: Positive
    height_mm: Positive


class CarSpec(Section, frozen=True):
    mass_g: Positive


class Pieces(Section, frozen=True):
    disc: DiscSpec
    stick: StickSpec
    car: CarSpec


@cache
def default_pieces() -> Pieces:
    """Estimates, which hold until a set is weighed."""
    return msgspec.convert(tomllib.loads(DEFAULT_RIG.read_text("utf-8"))["pieces"], Pieces)


class Tuning(Section, frozen=True):
    """When to raise an alarm. Every jolt gets a score, which is higher the more like a fall."""

    sensitivity: Sensitivity = "normal"
    fall_score: JoltScore = 2.8
    check_score: JoltScore = 0.3
    loud_g: Positive = 1.0  # a room that keeps shaking the plate by more is too loud to hear falls

    @property
    def thresholds(self) -> tuple[float, float]:
        """The scores for a `check` and a `fall` at this sensitivity. Infinite when it is off."""
        shift = _SCORE_SHIFTS[self.sensitivity]
        return min(self.check_score, self.fall_score) + shift, self.fall_score + shift


class Rig(Section, frozen=True):
    surfaces: tuple[Surface, ...]
    reference: Reference | None = None
    pieces: Pieces = field(default_factory=default_pieces)
    tuning: Tuning = Tuning()

    @property
    def cells(self) -> tuple[LoadCell | Reference, ...]:
        weighing = tuple(cell for surface in self.surfaces for cell in surface.cells)
        return (*weighing, self.reference) if self.reference else weighing

    @property
    def nodes(self) -> set[str | None]:
        return {cell.node for cell in self.cells}

    def wiring(self, node: str | None) -> dict[int, int]:
        """The cell on each channel of `node`."""
        return {channel_of(cell): cell.cell for cell in self.cells if cell.node in (node, None)}


def channel_of(cell: LoadCell | Reference) -> int:
    return cell.cell if cell.channel is None else cell.channel
