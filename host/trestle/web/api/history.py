"""Past games."""

from dataclasses import asdict

from flask import Blueprint, Response, request

from trestle.history import exports
from trestle.sdk import Json
from trestle.web.access import require_owner
from trestle.web.answers import as_download, picture_response
from trestle.web.api.shapes import game_in_full
from trestle.web.bodies import read_bytes, whole_number
from trestle.web.site import site

MAX_PAGE = 200

blueprint = Blueprint("history_api", __name__, url_prefix="/api/v1")


@blueprint.get("/history")
def games() -> list[Json]:
    limit = whole_number("limit", 20, 1, MAX_PAGE)
    return list(map(asdict, site().history.page(request.args.get("before"), limit)))


@blueprint.post("/history")
def import_game() -> tuple[Json, int]:
    require_owner()
    game_id = site().history.import_game(read_bytes(exports.MAX_BYTES))
    return {"id": game_id}, 201


@blueprint.get("/history/<game_id>")
def game(game_id: str) -> Json:
    past = site().history.replay(game_id)
    step = whole_number("step", past.moves, 0, past.moves)
    return {
        **game_in_full(past.at(step)),
        "steps": past.moves,
        "scores": past.scores,
        "times_s": past.times_s,
    }


@blueprint.delete("/history/<game_id>")
def delete(game_id: str) -> tuple[str, int]:
    require_owner()
    site().history.delete(game_id)
    return "", 204


@blueprint.get("/history/<game_id>/export")
def export(game_id: str) -> Response:
    data = site().history.export(game_id)
    return as_download(data, "application/json", f"trestle-{game_id}.json")


@blueprint.get("/history/<game_id>/picture.svg")
def picture(game_id: str) -> Response:
    past = site().history.replay(game_id)
    game = past.at(whole_number("step", past.moves, 0, past.moves))
    return picture_response(past.pages.picture(game))


@blueprint.get("/results.csv")
def results() -> Response:
    return as_download(site().history.results_csv(), "text/csv", "trestle-results.csv")
