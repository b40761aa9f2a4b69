"""Other people's Bluetooth. `bench emulator` measures what it costs a Pico's processor."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.firmware.test_delivery import assert_nothing_lost, rolls
from tests.firmware.workbench import Ramps, firmware_module
from trestle.sim.board.die import advertising_field
from trestle.sim.board.pixels import GENERATIONS, pixels_packets

could_be_a_die = firmware_module("advertising").could_be_a_die
PICO_W = firmware_module("pins").BOARDS["picow"]


def packets_per_s(bench, host, seconds=4):
    before = host.node.ble.packets_heard
    bench.wait(seconds)
    return (host.node.ble.packets_heard - before) / seconds


def test_in_a_busy_cafe_the_node_stops_asking_and_every_roll_counts(bench):
    bench.radio.strangers = 136
    host = bench.add_node(board="picow", cells=Ramps())
    bench.wait(2)
    dice = [bench.radio.add_pixels() for _ in range(5)]  # they have yet to say who they are
    bench.wait(3)
    for face in (2, 5, 3):
        for die in dice:
            die.roll(face)
        assert packets_per_s(bench, host, 2) < PICO_W.packets_per_s
    for die in dice:
        assert [face for state, face in host.story(die) if state == "rolled"] == [2, 5, 3]
    assert (host.heartbeat["scan_percent"], host.problems) == (100, {})
    assert_nothing_lost(host, bench.now_s)


def test_at_a_convention_it_listens_less_says_so_and_recovers(bench):
    bench.radio.strangers = 1000
    host = bench.add_node(board="picow")
    bench.wait(2)
    assert packets_per_s(bench, host) < PICO_W.packets_per_s
    assert (host.heartbeat["scan_percent"], list(host.problems)) == (12, ["radio_crowded"])
    bench.radio.strangers = 0
    bench.wait(14)
    assert (host.heartbeat["scan_percent"], host.problems) == (100, {})


def test_a_flood_is_shed_even_when_no_task_can_run(bench):
    bench.radio.strangers = 1000
    host = bench.add_node(board="picow")
    bench.wait(0.05)
    host.node.modules["trestle_node.radio"].Radio.tick = lambda *_: None
    bench.wait(4)
    assert packets_per_s(bench, host) < PICO_W.packets_per_s / 4


def test_a_godice_is_found_by_its_response_in_a_busy_room(bench):
    bench.radio.strangers = 300
    host = bench.add_node(board="esp32s3")
    bench.wait(2)
    die = bench.radio.add_godice()
    host.connect = [die.id]
    bench.wait(10)
    die.roll(4)
    bench.wait(2)
    assert (rolls(host), host.heartbeat["counters"]["scan_cuts"] > 0) == ([4], True)


def test_it_scans_only_while_the_host_wants_dice_and_loses_none_by_stopping(bench):
    die, host = bench.radio.add_pixels(2), bench.add_node()
    bench.wait(2)
    host.orders = {"scan": False}
    bench.wait(2)
    die.roll(5)
    assert packets_per_s(bench, host, 8) == host.heartbeat["scan_percent"] == 0
    host.orders = {}  # as from a host that knows nothing of scanning
    bench.wait(2)
    die.roll(3)
    bench.wait(2)
    assert host.story(die) == [("placed", 2), ("placed", 5), ("moving", None), ("rolled", 3)]


@pytest.mark.parametrize("percent", [0, 3, 50])
def test_the_scans_duty_is_a_setting(bench, percent):
    bench.radio.strangers = 75
    host = bench.add_node()
    host.node.reflash(scan_percent=percent)
    assert packets_per_s(bench, host) == pytest.approx(8 * percent, rel=0.35)
    assert (host.heartbeat["scan_percent"], host.problems) == (percent, {})


def test_a_pico_whose_bluetooth_will_not_start_weighs_on_and_says_why(bench):
    host = bench.add_node(cells=Ramps())
    host.node.bluetooth_works = False
    host.node.reboot()
    bench.wait(80)
    assert host.node.watchdog_resets == 0
    assert "did not start" in host.problems["no_bluetooth"]["text"]
    assert host.counts(4)[-6000:] == list(range(host.counts(4)[-6000], host.counts(4)[-1] + 1))


def test_an_esp32_tries_its_bluetooth_again(bench):
    die, host = bench.radio.add_pixels(), bench.add_node(board="esp32s3")
    host.node.bluetooth_works = False
    host.node.reboot()
    bench.wait(5)
    assert list(host.problems) == ["no_bluetooth"]
    host.node.bluetooth_works = True
    bench.wait(60)
    assert (host.problems, host.story(die)) == ({}, [("placed", 1)])


def test_an_esp32_never_waits_for_its_uart(bench):
    dice, host = [bench.radio.add_pixels() for _ in range(20)], bench.add_node(board="esp32s3")
    bench.wait(3)
    dice[0].roll(6)
    bench.wait(2)
    assert (len(host.heartbeat["dice"]), rolls(host), host.noise) == (20, [6], [])
    assert host.node.console.longest_write_us < 1000


@pytest.mark.parametrize("generation", GENERATIONS)
def test_the_sieve_passes_dice_and_stops_phones(generation):
    assert all(map(could_be_a_die, pixels_packets(7, 1, 1, generation)))
    beacon = advertising_field(0xFF, bytes.fromhex("4c000215") + bytes(21))
    tracker = advertising_field(0x16, bytes.fromhex("edfe") + bytes(8))
    earbuds = advertising_field(0x01, b"\x06") + advertising_field(0x09, b"Earbuds Pro 2")
    assert not any(map(could_be_a_die, (beacon, tracker, earbuds, b"")))


@given(st.binary(max_size=31))
def test_the_sieve_takes_any_packet(packet):
    assert could_be_a_die(memoryview(packet)) in (True, False)
