"""One MQTT 3.1.1 connection at QoS 0 that never blocks.

It is our own because umqtt blocks, and chumicro-mqtt takes the heap in which a Pico W must keep
its samples during an outage.
"""

import errno
import select
import socket
import struct
import sys

from micropython import const

from .message import Message

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_PACKET_BYTES = 600
_READ_BYTES = const(256)
_CONNECT = const(0x10)
_CONNACK = const(0x20)
_PUBLISH = const(0x30)
_SUBSCRIBE = const(0x82)
_SUBACK = const(0x90)
_PING = const(0xC0)
_PING_ANSWER = const(0xD0)
_CLEAN_WITH_PASSWORD = const(0xC2)
_NOT_AUTHORISED = const(5)

_KEEP_ALIVE_S = const(10)
_DIAL_MS = const(2000)
_LOGIN_MS = const(4000)
_PING_MS = const(2500)
_DEAD_MS = const(6000)
# When a Pico's 8 kB of TCP memory is full, even a non-blocking write blocks for 10 s. A dead link
# would fill it, so we write only this much beyond the last ping that the broker has answered.
_WINDOW_BYTES = 3600 if sys.platform == "rp2" else 1 << 29
_SEGMENT_OVERHEAD_BYTES = const(100)


class Refused(Exception):
    """Its argument is the broker's return code."""


def _text(text: str) -> bytes:
    data = text.encode()
    return struct.pack(">H", len(data)) + data


def _packet(kind: int, body: bytes = b"", bytes_to_follow: int = 0) -> bytes:
    header, size = [kind], len(body) + bytes_to_follow
    while size > 127:
        header.append(size & 127 | 128)
        size >>= 7
    header.append(size)
    return bytes(header) + body


class MqttConnection:
    """Any fault raises OSError or Refused; close it then, and make another."""

    def __init__(
        self, address: "Any", login: tuple[str, str, str], topics: list[str], now_ms: int
    ) -> None:
        """`login` is the client id, user name and password."""
        self.accepted = False
        self.oversized = 0
        start = _text("MQTT") + struct.pack(">BBH", 4, _CLEAN_WITH_PASSWORD, _KEEP_ALIVE_S)
        self._unsent = _packet(_CONNECT, start + b"".join([_text(part) for part in login]))
        self._topics = topics
        self._heard_ms = now_ms
        self._unconfirmed_bytes = 0
        self._pinged_bytes = 0  # what the answer to our ping will confirm
        self._buffer = memoryview(bytearray(_READ_BYTES))
        self._unread = b""
        self._skip_bytes = 0
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_STREAM)
        self._dialling: select.poll | None = select.poll()
        try:
            self._socket.setblocking(False)
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._socket.connect(address)
        except OSError as error:
            if error.errno != errno.EINPROGRESS:
                self.close()
                raise
        self._dialling.register(self._socket, select.POLLOUT)

    def is_busy(self) -> bool:
        return not self.accepted or bool(self._unsent) or self._unconfirmed_bytes >= _WINDOW_BYTES

    def close(self) -> None:
        self._socket.close()

    def publish(self, topic: str, message: Message) -> None:
        self._send(message.between(_packet(_PUBLISH, _text(topic), len(message.payload()))))

    def poll(self, now_ms: int) -> list[tuple[str, bytes]]:
        """The messages that have come, as topic and payload."""
        messages: list[tuple[str, bytes]] = []
        if self._dialling and not self._answered(self._dialling, now_ms):
            return messages
        if self._unsent:
            self._send(b"")
        size = self._socket.readinto(self._buffer)
        if size == 0:
            raise OSError("it closed the connection")
        if size:
            self._heard_ms = now_ms
            skipped = min(size, self._skip_bytes)
            self._skip_bytes -= skipped
            self._unread += bytes(self._buffer[skipped:size])
            while self._take_packet(messages):
                pass
        elif now_ms - self._heard_ms >= (_DEAD_MS if self.accepted else _LOGIN_MS):
            raise OSError("it fell silent")
        due = now_ms - self._heard_ms >= _PING_MS or self._unconfirmed_bytes >= _WINDOW_BYTES // 2
        if due and self.accepted and not self._pinged_bytes:
            self._send(_packet(_PING))
            self._pinged_bytes = self._unconfirmed_bytes
        return messages

    def _answered(self, poller: select.poll, now_ms: int) -> bool:
        for event in poller.poll(0):
            if event[1] & (select.POLLERR | select.POLLHUP):
                raise OSError("nothing listens there")
            self._dialling = None
            return True
        if now_ms - self._heard_ms >= _DIAL_MS:
            raise OSError("timed out")
        return False

    def _send(self, packet: bytes | memoryview) -> None:
        if packet:
            self._unconfirmed_bytes += len(packet) + _SEGMENT_OVERHEAD_BYTES
        data = self._unsent + bytes(packet) if self._unsent else packet
        self._unsent = bytes(data[self._socket.write(data) or 0 :])

    def _take_packet(self, messages: list[tuple[str, bytes]]) -> bool:
        data, size = self._unread, 0
        for at in range(1, 5):
            if at >= len(data):
                return False
            size |= (data[at] & 127) << 7 * (at - 1)
            if data[at] < 128:
                break
        end = at + 1 + size
        if end > MAX_PACKET_BYTES and data[0] & 0xF0 == _PUBLISH:
            self.oversized += 1
            self._skip_bytes = max(0, end - len(data))
        elif end > MAX_PACKET_BYTES:
            raise OSError("it is not an MQTT broker")
        elif end > len(data):
            return False
        else:
            self._handle(data[0], data[at + 1 : end], messages)
        self._unread = data[end:]
        return True

    def _handle(self, kind: int, body: bytes, messages: list[tuple[str, bytes]]) -> None:
        if kind == _CONNACK and len(body) == 2 and not self.accepted:
            if body[1]:
                raise Refused(body[1])
            self.accepted = True
            filters = b"".join([_text(topic) + b"\x00" for topic in self._topics])
            self._send(_packet(_SUBSCRIBE, b"\x00\x01" + filters))
        elif kind == _SUBACK:
            if b"\x80" in body[2:]:
                raise Refused(_NOT_AUTHORISED)
        elif kind & 0xFE == _PUBLISH:
            for topic in self._topics:
                start = _text(topic)
                if body.startswith(start):
                    messages.append((topic, body[len(start) :]))
        elif kind == _PING_ANSWER:
            self._unconfirmed_bytes -= self._pinged_bytes
            self._pinged_bytes = 0
        else:
            raise OSError("it is not an MQTT broker")
