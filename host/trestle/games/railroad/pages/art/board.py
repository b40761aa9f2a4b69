"""A player's board: the printed sheet, and what has been drawn on it."""

from collections.abc import Iterable
from functools import cache

from ...rules import BUILDINGS, EXITS, Board, Mark, position
from . import palette
from .routes import CELL, HALF, OUTWARD, routes, stubs
from .symbols import symbol

CELLS_ACROSS = 7
MARGIN = HALF
GRID = CELLS_ACROSS * CELL
SIZE = GRID + 2 * MARGIN
_CORNER = 32  # from a cell's centre to the small marks in its corners


def centre_of(cell: str) -> tuple[int, int]:
    column, row = position(cell)
    return MARGIN + column * CELL + HALF, MARGIN + row * CELL + HALF


def beyond(cell: str, side: int, distance: int) -> tuple[int, int]:
    """The point at `distance` from a cell's centre, towards one of its sides."""
    (x, y), (dx, dy) = centre_of(cell), OUTWARD[side]
    return x + dx * distance, y + dy * distance


def squares(cells: Iterable[str], inset: int = 0) -> str:
    """Path data that outlines each cell."""
    side = CELL - 2 * inset
    return "".join(
        f"M{x - side // 2} {y - side // 2}h{side}v{side}h-{side}z" for x, y in map(centre_of, cells)
    )


def board_art(board: Board, challenge: bool, fresh: Iterable[str] = (), underlay: str = "") -> str:
    """SVG content, SIZE units square. `fresh` cells are tinted; `underlay` lies beneath routes."""
    reserved = [cell for cell, mark in board.marks.items() if mark.name == "reserved"]
    return "".join(
        [
            _paper(),
            _tint(reserved, palette.RESERVED),
            _tint([cell for cell in fresh if cell not in reserved], palette.FRESH),
            _printing(),
            underlay,
            _exits(),
            routes((tile, *centre_of(cell)) for cell, tile in board.tiles.items()),
            _buildings(board) if challenge else "",
            _round_numbers(board),
            *(_mark(cell, mark, board) for cell, mark in board.marks.items()),
        ]
    )


@cache
def _paper() -> str:
    middle = MARGIN + 2 * CELL
    return (
        f'<rect width="{SIZE}" height="{SIZE}" rx="28" fill="{palette.FRAME}"/>'
        f'<path d="M{MARGIN} {MARGIN}h{GRID}v{GRID}h-{GRID}z" fill="{palette.PAPER}"/>'
        f'<path d="M{middle} {middle}h{3 * CELL}v{3 * CELL}h-{3 * CELL}z" fill="{palette.CENTRE}"/>'
    )


@cache
def _printing() -> str:
    steps = range(MARGIN, MARGIN + GRID + 1, CELL)
    lines = "".join(f"M{at} {MARGIN}v{GRID}M{MARGIN} {at}h{GRID}" for at in steps)
    middle = MARGIN + 2 * CELL
    # Exits take the places of the other rows' and columns' names.
    names = "".join(
        f'<text x="{centre}" y="35">{"ABCDEFG"[index]}</text>'
        f'<text x="25" y="{centre + 9}">{index + 1}</text>'
        for index in range(0, CELLS_ACROSS, 2)
        for centre in [MARGIN + index * CELL + HALF]
    )
    return (
        f'<path d="{lines}" stroke="{palette.GRID}" stroke-width="3" stroke-linecap="square"/>'
        f'<path d="M{middle} {middle}h{3 * CELL}v{3 * CELL}h-{3 * CELL}z" fill="none"'
        f' stroke="{palette.CENTRE_EDGE}" stroke-width="5" stroke-linejoin="round"/>'
        f'<g fill="{palette.FAINT}" font-size="26" font-weight="700" text-anchor="middle">'
        f"{names}</g>"
    )


@cache
def _exits() -> str:
    return stubs(
        (exit_.kind, (exit_.side + 2) % 4, *beyond(cell, exit_.side, CELL))
        for cell, exit_ in EXITS.items()
    )


def _tint(cells: list[str], colour: str) -> str:
    return f'<path d="{squares(cells)}" fill="{colour}"/>' if cells else ""


def _buildings(board: Board) -> str:
    """A building fills its cell, faintly, until something is drawn there; then it steps aside."""
    drawn = []
    for cell, building in BUILDINGS.items():
        x, y = centre_of(cell)
        mark = board.marks.get(cell)
        if cell not in board.tiles and (mark is None or mark.name == "reserved"):
            drawn.append(f'<g opacity=".5">{symbol(building, x, y, 0.7)}</g>')
            continue
        x, y = x - _CORNER, y + _CORNER
        if cell in board.activated:
            drawn.append(_disc(x, y, 19, palette.GAIN) + symbol(building, x, y, 0.34))
        else:
            drawn.append(f'<g opacity=".75">{symbol(building, x, y, 0.34)}</g>')
    return "".join(drawn)


def _round_numbers(board: Board) -> str:
    numbers = "".join(
        f'<text x="{x + 39}" y="{y + 44}">{number}</text>'
        for cell, number in board.rounds.items()
        if number and cell in board.tiles
        for x, y in [centre_of(cell)]
    )
    return f'<g fill="{palette.FAINT}" font-size="19" text-anchor="middle">{numbers}</g>'


def _mark(cell: str, mark: Mark, board: Board) -> str:
    x, y = centre_of(cell)
    name = mark.name
    if mark.fills:
        return symbol(name, x, y, 1.05)
    if mark.at_exit:
        # Beside the exit, which must still show whether it is a highway or a railway.
        side = EXITS[cell].side
        x, y = beyond(cell, side, HALF + 16)
        x, y = (x, y + HALF) if side % 2 else (x + HALF, y)
        return _disc(x, y, 32, palette.WHITE) + symbol(name, x, y, 0.68)
    if name == "reserved":
        return symbol(name, x - _CORNER - 3, y - _CORNER - 3, 0.32)
    if cell in board.tiles:
        return symbol(name, x - 24, y - 22, 0.52)
    return symbol(name, x - 12, y - 10, 0.7)


def _disc(x: int, y: int, radius: int, colour: str) -> str:
    return (
        f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{colour}" stroke="{palette.INK}"'
        ' stroke-width="2.5"/>'
    )
