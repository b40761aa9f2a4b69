"""`trestle serve --home-assistant` on real brokers, with each side restarted."""

import json
import time
from contextlib import ExitStack

import pytest

from tests.hosting.automation.home import DISMISS, FALL, PINK, RED, road
from tests.hosting.automation.house import House
from tests.support.processes import HostProcess, Mosquitto, wait_for

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("kind", ["embedded", "mosquitto"])
def test_an_evening_with_restarts(kind, tmp_path, mosquitto, connect):
    house, broker, flags = House(time.monotonic), None, ["--home-assistant"]

    def log_in(user, topic):
        if broker:
            return connect(broker.port, user, broker.passwords[user], topic)
        return connect(host.mqtt_port, user, host.broker_password, topic)

    def join():
        client = log_in("home_assistant", "#")
        client.publish("homeassistant/status", "online")
        return client

    def until(condition):
        def listen():
            while not (condition() or client.inbox.empty()):
                message = client.inbox.get()
                assert not message.retain
                house.hear(message.topic, message.payload)
            return condition()

        wait_for(listen)

    with ExitStack() as running:
        if kind == "mosquitto":
            users = ["home_assistant", "trestle_lights"]
            broker = running.enter_context(Mosquitto(mosquitto, tmp_path / "broker", users))
            flags += ["--broker", broker.url]
        host = running.enter_context(HostProcess(tmp_path / "data", *flags))
        host.ask("POST", "/tables", {"name": "Bar"})
        game = {"game": "tokyo-highway", "players": ["Ann", "Bo"], "options": {"entry": "tally"}}
        host.ask("POST", "/tables/1/game", game)
        host.ask("POST", "/tables/1/moves", road(0))
        client = join()
        until(lambda: house.lamp == PINK and len(house.states) == 8)

        late = log_in("trestle_lights", "trestle/v1/tables/2/state")
        client.disconnect()
        host.ask("POST", "/tables/1/moves", FALL)
        house.restart()
        client = join()
        until(lambda: house.lamp == RED and "unavailable" not in house.states.values())
        assert json.loads(late.inbox.get(timeout=30).payload)["name"] == "Bar"

        host.kill()
        host.start()
        if broker:
            broker.kill()
        host.ask("DELETE", "/tables/2")
        host.ask("POST", "/tables/1/moves", DISMISS)
        if broker:
            broker.start()
        client = join()
        until(lambda: house.lamp == PINK and len(house.states) == 4)
    assert "Traceback" not in host.log.read_text()


def test_on_mosquitto_the_house_can_only_listen_and_say_that_it_is_there(
    mosquitto, tmp_path, connect
):
    with Mosquitto(mosquitto, tmp_path, ["home_assistant"]) as venue:
        host, house = (connect(venue.port, *each) for each in venue.passwords.items())
        for topic in ("trestle/v1/plate-1/event", "trestle/v1/tables/1/state"):
            house.publish(topic)
        house.publish("homeassistant/status")
        assert host.inbox.get(timeout=30).topic == "homeassistant/status"
        assert house.inbox.get(timeout=30).topic == "homeassistant/status"
        for topic in ("plate-1/ack", "tables/1/state/0badcafe"):
            host.publish(f"trestle/v1/{topic}")
        assert house.inbox.get(timeout=30).topic == "trestle/v1/tables/1/state/0badcafe"
