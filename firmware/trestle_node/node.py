"""Puts the parts together and keeps them running."""

import asyncio
import gc
import sys
from binascii import hexlify

import machine

from . import VERSION
from .clock import Clock
from .dice import Dice
from .health import Health
from .outbox import Outbox
from .pins import BOARDS, Board
from .radio import Radio
from .serial_link import SerialLink
from .settings import Settings, load
from .uplink import Uplink
from .wifi import Wifi

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Awaitable, Callable, Iterable

    from .cells import Cells

_WATCHDOG_MS = 8000  # an RP2040 allows at most 8388
_MESSAGE_ROOM_BYTES = 10_000
_EVENT_BYTES = 4096  # 150 events
_EVENT_RESEND_MS = 300
_BATCH_RESEND_MS = 800  # the host may hold an acknowledgement back for 500
_BATCH_MS = 100
_TICK_MS = 250
_RESTART_MS = 500
_SHOW_FAILURE_MS = 60_000


def run() -> None:
    node = Node()
    try:
        asyncio.run(node.run())
    except KeyboardInterrupt:
        node.stop()  # leave the REPL in peace
        raise


def _settings(health: Health) -> Settings:
    try:
        return load()
    except ValueError as error:
        text = f"settings.json cannot be used: {error}. Run `trestle flash`."
        health.report("settings", "bad_settings", text)
        return Settings("node-" + hexlify(machine.unique_id()[-3:]).decode(), "unknown")


class Node:
    def __init__(self) -> None:
        health = self._health = Health()
        clock = self._clock = Clock()
        settings = self._settings = _settings(health)
        board = self._board = BOARDS.get(settings.board) or Board()
        gc.collect()  # the spool needs one long stretch of heap
        # Starting up leaves the heap full of small holes, so keep a stretch whole for messages.
        reserved = bytearray(_MESSAGE_ROOM_BYTES)
        spool_bytes = board.spool_bytes if settings.cells else 0
        self._batches = Outbox("batches", spool_bytes, _BATCH_RESEND_MS, health)
        events = Outbox("events", _EVENT_BYTES, _EVENT_RESEND_MS, health)
        self._dice = Dice(board.max_dice, events, health)
        self._radio = Radio(self._dice, board.max_links, clock, health)
        self._wifi = Wifi(settings.wifi, board, health) if settings.wifi else None
        self._uplink = Uplink(
            clock, health, events, self._batches, self._describe, self._radio.hold
        )
        self._uplink.links.append(SerialLink(settings.device, health))
        # On an ESP32 the heap grows into memory that the radios need, so they start first.
        self._tend_radios()
        if self._wifi and settings.broker:
            from .mqtt_link import MqttLink

            link = MqttLink(settings.device, settings.broker, self._wifi, health)
            self._uplink.links.append(link)
        self._cells = self._start_cells() if settings.cells else None
        del reserved
        self._watchdog = machine.WDT(timeout=_WATCHDOG_MS)

    async def run(self) -> None:
        jobs = [("dice", self._follow_dice), ("radio", self._tick)]
        if self._cells:
            jobs.append(("cells", self._read_cells))
        self._tasks = [asyncio.create_task(self._supervise(name, job)) for name, job in jobs]
        await self._supervise("uplink", self._talk)

    def stop(self) -> None:
        if self._cells:
            self._cells.stop()
        self._radio.stop()

    async def _supervise(self, name: str, turn: "Callable[[], Awaitable[None]]") -> None:
        failed_ms = None
        while True:
            try:
                await turn()
            except Exception as error:
                gc.collect()
                sys.print_exception(error)
                self._health.count("task_failures")
                text = f"The {name} task failed and was restarted: {error!r}."
                self._health.report(name + " task", "task_failed", text)
                failed_ms = self._clock.now_ms()
                await asyncio.sleep_ms(_RESTART_MS)
            if failed_ms is not None and self._clock.last_ms - failed_ms > _SHOW_FAILURE_MS:
                failed_ms = None
                self._health.clear(name + " task")

    async def _talk(self) -> None:
        pause_ms = self._uplink.step()
        self._watchdog.feed()  # here, so that a node that cannot talk starts afresh
        await asyncio.sleep_ms(pause_ms)

    async def _follow_dice(self) -> None:
        await self._radio.news.wait()
        self._radio.drain()
        self._uplink.send_next()

    async def _tick(self) -> None:
        await asyncio.sleep_ms(_TICK_MS)
        self._radio.drain()
        self._tend_radios()

    async def _read_cells(self) -> None:
        await asyncio.sleep_ms(_BATCH_MS)
        if self._cells:
            self._cells.collect()
            self._uplink.send_next()

    def _start_cells(self) -> "Cells | None":
        try:
            from .cells import Cells

            return Cells(self._settings.cells, self._clock, self._batches, self._health)
        except (ImportError, OSError, ValueError) as error:  # no PIO, or the radio has that part
            text = f"This board cannot read the cells in its settings: {error}."
            self._health.report("settings", "bad_settings", text)
            return None

    def _tend_radios(self) -> None:
        if self._wifi:
            self._wifi.tick(self._clock.now_ms())
        self._radio.tick(self._clock.now_ms())

    def _describe(self) -> "tuple[dict[str, object], Iterable[object]]":
        gc.collect()  # often, so that it is short and the figure below is true
        facts: dict[str, object] = {
            "board": self._settings.board,
            "firmware": VERSION,
            "channels": len(self._settings.cells),
            "max_links": self._board.max_links,
            "free_bytes": gc.mem_free(),
            "wifi_rssi": self._wifi.rssi() if self._wifi else None,
        }
        return facts, self._dice.describe(self._clock.now_ms())
