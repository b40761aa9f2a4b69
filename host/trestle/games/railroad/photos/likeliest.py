"""Weighs what the cells look like against what the rules allow.

A cost is minus the logarithm of a chance. Nothing but a highway that meets a railway is ruled
out, because players make mistakes, and a photo that plainly shows one must not be overruled.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..rules.board import Board
from ..rules.grid import BLANK, CELLS, EXITS, NEIGHBOURS, OPPOSITE, SIDES, Cell
from ..rules.notation import EMPTY
from ..rules.pieces import PIECES, SPECIALS, TILES
from ..rules.snapshots import Due, loose_routes
from .labels import LABELS, NUMBERS, SYMBOLS, Label, label_at
from .network import Floats

_BEAM = 300
_FINALISTS = 60
_CLOSE = 12.0  # a board that costs this much more than the best is not looked at again

_NEVER = 1000.0
_ROUTE = 1.0  # against an empty cell
_JOINED = -1.0
_OPEN_END = 1.2
_AT_BORDER = 0.8
_LOOSE = 4.0  # routes that join no exit
_OTHER_BOX = 3.5  # a Challenge route or an Arcade symbol, in a game that is not known
_NOT_IN_GAME = 25.0
_SPECIAL = 1.0
_NOT_ROLLED = 7.0
_FACTORY_COPY = 2.0
_NOT_DRAWN = 5.0
_REDRAWN = 8.0  # a cell differs from what its player confirmed

_ANY = "*"
_SIDES = [
    label.upper() if label in TILES else (_ANY if label in SYMBOLS else BLANK) * 4
    for label in LABELS
]
_KINDS = (*PIECES, *SYMBOLS, "special")  # what is counted
_CHALLENGE = {"double-highway", "double-railway", "highway-station", "railway-station"}
_CHALLENGE |= {"highway-end", "railway-end"}


def kind_of(label: Label) -> str:
    return TILES[label].id if label in TILES else label


_COUNTS = np.array(
    [
        [kind in (kind_of(label), kind_of(label).partition("-")[0]) for kind in _KINDS]
        for label in LABELS
    ],
    np.float32,
)


def _meeting(ours: str, theirs: str) -> float:
    if _ANY in (ours, theirs) or ours == theirs == BLANK:
        return 0
    return _JOINED if ours == theirs else _OPEN_END if BLANK in (ours, theirs) else _NEVER


def _at_border(cell: Cell, side: int, ours: str) -> float:
    if cell in EXITS and EXITS[cell].side == side:
        return 0 if ours == BLANK else _meeting(ours, EXITS[cell].kind)
    return 0 if ours in (BLANK, _ANY) else _AT_BORDER


# By side, the neighbour's label and our own.
_MEETINGS = np.array(
    [[[_meeting(a[side], b[OPPOSITE[side]]) for a in _SIDES] for b in _SIDES] for side in SIDES],
    np.float32,
)
_BORDERS = np.array(
    [
        [
            sum(_at_border(cell, s, sides[s]) for s in SIDES if not NEIGHBOURS[cell][s])
            for sides in _SIDES
        ]
        for cell in CELLS
    ],
    np.float32,
)


@dataclass(frozen=True)
class BoardGuess:
    board: Board
    cost: float
    chances: Floats  # by cell and label, among the boards that came close


def likeliest(looks: Floats, due: Due | None) -> BoardGuess:
    """`looks` is the cost of each label in each cell, by the photo alone."""
    costs = looks + _BORDERS + _prior(due)
    boards, totals = _search(costs, *_quotas(due))
    finalists = [_board(numbers) for numbers in boards]
    totals += [_LOOSE * len(loose_routes(board, due)) for board in finalists]
    weights = np.exp(totals.min() - totals)
    chances = np.zeros_like(looks)
    for numbers, weight in zip(boards, weights / weights.sum(), strict=True):
        chances[np.arange(len(CELLS)), numbers] += weight
    owed = _NOT_DRAWN * len(due.pieces) if due else 0  # the search gives it back die by die
    return BoardGuess(finalists[int(totals.argmin())], float(totals.min()) + owed, chances)


def _prior(due: Due | None) -> Floats:
    costs = np.full((len(CELLS), len(LABELS)), _ROUTE, np.float32)
    costs[:, NUMBERS[EMPTY]] = 0
    for number, label in enumerate(LABELS):
        if due is None:
            costs[:, number] += _OTHER_BOX * (label in SYMBOLS or kind_of(label) in _CHALLENGE)
        elif label in SYMBOLS:
            costs[:, number] += _NEVER * (SYMBOLS[label] not in due.setup.expansion.marks)
        elif kind_of(label) in _CHALLENGE:
            costs[:, number] += _NOT_IN_GAME * (not due.setup.challenge)
    for number, cell in enumerate(CELLS):
        if due and (before := label_at(due.board, cell)) != EMPTY and not due.may_change(cell):
            costs[number] += _REDRAWN
            costs[number, NUMBERS[before]] = 0
    return costs


def _quotas(due: Due | None) -> tuple[Floats, Floats, Floats]:
    """For each kind: how many the board should hold, and the cost of each up to and past that."""
    quota, within, beyond = np.zeros((3, len(_KINDS)), np.float32)
    specials = [_KINDS.index(piece.id) for piece in SPECIALS]
    if due is None:
        quota[specials], within[specials], beyond[specials] = 1, _SPECIAL, _OTHER_BOX
        return quota, within, beyond
    held = Counter(kind_of(label_at(due.board, cell)) for cell in CELLS)
    rolled = Counter(piece.id for piece in due.pieces)
    for number, kind in enumerate(_KINDS):
        quota[number] = held[kind] + rolled[kind] + due.symbols.count(kind)
        copied = due.setup.challenge and rolled[kind]
        beyond[number] = _FACTORY_COPY if copied else _NOT_ROLLED
        within[number] = -_NOT_DRAWN if rolled[kind] or kind in due.symbols else 0
    quota[-1] = quota[specials].sum() + due.specials
    quota[specials], within[specials] = quota[specials].clip(1), _SPECIAL
    return quota, within, beyond


def _search(
    costs: Floats, quota: Floats, within: Floats, beyond: Floats
) -> tuple[NDArray[np.int64], Floats]:
    """A beam search, which settles the plainest cells first. Gives the best boards found."""
    boards = np.zeros((1, len(CELLS)), np.int64)
    totals = np.zeros(1, np.float32)
    counts = np.zeros((1, len(_KINDS)), np.float32)
    best, second = np.sort(costs, axis=1)[:, :2].T
    settled: dict[Cell | None, int] = {}
    for number in np.argsort(best - second).tolist():
        grown = (
            totals[:, None] + costs[number] + np.where(counts < quota, within, beyond) @ _COUNTS.T
        )
        for side, other in enumerate(NEIGHBOURS[CELLS[number]]):
            if other in settled:
                grown += _MEETINGS[side][boards[:, settled[other]]]
        kept = np.argpartition(grown.ravel(), min(_BEAM, grown.size - 1))[:_BEAM]
        kept = kept[grown.ravel()[kept] < grown.min() + _NEVER / 2]
        parents, labels = np.divmod(kept, len(LABELS))
        boards, totals = boards[parents], grown.ravel()[kept]
        counts = counts[parents] + _COUNTS[labels]
        boards[:, number] = labels
        settled[CELLS[number]] = number
    finalists = np.argsort(totals)[: min(_FINALISTS, (totals < totals.min() + _CLOSE).sum())]
    return boards[finalists], totals[finalists]


def _board(numbers: NDArray[np.int64]) -> Board:
    labels = {cell: LABELS[number] for cell, number in zip(CELLS, numbers.tolist(), strict=True)}
    tiles = {cell: label for cell, label in labels.items() if label in TILES}
    return Board(tiles, {at: SYMBOLS[label] for at, label in labels.items() if label in SYMBOLS})
