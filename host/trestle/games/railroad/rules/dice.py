"""The route dice of both core sets. A face's place in `Die.faces` gives its sticker number."""

from dataclasses import dataclass

from .pieces import PIECES, Tile

FACE_COUNT = 6
ROUTE_SLOTS = (0, 1, 2, 3)
ARCADE_SLOT = 4


@dataclass(frozen=True)
class Face:
    id: str  # on a route die, the piece's id
    label: str
    tile: Tile | None = None
    cells: tuple[tuple[int, int], ...] = ()  # a shape, as columns and rows


@dataclass(frozen=True)
class Die:
    id: str
    label: str
    faces: tuple[Face, ...]  # face number n is faces[n - 1]


def _route_die(name: str, label: str, pieces: str) -> Die:
    faces = (Face(piece, PIECES[piece].label, PIECES[piece].tile) for piece in pieces.split())
    return Die(name, label, tuple(faces))


ROUTE_DIE = _route_die(
    "route",
    "Route die",
    "straight-highway curved-highway t-highway straight-railway curved-railway t-railway",
)
STATION_DIE = _route_die(
    "station",
    "Station die",
    "overpass overpass straight-station straight-station curved-station curved-station",
)
CHALLENGE_C_DIE = _route_die(
    "challenge-c",
    "Challenge overpass die",
    "overpass overpass t-highway t-railway double-highway double-railway",
)
CHALLENGE_D_DIE = _route_die(
    "challenge-d",
    "Challenge station die",
    "straight-station curved-station highway-station railway-station highway-end railway-end",
)

BASE_DICE = (ROUTE_DIE, ROUTE_DIE, ROUTE_DIE, STATION_DIE)
CHALLENGE_DICE = (ROUTE_DIE, ROUTE_DIE, CHALLENGE_C_DIE, CHALLENGE_D_DIE)
