"""Puts the parts together and keeps them running."""

import asyncio
import gc
import sys
from binascii import hexlify

import machine
from micropython import const

from . import VERSION
from .clock import Clock
from .dice import Dice
from .health import Health
from .outbox import Outbox
from .radio import Radio
from .scan import TICK_MS
from .serial_link import SerialLink
from .uplink import Uplink
from .wifi import Wifi

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Awaitable, Callable, Iterable

    from .cells import Cells
    from .panel import Panel
    from .pins import Board
    from .settings import Settings

_WATCHDOG_MS = const(8000)  # an RP2040 allows at most 8388
_MESSAGE_ROOM_BYTES = const(10_000)
_EVENT_BYTES = const(4096)  # 150 events
_EVENT_RESEND_MS = const(300)
_BATCH_RESEND_MS = const(800)  # the host may hold an acknowledgement back for 500
_BATCH_MS = const(100)
_PANEL_MS = const(50)
_RESTART_MS = const(500)
_SHOW_FAILURE_MS = const(60_000)


def run() -> None:
    node = Node()
    try:
        asyncio.run(node.run())
    except KeyboardInterrupt:
        node.stop()  # leave the REPL in peace
        raise


def _read_settings(health: Health) -> "tuple[Settings, Board]":
    """Keep neither result: their code is needed only to start, and a Pico W wants it freed."""
    from .pins import BOARDS, PICO_LED, Board
    from .settings import Settings, load

    for name in ("pins", "settings"):
        del sys.modules["trestle_node." + name]
        delattr(sys.modules["trestle_node"], name)
    try:
        settings = load()
    except ValueError as error:
        text = f"settings.json cannot be used: {error}. Run `trestle flash`."
        health.report("settings", "bad_settings", text)
        settings = Settings("node-" + hexlify(machine.unique_id()[-3:]).decode(), "unknown")
        settings.led = PICO_LED if sys.platform == "rp2" else None
    return settings, BOARDS.get(settings.board) or Board()


class Node:
    def __init__(self) -> None:
        health = self._health = Health()
        clock = self._clock = Clock()
        settings, board = _read_settings(health)
        self._about = settings.board, len(settings.cells), board.max_links
        gc.collect()  # the spool needs one long stretch of heap
        # Starting up leaves the heap full of small holes, so keep a stretch whole for messages.
        reserved = bytearray(_MESSAGE_ROOM_BYTES)
        spool_bytes = board.spool_bytes if settings.cells else 0
        self._batches = Outbox("batches", spool_bytes, _BATCH_RESEND_MS, health)
        events = Outbox("events", _EVENT_BYTES, _EVENT_RESEND_MS, health)
        self._dice = Dice(board.max_dice, events, health)
        self._radio = Radio(self._dice, board, settings.scan_percent, clock, health)
        self._wifi = Wifi(settings.wifi, board.esp32, health) if settings.wifi else None
        self._uplink = Uplink(clock, health, events, self._batches, self._describe, self._obey)
        self._uplink.links.append(SerialLink(settings.device, board.esp32, health))
        device, broker, wiring = settings.device, settings.broker, settings.cells
        panel = settings.led, settings.buzzer, settings.button
        del settings, board
        gc.collect()
        # On an ESP32 the heap grows into memory that the radios need, so they start first.
        self._tend_radios()
        if self._wifi and broker:
            from .mqtt_link import MqttLink

            self._uplink.links.append(MqttLink(device, broker, self._wifi, health))
        self._panel = None if panel == (None, None, None) else self._start_panel(*panel)
        self._cells = self._start_cells(wiring) if wiring else None
        del reserved
        self._watchdog = machine.WDT(timeout=_WATCHDOG_MS)

    async def run(self) -> None:
        jobs = [("dice", self._follow_dice), ("radio", self._tick)]
        if self._cells:
            jobs.append(("cells", self._read_cells))
        if self._panel:
            jobs.append(("panel", self._work_panel))
        self._tasks = [asyncio.create_task(self._supervise(name, job)) for name, job in jobs]
        await self._supervise("uplink", self._talk)

    def stop(self) -> None:
        if self._cells:
            self._cells.stop()
        if self._panel:
            self._panel.stop()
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
        while self._radio.take_next():
            await asyncio.sleep_ms(0)  # five dice at once must not keep the cells waiting
        self._uplink.send_next()

    async def _tick(self) -> None:
        await asyncio.sleep_ms(TICK_MS)
        self._radio.take_next()
        self._tend_radios()

    async def _read_cells(self) -> None:
        await asyncio.sleep_ms(_BATCH_MS - self._clock.now_ms() % _BATCH_MS)
        if self._cells:
            self._cells.collect()
            self._uplink.send_next(weight_first=True)

    async def _work_panel(self) -> None:
        await asyncio.sleep_ms(_PANEL_MS)
        if self._panel and self._panel.step(self._clock.now_ms(), self._uplink.host_answers()):
            self._uplink.beat_now()

    def _obey(self, godice: list[str], scan: bool, alarm: bool) -> None:
        self._radio.hold(godice)
        self._radio.wanted = scan
        if self._panel:
            self._panel.hear_alarm(alarm, self._clock.last_ms)

    def _start_panel(
        self, led: int | str | None, buzzer: int | None, button: int | None
    ) -> "Panel | None":
        from .panel import Panel

        try:
            return Panel(led, buzzer, button, self._health)
        except (OSError, ValueError) as error:
            text = f"This board cannot use the light, buzzer or button in its settings: {error}."
            self._health.report("panel", "bad_settings", text)
            return None

    def _start_cells(self, wiring: list[tuple[int, int, int]]) -> "Cells | None":
        try:
            from .cells import Cells

            return Cells(wiring, self._clock, self._batches, self._health)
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
        board, channels, max_links = self._about
        facts: dict[str, object] = {
            "board": board,
            "firmware": VERSION,
            "channels": channels,
            "max_links": max_links,
            "free_bytes": gc.mem_free(),
            "wifi_rssi": self._wifi.rssi() if self._wifi else None,
            "scan_percent": self._radio.percent(),
        }
        if self._wifi and self._wifi.connected:
            facts["address"] = self._wifi.address
        if self._panel and self._panel.presses:
            facts["presses"], facts["pressed_t_ms"] = self._panel.presses, self._panel.pressed_ms
        return facts, self._dice.describe(self._clock.now_ms())
