"""A Pico W's modules, for MicroPython's unix port. Import this before any firmware."""

import asyncio
import sys
import time as real_time

import micropython

_MASK = (1 << 30) - 1
_HALF = 1 << 29
_WRAP_AFTER_US = 3_000_000
_ADVERTISING_US = 187_500


class World:
    now_us = 0  # since power-on
    channels = []  # state machines, in the order that the firmware claimed them
    dice = {}  # address: advertisement, scan response
    ble_handler = None
    scanning = asking = False
    _next_advertisement_us = 0

    @classmethod
    def convert(cls, at_us, channel, counts):
        machine = cls.channels[channel] if channel < len(cls.channels) else None
        if machine and machine.running:
            now_us, cls.now_us = cls.now_us, at_us
            machine.word, machine.waiting = (counts & 0xFFFFFF) << 1 | 1, 1
            micropython.heap_lock()  # as in a hard interrupt
            machine.handler(machine)
            micropython.heap_unlock()
            cls.now_us = now_us

    @classmethod
    def advertise(cls, address):
        advertisement, response = cls.dice[address]
        cls.hear(address, 0, advertisement)
        cls.hear(address, 4, response)

    @classmethod
    def hear(cls, address, kind, packet):
        if cls.scanning and (cls.asking or kind != 4):
            cls.ble_handler(5, (1, memoryview(address), kind, -60, memoryview(packet)))

    @classmethod
    def repeat_advertisements(cls):
        if cls.now_us >= cls._next_advertisement_us:
            cls._next_advertisement_us = cls.now_us + _ADVERTISING_US
            for address in cls.dice:
                cls.advertise(address)


class Module:
    def __init__(self, fallback=None, **members):
        self._fallback = fallback
        for name, value in members.items():
            setattr(self, name, value)

    def __getattr__(self, name):
        return getattr(self._fallback, name)


class StateMachine:
    def __init__(self, number):
        assert number != 4, "the radio's"
        self.running = self.waiting = self.word = 0
        self.handler = None
        World.channels.append(self)

    def init(self, _program, freq, in_base, sideset_base):
        self.waiting = 0

    def irq(self, handler, hard):
        self.handler = handler

    def active(self, running):
        self.running = running

    def rx_fifo(self):
        return self.waiting

    def get(self):
        self.waiting = 0
        return self.word


class Pin:
    IN, OUT, PULL_UP = 0, 1, 1

    def __init__(self, gpio, mode=None, pull=None, value=0):
        self.level = 1 if pull else value

    def value(self, level=None):
        if level is not None:
            self.level = level
        return self.level


class Pwm:
    def __init__(self, pin, freq, duty_u16):
        self.duty = duty_u16

    def duty_u16(self, duty):
        self.duty = duty


class Ble:
    def active(self, on):
        World.scanning = False

    def irq(self, handler):
        World.ble_handler = handler

    def gap_scan(self, duration_ms, interval_us=0, window_us=0, active=False):
        World.scanning, World.asking = duration_ms is not None, active


class Wlan:
    IF_STA, PM_NONE = 0, 16

    def __init__(self, _interface):
        self._joined = False

    def active(self, on):
        self._joined = False

    def config(self, pm):
        assert pm == self.PM_NONE

    def connect(self, ssid, password):
        self._joined = True

    def ifconfig(self):
        # A network of one address, so that what the firmware broadcasts stays on loopback.
        return "127.0.0.1", "255.255.255.255", "127.0.0.1", "127.0.0.1"

    def scan(self):
        return []

    def isconnected(self):
        return self._joined

    def status(self, what=None):
        return -55 if what == "rssi" else 3 * self._joined


def install(socket, watchdog, reset):
    """`socket` is the module to use, `watchdog(timeout=)` arms one, and `reset()` never returns."""
    rp2 = Module(
        PIO=Module(OUT_LOW=2, SHIFT_LEFT=0),
        asm_pio=lambda **_options: lambda program: program,
        StateMachine=StateMachine,
    )
    sys.modules.update(
        bluetooth=Module(BLE=Ble, UUID=bytes),
        machine=Module(
            Pin=Pin, PWM=Pwm, WDT=watchdog, reset=reset, unique_id=lambda: b"\xe6\x61\xa1\xb2\xc3"
        ),
        network=Module(
            WLAN=Wlan,
            STAT_IDLE=0,
            STAT_NO_AP_FOUND=-2,
            STAT_WRONG_PASSWORD=-3,
            country=lambda _code: None,
        ),
        rp2=rp2,
        socket=socket,
        time=Module(
            real_time,
            ticks_us=lambda: (World.now_us - _WRAP_AFTER_US) & _MASK,
            ticks_ms=lambda: (World.now_us - _WRAP_AFTER_US) // 1000 & _MASK,
            ticks_diff=lambda end, start: ((end - start + _HALF) & _MASK) - _HALF,
            ticks_add=lambda ticks, delta: (ticks + delta) & _MASK,
        ),
    )


def while_waiting(wait):
    """Have asyncio call `wait(real_wait, duration_ms)` between tasks."""
    queue = asyncio.core._io_queue
    real_wait = queue.wait_io_event
    queue.wait_io_event = lambda duration_ms: wait(real_wait, duration_ms)
