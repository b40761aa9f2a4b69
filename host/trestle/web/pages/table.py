"""One table's pages: starting, joining, the phone, the TV and the overlay."""

from collections.abc import Callable

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from trestle.tables.access import Caller
from trestle.tables.errors import NotFound
from trestle.tables.table import Table
from trestle.web.access import caller
from trestle.web.frames import GONE, Frame
from trestle.web.site import site
from trestle.web.streams import Listener

blueprint = Blueprint("table", __name__, url_prefix="/tables/<table_id>")


@blueprint.get("")
def arrive(table_id: str) -> ResponseReturnValue:
    """Where the QR code leads: to this browser's seat, else to a free one, else to a new game."""
    table = site().venue.table(table_id)
    game = table.view.game
    if seats := table.seats_of(caller()):
        return redirect(f"/tables/{table.id}/seats/{min(seats)}")
    return redirect(f"/tables/{table.id}/{'join' if game and not game.finished else 'new'}")


@blueprint.get("/new")
def new_game(table_id: str) -> ResponseReturnValue:
    venue, asking = site().venue, caller()
    table = venue.table(table_id)
    view = table.view
    if view.game and not view.game.finished:
        return redirect(f"/tables/{table.id}")
    likely = view.game.rules.id if view.game else next(iter(venue.rules))
    return render_template(
        "shell/new-game.html",
        table=view,
        rules=venue.rules.get(request.args.get("game", ""), venue.rules[likely]),
        may_start=asking.owner or venue.watchers_may_start or bool(table.seats_of(asking)),
    )


@blueprint.get("/join")
def join(table_id: str) -> ResponseReturnValue:
    table = site().venue.table(table_id)
    if table.view.game is None:
        return redirect(f"/tables/{table.id}/new")
    return _page("join", table, site().screens.join(table, _playable(table, caller())))


@blueprint.get("/join/stream")
def join_stream(table_id: str) -> ResponseReturnValue:
    screens, asking = site().screens, caller()
    return _stream(table_id, lambda table: screens.join(table, _playable(table, asking)))


@blueprint.get("/seats/<int:seat>")
def phone(table_id: str, seat: int) -> ResponseReturnValue:
    table = site().venue.table(table_id)
    frame = site().screens.phone(table, seat, _playable(table, caller()))
    if frame is GONE:
        return redirect(f"/tables/{table.id}")
    return _page("phone", table, frame, seat=seat)


@blueprint.get("/seats/<int:seat>/stream")
def phone_stream(table_id: str, seat: int) -> ResponseReturnValue:
    screens, asking = site().screens, caller()
    return _stream(table_id, lambda table: screens.phone(table, seat, _playable(table, asking)))


@blueprint.get("/tv")
def tv(table_id: str) -> ResponseReturnValue:
    table = site().venue.table(table_id)
    return _page("tv", table, site().screens.tv(table))


@blueprint.get("/tv/stream")
def tv_stream(table_id: str) -> ResponseReturnValue:
    return _stream(table_id, site().screens.tv, leads=True)


@blueprint.get("/overlay")
def overlay(table_id: str) -> ResponseReturnValue:
    table = site().venue.table(table_id)
    return _page("overlay", table, site().screens.overlay(table))


@blueprint.get("/overlay/stream")
def overlay_stream(table_id: str) -> ResponseReturnValue:
    return _stream(table_id, site().screens.overlay)


def _playable(table: Table, asking: Caller) -> frozenset[int]:
    game = table.view.game
    return frozenset(range(len(game.players))) if game and asking.owner else table.seats_of(asking)


def _page(name: str, table: Table, frame: Frame, seat: int | None = None) -> ResponseReturnValue:
    view = table.view
    if frame.key != (view.game.id if view.game else "idle"):
        return redirect(request.path)  # another game began while the frame was being rendered
    return render_template(
        f"shell/{name}.html",
        table=view,
        game=view.game,
        slug=view.game and site().screens.of(view.game).slug,
        frame=frame,
        seat=seat,
        stream=f"{request.path}/stream",
    )


def _stream(
    table_id: str, frame_of: Callable[[Table], Frame], leads: bool = False
) -> ResponseReturnValue:
    venue = site().venue

    def current() -> Frame:
        try:
            return frame_of(venue.table(table_id))
        except NotFound:
            return GONE

    return site().streams.page(Listener(table_id, leads=leads), current)
