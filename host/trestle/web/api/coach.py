"""A seat's hint, and the review of a game that has ended."""

from flask import Blueprint, request

from trestle.history.history import Replay
from trestle.play.reviews import ReviewedTurn
from trestle.refusals import Forbidden, NotFound
from trestle.sdk import Json
from trestle.web.access import caller
from trestle.web.site import site

blueprint = Blueprint("coach_api", __name__, url_prefix="/api/v1")


@blueprint.get("/tables/<table_id>/seats/<int:seat>/hint")
def hint(table_id: str, seat: int) -> Json:
    table, asking = site().venue.table(table_id), caller()
    if not asking.owner and seat not in table.seats_of(asking):
        raise Forbidden("not-your-seat", "Only the player in that seat can see its hint.")
    found = game.hints.get(seat) if (game := table.view.game) else None
    if found is None:
        raise NotFound("no-hint", "That seat has asked for no hint.")
    return {"status": found.status, "revision": found.revision, "moves": found.moves}


@blueprint.get("/history/<game_id>/review/<int:seat>")
def review(game_id: str, seat: int) -> Json:
    turns = reviewed_turns(site().history.replay(game_id), seat)
    return {"complete": is_complete(turns), "turns": [_turn(turn) for turn in turns]}


def reviewed_turns(past: Replay, seat: int) -> tuple[ReviewedTurn, ...]:
    return site().venue.reviews.of(past.stored, past.timeline, seat, request.remote_addr or "")


def is_complete(turns: tuple[ReviewedTurn, ...]) -> bool:
    return all(turn.status != "thinking" for turn in turns)


def _turn(reviewed: ReviewedTurn) -> Json:
    status = reviewed.status
    found = reviewed.assessment if status == "ready" else None
    return {
        "label": reviewed.turn.label,
        "status": status,
        "moves": reviewed.turn.moves,
        "expected": found and round(found.played_score, 1),
        "better": found.best if found and reviewed.worth else None,
        "worth": found and reviewed.worth,
    }
