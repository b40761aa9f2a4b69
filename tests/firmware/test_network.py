"""Wi-Fi and MQTT. The listener reads the node's troubles from USB, as `trestle doctor` does."""

from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.firmware.mqtt_session import publish_packet
from tests.firmware.test_delivery import assert_nothing_lost, rolls
from tests.firmware.workbench import Ramps, Workbench
from tests.support.processes import Mosquitto, wait_for
from trestle.sim.board import Broker
from trestle.sim.board.loader import Loader

BOARDS = pytest.mark.parametrize("board", ["pico2w", "esp32s3"])


def test_each_connection_is_clean_new_and_starts_with_a_heartbeat(bench):
    bench.radio.add_pixels(), bench.add_node(wifi=True)
    bench.wait(3)
    bench.broker.stop()
    bench.broker.start()
    bench.wait(3)
    first, second = bench.broker.sessions
    assert first.client_id != second.client_id
    for session in (first, second):
        assert len(session.client_id) <= 23
        assert (session.user, session.keep_alive_s, session.flags) == ("node-1", 10, 0xC2)
        assert session.subscriptions == ["trestle/v1/node-1/ack", "trestle/v1/node-1/sync"]
        assert session.first_topic == "trestle/v1/node-1/heartbeat"


@BOARDS
def test_the_node_first_then_the_router_then_the_broker(bench, board):
    bench.broker.stop()
    die, host = bench.radio.add_pixels(), bench.add_node(wifi=True, board=board)
    host.node.wifi.in_range = False
    bench.wait(1)
    die.roll(6)
    bench.wait(20)
    assert list(host.problems) == ["no_wifi"]
    host.node.wifi.in_range = True
    bench.wait(5)
    assert list(host.problems) == ["no_broker"]
    bench.broker.start()
    bench.wait(3)
    assert (host.problems, rolls(host), host.heartbeat["wifi_rssi"]) == ({}, [6], -55)


@pytest.mark.parametrize("fault", ["silent loss", "broker down", "wifi down"])
def test_a_pico_w_loses_nothing_in_20_seconds(bench, fault):
    die = bench.radio.add_pixels()
    host = bench.add_node(wifi=True, board="picow", cells=Ramps([93] * 5))
    host.node.wifi.pico_tcp_memory = True
    host.node.reboot()
    bench.wait(3)
    bench.broker.frozen = fault == "silent loss"
    host.node.wifi.in_range = fault != "wifi down"
    if fault == "broker down":
        bench.broker.stop()
    die.roll(2)
    bench.wait(20)
    bench.broker.frozen, host.node.wifi.in_range = False, True
    if fault == "broker down":
        bench.broker.start()
    bench.wait(14)
    assert_nothing_lost(host, bench.now_s)
    assert (rolls(host), host.node.watchdog_resets) == ([2], 0)


def test_short_writes_do_not_break_a_packet(bench):
    host = bench.add_node(wifi=True, cells=Ramps())
    host.node.wifi.send_buffer_bytes = 200
    bench.wait(5)
    assert_nothing_lost(host, bench.now_s)
    assert len(bench.broker.sessions) == 1


def test_a_quiet_host_does_not_cost_the_connection(bench):
    host = bench.add_node(wifi=True)
    host.loses = lambda: True
    bench.wait(30)
    assert len(bench.broker.sessions) == 1


def test_usb_is_preferred_while_a_host_answers_there(bench):
    host = bench.add_node(wifi=True, cells=Ramps())
    for on_usb in (False, True, False):
        host.answers_on_usb = on_usb
        bench.wait(6)
        host.node.run_until(bench.now_s + 0.2)
        assert (b"/samples" in host.node.cable.to_host) == on_usb
    bench.wait(1)
    assert_nothing_lost(host, bench.now_s)


@BOARDS
def test_a_wrong_wifi_password_is_named_and_not_shown(bench, board):
    host = bench.add_node(wifi=True, board=board)
    host.node.wifi.password = "changed"
    bench.wait(5)
    assert '"Games Room" refused' in host.problems["wifi_password"]["text"]
    assert "horse" not in str(host.heartbeats)


def test_usb_works_when_the_wifi_radio_cannot_start(bench):
    die, host = bench.radio.add_pixels(), bench.add_node(wifi=True, board="esp32s3")
    host.node.wifi.radio_works, host.answers_on_usb = False, True
    host.node.reboot()
    bench.wait(1)
    die.roll(5)
    bench.wait(2)
    assert rolls(host) == [5]
    assert "Out of Memory" in host.problems["no_wifi"]["text"]


