"""Messages over MQTT. This is the only file that knows which client library we use."""

import os
import socket
from binascii import hexlify

from chumicro_mqtt import MQTTConnectError
from chumicro_mqtt.client import MQTTClient, ProtocolState
from chumicro_sockets.sockets_factory import fixed_connector_factory
from chumicro_timing import ticks_ms

from .health import Health
from .link import Link
from .wifi import Wifi

MAX_MESSAGE_BYTES = 512
_KEEP_ALIVE_S = 10
_TIMEOUT_S = 4
_RETRY_MS = 500
_REFUSED_RETRY_MS = 5000
_LOOKUP_MS = 60_000
_WANTS_TO_WRITE = 2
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
        self._client: MQTTClient | None = None
        self._retry_ms = 0
        self._now_ms = 0
        self._address = self._host if self._host.replace(".", "").isdigit() else ""
        self._lookup_ms: int | None = None if self._address else 0

    def poll(self, now_ms: int) -> None:
        self._now_ms = now_ms
        try:
            if not self._wifi.connected:
                self._close()
                self._health.clear("broker")
            elif self._client:
                self._work(self._client)
            elif now_ms >= self._retry_ms:
                self._open()
        except Exception as error:  # whatever went wrong, a new connection is the cure
            self._fail(error)

    def send(self, kind: str, payload: bytes) -> None:
        try:
            if self._client:
                self._client.publish(self._prefix + kind, payload)
                self._work(self._client)
        except Exception as error:
            self._fail(error)

    def _open(self) -> None:
        if self._lookup_ms is not None and self._now_ms >= self._lookup_ms:
            self._look_up_name()
        if not self._address:
            raise OSError("that name was not found")
        # A new client each time: a broker may confuse a reused id with its dead connection.
        client = self._client = MQTTClient(
            transport_factory=fixed_connector_factory(self._address, self._port),
            client_id="trestle-" + hexlify(os.urandom(6)).decode(),
            username=self._device,
            password=self._password,
            keep_alive_seconds=_KEEP_ALIVE_S,
            ack_timeout_seconds=_TIMEOUT_S,
            rx_buffer_size=MAX_MESSAGE_BYTES,
            when_disconnected="raise",
        )
        client.on_message = self._on_message
        client.subscribe(self._prefix + "ack")
        client.subscribe(self._prefix + "sync")
        client.connect()
        self.busy = True

    def _look_up_name(self) -> None:
        # It blocks for seconds when nobody answers, so it is tried seldom.
        self._lookup_ms = self._now_ms + _LOOKUP_MS
        try:
            self._address = str(socket.getaddrinfo(self._host, self._port)[0][-1][0])
        except OSError:
            self._health.count("failed_lookups")

    def _work(self, client: MQTTClient) -> None:
        client.handle(ticks_ms())
        if client.state == ProtocolState.FAILED:
            self._fail(client.last_error)
            return
        if client.state == ProtocolState.CONNECTED and not self.connected:
            client.io_socket.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.connected = True
            self.heartbeat_due_ms = self._now_ms
            self._health.clear("broker")
            self._health.count("broker_connects")
        self.busy = not self.connected or bool(client.io_interest(0) & _WANTS_TO_WRITE)

    def _on_message(self, topic: str, payload: bytes) -> None:
        self.inbox.append((topic[len(self._prefix) :], payload))

    def _fail(self, error: object) -> None:
        self._close()
        broker = f"broker at {self._host}:{self._port}"
        if isinstance(error, MQTTConnectError):
            reason = _REFUSALS.get(error.return_code, f"code {error.return_code}")
            self._health.report("broker", "broker_refused", f"The {broker} refused: {reason}.")
            self._retry_ms = self._now_ms + _REFUSED_RETRY_MS
        else:
            self._health.report("broker", "no_broker", f"No answer from the {broker} ({error}).")
            self._retry_ms = self._now_ms + _RETRY_MS

    def _close(self) -> None:
        client, self._client = self._client, None
        self.connected = self.busy = False
        self.heard_ms = None
        if client:
            client.disconnect()
