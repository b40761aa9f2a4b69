"""A recording in place of a plate."""

from collections.abc import Iterable
from math import inf
from pathlib import Path

import numpy as np

from trestle.sensing.recording import Samples, read_recording
from trestle.sim.plate.room import ROOMS, FilteredNoise, Oscillator

LEVEL_SAMPLES = 40
NO_SAMPLES = Samples(np.empty(0), np.empty(0, np.int64), np.empty(0, np.int64))


def merge(batches: Iterable[Samples]) -> Samples:
    """One batch, in time order."""
    columns = [np.concatenate(column) for column in zip(NO_SAMPLES, *batches, strict=True)]
    order = np.argsort(columns[0], kind="stable")
    return Samples(*(column[order] for column in columns))


class Backlog:
    """Samples that were made before they were asked for."""

    def __init__(self) -> None:
        self._batches: list[Samples] = []

    def add(self, samples: Samples) -> None:
        self._batches.append(samples)

    def take(self, until_s: float) -> Samples:
        waiting = self._batches[0] if len(self._batches) == 1 else merge(self._batches)
        count = np.searchsorted(waiting.time_s, until_s, "right")
        time_s, cell, counts = waiting
        self._batches = [Samples(time_s[count:], cell[count:], counts[count:])]
        return Samples(time_s[:count], cell[:count], counts[:count])


class Playback:
    """Plays a recording from `start_s`. Before and after it, the cells idle at its levels."""

    def __init__(self, path: Path | str, start_s: float = 0.0) -> None:
        self._batches = read_recording(Path(path))
        self._backlog = Backlog()
        self._random = np.random.default_rng(0)
        self._idle: list[_IdleCell] = []
        first = next(self._batches, None)
        if first is None:
            raise ValueError(f"{path} has no samples")
        # A recording that counts from zero keeps its times; one in epoch seconds is moved there.
        self._shift_s = start_s - float(np.floor(first.time_s.min()))
        self._read_s = -inf
        self._tail = NO_SAMPLES
        self._latest = NO_SAMPLES
        self._add(first)
        for cell in np.unique(first.cell).tolist():
            lead_in = _IdleCell(self._latest, cell, self._random, leading=True)
            self._backlog.add(lead_in.samples(lead_in.edge_s - lead_in.period_s / 2))

    def samples(self, until_s: float) -> Samples:
        """The conversions not yet returned, in time order."""
        while not self._idle and self._read_s <= until_s:
            if batch := next(self._batches, None):
                self._add(batch)
            else:
                tail = merge([self._tail, self._latest])
                cells = np.unique(tail.cell).tolist()
                self._idle = [_IdleCell(tail, cell, self._random, leading=False) for cell in cells]
        for idle in self._idle:
            self._backlog.add(idle.samples(until_s))
        return self._backlog.take(until_s)

    def _add(self, batch: Samples) -> None:
        shifted = merge([batch._replace(time_s=batch.time_s + self._shift_s)])
        self._tail, self._latest = self._latest, shifted
        self._read_s = float(shifted.time_s[-1])
        self._backlog.add(shifted)


class _IdleCell:
    """Noise about the level at one end of a recording. A constant sample would be a dead cell."""

    def __init__(
        self, recorded: Samples, cell: int, random: np.random.Generator, leading: bool
    ) -> None:
        end = slice(LEVEL_SAMPLES) if leading else slice(-LEVEL_SAMPLES, None)
        times_s = recorded.time_s[recorded.cell == cell][end]
        self.period_s = max(0.005, float(np.diff(times_s).mean())) if len(times_s) > 1 else 0.0125
        self.edge_s = float(times_s[0 if leading else -1])
        first_s = self.edge_s % self.period_s if leading else self.edge_s + self.period_s
        self._clock = Oscillator(self.period_s, first_s)
        self._cell = cell
        self._level = np.median(recorded.counts[recorded.cell == cell][end])
        self._noise = FilteredNoise(random.spawn(1)[0])

    def samples(self, until_s: float) -> Samples:
        times_s, _ = self._clock.ticks(until_s)
        counts = self._level + ROOMS["nominal"].noise_counts * self._noise.take(len(times_s))
        return Samples(times_s, np.full(len(times_s), self._cell), counts.round().astype(np.int64))
