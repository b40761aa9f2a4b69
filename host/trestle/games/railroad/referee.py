"""Turns what the dice say into the rolls of a game of Railroad Ink."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from trestle.sdk import Call, DiceReferee, DiceReport, Json, Move, RefereeContext, Throw
from trestle.sdk.dice.commands import SetDie, read_command

from .rules import State
from .rules.dice import ARCADE_SLOT
from .self_rolling import SelfRolling


class RailroadReferee(DiceReferee[State]):
    too_early = "That roll does not count: players are still drawing."
    names: Mapping[int, str] = {ARCADE_SLOT: "the Arcade die"}

    def __init__(self, state: State, context: RefereeContext) -> None:
        super().__init__(state, context)
        self._self_rolling = SelfRolling(context)

    def awaited(self, state: State) -> Throw:
        return Throw(len(state.dice), state.rolls + 1, state.wanted, upcoming=state.next_slots)

    def roll_move(self, state: State, faces: Mapping[int, int]) -> Move:
        return {
            "type": "roll",
            "round": state.next_round,
            "faces": [faces[slot] for slot in state.wanted],
            "seed": self.context.random.getrandbits(31),
        }

    def tick(self, state: State, now_s: float) -> Sequence[Call]:
        if self._self_rolling.is_due(state, now_s):
            return super().command(state, {"type": "roll"}, now_s)
        return super().tick(state, now_s)

    def command(self, state: State, command: Json, now_s: float) -> Sequence[Call]:
        if state.wanted and isinstance(read_command(command), SetDie):
            self._self_rolling.saw_real_dice()
        return super().command(state, command, now_s)

    def played(self, state: State, move: Move, by_hand: bool, now_s: float) -> None:
        super().played(state, move, by_hand, now_s)
        self._self_rolling.played(move, by_hand, now_s)

    def taken_back(self, state: State, move: Move, by_hand: bool, now_s: float) -> None:
        super().taken_back(state, move, by_hand, now_s)
        self._self_rolling.taken_back()

    def report(self, state: State, now_s: float) -> DiceReport:
        report = super().report(state, now_s)
        if report.awaiting and self._self_rolling.applies(state):
            return replace(report, by_itself=True, text="Rolling…", trouble=())
        return report
