"""States that are said again and again, since the embedded broker cannot be trusted to retain."""

from collections.abc import Callable
from zlib import crc32

import msgspec

from trestle.links.publisher import Publisher
from trestle.sdk import Json

REPEAT_S = 3.0


class Repeater:
    """Publishes a topic's state when it changes, on each new connection, and every `REPEAT_S`."""

    def __init__(self, publisher: Publisher, clock: Callable[[], float]) -> None:
        self._publisher = publisher
        self._clock = clock
        self._connection = 0
        self._payloads: dict[str, bytes] = {}
        self._due_s: dict[str, float] = {}

    def set(self, topic: str, state: Json) -> None:
        if (payload := msgspec.json.encode(state)) != self._payloads.get(topic):
            self._payloads[topic], self._due_s[topic] = payload, self._clock()

    def drop(self, topic: str) -> None:
        self._payloads.pop(topic, None)
        self._due_s.pop(topic, None)

    def tick(self) -> None:
        now_s, connection = self._clock(), self._publisher.connection
        for topic, due_s in self._due_s.items():
            if due_s <= now_s or connection != self._connection:
                self._publisher.publish(topic, self._payloads[topic])
                # Each topic keeps a moment of its own, so no die meets a whole room's at once.
                moment_s = crc32(topic.encode()) / 2**32 * REPEAT_S
                self._due_s[topic] = now_s + REPEAT_S - (now_s - moment_s) % REPEAT_S
        self._connection = connection
