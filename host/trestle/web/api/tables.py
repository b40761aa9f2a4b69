"""Playing at a table. Each action answers with the table as it then stands."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, Response, request
from msgspec import Struct

from trestle.play.table import Seen, Table
from trestle.refusals import NotFound
from trestle.sdk import Json
from trestle.web.access import caller
from trestle.web.answers import picture_response
from trestle.web.api.shapes import table_in_full, table_json
from trestle.web.bodies import read, tap_id, whole_number
from trestle.web.site import site

blueprint = Blueprint("tables_api", __name__, url_prefix="/api/v1/tables/<table_id>")


class NewComputer(Struct, forbid_unknown_fields=True):
    seat: int
    level: str


class NewGame(Struct, forbid_unknown_fields=True):
    game: str
    players: list[str]
    options: dict[str, Any] = {}
    seats: list[int] = []
    computers: list[NewComputer] = []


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
    table, new = site().venue.table(table_id), read(NewGame)
    computers = [(each.seat, each.level) for each in new.computers]
    table.start(caller(), new.game, new.players, new.options, tap_id(), new.seats, computers)
    return table_json(table.view)


@blueprint.post("/resume")
def resume(table_id: str) -> Json:
    table = site().venue.table(table_id)
    table.resume(caller(), tap_id())
    return table_json(table.view)


@blueprint.post("/rematch")
def rematch(table_id: str) -> Json:
    return _act(table_id, Table.rematch)


@blueprint.post("/stop")
def stop(table_id: str) -> Json:
    return _act(table_id, Table.stop)


@blueprint.put("/seats/<int:seat>")
def claim(table_id: str, seat: int) -> Json:
    return _act(table_id, Table.claim, seat, read(TakeSeat).name)


@blueprint.patch("/seats/<int:seat>")
def rename(table_id: str, seat: int) -> Json:
    return _act(table_id, Table.rename, seat, read(Named).name)


@blueprint.delete("/seats/<int:seat>")
def release(table_id: str, seat: int) -> Json:
    return _act(table_id, Table.release, seat)


@blueprint.post("/seats/<int:seat>/hint")
def ask_for_hint(table_id: str, seat: int) -> Json:
    return _act(table_id, Table.ask_for_hint, seat)


@blueprint.post("/moves")
def play(table_id: str) -> Json:
    return _act(table_id, Table.play, read(Json))


@blueprint.post("/commands")
def command(table_id: str) -> Json:
    return _act(table_id, Table.command, read(Json))


@blueprint.post("/undo")
def undo(table_id: str) -> Json:
    return _act(table_id, Table.undo)


def _act(table_id: str, action: Callable[..., None], *arguments: object) -> Json:
    table = site().venue.table(table_id)
    revision, move = (
        whole_number(name, 0, 0, 10**9) if name in request.args else None
        for name in ("seen", "move")
    )
    seen = Seen(request.args.get("game_id"), revision, move, request.args.get("agreed"))
    action(table, caller(), *arguments, tap_id(), seen)
    return table_json(table.view)
