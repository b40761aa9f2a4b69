"""A table of another process, as its virtual players need it.

People read the screen, which costs the host nothing more. So rather than poll the API, these work
out what it shows by following the log, and send only their taps.
"""

import json
import time
from types import SimpleNamespace

from tests.support.evening import GAMES
from trestle.play.live_game import LiveGame
from trestle.sdk import RefereeContext
from trestle.store.games import Entry, StoredGames

KINDS = {kind.rules.id: kind for kind in GAMES}


class RemoteTable:
    def __init__(self, host, connection, listed, sensors):
        self.id = listed["id"]
        self._host, self._connection = host, connection
        games = StoredGames(connection)
        stored = games.get(listed["game_id"])
        entries = games.entries(stored.id)
        self._game = LiveGame(KINDS[stored.game], stored, entries, RefereeContext(sensors))
        self._seq = len(entries)

    @property
    def view(self):
        rows = self._connection.execute(
            "SELECT at_s, kind, body FROM entries JOIN games ON number = game_number"
            " WHERE id = ? AND seq >= ? ORDER BY seq",
            (self._game.stored.id, self._seq),
        )
        for at_s, kind, body in rows.fetchall():
            self._seq += 1
            self._game.replay(Entry(at_s, kind, json.loads(body)))
        return SimpleNamespace(game=self._game.view(time.time()), notices=())

    @property
    def has_ended(self):
        return self._game.rules.finished(self._game.timeline.state)

    def play(self, caller, move, _tap):
        self._post("moves", move, caller)

    def command(self, caller, command, _tap):
        self._post("commands", command, caller)

    def undo(self, caller, _tap):
        self._post("undo", None, caller)

    def _post(self, action, body, caller):
        status, answer = self._host.call("POST", f"/tables/{self.id}/{action}", body, caller.token)
        assert status < 500, answer
