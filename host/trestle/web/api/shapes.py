"""The JSON that the API answers with. Keys may be added, but never changed or taken away."""

from dataclasses import asdict

from trestle.play.table_view import TableView
from trestle.sdk import Game, GameView, Json, Option, to_json


def table_json(view: TableView) -> Json:
    return {
        "id": view.id,
        "name": view.name,
        "version": view.version,
        **(_game(view.game) if view.game else _NO_GAME),
        "unattended": view.unattended,
        "notices": [{"code": notice.code, "text": notice.text} for notice in view.notices],
    }


def table_in_full(view: TableView, seats: frozenset[int]) -> Json:
    game = view.game
    return {
        **table_json(view),
        "your_seats": sorted(seats),
        **(_position(game) if game else dict.fromkeys(["options", "state", "news"])),
        "referee": to_json(game.report or {}) if game else None,
    }


def game_in_full(game: GameView) -> Json:
    return {**_game(game), **_position(game)}


def rules_json(game: Game) -> Json:
    rules = game.rules
    return {
        "id": rules.id,
        "title": rules.title,
        "min_players": rules.min_players,
        "max_players": rules.max_players,
        "colours": rules.colours,
        "options": [_option(option) for option in rules.options],
        "levels": game.levels,
    }


_NO_GAME: Json = {
    "game": None,
    "game_id": None,
    "status": None,
    "moves": 0,
    "revision": 0,
    "last_move": None,
    "finished": False,
    "stopped": False,
    "dice_code": None,
    "daily": None,
    "players": [],
}


def _game(game: GameView) -> Json:
    return {
        "game": game.rules.id,
        "game_id": game.id,
        "status": game.status,
        "moves": game.moves,
        "revision": game.revision,
        "last_move": game.last_move and asdict(game.last_move),
        "finished": game.finished,
        "stopped": game.stopped,
        "dice_code": game.code,
        "daily": (day := game.challenge_day) and day.isoformat(),
        "players": [
            {
                "seat": player.seat,
                "name": player.name,
                "colour": player.colour,
                "score": player.score,
                "claimed": player.claimed,
                "won": player.seat in game.winners,
                "computer": player.computer,
                "hints": player.hints,
            }
            for player in game.players
        ],
    }


def _position(game: GameView) -> Json:
    return {
        "options": dict(game.options),
        "state": game.rules.describe(game.state),
        "news": [asdict(news) for news in game.news],
    }


def _option(option: Option) -> Json:
    return {**asdict(option), "bounds": option.bounds if type(option.default) is int else None}
