"""What a visitor can do at the plate."""

from typing import Annotated

from msgspec import Meta, Struct

from trestle.sdk import decoder

Number = Annotated[int, Meta(ge=0)]


class PlateTouch(Struct, frozen=True, tag_field="type", forbid_unknown_fields=True):
    pass


class KnockRoad(PlateTouch, frozen=True, tag="knock"):
    road: Number


class StandColumn(PlateTouch, frozen=True, tag="column"):
    """Or move the one that waits for its road. An exit has no column, and is laid at once."""

    turn: Number  # which the visitor was looking at
    spot: Number


class LayRoad(PlateTouch, frozen=True, tag="lay"):
    turn: Number


class PutBack(PlateTouch, frozen=True, tag="rebuild"):
    penalty: bool


class LeanOnPlate(PlateTouch, frozen=True, tag="lean"):
    pass


class BumpTable(PlateTouch, frozen=True, tag="bump"):
    pass


read_touch = decoder(
    KnockRoad | StandColumn | LayRoad | PutBack | LeanOnPlate | BumpTable,
    "something to do at the plate",
)
