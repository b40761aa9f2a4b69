"""Turns what the dice say into the rolls of a game of Railroad Ink."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from trestle.sdk import Call, DiceReferee, DiceReport, Json, Move, RefereeContext, Signal, Throw
from trestle.sdk.dice.commands import HostRoll, SetDie, read_command

from .rules import State
from .rules.chance import SEEDS
from .rules.codes import Variant, coded_dice, read_code, short_code
from .rules.dice import ARCADE_SLOT
from .self_rolling import SelfRolling

_FROM_THE_CODE = "Tap “Roll for us” on a phone. The dice come from a code."
_SEEN = "You have seen this roll. A board that is changed now sets no record."


class RailroadReferee(DiceReferee[State]):
    """The host's dice always follow from a code, which is a secret if the players gave none."""

    too_early = "That roll does not count: players are still drawing."
    names: Mapping[int, str] = {ARCADE_SLOT: "the Arcade die"}

    def __init__(self, state: State, context: RefereeContext) -> None:
        super().__init__(state, context)
        setup, self._secret = state.setup, context.secret % SEEDS
        self._code = (
            read_code(setup.code)
            if setup.code
            else short_code(Variant.of(setup), setup.cards, self._secret)
        )
        self._self_rolling = SelfRolling(context)
        self._rolls_seen = 0  # of the code's, even if they were undone
        self._foreseen: set[int] = set()

    def awaited(self, state: State) -> Throw:
        return Throw(len(state.dice), state.rolls + 1, state.wanted, upcoming=state.next_slots)

    def host_face(self, state: State, slot: int) -> int:
        return self._code.faces(state.next_round, [slot])[0]

    def roll_move(self, state: State, faces: Mapping[int, int]) -> Move:
        rolled = [faces[slot] for slot in state.wanted]
        move: Move = {"type": "roll", "round": state.next_round, "faces": rolled}
        move["seed"] = self._code.roll_seed
        if foreseen := self._foreseen - state.foreseen:
            move["foreseen"] = sorted(foreseen)
        # Anyone can read the moves, so the secret waits until no die is left to come.
        if not state.setup.code and state.rolls + 2 == len(state.setup.turns):
            move["secret"] = self._secret
        return move

    def observe(self, state: State, signal: Signal, now_s: float) -> Sequence[Call]:
        return () if state.setup.code else super().observe(state, signal, now_s)

    def tick(self, state: State, now_s: float) -> Sequence[Call]:
        if self._self_rolling.is_due(state, now_s):
            return super().command(state, {"type": "roll"}, now_s)
        return super().tick(state, now_s)

    def command(self, state: State, command: Json, now_s: float) -> Sequence[Call]:
        asked = read_command(command)
        if state.setup.code and not isinstance(asked, HostRoll):
            raise coded_dice()
        if state.wanted and isinstance(asked, SetDie):
            self._self_rolling.saw_real_dice()
        return super().command(state, command, now_s)

    def played(self, state: State, move: Move, by_hand: bool, now_s: float) -> None:
        super().played(state, move, by_hand, now_s)
        self._self_rolling.played(move, by_hand, now_s)
        if move["type"] == "roll":
            if tuple(move["faces"]) == self._code.faces(state.round, state.correctable):
                self._rolls_seen = max(self._rolls_seen, state.rolls)
        elif move["type"] == "draw" and self._knows_next_roll(state):
            self._foreseen |= {move["seat"]} - self.context.computers

    def taken_back(self, state: State, move: Move, by_hand: bool, now_s: float) -> None:
        super().taken_back(state, move, by_hand, now_s)
        self._self_rolling.taken_back()

    def report(self, state: State, now_s: float) -> DiceReport:
        report = super().report(state, now_s)
        if not report.awaiting:
            return report
        if state.setup.code:
            dice = (d if d.status == "idle" else replace(d, status="manual") for d in report.dice)
            report = replace(report, dice=tuple(dice), trouble=(), text=_FROM_THE_CODE)
        if self._self_rolling.applies(state):
            return replace(report, by_itself=True, text="Rolling…", trouble=())
        if state.rolls and self._knows_next_roll(state) and not report.trouble:
            return replace(report, text=_SEEN)
        return report

    def _knows_next_roll(self, state: State) -> bool:
        """Friends with fresh dice judge an undo among themselves."""
        alone = len(state.sheets) - len(self.context.computers) == 1
        return state.rolls < self._rolls_seen and (alone or bool(state.setup.code))
