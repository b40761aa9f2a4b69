"""Milliseconds since boot, from a tick counter that wraps every 18 minutes."""

from time import ticks_add, ticks_diff, ticks_us

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Clock:
    """Must be read at least every 8 minutes. Interrupt handlers may only look at `last_ms`."""

    def __init__(self) -> None:
        self.last_ms = 0
        self._last_ticks: Any = ticks_us()

    def now_ms(self) -> int:
        now_ms = self.ms_at(ticks_us())
        self._last_ticks = self.ticks_at(now_ms)
        self.last_ms = now_ms
        return now_ms

    def ms_at(self, ticks: "Any") -> int:
        return self.last_ms + ticks_diff(ticks, self._last_ticks) // 1000

    def ticks_at(self, t_ms: int) -> "Any":
        return ticks_add(self._last_ticks, (t_ms - self.last_ms) * 1000)
