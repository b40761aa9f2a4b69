"""Decides when the dice on the table have become a roll."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from trestle.refusals import IllegalMove
from trestle.sdk.dice import wording
from trestle.sdk.dice.commands import HostRoll, PickDie, SetDie, read_command
from trestle.sdk.dice.die import Status, WatchedDie
from trestle.sdk.referee import Call, Play, Referee, RefereeContext, Report
from trestle.sdk.rules import Json, Move, State
from trestle.sensing.sensors import DieSignal, Signal

SETTLE_S = 1.0


@dataclass(frozen=True)
class Throw:
    """The roll that a game needs next."""

    dice: int  # how many the game has, from the first slot
    number: int  # rises with each roll of the game
    slots: tuple[int, ...]  # the dice to throw now; none while no roll is awaited
    some: bool = False  # the player chooses among them, and leaves the others lying
    upcoming: tuple[int, ...] = field(default=(), compare=False)  # warn if one is thrown early


class DieReport(Struct, frozen=True):
    slot: int
    status: Status
    face: int | None  # that will count
    lying: int | None  # that is up


class DiceReport(Report, frozen=True):
    awaiting: bool = False
    number: int = 0
    needed: tuple[int, ...] = ()
    late: tuple[int, ...] = ()
    trouble: tuple[int, ...] = ()
    may_keep: bool = False
    text: str = ""
    dice: tuple[DieReport, ...] = ()
    some: bool = False
    by_itself: bool = False  # the awaited roll needs nobody


class DiceReferee(Referee[State], ABC):
    """A game says which dice it awaits and what move they make. This does the rest."""

    too_early = "That roll does not count: no roll is awaited."
    names: Mapping[int, str] = {}  # by slot, for a die that does not go by its number

    @abstractmethod
    def awaited(self, state: State) -> Throw: ...

    @abstractmethod
    def roll_move(self, state: State, faces: Mapping[int, int]) -> Move:
        """`faces` holds each thrown die's face, by slot."""

    def host_face(self, state: State, slot: int) -> int:
        """For a die of the awaited roll that Trestle is asked to roll."""
        return self.context.random.randint(1, 6)

    def __init__(self, state: State, context: RefereeContext) -> None:
        super().__init__(state, context)
        self._throw = self.awaited(state)
        self._dice = [WatchedDie() for _ in range(self._throw.dice)]
        self._awaited_since_s = -math.inf
        self._last_arrival_s = -math.inf
        self._thrown = False  # some die has landed since the roll was awaited

    def observe(self, state: State, signal: Signal, now_s: float) -> Sequence[Call]:
        if not isinstance(signal, DieSignal) or not 0 <= signal.slot < len(self._dice):
            return ()
        # A backlog arrives all at once. The roll that stood still for a second in it is the one
        # that the players saw, whatever the dice did afterwards.
        last_s = max((self._dice[slot].heard_s for slot in self._throw.slots), default=math.inf)
        calls = self._roll_if_complete(state) if signal.at_s - last_s >= SETTLE_S else ()
        in_time = signal.slot in self._throw.slots and signal.at_s >= self._awaited_since_s
        self._dice[signal.slot].hear(signal, in_time)
        if in_time:
            self._last_arrival_s = now_s
            self._thrown |= signal.state in ("rolled", "cocked")
        return calls

    def tick(self, state: State, now_s: float) -> Sequence[Call]:
        return self._roll_if_complete(state) if self._still(now_s) else ()

    def command(self, state: State, command: Json, now_s: float) -> Sequence[Call]:
        asked, throw, needed = read_command(command), self._throw, self._needed()
        if not throw.slots:
            raise IllegalMove("no-roll-awaited", "No roll is awaited now.")
        if asked.number not in (None, throw.number):
            raise IllegalMove("wrong-roll", "That roll has already been made.")
        if isinstance(asked, SetDie | PickDie):
            if asked.slot not in throw.slots or (isinstance(asked, PickDie) and not throw.some):
                raise IllegalMove("die-not-wanted", "That die is not part of this roll.")
            if isinstance(asked, PickDie):
                self._dice[asked.slot].picked = asked.picked
            else:
                self._dice[asked.slot].set_by_hand(asked.face, now_s)
            return self.tick(state, now_s)
        if not (needed or self._faces()):
            raise IllegalMove("no-dice", "Choose the dice to roll first.")
        if isinstance(asked, HostRoll):
            return self._roll(state, {slot: self.host_face(state, slot) for slot in needed})
        if not self._may_keep(needed):
            raise IllegalMove("face-unknown", "A die cannot be read. Roll it again or set it.")
        return self._roll(state, {slot: self._dice[slot].lying or 0 for slot in needed})

    def played(self, state: State, move: Move, by_hand: bool, now_s: float) -> None:
        self._follow(state, now_s)

    def taken_back(self, state: State, move: Move, by_hand: bool, now_s: float) -> None:
        self._follow(state, now_s)

    def report(self, state: State, now_s: float) -> DiceReport:
        throw, needed = self._throw, self._needed()
        hardware = {die.slot: die for die in self.context.sensors.dice}
        overdue = self._thrown and self._still(now_s)
        statuses: dict[int, Status] = dict.fromkeys(throw.slots, "held")
        for slot in (*needed, *self._faces()):
            statuses[slot] = self._dice[slot].status(hardware.get(slot), overdue)
        late = tuple(slot for slot in throw.upcoming if self._dice[slot].late)
        early = self.too_early if late else ""
        return DiceReport(
            awaiting=bool(statuses),
            number=throw.number,
            needed=needed,
            late=late,
            trouble=tuple(slot for slot in needed if statuses[slot] in wording.TROUBLES),
            may_keep=bool(needed or (throw.some and self._faces())) and self._may_keep(needed),
            text=wording.about_roll(statuses, self.names) if statuses else early,
            dice=tuple(
                DieReport(slot, statuses.get(slot, "idle"), die.face, die.lying)
                for slot, die in enumerate(self._dice)
            ),
            some=throw.some,
        )

    def _follow(self, state: State, now_s: float) -> None:
        """Start afresh whenever a roll is made or undone, or becomes or stops being awaited."""
        before, self._throw = self._throw, self.awaited(state)
        if self._throw == before:
            return
        for die in self._dice:
            # If the game stopped waiting, what was thrown meanwhile was thrown too early.
            thrown = die.result is not None and die.set_s is None
            die.forget_result(late=self._throw.number == before.number and (die.late or thrown))
        self._awaited_since_s = now_s
        self._thrown = False

    def _still(self, now_s: float) -> bool:
        # Counted from arrival, so that no roll locks half-way through a backlog. A clock that
        # was set back must not hold the game up.
        return abs(now_s - self._last_arrival_s) >= SETTLE_S

    def _faces(self) -> dict[int, int]:
        return {slot: face for slot in self._throw.slots if (face := self._dice[slot].face)}

    def _needed(self) -> tuple[int, ...]:
        unknown = (slot for slot in self._throw.slots if self._dice[slot].face is None)
        return tuple(slot for slot in unknown if not (self._throw.some and self._is_held(slot)))

    def _is_held(self, slot: int) -> bool:
        """A silent die may have been thrown with the others."""
        die = self._dice[slot]
        unsettled = die.heard_s >= self._awaited_since_s and die.motion != "placed"
        unheard = self._thrown and not self._is_present(slot)
        return not (die.picked or die.result or unsettled or unheard)

    def _is_present(self, slot: int) -> bool:
        return any(die.slot == slot and die.present for die in self.context.sensors.dice)

    def _may_keep(self, needed: Sequence[int]) -> bool:
        # A silent die may have been rolled since it was last heard.
        dice = ((self._dice[slot], self._is_present(slot)) for slot in needed)
        return all(present and die.lying and not die.picked for die, present in dice)

    def _roll_if_complete(self, state: State) -> Sequence[Call]:
        """Dice that are set by hand may be only the first of some, so they wait for `keep`."""
        whole = self._faces() and not self._needed() and (self._thrown or not self._throw.some)
        return self._roll(state, {}) if whole else ()

    def _roll(self, state: State, supplied: dict[int, int]) -> Sequence[Call]:
        return [Play(self.roll_move(state, dict(sorted((self._faces() | supplied).items()))))]
