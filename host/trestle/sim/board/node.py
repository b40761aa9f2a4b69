"""A virtual board, running the unmodified firmware under CPython."""

import errno
import io
import json
import random
import traceback
from collections import deque
from types import SimpleNamespace
from typing import NamedTuple

from trestle.sim.board.ble import Ble, Uuid
from trestle.sim.board.cable import Cable, Console
from trestle.sim.board.converters import CellSource, ConverterBank
from trestle.sim.board.loader import KeptModules, Loader
from trestle.sim.board.network import Closable, Wifi, network_modules
from trestle.sim.board.panel import VirtualPanel
from trestle.sim.board.radio import VirtualRadio
from trestle.sim.board.scheduler import Scheduler

_LONGEST_STEP_S = 1.0
_NOMINAL_FREE_BYTES = 100_000  # CPython's heap says nothing about a board's


class Broker(NamedTuple):
    host: str
    port: int
    password: str


def default_wiring(channels: int) -> list[dict[str, int]]:
    return list(Loader({}, {}).load("trestle_node.pins").PICO_CELLS[:channels])


def settings_file(
    device: str, board: str, wiring: list[dict[str, int]], broker: Broker | None
) -> bytes:
    settings = {"v": 1, "device": device, "board": board, "cells": wiring}
    if broker:
        settings["wifi"] = {"ssid": Wifi.ssid, "password": Wifi.password}
        settings["broker"] = Broker(*broker)._asdict()
    return json.dumps(settings).encode()


class VirtualNode:
    """Powered on at `start_s`. The same seed gives the same run, boot ids included."""

    def __init__(
        self,
        device: str,
        *,
        board: str = "pico2w",
        radio: VirtualRadio | None = None,
        cells: CellSource | None = None,
        channels: int = 5,
        broker: Broker | None = None,
        seed: int = 0,
        start_s: float = 0.0,
    ) -> None:
        wiring = default_wiring(channels if cells is not None else 0)
        self.device = device
        self.now_s = start_s
        self.cable = Cable()
        self.wifi = Wifi()
        self.files = {"settings.json": settings_file(device, board, wiring, broker)}
        self.bank = ConverterBank(wiring, cells)
        self.converters = self.bank.chips
        self.panel = VirtualPanel(lambda: self._scheduler.now_us / 1e6, self.stall)
        self.bluetooth_works = True
        self.errors: deque[BaseException] = deque(maxlen=16)  # that the firmware's tasks survived
        self.watchdog_resets = 0
        self.powered = False
        self._esp32 = board.startswith("esp32")
        self._radio = radio or VirtualRadio()
        self._chance = random.Random(f"{device} {seed}")
        self._unique_id = self._chance.randbytes(8)
        self._sockets: set[Closable] = set()
        self.power_on()

    def run_until(self, t_s: float) -> None:
        while self.now_s < t_s:
            self.now_s = min(t_s, self.now_s + _LONGEST_STEP_S)
            self.bank.convert_until(self.now_s)
            if self.powered:
                self.ble.follow_new_dice()
            self._scheduler.run_until(round(self.now_s * 1e6), self.bank.interrupt)
            if self._watchdog_us and self._scheduler.now_us - self._fed_us > self._watchdog_us:
                self.watchdog_resets += 1
                self.reboot()
        self._radio.now_s = max(self._radio.now_s, self.now_s)

    def stall(self, seconds: float) -> None:
        """Hold up the firmware's tasks, as a blocking call does. Interrupts still run."""
        self._scheduler.stall(round(seconds * 1e6))

    def power_on(self) -> None:
        if self.powered:
            return
        self.powered = True
        self._watchdog_us = self._fed_us = 0
        wrap_in_us = self._chance.randrange(2_000_000, 10_000_000)
        self._scheduler = Scheduler(round(self.now_s * 1e6), wrap_in_us)
        self.console = Console(self.cable, self._esp32, self._scheduler)
        self.bank.attach(self._scheduler)
        self.ble = Ble(
            self._radio, self._esp32, self._scheduler, self._chance, lambda: self.bluetooth_works
        )
        loader = Loader(self._stand_ins(), {"open": self._open, "print": self._print})
        self.modules = loader.modules
        loader.modules["sys"].modules = KeptModules(loader.modules)
        loader.load("main")

    def power_off(self) -> None:
        self.powered = False
        self._watchdog_us = 0
        self._scheduler.halt()
        self.ble.active(False)
        self.bank.attach(self._scheduler)
        for socket in list(self._sockets):
            socket.close()

    close = power_off

    def reboot(self) -> None:
        self.power_off()
        self.power_on()

    def reflash(self, **settings: object) -> None:
        """Change these keys of its settings, and restart it."""
        changed = json.loads(self.files["settings.json"]) | settings
        self.files["settings.json"] = json.dumps(changed).encode()
        self.reboot()

    def _stand_ins(self) -> dict[str, object]:
        stream = SimpleNamespace(buffer=self.console)
        modules = network_modules(self.wifi, self._esp32, self._scheduler, self._sockets) | {
            "asyncio": self._scheduler.asyncio_module(),
            "bluetooth": SimpleNamespace(BLE=lambda: self.ble, UUID=Uuid),
            "gc": SimpleNamespace(collect=lambda: None, mem_free=lambda: _NOMINAL_FREE_BYTES),
            "machine": SimpleNamespace(
                Pin=self.bank.pin_class(self.panel.pin),
                PWM=self.panel.pwm,
                WDT=self._arm_watchdog,
                unique_id=lambda: self._unique_id,
            ),
            "os": SimpleNamespace(listdir=lambda: list(self.files), urandom=self._chance.randbytes),
            "sys": SimpleNamespace(
                platform="rp2" if self.wifi.pico_tcp_memory else "virtual",
                stdin=stream,
                stdout=stream,
                print_exception=self._print_exception,
            ),
            "time": self._scheduler.time_module(),
        }
        return modules if self._esp32 else modules | {"rp2": self.bank.rp2_module()}

    def _arm_watchdog(self, *, timeout: int) -> SimpleNamespace:
        def feed() -> None:
            if self._scheduler.now_us - self._fed_us <= self._watchdog_us:
                self._fed_us = self._scheduler.now_us

        self._watchdog_us, self._fed_us = timeout * 1000, self._scheduler.now_us
        return SimpleNamespace(feed=feed)

    def _open(self, path: str, _mode: str) -> io.BytesIO:
        if path not in self.files:
            raise OSError(errno.ENOENT, "ENOENT")
        return io.BytesIO(self.files[path])

    def _print(self, text: str) -> None:
        self.console.write(text.encode() + b"\r\n")

    def _print_exception(self, error: BaseException) -> None:
        self.errors.append(error)
        self._print("".join(traceback.format_exception(error)))
