"""Highways, railways and stations.

All the routes of a board share a few paths, drawn in layers, so no seam shows between cells.
"""

from collections.abc import Iterable, Sequence

from ...rules import piece_of, strands
from .palette import ASPHALT, GOLD, INK, PAPER, RAIL, SLEEPER, WHITE

CELL = 100
HALF = CELL // 2
_HALF_GAUGE = 8
# From a cell's centre towards its north, east, south and west sides.
OUTWARD = ((0, -1), (1, 0), (0, 1), (-1, 0))

# Its kind, the one or two sides that it reaches, and the centre of its cell.
_Track = tuple[str, Sequence[int], int, int]


def routes(tiles: Iterable[tuple[str, int, int]]) -> str:
    """Draw each tile in the cell that has its centre at (x, y)."""
    tracks: list[_Track] = []
    on_top = []
    for tile, x, y in tiles:
        for strand in strands(tile):
            tracks += [(tile[run[0]].upper(), run, x, y) for run in _runs(tile, strand)]
        on_top.append(_furniture(tile, x, y))
    return _railways(tracks) + _highways(tracks) + "".join(on_top)


def stubs(ends: Iterable[tuple[str, int, int, int]]) -> str:
    """Draw half a straight of each kind, from one side of a cell to its centre at (x, y)."""
    tracks: list[_Track] = [(kind, (side,), x, y) for kind, side, x, y in ends]
    return _railways(tracks) + _highways(tracks)


def centre_line(tile: str, sides: Sequence[int], x: int, y: int) -> str:
    """Path data along the middle of those arms of a tile that lead to `sides`."""
    return "".join(
        _line(run, x, y)
        for strand in strands(tile)
        for run in _runs(tile, strand)
        if any(side in sides for side in run)
    )


def _runs(tile: str, strand: Sequence[int]) -> list[Sequence[int]]:
    """Plain track runs from side to side. At a junction or station each side runs to the centre."""
    if len(strand) == 2 and not piece_of(tile).station:
        return [strand]
    return [(side,) for side in strand]


def _line(run: Sequence[int], x: int, y: int, shift: int = 0) -> str:
    """Path data for a run, `shift` units to one side of its middle."""
    dx, dy = OUTWARD[run[0]]
    start = f"M{x + dx * HALF - dy * shift} {y + dy * HALF + dx * shift}"
    turn = (run[-1] - run[0]) % 4
    if turn % 2 == 0:
        length = CELL if turn else HALF
        return f"{start}l{-dx * length} {-dy * length}"
    ex, ey = OUTWARD[run[1]]
    radius = HALF - shift if turn == 1 else HALF + shift
    return f"{start}a{radius} {radius} 0 0 {turn // 3} {(ex - dx) * radius} {(ey - dy) * radius}"


def _lines(tracks: Iterable[_Track], wanted_kind: str, shift: int = 0) -> str:
    return "".join(_line(run, x, y, shift) for kind, run, x, y in tracks if kind == wanted_kind)


def _railways(tracks: Sequence[_Track]) -> str:
    if not (beds := _lines(tracks, "R")):
        return ""
    rails = _lines(tracks, "R", -_HALF_GAUGE) + _lines(tracks, "R", _HALF_GAUGE)
    return (
        f'<path d="{beds}" fill="none" stroke="{SLEEPER}" stroke-width="34"'
        ' stroke-dasharray="9 11" stroke-dashoffset="-5.5"/>'
        f'<path d="{rails}" fill="none" stroke="{RAIL}" stroke-width="5"/>'
    )


def _highways(tracks: Sequence[_Track]) -> str:
    if not (roads := _lines(tracks, "H")):
        return ""
    return (
        f'<path d="{roads}" fill="none" stroke="{ASPHALT}" stroke-width="32"/>'
        f'<path d="{roads}" fill="none" stroke="{WHITE}" stroke-width="4"'
        ' stroke-dasharray="13 12" stroke-dashoffset="-6"/>'
    )


def _furniture(tile: str, x: int, y: int) -> str:
    if piece_of(tile).station:
        return (
            f'<rect x="{x - 23}" y="{y - 23}" width="46" height="46" rx="9" fill="{GOLD}"'
            f' stroke="{INK}" stroke-width="4"/>'
            f'<path d="M{x} {y - 14}l15 13h-5v14h-6v-10h-8v10h-6v-14h-5z" fill="{INK}"/>'
        )
    if tile in ("hrhr", "rhrh"):
        return _parapets(x, y, upright=tile[0] == "h")
    if tile.count("R") > 2:
        return (
            f'<circle cx="{x}" cy="{y}" r="15" fill="{SLEEPER}" stroke="{RAIL}" stroke-width="5"/>'
        )
    return ""


def _parapets(x: int, y: int, upright: bool) -> str:
    """The walls of a bridge, with a gap that shows the railway passing beneath."""
    return (
        f'<g transform="translate({x} {y}) rotate({0 if upright else 90})" fill="none">'
        f'<path d="M-22-20v40M22-20v40" stroke="{PAPER}" stroke-width="12"/>'
        f'<path d="M-29-33l8 8v50l-8 8M29-33l-8 8v50l8 8" stroke="{INK}" stroke-width="5"'
        ' stroke-linecap="round" stroke-linejoin="round"/></g>'
    )
