"""The air of a room, in place of the radio chip. It runs on the emulated board, at its expense."""

import json
from binascii import unhexlify
from random import getrandbits
from time import ticks_ms

from machine import Timer

_SLOTS, _SLOT_MS = 37, 5  # everyone advertises once in these
_ROLL_EVERY_MS, _ROLLING_MS = 3000, 1000
UUID = bytes


def _heard(number, packets):
    address = memoryview(number.to_bytes(6, "big"))
    return [
        (1, address, kind, -60, memoryview(unhexlify(packet)))
        for kind, packet in zip((0, 4), packets)  # noqa: B905
    ]


class BLE:
    def __init__(self):
        with open("room.json") as file:
            room = json.load(file)
        kinds = [_heard(1000 + n, packets) for n, packets in enumerate(room["kinds"])]
        self._strangers = [[] for _ in range(_SLOTS)]
        for n in range(room["strangers"]):
            self._strangers[n % _SLOTS].append(kinds[n % len(kinds)])
        # By slot: its packets while rolling, and then at rest on each of two faces.
        self._dice = {7 * n: [_heard(n, it) for it in die] for n, die in enumerate(room["dice"])}
        self._timer = Timer()
        self._handler = self._share = self._asks = self._slot = 0

    def active(self, on):
        self._timer.deinit()

    def irq(self, handler):
        self._handler = handler

    def gap_scan(self, duration_ms, interval_us=1, window_us=0, active=False):
        self._share, self._asks = 256 * window_us // interval_us, active
        self._timer.deinit()
        if duration_ms is not None:
            self._timer.init(period=_SLOT_MS, callback=self._listen, hard=False)

    def _listen(self, _timer):
        slot = self._slot = (self._slot + 1) % _SLOTS
        if getrandbits(8) >= self._share:
            return
        senders, handler = self._strangers[slot], self._handler
        if slot in self._dice:
            rolls, since_ms = divmod(ticks_ms(), _ROLL_EVERY_MS)
            rolling = since_ms >= _ROLL_EVERY_MS - _ROLLING_MS
            senders = senders + [self._dice[slot][0 if rolling else 1 + rolls % 2]]  # noqa: RUF005
        for advertisement, response in senders:
            handler(5, advertisement)
            if self._asks:
                handler(5, response)
