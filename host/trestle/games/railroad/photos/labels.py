"""What a cell can be seen to hold: nothing, a tile, or a symbol that fills it."""

from ..rules.arcade.rainbow import CLOUD, CLOVER, RAINBOW
from ..rules.board import Board
from ..rules.grid import Cell
from ..rules.notation import EMPTY
from ..rules.pieces import TILES, mirrored, turned

Label = str
SYMBOLS = {mark.name: mark for mark in (RAINBOW, CLOUD, CLOVER)}
# The weights depend on this order.
LABELS: tuple[Label, ...] = (EMPTY, *sorted(TILES), *SYMBOLS)
NUMBERS = {label: number for number, label in enumerate(LABELS)}
HIDDEN = len(LABELS)  # the network's word for a cell under glare or a hand, or for no cell at all

# What each label becomes in a picture that is given a quarter turn clockwise, or mirrored.
TURNED = (*(NUMBERS[turned(label) if label in TILES else label] for label in LABELS), HIDDEN)
MIRRORED = (*(NUMBERS[mirrored(label) if label in TILES else label] for label in LABELS), HIDDEN)


def label_at(board: Board, cell: Cell) -> Label:
    mark = board.marks.get(cell)
    return board.tiles.get(cell, mark.name if mark and mark.fills else EMPTY)
