"""Where every link's messages meet the devices."""

import logging
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Lock
from typing import Protocol

from trestle.devices.devices import Devices
from trestle.devices.intake import BOOTS_KEPT
from trestle.protocol import wire
from trestle.protocol.messages import Ack, DieEvent, Heartbeat, SampleBatch, Sync
from trestle.protocol.wire import MESSAGES_PER_S
from trestle.rate_limit import TokenBucket
from trestle.refusals import Busy, StorageFailed

MAX_SENDERS = 1_000
MAX_HELD = 300
COMMIT_SAMPLES_S = 0.3
COMPLAIN_EVERY_S = 60.0

log = logging.getLogger(__name__)


class Link(Protocol):
    name: str

    def send(self, device: str, kind: str, payload: bytes) -> None:
        """Never blocks for long, and may lose the message."""

    def hush(self, device: str) -> None:
        """`device` is flooding. Keep it from delaying others who share this link."""


@dataclass
class _Sender:
    bucket: TokenBucket
    links: dict[str, Link] = field(default_factory=dict)  # by boot, since twins may be on two
    # Each series waits here while its table is busy, so that no other table waits behind it.
    held: dict[str, deque[DieEvent | SampleBatch]] = field(default_factory=dict)
    lock: Lock = field(default_factory=Lock)


class Exchange:
    def __init__(self, devices: Devices) -> None:
        self._intake = devices.intake
        self.clock = devices.clock
        self._devices = devices
        self.rejected = devices.rejected
        self.amend_sync: Callable[[Link, str, Heartbeat, Sync], Sync] = lambda *given: given[-1]
        self._senders: dict[str, _Sender] = {}
        self._complained_s: dict[str, float] = {}
        self._lock = Lock()
        devices.on_free_table = self.pass_on_held
        self._committed_s = self.clock()

    def receive(self, link: Link, device: str, kind: str, payload: bytes) -> None:
        """Never raises: one node's bad message must not stop the link that all of them share."""
        now_s = self.clock()
        sender = self._sender(device[:40])
        try:
            if not sender.bucket.spend(now_s):
                link.hush(device)
                raise wire.BadMessage("flood", f"more than {MESSAGES_PER_S} messages a second")
            if not wire.DEVICE_ID.fullmatch(device):
                raise wire.BadMessage("malformed", "a device id has only a-z, 0-9 and -")
            message = wire.decode(kind, payload)
            if isinstance(message, Heartbeat):
                if sync := self._intake.heartbeat(device, message, link.name):
                    self._reply(link, device, self.amend_sync(link, device, message, sync))
            else:
                with sender.lock:
                    sender.links.pop(message.boot, None)
                    sender.links[message.boot] = link
                    if len(sender.links) > BOOTS_KEPT:
                        del sender.links[next(iter(sender.links))]
                    held = sender.held.setdefault(kind, deque())
                    if len(held) < MAX_HELD:
                        held.append(message)
                    self._pass_on(device, sender)
        except wire.BadMessage as error:
            self.rejected[error.reason] += 1
            if now_s - self._complained_s.get(error.reason, float("-inf")) > COMPLAIN_EVERY_S:
                self._complained_s[error.reason] = now_s
                log.warning("Ignored a message from %.40r: %s.", device, error)
        except StorageFailed:
            pass  # unacknowledged, so it will come again; the screens say why
        except Exception:
            self.rejected["failed"] += 1
            log.exception("A %s message from %s could not be handled.", kind, device)

    def pass_on_held(self) -> None:
        """Whoever has a sender's lock is doing so already."""
        with self._lock:
            waiting = [each for each in self._senders.items() if any(tuple(each[1].held.values()))]
        for device, sender in waiting:
            if sender.lock.acquire(blocking=False):
                try:
                    self._pass_on(device, sender)
                finally:
                    sender.lock.release()

    def tick(self) -> None:
        self.pass_on_held()
        if self.clock() - self._committed_s >= COMMIT_SAMPLES_S:
            self._committed_s = self.clock()
            with suppress(StorageFailed):
                for device, ack in self._intake.commit_samples():
                    if known := self._senders.get(device):
                        self._reply(known.links.get(ack.boot), device, ack)

    def known_devices(self) -> list[str]:
        return [node.id for node in self._devices.nodes()]

    def _pass_on(self, device: str, sender: _Sender) -> None:
        for held in sender.held.values():
            while held:
                message = held.popleft()
                try:
                    if isinstance(message, DieEvent):
                        ack = self._intake.event(device, message)
                        self._reply(sender.links.get(message.boot), device, ack)
                    else:
                        self._intake.samples(device, message)
                except StorageFailed:
                    held.clear()  # unacknowledged, so it will come again
                except Busy:
                    held.appendleft(message)
                    return

    def _sender(self, device: str) -> _Sender:
        with self._lock:
            sender = self._senders.pop(device, None) or _Sender(
                TokenBucket(MESSAGES_PER_S, wire.BURST)
            )
            self._senders[device] = sender  # last, so that the longest silent is first
            if len(self._senders) > MAX_SENDERS:
                del self._senders[next(iter(self._senders))]
            return sender

    def _reply(self, link: Link | None, device: str, reply: Ack | Sync | None) -> None:
        if link and reply:
            link.send(device, *wire.encode(reply))
