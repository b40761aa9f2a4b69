"""Showing where each part of a score was earned.

A light is a glow beneath the routes, and above them a veil over the rest and a tag for each item.
"""

from collections import defaultdict

from ...rules import EXITS, Board, Item, Score, ScorePart
from . import palette
from .board import SIZE, beyond, centre_of, squares
from .dice import glyph_art
from .routes import CELL, HALF, centre_line
from .symbols import symbol

_TILES = {"highway": ".H.H", "railway": ".R.R"}
_SYMBOLS = {
    "networks": "network",
    "centre": "centre",
    "errors": "error",
    "villages": "village",
    "goals": "goal",
    "Pluck-Man": "pluck-man",
    "Tetromino": "t",
    "Galactic Invaders": "alien",
    "Rainbow": "clover",
}


def signed(points: int) -> str:
    return f"{points:+}".replace("-", "−") if points else "0"


def part_icon(part: ScorePart) -> str:
    """SVG content, one cell in size."""
    name = part.label if part.key == "expansion" else part.key
    return glyph_art(_TILES.get(name), _SYMBOLS.get(name))


def lights(board: Board, score: Score) -> tuple[str, str]:
    """What goes beneath and above the routes. A page shows one `data-part` at a time."""
    beneath, above = [], []
    for part in score.parts:
        group = f'<g class="light" data-part="{part.key}">'
        beneath += [group, *(_glow(board, item) for item in part.items), "</g>"]
        above += [group, _veil(part), *(_tag(part, item) for item in part.items), "</g>"]
    return "".join(beneath), "".join(above)


def error_marks(score: Score) -> str:
    errors = [part for part in score.parts if part.key == "errors"]
    return "".join(_cross(item, 0.36) for part in errors for item in part.items)


def _glow(board: Board, item: Item) -> str:
    colour = palette.GAIN if item.points >= 0 else palette.LOSS
    sides = defaultdict(list)
    for cell, side in item.edges:
        sides[cell].append(side)
    arms = "".join(
        centre_line(board.tiles[cell], lit, *centre_of(cell))
        for cell, lit in sides.items()
        if cell in board.tiles
    )
    for cell in item.exits:
        arms += "M{} {}L{} {}".format(
            *beyond(cell, EXITS[cell].side, HALF), *beyond(cell, EXITS[cell].side, HALF + 20)
        )
    blocks = squares([cell for cell in item.cells if cell not in sides or cell not in board.tiles])
    return (
        f'<path d="{blocks}" fill="{colour}"/><path d="{arms}" fill="none" stroke="{colour}"'
        ' stroke-width="60" stroke-linecap="round"/>'
    )


def _veil(part: ScorePart) -> str:
    cells = {cell for item in part.items for cell in (*item.cells, *(at for at, _ in item.edges))}
    exits = {cell for item in part.items for cell in item.exits}
    holes = squares(sorted(cells | exits))
    for cell in sorted(exits):
        x, y = beyond(cell, EXITS[cell].side, HALF + HALF // 2)
        across = CELL + 35  # far enough to show a symbol beside the exit
        if EXITS[cell].side % 2:
            holes += f"M{x - HALF // 2} {y - HALF}h{HALF}v{across}h-{HALF}z"
        else:
            holes += f"M{x - HALF} {y - HALF // 2}h{across}v{HALF}h-{across}z"
    return (
        f'<path d="M0 0h{SIZE}v{SIZE}H0z{holes}" fill="{palette.PAPER}" fill-opacity=".72"'
        ' fill-rule="evenodd"/>'
    )


def _tag(part: ScorePart, item: Item) -> str:
    if part.key == "errors":
        return _cross(item, 0.6)
    if item.exits:
        x, y = beyond(item.exits[0], EXITS[item.exits[0]].side, -14)
    elif part.key == "expansion" and len(item.cells) == 2 and _touching(*item.cells):
        (x1, y1), (x2, y2) = map(centre_of, item.cells)
        x, y = (x1 + x2) // 2, (y1 + y2) // 2
    elif item.cells:
        x, y = centre_of(item.cells[len(item.cells) // 2])
        x, y = x + 14, y + 30
    else:
        return ""
    text = signed(item.points)
    width = 26 + 22 * len(text)
    return (
        f'<rect x="{x - width // 2}" y="{y - 25}" width="{width}" height="50" rx="25"'
        f' fill="{palette.INK if item.points >= 0 else palette.RED}" stroke="{palette.WHITE}"'
        f' stroke-width="4"/><text x="{x}" y="{y + 13}" fill="{palette.WHITE}" font-size="36"'
        f' font-weight="800" text-anchor="middle">{text}</text>'
    )


def _touching(one: str, other: str) -> bool:
    return centre_of(other) in [beyond(one, side, CELL) for side in range(4)]


def _cross(item: Item, scale: float) -> str:
    return "".join(symbol("error", *beyond(*edge, HALF - 4), scale) for edge in item.edges)
