"""A board's `bluetooth.BLE`, with the sharp edges of the real one."""

import errno
import itertools
import random
import uuid
from collections.abc import Callable
from dataclasses import dataclass

from trestle.sim.board.die import VirtualDie
from trestle.sim.board.godice import SetUpStep, VirtualGoDice
from trestle.sim.board.radio import VirtualRadio
from trestle.sim.board.scheduler import Scheduler

_INTERVAL_US = 40_000
_SUPERVISION_US = 2_560_000
_FAILED_START_US = {True: 2_000_000, False: 15_000_000}  # on an ESP32, and on a Pico
_CROWD_STEP_US, _STRANGER_INTERVAL_US = 25_000, 187_500
_PHONE = bytes.fromhex("02011a020a0c0bff4c001006010203040506")
_NOBODY = (255, bytes(6))
_WRITE_HANDLE, _NOTIFY_HANDLE, _SUBSCRIPTION_HANDLE = 13, 15, 16


class Uuid:
    def __init__(self, value: "str | int | Uuid") -> None:
        self.value: object = uuid.UUID(value) if isinstance(value, str) else value
        if isinstance(value, Uuid):
            self.value = value.value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Uuid) and self.value == other.value


def _uart(number: int) -> Uuid:
    return Uuid(f"6e40000{number}-b5a3-f393-e0a9-e50e24dcca9e")


def _error(code: int) -> OSError:
    return OSError(code, errno.errorcode[code])


@dataclass
class _Connection:
    die: VirtualGoDice
    heard_us: int
    subscribed: bool = False
    discovering: bool = False


