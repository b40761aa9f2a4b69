"""Raw load-cell conversions, from the bytes that carry them to arrays."""

from collections.abc import Mapping, Sequence

import numpy as np

from trestle.sensing.recording import Samples
from trestle.store.spool import SpooledBatch

RECORD = np.dtype([("channel", "u1"), ("after", "<u2"), ("low", "<u2"), ("high", "i1")])
_TICK_S = 0.0001
LONGEST_BATCH_S = 2**16 * _TICK_S

Socket = tuple[str, int]  # a node, and one of its channels


def unpack(batches: Sequence[SpooledBatch]) -> Samples:
    """On the host's clock. Until a rig numbers them, a node's cells go by their channels."""
    records = np.frombuffer(b"".join(batch.records for batch in batches), RECORD)
    start_s = np.repeat(
        np.array([batch.at_s for batch in batches], np.float64),
        np.array([len(batch.records) // RECORD.itemsize for batch in batches], np.int64),
    )
    return Samples(
        start_s + records["after"] * _TICK_S,
        records["channel"].astype(np.int64),
        records["high"].astype(np.int64) * 65536 + records["low"],
    )


def by_cell(heard: Mapping[str, Samples], sockets: Mapping[int, Socket]) -> Samples:
    """Each node's samples as one series by the rig's cell numbers, without unused channels."""
    parts = []
    for cell, (node, channel) in sockets.items():
        if node in heard:
            own = heard[node].where(heard[node].cell == channel)
            parts.append(own._replace(cell=np.full_like(own.cell, cell)))
    return Samples.joined(parts)
