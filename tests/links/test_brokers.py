import socket
from contextlib import ExitStack, suppress

import pytest

from tests.support.processes import Mosquitto, wait_for
from trestle.links.broker import MAX_AT_THE_DOOR


def hung_up(connection):
    with suppress(ConnectionError):
        return connection.recv(10) == b""
    return True


def test_a_wrong_password_is_refused_and_cuts_nobody_off(broker, connect):
    host = connect(broker.port, "host", "sesame", client_id="same")
    assert connect(broker.port, "node-1", "barley", client_id="same").answer == "Not authorized"
    assert connect(broker.port, "node-2", None).answer == "Not authorized"
    assert broker.refused == ["node-1", "node-2"]
    connect(broker.port, "node-1", "sesame").publish("still/here")
    assert host.inbox.get(timeout=30).topic == "still/here"


@pytest.mark.parametrize(
    "opening",
    [b"\x10\xff\xff\xff\x7f", b"\x30\xff\xff\xff\x7f", b"\x10\x03abc", b"\xff" * 9],
    ids=["256 MB connect", "256 MB publish", "short connect", "nonsense"],
)
def test_a_stranger_is_dropped_on_its_first_bytes(broker, connect, opening):
    # Shorter than the broker's patience, so only the refusal can end it.
    with socket.create_connection(("127.0.0.1", broker.port), timeout=8) as stranger:
        stranger.sendall(opening)
        assert hung_up(stranger)
    assert not connect(broker.port, "node-1", "sesame").answer.is_failure


def test_a_huge_message_after_the_password_drops_only_its_sender(broker, connect):
    host = connect(broker.port, "host", "sesame")
    node = connect(broker.port, "node-1", "sesame")
    node.publish("huge", b"x" * 100_000)
    wait_for(lambda: not node.is_connected())
    connect(broker.port, "node-2", "sesame").publish("largest", b"x" * 16_384)
    assert host.inbox.get(timeout=30).topic == "largest"


def test_silent_strangers_cannot_keep_a_node_out(broker, connect):
    with ExitStack() as opened:
        strangers = [
            opened.enter_context(socket.create_connection(("127.0.0.1", broker.port), timeout=8))
            for _ in range(MAX_AT_THE_DOOR + 5)
        ]
        assert not connect(broker.port, "node-1", "sesame").answer.is_failure
        assert hung_up(strangers[0])


def test_the_venues_mosquitto_keeps_each_node_to_its_own_topics(mosquitto, tmp_path, connect):
    with Mosquitto(mosquitto, tmp_path, ["node-1", "trestle_lights"]) as venue:
        host, node, lights = (connect(venue.port, *each) for each in venue.passwords.items())
        assert connect(venue.port, "node-1", "guess").answer.is_failure
        assert connect(venue.port, None, None).answer.is_failure

        for topic in ("node-2/event", "node-1/ack", "tables/1/scores", "node-1/event"):
            node.publish(f"trestle/v1/{topic}")
        assert host.inbox.get(timeout=30).topic == "trestle/v1/node-1/event"

        for topic in ("node-2/ack", "tables/1/collapse", "node-1/ack"):
            host.publish(f"trestle/v1/{topic}")
        assert node.inbox.get(timeout=30).topic == "trestle/v1/node-1/ack"
        assert lights.inbox.get(timeout=30).topic == "trestle/v1/tables/1/collapse"
