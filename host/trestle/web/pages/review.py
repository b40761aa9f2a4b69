"""The review of a past game, one seat at a time."""

from flask import Blueprint, Response, jsonify, render_template

from trestle.play.reviews import ReviewedTurn
from trestle.web.api.coach import is_complete, reviewed_turns
from trestle.web.frames import PageFrame
from trestle.web.markup import render
from trestle.web.site import site

blueprint = Blueprint("review", __name__, url_prefix="/history/<game_id>/review/<int:seat>")


@blueprint.get("")
def page(game_id: str, seat: int) -> str:
    past = site().history.replay(game_id)
    frame = _frame(reviewed_turns(past, seat))
    views = (table.view for table in site().venue.tables())
    return render_template(
        "shell/review.html",
        game=past.final,
        pages=past.pages,
        seat=seat,
        frame=frame,
        table=next((view for view in views if view.game and view.game.id == game_id), None),
    )


@blueprint.get("/progress")
def progress(game_id: str, seat: int) -> Response:
    return jsonify(_frame(reviewed_turns(site().history.replay(game_id), seat)).update_from(None))


def _frame(turns: tuple[ReviewedTurn, ...]) -> PageFrame:
    # The summary first: if it says that all is known, so do the turns that are drawn after it.
    summary = render("shell/regions/review-summary.html", turns=turns, complete=is_complete(turns))
    regions = {
        f"turn-{number}": render("shell/regions/review-turn.html", turn=turn, number=number)
        for number, turn in enumerate(turns)
    }
    return PageFrame("", {"summary": summary, **regions})
