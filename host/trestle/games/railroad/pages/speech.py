"""A board in words, for screen readers."""

from ..rules import BUILDINGS, EXITS, Board, piece_of, strands
from ..rules.grid import KIND_NAMES, SIDE_NAMES

_MARKS = {"shielded": "shielded alien", "pluck-man": "Pluck-Man"}


def tile_in_words(tile: str) -> str:
    """Such as "curved station, highway north, railway east"."""
    runs = [
        f"{name} {' and '.join(sides)}"
        for strand in strands(tile)
        for kind, name in KIND_NAMES.items()
        if (sides := [SIDE_NAMES[side] for side in strand if tile[side].upper() == kind])
    ]
    return ", ".join([piece_of(tile).label.lower(), *runs])


def cell_in_words(board: Board, cell: str, challenge: bool) -> str:
    facts = []
    if cell in board.tiles:
        facts.append(tile_in_words(board.tiles[cell]))
    elif cell not in board.filled:
        facts.append("empty")
    if challenge and cell in BUILDINGS:
        facts.append(BUILDINGS[cell])
    if cell in EXITS:
        facts.append(f"{KIND_NAMES[EXITS[cell].kind]} exit {SIDE_NAMES[EXITS[cell].side]}")
    if mark := board.marks.get(cell):
        facts.append(_MARKS.get(mark.name, mark.name))
    return f"{cell}: {', '.join(facts)}"
