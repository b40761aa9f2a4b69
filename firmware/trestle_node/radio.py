"""The Bluetooth radio. Its interrupt handler only copies and queues; tasks do the work."""

import asyncio
from time import ticks_us

import bluetooth

from .clock import Clock
from .dice import Dice, could_be_a_die
from .health import Health

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .godice_links import GoDiceLinks

_SCAN_RESULT = 5
_SCAN_DONE = 6
_LINK_EVENTS = (7, 8, 9, 10, 11, 12, 13, 14, 17, 18)
_SCAN_RESPONSE = 4
_SCAN_US = 30_000  # as both interval and window: the default listens under 1% of the time
_DEAF_MS = 30_000
_QUEUE_ITEMS = 64
_QUEUE_ADVERTISEMENTS = 12  # they are repeated, so they give way to notifications


def _copy(value: "Any") -> object:
    """What the handler is given is valid only until it returns."""
    if isinstance(value, int):
        return value
    if isinstance(value, bluetooth.UUID):
        return bluetooth.UUID(value)  # type: ignore[arg-type]
    return bytes(value)


class Radio:
    def __init__(self, dice: Dice, max_links: int, clock: Clock, health: Health) -> None:
        self.news = asyncio.ThreadSafeFlag()
        self._ble = bluetooth.BLE()
        self._dice = dice
        self._max_links = max_links
        self._clock = clock
        self._health = health
        self._queue: list[tuple[int, Any, Any]] = []
        self._lost = 0
        self._started = False
        self._scanning = False
        self._result_ms = 0
        self._links: GoDiceLinks | None = None

    def hold(self, die_ids: list[str]) -> None:
        """Keep these GoDice connected, and no others."""
        if die_ids and self._links is None:
            from .godice_links import GoDiceLinks  # a node with Pixels is spared its memory

            self._links = GoDiceLinks(self._ble, self._dice, self._max_links, self._health)
        if self._links:
            self._links.hold(die_ids)

    def drain(self) -> None:
        while self._queue:
            event, ticks, data = self._queue.pop(0)
            t_ms = self._clock.ms_at(ticks)
            if event == _SCAN_RESULT:
                self._dice.hear(data[0], data[1], data[2], data[3], data[4], t_ms)
            elif self._links:
                self._links.handle(event, data, t_ms)
        if self._started and not self._scanning:
            self._keep_scanning(self._clock.now_ms())

    def tick(self, now_ms: int) -> None:
        self._dice.tick(now_ms)
        if self._links and self._started:
            self._links.tick(now_ms)
        self._keep_scanning(now_ms)
        if self._lost:
            self._health.counters["radio_events_lost"] = self._lost

    def stop(self) -> None:
        self._ble.active(False)

    def _keep_scanning(self, now_ms: int) -> None:
        if self._links and self._links.connecting:
            return
        if self._scanning and now_ms - self._result_ms < _DEAF_MS:
            return
        try:
            if not self._started:
                self._ble.active(True)
                self._started = True
            self._ble.irq(self._on_event)  # MicroPython drops a handler that Ctrl-C lands in
            self._ble.gap_scan(None)  # type: ignore[arg-type]
            self._ble.gap_scan(0, _SCAN_US, _SCAN_US, True)
        except OSError as error:
            self._health.report("radio", "no_bluetooth", f"Bluetooth cannot scan: {error}.")
        else:
            self._health.clear("radio")
            self._scanning = True
            self._result_ms = now_ms

    def _on_event(self, event: int, data: "Any") -> None:
        try:
            if event == _SCAN_RESULT:
                self._on_packet(data)
            elif event == _SCAN_DONE:
                self._scanning = False
            elif event not in _LINK_EVENTS:
                return
            elif len(self._queue) < _QUEUE_ITEMS:
                self._queue.append((event, ticks_us(), [_copy(value) for value in data]))
                self.news.set()
            else:
                self._lost += 1
        except Exception:  # one that escaped would remove this handler
            self._lost += 1

    def _on_packet(self, data: "Any") -> None:
        address, response, packet = bytes(data[1]), data[2] == _SCAN_RESPONSE, bytes(data[4])
        self._result_ms = self._clock.last_ms
        die = self._dice.by_address.get(address)
        if die:
            die.rssi = data[3]
            die.heard_ms = self._result_ms
            if packet == die.packets[response]:
                return
        elif not (could_be_a_die(packet) or (response and self._is_queued(address))):
            return
        if len(self._queue) < _QUEUE_ADVERTISEMENTS:
            item = (data[0], address, data[3], response, packet)
            self._queue.append((_SCAN_RESULT, ticks_us(), item))
            self.news.set()

    def _is_queued(self, address: bytes) -> bool:
        return bool(self._queue) and self._queue[-1][2][1] == address
