"""A numbered series of records, each kept until the host acknowledges it."""

import struct

from micropython import const

from .health import Health

_HEADER = "<HQ"  # length, t_ms
_HEADER_BYTES = const(10)
_MAX_IN_FLIGHT = const(64)
_MAX_BACKOFF = const(8)


class Outbox:
    """The records lie end to end in one ring, so an outage cannot fragment the heap."""

    def __init__(self, name: str, size_bytes: int, resend_ms: int, health: Health) -> None:
        self.oldest = 1
        self.in_flight = 0  # sent since the last rewind, and not yet acknowledged
        self._name = name
        self._health = health
        self._ring = memoryview(bytearray(size_bytes))
        self._held = 0
        self._start = 0
        self._used_bytes = 0
        self._sent_bytes = 0
        self._resend_ms = resend_ms
        self._wait_ms = resend_ms
        self._progress_ms = 0

    def add(self, t_ms: int, body: bytes | memoryview) -> None:
        while self._held and self._used_bytes + _HEADER_BYTES + len(body) > len(self._ring):
            self._forget_oldest()
            self._health.count(self._name + "_dropped")
        self._append(struct.pack(_HEADER, len(body), t_ms))
        self._append(body)
        self._held += 1

    def take(self, now_ms: int) -> tuple[int, int, bytes | memoryview] | None:
        """The next record to send, as seq, t_ms and a body that is valid until the next add()."""
        if self.in_flight and now_ms - self._progress_ms >= self._wait_ms:
            # Sending again at full rate would bury a host that is merely slow.
            wait_ms = min(2 * self._wait_ms, _MAX_BACKOFF * self._resend_ms)
            self.rewind()
            self._wait_ms = wait_ms
            self._health.count("resends")
        if self.in_flight >= min(self._held, _MAX_IN_FLIGHT):
            return None
        if not self.in_flight:
            self._progress_ms = now_ms
        length, t_ms = struct.unpack(_HEADER, self._read(self._sent_bytes, _HEADER_BYTES))
        body = self._read(self._sent_bytes + _HEADER_BYTES, length)
        self._sent_bytes += _HEADER_BYTES + length
        self.in_flight += 1
        return self.oldest + self.in_flight - 1, t_ms, body

    def acknowledge(self, seq: int, now_ms: int) -> None:
        if self.oldest <= seq < self.oldest + self._held:
            while self.oldest <= seq:
                self._forget_oldest()
            self._progress_ms = now_ms
            self._wait_ms = self._resend_ms

    def rewind(self) -> None:
        self.in_flight = self._sent_bytes = 0
        self._wait_ms = self._resend_ms

    def _forget_oldest(self) -> None:
        size = _HEADER_BYTES + struct.unpack("<H", self._read(0, 2))[0]
        self._start = (self._start + size) % len(self._ring)
        self._used_bytes -= size
        self._held -= 1
        self.oldest += 1
        if self.in_flight:
            self.in_flight -= 1
            self._sent_bytes -= size

    def _append(self, data: bytes | memoryview) -> None:
        ring, length = self._ring, len(data)
        at = (self._start + self._used_bytes) % len(ring)
        room = len(ring) - at
        if length <= room:
            ring[at : at + length] = data
        else:
            ring[at:] = data[:room]
            ring[: length - room] = data[room:]
        self._used_bytes += length

    def _read(self, offset: int, length: int) -> bytes | memoryview:
        ring = self._ring
        at = (self._start + offset) % len(ring)
        if at + length <= len(ring):
            return ring[at : at + length]
        return bytes(ring[at:]) + bytes(ring[: at + length - len(ring)])
