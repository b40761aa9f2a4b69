"""Connections to GoDice: made one at a time, with a deadline on each step, and made again."""

import bluetooth
from micropython import const

from . import godice
from .dice import LOST_MS, Dice, Die
from .health import Health

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CONNECTED = const(7)
_DISCONNECTED = const(8)
_SERVICE = const(9)
_SERVICES_DONE = const(10)
_CHARACTERISTIC = const(11)
_CHARACTERISTICS_DONE = const(12)
_DESCRIPTOR = const(13)
_DESCRIPTORS_DONE = const(14)
_WRITE_DONE = const(17)
_NOTIFIED = const(18)
_NO_HANDLE = const(0xFFFF)

_SERVICE_UUID = bluetooth.UUID(godice.SERVICE)
_WRITE_UUID = bluetooth.UUID(godice.WRITE)
_NOTIFY_UUID = bluetooth.UUID(godice.NOTIFY)
_SUBSCRIPTION_UUID = bluetooth.UUID(0x2902)

_STEP_MS = const(2500)
_ADVERTISING_MS = const(2000)
_PAUSE_MS = const(3000)  # no scan runs during an attempt, and Pixels must be heard between failures
_ANSWER_MS = const(1000)
_ASK_AGAIN_MS = const(10_000)
_BATTERY_MS = const(60_000)
_FAILURES_TO_REPORT = const(3)


class Connection:
    def __init__(self, die: Die, now_ms: int) -> None:
        self.die = die
        self.handle: Any = _NO_HANDLE  # the type stubs mistake handles for buffers
        self.awaited = _CONNECTED  # the event that ends this step of the set-up
        self.deadline_ms = now_ms + _STEP_MS
        self.span: tuple[int, int] | None = None  # the handles that the next step searches
        self.write_handle: Any = 0
        self.notify_handle = 0
        self.subscription_handle: Any = 0
        self.rolling = False
        self.greeted_ms = now_ms
        self.unsure_ms: int | None = None  # since when we have not known its face
        self.battery_ms = now_ms


