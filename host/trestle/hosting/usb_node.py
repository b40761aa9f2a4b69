"""A node on USB that no host has, heard by a small host of our own that keeps nothing."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from trestle.devices.devices import Devices
from trestle.devices.health.survey import Survey, survey
from trestle.links.exchange import Exchange
from trestle.maker.feed import Polled
from trestle.play.venue import Venue
from trestle.protocol.framing import Deframer, frame
from trestle.protocol.port import NodePort
from trestle.sensing.rig import Rig
from trestle.store.clock import Clock
from trestle.store.store import Store

_POLL_S = 0.02
_READ_BYTES = 65_536


class UsbNode:
    """Only listens until `adopt`: a node that is answered on USB sends there, and not by Wi-Fi."""

    name = "serial"

    def __init__(self, port: NodePort, devices: Devices) -> None:
        self.bytes_heard = 0
        self._port = port
        self._devices = devices
        self._exchange = Exchange(devices)
        self._deframer = Deframer()
        self._answering = False

    def adopt(self) -> None:
        self._answering = True
        for node in self._devices.nodes():
            self._devices.adopt(node.id, next(iter(self._devices.tables)))

    def survey(self) -> Survey:
        return survey(self._devices)

    def rig(self, table_id: str) -> Rig | None:
        return None

    def samples(self, node_id: str, after_s: float) -> Polled:
        samples, after_s = self._devices.samples(node_id, after_s)
        return Polled(self._devices.clock(), after_s, samples)

    def wait(self, seconds: float) -> None:
        """Raises OSError if the cable is pulled."""
        until_s = time.monotonic() + seconds
        while time.monotonic() < until_s:
            time.sleep(_POLL_S)
            while data := self._port.read(_READ_BYTES):
                self.bytes_heard += len(data)
                for message in self._deframer.feed(data):
                    self._exchange.receive(self, *message)
            self._exchange.tick()

    def send(self, device: str, kind: str, payload: bytes) -> None:
        if self._answering:
            with suppress(OSError):  # the next read tells of it
                self._port.write(frame(device, kind, payload))

    def hush(self, device: str) -> None:
        """A cable is one node's alone."""


@contextmanager
def usb_node(path: str) -> Iterator[UsbNode]:
    """Raises OSError if the port cannot be opened."""
    with (
        NodePort(path, 0) as port,
        TemporaryDirectory(prefix="trestle-doctor-") as folder,
        closing(Store(Path(folder))) as store,
    ):
        yield UsbNode(port, Venue(store, (), Clock(time.monotonic)).devices)
