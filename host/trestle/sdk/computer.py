"""What a game supplies so that computers can play it and coach its players."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal

from markupsafe import Markup

from trestle.sdk.rules import Move, Option, State

HINTS_OPTION = Option(
    "hints",
    "Allow hints",
    "A player may ask what the best computer would do. Their game then counts as assisted.",
    False,
)


class Computer(ABC, Generic[State]):
    """`turn` runs in another process, so this object and its positions must pickle."""

    levels: tuple[str, ...]  # weakest first

    @abstractmethod
    def position(self, state: State, seat: int) -> Any:
        """All that the seat may know, or None if it has nothing to do. Keep it cheap.

        A turn is thrown away unless the position is still equal to the one that it was made for.
        """

    @abstractmethod
    def turn(self, position: Any, seat: int, level: str, seed: int) -> Sequence[Move]:
        """The seat's next moves, which are played together."""

    def sit_down(self, state: State, seat: int) -> Sequence[Move]:
        """Moves that need no thought, and must be made before anyone else can move."""
        return ()


@dataclass(frozen=True)
class Hint:
    """The newest that a seat has asked for. The game may have moved on since."""

    position: Any
    revision: int  # the game's, when it was asked for
    status: Literal["thinking", "ready", "failed"] = "thinking"
    moves: tuple[Move, ...] = ()  # the strongest level's turn


@dataclass(frozen=True)
class PastTurn:
    label: str  # such as "Round 3"
    position: Any  # as `Computer.position` gives it
    moves: tuple[Move, ...]


@dataclass(frozen=True)
class Assessment:
    """Both figures are final scores that the seat could expect."""

    played_score: float
    best_score: float
    best: tuple[Move, ...]


class Coach(ABC, Generic[State]):
    """Reviews a game that has ended. `assess` runs in another process, as `Computer.turn` does."""

    @abstractmethod
    def turns(self, states: Sequence[State], seat: int) -> Sequence[PastTurn]:
        """The turns worth a look. `states` has the first, and the one after each move."""

    @abstractmethod
    def assess(self, turn: PastTurn, seat: int, seed: int) -> Assessment: ...

    @abstractmethod
    def picture(self, position: Any, seat: int, moves: Sequence[Move]) -> Markup:
        """What those moves do, as HTML that fits a phone."""
