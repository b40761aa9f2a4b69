"""Which dice are awaited, and the move that they make. The dice tray does the rest."""

from collections.abc import Mapping

from trestle.sdk import DiceReferee, Move, Throw

from .rules import DICE, State

ALL = tuple(range(DICE))


class YachtReferee(DiceReferee[State]):
    too_early = "That roll does not count: choose a box first."

    def awaited(self, state: State) -> Throw:
        slots = ALL if state.rolls_left and not state.over else ()
        upcoming = () if state.over else ALL
        return Throw(DICE, state.rolls + 1, slots, some=state.has_rolled, upcoming=upcoming)

    def roll_move(self, state: State, faces: Mapping[int, int]) -> Move:
        lying = [faces.get(slot, state.faces[slot]) for slot in ALL]
        return {"type": "roll", "seat": state.turn, "faces": lying}
