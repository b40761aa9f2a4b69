"""The messages about a table. Keys may be added, but never changed or taken away."""

from typing import Literal

from trestle.play.table_view import TableView
from trestle.protocol.wire import VERSION
from trestle.sdk import GameView, Json, News
from trestle.sdk.seats import seat_fill

_NOBODY = dict.fromkeys(["player", "name", "colour", "rgb"])


def state(view: TableView) -> Json:
    game = view.game
    return scores(view) | {
        "name": view.name,
        "title": game and game.rules.title,
        "status": game and game.status,
        "stopped": bool(game and game.stopped),
        "turn": _to_play(game),
        "collapse": collapse_stage(game),
    }


def scores(view: TableView) -> Json:
    game = view.game
    return _about(view) | {
        "finished": bool(game and game.finished),
        "winners": game.winners if game else (),
        "players": [
            {"name": player.name, "colour": player.colour, "score": player.score}
            for player in (game.players if game else ())
        ],
    }


def turn(view: TableView) -> Json:
    game = view.game
    return _about(view) | (_to_play(game) or _NOBODY) | {"status": game and game.status}


def collapse(view: TableView, news: News) -> Json:
    return _about(view) | {"player": news.player, "text": news.text}


def collapse_end(during: TableView, now: GameView | None) -> Json:
    """It names the game that collapsed, even if another has taken its place."""
    before = during.game
    if before is None or now is None or now.id != before.id or now.stopped:
        outcome = "stopped"
    elif now.revision - before.revision > now.moves - before.moves:  # a move was struck
        outcome = "undone"
    else:
        outcome = "confirmed" if collapse_stage(before) == "rebuild" else "dismissed"
    return _about(during) | {"outcome": outcome}


def collapse_stage(game: GameView | None) -> Literal["alarm", "rebuild"] | None:
    return game.rules.collapse_stage(game.state) if game and not game.finished else None


def whose_turn(game: GameView | None) -> int | None:
    return game.rules.whose_turn(game.state) if game and not game.finished else None


def _about(view: TableView) -> Json:
    game = view.game
    return {
        "v": VERSION,
        "table": view.id,
        "game": game and game.rules.id,
        "game_id": game and game.id,
    }


def _to_play(game: GameView | None) -> Json | None:
    if game is None or (seat := whose_turn(game)) is None:
        return None
    player = game.players[seat]
    rgb = list(bytes.fromhex(seat_fill(player.colour).removeprefix("#")))
    return {"player": seat, "name": player.name, "colour": player.colour, "rgb": rgb}
