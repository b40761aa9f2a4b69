"""The rules' cells, tiles and marks as small numbers, and a position as one record.

Cells are numbered on a grid of nine by nine, whose rim holds the border and the exits, so that
every cell of the board has four neighbours. The tables are derived from the rules' own.
"""

from collections.abc import Iterable
from itertools import accumulate, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..rules import BUILDINGS, CELLS, CENTRE, EXITS, EXPANSIONS, GOALS, PIECES, SPECIALS, Cell
from ..rules import position as column_and_row
from ..rules.board import fitting_tiles
from ..rules.goals import GOALS_IN_PLAY
from ..rules.grid import OPPOSITE, SIDES
from ..rules.pieces import TILES, strands

Record = Any  # one element of a structured array
Records = NDArray[np.void]
Floats = NDArray[np.float32]

GRID = 81
STEP = np.array([-9, 1, 9, -1])
INDEX = {cell: 9 * y + x + 10 for cell in CELLS for x, y in [column_and_row(cell)]}
CELL_AT = {index: cell for cell, index in INDEX.items()}
BOARD = np.array(list(CELL_AT))


def bits(cells: Iterable[Cell]) -> int:
    """A bitboard. Its rows have eight bits, so that no shift wraps round to the next row."""
    return sum(1 << 8 * y + x for x, y in map(column_and_row, cells))


def _by_cell(values: dict[Cell, int]) -> NDArray[np.int64]:
    return np.array([values.get(CELL_AT.get(index, ""), 0) for index in range(GRID)])


BIT = _by_cell({cell: bits([cell]) for cell in CELLS})
CENTRE_BITS = bits(CENTRE)

FACTORY, UNIVERSITY, VILLAGE = 1, 2, 3
_BUILDING_CODES = {"factory": FACTORY, "university": UNIVERSITY, "village": VILLAGE}
BUILDING = _by_cell({cell: _BUILDING_CODES[kind] for cell, kind in BUILDINGS.items()})
BUILDING_CELLS = np.array([INDEX[cell] for cell in BUILDINGS])

# What a side carries.
NOTHING, HIGHWAY, RAILWAY, WILD = range(4)
SIDE_LETTERS = ".HR*"

# What a cell holds. A route may end at a STOP, which is the border, a cloud or a clover.
EMPTY, STOP, JUNCTION, FIRST_EXIT = range(4)
_EXIT_TILES = ["." * side + kind + "." * (3 - side) for side in SIDES for kind in "HR"]
FIRST_ROUTE = FIRST_EXIT + len(_EXIT_TILES)
TILE_AT = ("....", "....", "****", *_EXIT_TILES, *TILES)
TILE_CODES = {tile: code for code, tile in enumerate(TILE_AT) if code >= FIRST_ROUTE}

ARM = np.array([[SIDE_LETTERS.index(side) for side in tile.upper()] for tile in TILE_AT], np.int8)
STRAND = np.zeros_like(ARM)
STATION = np.zeros(len(TILE_AT), np.int8)
for _tile, _code in TILE_CODES.items():
    STATION[_code] = TILES[_tile].station
    for _strand, _sides in enumerate(strands(_tile)):
        STRAND[_code, list(_sides)] = _strand
STRAND_COUNT = STRAND.max(axis=1) + ARM.any(axis=1)

# By tile and strand: how many sides it runs to, and then those sides.
STRAND_SIDES = np.zeros((len(TILE_AT), 2, 5), np.int8)
for _code, _strand in product(range(len(TILE_AT)), range(2)):
    (_arms,) = np.nonzero((ARM[_code] > 0) & (STRAND[_code] == _strand))
    STRAND_SIDES[_code, _strand, : len(_arms) + 1] = len(_arms), *_arms

PIECE_CODES = {piece: code for code, piece in enumerate(PIECES)}
FIRST_TILE = np.array([*accumulate((len(p.tiles) for p in PIECES.values()), initial=FIRST_ROUTE)])
FIRST_SPECIAL = PIECE_CODES[SPECIALS[0].id]
DESIGNS = len(SPECIALS)

# By what faces a cell (two bits a side, north highest) and tile: the sides joined, 0 if illegal.
JOINS = np.zeros((256, len(TILE_AT)), np.int8)
for _number, _facing in enumerate(map("".join, product(SIDE_LETTERS, repeat=4))):
    for _piece in PIECES.values():
        for _tile in fitting_tiles(_piece.tiles, _facing):
            _met = sum("." not in pair for pair in zip(_tile, _facing, strict=True))
            JOINS[_number, TILE_CODES[_tile]] = _met

EXIT_CELLS = np.array([INDEX[cell] for cell in EXITS])
EXIT_RIM = np.array([INDEX[cell] + STEP[side] for cell, (side, _) in EXITS.items()])
EXIT_BIT = np.zeros(GRID, np.int64)
EXIT_BIT[EXIT_RIM] = 1 << np.arange(len(EXITS))

BARE_TILES = np.full(GRID, STOP, np.int8)
BARE_TILES[BOARD] = EMPTY
BARE_TILES[EXIT_RIM] = [FIRST_EXIT + 2 * OPPOSITE[s] + "HR".index(k) for s, k in EXITS.values()]

MARK_AT = (None, *(mark for kind in EXPANSIONS.values() for mark in kind.marks))
MARK_CODES = {mark: code for code, mark in enumerate(MARK_AT)}
_NAMED = {mark.name: code for mark, code in MARK_CODES.items() if mark}
PLUCK_MAN, GHOST, FRUIT = _NAMED["pluck-man"], _NAMED["ghost"], _NAMED["fruit"]
RESERVED, ALIEN, SHIELDED = _NAMED["reserved"], _NAMED["alien"], _NAMED["shielded"]
CLOVER = _NAMED["clover"]

CARDS = tuple(GOALS)
NO_CARD = -1

# The ways to draw a route, in the order of their codes.
USES = (
    *(f"{kind}-{slot}" for kind in ("die", "factory") for slot in range(4)),
    *(f"{kind}-{design + 1}" for kind in ("special", "university") for design in range(DESIGNS)),
)
COPY_USE, SPECIAL_USE, BONUS_USE = 4, 8, 8 + DESIGNS
ALL_DICE = 0b1111
MOST_STROKES = 9  # four dice, three factories, a special route and the universities' one

POSITION = np.dtype(
    [
        ("key", np.int64),  # the same for the same strokes in any order
        ("origin", np.int64),  # the key before the first stroke
        ("tiles", np.int8, GRID),
        ("marks", np.int8, GRID),
        ("activated", np.int8, GRID),
        ("expansion", np.int8),
        ("leaflet", np.int8),
        ("challenge", np.int8),
        ("trail", np.int8),
        ("cards", np.int8, GOALS_IN_PLAY),
        ("card_points", np.int8, GOALS_IN_PLAY),
        ("card_reached", np.int8, GOALS_IN_PLAY),  # in an earlier round
        ("card_rounds", np.int8, GOALS_IN_PLAY),  # later rounds in which it is to pay as much
        ("designs", np.int8),  # a bit for each special route drawn
        ("specials", np.int8),  # how many count towards the game's limit
        # This round:
        ("dice", np.int8, 4),  # pieces
        ("spent", np.int8),  # a bit for each die drawn
        ("special_drawn", np.int8),
        ("copies", np.int8),  # that factories still offer
        ("bonus", np.int8),  # whether the universities offer a route as the next stroke
        ("stroke_count", np.int8),
        ("strokes", np.int8, (MOST_STROKES, 3)),  # use, cell and tile
        ("place", np.int16),  # which of the Arcade die's places it took, counting from 1
    ],
    align=True,
)
