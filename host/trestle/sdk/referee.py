"""What a table expects of a game's referee."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Literal, Protocol, TypeVar

from trestle.sdk.rules import Json, Move
from trestle.sensing.observation import Observation
from trestle.sensing.rig import Rig

State = TypeVar("State", contravariant=True)
DieState = Literal["moving", "rolled", "placed", "cocked", "lost"]


@dataclass(frozen=True)
class DieSignal:
    """One of the table's dice changed. "placed" is a position that no roll led to."""

    slot: int  # from 0
    state: DieState
    face: int | None  # 1-6, as numbered on the sticker sheet
    at_s: float  # when it happened, on the host's clock; after an outage, long ago


Signal = DieSignal | Observation


@dataclass(frozen=True)
class Play:
    move: Move


@dataclass(frozen=True)
class TakeBack:
    """Strike the newest move that still stands."""


Call = Play | TakeBack


@dataclass(frozen=True)
class DieStatus:
    slot: int
    present: bool  # a node has heard it lately
    battery_percent: int | None


@dataclass(frozen=True)
class Kit:
    """The hardware that a table has now, and how it is doing."""

    dice: tuple[DieStatus, ...] = ()
    rig: Rig | None = None
    weighing: bool = False  # the rig's samples are arriving and can be trusted


@dataclass
class Bench:
    """What a referee works with. The table keeps `kit` up to date."""

    kit: Kit = field(default_factory=Kit)
    random: Random = field(default_factory=Random)


class Referee(Protocol[State]):
    """Proposes moves for one game. It has no I/O and no clock, and only one thread calls it.

    The table carries out the calls in order, and reports each through `played` or `taken_back`,
    just as it does a player's. It drops a call that the rules refuse, and those after it.

    After a restart a new referee is given the game's whole log again, through `observe`,
    `command`, `played` and `taken_back`, and its calls are ignored. Ticks are not logged, so
    what a tick decides must follow again from the moves that it led to.
    """

    def observe(self, state: State, signal: Signal, now_s: float) -> Sequence[Call]: ...

    def tick(self, state: State, now_s: float) -> Sequence[Call]:
        """Called about ten times a second. Keep it cheap."""

    def command(self, state: State, command: Json, now_s: float) -> Sequence[Call]:
        """A player's (untrusted) tap for the referee. Raises IllegalMove before any change."""

    def played(self, state: State, move: Move, by_hand: bool, now_s: float) -> None:
        """`move` now stands, and led to `state`."""

    def taken_back(self, state: State, move: Move, by_hand: bool, now_s: float) -> None:
        """`move` was struck, which leaves `state`."""

    def report(self, state: State, now_s: float) -> Json:
        """What the pages show of the referee's mind. Asked after every input and tick.

        Pages redraw when it differs from the last one, so it holds no running time, and it is
        never changed once returned.
        """


# Takes the game's first state.
RefereeFactory = Callable[[State, Bench], Referee[State]]
