"""A long evening on a skipping clock: five dice, five cells, and one silent outage.

It follows plan.json and prints its figures on standard error. Standard output is the USB port.
"""

import gc
import sys

gc.collect()
_bare_bytes = gc.mem_alloc()
import asyncio

asyncio.ThreadSafeFlag()  # its module loads on first use
gc.collect()
_asyncio_bytes = gc.mem_alloc() - _bare_bytes

import errno
import json
import select
import socket
import time
from binascii import unhexlify

import micropython
from stand_ins import Module, World, install, while_waiting

with open("plan.json") as file:
    PLAN = json.load(file)
PERIODS_US = PLAN["periods_us"]
END_US = PLAN["seconds"] * 1_000_000
OUTAGE_FROM_US, OUTAGE_US = END_US // 2, 20_000_000
ROLL_EVERY_US = 10_000_000
PACKETS = [[[unhexlify(it) for it in pair] for pair in die] for die in PLAN.pop("packets")]
FROM_BROKER, TO_BROKER = open(PLAN["pipes"][0], "rb"), open(PLAN["pipes"][1], "wb")


def in_outage():
    return OUTAGE_FROM_US <= World.now_us < OUTAGE_FROM_US + OUTAGE_US


class Meter:
    """Counts the processor time and the allocations between start() and stop()."""

    cpu_us = allocated_bytes = readings = 0

    @classmethod
    def start(cls):
        cls.readings += 1
        cls.cpu_us -= int(time.clock() * 1e6)
        cls.allocated_bytes -= micropython.mem_total()

    @classmethod
    def stop(cls):
        cls.allocated_bytes += micropython.mem_total()
        cls.cpu_us += int(time.clock() * 1e6)


def cpu_us_for_each(action, times):
    start_s = time.clock()
    action(times)
    return (time.clock() - start_s) * 1e6 / times


def add_integers(times):
    """A loop whose speed on an RP2040 has been published."""
    terms = [12_345_678, 56_781_234]
    for _ in range(times):
        _total = terms[0] + terms[1]


def read_meter(times):
    before_us = Meter.cpu_us
    for _ in range(times):
        Meter.start()
        Meter.stop()
    return (Meter.cpu_us - before_us) / times


class Socket:
    """Hands each write to the broker at the far end of a pipe, and waits for its answer."""

    def __init__(self, _family, kind):
        self._incoming = b""
        if kind == socket.SOCK_STREAM:
            self._exchange(b"")  # announces a new connection

    def ignore(self, *_):
        return None

    setblocking = setsockopt = connect = close = sendto = ignore

    def recv(self, _size):
        raise OSError(errno.EAGAIN)  # nobody answers a search for the host

    def write(self, data):
        if not in_outage():
            self._exchange(data)
        return len(data)

    def readinto(self, buffer):
        if not self._incoming:
            return None
        data, self._incoming = self._incoming[: len(buffer)], self._incoming[len(buffer) :]
        buffer[: len(data)] = data
        return len(data)

    def _exchange(self, data):
        Meter.stop()
        TO_BROKER.write(len(data).to_bytes(2, "big"))
        TO_BROKER.write(data)
        self._incoming += FROM_BROKER.read(int.from_bytes(FROM_BROKER.read(2), "big"))
        Meter.start()


class Poller:
    def __init__(self):
        self._real = select.poll()
        self.ipoll = self._real.ipoll

    def register(self, stream, events):
        if not isinstance(stream, Socket):
            self._real.register(stream, events)

    def poll(self, _timeout_ms):
        return [] if in_outage() else [(None, select.POLLOUT)]


class Evening:
    def __init__(self):
        self.due_us = list(PERIODS_US)
        self.fed_us = self.longest_unfed_us = 0
        self.conversions = 0
        self.addition_us = self.additions_timed = 0

    def watchdog(self, timeout):
        return self

    def feed(self):
        self.longest_unfed_us = max(self.longest_unfed_us, World.now_us - self.fed_us)
        self.fed_us = World.now_us

    def wait(self, real_wait, duration_ms):
        if duration_ms > 0:
            self._pass_time(World.now_us + duration_ms * 1000)
            Meter.start()
            World.repeat_advertisements()
        # On the unix port, polling a flag that is not set takes a real millisecond.
        for _, _, flag in asyncio.core._io_queue.map.values():
            if flag.state:
                real_wait(0)
                break

    def _convert_until(self, until_us):
        due_us = self.due_us
        while (at_us := min(due_us)) <= until_us:
            channel = due_us.index(at_us)
            due_us[channel] += PERIODS_US[channel]
            World.convert(at_us, channel, at_us // PERIODS_US[channel])
            self.conversions += 1

    def _convert_unheard(self, times):
        for machine in World.channels:
            machine.handler = id
        self._convert_until(World.now_us + times * PERIODS_US[0] // len(PERIODS_US))

    def _pass_time(self, until_us):
        self._convert_until(until_us)
        Meter.stop()
        if (
            until_us // ROLL_EVERY_US > self.additions_timed
        ):  # all along, as the machine's pace varies
            self.addition_us += cpu_us_for_each(add_integers, 20_000)
            self.additions_timed += 1
        World.now_us = until_us
        rolling = ROLL_EVERY_US // 2 <= until_us % ROLL_EVERY_US < ROLL_EVERY_US // 2 + 1_000_000
        for address, packets in zip(ADDRESSES, PACKETS):
            World.dice[address] = packets[rolling]
        if until_us >= END_US:
            self._finish()

    def _finish(self):
        conversions = self.conversions
        stand_in_us = conversions * cpu_us_for_each(self._convert_unheard, 100_000)
        figures = {
            "allocated_bytes": Meter.allocated_bytes,
            "conversions": conversions,
            "longest_unfed_ms": self.longest_unfed_us // 1000,
            "cpu_us": Meter.cpu_us - Meter.readings * read_meter(5000) - stand_in_us,
            "addition_us": self.addition_us / self.additions_timed,
        }
        print(json.dumps(figures), file=sys.stderr)
        sys.exit()


ADDRESSES = [bytes([number] * 6) for number in range(len(PACKETS))]
evening = Evening()
sys.modules["select"] = Module(select, poll=Poller)
_sockets = Module(
    socket, socket=Socket, getaddrinfo=lambda *to: [(2, 1, to[:2])], IPPROTO_TCP=6, TCP_NODELAY=64
)
install(_sockets, evening.watchdog, sys.exit)
while_waiting(evening.wait)
# Far ahead of the real clock, by which asyncio's C code stamps a task that is ready to run.
_epoch_ms = time.ticks_ms() + 1_000_000_000
asyncio.core.ticks = lambda: _epoch_ms + World.now_us // 1000
sys.modules["sys"] = Module(sys, platform="rp2")
sys.path[:] = ["", ".frozen", "lib"]

gc.collect()
assert gc.mem_free() > PLAN["heap_bytes"], "the heap is too small for the stand-ins"
_ballast = []
while gc.mem_free() > PLAN["heap_bytes"] - _asyncio_bytes:
    _ballast = [_ballast, bytearray(64)]
Meter.start()
__import__("main")
