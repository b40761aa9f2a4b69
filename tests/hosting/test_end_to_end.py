"""From raw sensor bytes, through the firmware on real MicroPython, to Chromium."""

import json
from contextlib import ExitStack

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.browser import TV
from tests.support.live_room import ENTRANCES, set_up_tables
from tests.support.micropython_node import MicroPythonNode
from tests.support.processes import HostProcess, Mosquitto, free_port, wait_for
from trestle.sensing.recording import read_recording
from trestle.store.secrets import secret

DIE = "pixels-1234abcd"  # the one in the vectors


@pytest.fixture(params=["embedded broker", "mosquitto", "serial"])
def kit(request, micropython, tmp_path):
    """The node is switched on before the host, so it has to keep trying."""
    data, flags, broker, mqtt_port = tmp_path / "data", [], None, 0
    set_up_tables(data, ("node-1", [DIE]))
    with ExitStack() as running:
        if request.param == "mosquitto":
            program = request.getfixturevalue("mosquitto")
            venue = running.enter_context(Mosquitto(program, tmp_path / "broker", ["node-1"]))
            broker = ("127.0.0.1", venue.port, venue.passwords["node-1"])
            flags = ["--broker", venue.url]
        elif request.param == "embedded broker":
            mqtt_port = free_port()
            broker = ("127.0.0.1", mqtt_port, secret(data, "broker-password"))
        node = running.enter_context(
            MicroPythonNode(micropython, tmp_path / "board", broker=broker)
        )
        host = HostProcess(data, *(flags if broker else ["--serial", node.port]))
        host.mqtt_port = mqtt_port
        yield running.enter_context(host), node
        assert "Traceback" not in host.log.read_text()


def test_a_die_shows_its_face_and_a_falling_road_raises_the_alarm(kit, browse, data_dir):
    host, node = kit
    vectors = json.loads((data_dir / "dice" / "vectors.json").read_text())
    packets = {each["id"]: each for each in vectors["vectors"] if "adv_hex" in each}

    def advertise(name):
        node.advertise(packets[name]["adv_hex"], packets[name]["scan_response_hex"])

    host.ask("POST", "/tables/1/game", {"game": "railroad-ink", "players": ["Ann"]})
    tv = browse(f"{host.url}/tables/1/tv", TV)
    die = tv.locator('.die[data-slot="0"]')
    advertise("px-adv-2025-pipped-charging")
    wait_for(lambda: host.ask("GET", "/tables/1")["referee"]["dice"][0]["lying"] == 6)
    advertise("px-adv-2025-rolling")
    expect(die).to_have_attribute("data-status", "moving")
    advertise("px-adv-2024-11-rolled")
    expect(die).to_have_attribute("data-face", "5")

    host.ask("POST", "/tables/1/stop")
    host.ask("POST", "/tables/1/game", {"game": "tokyo-highway", "players": ["Ann", "Bo"]})
    for move in ENTRANCES:
        host.ask("POST", "/tables/1/moves", move)
    expect(tv.locator(".stage.highway")).to_be_visible()
    alarm = tv.get_by_role("heading", name="Collapse!")
    expect(alarm).to_have_count(0)
    episodes = data_dir / "plate" / "episodes"
    truths = map(json.loads, (episodes / "truth.jsonl").read_text().splitlines())
    fall = next(each for each in truths if each["label"] == "fall_road")
    node.play(*map(np.concatenate, zip(*read_recording(episodes / fall["file"]), strict=True)))
    expect(alarm).to_be_visible()
