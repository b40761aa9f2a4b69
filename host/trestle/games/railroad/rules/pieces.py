"""The routes that can be drawn, in every orientation.

A tile spells a piece's north, east, south and west sides. In capitals, all its routes join.
An overpass is in lower case. A double curve has one arc in each case: `HhhH` joins north to
west and east to south.
"""

from dataclasses import dataclass

from .grid import BLANK, SIDES

Tile = str


@dataclass(frozen=True)
class RoutePiece:
    id: str
    label: str
    tile: Tile  # as the die shows it
    station: bool
    tiles: tuple[Tile, ...]  # a clockwise turn at a time, then the mirror images


def turned(tile: Tile) -> Tile:
    """A quarter turn clockwise."""
    return spelled(tile[3] + tile[:3])


def mirrored(tile: Tile) -> Tile:
    """East and west exchanged."""
    return spelled(tile[0] + tile[3] + tile[2] + tile[1])


def spelled(tile: Tile) -> Tile:
    """Of a double curve's two spellings, the one whose north side is the capital."""
    return tile.swapcase() if tile[0].islower() and not tile.islower() else tile


def _piece(name: str, label: str, tile: Tile, station: bool = False) -> RoutePiece:
    tiles = []
    for orientation in (tile, mirrored(tile)):
        for _ in SIDES:
            tiles.append(orientation)
            orientation = turned(orientation)
    return RoutePiece(name, label, tile, station, tuple(dict.fromkeys(tiles)))


SPECIALS = (
    _piece("special-1", "Station with three highways", "HHRH", station=True),
    _piece("special-2", "Station with three railways", "HRRR", station=True),
    _piece("special-3", "Highway crossing", "HHHH"),
    _piece("special-4", "Railway crossing", "RRRR"),
    _piece("special-5", "Station with two curves", "HRRH", station=True),
    _piece("special-6", "Station with two straights", "HRHR", station=True),
)
PIECES = {
    piece.id: piece
    for piece in (
        _piece("straight-highway", "Straight highway", "H.H."),
        _piece("curved-highway", "Curved highway", "HH.."),
        _piece("t-highway", "Highway junction", "HHH."),
        _piece("straight-railway", "Straight railway", "R.R."),
        _piece("curved-railway", "Curved railway", "RR.."),
        _piece("t-railway", "Railway junction", "RRR."),
        _piece("overpass", "Overpass", "hrhr"),
        _piece("straight-station", "Straight station", "H.R.", station=True),
        _piece("curved-station", "Curved station", "HR..", station=True),
        _piece("double-highway", "Double highway curve", "HhhH"),
        _piece("double-railway", "Double railway curve", "RrrR"),
        _piece("highway-station", "Highway with a side station", "HRH.", station=True),
        _piece("railway-station", "Railway with a side station", "RHR.", station=True),
        _piece("highway-end", "Highway terminus", "H...", station=True),
        _piece("railway-end", "Railway terminus", "R...", station=True),
        *SPECIALS,
    )
}
TILES = {tile: piece for piece in PIECES.values() for tile in piece.tiles}


def piece_of(tile: Tile) -> RoutePiece:
    return TILES[tile]


def strands(tile: Tile) -> tuple[tuple[int, ...], ...]:
    """The groups of sides that are joined: two for an overpass or a double curve, else one."""
    if tile.isupper():
        return (tuple(side for side in SIDES if tile[side] != BLANK),)
    return tuple(
        tuple(side for side in SIDES if tile[side] == letter) for letter in dict.fromkeys(tile)
    )
