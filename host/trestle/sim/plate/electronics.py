"""The converters of a virtual rig, with the faults that real ones have."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from trestle.sensing.recording import Floats, Integers, Samples
from trestle.sensing.recording_text import HIGHEST_COUNT, LOWEST_COUNT
from trestle.sensing.rig import Rig
from trestle.sim.plate.mechanics import Body
from trestle.sim.plate.room import Draught, FilteredNoise, Oscillator, Room

FaultName = Literal["slow", "dead", "stuck", "silent", "reversed", "saturated", "drifting", "noisy"]

CHUNK_S = 4.0
SLOW_DIVIDER = 8  # what the RATE pin does
SLOW_NOISE_SHARE = 50 / 90
NOISY_FACTOR = 20
DRIFT_G_PER_S = 0.15
JITTER_S = 0.0002
WARMING_S = 300.0
BAD_CODES = (0, -1, LOWEST_COUNT, HIGHEST_COUNT, 0x3FFFFF, 0x1FFFFF)


@dataclass(frozen=True)
class CellFault:
    name: FaultName
    index: int  # of the cell, in the rig's order
    from_s: float
    until_s: float


class Conversions(NamedTuple):
    """Columns of equal length, in time order: all that is known before anyone touches the rig."""

    time_s: Floats
    converter: Floats
    number: Floats  # of the conversion, on its own converter
    air_g: Floats
    noise_counts: Floats
    zero_counts: Floats
    luck: Floats  # uniform; a low one makes the sample corrupt


class Electronics:
    def __init__(
        self,
        random: np.random.Generator,
        rig: Rig,
        bodies: list[Body],
        room: Room,
        corrupt_share: float,
        gain_error: float,
        rates_hz: tuple[float, float],
        warming_g: float,
    ) -> None:
        count = len(rig.cells)
        self.faults: list[CellFault] = []
        self.labels = np.array([cell.cell for cell in rig.cells])
        self.gains = np.array([cell.counts_per_g for cell in rig.cells], np.float64)
        self.gains *= np.exp(random.normal(0, gain_error, count))
        self._random = random
        self._room = room
        self._corrupt_share = corrupt_share
        self._clocks = [
            Oscillator(1 / hz, random.uniform(JITTER_S, 1 / hz))
            for hz in random.uniform(*rates_hz, count)
        ]
        self._noises = [FilteredNoise(random) for _ in range(count)]
        self._zeros_counts = random.uniform(40_000, 800_000, count)
        self._airs = [
            (body, Draught(random, room, surface.size_mm))
            for body, surface in zip(bodies, rig.surfaces, strict=True)
        ]
        self._ahead = np.empty((len(Conversions._fields), 0))
        self._ahead_s = 0.0
        self._warming_g = random.normal(0, warming_g, count) if warming_g else np.zeros(count)

    def period_s(self, index: int, at_s: float) -> float:
        slow = any(
            (fault.name, fault.index) == ("slow", index) and fault.from_s <= at_s < fault.until_s
            for fault in self.faults
        )
        return self._clocks[index].period_s * (SLOW_DIVIDER if slow else 1)

    def due(self, until_s: float) -> Conversions:
        """Drawn in whole chunks, so that a seed gives the same samples however they are read."""
        chunks = [self._ahead]
        while self._ahead_s < until_s:
            chunks.append(self._chunk(self._ahead_s, self._ahead_s + CHUNK_S))
            self._ahead_s += CHUNK_S
        table = np.hstack(chunks) if len(chunks) > 1 else self._ahead
        count = np.searchsorted(table[0], until_s, "right")
        self._ahead = table[:, count:]
        return Conversions(*table[:, :count])

    def read(self, due: Conversions, load_g: Floats) -> Samples:
        index = due.converter.astype(np.int64)
        warmed_g = self._warming_g[index] * -np.expm1(-due.time_s / WARMING_S)
        signal = (load_g + due.air_g + warmed_g) * self.gains[index]
        counts = due.zero_counts + due.noise_counts + signal
        if self._corrupt_share:
            self._corrupt(counts, due.luck / self._corrupt_share, self.gains[index])
        sent = np.ones(len(index), bool)
        for fault in self.faults:
            own = index == fault.index
            hit = own & (due.time_s >= fault.from_s) & (due.time_s < fault.until_s)
            match fault.name:
                case "slow":
                    sent &= ~hit | (due.number % SLOW_DIVIDER == 0)
                    counts -= hit * (1 - SLOW_NOISE_SHARE) * due.noise_counts
                case "silent":
                    sent &= ~hit
                case "dead":
                    counts[hit] = 0
                case "stuck":
                    counts[hit] = 0x05A5A5
                case "saturated":
                    counts[hit] = HIGHEST_COUNT
                case "reversed":
                    counts[hit] *= -1
                case "noisy":
                    counts += hit * (NOISY_FACTOR - 1) * due.noise_counts
                case "drifting":
                    drifted_s = np.clip(due.time_s, fault.from_s, fault.until_s) - fault.from_s
                    counts += own * drifted_s * DRIFT_G_PER_S * self.gains[fault.index]
        whole: Integers = np.clip(counts.round(), LOWEST_COUNT, HIGHEST_COUNT).astype(np.int64)
        return Samples(due.time_s[sent], self.labels[index[sent]], whole[sent])

    @staticmethod
    def _corrupt(counts: Floats, luck: Floats, gains: Floats) -> None:
        """Failure codes, slipped bits, and errors of 4-9 g that could pass for a piece."""
        for row in np.flatnonzero(luck < 1):
            kind, size = divmod(luck[row] * (len(BAD_CODES) + 4), 1)
            error = (4 + 5 * size) * gains[row]
            sample = counts[row]
            counts[row] = (*BAD_CODES, sample / 2, sample * 2, sample + error, sample - error)[
                int(kind)
            ]

    def _chunk(self, from_s: float, until_s: float) -> Floats:
        random, room = self._random, self._room
        airs = []
        for body, draught in self._airs:
            air_times_s, loads = draught.over(from_s, until_s)
            airs += [(air_times_s, air_g) for air_g in body.shares @ loads]
        airs.append((np.zeros(1), np.zeros(1)))  # the reference cell is too small to feel it
        columns = []
        for index, clock in enumerate(self._clocks):
            times_s, numbers = clock.ticks(until_s)
            count = len(times_s)
            walk = random.normal(0, room.walk_counts_per_root_s * clock.period_s**0.5, count)
            zeros_counts = self._zeros_counts[index] + np.cumsum(walk)
            self._zeros_counts[index] = zeros_counts[-1]
            columns.append(
                Conversions(
                    np.minimum(times_s + random.uniform(0, JITTER_S, count), until_s),
                    np.full(count, float(index)),
                    numbers,
                    np.interp(times_s, *airs[index]),
                    room.noise_counts * self._noises[index].take(count),
                    zeros_counts,
                    random.random(count),
                )
            )
        table = np.hstack([np.array(column) for column in columns])
        return table[:, np.argsort(table[0], kind="stable")]
