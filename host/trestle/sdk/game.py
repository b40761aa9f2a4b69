"""The games that a venue can referee."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from trestle.sdk.rules import Rules
from trestle.sdk.referee import RefereeFactory
from trestle.refusals import Refusal

Sense = Literal["dice", "weight"]


@dataclass(frozen=True)
class GameKind:
    rules: Rules[Any]
    referee: RefereeFactory[Any]
    senses: Sense  # its referee hears nothing else, and its players see no other hardware's faults


Catalogue = Mapping[str, GameKind]


def kind_of(catalogue: Catalogue, game_id: str) -> GameKind:
    if game_id not in catalogue:
        raise Refusal(
            "unknown-game",
            f"There is no game {game_id[:40]!r} here. Choose {' or '.join(catalogue)}.",
        )
    return catalogue[game_id]
