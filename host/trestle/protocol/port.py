"""A node's serial port, opened and closed without resetting the board."""

import sys
from contextlib import suppress

import serial

from trestle.protocol.framing import BAUD


class NodePort(serial.Serial):
    """DTR stays on while it is open, since MicroPython's USB holds its output back without it.

    An ESP32 board resets while RTS is on and DTR off. Windows changes the two one after the
    other, in an order that passes through that state, so there we change them ourselves.
    """

    def __init__(self, path: str, timeout_s: float) -> None:
        super().__init__(path, BAUD, timeout=timeout_s, write_timeout=0.05, exclusive=True)

    def open(self) -> None:
        if not _lines_need_care():
            super().open()
            return
        self.rts = self.dtr = False
        super().open()
        self.dtr = True
        self.rts = True

    def close(self) -> None:
        if self.is_open and _lines_need_care():
            with suppress(OSError):  # it has been unplugged
                self.rts = False
                self.dtr = False
        super().close()


def _lines_need_care() -> bool:
    return sys.platform == "win32"
