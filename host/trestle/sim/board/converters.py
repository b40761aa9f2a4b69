"""HX711s as the firmware sees them, through `machine.Pin` and `rp2`."""

import math
from collections import deque
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, Protocol

import numpy as np

from trestle.sim.board.scheduler import Scheduler

_POWER_DOWN_US = 60
_SETTLING_US = 50_000
_FIFO_SAMPLES = 4
_RADIO_MACHINE = 4


class CellSource(Protocol):
    def samples(self, until_s: float) -> Any:
        """Arrays of time_s, channel and counts, in time order, of conversions not yet returned."""


class VirtualConverter:
    """One chip, and what can go wrong with it."""

    def __init__(self) -> None:
        self.fitted = True
        self.raises_data_line = True  # False: a miswired DOUT, still low after the 25th pulse
        self.resets = 0
        self.ready_us: float = 0
        self.machine: StateMachine | None = None

    def hang(self) -> None:
        """Say nothing until reset."""
        self.ready_us = math.inf


class StateMachine:
    """Gives the samples that the PIO program would. The tests run the program in an emulator."""

    def __init__(self, number: int, bank: "ConverterBank") -> None:
        if number == _RADIO_MACHINE:
            raise ValueError("StateMachine claimed by external resource")
        self.running = False
        self.handler: Callable[[StateMachine], None] | None = None
        self.fifo: deque[int] = deque()
        self.rx_fifo = self.fifo.__len__
        self.get = self.fifo.popleft
        self._bank = bank

    def init(self, _program: object, *, freq: int, in_base: "Pin", sideset_base: "Pin") -> None:
        self.running = False
        self.fifo.clear()
        chip = self._bank.by_clock_gpio.get(sideset_base.gpio)
        if chip and chip is self._bank.by_data_gpio.get(in_base.gpio):
            chip.machine = self

    def irq(self, handler: Callable[["StateMachine"], None], *, hard: bool) -> None:
        self.handler = handler

    def active(self, running: int) -> None:
        self.running = bool(running)


class Pin:
    IN, OUT, PULL_UP = 0, 1, 1
    bank: "ConverterBank"

    def __init__(self, gpio: int, mode: int, pull: int | None = None, *, value: int = 0) -> None:
        self.gpio = gpio
        self._high_since_us: int | None = None
        self.value(value)

    def value(self, level: int) -> None:
        now_us, chip = self.bank.scheduler.now_us, self.bank.by_clock_gpio.get(self.gpio)
        if level:
            self._high_since_us = now_us
        elif self._high_since_us is not None:
            if chip and now_us - self._high_since_us > _POWER_DOWN_US:
                chip.resets += 1
                chip.ready_us = now_us + _SETTLING_US
            self._high_since_us = None


class ConverterBank:
    """The chips wired to one board. They outlast its reboots."""

    scheduler: Scheduler

    def __init__(self, wiring: list[dict[str, int]], source: CellSource | None) -> None:
        self.chips = [VirtualConverter() for _ in wiring]
        wired = list(zip(wiring, self.chips, strict=True))
        self.by_data_gpio = {pins["data"]: chip for pins, chip in wired}
        self.by_clock_gpio = {pins["clock"]: chip for pins, chip in wired}
        self.interrupts_masked = False  # as they are while a board writes to flash
        self._source = source
        self._due: deque[tuple[int, int, int]] = deque()

    def attach(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        for chip in self.chips:
            chip.machine = None

    def pin_class(self, other_pin: Callable[..., object]) -> type:
        """`other_pin` makes those that are wired to no chip."""

        def new(kind: type, gpio: int, *modes: int, **level: int) -> object:
            wired = gpio in self.by_data_gpio or gpio in self.by_clock_gpio or level
            return object.__new__(kind) if wired else other_pin(gpio, *modes)

        return type("Pin", (Pin,), {"bank": self, "__new__": new})

    def rp2_module(self) -> SimpleNamespace:
        return SimpleNamespace(
            PIO=SimpleNamespace(OUT_LOW=2, SHIFT_LEFT=0),
            asm_pio=lambda **_options: lambda program: program,
            StateMachine=lambda number: StateMachine(number, self),
        )

    def convert_until(self, until_s: float) -> None:
        if self._source is None:
            return
        time_s, channel, counts = map(np.asarray, self._source.samples(until_s))
        wired = channel < len(self.chips)
        times_us = (time_s[wired] * 1e6).astype(np.int64)
        codes = np.clip(counts[wired].astype(np.int64), -0x800000, 0x7FFFFF) & 0xFFFFFF
        self._due.extend(
            zip(times_us.tolist(), channel[wired].tolist(), (codes << 1).tolist(), strict=True)
        )

    def interrupt(self, until_us: int) -> None:
        due, chips, scheduler = self._due, self.chips, self.scheduler
        while due and due[0][0] <= until_us:
            at_us, channel, sample = due.popleft()
            chip = chips[channel]
            machine = chip.machine
            if machine and machine.running and chip.fitted and at_us >= chip.ready_us:
                if len(machine.fifo) < _FIFO_SAMPLES:
                    machine.fifo.append(sample | chip.raises_data_line)
                if machine.handler and not self.interrupts_masked:
                    scheduler.now_us = at_us
                    machine.handler(machine)
