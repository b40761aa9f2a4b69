"""The Flask application."""

import mimetypes
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import urlsplit

from flask import Blueprint, Flask, request

from trestle.history.history import History
from trestle.play.table import PATIENCE_S
from trestle.play.venue import Venue
from trestle.refusals import NotFound, Refusal
from trestle.web import access
from trestle.web.api import coach as coach_api
from trestle.web.api import daily as daily_api
from trestle.web.api import history as history_api
from trestle.web.api import photos as photos_api
from trestle.web.api import players as players_api
from trestle.web.api import tables as tables_api
from trestle.web.api import venue as venue_api
from trestle.web.api.once import count_keyed_actions_once
from trestle.web.cookies import THEME_COOKIE
from trestle.web.devices import alarms_api
from trestle.web.devices import api as devices_api
from trestle.web.devices import pages as devices_pages
from trestle.web.errors import install_error_handlers
from trestle.web.guards import install_guards
from trestle.web.limits import MAX_BODY_BYTES, Limits
from trestle.web.markup import TEMPLATES
from trestle.web.pages import daily as daily_pages
from trestle.web.pages import history as history_pages
from trestle.web.pages import players as players_pages
from trestle.web.pages import review as review_pages
from trestle.web.pages import shared_stream
from trestle.web.pages import table as table_pages
from trestle.web.pages import venue as venue_pages
from trestle.web.screens import Screens
from trestle.web.site import EXTENSION, Site, site
from trestle.web.streams import Streams

# Long enough that switching seats costs one request, and short enough for an upgrade to show.
_STATIC_FRESH_S = 300
_BLUEPRINTS = (
    access.blueprint,
    venue_pages.blueprint,
    table_pages.blueprint,
    history_pages.blueprint,
    players_pages.blueprint,
    daily_pages.blueprint,
    review_pages.blueprint,
    shared_stream.blueprint,
    venue_api.blueprint,
    tables_api.blueprint,
    photos_api.blueprint,
    history_api.blueprint,
    players_api.blueprint,
    daily_api.blueprint,
    coach_api.blueprint,
    devices_pages.blueprint,
    devices_api.blueprint,
    alarms_api.blueprint,
)


def create_app(
    venue: Venue,
    history: History,
    *,
    base_url: str | None = None,
    host_names: Iterable[str] = (),
    limits: Limits | None = None,
) -> Flask:
    """Opens nothing.

    `base_url` is where phones find the host; without it, QR codes repeat the request's address.
    The app answers to its IP addresses, to localhost, and to `host_names`.
    """
    limits = limits or Limits()
    # Windows' registry may call scripts plain text, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = _STATIC_FRESH_S
    screens, streams = Screens(venue.games), Streams(limits)
    app.extensions[EXTENSION] = Site(venue, history, screens, streams, base_url)
    venue.watch(streams.announce)
    venue.watch(screens.watch)
    venue.on_fall = streams.forewarn

    own_name = urlsplit(base_url or "").hostname or "localhost"
    install_guards(app, [own_name, *host_names], limits)
    install_error_handlers(app)
    for blueprint in _BLUEPRINTS:
        app.register_blueprint(blueprint)

    for pages in (game.pages for game in venue.games.values() if game.pages.static):
        name, path = f"static-{pages.slug}", f"/static/{pages.slug}"
        app.register_blueprint(Blueprint(name, __name__, pages.static, path))
    app.jinja_env = TEMPLATES.jinja  # type: ignore[assignment]
    count_keyed_actions_once(app)
    app.before_request(_wait_for_the_table)
    app.context_processor(_about_the_request)
    return app


def _wait_for_the_table() -> None:
    """Just after a start, its game may still be being replayed."""
    if table_id := (request.view_args or {}).get("table_id"):
        with suppress(NotFound):
            site().venue.table(table_id).wait_until_open(PATIENCE_S)


def _about_the_request() -> dict[str, object]:
    theme = request.cookies.get(THEME_COOKIE)
    try:
        is_owner = access.caller().owner
    except Refusal:
        is_owner = False  # the page being rendered may be that very refusal
    return {
        "request": request,
        "is_owner": is_owner,
        "theme": theme if theme in ("light", "dark") else None,
        "address": site().address,
        "GAMES": {game_id: game.rules for game_id, game in site().venue.games.items()},
    }
