"""The rules: a state, the moves, and how one leads to the next."""

from dataclasses import dataclass, replace
from typing import Annotated

from msgspec import Meta, Struct

from trestle.sdk import Cue, IllegalMove, Move, News, Options, Rules, decoder

from .scoring import BOXES, label, points

DICE, ROLLS_A_TURN = 5, 3
Face = Annotated[int, Meta(ge=1, le=6)]


@dataclass(frozen=True)
class State:
    cards: tuple[dict[str, int], ...]  # each seat's filled boxes; copied, and never changed
    turn: int = 0  # the seat that is to play
    faces: tuple[int, ...] = (0,) * DICE
    rolls_left: int = ROLLS_A_TURN
    rolls: int = 0  # in the whole game

    @property
    def over(self) -> bool:
        return len(self.cards[-1]) == len(BOXES)

    @property
    def has_rolled(self) -> bool:
        return self.rolls_left < ROLLS_A_TURN


# A move that has a `seat` belongs to that seat: nobody else can make it or undo it.
class Roll(Struct, tag="roll", forbid_unknown_fields=True):
    seat: int
    faces: tuple[Face, Face, Face, Face, Face]  # with those that were left lying


class Score(Struct, tag="score", forbid_unknown_fields=True):
    seat: int
    box: str


read_move = decoder(Roll | Score, "a Yacht move")


class Yacht(Rules[State]):
    id = "yacht"
    title = "Yacht"
    min_players = 1
    max_players = 8

    def start(self, player_count: int, options: Options) -> State:
        return State(({},) * player_count)

    def apply(self, state: State, move: Move) -> State:
        played: Roll | Score = read_move(move)
        if state.over:
            raise IllegalMove("game-over", "Every box is filled.")
        if played.seat != state.turn:
            raise IllegalMove("out-of-turn", "It is not your turn.")
        return _roll(state, played) if isinstance(played, Roll) else _score(state, played)

    def scores(self, state: State) -> tuple[int, ...]:
        return tuple(sum(card.values()) for card in state.cards)

    def finished(self, state: State) -> bool:
        return state.over

    def status(self, state: State) -> str:
        if state.over:
            return "Game over"
        return f"Round {len(state.cards[-1]) + 1} of {len(BOXES)}: {{{state.turn}}} to play"

    def whose_turn(self, state: State) -> int | None:
        return None if state.over else state.turn

    def news(self, before: State, move: Move, after: State) -> News | None:
        if move["type"] != "score":
            return None
        seat, box = move["seat"], move["box"]
        return News("score", f"{{{seat}}} takes {after.cards[seat][box]} for {label(box)}", seat)

    def cue(self, before: State, move: Move, after: State) -> Cue | None:
        if move["type"] != "roll":
            return None
        if points("yacht", after.faces):
            return Cue("Yacht!", sound="win")
        dice = ", ".join(map(str, sorted(after.faces)))
        return Cue(f"{dice}." if after.rolls_left else f"{dice}. Choose a box.", f"{dice}.", "dice")

    def move_text(self, before: State, move: Move, after: State) -> str | None:
        return f"{{{move['seat']}}}’s roll" if move["type"] == "roll" else None

    def warning(self, before: State, move: Move, after: State) -> str | None:
        if move["type"] == "score" and before.rolls_left and not points(move["box"], before.faces):
            return f"That uses up {label(move['box'])} for nothing, and you may still roll."
        return None


def _roll(state: State, roll: Roll) -> State:
    if not state.rolls_left:
        raise IllegalMove("no-rolls-left", "That was your third roll. Choose a box.")
    return replace(state, faces=roll.faces, rolls_left=state.rolls_left - 1, rolls=state.rolls + 1)


def _score(state: State, score: Score) -> State:
    cards = list(state.cards)
    if not state.has_rolled:
        raise IllegalMove("not-rolled", "Roll the dice first.")
    if score.box not in BOXES or score.box in cards[score.seat]:
        raise IllegalMove("box-not-open", "Choose a box that is still empty.")
    cards[score.seat] = cards[score.seat] | {score.box: points(score.box, state.faces)}
    return State(tuple(cards), (state.turn + 1) % len(cards), rolls=state.rolls)
