"""Frames on the USB serial port, which the node shares with MicroPython's console."""

import select
import sys
from binascii import crc32

from micropython import const

from .health import Health
from .link import Link
from .message import Message

MAX_LINE_BYTES = 512
_UART_FIFO_BYTES = const(128)
_UART_BYTES_PER_MS = const(11)


class SerialLink(Link):
    """An ESP32 copies all output to a UART, and waits on it. `paced` gives it only what fits."""

    def __init__(self, device: str, paced: bool, health: Health) -> None:
        super().__init__()
        self._paced = paced
        self._unsent = memoryview(b"")
        self._now_ms = self._written_ms = 0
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
        self._now_ms = now_ms
        if self.busy:
            self._write_some()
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
        line = message.between(b"@" + address, end)
        if self._paced:
            self._unsent = memoryview(bytes(line))
            self._write_some()
        else:
            sys.stdout.buffer.write(line)

    def _write_some(self) -> None:
        size = min(_UART_FIFO_BYTES, (self._now_ms - self._written_ms) * _UART_BYTES_PER_MS)
        self._written_ms = self._now_ms
        sys.stdout.buffer.write(self._unsent[:size])
        self._unsent = self._unsent[size:]
        self.busy = len(self._unsent) > 0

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
