"""What every game's rules offer to the rest of Trestle."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Literal

import msgspec
from typing_extensions import TypeVar

from trestle.refusals import IllegalMove
from trestle.sdk.cues import Cue
from trestle.sdk.seats import COLOURS

if TYPE_CHECKING:
    from trestle.sdk.codes import Codes

Json = dict[str, Any]
# A move is a JSON object with a "type". It is stored for ever, so its shape never changes.
Move = Json
State = TypeVar("State", default=Any)


@dataclass(frozen=True)
class Choice:
    value: str
    label: str


@dataclass(frozen=True)
class Option:
    """One line of a game's set-up form.

    The default's type decides the control: a switch, a number within `bounds`, or a word,
    which is one of `choices` if there are any.
    """

    key: str
    label: str
    help: str
    default: bool | int | str
    choices: tuple[Choice, ...] = ()
    bounds: tuple[int, int] = (0, 99)
    group: str = ""  # options in a named group are folded away under that heading
    confirmed: bool = True  # False where no source confirms the rule
    suggested: bool = False  # the form turns this switch on, though the API's default is off


Options = Mapping[str, bool | int | str]


@dataclass(frozen=True)
class News:
    """What a move changed, for the screen and for other programs."""

    kind: str  # "collapse" is published on MQTT, and the caller cuts in with it
    text: str  # "{0}", "{1}" and so on stand for the players' names
    player: int | None = None


class Rules(ABC, Generic[State]):
    """States are immutable, and the same moves always give the same state."""

    id: str
    title: str
    min_players: int
    max_players: int
    colours: tuple[str, ...] = COLOURS  # each seat's, which also names a player with no name
    options: tuple[Option, ...] = ()
    codes: "Codes[State] | None" = None

    @abstractmethod
    def start(self, player_count: int, options: Options) -> State:
        """The count and every option have been checked. May raise IllegalMove."""

    @abstractmethod
    def apply(self, state: State, move: Move) -> State:
        """Return the next state, or raise IllegalMove. `move` is untrusted."""

    @abstractmethod
    def scores(self, state: State) -> tuple[int, ...]: ...

    @abstractmethod
    def finished(self, state: State) -> bool: ...

    @abstractmethod
    def status(self, state: State) -> str:
        """A few words such as "Round 3 of 7". "{0}", "{1}" and so on stand for names."""

    def owner(self, move: Move) -> int | None:
        """The only seat that may make or undo this (untrusted) move; None if any seat may."""
        return seat if type(seat := move.get("seat")) is int else None

    def winners(self, state: State) -> tuple[int, ...]:
        """The seats that won; empty until the game is finished."""
        scores = self.scores(state) if self.finished(state) else ()
        return tuple(seat for seat, score in enumerate(scores) if score == max(scores))

    def whose_turn(self, state: State) -> int | None:
        """The seat that is to play. None if several may, if play has stopped, and at the end."""
        return None

    def collapse_stage(self, state: State) -> Literal["alarm", "rebuild"] | None:
        """While a collapse stops play: "alarm" until the players confirm it, then "rebuild"."""
        return None

    def news(self, before: State, move: Move, after: State) -> News | None:
        """None for a move too small to announce."""
        return None

    def cue(self, before: State, move: Move, after: State) -> Cue | None:
        """What the caller says of a move. None leaves it to the news, and `Cue("")` is silence."""
        return None

    def move_text(self, before: State, move: Move, after: State) -> str | None:
        """What Undo would take back, such as "{0}'s third road". None leaves it to the news."""
        return None

    def warning(self, before: State, move: Move, after: State) -> str | None:
        """What a legal move costs that its player may not expect. A phone then asks first."""
        return None

    def describe(self, state: State) -> Json:
        """The position, for the JSON API."""
        return to_json(state)


def to_json(value: object) -> Json:
    """A dataclass or Struct, as a program on the network would see it."""
    return msgspec.json.decode(msgspec.json.encode(value, enc_hook=float), type=Json)


def decoder(shapes: Any, what: str) -> Callable[[Json], Any]:
    """Reads untrusted JSON as one of some tagged Structs, or refuses it as not `what`."""
    # msgspec works out a Struct's fields once, but a bare union's on every call.
    envelope: Any = msgspec.defstruct("Envelope", [("body", shapes)])

    def decode(message: Json) -> Any:
        try:
            return msgspec.convert({"body": message}, envelope).body
        except (msgspec.ValidationError, UnicodeError, OverflowError) as error:
            cause = ascii(str(error).replace("$.body", "$"))[1:-1][:160]
            raise IllegalMove("malformed", f"That is not {what}: {cause}.") from None

    return decode
