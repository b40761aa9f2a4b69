"""The sandbox: a table's virtual pieces beside its real TV. Only `trestle demo` has it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from flask import (
    Blueprint,
    Flask,
    Response,
    current_app,
    make_response,
    redirect,
    render_template,
    request,
    send_from_directory,
)
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from trestle.play.table import Table
from trestle.refusals import NotFound
from trestle.sdk import Game, Json, Regions, remembered
from trestle.sdk.demo import Demo
from trestle.web.bodies import read
from trestle.web.devices.jolt_chart import JoltChart
from trestle.web.frames import GONE, PageFrame
from trestle.web.guards import CONTENT_POLICY
from trestle.web.markup import render
from trestle.web.site import site
from trestle.web.streams import Listener

_EXTENSION = "trestle.sandboxes"
_REDRAW_S = 0.1
_READING_S = 0.2
_TRACE_S = 8.0

blueprint = Blueprint("sandbox", __name__)


@dataclass(frozen=True)
class SandboxView:
    game_id: str
    regions: Regions
    visited: bool = False
    over: bool = False
    changing_games: bool = False
    taken: bool = False  # by people with a game of their own


class Visitable(Protocol):
    table: Table
    game: Game
    demo: Demo

    def arrive(self) -> None: ...
    def look(self) -> SandboxView: ...
    def touch(self, game_id: str, touch: Json) -> None: ...
    def start_afresh(self, game_id: str) -> None: ...
    def hand_back(self) -> None: ...


def add_sandboxes(app: Flask, tables: Sequence[Visitable]) -> None:
    """`tables` may be filled in later."""
    app.extensions[_EXTENSION] = tables
    app.register_blueprint(blueprint)
    app.context_processor(lambda: {"sandboxes": tables})


@blueprint.get("/sandbox")
def first() -> ResponseReturnValue:
    return redirect(f"/sandbox/{_find(None).table.id}")


@blueprint.get("/sandbox/<table_id>")
def page(table_id: str) -> Response:
    visited = _find(table_id)
    visited.arrive()
    html = render_template(
        "shell/sandbox.html",
        visited=visited,
        has_script=(visited.demo.static / "sandbox.js").exists(),
        frame=_frame(visited),
        stream=f"{request.path}/stream",
    )
    response = make_response(html)
    response.headers["Content-Security-Policy"] = f"{CONTENT_POLICY}; frame-src 'self'"
    return response


@blueprint.get("/sandbox/<table_id>/stream")
def stream(table_id: str) -> Response:
    _find(table_id)

    def current() -> PageFrame:
        try:
            return _frame(_find(table_id))
        except NotFound:  # the table or its rig has been removed
            return GONE

    return site().streams.page(Listener("", patience_s=_REDRAW_S), current)


@blueprint.get("/sandbox/<table_id>/static/<name>")
def game_file(table_id: str, name: str) -> Response:
    return send_from_directory(_find(table_id).demo.static, name)


@blueprint.post("/api/sandbox/<table_id>")
def touch(table_id: str) -> ResponseReturnValue:
    visited, game_id, body = _find(table_id), request.args.get("game_id", ""), read(dict[str, Any])
    match body.get("type"):
        case "take-over":
            visited.arrive()
        case "hand-back":
            visited.hand_back()
        case "afresh":
            visited.start_afresh(game_id)
        case _:
            visited.touch(game_id, body)
    return "", 204


@blueprint.after_app_request
def let_the_tv_be_framed(response: Response) -> Response:
    if request.endpoint == "table.tv":
        policy = CONTENT_POLICY.replace("frame-ancestors 'none'", "frame-ancestors 'self'")
        response.headers["Content-Security-Policy"] = policy
    return response


def _find(table_id: str | None) -> Visitable:
    tables: Sequence[Visitable] = current_app.extensions[_EXTENSION]
    for each in tables:
        if table_id in (None, each.table.id):
            return each
    raise NotFound("no-such-table", "That table has no sandbox.")


def _frame(visited: Visitable) -> PageFrame:
    view, table = visited.look(), visited.table
    regions = {
        "hint": render("shell/regions/sandbox-hint.html", view=view),
        "pieces": view.regions.get("pieces", Markup()),
        "controls": view.regions.get("controls", Markup()),
        "turn": render("shell/regions/sandbox-turn.html", view=view),
    }
    moment = site().venue.clock() // _READING_S
    regions["reading"] = remembered((table.id, "reading"), moment, lambda: _reading(visited))
    return PageFrame("", regions)


def _reading(visited: Visitable) -> Markup:
    """What the host has been sent, which is all that it knows of the table."""
    devices, table = site().venue.devices, visited.table
    if visited.game.senses == "dice":
        dice = [die for die in devices.dice() if die.enrolled and die.enrolled.table_id == table.id]
        return render("shell/regions/sandbox-dice.html", dice=dice)
    if not table.view.has_rig:
        return Markup()
    heard = devices.hearing(table.id)
    lately = [each for each in heard.weight_g if each[0] > heard.now_s - _TRACE_S]
    chart = JoltChart(replace(heard, weight_g=lately))
    left = chart.x(heard.now_s - _TRACE_S)
    return render("shell/regions/sandbox-weight.html", heard=heard, chart=chart, left=left)
