"""What every game's rules offer to the rest of Trestle."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

Json = dict[str, Any]
# A move is a JSON object with a "type". It is stored for ever, so its shape never changes.
Move = Json
State = TypeVar("State")


class IllegalMove(Exception):
    """A refusal: a stable code for programs, and a sentence that a player can act on.

    A move of the wrong shape has the code "malformed".
    """

    def __init__(self, code: str, sentence: str) -> None:
        super().__init__(sentence)
        self.code = code
        self.sentence = sentence


@dataclass(frozen=True)
class Choice:
    value: str
    label: str


@dataclass(frozen=True)
class Option:
    """One line of a game's set-up form.

    The default's type decides the control: a switch, a number within `bounds`, or `choices`.
    """

    key: str
    label: str
    help: str
    default: bool | int | str
    choices: tuple[Choice, ...] = ()
    bounds: tuple[int, int] = (0, 99)
    group: str = ""  # options in a named group are folded away under that heading
    confirmed: bool = True  # False where no source confirms the rule


Options = Mapping[str, bool | int | str]


@dataclass(frozen=True)
class News:
    """What a move changed, for the screen and for other programs."""

    kind: str  # "collapse" is published on MQTT and can sound
    text: str  # "{0}" to "{5}" stand for the players' names
    player: int | None = None


class Rules(Protocol[State]):
    """States are immutable, and the same moves always give the same state."""

    id: str
    title: str
    min_players: int
    max_players: int
    colours: tuple[str, ...]  # a name for each seat's colour, and for a player with no name
    options: tuple[Option, ...]

    def start(self, player_count: int, options: Options) -> State:
        """`options` holds a checked value for every key. May raise IllegalMove."""

    def apply(self, state: State, move: Move) -> State:
        """Return the next state, or raise IllegalMove. `move` is untrusted."""

    def owner(self, move: Move) -> int | None:
        """The only seat that may make this (untrusted) move; None if any seat may."""

    def scores(self, state: State) -> tuple[int, ...]: ...

    def finished(self, state: State) -> bool: ...

    def winners(self, state: State) -> tuple[int, ...]:
        """The seats that won; empty until the game is finished."""

    def status(self, state: State) -> str:
        """A few words such as "Round 3 of 7". "{0}" to "{5}" stand for names."""

    def news(self, before: State, move: Move, after: State) -> News | None:
        """None for a move too small to announce."""

    def describe(self, state: State) -> Json:
        """The position, for the JSON API."""
