"""A game's table in `trestle demo`. Not public."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

from trestle.sdk.pages import Regions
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


class Sandbox(Party, ABC):
    """The pieces of one game, and a party that stands back while a visitor handles them.

    One thread calls it at a time. Only `act` and `clear_away` may move the virtual hardware.
    """

    visited = False
    given_up = False  # the game on the screen will never come to its end

    @property
    def ready(self) -> bool:
        """Whether a visitor could begin now. Until then the demo's clock hurries."""
        return True

    @abstractmethod
    def touch(self, touch: Json) -> None:
        """Take on what a visitor wants done, or raise a Refusal. Trust nothing in it."""

    @abstractmethod
    def regions(self, game: GameView) -> Regions:
        """`hint`, `pieces` and `controls`. A control has its touch in `data-touch`."""

    def clear_away(self, now_s: float) -> None:
        """Take everything off the table, within a second."""


@dataclass(frozen=True)
class Demo:
    players: int
    variants: tuple[Options, ...]  # played one after another, for ever
    gather: Callable[[Any, GameView, int], Sandbox]  # from the virtual dice or plate, and a seed
    invitation: str  # on the button that leads to its sandbox
    static: Path  # holds sandbox.css, and any sandbox.js
