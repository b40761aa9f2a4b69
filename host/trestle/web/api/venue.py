"""The venue: its games, its tables, its settings and its events."""

from collections import deque
from dataclasses import asdict

from flask import Blueprint, Response, request
from msgspec import Struct

from trestle.play.table import PATIENCE_S
from trestle.sdk import Json
from trestle.web.access import caller
from trestle.web.api.shapes import rules_json, table_json
from trestle.web.api.tables import Named
from trestle.web.bodies import read
from trestle.web.site import site
from trestle.web.streams import NEWS_KEPT, Listener, event

blueprint = Blueprint("venue_api", __name__, url_prefix="/api/v1")


class VenueSettings(Struct, forbid_unknown_fields=True):
    watchers_may_start: bool


@blueprint.get("/games")
def games() -> list[Json]:
    return [rules_json(game) for game in site().venue.games.values()]


@blueprint.get("/tables")
def tables() -> list[Json]:
    site().venue.wait_until_open(PATIENCE_S)
    views = [table.view for table in site().venue.tables()]
    return [table_json(view) for view in views if view.game or "all" in request.args]


@blueprint.post("/tables")
def add_table() -> tuple[Json, int]:
    table = site().venue.add_table(caller(), read(Named).name)
    return table_json(table.view), 201


@blueprint.patch("/tables/<table_id>")
def rename_table(table_id: str) -> Json:
    venue = site().venue
    venue.rename_table(caller(), table_id, read(Named).name)
    return table_json(venue.table(table_id).view)


@blueprint.delete("/tables/<table_id>")
def remove_table(table_id: str) -> tuple[str, int]:
    site().venue.remove_table(caller(), table_id)
    return "", 204


@blueprint.get("/settings")
def settings() -> Json:
    return {"watchers_may_start": site().venue.watchers_may_start}


@blueprint.put("/settings")
def change_settings() -> Json:
    site().venue.let_watchers_start(caller(), read(VenueSettings).watchers_may_start)
    site().streams.wake_all()
    return settings()


@blueprint.get("/events")
def events() -> Response:
    venue, only = site().venue, request.args.get("table")
    if only is not None:
        venue.table(only)
    listener = Listener(only, news=deque(maxlen=NEWS_KEPT))
    sent: dict[str, int] = {}

    def changes() -> bytes:
        chunks = []
        while listener.news:
            view, news = listener.news.popleft()
            chunks.append(event({"table": view.id, **asdict(news)}, "news"))
        views = {table.id: table.view for table in venue.tables() if only in (None, table.id)}
        for table_id in sent.keys() - views.keys():
            del sent[table_id]
            chunks.append(event({"id": table_id}, "removed"))
        for view in views.values():
            if sent.get(view.id) != view.version:
                sent[view.id] = view.version
                chunks.append(event(table_json(view), "table"))
        return b"".join(chunks)

    return site().streams.open(listener, changes)
