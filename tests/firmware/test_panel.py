"""The light, the buzzer and the button."""

from itertools import pairwise

import pytest

from tests.firmware.workbench import Ramps


def fitted(bench, **options):
    host = bench.add_node(**options)
    host.node.reflash(led="LED", buzzer=20, button=21)
    return host


def flashes(bench, host):
    """As someone would count them: those between the last two pauses, or 0 for a steady light."""
    bench.wait(4)
    host.node.panel.light.clear()
    bench.wait(14)
    ons_s = [at_s for at_s, lit in host.node.panel.light if lit]
    pauses = [n for n, (before, after) in enumerate(pairwise(ons_s)) if after - before > 1]
    return pauses[-1] - pauses[-2] if pauses else 0


def test_the_light_is_steady_while_all_is_well(bench):
    host = fitted(bench)
    bench.wait(4)
    assert host.node.panel.light[-1][1]
    assert flashes(bench, host) == len(host.node.panel.light) == 0


@pytest.mark.parametrize(
    ("mishap", "count"),
    [
        (lambda bench, node: bench.broker.stop(), 1),
        (lambda bench, node: setattr(node.wifi, "in_range", False), 2),
        (lambda bench, node: setattr(node.wifi, "gives_addresses", False), 2),
        (lambda bench, node: setattr(node.wifi, "password", "changed"), 3),
        (lambda bench, node: setattr(node.converters[0], "fitted", False), 4),
    ],
)
def test_it_flashes_what_is_wrong(bench, mishap, count):
    host = fitted(bench, wifi=True, cells=Ramps([80]), channels=1)
    mishap(bench, host.node)
    assert flashes(bench, host) == count


def test_it_flashes_five_times_without_bluetooth_and_six_without_settings(bench):
    host = fitted(bench)
    host.node.bluetooth_works = False
    host.node.reboot()
    bench.wait(15)
    assert flashes(bench, host) == 5
    host.node.bluetooth_works = host.node.wifi.pico_tcp_memory = True  # it then knows it is a Pico
    host.node.reflash(v=2)
    assert flashes(bench, host) == 6


def test_a_light_on_a_dead_radio_chip_is_left_alone_and_costs_no_sample(bench):
    host = bench.add_node(cells=Ramps())
    host.node.panel.write_s = 2
    host.node.reflash(led="LED")
    bench.wait(12)
    assert (len(host.node.panel.light), host.node.watchdog_resets) == (2, 0)
    assert (len(host.counts(0)) > 400, host.heartbeat["counters"]) == (True, {})


def test_an_alarm_beeps_three_times_however_long_it_stands(bench):
    host = fitted(bench)
    for alarm in (True, False, True):
        host.orders = {"alarm": alarm}
        bench.wait(4)
    assert [on for _, on in host.node.panel.sound] == [True, False] * 6


def test_a_press_is_told_at_once_and_a_glitch_or_a_stuck_button_is_none(bench):
    host = fitted(bench)
    host.node.panel.press(2)  # held since power-on
    bench.wait(3.1)
    host.node.panel.press(0.03)
    bench.wait(1)
    assert "presses" not in host.heartbeat
    host.node.panel.press(5)
    bench.wait(0.3)
    assert host.heartbeat["presses"] == 1
    bench.wait(6)
    assert host.heartbeat["presses"] == 1
