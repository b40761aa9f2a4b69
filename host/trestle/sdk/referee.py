"""What a table expects of a game's referee."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Generic

from msgspec import Struct

from trestle.refusals import IllegalMove
from trestle.sdk.rules import Json, Move, State
from trestle.sensing.sensors import AlarmStage, Sensors, Signal


class MeasuredSet(Struct, frozen=True):
    text: str
    pieces: dict[str, dict[str, float]]  # as a rig file lays them out


class Report(Struct, frozen=True):
    """What a referee shows of its mind. A subclass's fields are the API's `referee` object."""

    @property
    def alarm_stage(self) -> AlarmStage | None:
        """What the players are being asked about a fall, for the black box."""
        return None

    @property
    def all_clear(self) -> Json | None:
        """The command that answers "nothing fell" just now, for the button on a node."""
        return None

    @property
    def set_on_offer(self) -> MeasuredSet | None:
        """The pieces as play has measured them, which the owner may keep in the rig."""
        return None


@dataclass(frozen=True)
class Play:
    move: Move


@dataclass(frozen=True)
class Undo:
    """Strike the newest move that still stands."""


Call = Play | Undo


@dataclass
class RefereeContext:
    """What a referee works with. The table keeps `sensors` up to date."""

    sensors: Sensors = field(default_factory=Sensors)
    random: Random = field(default_factory=Random)
    computers: frozenset[int] = frozenset()  # the seats with no person in them
    secret: int = 0  # random for each game, the same after a restart, and shown to nobody


class Referee(Generic[State]):
    """Proposes moves for one game. It has no I/O and no clock, and only one thread calls it.

    The table carries out the calls in order, and reports each through `played` or `taken_back`,
    just as it does a player's. It drops a call that the rules refuse, and those after it.

    After a restart a new referee is given the game's whole log again, through `observe`,
    `command`, `played` and `taken_back`, and its calls are ignored. Ticks are not logged, so
    what a tick decides must follow again from the moves that it led to.
    """

    def __init__(self, state: State, context: RefereeContext) -> None:
        """`state` is the game's first. This class itself proposes nothing."""
        self.context = context

    def observe(self, state: State, signal: Signal, now_s: float) -> Sequence[Call]:
        return ()

    def tick(self, state: State, now_s: float) -> Sequence[Call]:
        """Called five to ten times a second. Keep it cheap."""
        return ()

    def command(self, state: State, command: Json, now_s: float) -> Sequence[Call]:
        """A player's (untrusted) tap for the referee. Raises IllegalMove before any change."""
        raise IllegalMove("malformed", "This game's referee takes no commands.")

    def played(self, state: State, move: Move, by_hand: bool, now_s: float) -> None:
        """`move` now stands, and led to `state`."""

    def taken_back(self, state: State, move: Move, by_hand: bool, now_s: float) -> None:
        """`move` was struck, which leaves `state`."""

    def report(self, state: State, now_s: float) -> Report:
        """Pages redraw when it differs from the last one, so it holds no running time."""
        return Report()
