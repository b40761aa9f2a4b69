"""The plate as the demo sees it: touches go in, and taps and a picture come out."""

from collections.abc import Sequence

from trestle.sdk import GameView, IllegalMove, Json, Regions
from trestle.sdk.demo import Sandbox, Tap
from trestle.sim.plate import VirtualPlate

from ..referee.report import HighwayReport
from ..rules import RULES
from .drawing import PlatePicture
from .players import PlatePlayers
from .touches import KnockRoad, LayRoad, PlateTouch, StandColumn, read_touch

_MOST_WAITING = 3


class HighwaySandbox(Sandbox):
    def __init__(self, plate: VirtualPlate, game: GameView, seed: int) -> None:
        start = RULES.start(len(game.players), game.options)
        self.players = PlatePlayers(plate, game.state, start, seed)
        self._picture = PlatePicture(plate.rig)
        self._cleared = False

    @property
    def ready(self) -> bool:
        return self.players.have_a_city and not (self.visited and self.players.own_turn)

    def act(self, now_s: float, game: GameView, warned: bool) -> Sequence[Tap]:
        players = self.players
        players.visited = self.visited
        self.given_up = self._cleared or players.done
        if self._cleared:
            return ()
        tap = players.go_on(now_s, game.state, game.report or HighwayReport())
        return [tap] if tap else ()

    def touch(self, touch: Json) -> None:
        wanted: PlateTouch = read_touch(touch)
        self._must_make_sense(wanted)
        waiting = self.players.touches
        if isinstance(wanted, StandColumn) and waiting and isinstance(waiting[-1], StandColumn):
            waiting.pop()  # a change of mind
        if wanted in waiting:
            return
        if len(waiting) >= _MOST_WAITING:
            raise IllegalMove("hands-full", "One moment: there is only one pair of hands.")
        waiting.append(wanted)

    def regions(self, game: GameView) -> Regions:
        return self._picture.regions(self.players, game, self.visited)

    def clear_away(self, now_s: float) -> None:
        self._cleared = True
        self.players.pieces.clear_away()

    def _must_make_sense(self, touch: PlateTouch) -> None:
        players = self.players
        if isinstance(touch, KnockRoad):
            if touch.road >= len(players.truth.roads):
                raise IllegalMove("no-such-piece", "That road is not on the plate.")
        elif isinstance(touch, StandColumn | LayRoad):
            if players.pieces.fallen:
                raise IllegalMove("collapsed", "A road is down. Put it back first.")
            if touch.turn != players.turn:
                raise IllegalMove("changed", "That turn has been taken. Look, and try again.")
            if isinstance(touch, StandColumn) and touch.spot >= len(players.spots):
                raise IllegalMove("no-such-piece", "There is no such spot to build on.")
