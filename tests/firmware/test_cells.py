import json

import numpy as np
import pytest

from tests.firmware.workbench import Ramps


def unbroken(counts):
    return counts == list(range(counts[0], counts[0] + len(counts)))


def test_each_free_running_chip_keeps_its_own_time_across_a_tick_wrap(bench):
    ramps = Ramps()
    host = bench.add_node(cells=ramps)
    before = host.node.modules["time"].ticks_us()
    bench.wait(12)
    assert host.node.modules["time"].ticks_us() < before
    for channel, rate_hz in enumerate(ramps.rates_hz):
        times_ms, counts = np.array([(t, n) for t, c, n in host.samples if c == channel]).T
        assert unbroken(host.counts(channel))
        assert len(counts) > 11.5 * rate_hz
        assert np.abs(times_ms - counts * 1000 / rate_hz).max() <= 0.101
    assert host.problems == host.heartbeat["counters"] == {}
    assert host.heartbeat["channels"] == 5


def test_signs_rails_and_spikes_reach_the_host_untouched(bench):
    codes = [-0x800000, 0x7FFFFF, -1, 0, 1, 0xFF, 0x3FFFFF, -143]
    host = bench.add_node(cells=Ramps([80], lambda _, n: codes[n % 8]), channels=1)
    bench.wait(1)
    start = host.counts(0).index(codes[0])
    assert host.counts(0)[start : start + 16] == codes * 2


def test_the_unsettled_words_after_power_up_are_dropped(bench):
    host = bench.add_node(cells=Ramps([10]), channels=1)
    bench.wait(2)
    assert host.counts(0)[0] == 5


def test_a_missing_chip_is_named_and_never_weighs_zero(bench):
    host = bench.add_node(cells=Ramps())
    host.node.converters[2].fitted = False
    bench.wait(3)
    assert host.problems["cell_absent"]["channel"] == 2
    assert host.counts(2) == []
    assert unbroken(host.counts(3))

    host.node.converters[2].fitted = True
    bench.wait(3)
    assert host.problems == {}
    assert unbroken(host.counts(2))


def test_a_chip_that_hangs_is_reported_reset_and_read_again(bench):
    host = bench.add_node(cells=Ramps())
    bench.wait(2.7)
    chip = host.node.converters[1]
    chip.hang()
    bench.wait(0.25)
    assert chip.resets == 2  # the first was at power-on
    bench.wait(0.3)
    assert host.problems["cell_silent"]["channel"] == 1
    bench.wait(2)
    assert host.problems == {}
    assert 1 < np.diff(host.counts(1)).max() < 0.4 * 80
    assert unbroken(host.counts(0))


def test_words_that_do_not_end_high_are_counted_and_dropped(bench):
    host = bench.add_node(cells=Ramps())
    host.node.converters[0].raises_data_line = False
    bench.wait(3)
    assert host.counts(0) == []
    assert host.heartbeat["counters"]["words_rejected"] > 100
    assert host.problems["cell_absent"]["channel"] == 0


@pytest.mark.parametrize(
    ("value", "code"),
    [(0, "cell_stuck"), (0x7FFFFF, "cell_saturated"), (-0x800000, "cell_saturated")],
)
def test_a_constant_value_names_its_cell(bench, value, code):
    host = bench.add_node(cells=Ramps(shape=lambda channel, n: value if channel == 3 else n))
    bench.wait(2.5)
    assert [(it["code"], it["channel"]) for it in host.heartbeat["problems"]] == [(code, 3)]


@pytest.mark.parametrize("rate_hz", [10, 11.65])
def test_a_slow_chip_still_weighs_with_a_warning(bench, rate_hz):
    host = bench.add_node(cells=Ramps([rate_hz]), channels=1)
    bench.wait(10)
    assert "RATE" in host.problems["cell_slow"]["text"]
    assert unbroken(host.counts(0))
    assert host.node.converters[0].resets == 1


def test_a_blocking_call_costs_no_sample(bench):
    host = bench.add_node(cells=Ramps())
    bench.wait(2)
    host.node.stall(1.5)
    bench.wait(4)
    assert all(unbroken(host.counts(channel)) for channel in range(5))
    assert "cell_resets" not in host.heartbeat["counters"]


def test_a_longer_stall_is_counted_word_for_word(bench):
    host = bench.add_node(cells=Ramps())
    bench.wait(2)
    host.node.stall(4)
    bench.wait(7)
    missing = sum((np.diff(host.counts(channel)) - 1).sum() for channel in range(5))
    assert host.heartbeat["counters"]["words_lost"] == missing > 0


def test_words_that_waited_in_the_fifo_are_not_given_a_wrong_time(bench):
    host = bench.add_node(cells=Ramps([80]), channels=1)
    bench.wait(2)
    host.node.bank.interrupts_masked = True
    bench.wait(0.05)
    host.node.bank.interrupts_masked = False
    bench.wait(2)
    assert max(abs(t_ms - counts * 12.5) for t_ms, _, counts in host.samples) <= 0.101
    assert host.heartbeat["counters"]["words_lost"] == 4


def test_the_pins_come_from_the_settings(bench):
    host = bench.add_node(cells=Ramps())
    settings = json.loads(host.node.files["settings.json"])
    settings["cells"] = [settings["cells"][4] | {"machine": 7}]
    host.node.files["settings.json"] = json.dumps(settings).encode()
    host.node.reboot()
    bench.wait(1)
    assert {channel for _, channel, _ in host.samples} == {0}
    assert np.diff([t_ms for t_ms, _, _ in host.samples]) == pytest.approx(10, abs=0.11)
