"""Decides when the dice on the table have become a roll."""

import math
from collections.abc import Mapping, Sequence

from trestle.games.railroad.rules import State
from trestle.sdk.rules import IllegalMove, Json, Move
from trestle.sdk.dice import wording
from trestle.sdk.dice.commands import HostRoll, SetDie, read_command
from trestle.sdk.dice.die import Status, WatchedDie
from trestle.sdk.referee import Bench, Call, DieSignal, Play, Signal

SETTLE_S = 1.0


class RailroadReferee:
    def __init__(self, state: State, bench: Bench) -> None:
        self._bench = bench
        self._dice = [WatchedDie() for _ in state.dice]
        self._rolls, self._wanted = state.rolls, state.wanted
        self._awaited_since_s = -math.inf
        self._last_arrival_s = -math.inf
        self._thrown = False  # some die has landed since the roll was awaited

    def observe(self, state: State, signal: Signal, now_s: float) -> Sequence[Call]:
        if not isinstance(signal, DieSignal) or not 0 <= signal.slot < len(self._dice):
            return ()
        # A backlog arrives all at once. The roll that stood still for a second in it is the one
        # that the players saw, whatever the dice did afterwards.
        last_s = max((self._dice[slot].heard_s for slot in state.wanted), default=math.inf)
        calls = self._roll_if_complete(state) if signal.at_s - last_s >= SETTLE_S else ()
        in_time = signal.slot in state.wanted and signal.at_s >= self._awaited_since_s
        self._dice[signal.slot].hear(signal, in_time)
        if in_time:
            self._last_arrival_s = now_s
            self._thrown |= signal.state in ("rolled", "cocked")
        return calls

    def tick(self, state: State, now_s: float) -> Sequence[Call]:
        return self._roll_if_complete(state) if self._still(now_s) else ()

    def command(self, state: State, command: Json, now_s: float) -> Sequence[Call]:
        asked = read_command(command)
        if not state.wanted:
            raise IllegalMove("no-roll-awaited", "No roll is awaited now.")
        if asked.number not in (None, state.rolls + 1):
            raise IllegalMove("wrong-roll", "That roll has already been made.")
        needed = self._needed(state)
        if isinstance(asked, HostRoll):
            return self._roll(state, {slot: self._bench.random.randint(1, 6) for slot in needed})
        if isinstance(asked, SetDie):
            if asked.slot not in state.wanted:
                raise IllegalMove("die-not-wanted", "That die is not part of this roll.")
            self._dice[asked.slot].set_by_hand(asked.face, now_s)
            return self.tick(state, now_s)
        if not self._may_keep(needed):
            raise IllegalMove("face-unknown", "A die cannot be read. Roll it again or set it.")
        return self._roll(state, {slot: self._dice[slot].lying for slot in needed})

    def played(self, state: State, move: Move, by_hand: bool, now_s: float) -> None:
        self._follow(state, now_s)

    def taken_back(self, state: State, move: Move, by_hand: bool, now_s: float) -> None:
        self._follow(state, now_s)

    def report(self, state: State, now_s: float) -> Json:
        hardware = {die.slot: die for die in self._bench.kit.dice}
        overdue = self._thrown and self._still(now_s)
        statuses: dict[int, Status] = {
            slot: self._dice[slot].status(hardware.get(slot), overdue) for slot in state.wanted
        }
        needed = self._needed(state)
        trouble = [slot for slot in needed if statuses[slot] in wording.TROUBLES]
        late = [slot for slot in state.next_slots if self._dice[slot].late]
        early = wording.EARLY_ROLL if late else ""
        return {
            "awaiting": bool(statuses),
            "number": state.rolls + 1,
            "needed": needed,
            "late": late,
            "trouble": trouble,
            "may_keep": bool(needed) and self._may_keep(needed),
            "text": wording.about_roll(statuses) if statuses else early,
            "dice": [
                {
                    "slot": slot,
                    "status": statuses.get(slot, "idle"),
                    "face": die.face,
                    "lying": die.lying,
                }
                for slot, die in enumerate(self._dice)
            ],
        }

    def _follow(self, state: State, now_s: float) -> None:
        """Start afresh whenever a roll is made or undone, or becomes or stops being awaited."""
        if (state.rolls, state.wanted) == (self._rolls, self._wanted):
            return
        same_roll = state.rolls == self._rolls
        for die in self._dice:
            # If a player went back to drawing, what was thrown meanwhile was thrown too early.
            thrown = die.result is not None and die.set_s is None
            die.forget_result(late=same_roll and (die.late or thrown))
        self._rolls, self._wanted = state.rolls, state.wanted
        self._awaited_since_s = now_s
        self._thrown = False

    def _still(self, now_s: float) -> bool:
        # Counted from arrival, so that no roll locks half-way through a backlog. A clock that
        # was set back must not hold the game up.
        return abs(now_s - self._last_arrival_s) >= SETTLE_S

    def _needed(self, state: State) -> list[int]:
        return [slot for slot in state.wanted if self._dice[slot].face is None]

    def _may_keep(self, needed: Sequence[int]) -> bool:
        # A silent die may have been rolled since it was last heard.
        present = {die.slot for die in self._bench.kit.dice if die.present}
        return all(slot in present and self._dice[slot].lying is not None for slot in needed)

    def _roll_if_complete(self, state: State) -> Sequence[Call]:
        return self._roll(state, {}) if state.wanted and not self._needed(state) else ()

    def _roll(self, state: State, supplied: Mapping[int, int | None]) -> Sequence[Call]:
        move = {
            "type": "roll",
            "round": state.next_round,
            "faces": [supplied.get(slot, self._dice[slot].face) for slot in state.wanted],
            "seed": self._bench.random.getrandbits(31),
        }
        return [Play(move)]
