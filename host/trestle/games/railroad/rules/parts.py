"""The pieces of a score, each with the places on the board that earned it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from .grid import Cell, Edge

NETWORK_POINTS = (0, 0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 45)  # by the number of exits


@dataclass(frozen=True)
class Item:
    label: str
    points: int
    cells: tuple[Cell, ...] = ()  # in order, if they make a line
    edges: tuple[Edge, ...] = ()
    exits: tuple[Cell, ...] = ()


@dataclass(frozen=True)
class ScorePart:
    key: str
    label: str
    points: int
    items: tuple[Item, ...]


@dataclass(frozen=True)
class Score:
    networks: int
    highway: int
    railway: int
    centre: int
    errors: int  # a count; each costs a point
    expansion: int
    villages: int
    goals: int
    # Totals are wanted on every tap, and the explanation only when a page shows it.
    explain: Callable[[], tuple[ScorePart, ...]] = field(compare=False, repr=False)

    @property
    def total(self) -> int:
        routes = self.networks + self.highway + self.railway + self.centre - self.errors
        return routes + self.expansion + self.villages + self.goals

    @cached_property
    def parts(self) -> tuple[ScorePart, ...]:
        return self.explain()


@dataclass(frozen=True)
class PadField:
    """A number that a player reads off a real board."""

    key: str
    label: str
    worth: int  # points for each
    most: int
    value: int = 0
    part: str = "expansion"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
