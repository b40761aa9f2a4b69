"""What a player may ask of the referee."""

from typing import Annotated

import msgspec

from trestle.sdk.rules import IllegalMove, Json


class _Command(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    # Which roll of the game is meant, so that a tap that arrives late cannot reach the next one.
    number: int | None = None


class SetDie(_Command, frozen=True, tag="set"):
    slot: Annotated[int, msgspec.Meta(ge=0, le=4)]
    face: Annotated[int, msgspec.Meta(ge=1, le=6)]


class KeepDice(_Command, frozen=True, tag="keep"):
    """Count the dice that are still needed as they lie."""


class HostRoll(_Command, frozen=True, tag="roll"):
    """Draw a random face for each die that is still needed."""


Command = SetDie | KeepDice | HostRoll


def read_command(command: Json) -> Command:
    try:
        checked: Command = msgspec.convert(command, Command)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise IllegalMove("malformed", f"That is not a dice command: {error!s:.120}") from None
    return checked
