"""Every record arrives once, in order, with the time at which it happened."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.firmware.test_cells import unbroken
from tests.firmware.workbench import Ramps, Workbench, firmware_module, frame
from trestle.protocol import wire


def rolls(host):
    return [event["face"] for event in host.events if event["state"] == "rolled"]


def assert_nothing_lost(host, now_s):
    for channel in range(5):
        assert unbroken(host.counts(channel))
    assert host.samples[0][0] < 200
    assert host.samples[-1][0] > 1000 * now_s - 300


def test_the_host_understands_every_message(bench):
    bench.radio.add_pixels(), bench.radio.add_godice()
    host, kinds = bench.add_node(cells=Ramps()), set()
    host.node.converters[0].fitted = False
    receive = host.receive
    host.receive = lambda *message: kinds.add(type(wire.decode(*message))) or receive(*message)
    bench.wait(2)
    assert len(kinds) == 3
    assert host.noise == []


def test_a_heartbeat_a_second_returns_the_hosts_token(bench):
    host = bench.add_node()
    bench.wait(5.5)
    assert [beat["t_ms"] // 1000 for beat in host.heartbeats] == [0, 1, 2, 3, 4, 5]
    assert "token" not in host.heartbeats[0]
    assert host.heartbeat["token"] == 5
    assert 0 < host.heartbeat["token_t_ms"] - host.heartbeats[-2]["t_ms"] <= 60


def test_a_roll_counts_once_when_its_acknowledgement_is_lost(bench):
    die, host = bench.radio.add_pixels(), bench.add_node()
    bench.wait(1)
    host.acknowledges = False
    die.roll(3)
    bench.wait(10)
    assert 4 <= host.repeats < 20  # it keeps trying, and ever more gently
    host.acknowledges = True
    bench.wait(3)
    repeats = host.repeats
    bench.wait(5)
    assert (rolls(host), host.repeats) == ([3], repeats)


@pytest.mark.parametrize("board", ["pico2w", "picow"])
def test_a_pulled_usb_cable_loses_nothing_in_20_seconds(bench, board):
    die, host = bench.radio.add_pixels(), bench.add_node(cells=Ramps([93] * 5), board=board)
    bench.wait(2)
    host.node.cable.plugged = False
    die.roll(4)
    bench.wait(20)
    host.node.cable.plugged = True
    bench.wait(4)
    assert_nothing_lost(host, bench.now_s)
    assert rolls(host) == [4]
    assert 3000 <= host.events[-1]["t_ms"] < 3200


def test_a_longer_outage_drops_the_oldest_and_says_so(bench):
    host = bench.add_node(cells=Ramps([93] * 5), board="picow")
    bench.wait(2)
    host.node.cable.plugged = False
    bench.wait(40)
    host.node.cable.plugged = True
    bench.wait(5)
    assert host.heartbeat["counters"]["batches_dropped"] > 100
    assert unbroken(host.counts(0)[-26 * 93 :])
    assert not unbroken(host.counts(0))


@pytest.mark.parametrize("wifi", [False, True])
def test_one_message_in_twenty_is_lost_each_way(bench, wifi):
    chance = random.Random(1)
    die, host = bench.radio.add_pixels(), bench.add_node(cells=Ramps(), wifi=wifi)
    bench.wait(2)
    host.loses = lambda: chance.random() < 0.05
    faces = [chance.randint(1, 6) for _ in range(10)]
    for face in faces:
        die.roll(face)
        bench.wait(2)
    host.loses = lambda: False
    bench.wait(8)
    assert rolls(host) == faces
    assert_nothing_lost(host, bench.now_s)


def test_a_reboot_starts_a_new_series(bench):
    _, host = bench.radio.add_pixels(), bench.add_node()
    bench.wait(2)
    host.node.reboot()
    bench.wait(2)
    first, second = host.events
    assert first["seq"] == second["seq"] == 1
    assert first["boot"] != second["boot"]


def test_nothing_but_a_true_acknowledgement_makes_the_node_forget(bench):
    _, host = bench.radio.add_pixels(), bench.add_node()
    host.acknowledges = False
    bench.wait(1)
    true = {"v": 1, "boot": host.heartbeat["boot"], "events": 1, "samples": 0}
    wrong = [{"boot": "00000000"}, {"v": 2}, {"events": "1"}, {"events": True}, {"events": 2}]
    lines = [frame("node-1/ack", json.dumps(true | change).encode()) for change in wrong]
    lines += [frame("node-1/ack", payload) for payload in (b"[]", b"{", b"\xff", b"[" * 400)]
    good = frame("node-1/ack", json.dumps(true).encode())
    lines += [good.replace(b"node-1", b"node-2"), good[:-3] + b"\n", b"x" * 2000 + b"\n"]
    host.node.cable.write(b"".join(lines) + frame("node-2/ack", json.dumps(true).encode()))
    bench.wait(2)
    repeats = host.repeats
    bench.wait(3)
    assert host.repeats > repeats
    assert host.heartbeat["counters"].items() >= {"bad_messages": 8, "serial_noise": 3}.items()

    host.node.cable.write(good.replace(b"\n", b"\r\n"))
    bench.wait(1)
    repeats = host.repeats
    bench.wait(5)
    assert host.repeats == repeats


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=6),
    max_leaves=6,
)
KEYS = st.sampled_from(["token", "connect", "boot", "events", "samples"])


@given(st.binary(max_size=80), st.dictionaries(KEYS, JSON))
def test_no_input_on_the_serial_port_breaks_a_task(noise, message):
    with Workbench() as bench:
        host = bench.add_node(board="esp32s3")
        bench.wait(0.1)
        host.answers_on_usb = False
        payload = json.dumps(
            {"v": 1, "boot": host.heartbeat["boot"], "token": 1} | message
        ).encode()
        frames = frame("node-1/sync", payload) + frame("node-1/ack", payload)
        host.node.cable.write(noise + b"\n" + frames)
        bench.wait(1.2)
        assert len(host.heartbeats) == 2


@given(st.lists(st.binary(max_size=40) | st.integers(0, 3) | st.none(), max_size=80))
def test_the_outbox_agrees_with_a_plain_list(steps):
    health = firmware_module("health").Health()
    outbox, added = firmware_module("outbox").Outbox("things", 150, 100, health), []
    acknowledged = 0
    for step in steps:
        if isinstance(step, bytes):
            added.append((2**33 + len(added), step))
            outbox.add(*added[-1])
        elif step is None:
            outbox.take(0)
        else:
            oldest = outbox.oldest
            outbox.acknowledge(oldest + step - 1, 0)
            acknowledged += outbox.oldest - oldest
    outbox.rewind()
    held = [(seq, t_ms, bytes(body)) for seq, t_ms, body in iter(lambda: outbox.take(0), None)]
    assert held == [(seq, *record) for seq, record in enumerate(added, 1)][outbox.oldest - 1 :]
    assert len(held) + acknowledged + health.counters.get("things_dropped", 0) == len(added)


def test_a_failing_task_is_reported_and_restarted_while_the_rest_go_on():
    bench = Workbench()
    die, host = bench.radio.add_pixels(), bench.add_node(cells=Ramps())
    bench.wait(1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(host.node.modules["trestle_node.pixels"], "meaning", None)
        die.pick_up()
        bench.wait(1.5)
    die.roll(2)
    bench.wait(2)
    assert "TypeError" in host.problems["task_failed"]["text"]
    assert rolls(host) == [2]
    assert_nothing_lost(host, bench.now_s)
    host.node.errors.clear()
    bench.__exit__()


def test_the_watchdog_restarts_a_node_that_hangs(bench):
    host = bench.add_node()
    bench.wait(20)
    assert host.node.watchdog_resets == 0
    host.node.stall(9)
    bench.wait(10)
    assert host.node.watchdog_resets == 1
    assert len({beat["boot"] for beat in host.heartbeats}) == 2


def test_a_maintenance_boot_arms_no_watchdog(bench):
    host = bench.add_node()
    host.node.files["maintenance"] = b""
    host.node.reboot()
    bench.wait(20)
    assert host.noise == [b"Trestle maintenance boot. Run `trestle flash` to finish.\r\n"]
    assert (host.heartbeats, host.node.watchdog_resets) == ([], 0)
