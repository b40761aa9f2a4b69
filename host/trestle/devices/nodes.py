"""What the host knows of each node, and how far it has got with each of its boots."""

from collections import deque
from dataclasses import dataclass, field
from math import inf

from trestle.devices.node_clock import NodeClock
from trestle.protocol.messages import Ack, Heartbeat
from trestle.store.devices import StoredBoot
from trestle.store.spool import SpooledBatch

ONLINE_S = 4.0
RECENT_BATCHES = 300  # half a minute, as the firmware sends them
# A new boot waits until the last has been silent for this long, since it may be another board.
TAKE_OVER_S = 2.5
_OVERLAP_S = 1.0


class Boot:
    def __init__(self, saved: StoredBoot, heard_s: float) -> None:
        self.heard_s = heard_s  # its latest heartbeat, or the start of the host
        self.is_heard = False  # since the host started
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
    boot: Boot | None = None  # the one that speaks for it
    restarted_s: float = -inf
    twin_s: float = -inf  # when another board was last heard with its id
    heartbeat: Heartbeat | None = None
    heard_s: float | None = None  # when that heartbeat came
    link: str | None = None
    recent: deque[SpooledBatch] = field(default_factory=lambda: deque(maxlen=RECENT_BATCHES))

    def hear(self, boot: Boot, heartbeat: Heartbeat, now_s: float) -> bool:
        """Whether `boot` speaks for this node. Of two that are alive, the earlier does."""
        boot.clock.hear(heartbeat, now_s)
        boot.heard_s, boot.is_heard = now_s, True
        # A heartbeat that was only held up on its way was sent before the next boot began.
        alive_s = boot.clock.event_time_s(heartbeat.t_ms) - _OVERLAP_S
        outlived = [
            other
            for other in self.boots.values()
            if other.is_heard and boot.saved.first_heard_s < other.saved.first_heard_s < alive_s
        ]
        if any(now_s - other.heard_s < TAKE_OVER_S for other in outlived):
            self.twin_s = now_s
        if self.boot is None or self.boot in outlived:
            self.boot = boot
        elif self.is_waiting(boot):
            if now_s - self.boot.heard_s > TAKE_OVER_S:
                self.boot, self.restarted_s = boot, now_s
        elif now_s - self.boot.heard_s > TAKE_OVER_S and alive_s > self.boot.saved.first_heard_s:
            self.boot = boot  # the host has restarted, and the later board has gone
        return self.boot is boot

    def is_waiting(self, boot: Boot) -> bool:
        """Nothing is taken from such a boot yet, so its board keeps all that it has to say."""
        return self.boot is not None and boot.saved.first_heard_s > self.boot.saved.first_heard_s

    def has_twin(self, now_s: float) -> bool:
        return now_s - self.twin_s < ONLINE_S

    @property
    def may_weigh(self) -> bool:
        return self.heartbeat is None or self.heartbeat.channels > 0

    def online(self, now_s: float) -> bool:
        return self.heard_s is not None and now_s - self.heard_s < ONLINE_S