def test_a_refused_password_is_explained_and_tried_again_gently(bench):
    host = bench.add_node(wifi=True, password="guess")
    bench.wait(12)
    assert host.problems["broker_refused"]["text"].endswith("refused: the password is wrong.")
    assert len(bench.broker.sessions) == 3


def test_mosquitto_accepts_one_node_and_refuses_another(bench, mosquitto, tmp_path):
    with Mosquitto(mosquitto, tmp_path / "mosquitto", ["node-1", "node-2"]) as broker:
        right, wrong = (
            bench.add_node(wifi=True, broker=Broker("127.0.0.1", broker.port, password))
            for password in (broker.passwords["node-1"], "guess")
        )
        wait_for(
            lambda: (
                bench.wait(0.2)
                or (
                    "broker_connects" in right.heartbeat["counters"]
                    and "broker_refused" in wrong.problems
                )
            )
        )
    assert "broker_connects" not in wrong.heartbeat["counters"]


def test_an_oversized_message_is_skipped_and_garbage_means_a_new_connection(bench):
    host = bench.add_node(wifi=True)
    bench.wait(2.5)
    bench.broker.send_raw(publish_packet("trestle/v1/node-1/sync", b"x" * 2000))
    bench.wait(3)
    assert (host.heartbeat["counters"]["bad_messages"], len(bench.broker.sessions)) == (1, 1)
    bench.broker.send_raw(b"HTTP/1.1 400 Bad Request\r\n" * 8)
    bench.wait(3)
    assert (host.problems, len(bench.broker.sessions)) == ({}, 2)


def test_a_name_that_cannot_be_found_is_looked_up_only_once_a_minute():
    with Workbench() as bench:
        host, lookups = bench.add_node(wifi=True), []

        def not_found(name, *_):
            if name == "127.0.0.1":  # the broker's, and not that of its search for the host
                lookups.append(name)
            raise OSError(-2)

        host.node.modules["socket"].getaddrinfo = not_found
        bench.wait(70)
    assert len(lookups) == 2
    assert "that name was not found" in host.problems["no_broker"]["text"]


def connection_reading(chunks):
    """A connection to a broker that accepts it, and then sends these pieces."""
    chunks = [b"\x20\x02\x00\x00", *chunks]

    def readinto(buffer):
        chunk = chunks.pop(0)
        buffer[: len(chunk)] = chunk
        return len(chunk)

    def ignore(*_):
        return None

    peer = SimpleNamespace(
        setblocking=ignore, setsockopt=ignore, connect=ignore, write=len, readinto=readinto
    )
    poller = SimpleNamespace(register=ignore, poll=lambda _: [(peer, 4)])
    names = dict.fromkeys(["AF_INET", "SOCK_STREAM", "IPPROTO_TCP", "TCP_NODELAY"])
    stand_ins = {
        "socket": SimpleNamespace(socket=lambda *_: peer, **names),
        "select": SimpleNamespace(poll=lambda: poller, POLLOUT=4, POLLERR=8, POLLHUP=16),
        "sys": SimpleNamespace(platform="rp2"),
    }
    mqtt = Loader(stand_ins, {}).load("trestle_node.mqtt")
    connection = mqtt.MqttConnection(None, ("id", "user", "password"), ["t/ack"], 0)
    return mqtt, (message for _ in range(len(chunks)) for message in connection.poll(0))


@given(st.lists(st.sampled_from([0, 1, 120, 121, 500, 700, 3000]), max_size=6), st.integers(1, 256))
def test_packets_are_found_however_the_stream_is_cut(sizes, cut):
    stream = b"".join(publish_packet("t/ack", b"\x80" * size) for size in sizes)
    _, messages = connection_reading([stream[at : at + cut] for at in range(0, len(stream), cut)])
    assert [len(payload) for _, payload in messages] == [size for size in sizes if size <= 500]


@given(st.lists(st.binary(min_size=1, max_size=12), max_size=20))
def test_garbage_from_a_broker_is_only_ever_a_failed_connection(chunks):
    mqtt, messages = connection_reading(chunks)
    try:
        assert list(messages) == []
    except (OSError, mqtt.Refused):
        return
