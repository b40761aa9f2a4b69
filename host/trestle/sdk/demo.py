"""A game's table in `trestle demo`. Not public."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from trestle.sdk.rules import Json, Options
from trestle.sdk.views import GameView


@dataclass(frozen=True)
class Tap:
    kind: Literal["play", "command", "undo"]
    body: Json


class Party(Protocol):
    """Virtual people: they watch the screen, touch the pieces and tap their phones."""

    def act(self, now_s: float, game: GameView, warned: bool) -> Sequence[Tap]:
        """`warned`: the screen has a notice about the sensors."""


@dataclass(frozen=True)
class Demo:
    players: int
    options: Options
    gather: Callable[[Any, GameView, int], Party]  # from the virtual dice or plate, and a seed
