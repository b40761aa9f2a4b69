"""Each table's state on MQTT, and what has just happened there."""

from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass

import msgspec

from trestle.hosting.automation import messages
from trestle.hosting.automation.repeater import Repeater
from trestle.links.mqtt import PREFIX
from trestle.links.publisher import Publisher
from trestle.play.table_view import TableView
from trestle.play.venue import Venue
from trestle.sdk import GameView, Json, News


def table_topic(table_id: str, kind: str) -> str:
    return f"{PREFIX}/tables/{table_id}/{kind}"


@dataclass
class _Announced:
    scores: Json | None = None
    turn: Hashable = None
    collapsed: TableView | None = None  # the newest view of a collapse that has not ended


class Announcer:
    """Watches the venue, and publishes on the next tick, so that the table's screens go first."""

    def __init__(self, venue: Venue, publisher: Publisher, clock: Callable[[], float]) -> None:
        self.states: dict[str, Json] = {}  # by table; none while its game is still being opened
        self._venue = venue
        self._publisher = publisher
        self._repeater = Repeater(publisher, clock)
        self._announced: dict[str, _Announced] = {}
        self._waiting: deque[tuple[TableView, tuple[News, ...]]] = deque()
        self._opening = {table.id: table for table in venue.tables()}
        venue.watch(lambda view, news: self._waiting.append((view, news)))

    def tick(self) -> None:
        if self._opening:
            self._admit_opened()
        if self._waiting:
            while self._waiting:
                self._announce(*self._waiting.popleft())
            self._forget_removed()
        self._repeater.tick()

    def _admit_opened(self) -> None:
        with self._venue.transactions.lock:
            for table in list(self._opening.values()):
                if table.wait_until_open(0):
                    del self._opening[table.id]
                    self._waiting.append((table.view, ()))

    def _announce(self, view: TableView, news: tuple[News, ...]) -> None:
        if view.game is None and view.id in self._opening:
            return  # its game may still be being replayed
        said = self._announced.setdefault(view.id, _Announced())
        if view.game and (scores := messages.scores(view)) != said.scores:
            said.scores = scores
            self._publish(view, "scores", scores)
        self._announce_collapse(view, news, said)
        if (turn := _turn_of(view.game)) != said.turn:
            said.turn = turn
            self._publish(view, "turn", messages.turn(view))
        self.states[view.id] = state = messages.state(view)
        self._repeater.set(table_topic(view.id, "state"), state)

    def _announce_collapse(self, view: TableView, news: tuple[News, ...], said: _Announced) -> None:
        game, down = view.game, messages.collapse_stage(view.game) is not None
        for each in news:
            if game and each.kind == "collapse":
                self._publish(view, "collapse", messages.collapse(view, each))
                said.collapsed = said.collapsed or view
        if said.collapsed and not down:
            self._publish(view, "collapse-end", messages.collapse_end(said.collapsed, game))
        said.collapsed = view if down else None

    def _forget_removed(self) -> None:
        for table_id in self._announced.keys() - {table.id for table in self._venue.tables()}:
            del self._announced[table_id]
            self.states.pop(table_id, None)
            self._repeater.drop(table_topic(table_id, "state"))

    def _publish(self, view: TableView, kind: str, message: Json) -> None:
        self._publisher.publish(table_topic(view.id, kind), msgspec.json.encode(message))


def _turn_of(game: GameView | None) -> Hashable:
    """What differs from one turn to the next."""
    if game is None:
        return None
    seat = messages.whose_turn(game)
    # Where the seat does not tell turns apart, the round does. This status has no names in it.
    by_status = (seat is None or len(game.players) == 1) and not messages.collapse_stage(game)
    return game.id, seat, game.finished, by_status and game.rules.status(game.state)