class Ble:
    def __init__(
        self,
        radio: VirtualRadio,
        esp32: bool,
        scheduler: Scheduler,
        chance: random.Random,
        works: Callable[[], bool],
    ) -> None:
        self.packets_heard = 0
        self._works = works
        self._crowded = False
        self.links: dict[int, _Connection] = {}
        self._radio = radio
        self._esp32 = esp32
        self._scheduler = scheduler
        self._chance = chance
        self._handler: Callable[[int, tuple[object, ...]], None] | None = None
        self._on = False
        self._duty = 0.0  # the share of the time for which it is scanning
        self._asks_for_responses = False
        self._followed = 0
        self._attempt: object | None = None
        self._handles = itertools.count(1)

    def active(self, on: bool) -> None:
        if on and not self._works():
            self._scheduler.stall(_FAILED_START_US[self._esp32])
            raise _error(errno.ETIMEDOUT)
        self._on = on
        if not on:
            self._duty = 0.0
            for link in self.links.values():
                if link.die.central is link:
                    link.die.drop_link()
            self.links.clear()

    def irq(self, handler: Callable[[int, tuple[object, ...]], None]) -> None:
        self._handler = handler

    def gap_scan(
        self,
        duration_ms: int | None,
        interval_us: int = 1_280_000,
        window_us: int = 11_250,
        active: bool = False,
        /,
    ) -> None:
        if not self._on:
            raise _error(errno.ENODEV)
        if duration_ms is None:
            if self._duty:
                self._duty = 0.0
                self.deliver(6)
        elif self._duty or self._attempt:
            raise _error(errno.EALREADY if self._duty else errno.EBUSY)
        elif not 2500 <= window_us <= interval_us <= 10_240_000:
            raise _error(errno.EINVAL)
        else:
            self._duty, self._asks_for_responses = window_us / interval_us, active

    def gap_connect(self, kind: int | None, address: bytes = b"", scan_ms: int = 2000, /) -> None:
        if kind is None:
            return self._give_up(self._attempt)
        if self._attempt:
            raise _error(errno.EALREADY)
        if len(self.links) >= (4 if self._esp32 else 1):
            raise _error(errno.ENOMEM if self._esp32 else errno.ENOTCONN)
        if any(link.die.address == address for link in self.links.values()):
            raise _error(errno.EIO)
        self.gap_scan(None)
        attempt = self._attempt = object()
        self._scheduler.after(3 * _INTERVAL_US, lambda: self._connect(attempt, kind, address))
        if self._esp32:  # a Pico waits for ever
            self._scheduler.after(scan_ms * 1000, lambda: self._give_up(attempt))
        return None

    def gap_disconnect(self, handle: int, /) -> bool:
        self._scheduler.after(_INTERVAL_US, lambda: self._disconnect(handle))
        return handle in self.links

    def gattc_discover_services(self, handle: int, _wanted: Uuid, /) -> None:
        self._answer(handle, "services", (9, 11, 16, _uart(1)), (10, 0))

    def gattc_discover_characteristics(self, handle: int, start: int, end: int, /) -> None:
        if any(link.discovering for link in self.links.values()):
            raise _error(errno.EBUSY)
        rows = [(13, _WRITE_HANDLE, 0x0C, _uart(2)), (16, _NOTIFY_HANDLE, 0x10, _uart(3))]
        found = [(11, *row) for row in rows if start <= row[1] <= end]
        self._answer(handle, "characteristics", *found, (12, 0))

    def gattc_discover_descriptors(self, handle: int, start: int, end: int, /) -> None:
        found = [(13, _SUBSCRIPTION_HANDLE, Uuid(0x2902))] * (start < _SUBSCRIPTION_HANDLE <= end)
        self._answer(handle, "descriptors", *found, (14, 0))

    def gattc_write(self, handle: int, attribute: int, data: bytes, mode: int = 0, /) -> None:
        link = self._link(handle)
        if attribute == _SUBSCRIPTION_HANDLE:
            link.subscribed = data == b"\x01\x00" and link.die.stalls_at != "subscribe"
        elif attribute == _WRITE_HANDLE:
            link.die.obey(data, self._scheduler.now_us / 1e6)
        if mode == 1:
            self._answer(handle, "subscribe", (17, attribute, 0))

    def deliver(self, event: int, *data: object) -> None:
        """Call the handler with buffers that are good only for the call."""
        handler = self._handler
        if handler is None:
            return
        self.packets_heard += event == 5
        lent = tuple([memoryview(bytearray(it)) if type(it) is bytes else it for it in data])
        try:
            handler(event, lent)
        except Exception:
            self._handler = None
        for item in lent:
            if type(item) is memoryview:
                item.release()
            elif type(item) is Uuid:
                item.value = None

    def follow_new_dice(self) -> None:
        for die in self._radio.dice[self._followed :]:
            self._follow(die)
        self._followed = len(self._radio.dice)
        if self._radio.strangers and not self._crowded:
            self._crowded = True
            self._hear_strangers()

    def _hear_strangers(self) -> None:
        self._scheduler.after(_CROWD_STEP_US, self._hear_strangers)
        for _ in range(self._radio.strangers * _CROWD_STEP_US // _STRANGER_INTERVAL_US):
            if self._chance.random() < self._duty:
                self.deliver(5, 1, b"phone!", 0, -70, _PHONE)
                if self._asks_for_responses:
                    self.deliver(5, 1, b"phone!", 4, -70, b"")

    def _follow(self, die: VirtualDie) -> None:
        interval_us, chance = round(die.interval_s * 1e6), self._chance.random

        def listen() -> None:
            self._scheduler.after(interval_us, listen)
            packets = die.packets(self._scheduler.now_us / 1e6)
            if packets and chance() < self._duty * (1 - self._radio.loss):
                self.deliver(5, die.address_type, die.address, 0, die.rssi, packets[0])
                if self._asks_for_responses and chance() >= self._radio.loss:
                    self.deliver(5, die.address_type, die.address, 4, die.rssi, packets[1])

        self._scheduler.after(self._chance.randrange(interval_us), listen)

    def _link(self, handle: int) -> _Connection:
        if handle not in self.links:
            raise _error(errno.ENOTCONN)
        return self.links[handle]

    def _answer(self, handle: int, step: SetUpStep, *events: tuple[object, ...]) -> None:
        link = self._link(handle)
        link.discovering = step == "characteristics"

        def answer() -> None:
            if link.die.central is link and link.die.stalls_at != step:
                link.discovering = False
                for event, *data in events:
                    assert isinstance(event, int)
                    self.deliver(event, handle, *data)

        self._scheduler.after(2 * _INTERVAL_US, answer)

    def _connect(self, attempt: object, kind: int, address: bytes) -> None:
        now_us = self._scheduler.now_us
        die = next((die for die in self._radio.dice if die.address == address), None)
        if attempt is not self._attempt or not isinstance(die, VirtualGoDice):
            return
        if kind == die.address_type and die.stalls_at != "connect" and die.packets(now_us / 1e6):
            self._attempt = None
            handle = next(self._handles)
            die.central = self.links[handle] = _Connection(die, now_us)
            self.deliver(7, handle, kind, address)
            self._exchange(handle, now_us)

    def _give_up(self, attempt: object) -> None:
        if attempt and attempt is self._attempt:
            self._attempt = None
            self._scheduler.after(0, lambda: self.deliver(8, 0xFFFF, *_NOBODY))

    def _exchange(self, handle: int, last_us: int) -> None:
        link, now_us = self.links.get(handle), self._scheduler.now_us
        if link is None:
            return
        if link.die.central is link and link.die.reachable.at(now_us / 1e6)[1]:
            link.heard_us = now_us
            for message in link.die.notifications(last_us / 1e6, now_us / 1e6):
                if link.subscribed:
                    self.deliver(18, handle, _NOTIFY_HANDLE, message)
        elif now_us - link.heard_us >= _SUPERVISION_US:
            self._disconnect(handle)
        self._scheduler.after(_INTERVAL_US, lambda: self._exchange(handle, now_us))

    def _disconnect(self, handle: int) -> None:
        link = self.links.pop(handle, None)
        if link:
            if link.die.central is link:
                link.die.drop_link()
            peer = (link.die.address_type, link.die.address) if self._esp32 else _NOBODY
            self.deliver(8, handle, *peer)
