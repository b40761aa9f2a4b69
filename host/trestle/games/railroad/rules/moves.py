"""The shapes of moves. They are stored for ever, so a field may be added but never changed."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from trestle.sdk import Move, decoder

from .chance import SEEDS
from .dice import ARCADE_SLOT, FACE_COUNT
from .goals import GOALS
from .grid import CELLS, EXITS
from .notation import MAX_BOARD_CHARS
from .pad import MOST_GOAL_POINTS

if TYPE_CHECKING:
    CellName = str
    Card = str
else:
    CellName, Card = Literal[CELLS], Literal[tuple(GOALS)]

FaceNumber = Annotated[int, Meta(ge=1, le=FACE_COUNT)]
Seat = Annotated[int, Meta(ge=0, le=99)]
ShortName = Annotated[str, Meta(max_length=40)]
Exits = Annotated[int, Meta(ge=0, le=len(EXITS))]


class _InRound(Struct, tag_field="type", forbid_unknown_fields=True, kw_only=True):
    # The round that the sender saw, so that a late tap cannot land in the next one.
    round: Annotated[int, Meta(ge=0, le=99)] | None = None


class Roll(_InRound, tag="roll"):
    faces: Annotated[tuple[FaceNumber, ...], Meta(max_length=ARCADE_SLOT + 1)]
    seed: Annotated[int, Meta(ge=0, lt=2**53)] = 0
    secret: Annotated[int, Meta(ge=0, lt=SEEDS)] | None = None
    foreseen: Annotated[frozenset[Seat], Meta(max_length=100)] = frozenset()


class CorrectDie(_InRound, tag="correct"):
    slot: Annotated[int, Meta(ge=0, le=ARCADE_SLOT)]
    face: FaceNumber


class AboutSeat(_InRound):
    seat: Seat


class Skip(AboutSeat, tag="skip"):
    pass


class Return(AboutSeat, tag="return"):
    pass


class BySeat(AboutSeat):
    """Only the seat itself may make these."""


class Draw(BySeat, tag="draw"):
    use: ShortName
    cells: Annotated[tuple[CellName, ...], Meta(min_length=1, max_length=4)]
    tile: Annotated[str, Meta(min_length=4, max_length=4)] | None = None
    instead: bool = False


class TakeBack(BySeat, tag="take-back"):
    pass


class Done(BySeat, tag="done"):
    pass


class Resume(BySeat, tag="resume"):
    pass


class SwitchBoard(BySeat, tag="board"):
    real: bool


class ClaimGoal(BySeat, tag="claim"):
    card: Card
    reached: bool = True


class HandInPad(BySeat, tag="pad"):
    networks: Annotated[tuple[Exits, ...], Meta(max_length=len(EXITS))] = ()
    counts: Annotated[dict[ShortName, int], Meta(max_length=20)] = msgspec.field(
        default_factory=dict
    )


class HandInCopy(BySeat, tag="copy"):
    board: Annotated[str, Meta(max_length=MAX_BOARD_CHARS)] | None = None
    goals: Annotated[int, Meta(ge=0, le=MOST_GOAL_POINTS)] | None = None


class Snapshot(BySeat, tag="snapshot"):
    after: Annotated[int, Meta(ge=0, le=99)]
    board: Annotated[str, Meta(max_length=MAX_BOARD_CHARS)]


SeatMove = (
    Draw | TakeBack | Done | Resume | SwitchBoard | ClaimGoal | HandInPad | HandInCopy | Snapshot
)
RailroadMove = Roll | CorrectDie | Skip | Return | SeatMove


parse: Callable[[Move], RailroadMove] = decoder(RailroadMove, "a Railroad Ink move")
