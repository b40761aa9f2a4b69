"""A board in words, for screen readers."""

from trestle.games.railroad import BUILDINGS, EXITS, Board, piece_of, strands

_SIDES = ("north", "east", "south", "west")
_KINDS = {"H": "highway", "R": "railway"}
_MARKS = {"shielded": "shielded alien", "pluck-man": "Pluck-Man"}


def tile_in_words(tile: str) -> str:
    """Such as "curved station, highway north, railway east"."""
    runs = [
        f"{name} {' and '.join(sides)}"
        for strand in strands(tile)
        for kind, name in _KINDS.items()
        if (sides := [_SIDES[side] for side in strand if tile[side].upper() == kind])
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
        facts.append(f"{_KINDS[EXITS[cell].kind]} exit {_SIDES[EXITS[cell].side]}")
    if mark := board.marks.get(cell):
        facts.append(_MARKS.get(mark.name, mark.name))
    return f"{cell}: {', '.join(facts)}"
