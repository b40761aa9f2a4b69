"""A game refereed from observations alone, with no table around it and nobody to ask."""

from collections.abc import Iterable, Sequence

from ..rules import RULES, City
from trestle.sdk.rules import Json, Move
from .referee import HighwayReferee
from trestle.sdk.referee import Bench, Call, Kit, Play
from trestle.sensing.observation import Observation
from trestle.sensing.rig import Rig

_LONG_AFTER_S = 60.0


class Unattended:
    """Carries out a referee's calls as a live table does, but keeps no log."""

    def __init__(self, city: City, rig: Rig | None) -> None:
        self.bench = Bench(Kit(rig=rig, weighing=rig is not None))
        self.referee = HighwayReferee(city, self.bench)
        self.now_s = 0.0
        self.moves: list[Move] = []
        self._cities = [city]

    @property
    def city(self) -> City:
        return self._cities[-1]

    @property
    def report(self) -> Json:
        return self.referee.report(self.city, self.now_s)

    def observe(self, seen: Observation) -> None:
        self.tick(seen.decided_s)
        self._carry_out(self.referee.observe(self.city, seen, self.now_s))

    def tick(self, now_s: float) -> None:
        self.now_s = max(self.now_s, now_s)
        self._carry_out(self.referee.tick(self.city, self.now_s))

    def command(self, command: Json) -> None:
        self._carry_out(self.referee.command(self.city, command, self.now_s))

    def play(self, move: Move, by_hand: bool = True) -> None:
        self._cities.append(RULES.apply(self.city, move))
        self.moves.append(move)
        self.referee.played(self.city, move, by_hand, self.now_s)

    def undo(self, by_hand: bool = True) -> None:
        self._cities.pop()
        self.referee.taken_back(self.city, self.moves.pop(), by_hand, self.now_s)

    def _carry_out(self, calls: Sequence[Call]) -> None:
        for call in calls:
            if isinstance(call, Play):
                self.play(call.move, by_hand=False)
            else:
                self.undo(by_hand=False)


def follow_game(city: City, rig: Rig, observations: Iterable[Observation]) -> City:
    """The city that a recording builds.

    A recording has no taps, so each alarm is dropped, and a road that breaks a rule stands.
    """
    table = Unattended(city, rig)
    for seen in observations:
        table.observe(seen)
    while table.city.collapse:
        table.undo(by_hand=False)
    table.tick(table.now_s + _LONG_AFTER_S)
    if table.report["broken_rule"]:
        table.command({"type": "allow"})
    return table.city
