"""Powers on a board in real time. It obeys the JSON lines in the file named by its argument."""

import json
import os
import socket
import sys
import time
from binascii import unhexlify

import ffi
from stand_ins import Module, World, install, while_waiting

RESET_STATUS = 42
_POLL_MS = 5

_libc = ffi.open(None)
_alarm = _libc.func("i", "alarm", "i")
_exit = _libc.func("v", "_exit", "i")
_start_us = time.ticks_us()
_orders = open(sys.argv[1], "rb")


class Watchdog:
    """SIGALRM ends the process wherever it is, even at the REPL."""

    def __init__(self, timeout):
        self._timeout_s = timeout // 1000
        self.feed()

    def feed(self):
        _alarm(self._timeout_s)


class Director:
    def __init__(self):
        self._line = b""
        self._recording = None
        self._next_row = None
        self._played_from_us = 0

    def wait(self, real_wait, duration_ms):
        real_wait(duration_ms if 0 <= duration_ms < _POLL_MS else _POLL_MS)
        World.now_us = time.ticks_us() - _start_us
        while self._next_row and self._played_from_us + self._next_row[0] <= World.now_us:
            at_us, channel, counts = self._next_row
            World.convert(self._played_from_us + at_us, channel, counts)
            self._read_row()
        # Only while the firmware is idle, so that it has dealt with the order before.
        if duration_ms > 0 and World.ble_handler:
            real_wait(0)
            self._obey_one()
            World.repeat_advertisements()

    def _read_row(self):
        self._next_row = [int(number) for number in self._recording.readline().split()]

    def _obey_one(self):
        self._line += _orders.readline()
        if not self._line.endswith(b"\n"):
            return
        order, self._line = json.loads(self._line), b""
        if "play" in order:
            self._recording, self._played_from_us = open(order["play"]), World.now_us
            self._read_row()
        else:
            address = unhexlify(order["address"])
            World.dice[address] = unhexlify(order["advertisement"]), unhexlify(order["response"])
            # The response goes first, lest the packet be read by the rules of other firmware.
            World.hear(address, 4, World.dice[address][1])
            World.advertise(address)


install(Module(socket, IPPROTO_TCP=6, TCP_NODELAY=1), Watchdog, lambda: _exit(RESET_STATUS))
while_waiting(Director().wait)
_implementation = Module(sys.implementation, _machine=sys.argv[2])
sys.modules["sys"] = Module(sys, implementation=_implementation, platform="rp2")
sys.path[:] = ["", ".frozen", "lib"]
open(sys.argv[1] + ".booted", "w").close()
if "main.py" in os.listdir():
    try:
        __import__("main")
    except BaseException as error:  # a board prints it and carries on to the REPL
        sys.print_exception(error)
