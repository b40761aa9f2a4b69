"""Doctor on a node's own cable, and with real passwords at a real broker."""

import json
import time
from contextlib import closing
from types import SimpleNamespace

import pytest
import serial
from click.testing import CliRunner

from tests.maker.findings import ailments, finding
from trestle.cli.main import main
from trestle.hosting import usb_node
from trestle.hosting.host import HostSettings, running_host
from trestle.sensing.rig_file import default_rig
from trestle.sim.board import Broker, PtyBridge, VirtualNode, VirtualRadio
from trestle.sim.plate import VirtualPlate

pytestmark = pytest.mark.slow


@pytest.fixture
def on_usb(monkeypatch):
    """on_usb(node) gives the path of its port. It runs whenever doctor waits."""
    bridges = []

    def plug(node):
        bridge = PtyBridge(node.cable)
        bridges.append((node, bridge))

        def sleep(seconds):
            node.run_until(node.now_s + 5 * seconds)
            bridge.pump()
            time.sleep(0.001)  # lets the kernel and a broker's thread have a turn

        clock = SimpleNamespace(sleep=sleep, monotonic=lambda: node.now_s)
        monkeypatch.setattr(usb_node, "time", clock)
        return bridge.path

    yield plug
    for node, bridge in bridges:
        node.close()
        bridge.close()


@pytest.fixture
def host(tmp_path):
    with running_host(HostSettings("127.0.0.1", 0, 0), tmp_path / "real") as host:
        yield host


def run_until(node, condition):
    deadline_s = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline_s
        node.run_until(node.now_s + 0.05)
        time.sleep(0.005)


def has_said(node, code):
    return code.encode() in node.cable.to_host


def test_cells_and_dice_are_examined_with_no_host(evening, trestle, on_usb):
    evening.stop_host()
    plate, radio = VirtualPlate(default_rig(), seed=4), VirtualRadio()
    plate.plant("slow", 3)
    die = radio.add_pixels(face=5)
    port = on_usb(VirtualNode("bench", cells=plate, radio=radio))
    result = trestle("doctor", "--json", "--serial", port)
    assert ailments(result) == [("cell 3", "cell-slow")]
    assert "face 5" in finding(result, die.id)["evidence"]


def test_a_wrong_wifi_password_is_heard_on_usb(host, trestle, on_usb):
    node = VirtualNode("attic", broker=Broker("127.0.0.1", host.broker.port, host.broker.password))
    node.wifi.password = "changed last week"
    result = trestle("doctor", "--json", "--serial", on_usb(node))
    assert ailments(result) == [("attic", "wifi-password")]
    assert "trestle flash --wifi" in finding(result, "attic")["action"]
    assert "correct horse" not in result.output


def test_a_wrong_broker_password_is_named_by_the_host_and_on_usb(host, tmp_path, trestle, on_usb):
    node = VirtualNode("attic", broker=Broker("127.0.0.1", host.broker.port, "an old one"))
    run_until(node, lambda: has_said(node, "broker_refused"))
    flags = ["--host", host.url, "--data", str(tmp_path / "real"), "--json"]
    at_host = CliRunner().invoke(main, ["doctor", *flags])
    at_host.objects = [json.loads(line) for line in at_host.stdout.splitlines()]
    assert ailments(at_host) == [("attic", "broker-refused"), ("nodes", "no-node")]

    node.cable.read()
    on_cable = trestle("doctor", "--json", "--serial", on_usb(node))
    assert ailments(on_cable) == [("attic", "broker-refused")]


def test_a_node_that_the_host_hears_is_not_taken_from_it(evening, trestle, on_usb):
    evening.add_node("attic", channels=0)
    twin = VirtualNode("attic")  # the same node's other link
    result = trestle("doctor", "--json", "--serial", on_usb(twin))
    assert [each["level"] for each in result.objects] == ["skip", "ok", "ok"]
    twin.run_until(twin.now_s + 2)
    assert has_said(twin, "heartbeat")
    assert not has_said(twin, "token")


def test_a_port_that_the_host_holds_is_left_to_it(evening, trestle, on_usb):
    evening.add_node("attic", channels=0)
    port = on_usb(VirtualNode("attic"))
    with closing(serial.Serial(port, exclusive=True)):
        result = trestle("doctor", "--json", "--serial", port)
    assert [each["subject"] for each in result.objects] == [port, "host", "attic"]


def test_a_silent_board_and_a_missing_port(trestle, on_usb, tmp_path):
    node = VirtualNode("blank")
    node.power_off()
    node.cable.read()
    port, missing = on_usb(node), str(tmp_path / "ttyACM9")
    assert ailments(trestle("doctor", "--json", "--serial", port)) == [(port, "no-node")]
    assert ailments(trestle("doctor", "--json", "--serial", missing)) == [(missing, "no-port")]
