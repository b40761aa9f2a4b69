"""The broker's side of one MQTT 3.1.1 connection at QoS 0."""

CONNECT, PUBLISH, SUBSCRIBE, PING = 1, 3, 8, 12


def _text(body, at):
    end = at + 2 + (body[at] << 8 | body[at + 1])
    return body[at + 2 : end].decode(), end


def publish_packet(topic, payload):
    size = 2 + len(topic) + len(payload)
    length = bytes([size]) if size < 128 else bytes([size & 127 | 128, size >> 7])
    return b"\x30" + length + bytes([0, len(topic)]) + topic.encode() + payload


class MqttSession:
    def __init__(self, password, on_publish):
        self.broken = False
        self.client_id = self.user = self.flags = self.keep_alive_s = self.first_topic = None
        self.subscriptions = []
        self._password = password
        self._on_publish = on_publish  # gives the (topic, payload) pairs to answer with
        self._pending = b""

    def receive(self, data):
        """Returns the bytes to send back."""
        answer = b""
        pending = b"" if self.broken else self._pending + data
        while len(pending) >= 2 + (len(pending) > 1 and pending[1] > 127):
            size, start = pending[1], 2
            if size > 127:
                size, start = size & 127 | pending[2] << 7, 3
            if len(pending) < start + size:
                break
            answer += self._handle(pending[0] >> 4, pending[start : start + size])
            pending = pending[start + size :]
        self._pending = pending
        return answer

    def _handle(self, kind, body):
        if kind == CONNECT:
            self.flags, self.keep_alive_s = body[7], body[8] << 8 | body[9]
            self.client_id, at = _text(body, 10)
            self.user, at = _text(body, at)
            return b"\x20\x02\x00" + bytes([0 if _text(body, at)[0] == self._password else 4])
        if kind == SUBSCRIBE:
            at, granted = 2, b""
            while at < len(body):
                topic, at = _text(body, at)
                self.subscriptions.append(topic)
                at, granted = at + 1, granted + b"\x00"
            return bytes([0x90, 2 + len(granted)]) + body[:2] + granted
        if kind == PUBLISH:
            topic, at = _text(body, 0)
            self.first_topic = self.first_topic or topic
            answers = self._on_publish(topic, body[at:])
            return b"".join(publish_packet(*it) for it in answers if it[0] in self.subscriptions)
        return b"\xd0\x00" if kind == PING else b""
