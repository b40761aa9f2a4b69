"""When the firmware handed each message to its socket, by the wall clock."""

import json
import re
import statistics
import time
from contextlib import contextmanager
from typing import NamedTuple
from unittest.mock import patch

from trestle.sim.board.network import BoardSocket

_PUBLISH = re.compile(rb"trestle/v1/([a-z0-9-]+)/(event|samples)(\{[^{}]*\})")


class Sent(NamedTuple):
    at_s: float
    device: str
    kind: str
    said: dict


@contextmanager
def wiretap(devices):
    """Yields a dict that fills with the first sending of each (device, kind, seq)."""
    sent, write = {}, BoardSocket.write

    def tapped(self, data):
        at_s = time.time()
        written = write(self, data)
        for device, kind, payload in _PUBLISH.findall(bytes(data)):
            if device.decode() in devices:
                message = Sent(at_s, device.decode(), kind.decode(), json.loads(payload))
                sent.setdefault((message.device, message.kind, message.said["seq"]), message)
        return written

    with patch.object(BoardSocket, "write", tapped):
        yield sent


def percentile_ms(latencies_s, percent):
    cuts = statistics.quantiles(latencies_s, n=100, method="inclusive")
    return round(1000 * cuts[percent - 1], 2)
