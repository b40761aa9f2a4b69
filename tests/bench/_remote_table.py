"""A table of another process, as virtual players need it: seen through its log and its API."""

import json
from types import SimpleNamespace

from trestle.cli.games import GAMES
from trestle.store.games import Games
from trestle.tables.timeline import Timeline

RULES = {kind.rules.id: kind.rules for kind in GAMES}


class RemoteTable:
    def __init__(self, host, connection, listed):
        self.id = listed["id"]
        self._host, self._connection = host, connection
        self._stored = Games(connection).get(listed["game_id"])
        self._timeline = Timeline(RULES[self._stored.game], self._stored)
        self._seq, self._version = -1, None
        self.refresh(listed)

    def refresh(self, listed):
        if listed["version"] == self._version:
            return
        table = self._host.ask("GET", f"/tables/{self.id}")
        rows = self._connection.execute(
            "SELECT seq, at_s, kind, body FROM entries JOIN games ON number = game_number"
            " WHERE id = ? AND seq > ? AND kind IN ('move', 'strike') ORDER BY seq",
            (self._stored.id, self._seq),
        )
        for seq, at_s, kind, body in rows.fetchall():
            self._seq = seq
            if kind == "move":
                self._timeline.play(json.loads(body)["move"], True, at_s)
            else:
                self._timeline.steps.pop()
        self._version = table["version"]
        game = self._timeline.view(self._stored, len(self._timeline.steps), table["referee"])
        self.view = SimpleNamespace(game=game, notices=table["notices"])

    def play(self, caller, move, _tap):
        self._post("moves", move, caller)

    def command(self, caller, command, _tap):
        self._post("commands", command, caller)

    def undo(self, caller, _tap):
        self._post("undo", None, caller)

    def _post(self, action, body, caller):
        status, answer = self._host.call("POST", f"/tables/{self.id}/{action}", body, caller.token)
        assert status < 500, answer
        if status == 200:
            self.refresh(answer)
