"""Past games."""

from flask import Blueprint, Response, request

from trestle.sdk.rules import Json
from trestle.history import exports
from trestle.web.access import caller, require_owner
from trestle.web.api.pictures import picture_response
from trestle.web.api.shapes import game_in_full, summary_json
from trestle.web.bodies import read_bytes, whole_number
from trestle.web.site import site

MAX_PAGE = 200

blueprint = Blueprint("history_api", __name__, url_prefix="/api/v1")


@blueprint.get("/history")
def games() -> list[Json]:
    limit = whole_number("limit", 20, 1, MAX_PAGE)
    return list(map(summary_json, site().venue.history.page(request.args.get("before"), limit)))


@blueprint.post("/history")
def import_game() -> tuple[Json, int]:
    game_id = site().venue.history.import_game(require_owner(), read_bytes(exports.MAX_BYTES))
    return {"id": game_id}, 201


@blueprint.get("/history/<game_id>")
def game(game_id: str) -> Json:
    past = site().venue.history.replay(game_id)
    step = whole_number("step", past.steps, 0, past.steps)
    return {
        **game_in_full(past.at(step)),
        "steps": past.steps,
        "scores": past.scores,
        "times_s": past.times_s,
    }


@blueprint.delete("/history/<game_id>")
def delete(game_id: str) -> tuple[str, int]:
    site().venue.history.delete(caller(), game_id)
    return "", 204


@blueprint.get("/history/<game_id>/export")
def export(game_id: str) -> Response:
    data = site().venue.history.export(game_id)
    return _download(Response(data, mimetype="application/json"), f"trestle-{game_id}.json")


@blueprint.get("/history/<game_id>/picture.svg")
def picture(game_id: str) -> Response:
    past = site().venue.history.replay(game_id)
    game = past.at(whole_number("step", past.steps, 0, past.steps))
    return picture_response(site().screens.of(game).picture(game))


@blueprint.get("/records")
def records() -> list[Json]:
    return [
        {"name": r.name, "game": r.game, "played": r.played, "won": r.won, "best": r.best}
        for r in site().venue.history.records()
    ]


@blueprint.get("/results.csv")
def results() -> Response:
    rows = site().venue.history.results_csv()
    return _download(Response(rows, mimetype="text/csv"), "trestle-results.csv")


def _download(response: Response, filename: str) -> Response:
    response.headers.set("Content-Disposition", "attachment", filename=filename)
    return response
