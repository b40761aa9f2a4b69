"""A board's `network`, `socket` and `select`. The Wi-Fi is virtual; the sockets are real."""

import errno
import selectors
import socket
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Protocol

from trestle.sim.board.scheduler import Scheduler

_PICO_TCP_BYTES, _PICO_SEGMENT_OVERHEAD_BYTES, _PICO_WRITE_STALL_US = 8000, 100, 10_000_000
_JOIN_US = 400_000
_POLLIN, _POLLOUT, _POLLERR, _POLLHUP = 1, 4, 8, 16
_PICO_STATUS = {"IDLE": 0, "CONNECTING": 1, "GOT_IP": 3, "NO_AP_FOUND": -2, "WRONG_PASSWORD": -3}
_ESP32_STATUS = {
    "IDLE": 1000,
    "CONNECTING": 1001,
    "GOT_IP": 1010,
    "NO_AP_FOUND": 201,
    "WRONG_PASSWORD": 202,
}
_ESP32_HANDSHAKE_TIMEOUT, _PICO_NO_ADDRESS = 15, 2
_ADDRESS, _NETMASK, _EVERYONE = "127.0.0.200", "255.255.255.0", "127.0.0.255"


@dataclass
class Wifi:
    """The access point, as one board finds it."""

    ssid: str = "Games Room"
    password: str = "correct horse"
    in_range: bool = True
    radio_works: bool = True
    gives_addresses: bool = True
    # The loopback addresses that hear its broadcasts. Nothing is ever really broadcast.
    neighbours: tuple[str, ...] = ()
    rssi: int = -55
    send_buffer_bytes: int = 11_680  # the most that one write can take
    # A Pico's 8 kB of TCP memory, from the next boot. The firmware then waits for the broker every
    # few messages, which would hold back a virtual clock that runs faster than the real one.
    pico_tcp_memory: bool = False


class Station:
    """network.WLAN. An ESP32 tries for ever unless it is told not to; a Pico tries once."""

    def __init__(self, wifi: Wifi, esp32: bool, scheduler: Scheduler) -> None:
        self.codes = _ESP32_STATUS if esp32 else _PICO_STATUS
        self._wifi = wifi
        self._esp32 = esp32
        self._scheduler = scheduler
        self._state = "IDLE"
        self._login: tuple[str, str] | None = None
        self._attempt_ends_us = 0
        self._retries = esp32

    def active(self, _on: bool) -> None:
        if not self._wifi.radio_works:
            raise OSError("WiFi Out of Memory")

    def config(self, *, pm: int | None = None, reconnects: int | None = None) -> None:
        if self._esp32 and pm is not None:
            raise RuntimeError("Wi-Fi must sleep when it shares the radio with Bluetooth")
        if reconnects is not None:
            if not self._esp32:
                raise ValueError("unknown config param")
            self._retries = reconnects == -1

    def ifconfig(self) -> tuple[str, ...]:
        return _ADDRESS, _NETMASK, "127.0.0.1", "127.0.0.1"

    def connect(self, ssid: str, password: str | None) -> None:
        if self._esp32 and self._login:
            raise OSError("Wifi Internal Error")
        self._login, self._state = (ssid, password or ""), "CONNECTING"
        self._attempt_ends_us = self._scheduler.now_us + _JOIN_US

    def disconnect(self) -> None:
        self._login, self._state = None, "IDLE"

    def isconnected(self) -> bool:
        return self.status() == self.codes["GOT_IP"]

    def status(self, what: str | None = None) -> int:
        if what == "rssi":
            return self._wifi.rssi
        if self._login and self._scheduler.now_us >= self._attempt_ends_us:
            if not self._wifi.in_range or self._login[0] != self._wifi.ssid:
                self._state = "NO_AP_FOUND"
            else:
                right = self._login[1] == self._wifi.password
                self._state = "GOT_IP" if right else "WRONG_PASSWORD"
            if self._state != "GOT_IP" and not self._retries:
                self._login = None
        if self._state == "WRONG_PASSWORD" and self._esp32:
            return self.codes["CONNECTING"] if self._login else _ESP32_HANDSHAKE_TIMEOUT
        if self._state == "GOT_IP" and not self._wifi.gives_addresses:
            return self.codes["CONNECTING"] if self._esp32 else _PICO_NO_ADDRESS
        return self.codes[self._state]


class Closable(Protocol):
    def close(self) -> None: ...


