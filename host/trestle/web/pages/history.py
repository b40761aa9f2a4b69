"""Past games: the list, the records and the replay."""

from flask import Blueprint, Response, jsonify, render_template, request

from trestle.history.history import Replay
from trestle.web.bodies import whole_number
from trestle.web.chart import score_chart
from trestle.web.frames import PageFrame
from trestle.web.screens import stage
from trestle.web.site import site

GAMES_PER_PAGE = 20

blueprint = Blueprint("history", __name__, url_prefix="/history")


@blueprint.get("")
def games() -> str:
    before = request.args.get("before")
    found = site().history.page(before, GAMES_PER_PAGE + 1)
    return render_template(
        "shell/history.html",
        summaries=found[:GAMES_PER_PAGE],
        has_older=len(found) > GAMES_PER_PAGE,
        has_newer=before is not None,
    )


@blueprint.get("/<game_id>")
def replay(game_id: str) -> str:
    venue = site().venue
    past = site().history.replay(game_id)
    step, final = whole_number("step", past.moves, 0, past.moves), past.final
    views = [table.view for table in venue.tables()]
    return render_template(
        "shell/replay.html",
        game=final,
        pages=past.pages,
        frame=_frame(past, step),
        # A player who gave no name goes by their colour, and stays unnamed in a rematch.
        names=["" if each.name == each.colour else each.name for each in final.players],
        computers=[{"seat": p.seat, "level": p.computer} for p in final.players if p.computer],
        coached=final.rules.id in venue.games and venue.games[final.rules.id].coach is not None,
        step=step,
        steps=past.moves,
        chart=score_chart(past.scores),
        table=next((view for view in views if view.game and view.game.id == game_id), None),
        free_table=site().free_table(),
    )


@blueprint.get("/<game_id>/steps/<int:step>")
def replay_step(game_id: str, step: int) -> Response:
    return jsonify(_frame(site().history.replay(game_id), step).update_from(None))


def _frame(past: Replay, step: int) -> PageFrame:
    return PageFrame("", stage(past.at(step), past.pages))
