"""A rig: surfaces on load cells, and the pieces that stand on them."""

from dataclasses import dataclass

from trestle.sensing.observation import Point


@dataclass(frozen=True)
class Cell:
    cell: int  # unique in the rig; the `cell` column of a recording
    counts_per_g: float
    at_mm: Point = (0.0, 0.0)
    node: str | None = None  # None: whichever node the table has
    channel: int | None = None  # on that node; None: the same as `cell`


@dataclass(frozen=True)
class Surface:
    name: str
    size_mm: Point
    cells: tuple[Cell, ...]


@dataclass(frozen=True)
class Rig:
    surfaces: tuple[Surface, ...]
