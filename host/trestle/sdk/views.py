"""Immutable pictures of a table, safe to read from any thread."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from trestle.sdk.rules import Json, Options, Rules
from trestle.sdk.rules import News as News  # the links announce it, and know no game

_SEAT = re.compile(r"\{(\d)\}")


@dataclass(frozen=True)
class Player:
    seat: int
    name: str  # users' text
    colour: str
    score: int
    claimed: bool  # a phone holds this seat


@dataclass(frozen=True)
class GameView:
    """A game at one moment: live, or a step of a replay."""

    id: str
    rules: Rules[Any]
    options: Options
    players: tuple[Player, ...]
    state: Any
    moves: int  # how many stand
    started_s: float
    finished: bool  # played to its end, or stopped
    stopped: bool = False  # ended early by the players
    winners: tuple[int, ...] = ()
    news: tuple[News, ...] = ()  # the latest few, oldest first, with the names filled in
    referee: Json = field(default_factory=dict)  # the referee's report; empty in a replay

    @property
    def status(self) -> str:
        if self.stopped:
            return "Stopped early"
        return self.with_names(self.rules.status(self.state))

    def with_names(self, text: str) -> str:
        return fill_names(text, [player.name for player in self.players])


@dataclass(frozen=True)
class Notice:
    """Something about the hardware that players should know."""

    code: str
    text: str
    once: bool = False  # shown for a short while, the first time that it comes up in a game


@dataclass(frozen=True)
class TableView:
    id: str
    name: str  # users' text
    version: int  # rises with every change
    game: GameView | None
    notices: tuple[Notice, ...] = ()
    dice: int = 0  # how many electronic dice the table has
    has_rig: bool = False
    measured_set: Json | None = None  # the game's pieces, if the owner might keep them in the rig


def fill_names(text: str, names: Sequence[str]) -> str:
    """Put names in place of "{0}" to "{5}", in one pass, so that a name is never expanded."""
    return _SEAT.sub(lambda match: names[int(match[1])], text)
