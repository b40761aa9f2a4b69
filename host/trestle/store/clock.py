"""The host's own time, which never goes back and ignores the setting of the computer's clock."""

import sys
import time
from collections.abc import Callable
from math import inf

JUMP_S = 30.0  # a smaller change of the date is only a correction


def uptime_s() -> float:
    """Like a node's clock, it runs on while this computer sleeps."""
    if sys.platform == "win32":
        return time.monotonic()
    return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))


class Clock:
    """It starts at the date, and is no longer near it once somebody has set the date."""

    def __init__(
        self, steady: Callable[[], float] = uptime_s, date: Callable[[], float] | None = None
    ) -> None:
        self._steady = steady
        self.date = date or time.time  # only for showing to people
        self._usual_ahead_s: float | None = None
        self._started_s = steady()
        self._base_s = self.date() - self._started_s

    def __call__(self) -> float:
        return self._steady() + self._base_s

    @property
    def running_s(self) -> float:
        return self._steady() - self._started_s

    @property
    def date_ahead_s(self) -> float:
        return self.date() - self()

    def resume(self, last_s: float, date_ahead_s: float) -> None:
        """Go on from where an earlier run ended. `settle` adds the time that the host was off."""
        self._base_s = last_s - self._steady()
        self._usual_ahead_s = date_ahead_s

    @property
    def is_settled(self) -> bool:
        return self._usual_ahead_s is None

    def settle(self, node_says_s: float = inf) -> None:
        """By the date, unless that has gone back, or is far ahead of what a node says."""
        if self._usual_ahead_s is not None:
            date_says_s, self._usual_ahead_s = self.date() - self._usual_ahead_s, None
            self.skip_to(node_says_s if date_says_s > node_says_s + JUMP_S else date_says_s)

    def skip_to(self, at_s: float) -> None:
        """Forwards only."""
        self._base_s += max(at_s - self(), 0)
