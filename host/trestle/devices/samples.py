"""Raw load-cell conversions, from the bytes that carry them to arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from trestle.store.spool import SpooledBatch

RECORD = np.dtype([("channel", "u1"), ("after", "<u2"), ("low", "<u2"), ("high", "i1")])
_TICK_S = 0.0001


class Samples(NamedTuple):
    time_s: NDArray[np.float64]  # on the host's clock
    channel: NDArray[np.int64]
    counts: NDArray[np.int64]


def unpack(batches: Sequence[SpooledBatch]) -> Samples:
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
