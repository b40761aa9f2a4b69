"""The state of a game."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from trestle.sdk import IllegalMove, Point

from .geometry import Bounds, box_round
from .missions import MissionClaim, completed
from .moves import Payment, Penalty, Retire, RoadPlan
from .pieces import CityObject, Piece, Road, Side, Sizes, Supply
from .settings import Settings


@dataclass(frozen=True)
class Laid:
    """A road as it was entered. Everything else about it follows from the roads before."""

    plan: RoadPlan
    car_types: tuple[int | None, ...] = ()
    overruled: frozenset[tuple[str, Piece | None]] = frozenset()  # the faults that were let stand


@dataclass(frozen=True)
class Collapse:
    stage: Literal["alarm", "rebuild"]
    at_mm: Point | None
    player: int
    pieces: tuple[Piece, ...]
    paid: tuple[Payment, ...] = ()


@dataclass(frozen=True)
class City:
    players: int
    settings: Settings
    sizes: Sizes
    supplies: tuple[Supply, ...]
    # A correction changes one of these, and the rest of the state is worked out again.
    history: tuple[Laid | Penalty | Retire, ...] = ()
    roads: tuple[Road, ...] = ()
    # (road, side, whose road passes it there)
    taken: frozenset[tuple[int, Side, int]] = frozenset()
    objects: tuple[CityObject, ...] = ()
    awards: tuple[MissionClaim, ...] = ()
    first: int = 0  # the seat that begins each round
    first_agreed: bool = False  # a "seating" move has named it
    turn: int | None = 0  # until the first road, only a suggestion
    out: tuple[int, ...] = ()  # in the order that they went
    just_out: tuple[int, ...] = ()  # since the newest road; a penalty may yet save them
    collapse: Collapse | None = None

    @property
    def setting_up(self) -> bool:
        return len(self.roads) < self.players

    @property
    def begun(self) -> bool:
        """Whether there is a road beyond the entrances."""
        return len(self.roads) > self.players

    @property
    def finished(self) -> bool:
        return self.turn is None and self.collapse is None

    @property
    def builders(self) -> tuple[int, ...]:
        """The seats that may build next: several, until the first road."""
        if self.turn is None:
            return ()
        if self.setting_up:
            return tuple(seat for seat in range(self.players) if not self.roads_built[seat])
        if self.begun or self.first_agreed:
            return (self.turn,)
        return tuple(seat for seat in range(self.players) if seat not in self.out)

    @cached_property
    def cars_placed(self) -> tuple[int, ...]:
        return tuple(self.settings.supply.cars - supply.cars for supply in self.supplies)

    @cached_property
    def claims(self) -> tuple[MissionClaim, ...]:
        if not self.settings.missions:
            return ()
        return (*completed(self.settings.missions, self.roads, self.objects), *self.awards)

    @cached_property
    def scores(self) -> tuple[int, ...]:
        if not self.settings.missions:
            return self.cars_placed
        return tuple(
            sum(claim.points for claim in self.claims if claim.player == seat)
            for seat in range(self.players)
        )

    @cached_property
    def _boxes(self) -> tuple[tuple[Bounds, Road], ...]:
        return tuple((box_round(road.from_mm, road.to_mm), road) for road in self.roads)

    def roads_near(self, road: Road, within_mm: float) -> list[Road]:
        """Every road that comes that close to it, and a few that do not."""
        west, south, east, north = box_round(road.from_mm, road.to_mm)
        west, south = west - within_mm, south - within_mm
        east, north = east + within_mm, north + within_mm
        return [
            other
            for (w, s, e, n), other in self._boxes
            if w <= east and e >= west and s <= north and n >= south
        ]

    @cached_property
    def roads_built(self) -> Counter[int]:
        """By each seat."""
        return Counter(road.player for road in self.roads)

    @cached_property
    def starts(self) -> list[int | None]:
        """The column that each road leaves."""
        return [road.start for road in self.roads]

    def road(self, road_id: int) -> Road:
        if road_id >= len(self.roads):
            raise IllegalMove("no-such-piece", "That road is not on the map.")
        return self.roads[road_id]

    def column(self, column_id: int) -> Road:
        """The road that arrives at that column."""
        if column_id >= len(self.roads) or self.roads[column_id].is_exit:
            raise IllegalMove("no-such-piece", "That column is not on the map.")
        return self.roads[column_id]

    def object(self, object_id: int) -> CityObject:
        for thing in self.objects:
            if thing.id == object_id:
                return thing
        raise IllegalMove("no-such-piece", "That city object is not on the map.")

    def seat(self, player: int) -> int:
        if player >= self.players:
            raise IllegalMove("no-such-player", f"This game has {self.players} players.")
        return player


def owner_of(city: City, piece: Piece) -> int | None:
    return None if piece.kind == "object" else city.roads[piece.id].player
