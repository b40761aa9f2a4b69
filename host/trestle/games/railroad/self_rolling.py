"""When a game rolls without being asked."""

import math

from trestle.sdk import Move, RefereeContext

from .rules import State

PAUSE_S = 0.6
# A roll that leaves nothing to draw must be seen before the next one replaces it.
PAUSE_AFTER_ROLL_S = 2.5


class SelfRolling:
    """All that it keeps follows from the log, so a restart changes nothing."""

    def __init__(self, context: RefereeContext) -> None:
        self._context = context
        self._due_s = -math.inf
        self._real_dice = False
        self._held = False  # or else an undo could never get past the newest roll

    def applies(self, state: State) -> bool:
        people = [sheet for n, sheet in enumerate(state.sheets) if n not in self._context.computers]
        if not people:
            return True
        # Nobody tells us when a real board is finished.
        alone = len(people) == 1 and people[0].on_phone
        has_dice = (self._real_dice or self._context.sensors.dice) and not state.setup.code
        return state.setup.auto_roll and alone and not (has_dice or self._held)

    def is_due(self, state: State, now_s: float) -> bool:
        watched = len(self._context.computers) < len(state.sheets)
        return (now_s >= self._due_s or not watched) and bool(state.wanted) and self.applies(state)

    def saw_real_dice(self) -> None:
        self._real_dice = True

    def played(self, move: Move, by_hand: bool, now_s: float) -> None:
        is_roll = move["type"] == "roll"
        self._due_s = now_s + (PAUSE_AFTER_ROLL_S if is_roll else PAUSE_S)
        self._real_dice |= is_roll and by_hand
        self._held &= not (is_roll or by_hand)

    def taken_back(self) -> None:
        self._held = True
