"""What the host knows of each node, and how far it has got with each of its boots."""

from collections import deque
from dataclasses import dataclass, field

from trestle.devices.node_clock import NodeClock
from trestle.protocol.messages import Ack, Heartbeat
from trestle.store.devices import StoredBoot
from trestle.store.spool import SpooledBatch

ONLINE_S = 4.0
RECENT_BATCHES = 300  # half a minute


class Boot:
    def __init__(self, saved: StoredBoot) -> None:
        self.id = saved.boot
        self.saved = saved
        self.clock = NodeClock(saved.offset_s)
        # Ahead of `saved` until the next commit.
        self.events = saved.events
        self.samples = saved.samples
        self.gap_s = saved.gap_s

    @property
    def ack(self) -> Ack:
        return Ack(self.id, self.saved.events, self.saved.samples)

    def stored(self) -> StoredBoot:
        return StoredBoot(
            self.id,
            self.saved.first_heard_s,
            self.clock.offset_s,
            self.events,
            self.samples,
            self.gap_s,
        )

    def mark_saved(self) -> None:
        self.saved = self.stored()

    def roll_back(self) -> None:
        self.events, self.samples = self.saved.events, self.saved.samples


@dataclass(eq=False)
class Node:
    id: str
    table_id: str | None = None  # None until it is adopted
    boots: dict[str, Boot] = field(default_factory=dict)  # oldest first
    heartbeat: Heartbeat | None = None
    heard_s: float | None = None  # when that heartbeat came
    link: str | None = None
    recent: deque[SpooledBatch] = field(default_factory=lambda: deque(maxlen=RECENT_BATCHES))

    @property
    def newest_boot(self) -> Boot | None:
        return next(reversed(self.boots.values()), None)

    def online(self, now_s: float) -> bool:
        return self.heard_s is not None and now_s - self.heard_s < ONLINE_S
