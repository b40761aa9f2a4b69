"""Turns what the dice say into the rolls of a game of Railroad Ink."""

from collections.abc import Mapping

from trestle.sdk import DiceReferee, Move, Throw

from .rules import State
from .rules.dice import ARCADE_SLOT


class RailroadReferee(DiceReferee[State]):
    too_early = "That roll does not count: players are still drawing."
    names: Mapping[int, str] = {ARCADE_SLOT: "the Arcade die"}

    def awaited(self, state: State) -> Throw:
        return Throw(len(state.dice), state.rolls + 1, state.wanted, upcoming=state.next_slots)

    def roll_move(self, state: State, faces: Mapping[int, int]) -> Move:
        return {
            "type": "roll",
            "round": state.next_round,
            "faces": [faces[slot] for slot in state.wanted],
            "seed": self.context.random.getrandbits(31),
        }
