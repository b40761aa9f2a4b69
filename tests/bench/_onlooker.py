"""Somebody who watches the screen through a simulated game, and taps only when asked."""

from collections import Counter, deque
from contextlib import suppress

from tests.bench._following import EARLY_S, as_line, grade_roads, is_in_place, lines_of
from tests.games.highway.table import HighwayTable
from trestle.games.highway.sim.proofreading import Screen, answer
from trestle.sdk import IllegalMove

STEP_S = 0.1
GLANCE_S = 1.0
PATIENCE_S = 8.0  # with a screen that has not noticed that the city is rebuilt
LINGERS_S = 20.0


class Onlooker:
    """Nobody corrects a road unasked, and nobody pays a penalty."""

    def __init__(self, game):
        self.counts = Counter()
        self.delays_s = []  # from a stick coming to rest to its road standing on the screen
        self._game = game
        self._unseen = game.truth["roads"][game.city.players :]
        self._asked = set()
        self._shown = None
        self._rebuilding = False
        self._now_s = self._glanced_s = 0.0

    def watch(self, seen):
        """Sit through a game's observations."""
        game, coming = self._game, deque(seen)
        table = HighwayTable(game.city.players, game.rig)
        for step in range(round((seen[-1].decided_s + LINGERS_S) / STEP_S)):
            while coming and coming[0].decided_s <= step * STEP_S:
                table.observe(coming.popleft())
            table.tick(step * STEP_S)
            if command := self.look(table.now_s, table.city, table.typed_report):
                with suppress(IllegalMove):
                    table.command(command)
        graded = grade_roads(lines_of(table.city), game.truth["roads"])
        self.counts.update(watched_roads=graded["roads"], watched_right=graded["right"])
        return self

    def look(self, now_s, city, report):
        """Returns a command to send, if one is called for."""
        self._now_s = now_s
        if city is not self._shown:
            self._shown = city
            self._notice_roads(city)
            self._notice_rebuild(city)
        if now_s < self._glanced_s + GLANCE_S:
            return None
        self._glanced_s = now_s
        if self._rebuilding:
            if self._is_wrecked(PATIENCE_S):
                return None
            self._rebuilding = False
            return {"type": "rebuilt"}
        if (city.collapse or report.check) and self._is_wrecked():
            return {"type": "no_penalty" if city.collapse else "fell"}
        if question := report.question:
            self._count(question)
        tap = answer(Screen(city, report), self._game.city, {})
        return tap and tap.body

    def _notice_roads(self, city):
        shown = [as_line(road) for road in city.roads]
        for real in [road for road in self._unseen if road["start_s"] < self._now_s]:
            if any(is_in_place(road, real) for road in shown):
                self._unseen.remove(real)
                self.delays_s.append(max(self._now_s - real["laid_s"], 0.0))

    def _notice_rebuild(self, city):
        rebuilding = bool(city.collapse and city.collapse.stage == "rebuild")
        if rebuilding and not self._rebuilding:
            self.counts["rebuilds"] += 1
        elif self._rebuilding and not rebuilding:
            self.counts["ended_early" if self._is_wrecked() else "ended_unasked"] += 1
        self._rebuilding = rebuilding

    def _is_wrecked(self, or_lately_s=0.0):
        return any(
            fall["fall_at_s"] - EARLY_S < self._now_s < fall["rebuilt_s"] + or_lately_s
            for fall in self._game.truth["falls"]
        )

    def _count(self, question):
        """A question is the same one while it has the same words and is about the same road."""
        commands = [button.command for button in question.answers]
        key = question.text, commands[0].get("road") if commands else None
        if key not in self._asked:
            self._asked.add(key)
            is_claim = any(command["type"] == "claim" for command in commands)
            self.counts["claims" if is_claim else "questions"] += 1
