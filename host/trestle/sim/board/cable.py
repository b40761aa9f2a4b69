"""A board's USB serial port, in memory or on a pseudo-terminal."""

import os
import sys
from contextlib import suppress

from trestle.sim.board.scheduler import Scheduler

_BUFFER_BYTES = 1 << 20
_UART_BYTE_US, _UART_FIFO_BYTES = 87, 128


class Cable:
    """The host's end is read() and write(). Bytes sent while it is unplugged are lost."""

    def __init__(self) -> None:
        self.plugged = True
        self.to_board = bytearray()
        self.to_host = bytearray()

    def read(self) -> bytes:
        data = bytes(self.to_host)
        self.to_host.clear()
        return data

    def write(self, data: bytes) -> None:
        if self.plugged and len(self.to_board) < _BUFFER_BYTES:
            self.to_board += data


class Console:
    """The board's end: sys.stdin.buffer and sys.stdout.buffer. An ESP32's waits for its UART."""

    def __init__(self, cable: Cable, esp32: bool, scheduler: Scheduler) -> None:
        self.longest_write_us = 0
        self._esp32 = esp32
        self._scheduler = scheduler
        self._drained_us = 0
        self._cable = cable
        cable.to_board.clear()

    def poll_events(self) -> int:
        return 1 if self._cable.to_board else 0

    def readinto(self, buffer: bytearray) -> int:
        waiting, size = self._cable.to_board, len(buffer)
        if len(waiting) < size:
            raise RuntimeError("a board would block here")
        buffer[:] = waiting[:size]
        del waiting[:size]
        return size

    def write(self, data: bytes) -> None:
        if self._esp32:
            now_us = self._scheduler.now_us
            self._drained_us = max(self._drained_us, now_us) + len(data) * _UART_BYTE_US
            wait_us = max(0, self._drained_us - _UART_FIFO_BYTES * _UART_BYTE_US - now_us)
            self.longest_write_us = max(self.longest_write_us, wait_us)
            self._scheduler.stall(wait_us)
        if self._cable.plugged:
            waiting = self._cable.to_host
            waiting += data
            del waiting[:-_BUFFER_BYTES]  # like a board, keep the newest when nobody reads


def open_raw_pty() -> tuple[int, int]:
    """Our end, which does not block, and the end that is opened by name."""
    if sys.platform == "win32":
        raise OSError("Windows has no pseudo-terminals.")
    import tty

    ours, named = os.openpty()
    tty.setraw(named)
    os.set_blocking(ours, False)
    return ours, named


class PtyBridge:
    """Shows a cable as a serial port at `path`. Call pump() after each step of the node."""

    def __init__(self, cable: Cable) -> None:
        self._cable = cable
        self._ours, self._named = open_raw_pty()
        self.path = os.ttyname(self._named)

    def pump(self) -> None:
        waiting = self._cable.to_host
        with suppress(BlockingIOError):
            while waiting:
                del waiting[: os.write(self._ours, waiting[:4096])]
        with suppress(BlockingIOError):
            self._cable.write(os.read(self._ours, 65536))

    def close(self) -> None:
        os.close(self._ours)
        os.close(self._named)
