"""Scores and collapses on MQTT, for lights and home automation."""

from collections import deque
from collections.abc import Callable
from typing import Any

import msgspec

from trestle.play.tabletop import TableView
from trestle.protocol.wire import VERSION
from trestle.sdk import News


class Announcer:
    """Watches the venue, and publishes on the next tick, so that the table's screens go first."""

    def __init__(self, publish: Callable[[str, bytes], None]) -> None:
        self._publish = publish
        self._waiting: deque[tuple[TableView, tuple[News, ...]]] = deque()
        self._last_scores: dict[str, dict[str, Any]] = {}

    def watch(self, view: TableView, news: tuple[News, ...]) -> None:
        self._waiting.append((view, news))

    def tick(self) -> None:
        while self._waiting:
            self._announce(*self._waiting.popleft())

    def _announce(self, view: TableView, news: tuple[News, ...]) -> None:
        if (game := view.game) is None:
            return
        about = {"v": VERSION, "table": view.id, "game": game.rules.id, "game_id": game.id}
        scores = about | {
            "finished": game.finished,
            "winners": game.winners,
            "players": [
                {"name": player.name, "colour": player.colour, "score": player.score}
                for player in game.players
            ],
        }
        if scores != self._last_scores.get(view.id):
            self._last_scores[view.id] = scores
            self._publish(f"tables/{view.id}/scores", msgspec.json.encode(scores))
        for each in news:
            if each.kind == "collapse":
                collapse = about | {"player": each.player, "text": each.text}
                self._publish(f"tables/{view.id}/collapse", msgspec.json.encode(collapse))
