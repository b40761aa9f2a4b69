"""The daily challenge's results, and its card in the lobby."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

from flask import Blueprint, render_template

from trestle.history.daily import Daily
from trestle.history.profiles import KINDS
from trestle.play.solo import unfinished
from trestle.refusals import StorageFailed
from trestle.web.access import caller
from trestle.web.api.daily import asked_daily
from trestle.web.site import site

DAYS_LINKED = 14  # back from today; a replay links to its own day, however old

blueprint = Blueprint("daily", __name__, url_prefix="/daily")


@blueprint.get("/<game>")
def results(game: str) -> str:
    daily, today = asked_daily(game), site().history.dailies.today
    return render_template(
        "shell/daily.html",
        daily=daily,
        earlier=daily.day - timedelta(1) if (today - daily.day).days < DAYS_LINKED else None,
        later=daily.day + timedelta(1) if daily.day < today else None,
        free_table=site().free_table(),
        KINDS=KINDS,
        **_about_the_player([daily]),
    )


def lobby_cards() -> dict[str, object]:
    """Nothing if the past cannot be read, since the lobby must still open."""
    dailies, games = site().history.dailies, site().venue.games.values()
    with suppress(StorageFailed):
        today: list[Daily] = [
            dailies.of(game.rules, dailies.today, caller().token_hash)
            for game in games
            if game.rules.codes
        ]
        return {"dailies": today, **_about_the_player(today)}
    return {"dailies": []}


def _about_the_player(dailies: Sequence[Daily]) -> dict[str, object]:
    asking, venue = caller(), site().venue
    return {
        "begun": [each for each in dailies if each.tried and unfinished(venue, asking, each.code)],
        "last_name": site().history.dailies.last_name(asking.token_hash),
        "may_start": asking.owner or venue.watchers_may_start,
    }
