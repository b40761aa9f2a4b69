"""A node on a USB cable, which may be pulled and put back at any time."""

import logging
from contextlib import suppress
from threading import Event, Lock, Thread

from trestle.links.exchange import Exchange
from trestle.protocol.framing import Deframer, frame
from trestle.protocol.port import NodePort

POLL_S = 0.2
REOPEN_S = 0.5

log = logging.getLogger(__name__)


class SerialLink:
    """Opens the port at once, and raises OSError if it cannot."""

    name = "serial"

    def __init__(self, path: str, exchange: Exchange) -> None:
        self.heard = False  # whether a node has spoken here
        self._exchange = exchange
        self._port = NodePort(path, POLL_S)
        self._writing = Lock()
        self._closing = Event()
        self._thread = Thread(target=self._run, name=f"serial {path}", daemon=True)
        self._thread.start()

    def send(self, device: str, kind: str, payload: bytes) -> None:
        with self._writing, suppress(OSError):  # the reader notices a pulled cable
            self._port.write(frame(device, kind, payload))

    def hush(self, device: str) -> None:
        """A cable is one node's alone."""

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._closing.is_set():
            try:
                self._read_until_closing()
            except OSError:
                log.warning("%s is unplugged. Trestle is waiting for it.", self._port.port)
            with self._writing:
                self._port.close()
            while not self._port.is_open and not self._closing.wait(REOPEN_S):
                with self._writing, suppress(OSError):
                    self._port.open()
                    log.warning("%s is back.", self._port.port)
        self._port.close()

    def _read_until_closing(self) -> None:
        deframer = Deframer()
        while not self._closing.is_set():
            noise_before = deframer.noise_lines
            for message in deframer.feed(self._port.read(self._port.in_waiting or 1)):
                self.heard = True
                self._exchange.receive(self, *message)
            if noise := deframer.noise_lines - noise_before:
                self._exchange.rejected["serial-noise"] += noise
