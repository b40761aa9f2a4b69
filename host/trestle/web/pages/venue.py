"""The pages of the whole venue: the lobby, the wall, the rules, cards and the owner's settings."""

from collections import Counter
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Blueprint, Response, abort, render_template

from trestle.play.access import Caller
from trestle.play.table import Table
from trestle.sdk.seats import colours_css
from trestle.web.access import caller, require_owner
from trestle.web.frames import PageFrame
from trestle.web.markup import render
from trestle.web.pages.daily import lobby_cards
from trestle.web.site import site
from trestle.web.streams import Listener

# Fifty tables together change many times a second, and nobody plays on these pages.
_LAG_S = 0.4

blueprint = Blueprint("venue", __name__)


@blueprint.get("/")
def lobby() -> str:
    live = {"frame": _lobby(caller()), "stream": "/stream"}
    return render_template("shell/lobby.html", **live, **lobby_cards())


@blueprint.get("/stream")
def lobby_stream() -> Response:
    asking = caller()
    return site().streams.page(Listener(None, lag_s=_LAG_S), lambda: _lobby(asking))


@blueprint.get("/wall")
def wall() -> str:
    return render_template("shell/wall.html", frame=_wall(), stream="/wall/stream")


@blueprint.get("/wall/stream")
def wall_stream() -> Response:
    return site().streams.page(Listener(None, lag_s=_LAG_S), _wall)


@blueprint.get("/rules")
@blueprint.get("/rules/<game>")
def rules(game: str | None = None) -> str:
    known = site().venue.games
    chosen = known.get(game or next(iter(known), "")) or abort(404)
    return render_template("shell/rules.html", rules=chosen.rules, pages=chosen.pages)


@blueprint.get("/cards")
def every_card() -> str:
    return _cards(site().venue.tables(), every=True)


@blueprint.get("/tables/<table_id>/card")
def card(table_id: str) -> str:
    return _cards([site().venue.table(table_id)], every=False)


@blueprint.get("/settings")
def settings() -> str:
    live = {"frame": _settings(), "stream": "/settings/stream"} if caller().owner else {}
    return render_template("shell/settings.html", **live)


@blueprint.get("/settings/stream")
def settings_stream() -> Response:
    require_owner()
    return site().streams.page(Listener(None, lag_s=_LAG_S), _settings)


@blueprint.get("/colours.css")
def colours() -> Response:
    return Response(colours_css(), mimetype="text/css", headers={"Cache-Control": "max-age=3600"})


def _cards(tables: list[Table], every: bool) -> str:
    host = urlsplit(site().address()).hostname or ""
    try:
        reach = "loopback" if ip_address(host).is_loopback else "number"
    except ValueError:
        reach = "loopback" if host == "localhost" else "name"
    views = [table.view for table in tables]
    return render_template("shell/table-cards.html", tables=views, every=every, reach=reach)


def _lobby(asking: Caller) -> PageFrame:
    venue, screens = site().venue, site().screens
    origin = site().address()
    may_start = asking.owner or venue.watchers_may_start
    cards = {
        f"table-{table.id}": screens.card(
            table,
            "lobby-card",
            origin=origin,
            may_start=may_start,
            owner=asking.owner,
            seated=bool(table.seats_of(asking)),
        )
        for table in venue.tables()
    }
    return PageFrame("", cards)


def _settings() -> PageFrame:
    venue = site().venue
    nodes = Counter(node.table_id for node in venue.devices.nodes())
    tables = [table.view for table in venue.tables()]
    regions = {
        "tables": render("shell/regions/table-settings.html", tables=tables, nodes=nodes),
        "access": render("shell/regions/access.html", may_start=venue.watchers_may_start),
    }
    return PageFrame("", regions)


def _wall() -> PageFrame:
    screens, origin = site().screens, site().address()
    cards = {
        f"table-{table.id}": screens.card(table, "wall-card", origin=origin)
        for table in site().venue.tables()
    }
    return PageFrame("", cards)
