"""Immutable pictures of a game, safe to read from any thread."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Generic

from typing_extensions import TypeVar

from trestle.refusals import IllegalMove
from trestle.sdk.codes import challenge_day
from trestle.sdk.computer import Hint
from trestle.sdk.cues import Cue
from trestle.sdk.rules import News, Options, Rules, State

Shown = TypeVar("Shown", default=Any)
_SEAT = re.compile(r"\{(\d\d?)\}")


@dataclass(frozen=True)
class Player:
    seat: int
    name: str  # users' text
    colour: str
    score: int
    claimed: bool  # a phone holds this seat
    computer: str | None = None  # its level; None for a person
    hints: int = 0  # taken so far

    @property
    def open(self) -> bool:
        """A phone may take this seat."""
        return not (self.claimed or self.computer)


@dataclass(frozen=True)
class LastMove:
    """What Undo would take back."""

    id: int
    text: str  # with the names filled in
    owner: int | None


@dataclass(frozen=True)
class GameView(Generic[State, Shown]):
    """A game at one moment: live, or a move of a replay."""

    id: str
    rules: Rules[State]
    options: Options
    players: tuple[Player, ...]
    state: State
    moves: int  # how many stand
    started_s: float
    finished: bool  # played to its end, or stopped
    stopped: bool = False  # ended early by the players
    winners: tuple[int, ...] = ()
    news: tuple[News, ...] = ()  # the latest few, oldest first, with the names filled in
    report: Shown | None = None  # the referee's; None in a replay, or if the referee has failed
    revision: int = 0  # rises whenever a move is played or struck
    last_move: LastMove | None = None
    hints: Mapping[int, Hint] = field(default_factory=dict)  # by seat, and for its eyes only
    move_cues: tuple[tuple[int, Cue], ...] = ()  # of the latest moves, each with its revision

    @property
    def status(self) -> str:
        if self.stopped:
            return "Stopped early"
        return self.with_names(self.rules.status(self.state))

    @property
    def code(self) -> str | None:
        """Of its dice, once that gives nothing away."""
        return self.rules.codes.of(self.state) if self.rules.codes else None

    @property
    def challenge_day(self) -> date | None:
        return challenge_day(self.rules.codes, self.options, self.started_s)

    def with_names(self, text: str) -> str:
        return fill_names(text, [player.name for player in self.players])


class IllegalMoveOf(IllegalMove):
    """Its `wording` has "{0}", "{1}" and so on. At a table those are names, elsewhere colours."""

    def __init__(self, code: str, wording: str, colours: Sequence[str]) -> None:
        super().__init__(code, fill_names(wording, colours))
        self.wording = wording


def fill_names(text: str, names: Sequence[str]) -> str:
    """Put names in place of "{0}", "{1}" and so on. One pass, so no name is expanded."""
    return _SEAT.sub(lambda m: names[n] if (n := int(m[1])) < len(names) else m[0], text)
