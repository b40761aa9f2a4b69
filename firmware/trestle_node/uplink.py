"""The node's side of the protocol: heartbeats, records and the host's answers."""

import json
import os
from binascii import b2a_base64, hexlify

from micropython import const

from .clock import Clock
from .dice import read_event
from .health import Health
from .link import Link
from .message import Message
from .outbox import Outbox

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterable

_HEARTBEAT_MS = const(1000)
_HOST_SILENT_MS = const(3500)
# A token's time of arrival sets the host's idea of our clock, so we watch closely for it.
_TOKEN_WAIT_MS = const(200)
_SENDING_POLL_MS = const(2)
_WAITING_POLL_MS = const(10)
_IDLE_POLL_MS = const(100)
_PIECE_BYTES = const(162)  # a multiple of three, and small enough for a crowded heap
_PROBLEM_BYTES = const(400)  # that no crowd of dice may take


def _json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


class Uplink:
    def __init__(
        self,
        clock: Clock,
        health: Health,
        events: Outbox,
        batches: Outbox,
        describe: "Callable[[], tuple[dict[str, object], Iterable[object]]]",
        obey: "Callable[[list[str], bool, bool], None]",
    ) -> None:
        self.links: list[Link] = []  # in order of preference
        self._clock = clock
        self._health = health
        self._events = events
        self._batches = batches
        self._describe = describe
        self._obey = obey  # the GoDice to hold, whether to scan, and whether an alarm stands
        self._boot = hexlify(os.urandom(4)).decode()
        self._message = Message()
        self._route: Link | None = None
        self._token: tuple[int, int] | None = None
        self._token_due_ms = 0

    def step(self) -> int:
        """Do one short turn of work, and return how many milliseconds may pass before the next."""
        now_ms = self._clock.now_ms()
        for link in self.links:
            link.poll(now_ms)
            while link.inbox:
                kind, payload = link.inbox.pop(0)
                if self._receive(kind, payload, now_ms):
                    link.heard_ms = now_ms
                else:
                    self._health.count("bad_messages")
        self._beat(now_ms)
        self._choose_route(now_ms)
        if self.send_next():
            return _SENDING_POLL_MS
        waiting = self._route and (now_ms < self._token_due_ms or self._events.in_flight)
        busy = self.links[0].busy or self.links[-1].busy
        return _WAITING_POLL_MS if waiting or busy else _IDLE_POLL_MS

    def host_answers(self) -> bool:
        return self._route is not None

    def beat_now(self) -> None:
        for link in self.links:
            link.heartbeat_due_ms = 0

    def send_next(self, weight_first: bool = False) -> bool:
        """Send one record, if any is due. Only one: a serial write can block for half a second."""
        link = self._route
        if link is None or link.busy or not link.connected:
            return False
        now_ms = self._clock.now_ms()
        record = None if weight_first else self._events.take(now_ms)
        if record:
            self._begin(self._events, record).add(read_event(record[2]) + b"}")
            link.send("event", self._message)
            return True
        record = self._batches.take(now_ms)
        if record:
            message = self._begin(self._batches, record)
            message.add(b'"data":"')
            for at in range(0, len(record[2]), _PIECE_BYTES):
                piece = bytes(record[2][at : at + _PIECE_BYTES])
                message.add(b2a_base64(piece, newline=False))
            message.add(b'"}')
            link.send("samples", message)
            return True
        return False

    def _begin(self, outbox: Outbox, record: tuple[int, int, object]) -> Message:
        start = '{"v":1,"boot":"%s","t_ms":%d,"seq":%d,"oldest":%d,'
        self._message.begin((start % (self._boot, record[1], record[0], outbox.oldest)).encode())
        return self._message

    def _choose_route(self, now_ms: int) -> None:
        route = None
        for link in self.links:
            if link.heard_ms is not None and now_ms - link.heard_ms < _HOST_SILENT_MS:
                route = link
                break
        if route is not self._route:
            self._route = route
            self._events.rewind()
            self._batches.rewind()

    def _beat(self, now_ms: int) -> None:
        written = False
        for link in self.links:
            if link.connected and not link.busy and now_ms >= link.heartbeat_due_ms:
                # On whole seconds, so that the links share one message.
                link.heartbeat_due_ms = now_ms - now_ms % _HEARTBEAT_MS + _HEARTBEAT_MS
                if not written:
                    self._write_heartbeat()
                    written = True
                link.send("heartbeat", self._message)
                self._token_due_ms = now_ms + _TOKEN_WAIT_MS

    def _write_heartbeat(self) -> None:
        facts, dice = self._describe()
        message = self._message  # written in pieces, which a crowded heap can still find room for
        message.begin(
            ('{"v":1,"boot":"%s","t_ms":%d,' % (self._boot, self._clock.now_ms())).encode()
        )
        if self._token:
            message.add(('"token":%d,"token_t_ms":%d,' % self._token).encode())
        message.add(_json(facts)[1:-1])
        message.add(b',"counters":' + _json(self._health.counters))
        self._add_list(b',"dice":[', dice, _PROBLEM_BYTES)
        self._add_list(b',"problems":[', self._health.problems.values(), 0)
        message.add(b"}")

    def _add_list(self, start: bytes, items: "Iterable[object]", spare_bytes: int) -> None:
        """As many as fit."""
        self._message.add(start)
        comma = b""
        for item in items:
            text = comma + _json(item)
            if self._message.has_room(len(text) + spare_bytes):
                self._message.add(text)
                comma = b","
        self._message.add(b"]")

    def _receive(self, kind: str, payload: bytes, now_ms: int) -> bool:
        try:
            message = json.loads(payload)
        except (ValueError, RuntimeError):
            return False
        if not isinstance(message, dict) or message.get("v") != 1:
            return False
        return self._sync(message, now_ms) if kind == "sync" else self._ack(message, now_ms)

    def _sync(self, message: "dict[str, Any]", now_ms: int) -> bool:
        token, connect = message.get("token"), message.get("connect", [])
        if type(token) is not int or not isinstance(connect, list):
            return False
        if not self._token or token != self._token[0]:  # a host repeats it with news in between
            self._token = (token, now_ms)
        self._token_due_ms = now_ms
        godice = [die for die in connect if isinstance(die, str)]
        self._obey(godice, message.get("scan") is not False, message.get("alarm") is True)
        return True

    def _ack(self, message: "dict[str, Any]", now_ms: int) -> bool:
        events, batches = message.get("events", 0), message.get("samples", 0)
        if message.get("boot") != self._boot or type(events) is not int or type(batches) is not int:
            return False
        self._events.acknowledge(events, now_ms)
        self._batches.acknowledge(batches, now_ms)
        return True
