"""The devices pages. Each is a template with live regions, and a stream that redraws them."""

from collections.abc import Callable

from flask import Blueprint, Response, abort, make_response, redirect, render_template, request
from werkzeug import Response as AnyResponse

from trestle.devices.calibration.calibrations import MAX_MASS_G, MIN_MASS_G
from trestle.devices.dice import PLAIN_FACES
from trestle.devices.health import troubles
from trestle.devices.health.hearing import HEARD_S
from trestle.devices.health.survey import survey
from trestle.devices.health.traces import traces
from trestle.refusals import NotFound
from trestle.web.access import require_owner
from trestle.web.answers import picture_response
from trestle.web.devices.api import THREE_EUROS_G
from trestle.web.devices.charts import charts
from trestle.web.devices.jolt_chart import JoltChart
from trestle.web.devices.stickers import stickers_by_slot
from trestle.web.frames import GONE, PageFrame
from trestle.web.markup import render
from trestle.web.site import site
from trestle.web.streams import Listener

REDRAW_S = 0.4

blueprint = Blueprint("devices", __name__, url_prefix="/devices")


@blueprint.before_request
def _owner_only() -> None:
    require_owner()


@blueprint.get("")
@blueprint.get("/stream")
def index() -> Response:
    def frame() -> PageFrame:
        seen = survey(site().venue.devices)
        return _frame("nodes", "tables", "messages", seen=seen, troubles=troubles)

    return _live("index", frame)


@blueprint.get("/tables/<table_id>")
@blueprint.get("/tables/<table_id>/stream")
def table(table_id: str) -> Response:
    venue = site().venue

    def frame() -> PageFrame:
        seen = survey(venue.devices, table_id)
        rig = venue.devices.rig(table_id)
        return _frame(
            "name",
            "dice",
            "rig",
            "cells",
            "alarms",
            "black-box",
            tuning=rig and rig.tuning,
            tuning_begun=venue.tunings.begun(table_id),
            seen=seen,
            alarms=venue.devices.black_box.alarms(table_id),
            table=seen.tables[0],
            view=venue.table(table_id).view,
            stickers=stickers_by_slot(venue.games),
            charts=charts(traces(venue.devices, seen, table_id)),
            calibrating=venue.calibrations.progress(table_id) is not None,
        )

    return _live("table", frame, table=venue.table(table_id).view)


@blueprint.get("/tables/<table_id>/calibration")
@blueprint.get("/tables/<table_id>/calibration/stream")
def calibration(table_id: str) -> Response:
    venue = site().venue

    def frame() -> PageFrame:
        seen, progress = survey(venue.devices, table_id), venue.calibrations.progress(table_id)
        return _frame(
            "calibration-start" if progress is None else "calibration-step",
            "cells",
            key=str(progress is None),
            table=seen.tables[0],
            nodes=[node for node in seen.nodes_of(table_id) if node.online and node.channels],
            progress=progress,
            charts=charts(traces(venue.devices, seen, table_id)),
            masses_g=(MIN_MASS_G, THREE_EUROS_G, MAX_MASS_G),
        )

    return _live("calibration", frame, table=venue.table(table_id).view)


@blueprint.get("/tables/<table_id>/detector")
@blueprint.get("/tables/<table_id>/detector/stream")
def detector(table_id: str) -> Response:
    venue = site().venue

    def frame() -> PageFrame:
        heard = venue.devices.hearing(table_id)
        return _frame(
            "sensitivity",
            "hearing",
            "black-box",
            table=survey(venue.devices, table_id).tables[0],
            heard=heard,
            heard_s=HEARD_S,
            chart=JoltChart(heard),
            alarms=venue.devices.black_box.alarms(table_id),
        )

    return _live("detector", frame, table=venue.table(table_id).view)


@blueprint.get("/tables/<table_id>/tuning")
@blueprint.get("/tables/<table_id>/tuning/stream")
def tuning(table_id: str) -> Response:
    venue = site().venue

    def frame() -> PageFrame:
        progress = venue.tunings.progress(table_id)
        table = survey(venue.devices, table_id).tables[0]
        return _frame("tuning-step", "tuning-trials", table=table, progress=progress)

    return _live("tuning", frame, table=venue.table(table_id).view)


@blueprint.get("/dice/<die_id>")
@blueprint.get("/dice/<die_id>/stream")
def die(die_id: str) -> AnyResponse:
    """While a die is taught, `?taught=31` lists its own faces under stickers 1 and 2."""
    venue = site().venue
    stored = next((each.enrolled for each in venue.devices.dice() if each.id == die_id), None)
    if stored is None:
        return redirect("/devices")
    choices = stickers_by_slot(venue.games)[stored.slot]
    kind = next((each for each in choices if each.id == request.args.get("stickers")), choices[0])
    taught = _taught(request.args.get("taught"))

    def frame() -> PageFrame:
        seen = survey(venue.devices, stored.table_id)
        place = die_id, stored.table_id, stored.slot
        status = next((d for d in seen.dice if (d.id, d.table, d.slot) == place), None)
        if status is None:
            return GONE
        faces = [taught.index(own) + 1 for own in PLAIN_FACES if own in taught] if taught else []
        return _frame("die", die=status, kind=kind, taught=taught, faces=faces)

    view = venue.table(stored.table_id).view
    return _live("die", frame, table=view, die=stored, choices=choices, kind=kind, taught=taught)


@blueprint.get("/stickers/<kind>/<int(min=1, max=6):number>.svg")
def sticker(kind: str, number: int) -> Response:
    sets = {each.id: each for slot in stickers_by_slot(site().venue.games) for each in slot}
    response = picture_response((sets.get(kind) or abort(404)).faces[number - 1].svg)
    response.headers["Cache-Control"] = "private, max-age=3600"
    return response


def _taught(text: str | None) -> list[int] | None:
    if text is None:
        return None
    if len(set(text)) != len(text) or not set(text) <= set("123456"):
        abort(400, "That is not a list of different faces.")
    return [int(face) for face in text]


def _frame(*regions: str, key: str = "", **context: object) -> PageFrame:
    return PageFrame(
        key, {name: render(f"devices/regions/{name}.html", **context) for name in regions}
    )


def _live(page: str, frame: Callable[[], PageFrame], **context: object) -> Response:
    """The page, or at its address plus /stream, its updates."""

    def frame_while_it_lasts() -> PageFrame:
        try:
            return frame()
        except NotFound:  # the table or its rig has been removed
            return GONE

    if request.path.endswith("/stream"):
        return site().streams.page(Listener("", patience_s=REDRAW_S), frame_while_it_lasts)
    stream = f"{request.path}/stream?{request.query_string.decode(errors='replace')}".rstrip("?")
    html = render_template(f"devices/{page}.html", frame=frame(), stream=stream, **context)
    return make_response(html)
