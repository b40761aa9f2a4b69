"""The plate as it really is, in the TV's own art."""

import cmath
import json
import math
from collections.abc import Iterator
from pathlib import Path

from markupsafe import Markup

from trestle.sdk import GameView, Regions, Rig, Templates

from .. import pages
from ..pages import camera, diorama
from ..pages.camera import Anchor, Camera
from ..pages.diorama import Slice
from ..pages.layout import Layout
from ..referee.report import HighwayReport
from ..rules import City, CityObject, Road
from ..rules.phrases import count, road_name
from .pieces import LEAN_AT, LEAN_G, RealPiece
from .players import PlatePlayers

_VIEW = Camera(turn=0, tilt=camera.TILT, lift=camera.LIFT)
_MARKINGS = (0.1, 0.3, 0.5, 0.7, 0.9)
_TEMPLATES = Templates(
    Path(__file__).with_name("templates"),
    Path(pages.__file__).with_name("templates"),
    camera=camera,
    count=count,
    road_name=road_name,
    LEAN_AT=LEAN_AT,
    LEAN_G=LEAN_G,
)


class PlatePicture:
    """Pages ask ten times a second, so it keeps each region until what that shows has changed."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._kept: dict[str, tuple[object, Markup]] = {}

    def regions(self, players: PlatePlayers, game: GameView, visited: bool) -> Regions:
        city, pieces = players.truth, players.pieces
        sticks = (each for each in pieces.on_plate if each.placed.name == "stick")
        standing = [each.part_of for each in sticks if each.lies_at is None]
        offers = visited and players.have_a_city and not (players.own_turn or pieces.fallen)
        at_work = players.doing == "rebuilding" or (
            players.doing == "building" and not players.begun
        )
        facts = {
            "rig": self._rig,
            "city": city,
            "turn": players.turn,
            "standing": standing,
            "fallen": pieces.fallen,
            "spots": players.spots if offers and not at_work else [],
            "begun": players.begun if offers else None,
            "doing": players.doing,
        }
        told = {
            "game": game,
            "report": game.report or HighwayReport(),
            "visited": visited,
            "have_a_city": players.have_a_city,
            "own_turn": players.own_turn,
            "did": players.did,
            "corrected": players.corrected,
        }
        solids = self._region("solids", {"city": city, "on_plate": pieces.on_plate})
        return {
            "hint": self._region("hint", facts | told),
            "pieces": self._region("plate", facts | {"game": game.players, "solids": solids}),
            "controls": self._region("controls", facts | told),
        }

    def _region(self, name: str, facts: dict[str, object]) -> Markup:
        if self._kept.get(name, (None,))[0] != facts:
            drawn = _TEMPLATES.render(f"{name}.html", **facts, on_screen=_on_screen, cut=_cut)
            self._kept[name] = facts, drawn
        return self._kept[name][1]


def _on_screen(city: City, at_mm: tuple[float, float], discs: float = 0) -> str:
    rise = discs * city.sizes.disc_height_mm * _VIEW.lift
    return f"{at_mm[0]:.1f} {-at_mm[1] * _VIEW.tilt - rise:.1f}"


def _cut(city: City, on_plate: tuple[RealPiece, ...]) -> tuple[Layout, list[tuple[object, ...]]]:
    """Slices from the ground up, each with the attributes that put it in its place."""
    layout, found = Layout(city), []
    for piece in on_plate:
        for number, stood in enumerate(_slices(layout, piece)):
            key = Markup(' data-key="{}-{}"').format(piece.key, number)
            if piece.lies_at is None:
                found.append((stood.depth, stood.shape, _VIEW(stood.place) + key, *stood[3:]))
            elif stood.shape != "shadow":
                lies = _fallen(layout, piece, stood.place)
                ends = {"--from": _VIEW.transform(stood.place), "--to": _VIEW.transform(lies)}
                put = Markup('class="fallen" data-vars="{}"').format(json.dumps(ends))
                found.append((lies.z, stood.shape, put + key, *stood[3:]))
    found.sort(key=lambda part: part[0])
    return layout, list(found)


def _slices(layout: Layout, piece: RealPiece) -> Iterator[Slice]:
    whole, name = piece.part_of, piece.placed.name
    if isinstance(whole, CityObject):
        yield from diorama.object_slices(layout, whole)
    elif name == "column":
        yield from diorama.column_slices(layout, whole)
    elif name == "car":
        yield from diorama.car_slices(layout, whole, piece.bay)
    else:
        ground = layout.along_ground(whole.from_mm, whole.to_mm)
        yield Slice(-1, "shadow", ground, piece.placed.piece, whole.player, whole.length_mm)
        yield from diorama.stick_slices(layout, whole, _MARKINGS)


def _fallen(layout: Layout, piece: RealPiece, stood: Anchor) -> Anchor:
    """Where that slice of it has come to lie."""
    road, at = piece.part_of, complex(stood.x, stood.y)
    assert isinstance(road, Road)
    assert piece.lies_at is not None
    along = math.dist((stood.x, stood.y), road.from_mm) / road.length_mm
    road_mm = road.height_at(along) * layout.city.sizes.disc_height_mm
    lies = piece.lies_at + (at - piece.placed.at) * cmath.rect(1, piece.twist)
    heading = (stood.heading or 0) + piece.twist
    return Anchor(lies.real, lies.imag, round(stood.z - road_mm, 1), heading, 0)
