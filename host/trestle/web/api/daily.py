"""The daily challenge."""

from dataclasses import asdict
from datetime import date

from flask import Blueprint, request

from trestle.history.daily import Daily, codes_of
from trestle.play.solo import start_solo
from trestle.refusals import Refusal
from trestle.sdk import Json
from trestle.sdk.game import find_game
from trestle.web.access import caller
from trestle.web.api.shapes import table_json
from trestle.web.api.tables import TakeSeat
from trestle.web.bodies import read, tap_id
from trestle.web.site import site

blueprint = Blueprint("daily_api", __name__, url_prefix="/api/v1/daily/<game>")


@blueprint.get("")
def results(game: str) -> Json:
    daily = asked_daily(game)
    return {**asdict(daily), "day": daily.day.isoformat()}


@blueprint.post("")
def play(game: str) -> Json:
    venue, name = site().venue, read(TakeSeat).name or ""
    rules = find_game(venue.games, game).rules
    code = codes_of(rules).daily(site().history.dailies.today)
    return table_json(start_solo(venue, caller(), rules, code, name, tap_id()).view)


def asked_daily(game: str) -> Daily:
    """Of the day in the query, or of today."""
    dailies, asked = site().history.dailies, request.args.get("day")
    try:
        day = dailies.today if asked is None else date.fromisoformat(asked)
    except ValueError:
        raise Refusal("malformed", "day must be a date such as 2027-01-31.") from None
    return dailies.of(find_game(site().venue.games, game).rules, day, caller().token_hash)
