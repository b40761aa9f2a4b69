"""Frames on the USB serial port, which the node shares with MicroPython's console."""

import select
import sys
from binascii import crc32

from .health import Health
from .link import Link
from .message import Message

MAX_LINE_BYTES = 512


class SerialLink(Link):
    def __init__(self, device: str, health: Health) -> None:
        super().__init__()
        self.connected = True  # a board cannot tell whether anyone is listening
        self._prefix = f"{device}/".encode()
        self._health = health
        self._line = bytearray(MAX_LINE_BYTES)
        self._length = 0
        self._byte = bytearray(1)
        self._input = sys.stdin.buffer
        self._poller = select.poll()
        self._poller.register(self._input, select.POLLIN)

    def poll(self, now_ms: int) -> None:
        # A longer read would block until it was filled.
        for _ in range(MAX_LINE_BYTES):
            if not self._read_byte():
                return
            if self._byte[0] == 10:
                self._end_line()
            elif self._length < MAX_LINE_BYTES:
                self._line[self._length] = self._byte[0]
                self._length += 1

    def send(self, kind: str, message: Message) -> None:
        address = self._prefix + kind.encode() + b" "
        end = f" {crc32(message.payload(), crc32(address)):08x}\n".encode()
        sys.stdout.buffer.write(message.between(b"@" + address, end))

    def _read_byte(self) -> bool:
        for _ in self._poller.ipoll(0):
            return bool(self._input.readinto(self._byte))
        return False

    def _end_line(self) -> None:
        line = bytes(memoryview(self._line)[: self._length]).strip()
        self._length = 0
        body = line[1:-9]
        if line[:1] == b"@" and line[-9:] == f" {crc32(body):08x}".encode():
            for kind in ("ack", "sync"):
                start = self._prefix + kind.encode() + b" "
                if body.startswith(start):
                    self.inbox.append((kind, body[len(start) :]))
        elif line:
            self._health.count("serial_noise")
