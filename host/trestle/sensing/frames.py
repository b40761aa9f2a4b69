"""Free-running converters to one series of weight and moment at 80 Hz."""

from collections.abc import Iterator, Sequence
from math import ceil, inf
from typing import NamedTuple

from trestle.sensing.converter import Converter
from trestle.sensing.observation import Point

FRAME_S = 1 / 80
BLURRED_S = 0.045  # readings further apart than this could hide an impact, or fake one
GAP_S = 0.45  # and beyond this, a whole move
REFERENCE_WAIT_S = 0.08
CELL_OUTAGE_S = 1.0


class Frame(NamedTuple):
    at_s: float
    weight_g: float
    x_g_mm: float  # moments about the middle of the surface
    y_g_mm: float
    table_g: float  # the reference cell
    sharp: bool  # every cell, and the reference, was read close to this time


class Gap(NamedTuple):
    from_s: float
    to_s: float
    one_cell: bool  # the others carried on, so the fault was not the link's


class Resampler:
    def __init__(
        self, converters: Sequence[Converter], arms_mm: Sequence[Point], reference: Converter | None
    ) -> None:
        self.due_s = -inf  # asking for frames before this time is no use
        self._converters = converters
        self._queues = [converter.subscribe() for converter in converters]
        self._cells = list(zip(self._queues, arms_mm, strict=True))
        self._reference = reference.subscribe() if reference else None
        self._table_g = 0.0
        self._tick: int | None = None

    def frames(self, now_s: float) -> Iterator[Frame | Gap]:
        """Yield whatever the readings so far allow."""
        while all(self._queues):
            if self._tick is None:
                self._tick = ceil(max(queue[0][0] for queue in self._queues) / FRAME_S)
            at_s = self._tick * FRAME_S
            self.due_s = at_s + FRAME_S
            for queue in self._queues:
                if queue[-1][0] <= at_s:
                    return
            behind = self._reference is not None and not (
                self._reference and self._reference[-1][0] > at_s
            )
            if behind and now_s < at_s + REFERENCE_WAIT_S:
                return
            self._tick += 1
            yield self._frame(at_s)

    def restart(self) -> None:
        """Forget everything, because the clock went back."""
        self._tick, self.due_s = None, -inf
        for queue in (*self._queues, self._reference):
            if queue:
                queue.clear()

    def _frame(self, at_s: float) -> Frame | Gap:
        weight_g = x_g_mm = y_g_mm = 0.0
        sharp = True
        for queue, (x_mm, y_mm) in self._cells:
            while len(queue) > 1 and queue[1][0] <= at_s:
                queue.popleft()
            from_s, from_g = queue[0]
            if from_s > at_s + FRAME_S or len(queue) < 2:  # it overflowed, waiting for another
                return self._skip(at_s, from_s)
            to_s, to_g = queue[1]
            if to_s - from_s > BLURRED_S:
                if to_s - from_s > GAP_S:
                    return self._skip(from_s, to_s)
                sharp = False
            load_g = from_g + (to_g - from_g) * (at_s - from_s) / (to_s - from_s)
            weight_g += load_g
            x_g_mm += load_g * x_mm
            y_g_mm += load_g * y_mm
        sharp = self._read_table(at_s) and sharp
        return Frame(at_s, weight_g, x_g_mm, y_g_mm, self._table_g, sharp)

    def _read_table(self, at_s: float) -> bool:
        queue = self._reference
        if queue is None:
            return True
        while len(queue) > 1 and queue[1][0] <= at_s:
            queue.popleft()
        if len(queue) < 2 or queue[0][0] > at_s:
            self._table_g = queue[0][1] if queue else self._table_g
            return False
        (from_s, from_g), (to_s, to_g) = queue[0], queue[1]
        self._table_g = from_g + (to_g - from_g) * (at_s - from_s) / (to_s - from_s)
        return to_s - from_s <= BLURRED_S

    def _skip(self, from_s: float, to_s: float) -> Gap:
        waited_s = max(
            len(queue) * converter.period_s
            for queue, converter in zip(self._queues, self._converters, strict=True)
        )
        # Resume once every cell is back, so that one outage is one gap.
        for queue in self._queues:
            if len(queue) > 1 and queue[1][0] - queue[0][0] > GAP_S:
                to_s = max(to_s, queue[1][0])
        self._tick = ceil(to_s / FRAME_S) + 4
        return Gap(from_s, to_s, waited_s > CELL_OUTAGE_S)
