"""Tetromino: players bet on cells that they will fill."""

from collections.abc import Iterable
from functools import cache, partial

from ..board import Board, Mark
from ..dice import Die, Face
from ..expansion import Cells, Expansion, Task
from ..graph import Graph
from ..grid import CELLS, SIDES, cell_at, position
from ..parts import Item, PadField, counted

RESERVED = Mark("reserved")

# A shape turns about its first cell.
_FACES = (
    Face("o", "O shape", cells=((0, 0), (1, 0), (0, 1), (1, 1))),
    Face("t", "T shape", cells=((1, 0), (0, 0), (2, 0), (1, 1))),
    Face("s", "S shape", cells=((1, 0), (2, 0), (0, 1), (1, 1))),
    Face("z", "Z shape", cells=((1, 0), (0, 0), (1, 1), (2, 1))),
    Face("l", "L shape", cells=((0, 2), (0, 0), (0, 1), (1, 2))),
    Face("j", "J shape", cells=((1, 2), (1, 0), (1, 1), (0, 2))),
)


class Tetromino(Expansion):
    id = "tetromino"
    title = "Tetromino"
    summary = (
        "Before each round's routes, reserve four empty cells in the shape on the die, turned "
        "or mirrored as you like. At the end a reserved cell earns 1 point if you drew in it, "
        "and costs 1 if you did not."
    )
    difference = "The publisher makes the shape compulsory; the leaflet makes it optional."
    die = Die(id, "Tetromino die", _FACES)
    marks = (RESERVED,)
    pad = (
        PadField("reserved-filled", "Reserved cells that you filled", 1, 28),
        PadField("reserved-empty", "Reserved cells left empty", -1, 28),
    )

    def task(self, face: Face) -> Task:
        return Task(
            label=face.label,
            what=f"reserve four empty cells in the {face.label}",
            rule=f"Pick four empty cells in the {face.label}, none of them reserved already.",
            mark=RESERVED,
            places=partial(_free_shapes, face),
            required=not self.leaflet,
            first=True,
        )

    def score(self, graph: Graph) -> tuple[Item, ...]:
        reserved = graph.board.marked(RESERVED)
        filled = tuple(cell for cell in reserved if cell in graph.board.filled)
        empty = tuple(cell for cell in reserved if cell not in filled)
        return tuple(
            Item(f"{counted(len(cells), 'reserved cell')} {fate}", worth * len(cells), cells)
            for cells, fate, worth in ((filled, "filled", 1), (empty, "left empty", -1))
            if cells
        )


def _free_shapes(face: Face, board: Board) -> Iterable[Cells]:
    free = set(board.empty).difference(board.marks)
    return (place for place in _shapes(face) if free.issuperset(place))


@cache
def _shapes(face: Face) -> tuple[Cells, ...]:
    """Every way to lay the shape on an empty board, once for each cell that it can turn about."""
    pivot_x, pivot_y = face.cells[0]
    offsets = [(x - pivot_x, y - pivot_y) for x, y in face.cells]
    orientations = []
    for _ in range(2):
        for _ in SIDES:
            orientations.append(offsets)
            offsets = [(-y, x) for x, y in offsets]
        offsets = [(-x, y) for x, y in offsets]
    places = []
    for pivot in CELLS:
        column, row = position(pivot)
        for offsets in orientations:
            others = [cell for x, y in offsets[1:] if (cell := cell_at(column + x, row + y))]
            if len(others) == len(offsets) - 1:
                places.append((pivot, *sorted(others)))
    return tuple(dict.fromkeys(places))
