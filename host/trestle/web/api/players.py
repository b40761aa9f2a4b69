"""Players' profiles and records."""

from dataclasses import asdict

from flask import Blueprint, request
from msgspec import Struct

from trestle.history.profiles import RECORD_KINDS, Profile
from trestle.refusals import Refusal
from trestle.sdk import Json
from trestle.web.access import require_owner
from trestle.web.api.history import MAX_PAGE
from trestle.web.api.tables import Named
from trestle.web.bodies import read, whole_number
from trestle.web.site import site

blueprint = Blueprint("players_api", __name__, url_prefix="/api/v1")


class MergeInto(Struct, forbid_unknown_fields=True):
    into: str


@blueprint.get("/records")
def records() -> list[Json]:
    history, asked = site().history, request.args.get("kind")
    if asked is None:
        return list(map(asdict, history.records()))
    if not (kinds := [kind for kind in RECORD_KINDS if kind == asked]):
        raise Refusal("malformed", f"kind must be one of {', '.join(RECORD_KINDS)}.")
    return list(map(asdict, history.profiles.records(kinds)[0]))


@blueprint.get("/players")
def players() -> list[Json]:
    people = site().history.profiles.people(request.args.get("q", ""))
    return list(map(asdict, people[_page()]))


@blueprint.get("/players/<player_id>")
def player(player_id: str) -> Json:
    return _profile_json(site().history.profiles.profile(player_id))


@blueprint.get("/players/<player_id>/games")
def games(player_id: str) -> list[Json]:
    keys = "game_id", "game", "started_s", "ended_s", "seat", "name", "kind", "score"
    return [
        {**{key: getattr(result, key) for key in keys}, "won": bool(result.won)}
        for result in site().history.profiles.profile(player_id).results[_page()]
    ]


@blueprint.post("/players/<player_id>/merge")
def merge(player_id: str) -> Json:
    require_owner()
    site().history.profiles.merge(player_id, read(MergeInto).into)
    return player(player_id)


@blueprint.post("/players/<player_id>/separate")
def separate(player_id: str) -> tuple[str, int]:
    require_owner()
    site().history.profiles.separate(player_id, read(Named).name)
    return "", 204


@blueprint.delete("/players/<player_id>")
def remove(player_id: str) -> tuple[str, int]:
    require_owner()
    site().history.profiles.remove(player_id)
    return "", 204


def _page() -> slice:
    offset = whole_number("offset", 0, 0, 10**9)
    return slice(offset, offset + whole_number("limit", 20, 1, MAX_PAGE))


def _profile_json(profile: Profile) -> Json:
    records = list(map(asdict, profile.careers))
    return {**asdict(profile.person), "streak_days": profile.streak_days, "records": records}
