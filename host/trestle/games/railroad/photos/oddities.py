"""What on a board no legal turn explains. It is a misreading, or else the player's mistake."""

from collections import Counter

from ..rules.board import Board
from ..rules.grid import CELLS, Cell
from ..rules.notation import EMPTY
from ..rules.pieces import SPECIALS
from ..rules.snapshots import Due, loose_routes
from .labels import SYMBOLS, label_at
from .likeliest import kind_of


def against_the_rules(board: Board, due: Due | None) -> tuple[set[Cell], str]:
    """The cells, and a sentence about them."""
    loose = {cell for group in loose_routes(board, due) for cell in group}
    if due is None:
        return loose, ""
    changed = [cell for cell in CELLS if label_at(board, cell) != label_at(due.board, cell)]
    redrawn = {at for at in changed if label_at(due.board, at) != EMPTY and not due.may_change(at)}
    kinds = {cell: kind_of(label_at(board, cell)) for cell in changed if cell not in redrawn}
    rolled = Counter([*(piece.id for piece in due.pieces), *due.symbols])
    spare = Counter(kinds.values()) - rolled
    del spare[EMPTY]
    held = {kind_of(tile) for tile in due.board.tiles.values()}
    specials = [piece.id for piece in SPECIALS if spare[piece.id] == 1 and piece.id not in held]
    spare -= Counter(specials if len(specials) <= due.specials else ())
    if sum(spare[kind] for kind in rolled) <= due.copies(board):
        spare = Counter({k: n for k, n in spare.items() if k not in rolled or k in SYMBOLS})
    unrolled = {cell for cell, kind in kinds.items() if spare[kind]}
    missing = [
        piece.label
        for piece in dict.fromkeys(due.pieces)
        if rolled[piece.id] > list(kinds.values()).count(piece.id)
        and any(board.placements(piece.tiles))
    ]
    sentences = (
        (redrawn, f"Not as you last confirmed: {_listed(redrawn)}."),
        (unrolled, f"More than the dice allow: {_listed(unrolled)}."),
        (loose, f"Joined to no exit: {_listed(loose)}."),
        (missing and not due.erasing, f"Rolled, but not seen: {', '.join(missing).lower()}."),
    )
    return redrawn | unrolled | loose, " ".join(words for found, words in sentences if found)


def _listed(cells: set[Cell]) -> str:
    return ", ".join(sorted(cells))