class BoardSocket:
    """MicroPython's non-blocking socket. Out of Wi-Fi range it carries nothing."""

    def __init__(self, wifi: Wifi, scheduler: Scheduler, still_open: set[Closable]) -> None:
        self._scheduler = scheduler
        self._unanswered_bytes = 0
        self._wifi = wifi
        self._still_open = still_open
        self._socket = socket.socket()
        self.setblocking = self._socket.setblocking
        self.setsockopt = self._socket.setsockopt
        still_open.add(self)

    def connect(self, address: tuple[str, int]) -> None:
        try:
            self._socket.connect(address)
        except BlockingIOError:
            raise OSError(errno.EINPROGRESS, "EINPROGRESS") from None

    def poll_events(self) -> int:
        with selectors.DefaultSelector() as selector:
            selector.register(self._socket, selectors.EVENT_WRITE)
            if not (self._wifi.in_range and selector.select(0)):
                return 0
        return _POLLERR if self._socket.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR) else _POLLOUT

    def write(self, data: bytes) -> int | None:
        self._unanswered_bytes += len(data) + _PICO_SEGMENT_OVERHEAD_BYTES
        if self._wifi.pico_tcp_memory and self._unanswered_bytes > _PICO_TCP_BYTES:
            self._scheduler.stall(_PICO_WRITE_STALL_US)
            raise OSError(errno.ENOMEM, "ENOMEM")
        try:
            room = self._wifi.send_buffer_bytes if self._wifi.in_range else 0
            return self._socket.send(data[:room]) or None
        except BlockingIOError:
            return None

    def readinto(self, buffer: memoryview) -> int | None:
        try:
            size = self._socket.recv_into(buffer) if self._wifi.in_range else None
        except BlockingIOError:
            return None
        if size:
            self._unanswered_bytes = 0
        return size

    def close(self) -> None:
        self._socket.close()
        self._still_open.discard(self)


class BoardDatagrams:
    """MicroPython's non-blocking UDP socket, which can only broadcast."""

    def __init__(self, wifi: Wifi, still_open: set[Closable]) -> None:
        self._wifi = wifi
        self._still_open = still_open
        self._may_broadcast = False
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        self._socket.bind(("127.0.0.1", 0))
        self.setblocking = self._socket.setblocking
        self.recv = self._socket.recv
        still_open.add(self)

    def setsockopt(self, _level: int, option: int, value: int) -> None:
        self._may_broadcast |= option == socket.SO_BROADCAST and bool(value)

    def sendto(self, data: bytes, address: tuple[str, int]) -> None:
        if address[0] != _EVERYONE or not self._may_broadcast:
            raise OSError(errno.EACCES, "EACCES")
        for neighbour in self._wifi.neighbours:
            self._socket.sendto(data, (neighbour, address[1]))

    def close(self) -> None:
        self._socket.close()
        self._still_open.discard(self)


class Pollable(Protocol):
    def poll_events(self) -> int: ...


class Poller:
    """select.poll, for one stream and with no waiting."""

    def register(self, stream: Pollable, _events: int) -> None:
        self._stream = stream

    def poll(self, _timeout_ms: int) -> list[tuple[Pollable, int]]:
        events = self._stream.poll_events()
        return [(self._stream, events)] if events else []

    ipoll = poll


def network_modules(
    wifi: Wifi, esp32: bool, scheduler: Scheduler, sockets: set[Closable]
) -> dict[str, object]:
    station = Station(wifi, esp32, scheduler)

    class Wlan:
        IF_STA, PM_NONE = 0, 16

        def __new__(cls, _interface: int) -> Station:  # type: ignore[misc]
            return station

    return {
        "network": SimpleNamespace(
            WLAN=Wlan,
            country=lambda _code: None,
            **{f"STAT_{name}": code for name, code in station.codes.items()},
        ),
        "socket": SimpleNamespace(
            socket=lambda _family, kind: (
                BoardDatagrams(wifi, sockets)
                if kind == socket.SOCK_DGRAM
                else BoardSocket(wifi, scheduler, sockets)
            ),
            SOCK_DGRAM=socket.SOCK_DGRAM,
            SOL_SOCKET=socket.SOL_SOCKET,
            SO_BROADCAST=socket.SO_BROADCAST,
            getaddrinfo=socket.getaddrinfo,
            AF_INET=socket.AF_INET,
            SOCK_STREAM=socket.SOCK_STREAM,
            IPPROTO_TCP=socket.IPPROTO_TCP,
            TCP_NODELAY=socket.TCP_NODELAY,
        ),
        "select": SimpleNamespace(
            poll=Poller, POLLIN=_POLLIN, POLLOUT=_POLLOUT, POLLERR=_POLLERR, POLLHUP=_POLLHUP
        ),
    }
