"""The printed board: seven rows of seven cells, twelve exits and the centre."""

from typing import NamedTuple

SIZE = 7
COLUMNS = "ABCDEFG"
SIDE_NAMES = ("north", "east", "south", "west")
NORTH, EAST, SOUTH, WEST = SIDES = range(4)
OPPOSITE = (SOUTH, WEST, NORTH, EAST)
HIGHWAY, RAILWAY, BLANK = "H", "R", "."
KIND_NAMES = {HIGHWAY: "highway", RAILWAY: "railway"}

Cell = str  # "A1" in the north-west corner to "G7" in the south-east
Edge = tuple[Cell, int]  # one side of a cell


class Exit(NamedTuple):
    side: int
    kind: str


def cell_at(column: int, row: int) -> Cell | None:
    """Both count from 0. None is beyond the border."""
    return f"{COLUMNS[column]}{row + 1}" if 0 <= column < SIZE and 0 <= row < SIZE else None


def position(cell: Cell) -> tuple[int, int]:
    """The column and the row, from 0."""
    return COLUMNS.index(cell[0]), int(cell[1]) - 1


ROWS = tuple(tuple(f"{column}{row + 1}" for column in COLUMNS) for row in range(SIZE))
CELLS: tuple[Cell, ...] = tuple(cell for row in ROWS for cell in row)
CENTRE = frozenset(cell for row in ROWS[2:5] for cell in row[2:5])

NEIGHBOURS: dict[Cell, tuple[Cell | None, ...]] = {
    cell: (cell_at(x, y - 1), cell_at(x + 1, y), cell_at(x, y + 1), cell_at(x - 1, y))
    for y, row in enumerate(ROWS)
    for x, cell in enumerate(row)
}

# An exit is named by the cell in front of it. Clockwise from the north-west.
EXITS: dict[Cell, Exit] = {
    "B1": Exit(NORTH, HIGHWAY),
    "D1": Exit(NORTH, RAILWAY),
    "F1": Exit(NORTH, HIGHWAY),
    "G2": Exit(EAST, RAILWAY),
    "G4": Exit(EAST, HIGHWAY),
    "G6": Exit(EAST, RAILWAY),
    "F7": Exit(SOUTH, HIGHWAY),
    "D7": Exit(SOUTH, RAILWAY),
    "B7": Exit(SOUTH, HIGHWAY),
    "A6": Exit(WEST, RAILWAY),
    "A4": Exit(WEST, HIGHWAY),
    "A2": Exit(WEST, RAILWAY),
}
