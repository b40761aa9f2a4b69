"""The compiled firmware on real MicroPython."""

import subprocess
from contextlib import closing
from types import SimpleNamespace

import pytest
import serial

from tests.firmware.broker import SteppedBroker
from tests.firmware.soak import soak
from tests.firmware.workbench import Listener, Ramps
from tests.support.micropython_node import BOARD_SCRIPTS, MicroPythonNode
from tests.support.processes import wait_for
from trestle.hosting.responder import Responder
from trestle.maker.flash.firmware import compiled_files
from trestle.paths import FIRMWARE_DIR
from trestle.sim.board.pixels import pixels_packets


@pytest.mark.parametrize("link", ["usb", "mqtt"])
def test_dice_and_samples_arrive(micropython, tmp_path, link):
    def on_publish(topic, payload):
        prefix, _, kind = topic.rpartition("/")
        return [(f"{prefix}/{kind}", answer) for kind, answer in host.receive(kind, payload)]

    def heard(condition):
        return wait_for(lambda: host.serve_usb() or broker.serve() or condition())

    broker = SteppedBroker(on_publish)
    # The host has moved, so the node must first find it.
    login = ("127.0.0.2", broker.port, broker.PASSWORD) if link == "mqtt" else None
    with (
        closing(Responder("127.0.0.1", broker.port, broker.PASSWORD)),
        MicroPythonNode(micropython, tmp_path, broker=login) as node,
        serial.Serial(node.port, timeout=0) as port,
    ):
        cable = SimpleNamespace(read=lambda: port.read(65536), write=port.write)
        host = Listener(SimpleNamespace(cable=cable))
        host.answers_on_usb = link == "usb"
        for state, face in [(5, 2), (3, 4), (1, 6)]:
            node.advertise(*pixels_packets(0xFEDCBA98, state, face))
        node.play(*Ramps(shape=lambda _channel, n: n - 50).samples(1.0))
        heard(lambda: len(host.events) == 3 and 50 in host.counts(4))
    broker.stop()

    die = SimpleNamespace(id="pixels-fedcba98")
    assert host.story(die) == [("placed", 2), ("moving", None), ("rolled", 6)]
    assert host.counts(4) == list(range(-45, 51))
    assert host.noise == []


def test_ctrl_c_reaches_the_repl_and_a_maintenance_boot_starts_nothing(micropython, tmp_path):
    with (
        MicroPythonNode(micropython, tmp_path) as node,
        serial.Serial(node.port, timeout=60) as port,
    ):
        assert port.read_until(b"/heartbeat").endswith(b"/heartbeat")
        port.write(b"\x03")
        assert b"KeyboardInterrupt" in port.read_until(b">>> ")
        port.write(b"open('maintenance', 'w').close(); import machine; machine.reset()\r")
        assert b"heartbeat" not in port.read_until(b"Trestle maintenance boot")
        assert b"heartbeat" not in port.read_until(b">>> ")
        assert node.resets == ["reset"]


def test_every_file_compiles_with_mpy_cross():
    compiled = compiled_files()
    for source in (FIRMWARE_DIR / "trestle_node").glob("*.py"):
        assert compiled[f"lib/trestle_node/{source.stem}.mpy"].startswith(b"M\x06")


def test_a_godice_is_connected_and_followed(micropython):
    """The live board has no connections, so the code for them is run here."""
    script = BOARD_SCRIPTS / "godice_session.py"
    result = subprocess.run([micropython, script], cwd=FIRMWARE_DIR, capture_output=True, text=True)
    assert result.stdout.splitlines() == [
        "gap_connect",
        "gattc_discover_services",
        "gattc_discover_characteristics",
        "gattc_discover_descriptors",
        "gattc_write",
        "gattc_write",
        '"die":"godice-8a8272","state":"placed","face":1',
        '"die":"godice-8a8272","state":"moving","face":null',
        '"die":"godice-8a8272","state":"rolled","face":4',
    ], result.stderr


def test_a_game_in_a_pico_ws_heap_across_tick_wraps_and_an_outage(micropython, tmp_path):
    run = soak(micropython, tmp_path, seconds=1200)  # microseconds wrap after 3 s and 18 minutes
    assert run["samples_lost"] == 0
    assert run["samples"] > run["conversions"] - 100 > 550_000  # settling, and the last batch
    assert run["worst_time_error_us"] <= 100
    assert run["rolls"] == 5 * 120
    assert run["counters"]["broker_connects"] == 2
    assert run["problems"] == []
    assert run["heap_growth_bytes"] <= 128  # free memory flickers by a few 32-byte blocks
    assert run["longest_unfed_ms"] < 1000


def test_a_pico_w_among_more_dice_than_it_can_follow(micropython, tmp_path):
    run = soak(micropython, tmp_path, seconds=60, dice=14)
    assert (run["samples_lost"], run["rolls"], run["problems"]) == (0, 10 * 6, [])
