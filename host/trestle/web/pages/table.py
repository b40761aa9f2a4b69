"""One table's pages: starting, joining, the phone, the TV and the overlay."""

from collections.abc import Callable

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from trestle.play.access import Caller
from trestle.play.table import Table
from trestle.refusals import NotFound
from trestle.sdk.game import find_game
from trestle.web.access import caller
from trestle.web.frames import GONE, PageFrame
from trestle.web.screens import Lost
from trestle.web.site import site
from trestle.web.streams import Listener

FrameOf = Callable[[Table], PageFrame]
# Python renders one page at a time. The screen that everyone watches goes first, by one frame.
_AFTER_THE_TV_S = 0.016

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
    if view.game and not (view.game.finished or view.unattended):
        return redirect(f"/tables/{table.id}")
    likely = view.game.rules.id if view.game else next(iter(venue.games), "")
    chosen = venue.games.get(request.args.get("game", "")) or find_game(venue.games, likely)
    return render_template(
        "shell/new-game.html",
        table=view,
        rules=chosen.rules,
        levels=chosen.levels,
        may_resume=table.game_to_resume(asking) is not None,
        may_start=asking.owner or venue.watchers_may_start or bool(table.seats_of(asking)),
    )


@blueprint.get("/join")
def join(table_id: str) -> ResponseReturnValue:
    return _page("join", table_id, _join_frames())


@blueprint.get("/join/stream")
def join_stream(table_id: str) -> ResponseReturnValue:
    return _stream(table_id, _join_frames())


@blueprint.get("/seats/<int:seat>")
def phone(table_id: str, seat: int) -> ResponseReturnValue:
    return _page("phone", table_id, _phone_frames(seat), seat)


@blueprint.get("/seats/<int:seat>/stream")
def phone_stream(table_id: str, seat: int) -> ResponseReturnValue:
    return _stream(table_id, _phone_frames(seat))


@blueprint.get("/tv")
def tv(table_id: str) -> ResponseReturnValue:
    return _page("tv", table_id, site().screens.tv)


@blueprint.get("/tv/stream")
def tv_stream(table_id: str) -> ResponseReturnValue:
    return _stream(table_id, site().screens.tv, is_tv=True)


@blueprint.get("/tv/plain")
def plain_tv(table_id: str) -> ResponseReturnValue:
    return _page("plain-tv", table_id, _plain_tv_frames())


@blueprint.get("/tv/plain/stream")
def plain_tv_stream(table_id: str) -> ResponseReturnValue:
    return _stream(table_id, _plain_tv_frames())


@blueprint.get("/overlay")
def overlay(table_id: str) -> ResponseReturnValue:
    return _page("overlay", table_id, site().screens.overlay)


@blueprint.get("/overlay/stream")
def overlay_stream(table_id: str) -> ResponseReturnValue:
    return _stream(table_id, site().screens.overlay)


def _plain_tv_frames() -> FrameOf:
    screens, origin = site().screens, site().address()
    return lambda table: screens.plain_tv(table, origin)


def _join_frames() -> FrameOf:
    screens, asking = site().screens, caller()

    def frame(table: Table) -> PageFrame:
        seat = table.lost_seat(asking)
        lost = Lost(seat.seat, seat.name, seat.may_return) if seat else None
        return screens.join(table, _playable(table, asking), lost)

    return frame


def _phone_frames(seat: int) -> FrameOf:
    screens, asking = site().screens, caller()
    return lambda table: screens.phone(table, seat, _playable(table, asking), asking.owner)


def _playable(table: Table, asking: Caller) -> frozenset[int]:
    game = table.view.game
    if game and asking.owner:
        return frozenset(player.seat for player in game.players if not player.computer)
    return table.seats_of(asking)


def _page(
    name: str, table_id: str, frame_of: FrameOf, seat: int | None = None
) -> ResponseReturnValue:
    table = site().venue.table(table_id)
    earlier, frame, view = table.view, frame_of(table), table.view
    if frame is GONE:
        return redirect(f"/tables/{table.id}")
    if (earlier.game and earlier.game.id) != (view.game and view.game.id):
        return redirect(request.path)  # another game began while the frame was being rendered
    return render_template(
        f"shell/{name}.html",
        table=view,
        game=view.game,
        pages=view.game and site().screens.of(view.game),
        frame=frame,
        seat=seat,
        may_resume=name == "join" and table.game_to_resume(caller()) is not None,
        stream=f"{request.path}/stream",
    )


def _stream(table_id: str, frame_of: FrameOf, is_tv: bool = False) -> ResponseReturnValue:
    venue = site().venue

    def current() -> PageFrame:
        try:
            return frame_of(venue.table(table_id))
        except NotFound:
            return GONE

    lag_s = 0 if is_tv else _AFTER_THE_TV_S
    return site().streams.page(Listener(table_id, lag_s, is_tv=is_tv), current)
