"""A board's virtual clock, with the `time` and `asyncio` modules that run on it."""

import heapq
import itertools
from collections.abc import Callable, Coroutine, Generator
from types import SimpleNamespace, coroutine
from typing import Any

TICKS_PERIOD = 1 << 30
_MASK = TICKS_PERIOD - 1
_HALF = TICKS_PERIOD // 2


def _ticks_diff(end: int, start: int) -> int:
    return ((end - start + _HALF) & _MASK) - _HALF


def _ticks_add(ticks: int, delta: int) -> int:
    if not -_HALF < delta < _HALF:
        raise OverflowError("ticks interval overflow")
    return (ticks + delta) & _MASK


@coroutine
def _sleep_ms(duration_ms: int) -> Generator[int, None, None]:
    yield duration_ms


class Flag:
    """asyncio.ThreadSafeFlag"""

    def __init__(self, scheduler: "Scheduler") -> None:
        self.waiter: Callable[[], None] | None = None
        self._scheduler = scheduler
        self._is_set = False

    def set(self) -> None:
        self._is_set = True
        if self.waiter:
            self._scheduler.after(0, self.waiter)
            self.waiter = None

    @coroutine
    def wait(self) -> Generator["Flag", None, None]:
        if not self._is_set:
            yield self
        self._is_set = False


class Scheduler:
    """Firmware takes no time to run, except where it says that it sleeps."""

    def __init__(self, now_us: int, wrap_in_us: int) -> None:
        self.now_us = now_us
        # Both counters wrap together, and soon, so that every run crosses a wrap.
        self._ticks_offset_us = 1000 * TICKS_PERIOD - now_us - wrap_in_us
        self._agenda: list[tuple[int, int, Callable[[], None]]] = []
        self._order = itertools.count()
        self._tasks: list[Coroutine[Any, None, None]] = []

    def after(self, delay_us: int, action: Callable[[], None]) -> None:
        heapq.heappush(self._agenda, (self.now_us + delay_us, next(self._order), action))

    def run_until(self, end_us: int, interrupt: Callable[[int], None]) -> None:
        """`interrupt(t_us)` delivers the hardware interrupts that are due by then."""
        agenda = self._agenda
        while agenda and agenda[0][0] <= end_us:
            due_us, _, action = heapq.heappop(agenda)
            now_us = max(due_us, self.now_us)
            interrupt(now_us)
            self.now_us = now_us
            action()
        now_us = max(end_us, self.now_us)
        interrupt(end_us)
        self.now_us = now_us

    def halt(self) -> None:
        self._agenda.clear()
        for task in self._tasks:
            task.close()

    def time_module(self) -> SimpleNamespace:
        return SimpleNamespace(
            ticks_us=lambda: (self.now_us + self._ticks_offset_us) & _MASK,
            ticks_ms=lambda: (self.now_us + self._ticks_offset_us) // 1000 & _MASK,
            ticks_diff=_ticks_diff,
            ticks_add=_ticks_add,
            sleep_us=self.stall,
        )

    def asyncio_module(self) -> SimpleNamespace:
        # With no thread to block, run() returns at once and run_until() does the running.
        return SimpleNamespace(
            run=self._start,
            create_task=self._start,
            sleep_ms=_sleep_ms,
            ThreadSafeFlag=lambda: Flag(self),
        )

    def stall(self, duration_us: int) -> None:
        self.now_us += duration_us

    def _start(self, task: Coroutine[Any, None, None]) -> None:
        def resume() -> None:
            awaited = task.send(None)
            if isinstance(awaited, Flag):
                awaited.waiter = resume
            else:
                self.after(awaited * 1000, resume)

        self._tasks.append(task)
        self.after(0, resume)
