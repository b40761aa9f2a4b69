"""Raw load-cell conversions, from the bytes that carry them to arrays."""

from collections.abc import Mapping, Sequence
from operator import itemgetter
from struct import Struct

import numpy as np

from trestle.sensing.recording import Sample, Samples
from trestle.store.spool import SpooledBatch

RECORD = np.dtype([("channel", "u1"), ("after", "<u2"), ("low", "<u2"), ("high", "i1")])
_RECORD = Struct("<BHHb")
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


def in_order(batches: Sequence[SpooledBatch], cells: Sequence[int]) -> list[Sample]:
    """By the cell on each channel. For a batch or two, arrays are slower."""
    unsorted = [
        (start_s + after * _TICK_S, cells[channel], high * 65536 + low)
        for start_s, records in ((batch.at_s, batch.records) for batch in batches)
        for channel, after, low, high in _RECORD.iter_unpack(records)
    ]
    return sorted(unsorted, key=itemgetter(0))  # the protocol sets no order


def by_cell(heard: Mapping[str, Samples], sockets: Mapping[int, Socket]) -> Samples:
    """Each node's samples as one series by the rig's cell numbers, without unused channels."""
    parts = []
    for cell, (node, channel) in sockets.items():
        if node in heard:
            own = heard[node].where(heard[node].cell == channel)
            parts.append(own._replace(cell=np.full_like(own.cell, cell)))
    return Samples.joined(parts)
