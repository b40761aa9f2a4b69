"""A game refereed from observations alone, with no table around it and nobody to ask."""

from collections.abc import Iterable

from trestle.sdk import MemoryTable, Observation, Sensors
from trestle.sensing.rig import Rig

from .game import GAME
from .rules import City

_LONG_AFTER_S = 60.0


def follow_game(players: int, rig: Rig, observations: Iterable[Observation]) -> City:
    """The city that a recording builds.

    A recording has no taps, so each alarm is dropped, and a road that breaks a rule stands.
    """
    table = MemoryTable(GAME, players, sensors=Sensors(rig=rig, weighing=True))
    for seen in observations:
        table.observe(seen)
    while table.state.collapse:
        table.undo(by_hand=False)
    table.tick(table.now_s + _LONG_AFTER_S)
    if table.report.broken_rule:
        table.command({"type": "allow"})
    city: City = table.state
    return city
