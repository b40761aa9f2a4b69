"""MQTT 5 for the embedded broker: Home Assistant insists on it, and amqtt knows only 3.1.1.

The two differ in little but *properties*, a block with its length in front that version 5 adds to
most packets. They are dropped on the way in, and added on the way out.
"""

# paho's helpers for version 5 have no types.
# mypy: allow-untyped-calls

from contextlib import suppress
from secrets import token_hex

from paho.mqtt.client import (
    CONNACK,
    DISCONNECT,
    PUBACK,
    PUBCOMP,
    PUBLISH,
    PUBREC,
    PUBREL,
    SUBACK,
    SUBSCRIBE,
    UNSUBACK,
    UNSUBSCRIBE,
)
from paho.mqtt.matcher import MQTTMatcher
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties, VariableByteIntegers

_VERSION_5, _VERSION_311 = b"\0\4MQTT\5", b"\0\4MQTT\4"
_CLEAN_START, _HAS_WILL = 0x02, 0x04
_SUBSCRIPTION_ID = b"\x0b"
_LEAVE_THE_WILL = b"\x04"
_REFUSALS = {1: 0x84, 2: 0x85, 3: 0x88, 4: 0x86, 5: 0x87}  # a CONNACK's, in each version


class BadPacket(ConnectionResetError):
    """Its sender is hung up on."""


def is_version_5(connect: bytes) -> bool:
    return _Fields(connect).rest().startswith(_VERSION_5)


class Mqtt5Translator:
    """For one connection. Each method takes a whole packet, and returns one."""

    def __init__(self, max_packet_bytes: int) -> None:
        self._max_packet_bytes = max_packet_bytes
        self._assigned_id = ""
        self._subscription_ids = MQTTMatcher()  # by filter; 0 for none
        self._unsubscribing: dict[bytes, int] = {}  # how many filters, by packet id

    def connect(self, packet: bytes) -> bytes:
        fields = _Fields(packet)
        fields.take(len(_VERSION_5))
        flags, keep_alive = fields.take(1)[0], fields.take(2)
        fields.properties()
        if not (client_id := fields.text()):
            client_id = self._assigned_id = token_hex(8)
        if flags & _HAS_WILL:
            fields.properties()
        header = _VERSION_311 + bytes([flags | _CLEAN_START]) + keep_alive
        return fields.rebuilt(header + _text(client_id) + fields.rest())

    def from_client(self, packet: bytes) -> bytes:
        fields = _Fields(packet)
        if fields.kind == PUBLISH:
            header = _text(fields.text()) + fields.publish_id()
            fields.properties()
            return fields.rebuilt(header + fields.rest())
        if fields.kind in (PUBACK, PUBREC, PUBREL, PUBCOMP):
            return fields.rebuilt(fields.take(2))
        if fields.kind == SUBSCRIBE:
            return self._subscribe(fields)
        if fields.kind == UNSUBSCRIBE:
            return self._unsubscribe(fields)
        if fields.kind == DISCONNECT:
            if fields.rest().startswith(_LEAVE_THE_WILL):
                raise ConnectionResetError("which is how 3.1.1 asks for the will to be sent")
            return fields.rebuilt(b"")
        return packet

    def to_client(self, packet: bytes) -> bytes:
        fields = _Fields(packet)
        if fields.kind == PUBLISH:
            topic = fields.text()
            header = _text(topic) + fields.publish_id()
            return fields.rebuilt(header + self._ids_of(topic) + fields.rest())
        if fields.kind == CONNACK:
            code = _REFUSALS.get(fields.take(2)[1], 0)
            return fields.rebuilt(bytes([0, code]) + self._terms())
        if fields.kind == SUBACK:
            return fields.rebuilt(fields.take(2) + _block(b"") + fields.rest())
        if fields.kind == UNSUBACK:
            packet_id = fields.take(2)
            successes = bytes(self._unsubscribing.pop(packet_id, 1))
            return fields.rebuilt(packet_id + _block(b"") + successes)
        return packet

    def _subscribe(self, fields: "_Fields") -> bytes:
        body = fields.take(2)
        asked = Properties(PacketTypes.SUBSCRIBE)
        try:
            asked.unpack(_block(fields.properties()))
        except Exception as error:  # paho has no one error for bad properties
            raise BadPacket from error
        while fields.remain:
            topic_filter, qos = fields.text(), fields.take(1)[0] & 3
            body += _text(topic_filter) + bytes([qos])
            self._subscription_ids[topic_filter] = getattr(asked, "SubscriptionIdentifier", [0])[0]
        return fields.rebuilt(body)

    def _unsubscribe(self, fields: "_Fields") -> bytes:
        packet_id, filters = fields.take(2), []
        fields.properties()
        while fields.remain:
            filters.append(fields.text())
            with suppress(KeyError):
                del self._subscription_ids[filters[-1]]
        self._unsubscribing[packet_id] = len(filters)
        return fields.rebuilt(packet_id + b"".join(map(_text, filters)))

    def _ids_of(self, topic: str) -> bytes:
        ids = set(self._subscription_ids.iter_match(topic)) - {0}
        return _block(b"".join(_SUBSCRIPTION_ID + VariableByteIntegers.encode(n) for n in ids))

    def _terms(self) -> bytes:
        terms = Properties(PacketTypes.CONNACK)
        terms.MaximumPacketSize = self._max_packet_bytes
        terms.SessionExpiryInterval = terms.SharedSubscriptionAvailable = 0
        if self._assigned_id:
            terms.AssignedClientIdentifier = self._assigned_id
        return bytes(terms.pack())


class _Fields:
    """Reads a packet from the front."""

    def __init__(self, packet: bytes) -> None:
        self._packet, self._at = bytes(packet), 1
        self.kind = packet[0] & 0xF0
        self._length()

    @property
    def remain(self) -> bool:
        return self._at < len(self._packet)

    def take(self, count: int) -> bytes:
        self._at += count
        if self._at > len(self._packet):
            raise BadPacket
        return self._packet[self._at - count : self._at]

    def rest(self) -> bytes:
        return self.take(len(self._packet) - self._at)

    def text(self) -> str:
        try:
            return self.take(int.from_bytes(self.take(2))).decode()
        except UnicodeDecodeError as error:
            raise BadPacket from error

    def publish_id(self) -> bytes:
        """At QoS 0 there is none."""
        return self.take(2 if self._packet[0] & 0x06 else 0)

    def properties(self) -> bytes:
        return self.take(self._length())

    def rebuilt(self, body: bytes) -> bytes:
        return self._packet[:1] + _block(body)

    def _length(self) -> int:
        try:
            length, size = VariableByteIntegers.decode(self._packet[self._at : self._at + 4])
        except Exception as error:  # which one depends on paho's version
            raise BadPacket from error
        self._at += size
        return int(length)


def _text(text: str) -> bytes:
    return len(encoded := text.encode()).to_bytes(2) + encoded


def _block(content: bytes) -> bytes:
    return bytes(VariableByteIntegers.encode(len(content))) + content
