"""A game as a plug-in: what its entry point in the group `trestle.games` names."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from trestle.refusals import Refusal
from trestle.sdk.checks import LEVEL_PATTERN
from trestle.sdk.computer import Coach, Computer
from trestle.sdk.pages import Pages
from trestle.sdk.referee import Referee, RefereeContext
from trestle.sdk.rules import Json, Rules
from trestle.sdk.seats import MAX_PLAYERS
from trestle.sensing.sensors import Sense


@dataclass(frozen=True)
class Sticker:
    label: str
    svg: str  # a complete document


@dataclass(frozen=True)
class StickerSet:
    """The faces of one kind of die, from 1 to 6, for the pages on which dice are taught."""

    id: str
    label: str
    faces: tuple[Sticker, ...]
    slots: tuple[int, ...]  # in which such a die may sit
    note: str = ""  # beside the name of its slot


@dataclass(frozen=True)
class Photo:
    """As a seat sent it, so trust nothing in it."""

    data: bytes = field(repr=False)
    corners: tuple[tuple[float, float], ...] = ()  # none or four, as shares of its width and height


@dataclass(frozen=True)
class Game:
    rules: Rules
    pages: Pages
    referee: Callable[[Any, RefereeContext], Referee] = Referee
    senses: Sense | None = None  # all that its referee hears, and its players are warned of
    stickers: tuple[StickerSet, ...] = ()
    demo: str | None = None  # not public: "module:name" of its table in `trestle demo`
    read_photo: Callable[[Any, int, Photo], Json] | None = None  # given the state and the seat
    computer: Computer | None = None
    coach: Coach | None = None

    def __post_init__(self) -> None:
        rules = self.rules
        for name in (rules.id, self.pages.slug):
            if not re.fullmatch("[a-z][a-z0-9-]*", name):
                raise ValueError(f"an id or a slug has only a-z, 0-9 and -, unlike {name!r}")
        most = min(MAX_PLAYERS, len(rules.colours))
        if not 1 <= rules.min_players <= rules.max_players <= most:
            raise ValueError(f"{rules.title} has colours and shapes for 1 to {most} players")
        if self.computer and not (
            self.levels and all(re.fullmatch(LEVEL_PATTERN, level) for level in self.levels)
        ):
            raise ValueError("a computer needs levels, each of up to 20 of a-z, 0-9 and -")

    @property
    def levels(self) -> tuple[str, ...]:
        return self.computer.levels if self.computer else ()


Catalogue = Mapping[str, Game]


def find_game(catalogue: Catalogue, game_id: str) -> Game:
    if game_id not in catalogue:
        choices = f"Choose {' or '.join(catalogue)}." if catalogue else "None is installed."
        raise Refusal("unknown-game", f"There is no game {game_id[:40]!r} here. {choices}")
    return catalogue[game_id]
