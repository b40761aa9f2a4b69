"""One way to read the steps so far: the roads that they made, and the turn in progress."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from trestle.games.highway import RULES, City, Road
from trestle.games.rules import Move
from trestle.referee.highway.estimates import Load, Masses, Spot, place

# How well a finger places a road on the map.
TAPPED_VAR = 12.0**2

# For each road, the variance of its two ends.
Accuracy = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Stick:
    g: float
    start: int | None  # the column that it leaves; None for an entrance
    middle: Spot | None = None  # a ramp's, if the rig could tell which way it points
    excess_g: float = 0.0  # how much heavier than expected the step that brought it was
    start_at: complex | None = None  # where its own weight puts the column that it leaves


@dataclass(frozen=True)
class Turn:
    """The pieces that one player has put down, and the road that they make."""

    city: City  # before this turn, unless it is `settled`
    accuracy: Accuracy = ()
    discs: int = 0
    column_g: float = 0.0
    column: Spot = Spot()  # noqa: RUF009 (frozen)
    stick: Stick | None = None
    cars: int = 0
    # Once the players have had a say, the road is theirs: its pieces are only ticked off.
    settled: bool = False

    # What `survey` makes of the above. A road outlasts the lifting of its stick.
    move: Move | None = None
    road: Road | None = None
    road_accuracy: tuple[float, float] = (TAPPED_VAR, TAPPED_VAR)
    doubt: float = 0.0  # the cost of such a turn, whatever the steps were
    surveyed: bool = True  # False: the pieces have changed since

    @classmethod
    def of_road(cls, city: City, road_id: int, accuracy: Accuracy) -> Self:
        """For a road that stands, but none of whose pieces have been felt."""
        road = city.roads[road_id]
        column = Spot(place(road.to_mm), TAPPED_VAR)
        return cls(city, accuracy, column=column, settled=True, road=road)

    @property
    def begun(self) -> bool:
        return bool(self.discs or self.road)

    @cached_property
    def after(self) -> City:
        return RULES.apply(self.city, self.move) if self.move else self.city

    def accuracy_of(self, road_id: int) -> tuple[float, float]:
        known = road_id < len(self.accuracy)
        return self.accuracy[road_id] if known else (TAPPED_VAR, TAPPED_VAR)

    def accuracy_after(self) -> Accuracy:
        before = tuple(self.accuracy_of(road.id) for road in self.city.roads)
        return (*before, self.road_accuracy) if self.move else before


@dataclass(frozen=True)
class Reading:
    turn: Turn
    masses: Masses
    evidence: float = 0.0  # the cost of the steps, and of the turns that are over
    moves: tuple[Move, ...] = ()  # of those turns, since the players last had a say
    last: Turn | None = None  # the one before `turn`
    strays: tuple[Load, ...] = ()  # weight that came or went and is no part of any road
    objects: tuple[Load, ...] = ()
    unseen: tuple[int, ...] = ()  # roads entered by hand whose pieces the rig may yet feel

    @property
    def cost(self) -> float:
        return self.evidence + self.turn.doubt

    @property
    def all_moves(self) -> tuple[Move, ...]:
        return (*self.moves, self.turn.move) if self.turn.move else self.moves


def gist(move: Move) -> tuple[object, ...]:
    """What a move says apart from its measurements."""
    return tuple(move.get(key) for key in ("type", "player", "start", "height", "junction"))
