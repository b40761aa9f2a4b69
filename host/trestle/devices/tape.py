"""The latest samples that a detector was fed, so that they can be heard again."""

import zlib
from collections import deque
from collections.abc import Sequence
from itertools import groupby
from math import inf

import numpy as np

from trestle.devices.samples import LONGEST_BATCH_S, RECORD, unpack
from trestle.sensing.recording import Samples
from trestle.store.spool import SpooledBatch

TAPE_S = 70.0
MAX_SAMPLES = 200_000  # a rig of more than 35 cells gets a shorter tape
UNWIRED = -1
_SET_BACK_S = 1.0
_TIME, _CELL, _COUNTS = np.dtype("<f8"), np.dtype("<i2"), np.dtype("<i4")


class Tape:
    """Holds batches as they came, which costs nothing until somebody asks for them."""

    def __init__(self) -> None:
        self._batches: deque[tuple[SpooledBatch, Sequence[int]]] = deque()
        self._newest_s: dict[str, float] = {}
        self._bytes = 0

    @property
    def newest_s(self) -> float:
        return max(self._newest_s.values(), default=-inf)

    def add(self, batches: Sequence[SpooledBatch], cells: Sequence[int]) -> None:
        """`cells` gives the cell on each channel of the batches' node."""
        held = self._batches
        for batch in batches:
            if batch.at_s < self._newest_s.get(batch.node_id, -inf) - _SET_BACK_S:
                held.clear()  # the clock was set back, and a recording's times cannot be
                self._newest_s, self._bytes = {}, 0
            self._newest_s[batch.node_id] = batch.at_s
            held.append((batch, cells))
            self._bytes += len(batch.records)
        from_s = self.newest_s - TAPE_S
        while held and (held[0][0].at_s < from_s or self._bytes > MAX_SAMPLES * RECORD.itemsize):
            self._bytes -= len(held.popleft()[0].records)

    def between(self, from_s: float, until_s: float = inf) -> Samples:
        """In time order, by the rig's cell numbers."""
        near = (each for each in self._batches if from_s - LONGEST_BATCH_S < each[0].at_s < until_s)
        parts = []
        for _, run in groupby(near, key=lambda each: id(each[1])):
            batches, cell_maps = zip(*run, strict=True)
            time_s, channel, counts = unpack(batches)
            parts.append(Samples(time_s, np.array(cell_maps[0], np.int64)[channel], counts))
        samples = Samples.joined(parts).between(from_s, until_s)
        return samples.where(samples.cell != UNWIRED)


def to_bytes(samples: Samples) -> bytes:
    """Column by column, which packs better than row by row."""
    time_s, cell, counts = samples
    columns = time_s.astype(_TIME), cell.astype(_CELL), counts.astype(_COUNTS)
    return zlib.compress(b"".join(column.tobytes() for column in columns), level=1)


def from_bytes(packed: bytes) -> Samples:
    data = zlib.decompress(packed)
    count = len(data) // (_TIME.itemsize + _CELL.itemsize + _COUNTS.itemsize)
    time_s = np.frombuffer(data, _TIME, count)
    cell = np.frombuffer(data, _CELL, count, time_s.nbytes)
    counts = np.frombuffer(data, _COUNTS, count, time_s.nbytes + cell.nbytes)
    return Samples(time_s, cell.astype(np.int64), counts.astype(np.int64))
