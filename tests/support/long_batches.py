"""Somebody else's node, whose batches are as long as the protocol allows, and not in time order."""

import json
from base64 import b64decode, b64encode

import numpy as np

from trestle.devices.samples import RECORD


class LongBatches:
    """Sits on a cable, and makes one batch of each `size` that the real firmware sends."""

    def __init__(self, size):
        self.size = size
        self._parts = {}  # by boot and seq

    def start(self, cable, taken=0):
        """`taken` batches of the present boot have been acknowledged as they were."""
        up, down = cable.up, cable.down
        self._taken, self._first_boot = taken, None
        cable.up = lambda frames: up([whole for frame in frames for whole in self._join(*frame)])
        cable.down = lambda frames: [self._split(*frame) for frame in down(frames)]

    def _base(self, boot):
        self._first_boot = self._first_boot or boot
        return self._taken if boot == self._first_boot else 0

    def _join(self, device, kind, payload):
        if kind != "samples":
            yield device, kind, payload
            return
        said = json.loads(payload)
        boot, base = said["boot"], self._base(said["boot"])
        self._parts[boot, said["seq"]] = said
        number, left = divmod(said["seq"] - base, self.size)
        parts = [self._parts.get((boot, said["seq"] - back)) for back in range(self.size)][::-1]
        if left or number < 1 or None in parts:
            return
        records = [np.frombuffer(b64decode(part["data"]), RECORD).copy() for part in parts]
        for part, own in zip(parts, records, strict=True):
            own["after"] += 10 * (part["t_ms"] - parts[0]["t_ms"])
        joined = np.concatenate(records)
        data = joined[np.argsort(joined["channel"], kind="stable")].tobytes()
        oldest = base - (-(said["oldest"] - 1 - base) // self.size) + 1
        whole = {"t_ms": parts[0]["t_ms"], "seq": base + number, "data": b64encode(data).decode()}
        whole["oldest"] = min(oldest, whole["seq"])
        yield device, kind, json.dumps(said | whole).encode()

    def _split(self, device, kind, payload):
        if kind == "ack":
            said = json.loads(payload)
            base = self._base(said["boot"])
            said["samples"] += max(said["samples"] - base, 0) * (self.size - 1)
            payload = json.dumps(said).encode()
        return device, kind, payload


def send_long_batches(evening, name, size):
    (node,) = [node for node in evening.venue.devices.nodes() if node.id == name]
    LongBatches(size).start(evening.cables[name], node.boot.samples)
