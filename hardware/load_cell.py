"""A load cell's measurements, and the heights of the assembly that follow from them."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from trestle.text import decode

CELLS = Path(__file__).parent / "cells"
GRIP_MM = 6.0  # of print, between a screw's head and the cell
_SCREW_LENGTHS_MM = (8, 10, 12, 16, 20, 25, 30, 35)

Thread = Literal[3, 4, 5]
_Size = Annotated[float, Meta(ge=0, le=86)]


class LoadCell(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The limits are those of the mount, whose outline and fixings are the same for every cell."""

    length_mm: Annotated[float, Meta(ge=45, le=82)]
    width_mm: Annotated[float, Meta(ge=9, le=13)]
    height_mm: Annotated[float, Meta(ge=6, le=16)]
    end_mm: _Size
    cover_mm: tuple[_Size, _Size, Annotated[float, Meta(gt=0, le=1.5)]]
    holes_mm: Annotated[tuple[tuple[_Size, float], ...], Meta(min_length=1, max_length=2)]
    fixed_screw: Thread
    live_screw: Thread
    nuts: bool

    def __post_init__(self) -> None:
        if self.cover_mm[0] / 2 + 1 > self.length_mm / 2 - self.end_mm:
            raise ValueError("end_mm must stop 1 mm short of the cover")
        radius = max(self.fixed_screw, self.live_screw) / 2
        for along, across in self.holes_mm:
            if not (
                radius < along < self.end_mm - radius and abs(across) + radius < self.width_mm / 2
            ):
                raise ValueError("holes_mm must lie within the clamped end")

    @property
    def holes(self) -> list[tuple[float, float]]:
        """Those of the live end, from the middle of the cell."""
        return [(self.length_mm / 2 - along, across) for along, across in self.holes_mm]

    @property
    def underside_mm(self) -> float:
        return self.fixed_screw + 1 + GRIP_MM  # a cap screw's head is as tall as its thread is wide

    @property
    def top_mm(self) -> float:
        return self.underside_mm + self.height_mm

    @property
    def deck_mm(self) -> float:
        return self.top_mm + GRIP_MM + self.live_screw + 1

    @property
    def screw_length_mm(self) -> int:
        """One that fills a nut, or else one that stays inside the cell."""
        through_mm = GRIP_MM + self.height_mm
        if self.nuts:
            nut_mm = 0.8 * max(self.fixed_screw, self.live_screw)
            return min(each for each in _SCREW_LENGTHS_MM if each >= through_mm + nut_mm)
        return max(each for each in _SCREW_LENGTHS_MM if each <= through_mm)


def known_cells() -> list[str]:
    return sorted(path.stem for path in CELLS.glob("*.toml"))


def read_cell(name_or_path: str) -> LoadCell:
    """Raises ValueError or OSError."""
    path = CELLS / f"{name_or_path}.toml" if name_or_path in known_cells() else Path(name_or_path)
    try:
        return msgspec.toml.decode(decode(path.read_bytes()), type=LoadCell)
    except msgspec.DecodeError as error:
        raise ValueError(str(error)) from None


USUAL_CELL = read_cell("bar-80")
