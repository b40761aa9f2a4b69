import json
from itertools import islice

import pytest

from tests.support.live_room import ENTRANCES
from tests.support.processes import HostProcess, Mosquitto, wait_for
from trestle.hosting.host import HostSettings, running_host
from trestle.links.mqtt import HUSH_S
from trestle.protocol.wire import BURST
from trestle.store.clock import Clock

pytestmark = pytest.mark.slow

HEARTBEAT = json.dumps({"v": 1, "boot": "0badcafe", "t_ms": 1})


def test_lights_hear_of_scores_and_collapses_as_they_always_have(tmp_path, connect):
    with HostProcess(tmp_path / "data") as host:
        greet(connect(host.mqtt_port, "node-1", host.broker_password, "trestle/v1/+/sync"))
        lights = connect(host.mqtt_port, "lamp", host.broker_password, "trestle/v1/tables/#")
        host.ask("POST", "/tables/1/game", {"game": "tokyo-highway", "players": ["Ann", "Bo"]})
        for move in (*ENTRANCES, {"type": "collapse", "player": 1}):
            host.ask("POST", "/tables/1/moves", move)
        everything = iter(lambda: lights.inbox.get(timeout=30), None)
        wanted = (each for each in everything if each.topic.endswith(("/scores", "/collapse")))
        heard = list(islice(wanted, 4))
    *scores, collapse = (json.loads(message.payload) for message in heard)
    assert [[each["score"] for each in said["players"]] for said in scores] == [
        [0, 0],
        [1, 0],
        [1, 1],
    ]
    assert (heard[-1].topic, collapse["player"]) == ("trestle/v1/tables/1/collapse", 1)
    about = {"v", "table", "game", "game_id"}
    assert scores[0].keys() == about | {"finished", "winners", "players"}
    assert scores[0]["players"][0] == {"name": "Ann", "colour": "Blue", "score": 0}
    assert collapse.keys() == about | {"player", "text"}


def test_a_flooding_node_is_shut_out_and_the_others_are_still_heard(tmp_path, mosquitto, connect):
    with (
        Mosquitto(mosquitto, tmp_path / "broker", ["node-1", "flood"]) as broker,
        HostProcess(tmp_path / "data", "--broker", broker.url) as host,
    ):
        node, flood = (
            connect(broker.port, name, broker.passwords[name]) for name in ("node-1", "flood")
        )
        greet(node)

        def flood_is_noticed():
            for _ in range(BURST):
                last = flood.publish("trestle/v1/flood/event", "{}")
            last.wait_for_publish()
            return "100 messages a second" in host.log.read_text()

        wait_for(flood_is_noticed)
        greet(node)
        greet(node)  # by now the broker has had the host's change of subscriptions
        flood.publish("trestle/v1/flood/heartbeat", HEARTBEAT, qos=1).wait_for_publish()
        greet(node)
        assert [each["id"] for each in host.ask("GET", "/devices")["nodes"]] == ["node-1"]


def test_after_a_flood_the_host_listens_to_every_node_again(tmp_path, connect):
    elapsed_s = 0.0
    with running_host(HostSettings("127.0.0.1", 0, 0), tmp_path, Clock(lambda: elapsed_s)) as host:
        node = connect(host.broker.port, "node-1", host.broker.password, "trestle/v1/+/sync")
        greet(node)
        link = host.links[-1]
        link.hush("flood")
        wait_for(lambda: "trestle/v1/node-1/event" in link._topics)
        elapsed_s += HUSH_S + 1
        host.tick()

        def newcomer_is_heard():
            node.publish("trestle/v1/node-2/heartbeat", HEARTBEAT)
            return len(host.venue.devices.nodes()) == 2

        wait_for(newcomer_is_heard, every_s=0.1)


def greet(node):
    """Send heartbeats until the host answers one."""
    while not node.inbox.empty():
        node.inbox.get()

    def answered():
        heard = not node.inbox.empty()
        node.publish("trestle/v1/node-1/heartbeat", HEARTBEAT)
        return heard

    wait_for(answered, every_s=0.1)
