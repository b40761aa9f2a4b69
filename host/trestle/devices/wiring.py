"""Nodes number their samples by channel, and a rig numbers them by cell."""

from collections.abc import Mapping

import numpy as np

from trestle.sensing.recording import Samples as CellSamples
from trestle.devices.samples import Samples
from trestle.devices.health.survey import Socket


def by_cell(heard: Mapping[str, Samples], sockets: Mapping[int, Socket]) -> CellSamples:
    """Each node's samples as one series in time order, without the channels that have no cell."""
    parts = [CellSamples(np.empty(0), np.empty(0, np.int64), np.empty(0, np.int64))]
    for cell, (node, channel) in sockets.items():
        if node in heard:
            time_s, channels, counts = heard[node]
            own = channels == channel
            parts.append(CellSamples(time_s[own], np.full(own.sum(), cell, np.int64), counts[own]))
    joined = joining(parts)
    order = np.argsort(joined.time_s, kind="stable")
    return CellSamples(joined.time_s[order], joined.cell[order], joined.counts[order])


def joining(parts: list[CellSamples]) -> CellSamples:
    return CellSamples(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def between(samples: CellSamples, from_s: float, until_s: float = np.inf) -> CellSamples:
    kept = (samples.time_s >= from_s) & (samples.time_s < until_s)
    return CellSamples(samples.time_s[kept], samples.cell[kept], samples.counts[kept])
