"""What is known of one die, and what that means for the coming roll."""

import math
from dataclasses import dataclass
from typing import Literal

from trestle.sensing.sensors import DieSignal, DieState, DieStatus

Status = Literal[
    "idle",
    "held",
    "picked",
    "waiting",
    "manual",
    "moving",
    "rolled",
    "set",
    "late",
    "cocked",
    "turned",
    "unrolled",
    "missing",
    "flat",
]
FLAT_BATTERY_PERCENT = 5


@dataclass
class WatchedDie:
    motion: DieState = "placed"
    lying: int | None = None  # the face that is up, or nearly up if the die is cocked
    heard_s: float = -math.inf
    result: int | None = None
    set_s: float | None = None  # when a player gave the result by hand
    late: bool = False
    picked: bool = False

    def hear(self, signal: DieSignal, in_time: bool) -> None:
        self.heard_s = signal.at_s
        # A die that falls silent at rest still lies as it did.
        if signal.state != "lost" or self.motion == "moving":
            self.motion = signal.state
            self.lying = None if signal.state in ("moving", "lost") else signal.face
        if signal.state != "rolled" or signal.face is None:
            return
        if not in_time:
            self.late = True
        elif self.set_s is None or signal.at_s > self.set_s:
            self.result, self.set_s, self.late = signal.face, None, False

    def set_by_hand(self, face: int, now_s: float) -> None:
        self.result, self.set_s, self.late = face, now_s, False

    def forget_result(self, late: bool) -> None:
        self.result, self.set_s, self.late, self.picked = None, None, late, False

    @property
    def face(self) -> int | None:
        """The result, unless the die has been disturbed and no longer shows it."""
        shown = self.motion != "cocked" and self.lying == self.result
        return self.result if shown or self.set_s is not None else None

    def status(self, hardware: DieStatus | None, overdue: bool) -> Status:
        """`overdue` says that other dice have been thrown and have come to rest."""
        if self.face is not None:
            return "rolled" if self.set_s is None else "set"
        if self.picked:
            return "picked"
        if hardware is None:
            return "manual"
        if not hardware.present or self.motion == "lost":
            charge = hardware.battery_percent
            return "flat" if charge is not None and charge <= FLAT_BATTERY_PERCENT else "missing"
        if self.motion == "moving" or self.motion == "cocked":
            return self.motion
        if self.result is not None:
            return "turned"
        if self.late:
            return "late"
        return "unrolled" if overdue else "waiting"