class GoDiceLinks:
    def __init__(self, ble: bluetooth.BLE, dice: Dice, max_links: int, health: Health) -> None:
        self._ble = ble
        self._dice = dice
        self._max_links = max_links
        self._health = health
        self._wanted: dict[str, int] = {}  # id: failures in a row
        self._open: dict[int, Connection] = {}  # by handle
        self._setup: Connection | None = None
        self._dropped_ms: dict[str, int] = {}
        self._resume_ms = 0

    @property
    def connecting(self) -> bool:
        return self._setup is not None and self._setup.awaited == _CONNECTED

    def hold(self, die_ids: list[str]) -> None:
        if len(die_ids) > self._max_links:
            text = (
                f"This board can hold {self._max_links} GoDice and was given {len(die_ids)}. "
                "Add an ESP32-S3 node to the table for the rest."
            )
            self._health.report("links", "too_many_godice", text)
        else:
            self._health.clear("links")
        kept = die_ids[: self._max_links]
        for die_id in self._wanted:
            if die_id not in kept:
                self._health.clear(die_id)
                self._dropped_ms.pop(die_id, None)
                die = self._dice.find(die_id)
                if die and die.linked is not None:
                    die.state = die.face = None  # not lost: another node may have it now
        self._wanted = {die_id: self._wanted.get(die_id, 0) for die_id in kept}

    def tick(self, now_ms: int) -> None:
        for connection in list(self._open.values()):
            if connection.die.id not in self._wanted:
                self._close(connection, now_ms)
            elif connection is not self._setup:
                self._tend(connection, now_ms)
        for die_id, dropped_ms in self._dropped_ms.items():
            die = self._dice.find(die_id)
            if die and die.state and now_ms - dropped_ms >= LOST_MS:
                self._dice.tell(die, "lost", None, now_ms)
        if self._setup and now_ms >= self._setup.deadline_ms:
            self._close(self._setup, now_ms)
        elif not self._setup and now_ms >= self._resume_ms:
            self._connect_next(now_ms)

    def handle(self, event: int, data: "Any", t_ms: int) -> None:
        setup, connection = self._setup, self._open.get(data[0])
        if event == _CONNECTED:
            if not (setup and self.connecting and data[2] == setup.die.address):
                self._hang_up(data[0])  # it came after we gave up, and would use up a link
                return
            setup.handle = data[0]
            connection = self._open[data[0]] = setup
        if event == _DISCONNECTED:
            # Go by the handle: a Pico gives no address.
            connection = setup if data[0] == _NO_HANDLE and self.connecting else connection
            if connection:
                self._forget(connection, t_ms)
        elif connection and event == _NOTIFIED:
            if data[1] == connection.notify_handle:
                self._follow(connection, data[2], t_ms)
        elif connection and connection is setup:
            try:
                self._set_up(connection, event, data, t_ms)
            except OSError:
                self._close(connection, t_ms)

    def _connect_next(self, now_ms: int) -> None:
        # The die that has failed least goes first, so a bad one cannot starve the others.
        for die_id in sorted(self._wanted, key=lambda die_id: self._wanted[die_id]):
            die = self._dice.find(die_id)
            if die and die.linked is False and now_ms - die.heard_ms < _ADVERTISING_MS:
                setup = self._setup = Connection(die, now_ms)
                try:
                    self._ble.gap_scan(None)  # type: ignore[arg-type]
                    self._ble.gap_connect(die.address_type, die.address)
                except OSError:
                    self._forget(setup, now_ms)
                return

    def _set_up(self, link: Connection, event: int, data: "Any", t_ms: int) -> None:
        if event == _SERVICE and data[3] == _SERVICE_UUID:
            link.span = (data[1], data[2])
        elif event == _CHARACTERISTIC and data[4] == _WRITE_UUID:
            link.write_handle = data[2]
        elif event == _CHARACTERISTIC and data[4] == _NOTIFY_UUID:
            link.notify_handle, link.span = data[2], (data[2], data[1])
        elif event == _DESCRIPTOR and data[2] == _SUBSCRIPTION_UUID:
            link.subscription_handle = data[1]
        elif event == link.awaited:
            link.deadline_ms = t_ms + _STEP_MS
            self._next_step(link, event, data, t_ms)

    def _next_step(self, link: Connection, event: int, data: "Any", t_ms: int) -> None:
        ble, handle, span = self._ble, link.handle, link.span
        if event == _CONNECTED:
            link.awaited = _SERVICES_DONE
            ble.gattc_discover_services(handle, _SERVICE_UUID)
        elif event == _SERVICES_DONE and span:
            link.awaited = _CHARACTERISTICS_DONE
            ble.gattc_discover_characteristics(handle, span[0], span[1])
        elif event == _CHARACTERISTICS_DONE and span and link.write_handle and link.notify_handle:
            link.awaited = _DESCRIPTORS_DONE
            ble.gattc_discover_descriptors(handle, span[0], span[1])
        elif event == _DESCRIPTORS_DONE and link.subscription_handle:
            link.awaited = _WRITE_DONE
            ble.gattc_write(handle, link.subscription_handle, b"\x01\x00", 1)
        elif event == _WRITE_DONE and data[2] == 0 and link.die.id in self._wanted:
            self._setup = None
            link.die.linked = True
            self._wanted[link.die.id] = 0
            self._dropped_ms.pop(link.die.id, None)
            self._health.clear(link.die.id)
            self._greet(link, t_ms)
        else:
            self._close(link, t_ms)

    def _follow(self, link: Connection, message: bytes, t_ms: int) -> None:
        kind, values = godice.read(message)
        if kind == "invalid":
            self._health.count("bad_packets")
        elif kind == "battery":
            link.die.battery = values[0]
        elif kind == "roll_start":
            link.rolling, link.unsure_ms = True, t_ms
            self._dice.tell(link.die, "moving", None, t_ms)
        elif kind.endswith("stable"):
            # The answer to a greeting may look like the end of a roll, and is only a position.
            answer = t_ms - link.greeted_ms < _ANSWER_MS
            rolled = kind == "stable" and link.rolling and not answer
            link.rolling = link.rolling and answer
            link.greeted_ms, link.unsure_ms = -_ANSWER_MS, None
            if kind == "tilt_stable":
                self._dice.tell(link.die, "cocked", None, t_ms)
            else:
                state = "rolled" if rolled else "placed"
                self._dice.tell(link.die, state, godice.face_of(values), t_ms)

    def _tend(self, link: Connection, now_ms: int) -> None:
        if link.unsure_ms is not None and now_ms - link.unsure_ms >= _ASK_AGAIN_MS:
            self._greet(link, now_ms)
        elif now_ms - link.battery_ms >= _BATTERY_MS:
            link.battery_ms = now_ms
            self._write(link, godice.ASK_BATTERY, now_ms)

    def _greet(self, link: Connection, now_ms: int) -> None:
        link.rolling = False
        link.greeted_ms = link.unsure_ms = now_ms
        self._write(link, godice.GREETING, now_ms)

    def _write(self, link: Connection, command: bytes, now_ms: int) -> None:
        try:
            self._ble.gattc_write(link.handle, link.write_handle, command)
        except OSError:
            self._close(link, now_ms)

    def _close(self, link: Connection, now_ms: int) -> None:
        self._forget(link, now_ms)
        self._hang_up(link.handle)

    def _hang_up(self, handle: "Any") -> None:
        try:
            if handle == _NO_HANDLE:
                # A Pico never gives up by itself.
                self._ble.gap_connect(None)  # type: ignore[call-arg, arg-type]
            else:
                self._ble.gap_disconnect(handle)
        except OSError:  # it ended by itself a moment ago
            pass

    def _forget(self, link: Connection, now_ms: int) -> None:
        die = link.die
        self._open.pop(link.handle, None)
        die.linked = False
        if link is self._setup:
            self._setup = None
            self._resume_ms = now_ms + _PAUSE_MS
            self._count_failure(die.id)
        elif die.id in self._wanted:
            die.heard_ms = now_ms - _ADVERTISING_MS  # wait to hear it before calling it
            self._dropped_ms[die.id] = now_ms
            self._health.count("godice_drops")
        else:
            die.state = die.face = None

    def _count_failure(self, die_id: str) -> None:
        self._health.count("godice_failures")
        if die_id in self._wanted:
            self._wanted[die_id] += 1
            if self._wanted[die_id] >= _FAILURES_TO_REPORT:
                text = f"Die {die_id} will not connect. Charge it, and close the GoDice app."
                self._health.report(die_id, "godice_unreachable", text, die=die_id)
