"""The Bluetooth radio. Its interrupt handler only copies and queues; tasks do the work."""

import asyncio
from time import ticks_us

import bluetooth
from micropython import const

from .advertising import could_be_a_die
from .clock import Clock
from .dice import Dice, is_die
from .health import Health
from .scan import Scan

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .godice_links import GoDiceLinks
    from .pins import Board

_SCAN_RESULT = const(5)
_SCAN_DONE = const(6)
_LINK_EVENTS = (7, 8, 9, 10, 11, 12, 13, 14, 17, 18)
_SCAN_RESPONSE = const(4)
_RESTART_MS = const(60_000)
_QUEUE_ITEMS = const(64)
_QUEUE_ADVERTISEMENTS = const(12)  # they are repeated, so they give way to notifications
_DIE_PACKET_COST = const(2)  # beyond a stranger's, which costs 1


def _copy(value: "Any") -> object:
    """What the handler is given is valid only until it returns."""
    if isinstance(value, int):
        return value
    if isinstance(value, bluetooth.UUID):
        return bluetooth.UUID(value)  # type: ignore[arg-type]
    return bytes(value)


class Radio:
    """The first tick starts it, and may block for 15 s, so it must come before the watchdog."""

    def __init__(
        self, dice: Dice, board: "Board", percent: int, clock: Clock, health: Health
    ) -> None:
        self.news = asyncio.ThreadSafeFlag()
        self.wanted = True  # until a host says that its game has no use for dice
        self._ble = bluetooth.BLE()
        self._scan = Scan(self._ble, percent, board.packets_per_s, health)
        self._dice = dice
        self._max_links, self._esp32 = board.max_links, board.esp32
        self._clock = clock
        self._health = health
        self._queue: list[tuple[int, Any, Any]] = []
        self._lost = 0
        self._started = False
        self._start_ms = 0 if percent else None  # when to try next
        self._links: GoDiceLinks | None = None

    def hold(self, die_ids: list[str]) -> None:
        """Keep these GoDice connected, and no others."""
        if die_ids and self._links is None:
            from .godice_links import GoDiceLinks  # a node with Pixels is spared its memory

            self._links = GoDiceLinks(self._ble, self._dice, self._max_links, self._health)
        if self._links:
            self._links.hold(die_ids)

    def percent(self) -> int:
        """The share of the time for which it listens for dice."""
        return self._scan.percent() if self._started and self.wanted else 0

    def take_next(self) -> bool:
        """Deal with one thing that the radio has heard, and say whether there is more."""
        if self._queue:
            event, ticks, data = self._queue.pop(0)
            t_ms = self._clock.ms_at(ticks)
            if event == _SCAN_RESULT:
                self._dice.hear(data[0], data[1], data[2], data[3], data[4], t_ms)
            elif self._links:
                self._links.handle(event, data, t_ms)
        if self._started and not self._scan.running:
            self._keep_scanning()
        return bool(self._queue)

    def tick(self, now_ms: int) -> None:
        if self._start_ms is not None and now_ms >= self._start_ms:
            self._start(now_ms)
        if not self._started:
            return
        if not self.wanted:
            self._scan.stop()
            self._dice.forget_unlinked()
        self._dice.tick(now_ms)
        if self._links:
            self._links.tick(now_ms)
        self._scan.tick(now_ms, self._dice.awaits_response(now_ms))
        self._keep_scanning()
        if self._lost:
            self._health.counters["radio_events_lost"] = self._lost

    def stop(self) -> None:
        self._ble.active(False)

    def _start(self, now_ms: int) -> None:
        self._start_ms = None
        try:
            self._ble.active(True)
            self._started = True
        except (OSError, MemoryError) as error:
            text = f"Bluetooth did not start, so this node hears no dice: {error!r}."
            self._health.report("radio", "no_bluetooth", text)
            # An ESP32 gives up in 2 s. A Pico takes 15, and its watchdog would end every try.
            if self._esp32:
                self._start_ms = now_ms + _RESTART_MS

    def _keep_scanning(self) -> None:
        if not self.wanted or (self._links and self._links.connecting):
            return
        if self._scan.is_due():
            try:
                self._ble.irq(self._on_event)  # MicroPython drops a handler that Ctrl-C lands in
                self._scan.start()
            except OSError as error:
                self._health.report("radio", "no_bluetooth", f"Bluetooth cannot scan: {error}.")
            else:
                self._health.clear("radio")

    def _on_event(self, event: int, data: "Any") -> None:
        # This runs for every packet of every phone in the room, and must not allocate for those.
        try:
            if event == _SCAN_RESULT:
                scan = self._scan
                scan.credit -= 1
                if scan.credit < 0:
                    scan.shed()
                if could_be_a_die(data[4]):
                    scan.credit -= _DIE_PACKET_COST
                    self._on_packet(data)
            elif event == _SCAN_DONE:
                self._scan.running = False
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
        address, response = bytes(data[1]), data[2] == _SCAN_RESPONSE
        die = self._dice.by_address.get(address)
        if die:
            die.rssi = data[3]
            die.heard_ms = self._clock.last_ms
            if die.packets[response] == data[4]:
                return
        elif data[3] < self._dice.weakest_welcome_dbm:
            self._health.count("packets_ignored")
            return
        packet = bytes(data[4])
        if not (die or is_die(packet) or (response and self._is_queued(address))):
            return
        if len(self._queue) < _QUEUE_ADVERTISEMENTS:
            item = (data[0], address, data[3], response, packet)
            self._queue.append((_SCAN_RESULT, ticks_us(), item))
            self.news.set()

    def _is_queued(self, address: bytes) -> bool:
        return bool(self._queue) and self._queue[-1][2][1] == address
