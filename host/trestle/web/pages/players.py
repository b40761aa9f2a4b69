"""The records, the list of players and each one's profile."""

from flask import Blueprint, render_template, request

from trestle.history.profiles import KINDS, RECORD_KINDS, Record
from trestle.web.access import caller
from trestle.web.bodies import whole_number
from trestle.web.chart import progress_chart
from trestle.web.site import site

LEADERS = 10  # of each kind, when all kinds are shown
PER_PAGE = 50
_AGAINST_OTHERS = ("group", "computer")

blueprint = Blueprint("players", __name__, url_prefix="/history")


@blueprint.get("/records")
def records() -> str:
    only, game = request.args.get("kind"), request.args.get("game")
    kinds = [kind for kind in RECORD_KINDS if only in (None, kind)]
    lists: dict[tuple[str, str], list[Record]] = {}
    for kind, rows in zip(
        kinds, site().history.profiles.records(*([kind] for kind in kinds)), strict=True
    ):
        by_best = sorted(rows, key=lambda row: -row.best)
        for row in rows if kind in _AGAINST_OTHERS else by_best:
            if game in (None, row.game):
                lists.setdefault((row.game, kind), []).append(row)
    return render_template(
        "shell/records.html",
        lists=sorted(lists.items(), key=lambda each: each[0][0]),
        page=slice(0, LEADERS) if only is None else _page(),
        whole=only is not None,
        KINDS=KINDS,
    )


@blueprint.get("/players")
def players() -> str:
    """With `merge`, the owner chooses here whom that player is to become."""
    profiles, merge = site().history.profiles, request.args.get("merge")
    merging = profiles.profile(merge).person if merge and caller().owner else None
    people = [each for each in profiles.people(request.args.get("q", "")) if each != merging]
    met = profiles.met(merging.id) if merging else {}
    return render_template(
        "shell/players.html", people=people, merging=merging, met=met, page=_page()
    )


@blueprint.get("/players/<player_id>")
def player(player_id: str) -> str:
    return render_template(
        "shell/profile.html",
        profile=site().history.profiles.profile(player_id),
        page=_page(),
        progress_chart=progress_chart,
        KINDS=KINDS,
    )


def _page() -> slice:
    offset = whole_number("offset", 0, 0, 10**9)
    return slice(offset, offset + PER_PAGE)
