"""Finds nodes on USB as they are plugged in, and lets go of them while one is being flashed."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread

from filelock import FileLock, Timeout
from serial.tools import list_ports

from trestle.devices.health.troubles import port_trouble
from trestle.links.exchange import Exchange
from trestle.links.serial_port import SerialLink

# MicroPython's own USB, on a Pico and on an ESP32-S3. Opening a port resets some devices, so the
# bridge chips that boards share with printers and radio sticks are left to --serial.
MICROPYTHON_IDS = {(0x2E8A, 0x0005), (0x303A, 0x4001)}
FIRST_WORD_S = 20.0  # a Pico whose Bluetooth fails is silent for 15
_LOOK_S = 0.5
_LIST_S = 2.0
_HAND_OVER_S = 10.0
_WANTED, _HELD = "usb-wanted.lock", "usb-held.lock"

log = logging.getLogger(__name__)


def micropython_ports() -> set[str]:
    return {
        port.device for port in list_ports.comports() if (port.vid, port.pid) in MICROPYTHON_IDS
    }


@contextmanager
def borrowed_ports(data_dir: Path) -> Iterator[None]:
    """Have the host that uses `data_dir`, if there is one, leave USB alone meanwhile."""
    wanted, held = (FileLock(data_dir / name, timeout=_HAND_OVER_S) for name in (_WANTED, _HELD))
    if data_dir.is_dir():
        with suppress(OSError):  # opening the port will then say who has it
            wanted.acquire()
            with held:
                pass
    try:
        yield
    finally:
        wanted.release()


class UsbFinder:
    """Nothing is written to a board until it has sent a node's message."""

    def __init__(
        self, exchange: Exchange, data_dir: Path, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._exchange = exchange
        self._clock = clock
        self._wanted = FileLock(data_dir / _WANTED, timeout=0, thread_local=False)
        self._held = FileLock(data_dir / _HELD, timeout=0, thread_local=False)
        self._links: dict[str, tuple[SerialLink, float]] = {}  # and when each was opened
        self._not_nodes: set[str] = set()
        self._complained: set[str] = set()
        self._list_s = float("-inf")

    @contextmanager
    def running(self) -> Iterator[None]:
        def run() -> None:
            self.look()
            while not closing.wait(_LOOK_S):
                self.look()

        closing = Event()
        thread = Thread(target=run, name="usb finder", daemon=True)
        thread.start()
        try:
            yield
        finally:
            closing.set()
            thread.join()
            self.let_go()

    def look(self) -> None:
        try:
            with self._wanted:
                if not self._held.is_locked:
                    self._held.acquire()
        except Timeout:
            self.let_go()
            return
        except OSError:  # a full disk; keep what we have
            pass
        if self._clock() >= self._list_s:
            self._list_s = self._clock() + _LIST_S
            with suppress(OSError, TypeError, ValueError):  # pyserial, on a device half unplugged
                self._follow(micropython_ports())

    def let_go(self) -> None:
        for path in list(self._links):
            self._links.pop(path)[0].close()
        self._not_nodes.clear()  # one may be about to become a node
        self._list_s = float("-inf")
        self._held.release()

    def _follow(self, present: set[str]) -> None:
        self._not_nodes &= present
        self._complained &= present
        for path, (link, opened_s) in list(self._links.items()):
            mute = not link.heard and self._clock() - opened_s > FIRST_WORD_S
            if mute or path not in present:
                self._links.pop(path)[0].close()
            if mute:
                self._not_nodes.add(path)
        for path in sorted(present - self._links.keys() - self._not_nodes):
            try:
                self._links[path] = SerialLink(path, self._exchange), self._clock()
            except OSError as error:
                if path not in self._complained:
                    self._complained.add(path)
                    why = port_trouble(error)
                    log.warning(
                        "The board on %s cannot be opened: %s. %s", path, why.evidence, why.action
                    )
