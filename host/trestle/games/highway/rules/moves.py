"""The shape of every move. The bounds also keep out NaN and infinity."""

from collections.abc import Callable
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from trestle.sdk import Move, decoder

from .pieces import CAR_TYPES, COLOURS, TALLEST, ObjectKind, Piece

MOST_ROADS = 80
MOST_OBJECTS = 24
REACH_MM = 2000

Mm = Annotated[float, Meta(ge=-REACH_MM, le=REACH_MM)]
Place = tuple[Mm, Mm]
Size = Annotated[float, Meta(ge=0.1, le=2 * REACH_MM)]
Slack = Annotated[float, Meta(ge=0, le=100)]
Seat = Annotated[int, Meta(ge=0, lt=len(COLOURS))]
Id = Annotated[int, Meta(ge=0, le=9999)]
Height = Annotated[int, Meta(ge=0, le=TALLEST)]
CarCount = Annotated[int, Meta(ge=0, le=CAR_TYPES)]
Discs = Annotated[int, Meta(ge=0, le=99)]


class Shape(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Pass(Shape, frozen=True):
    road: Id
    side: Literal["over", "under", "clear"]


class Fallen(Shape, frozen=True):
    kind: Literal["road", "column", "car", "object"]
    id: Id

    @property
    def piece(self) -> Piece:
        return Piece(self.kind, self.id)


class Payment(Shape, frozen=True):
    to: Seat
    grey: Discs = 0
    yellow: Discs = 0


Passes = Annotated[tuple[Pass, ...], Meta(max_length=MOST_ROADS)]
Wreck = Annotated[tuple[Fallen, ...], Meta(max_length=4 * MOST_ROADS)]


class SetSizes(Shape, frozen=True, tag="sizes"):
    stick_mm: Size | None = None
    stick_width_mm: Size | None = None
    stick_height_mm: Size | None = None
    disc_mm: Size | None = None
    disc_height_mm: Size | None = None
    table_mm: tuple[Size, Size] | None = None


class Entrance(Shape, frozen=True, tag="entrance"):
    player: Seat
    from_mm: Place
    to_mm: Place
    slack_mm: Slack = 0
    overrule: bool = False


class Extension(Shape, frozen=True, tag="road"):
    start: Id
    to_mm: Place
    height: Height
    junction: bool = False
    from_junction: bool = False
    cars: CarCount | None = None
    passes: Passes = ()
    begins: bool = False
    slack_mm: Slack = 0
    overrule: bool = False


class CorrectRoad(Shape, frozen=True, tag="correct"):
    road: Id
    from_mm: Place | UnsetType = UNSET
    start: Id | UnsetType = UNSET
    to_mm: Place | UnsetType = UNSET
    height: Height | UnsetType = UNSET
    junction: bool | UnsetType = UNSET
    cars: CarCount | UnsetType | None = UNSET
    passes: Passes | UnsetType = UNSET
    slack_mm: Slack | UnsetType = UNSET
    overrule: bool = False
    afresh: bool = False  # forget what players said about the road as it was


class TalliedRoad(Shape, frozen=True, tag="tally"):
    """A road in a game with no map."""

    start: Id
    height: Height
    cars: CarCount
    junction: bool = False
    overrule: bool = False


class Seating(Shape, frozen=True, tag="seating"):
    owners: Annotated[tuple[Seat, ...], Meta(max_length=len(COLOURS))]
    first: Seat | None = None


class Remove(Shape, frozen=True, tag="remove"):
    road: Id


class PutObject(Shape, frozen=True, tag="object"):
    kind: ObjectKind
    at_mm: Place
    size_mm: Size | None = None
    angle_deg: Annotated[float, Meta(ge=-360, le=360)] = 0
    id: Id | None = None


class RemoveObject(Shape, frozen=True, tag="remove-object"):
    id: Id


class CarType(Shape, frozen=True, tag="car-type"):
    road: Id
    car: CarCount
    car_type: Annotated[int, Meta(ge=1, le=CAR_TYPES)] | None
    overrule: bool = False


class Award(Shape, frozen=True, tag="award"):
    player: Seat
    points: Annotated[int, Meta(ge=-99, le=99)]
    label: Annotated[str, Meta(max_length=60, pattern=r"\A[^\x00-\x1f\ud800-\udfff]*\Z")] = ""


class Retire(Shape, frozen=True, tag="retire"):
    player: Seat


class Fall(Shape, frozen=True, tag="collapse"):
    at_mm: Place | None = None
    player: Seat | None = None
    pieces: Wreck = ()


class Blame(Shape, frozen=True, tag="blame"):
    player: Seat | None = None
    pieces: Wreck | None = None


class Dismiss(Shape, frozen=True, tag="dismiss"):
    pass


class Penalty(Shape, frozen=True, tag="penalty"):
    player: Seat
    payments: Annotated[tuple[Payment, ...], Meta(max_length=len(COLOURS))]


class Rebuilt(Shape, frozen=True, tag="rebuilt"):
    pass


RoadPlan = Entrance | Extension
HighwayMove = (
    SetSizes
    | Entrance
    | Extension
    | TalliedRoad
    | CorrectRoad
    | Seating
    | Remove
    | PutObject
    | RemoveObject
    | CarType
    | Award
    | Retire
    | Fall
    | Blame
    | Dismiss
    | Penalty
    | Rebuilt
)


read_move: Callable[[Move], HighwayMove] = decoder(HighwayMove, "a Tokyo Highway move")
