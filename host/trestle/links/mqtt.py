"""The host as an MQTT client, of its own broker or of Mosquitto."""

import logging
import socket
from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import Event, Lock
from typing import Any
from urllib.parse import unquote, urlsplit

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from trestle.links.exchange import Exchange
from trestle.protocol.wire import KINDS_FROM_NODES

PREFIX = "trestle/v1"
HOST_USER = "trestle_host"  # no device id has an underscore
KEEPALIVE_S = 10
HUSH_S = 30.0

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class BrokerAddress:
    host: str
    port: int
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    tls: bool = False

    @classmethod
    def parse(cls, url: str) -> "BrokerAddress":
        """Raises ValueError, which never repeats the URL, since that may hold a password."""
        try:
            parts = urlsplit(url if "://" in url else f"mqtt://{url}")
            tls = parts.scheme == "mqtts"
            port = parts.port or (8883 if tls else 1883)
        except ValueError:
            parts = urlsplit("")
        if parts.scheme not in ("mqtt", "mqtts") or not parts.hostname:
            raise ValueError("write it as mqtt://[USER:PASSWORD@]HOST[:PORT]")
        user, password = (each and unquote(each) for each in (parts.username, parts.password))
        return cls(parts.hostname, port, user, password, tls)

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


class MqttLink:
    """Keeps trying, so the broker may start later than the host, or restart."""

    name = "mqtt"

    def __init__(
        self, address: BrokerAddress, exchange: Exchange, kinds: Sequence[str] = KINDS_FROM_NODES
    ) -> None:
        self._kinds = kinds
        self._subscribed = Event()
        self._address = address
        self._exchange = exchange
        self._trouble: str | None = None
        self._closing = False
        self._topics: set[str] = set()
        self._hushed: set[str] = set()
        self._hushed_s = 0.0
        self._clock = exchange.clock
        self._subscribing = Lock()  # guards the two sets
        self._client = client = client_for(address)
        client.on_connect = self._on_connect
        client.on_connect_fail = lambda *_: self._complain("does not answer")
        client.on_disconnect = self._on_disconnect
        client.on_subscribe = lambda *_: self._subscribed.set()
        client.on_message = self._on_message
        client.loop_start()

    def send(self, device: str, kind: str, payload: bytes) -> None:
        if self._subscribed.is_set():
            self._client.publish(f"{PREFIX}/{device}/{kind}", payload)

    def hush(self, device: str) -> None:
        """Even reading a flood takes time, so start afresh and ask for everyone else by name."""
        if device not in self._hushed:
            with self._subscribing:
                self._hushed_s = self._hushed_s if self._hushed else self._clock()
                self._hushed.add(device)
            # Megabytes of it may be waiting here. Nodes send again whatever of theirs goes too.
            if connection := self._client.socket():
                connection.close()

    def tick(self) -> None:
        if self._hushed and self._clock() - self._hushed_s > HUSH_S:
            with self._subscribing:
                self._hushed = set()
                self._subscribe()

    def close(self) -> None:
        self._closing = True
        self._client.disconnect()
        self._client.loop_stop()

    def _on_connect(
        self, _client: Client, _data: Any, _flags: Any, reason: ReasonCode, _properties: Any
    ) -> None:
        if reason.is_failure:
            self._complain(f"refuses the host ({reason}). Check the user and password in --broker")
            return
        if self._trouble:
            log.warning("The broker at %s is connected.", self._address)
        self._trouble = None
        with self._subscribing:
            self._topics = set()
            self._subscribe()

    def _subscribe(self) -> None:
        devices = set(self._exchange.known_devices()) - self._hushed if self._hushed else {"+"}
        before = self._topics
        self._topics = {f"{PREFIX}/{each}/{kind}" for each in devices for kind in self._kinds}
        # In this order nothing is missed. What comes twice meanwhile counts once.
        if added := self._topics - before:
            self._client.subscribe([(topic, 0) for topic in added])
        if dropped := before - self._topics:
            self._client.unsubscribe(list(dropped))

    def _on_disconnect(self, *_: Any) -> None:
        if self._subscribed.is_set() and not (self._closing or self._hushed):
            self._complain("has hung up")
        self._subscribed.clear()

    def _on_message(self, _: Client, __: Any, message: MQTTMessage) -> None:
        if not message.retain:  # nodes retain nothing, so this would be someone's stale copy
            *_prefix, device, kind = message.topic.split("/")
            self._exchange.receive(self, device, kind, bytes(message.payload))

    def _complain(self, trouble: str) -> None:
        # Of a host's links to one broker, the one that hears heartbeats speaks for all.
        if trouble != self._trouble and "heartbeat" in self._kinds:
            log.warning("The broker at %s %s. Trestle keeps trying.", self._address, trouble)
            self._trouble = trouble


def client_for(address: BrokerAddress) -> Client:
    """It connects once its loop is started, and again whenever it has to."""
    # With no client id the broker makes one up, so no old session can get in the way.
    client = Client(CallbackAPIVersion.VERSION2, client_id="")
    if address.user:
        client.username_pw_set(address.user, address.password)
    if address.tls:
        client.tls_set()
    client.on_socket_open = _no_delay
    client.reconnect_delay_set(0.02, 2)  # type: ignore[arg-type]
    client.connect_async(address.host, address.port, KEEPALIVE_S)
    return client


def _no_delay(_: Client, __: Any, connection: Any) -> None:
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
