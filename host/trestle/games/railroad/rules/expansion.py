"""What an expansion may add to the game."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar

from .board import Board, Mark
from .dice import Die, Face
from .graph import Graph
from .grid import Cell
from .parts import Item, PadField

# Seats are numbered clockwise, so the next seat is on a player's left.
OWN, LEFT, RIGHT = 0, 1, -1

Cells = tuple[Cell, ...]  # a shape is offered at its first cell


@dataclass(frozen=True)
class Task:
    """What a face asks of every player. With no legal place, it is skipped."""

    label: str
    what: str  # completes "You must ..."; "{board}" stands for whose board it is
    rule: str  # why another place is refused
    mark: Mark | None  # None removes the mark that is there
    places: Callable[[Board], Iterable[Cells]]
    required: bool = True
    first: bool = False  # before the round's first route
    towards: int = OWN
    count: int = 1

    def done_at(self, board: Board, place: Cells) -> Board:
        return board.with_mark(self.mark, *place) if self.mark else board.without_marks(*place)


@dataclass(frozen=True)
class Expansion:
    """Each expansion overrides what it changes. This class itself is the game without one."""

    leaflet: bool = False  # the printed leaflet's rules, where the publisher describes others

    id: ClassVar[str] = "none"
    title: ClassVar[str] = "No expansion"
    summary: ClassVar[str] = ""
    difference: ClassVar[str] = ""  # between the two rule sets
    rounds: ClassVar[int] = 7
    die: ClassVar[Die | None] = None
    marks: ClassVar[tuple[Mark, ...]] = ()
    pad: ClassVar[tuple[PadField, ...]] = ()

    @property
    def rolled_last(self) -> bool:
        """Whether the die has a roll of its own, after the round's drawing."""
        return False

    def first_board(self) -> Board:
        return Board()

    def first_task(self) -> Task | None:
        """What players do before the first roll."""
        return None

    def task(self, face: Face) -> Task | None:
        return None

    def on_roll(self, board: Board, face: Face) -> Board:
        """What the face does to every board before anybody acts."""
        return board

    def announcement(self, face: Face) -> str:
        """`on_roll` in words."""
        return ""

    def on_route(self, board: Board, cell: Cell) -> Board:
        return board

    def score(self, graph: Graph) -> tuple[Item, ...]:
        return ()


def single(cells: Iterable[Cell]) -> Iterable[Cells]:
    return ((cell,) for cell in cells)
