"""The host's connection for what it tells other programs, apart from those that nodes wait on."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.reasoncodes import ReasonCode

from trestle.links.mqtt import BrokerAddress, client_for

_KEPT = 16


class Publisher:
    """It calls nobody back, so whoever uses it on each tick needs no lock."""

    def __init__(self, address: BrokerAddress, listen_to: Sequence[str] = ()) -> None:
        self.connection = 0  # a new number for each, and 0 while there is none
        self._connections = 0
        self._listen_to = listen_to
        self._heard: deque[bytes] = deque(maxlen=_KEPT)
        self._client = client = client_for(address)
        client.on_connect = self._on_connect
        client.on_disconnect = self._on_disconnect
        client.on_message = self._on_message
        client.loop_start()

    def publish(self, topic: str, payload: bytes) -> None:
        """With no connection, it is dropped."""
        if self.connection:
            self._client.publish(topic, payload)

    def heard(self) -> Iterator[bytes]:
        """What has come since the last call."""
        while self._heard:
            yield self._heard.popleft()

    def close(self) -> None:
        self._client.disconnect()
        self._client.loop_stop()

    def _on_connect(
        self, client: Client, _data: Any, _flags: Any, reason: ReasonCode, _properties: Any
    ) -> None:
        if not reason.is_failure:
            for topic in self._listen_to:
                client.subscribe(topic)
            self._connections += 1
            self.connection = self._connections

    def _on_disconnect(self, *_: Any) -> None:
        self.connection = 0

    def _on_message(self, _: Client, __: Any, message: MQTTMessage) -> None:
        if not message.retain:  # that says nothing about who is there now
            self._heard.append(bytes(message.payload))
