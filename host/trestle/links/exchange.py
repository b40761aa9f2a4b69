"""Where every link's messages meet the venue."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from threading import Lock
from typing import Protocol

from trestle.links import wire
from trestle.tables.errors import StorageFailed
from trestle.tables.reports import Ack, DieEvent, Heartbeat, Sync
from trestle.tables.venue import Venue

# A node sends about 11 a second, and a few hundred at once after an outage.
MESSAGES_PER_S = 100
MESSAGE_BURST = 400
MAX_SENDERS = 1_000
COMMIT_SAMPLES_S = 0.3
COMPLAIN_EVERY_S = 60.0

log = logging.getLogger(__name__)


class Link(Protocol):
    name: str

    def send(self, device: str, kind: str, payload: bytes) -> None:
        """Never blocks for long, and may lose the message."""


@dataclass
class _Sender:
    link: Link
    allowance: float
    heard_s: float
    complained_s: float = float("-inf")


class Exchange:
    def __init__(self, venue: Venue) -> None:
        self._intake = venue.intake
        self._clock = venue.clock
        self.rejected = venue.devices.rejected
        self._senders: dict[str, _Sender] = {}
        self._lock = Lock()
        self._committed_s = self._clock()

    def receive(self, link: Link, device: str, kind: str, payload: bytes) -> None:
        """Never raises: one node's bad message must not stop the link that all of them share."""
        if not wire.DEVICE_ID.fullmatch(device):
            self.rejected["malformed"] += 1
            return
        sender = self._sender(link, device)
        try:
            if sender.allowance < 1:
                raise wire.BadMessage("flood", f"more than {MESSAGES_PER_S} messages a second")
            sender.allowance -= 1
            report = wire.decode(kind, payload)
            if isinstance(report, Heartbeat):
                self._reply(link, device, self._intake.heartbeat(device, report, link.name))
            elif isinstance(report, DieEvent):
                self._reply(link, device, self._intake.event(device, report))
            else:
                sender.link = link
                self._intake.samples(device, report)
        except wire.BadMessage as error:
            self.rejected[error.reason] += 1
            if sender.heard_s - sender.complained_s > COMPLAIN_EVERY_S:
                sender.complained_s = sender.heard_s
                log.warning("Ignored a message from %s: %s.", device, error)
        except StorageFailed:
            pass  # unacknowledged, so it will come again; the screens say why
        except Exception:
            self.rejected["failed"] += 1
            log.exception("A %s message from %s could not be handled.", kind, device)

    def tick(self) -> None:
        if abs(self._clock() - self._committed_s) >= COMMIT_SAMPLES_S:
            self._committed_s = self._clock()
            with suppress(StorageFailed):
                for device, ack in self._intake.commit_samples():
                    if sender := self._senders.get(device):
                        self._reply(sender.link, device, ack)

    def _sender(self, link: Link, device: str) -> _Sender:
        now_s = self._clock()
        with self._lock:
            sender = self._senders.pop(device, None) or _Sender(link, MESSAGE_BURST, now_s)
            self._senders[device] = sender  # last, so that the longest silent is first
            if len(self._senders) > MAX_SENDERS:
                del self._senders[next(iter(self._senders))]
            earned = max(now_s - sender.heard_s, 0) * MESSAGES_PER_S
            sender.allowance, sender.heard_s = min(sender.allowance + earned, MESSAGE_BURST), now_s
            return sender

    def _reply(self, link: Link, device: str, reply: Ack | Sync | None) -> None:
        if reply is not None:
            link.send(device, *wire.encode(reply))
