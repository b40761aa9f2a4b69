"""Messages as lines on a serial port, which also carries noise and the board's own prints."""

import re
from typing import NamedTuple
from zlib import crc32

from trestle.protocol.wire import DEVICE_ID, MAX_MESSAGE_BYTES

BAUD = 115_200
MAX_LINE_BYTES = MAX_MESSAGE_BYTES + 100
_HEADER = re.compile(rb"@(%s)/([a-z]{1,16}) " % DEVICE_ID.pattern.encode())
_MAX_STARTS = 4


class SerialFrame(NamedTuple):
    device: str
    kind: str
    payload: bytes


def frame(device: str, kind: str, payload: bytes) -> bytes:
    body = f"{device}/{kind} ".encode() + payload
    return b"@%s %08x\n" % (body, crc32(body))


class Deframer:
    def __init__(self) -> None:
        self.noise_lines = 0
        self._partial = b""

    def feed(self, data: bytes) -> list[SerialFrame]:
        *lines, rest = (self._partial + data).split(b"\n")
        self._partial = rest[-MAX_LINE_BYTES:]
        frames = [_parse(line) for each in lines if (line := each.rstrip(b"\r"))]
        self.noise_lines += frames.count(None)
        return [each for each in frames if each]


def _parse(line: bytes) -> SerialFrame | None:
    body, _, checksum = line[-MAX_LINE_BYTES:].rpartition(b" ")
    # Noise may run into a frame, so it need not begin the line.
    for header in list(_HEADER.finditer(body))[-_MAX_STARTS:]:
        if b"%08x" % crc32(body[header.start() + 1 :]) == checksum:
            return SerialFrame(header[1].decode(), header[2].decode(), body[header.end() :])
    return None
