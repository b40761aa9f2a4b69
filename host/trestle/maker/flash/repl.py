"""A board's MicroPython prompt, through mpremote.

mpremote runs inside this process, so passwords reach no command line and no temporary file.
"""

import errno
import io
import struct
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any

from mpremote.transport import TransportError, TransportExecError
from mpremote.transport_serial import SerialTransport

from trestle.devices.health.troubles import Trouble, port_trouble
from trestle.maker.flash.errors import FlashFailed
from trestle.protocol.framing import BAUD
from trestle.protocol.port import NodePort

_SILENCE_S = 5
_PROMPT_S = 2
_PROMPT_TRIES = 4
_RESET_S = 0.3
_CHUNK_BYTES = 1024  # each is a round trip, and up to four times as long when quoted
_AGAIN = "Check the cable and run the same command again; it carries on where it stopped."


def _why_closed(device: str) -> Trouble:
    """mpremote hides the reason."""
    try:
        NodePort(device, 0).close()
    except OSError as error:
        return port_trouble(error)
    return port_trouble(OSError(errno.EBUSY, device))  # it was, a moment ago


class Repl:
    """Stops whatever runs on the board. A watchdog that was armed keeps counting."""

    def __init__(self, device: str) -> None:
        self._device = device
        try:
            self._link = SerialTransport(device, BAUD, timeout=_SILENCE_S)
        except (TransportError, ValueError):
            why = _why_closed(device)
            raise FlashFailed(f"{device} cannot be opened: {why.evidence}. {why.action}") from None
        try:
            with self._talking():
                self._link.serial.write_timeout = _SILENCE_S
                self._interrupt()
        except BaseException:
            self.close()
            raise

    def _interrupt(self) -> None:
        # A Ctrl-C that lands in an interrupt handler stops only that handler.
        for _ in range(_PROMPT_TRIES):
            with suppress(TransportError):
                self._link.enter_raw_repl(soft_reset=False, timeout_overall=_PROMPT_S)
                return
        raise FlashFailed(
            f"{self._device} does not answer as MicroPython. Replug the board, or install "
            "MicroPython from micropython.org/download."
        )

    @contextmanager
    def _talking(self) -> Iterator[None]:
        """Hides what mpremote prints and quotes of the traffic, which can hold a password."""
        try:
            with redirect_stdout(io.StringIO()):
                yield
        except TransportExecError as error:
            cause = error.error_output.strip().rpartition("\n")[2]
            raise FlashFailed(f"The board reported {cause!r}. {_AGAIN}") from None
        except (OSError, TransportError, struct.error, SyntaxError, ValueError) as error:
            if isinstance(error, OSError) and error.errno == errno.ENOSPC:
                raise FlashFailed("The board is full. Remove other files from it.") from None
            raise FlashFailed(f"The board on {self._device} stopped answering. {_AGAIN}") from None

    def run(self, code: str) -> None:
        with self._talking():
            self._link.exec(code)

    def run_slowly(self, code: str, patience_s: float) -> None:
        with self._talking():
            _, error = self._link.exec_raw(code, timeout=patience_s)
            if error:
                raise TransportExecError(b"", error.decode(errors="replace"))

    def value(self, expression: str) -> Any:
        with self._talking():
            return self._link.eval(expression)

    def write(self, path: str, data: bytes, progress: Callable[[int], None]) -> None:
        with self._talking():
            self._link.fs_writefile(path, data, _CHUNK_BYTES, lambda done, _: progress(done))

    def reset(self) -> None:
        """A hard reset, which is the only thing that stops a watchdog. It closes the port."""
        # The pause lets the board confirm the command before its USB goes away.
        with suppress(FlashFailed), self._talking():
            self._link.exec_raw_no_follow(
                "import machine,time\ntime.sleep_ms(100)\nmachine.reset()"
            )
        self.close()
        # A port that outlasts the reset would swallow what we sent next, and we would wait for it.
        time.sleep(_RESET_S)

    def close(self) -> None:
        with suppress(OSError):  # it lowers the modem lines first, which fails once unplugged
            self._link.close()
        self._link.serial.close()


def retrying(seconds: float) -> Iterator[None]:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        yield
        time.sleep(0.2)
