"""Plays one GoDice's side of a connection, and prints the firmware's calls and events."""

import sys

from stand_ins import Ble, Module, World, install


class Uuid:
    def __init__(self, value):
        self.value = getattr(value, "value", value)

    def __eq__(self, other):
        return self.value == other.value


class ConnectingBle(Ble):
    def __getattr__(self, name):
        return lambda *_: print(name)


install(None, None, None)
sys.modules["bluetooth"] = Module(BLE=ConnectingBle, UUID=Uuid)
sys.path.append("")

from trestle_node import godice
from trestle_node.clock import Clock
from trestle_node.dice import Dice, read_event
from trestle_node.health import Health
from trestle_node.outbox import Outbox
from trestle_node.pins import BOARDS
from trestle_node.radio import Radio

ADDRESS = b"\xd0\x1e\x00\x8a\x82\x72"
health, clock = Health(), Clock()
events = Outbox("events", 512, 300, health)
radio = Radio(Dice(20, events, health), BOARDS["esp32s3"], 100, clock, health)
radio.hold(["godice-8a8272"])
radio.tick(0)
for event, *data in [
    (5, 1, memoryview(ADDRESS), 4, -60, memoryview(b"\x14\x09GoDice_8A8272_K_v04")),
    (7, 1, 1, memoryview(ADDRESS)),
    (9, 1, 11, 16, Uuid(godice.SERVICE)),
    (10, 1, 0),
    (11, 1, 13, 13, 0x0C, Uuid(godice.WRITE)),
    (11, 1, 16, 15, 0x10, Uuid(godice.NOTIFY)),
    (12, 1, 0),
    (13, 1, 16, Uuid(0x2902)),
    (14, 1, 0),
    (17, 1, 16, 0),
    (18, 1, 15, memoryview(b"S\xc0\x00\x00")),
    (18, 1, 15, memoryview(b"R")),
    (18, 1, 15, memoryview(b"S\x02\xc1\xff")),
]:
    World.now_us += 100_000
    World.ble_handler(event, data)
    radio.take_next()
    radio.tick(clock.now_ms())
while record := events.take(0):
    print(read_event(record[2]).decode())
