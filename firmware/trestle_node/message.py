"""The one buffer in which every outgoing message is written.

After an hour the heap is too broken up to be sure of a free kilobyte in one piece.
"""

from micropython import const

_HEADROOM_BYTES = const(64)  # for the longest address
_TAILROOM_BYTES = const(16)  # for closing brackets and a checksum
_BYTES = const(3600)


class Message:
    def __init__(self) -> None:
        self._buffer = memoryview(bytearray(_BYTES))
        self._end = _HEADROOM_BYTES

    def begin(self, data: bytes) -> None:
        self._end = _HEADROOM_BYTES
        self.add(data)

    def add(self, data: bytes) -> None:
        end = self._end + len(data)
        self._buffer[self._end : end] = data
        self._end = end

    def has_room(self, size_bytes: int) -> bool:
        return self._end + size_bytes + _TAILROOM_BYTES <= _BYTES

    def payload(self) -> memoryview:
        return self._buffer[_HEADROOM_BYTES : self._end]

    def between(self, before: bytes, after: bytes = b"") -> memoryview:
        """The payload in a link's own wrapping, valid until the next call."""
        start, end = _HEADROOM_BYTES - len(before), self._end + len(after)
        self._buffer[start:_HEADROOM_BYTES] = before
        self._buffer[self._end : end] = after
        return self._buffer[start:end]
