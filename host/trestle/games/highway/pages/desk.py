"""What the phone's map editor needs to know, so that its script holds no rules."""

from trestle.sdk import GameView, Json
from trestle.sdk.views import fill_names

from ..referee.report import RaisedAlarm
from ..rules import (
    OVERRULABLE,
    City,
    Piece,
    Road,
    builds,
    has_agreed_cars,
    open_ends,
    piece_name,
    reach_mm,
    rulings,
)
from ..rules.geometry import between, distance_to_line, meet
from .layout import Layout

_NEAR_MM = 30


def facts(game: GameView, layout: Layout) -> Json:
    city: City = game.state
    sizes = city.sizes
    return {
        "half_mm": layout.half_map_mm,
        "stick_mm": sizes.stick_mm,
        "turn": city.turn,
        "builders": city.builders,
        "first": city.first if city.begun or city.first_agreed else None,
        "missions": bool(city.settings.missions),
        "overrulable": OVERRULABLE,
        "players": [
            {
                "name": player.name,
                "colour": player.colour.lower(),
                "plot": layout.plots.get(player.seat),
            }
            for player in game.players
        ],
        "roads": [_road(game, layout, road) for road in city.roads],
        "ends": [_end(game, end) for seat in range(city.players) for end in open_ends(city, seat)],
        "objects": [
            {"id": t.id, "kind": t.kind, "at": t.at_mm, "size": t.size_mm, "angle": t.angle_deg}
            for t in city.objects
        ],
        "object_mm": {
            kind: sizes.of_object(kind)
            for kind in ("building", "tower", "airport", "green", "rainbow", "development")
        },
    }


def _road(game: GameView, layout: Layout, road: Road) -> Json:
    city: City = game.state
    return {
        "id": road.id,
        "player": road.player,
        "name": game.with_names(piece_name(city, Piece("road", road.id))),
        "start": road.start,
        "from": road.from_mm,
        "to": road.to_mm,
        "from_height": road.from_height,
        "height": road.to_height,
        "junction": road.junction,
        "reach": _reach(city, road.from_height, road.to_height),
        "cars": [car.type for car in road.cars],
        "cars_at": [between(road.from_mm, road.to_mm, bay) for bay in layout.parking[road.id].cars],
        "cars_agreed": has_agreed_cars(city, road),
        "passes": [{"road": crossing.road, "side": crossing.side} for crossing in road.crossings],
        "rulings": [{"road": ruling.road, "side": ruling.side} for ruling in rulings(city, road)],
        "near": [
            near.id for near in city.roads_near(road, _NEAR_MM) if _nearly_crosses(road, near)
        ],
    }


def _nearly_crosses(road: Road, other: Road) -> bool:
    if other.id >= road.id or road.start in (other.id, other.start):
        return False
    if any(crossing.road == other.id for crossing in road.crossings):
        return False
    mine, theirs = (road.from_mm, road.to_mm), (other.from_mm, other.to_mm)
    gaps = [distance_to_line(end, *theirs) for end in mine]
    gaps += [distance_to_line(end, *mine) for end in theirs]
    return min(gaps) < _NEAR_MM or meet(*mine, *theirs) is not None


def _end(game: GameView, end: Road) -> Json:
    city: City = game.state
    return {
        "id": end.id,
        "name": game.with_names(piece_name(city, Piece("column", end.id))),
        "reach": _reach(city, end.to_height, end.to_height + 1),
        "builds": [
            {
                "height": build.height,
                "junction": build.junction,
                "reach": _reach(city, end.to_height, build.height),
            }
            for build in builds(city, end.id)
        ],
    }


def _reach(city: City, from_height: int, to_height: int) -> list[int]:
    return [round(mm) for mm in reach_mm(city.sizes, from_height, to_height)]


def every_piece(game: GameView, alarm: RaisedAlarm) -> list[tuple[str, str, Json]]:
    """What could be marked as fallen, likeliest first."""
    names = [player.name for player in game.players]
    return [
        (
            piece.id,
            fill_names(piece.label[:1].upper() + piece.label[1:], names),
            piece.command,
        )
        for piece in alarm.pieces
    ]


def untyped_cars(game: GameView, seat: int) -> list[tuple[Road, int]]:
    """The cars whose shapes are still to be asked for: this seat's first, and then the oldest."""
    city: City = game.state
    if not any(mission.key == "match" and mission.points for mission in city.settings.missions):
        return []
    roads = sorted(city.roads, key=lambda road: road.player != seat)
    return [(road, n) for road in roads for n, car in enumerate(road.cars) if car.type is None]
