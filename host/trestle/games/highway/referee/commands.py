"""The taps that the referee understands, and the buttons that carry them."""

from collections.abc import Callable
from typing import Annotated

from msgspec import Meta

from trestle.sdk import IllegalMove, Json, decoder

from ..rules import Road
from ..rules.moves import Id, Place, Seat, Shape
from .report import Button

# Moves that a button may carry. The rules check them, and they are played as they are.
MOVES = ("correct", "object")

Key = Annotated[str, Meta(max_length=64)]


class Allow(Shape, frozen=True, tag="allow"):
    pass


class DismissPrompt(Shape, frozen=True, tag="dismiss"):
    what: Key


class Fell(Shape, frozen=True, tag="fell"):
    pass


class MarkFallen(Shape, frozen=True, tag="mark"):
    piece: Key
    fell: bool


class NameOffender(Shape, frozen=True, tag="blame"):
    player: Seat


class ConfirmPenalty(Shape, frozen=True, tag="penalty"):
    pass


class NoPenalty(Shape, frozen=True, tag="no_penalty"):
    pass


class FalseAlarm(Shape, frozen=True, tag="false_alarm"):
    pass


class Guide(Shape, frozen=True, tag="guide"):
    step: Id
    whole: bool


class ConfirmRebuilt(Shape, frozen=True, tag="rebuilt"):
    pass


class PlacePad(Shape, frozen=True, tag="place_pad"):
    pad: Key
    at_mm: Place


class AimRamp(Shape, frozen=True, tag="aim_ramp"):
    road: Id
    at_mm: Place


class PlaceColumn(Shape, frozen=True, tag="place_column"):
    road: Id
    at_mm: Place


class ClaimEntrance(Shape, frozen=True, tag="claim"):
    road: Id
    player: Seat


CollapseCommand = (
    MarkFallen | NameOffender | ConfirmPenalty | NoPenalty | FalseAlarm | Guide | ConfirmRebuilt
)
HighwayCommand = (
    CollapseCommand
    | Allow
    | DismissPrompt
    | Fell
    | PlacePad
    | PlaceColumn
    | AimRamp
    | ClaimEntrance
)


read_command: Callable[[Json], HighwayCommand] = decoder(
    HighwayCommand, "a command for the referee"
)


def button(label: str, kind: str, /, **fields: object) -> Button:
    return Button(label, {"type": kind, **fields})


def correction(label: str, road: Road, **changes: object) -> Button:
    return button(label, "correct", road=road.id, overrule=True, afresh=True, **changes)


def too_late() -> IllegalMove:
    return IllegalMove("too-late", "That has been settled already. Look at the screen again.")
