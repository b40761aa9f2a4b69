"""Messages over MQTT, through whatever befalls the network or the broker."""

import os
import socket
from binascii import hexlify

from micropython import const

from .health import Health
from .link import Link
from .message import Message
from .mqtt import MqttConnection, Refused
from .search import Search
from .wifi import Wifi

_RETRY_MS = const(250)
_REFUSED_RETRY_MS = const(5000)
_LOOKUP_MS = const(60_000)
_REFUSALS = {
    1: "it does not speak MQTT 3.1.1",
    2: "it dislikes the client id",
    3: "it is not ready",
    4: "the password is wrong",
    5: "the password is wrong, or this node may not connect",
}


class MqttLink(Link):
    def __init__(
        self, device: str, broker: tuple[str, int, str], wifi: Wifi, health: Health
    ) -> None:
        super().__init__()
        self._device = device
        self._prefix = f"trestle/v1/{device}/"
        self._host, self._port, self._password = broker
        self._wifi = wifi
        self._health = health
        self._connection: MqttConnection | None = None
        self._search: Search | None = None
        self._lost = False  # the last try failed, so the host may have moved
        self._address: object = None
        self._now_ms = self._retry_ms = self._lookup_ms = 0

    def poll(self, now_ms: int) -> None:
        self._now_ms = now_ms
        try:
            if not self._wifi.connected:
                self._close()
                self._end_search()
                self._health.clear("broker")
                return
            if self._lost:
                self._look_for_host()
            if self._connection:
                self._work(self._connection)
            elif now_ms >= self._retry_ms:
                self._open()
        except (OSError, Refused) as error:
            self._fail(error)

    def send(self, kind: str, message: Message) -> None:
        try:
            if self._connection:
                self._connection.publish(self._prefix + kind, message)
                self.busy = self._connection.is_busy()
        except OSError as error:
            self._fail(error)

    def _look_for_host(self) -> None:
        if self._search is None:
            try:
                self._search = Search(self._device, self._port, self._password, self._health)
            except OSError:  # no socket to spare; the known address may still answer
                return
        host = self._search.poll(self._now_ms, self._wifi.address, self._wifi.netmask)
        if host and host != self._host:
            self._end_search()
            self._close()
            self._host = host
            self._retry_ms = self._lookup_ms = self._now_ms
            self._health.count("host_moves")

    def _end_search(self) -> None:
        search, self._search = self._search, None
        self._lost = False
        if search:
            search.close()

    def _open(self) -> None:
        # Looking up a name blocks for seconds when nobody answers, so it is done seldom.
        if self._now_ms >= self._lookup_ms:
            self._lookup_ms = self._now_ms + _LOOKUP_MS
            self._address = socket.getaddrinfo(self._host, self._port, socket.AF_INET)[0][-1]
        if self._address is None:
            raise OSError("that name was not found")
        # A new id each time: a broker may confuse a reused one with its dead connection.
        login = ("trestle" + hexlify(os.urandom(6)).decode(), self._device, self._password)
        topics = [self._prefix + "ack", self._prefix + "sync"]
        self._connection = MqttConnection(self._address, login, topics, self._now_ms)
        self.busy = True

    def _work(self, connection: MqttConnection) -> None:
        for topic, payload in connection.poll(self._now_ms):
            self.inbox.append((topic[len(self._prefix) :], payload))
        if connection.oversized:
            self._health.count("bad_messages", connection.oversized)
            connection.oversized = 0
        if connection.accepted and not self.connected:
            self.connected = True
            self._end_search()
            self.heartbeat_due_ms = self._now_ms
            self._health.clear("broker")
            self._health.count("broker_connects")
        self.busy = connection.is_busy()

    def _fail(self, error: Exception) -> None:
        self._close()
        self._lost = True
        broker = f"broker at {self._host}:{self._port}"
        if isinstance(error, Refused):
            reason = _REFUSALS.get(error.args[0], f"code {error.args[0]}")
            self._health.report("broker", "broker_refused", f"The {broker} refused: {reason}.")
            self._retry_ms = self._now_ms + _REFUSED_RETRY_MS
        else:
            self._health.report("broker", "no_broker", f"No answer from the {broker}: {error}.")
            self._retry_ms = self._now_ms + _RETRY_MS

    def _close(self) -> None:
        if self.connected:
            self._lookup_ms = self._now_ms + _LOOKUP_MS  # that address was good a moment ago
        connection, self._connection = self._connection, None
        self.connected = self.busy = False
        self.heard_ms = None
        if connection:
            connection.close()
