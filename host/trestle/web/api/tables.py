"""Playing at a table. Each action answers with the table as it then stands."""

from typing import Any

from flask import Blueprint, Response, request
from msgspec import Struct

from trestle.play.table import Table
from trestle.refusals import NotFound, Refusal
from trestle.sdk import Json
from trestle.web.access import caller
from trestle.web.answers import picture_response
from trestle.web.api.shapes import table_in_full, table_json
from trestle.web.bodies import read, tap_id
from trestle.web.site import site

blueprint = Blueprint("tables_api", __name__, url_prefix="/api/v1/tables/<table_id>")


class NewGame(Struct, forbid_unknown_fields=True):
    game: str
    players: list[str]
    options: dict[str, Any] = {}
    seats: list[int] = []


class TakeSeat(Struct, forbid_unknown_fields=True):
    name: str | None = None


class Named(Struct, forbid_unknown_fields=True):
    name: str


@blueprint.get("")
def show(table_id: str) -> Json:
    table = site().venue.table(table_id)
    return table_in_full(table.view, table.seats_of(caller()))


@blueprint.get("/picture.svg")
def picture(table_id: str) -> Response:
    svg = site().screens.picture(site().venue.table(table_id))
    if svg is None:
        raise NotFound("no-game", "No game is being played here.")
    return picture_response(svg)


@blueprint.post("/game")
def start(table_id: str) -> Json:
    table, asking, new = site().venue.table(table_id), caller(), read(NewGame)
    if not all(0 <= seat < len(new.players) for seat in new.seats):
        raise Refusal("malformed", "Each of seats must be a player's place, counted from 0.")
    if new.seats and asking.token is None:
        raise Refusal("no-token", "Taking a seat needs cookies, or a bearer token.")
    table.start(asking, new.game, new.players, new.options, tap_id())
    for seat in set(new.seats):
        table.claim(asking, seat)
    return table_json(table.view)


@blueprint.post("/rematch")
def rematch(table_id: str) -> Json:
    table = site().venue.table(table_id)
    table.rematch(caller(), tap_id())
    return table_json(table.view)


@blueprint.post("/stop")
def stop(table_id: str) -> Json:
    table = _still_playing(table_id)
    table.stop(caller(), tap_id())
    return table_json(table.view)


@blueprint.put("/seats/<int:seat>")
def claim(table_id: str, seat: int) -> Json:
    table = _still_playing(table_id)
    table.claim(caller(), seat, read(TakeSeat).name)
    return table_json(table.view)


@blueprint.patch("/seats/<int:seat>")
def rename(table_id: str, seat: int) -> Json:
    table = _still_playing(table_id)
    table.rename(caller(), seat, read(Named).name)
    return table_json(table.view)


@blueprint.delete("/seats/<int:seat>")
def release(table_id: str, seat: int) -> Json:
    table = _still_playing(table_id)
    table.release(caller(), seat)
    return table_json(table.view)


@blueprint.post("/moves")
def play(table_id: str) -> Json:
    table = _still_playing(table_id)
    table.play(caller(), read(Json), tap_id())
    return table_json(table.view)


@blueprint.post("/commands")
def command(table_id: str) -> Json:
    table = _still_playing(table_id)
    table.command(caller(), read(Json), tap_id())
    return table_json(table.view)


@blueprint.post("/undo")
def undo(table_id: str) -> Json:
    table = _still_playing(table_id)
    table.undo(caller(), tap_id())
    return table_json(table.view)


def _still_playing(table_id: str) -> Table:
    """The table, unless the request names a game that is no longer on it."""
    table = site().venue.table(table_id)
    meant, game = request.args.get("game_id"), table.view.game
    if meant is not None and (game is None or game.id != meant):
        raise Refusal("other-game", "That was meant for an earlier game, so it was left out.")
    return table
