"""One way to read the changes so far: what is on the plate, and the roads that it makes."""

import math
from collections.abc import Iterator
from typing import TypeVar

from msgspec import Struct

from trestle.sdk import Move

from ...rules import City, Road
from .estimates import PIECE_SPREAD, Length, Load, Masses
from .places import Places

Item = TypeVar("Item")

UNLOCATED_VAR = 35.0**2  # a place known no better than this is a guess
_RULER_LEFT = 2.0


class Drawing(Struct, frozen=True, eq=False):
    """A span as the rules see it. It is kept until something that it was made from changes."""

    before: City
    start_at: complex
    end_at: complex
    made_from: tuple[object, ...]
    moves: tuple[Move, ...]  # the road's own is the last
    road: Road | None  # None if the game is over before it
    after: City
    doubt: float


class Span(Struct, frozen=True, eq=False):
    """The pieces of one road. `start` and `end` are ids of places."""

    start: int
    end: int
    height: int
    entrance: bool = False
    cars: int = 0
    # Pieces that must be there, but that no change has been put down to.
    unfelt_discs: int = 0
    unfelt_stick: bool = False
    column_g: float = 0.0  # what its column weighed, if that is known
    hidden_car: float = math.inf  # the cost of one more car having come down with its stick
    vouched: bool = False  # the players entered, corrected or allowed it
    claimed: bool = False  # the players have said whose entrance it is
    earlier: tuple[Move, ...] = ()  # moves for objects that came or went just before it
    drawing: Drawing | None = None

    @property
    def is_ramp(self) -> bool:
        return self.entrance or not self.height


class Loose(Struct, frozen=True, eq=False):
    """A column with no stick yet or, with no `discs`, anything else that was put down."""

    place: int
    discs: int  # the likeliest count; a stick that lands on it may show another
    g: float
    var_g: float = 0.0
    spans: int = 0  # how many there were when it was last touched
    before_play: bool = False  # it came before the first road, so it may be a city object
    object_id: int | None = None  # on the map
    ignored: bool = False  # the players have been told of it
    entrance: bool = False  # a disc that went where an entrance was due
    ruler: bool = False  # a stick laid flat, to see where a column must stand
    on_area: bool = False  # it was put down on something lighter
    roomy: bool = False  # pieces of a road could hide in its weight
    doubt: float = 0.0

    @classmethod
    def column(cls, place: int, discs: int, masses: Masses, spans: int) -> "Loose":
        """One that was not weighed alone."""
        var_g = discs * (PIECE_SPREAD[0] * masses.disc_g) ** 2
        return cls(place, discs, discs * masses.disc_g, var_g, spans)


class Stray(Struct, frozen=True):
    """A change that makes no sense alone: half of a stick, a wreck, an old piece lifted."""

    load: Load
    spans: int  # how many there were when it came
    unpaid: float = 0.0  # its further cost, unless the very next change completes it
    repair: bool = False  # something is down or in a hand, and is expected back
    finger: bool = False  # on a column, where it may stay while other things happen


class Hypothesis(Struct, frozen=True, eq=False):
    """The roads of `base` are beyond doubt. The first spans are theirs, and the rest are open."""

    base: City
    masses: Masses
    length: Length  # as the roads of `base` show it
    places: Places
    city: City  # with the open spans and `later`
    spans: tuple[Span, ...] = ()
    loose: tuple[Loose, ...] = ()
    strays: tuple[Stray, ...] = ()
    closed: tuple[Move, ...] = ()  # those of our moves that led to `base`
    later: tuple[Move, ...] = ()  # for objects that came or went after the newest span
    evidence: float = 0.0  # the cost of the changes, and of the spans that are closed
    doubt: float = 0.0  # the cost of such a city, whatever the changes were
    trusts_rig: bool = False  # it takes the rig's masses and length to be about right
    length_given: bool = False  # by the players, so the rules keep it
    on_pads: bool = False
    plate_mm: tuple[float, float] = (math.inf, math.inf)  # if the rig is one plate

    @property
    def cost(self) -> float:
        return self.evidence + self.doubt

    @property
    def cost_at_rest(self) -> float:
        """If no hand is on the plate, about to complete a stray or to lift a ruler."""
        rulers = sum(thing.ruler and thing.spans == len(self.spans) for thing in self.loose)
        unpaid = sum(stray.unpaid for stray in self.strays if not stray.repair)
        return self.cost + unpaid + _RULER_LEFT * rulers

    @property
    def open_spans(self) -> tuple[Span, ...]:
        return self.spans[len(self.base.roads) :]

    @property
    def moves(self) -> tuple[Move, ...]:
        return (*self.moves_for(len(self.spans)), *self.later)

    def moves_for(self, roads: int) -> tuple[Move, ...]:
        """Those that build the first so many roads."""
        drawings = (span.drawing for span in self.spans[len(self.base.roads) : roads])
        return (*self.closed, *(move for each in drawings if each for move in each.moves))

    def roads(self) -> Iterator[tuple[Span, Road]]:
        return zip(self.spans, self.city.roads, strict=False)

    def place_ids(self) -> list[int]:
        feet = [span.start for span in self.spans if span.entrance]
        return [*feet, *(span.end for span in self.spans), *(thing.place for thing in self.loose)]

    def is_stale(self, thing: Loose | Stray) -> bool:
        """Whether play has gone on without it."""
        return len(self.spans) > max(thing.spans + 1, self.base.players)


def with_item(items: tuple[Item, ...], index: int, item: Item) -> tuple[Item, ...]:
    return (*items[:index], item, *items[index + 1 :])


def without(items: tuple[Item, ...], index: int) -> tuple[Item, ...]:
    return items[:index] + items[index + 1 :]
