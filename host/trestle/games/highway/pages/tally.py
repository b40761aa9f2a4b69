"""The choices on a phone in a game with no map, each with its move ready made."""

from collections.abc import Iterator
from dataclasses import asdict

from trestle.sdk import Json, Move

from ..rules import City, Piece, Road, builds, open_ends, owner_of, rebuild_order


def starts(city: City, seat: int) -> list[Road]:
    """The columns to build from. Until the first road that is everyone's, and this seat's first."""
    builders = sorted(city.builders, key=lambda builder: builder != seat)
    return [end for builder in builders for end in open_ends(city, builder)]


def heights(city: City, end: Road) -> Iterator[tuple[str, Json]]:
    """A label for each button, and what tally.js offers when it is tapped."""
    offer = {"start": end.id, "cars": city.supplies[end.player].cars}
    possible = builds(city, end.id)
    for height in (build.height for build in possible if not build.junction):
        step = f"{'Up' if height > end.to_height else 'Down'} to {height}"
        yield step if height else "Exit", offer | {"heights": [height], "junction": False}
    if junctions := [build.height for build in possible if build.junction]:
        yield "Junction…", offer | {"heights": junctions, "junction": True}


def pieces_of(city: City, seat: int) -> list[Piece]:
    return [piece for piece in rebuild_order(city) if owner_of(city, piece) == seat]


def fallen(city: City, seat: int) -> int:
    pieces = city.collapse.pieces if city.collapse else ()
    return sum(owner_of(city, piece) == seat for piece in pieces)


def blame(city: City, seat: int, count: int) -> Move:
    """That many of the seat's pieces fell. Every piece costs the same, so any will do."""
    marked = city.collapse.pieces if city.collapse else ()
    pieces = [piece for piece in marked if owner_of(city, piece) != seat]
    return {"type": "blame", "pieces": list(map(asdict, pieces + pieces_of(city, seat)[:count]))}
