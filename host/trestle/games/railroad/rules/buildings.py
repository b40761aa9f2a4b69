"""The factories, universities and villages printed on a Challenge board."""

from dataclasses import replace

from .board import Board
from .grid import Cell
from .pieces import piece_of

FACTORIES = ("A1", "G5", "C6")
UNIVERSITIES = ("A3", "D4", "B5", "G7")
VILLAGES = ("C1", "F2", "E3", "E6")
BUILDINGS: dict[Cell, str] = {
    **dict.fromkeys(FACTORIES, "factory"),
    **dict.fromkeys(UNIVERSITIES, "university"),
    **dict.fromkeys(VILLAGES, "village"),
}
VILLAGE_POINTS = 2
UNIVERSITIES_FOR_BONUS = 3


def activates(board: Board, cell: Cell) -> bool:
    """Whether the cell has a building, and holds a route that works it."""
    if cell not in BUILDINGS or cell not in board.tiles:
        return False
    return cell not in VILLAGES or piece_of(board.tiles[cell]).station


def after_route(board: Board, cell: Cell) -> Board:
    return replace(board, activated=board.activated | {cell}) if activates(board, cell) else board


def active(board: Board, buildings: tuple[Cell, ...]) -> tuple[Cell, ...]:
    return tuple(cell for cell in buildings if cell in board.activated or activates(board, cell))
