"""Telling people when the computer's date has jumped. Play does not depend on it."""

from trestle.devices.health.condition import Notice
from trestle.store.clock import JUMP_S, Clock

SHOWN_S = 60.0


class DateWatch:
    def __init__(self, clock: Clock, ahead_s: float) -> None:
        self._clock = clock
        self._ahead_s = ahead_s  # as in the last run, so that a start in the past is a jump too
        self._said: tuple[Notice, float] | None = None

    def notices(self) -> tuple[Notice, ...]:
        if not self._clock.is_settled:
            return ()
        before_s, self._ahead_s = self._ahead_s, self._clock.date_ahead_s
        if abs(jump_s := self._ahead_s - before_s) > JUMP_S:
            way = "forward" if jump_s > 0 else "back"
            text = f"The host's clock went {way} by {_span(abs(jump_s))}. Games are not affected."
            self._said = Notice("clock-changed", text), self._clock()
        return (self._said[0],) if self._said and self._clock() - self._said[1] < SHOWN_S else ()


def _span(seconds: float) -> str:
    units = (("days", 86400), ("hours", 3600), ("minutes", 60))
    name, size = next(((name, size) for name, size in units if seconds >= 2 * size), ("s", 1))
    return f"{seconds / size:,.0f} {name}"
