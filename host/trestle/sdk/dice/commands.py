"""What a player may ask of the referee."""

from collections.abc import Callable
from typing import Annotated

import msgspec

from trestle.sdk.rules import Json, decoder
from trestle.sensing.sensors import DICE_SLOTS


class _AboutRoll(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    # Which roll of the game is meant, so that a tap that arrives late cannot reach the next one.
    number: int | None = None


class SetDie(_AboutRoll, frozen=True, tag="set"):
    slot: Annotated[int, msgspec.Meta(ge=0, lt=DICE_SLOTS)]
    face: Annotated[int, msgspec.Meta(ge=1, le=6)]


class PickDie(_AboutRoll, frozen=True, tag="pick"):
    """Where only some dice are thrown: choose one for Trestle to roll, or put it back."""

    slot: Annotated[int, msgspec.Meta(ge=0, lt=DICE_SLOTS)]
    picked: bool = True


class KeepDice(_AboutRoll, frozen=True, tag="keep"):
    """Count the dice that are still needed as they lie."""


class HostRoll(_AboutRoll, frozen=True, tag="roll"):
    """Draw a random face for each die that is still needed."""


DiceCommand = SetDie | PickDie | KeepDice | HostRoll


read_command: Callable[[Json], DiceCommand] = decoder(DiceCommand, "a dice command")
