"""Each way that a flash can end, from the heartbeats of the real firmware on a virtual board."""

import json
from ipaddress import IPv4Interface

import msgspec
import pytest

from tests.firmware.workbench import Workbench
from trestle.maker.flash import proof
from trestle.protocol.messages import Heartbeat
from trestle.sim.board import Broker

NEAR = ("127.0.0.1/24",)


@pytest.fixture
def bench():
    with Workbench() as bench:
        yield bench


def ending(bench, host, networks=("Games Room",), own=NEAR, stand_in=False):
    def heartbeats():
        while True:
            bench.wait(1)
            yield msgspec.convert(host.heartbeat, Heartbeat)

    heard = heartbeats()
    last = proof.last_word(next(heard), heard, proof.WAIT_S, stand_in)
    seen = None if networks is None else frozenset(networks)
    around = proof.Neighbourhood(seen, [IPv4Interface(each) for each in own], stand_in)
    verdict = proof.judge(last, json.loads(host.node.files["settings.json"]), around)
    return verdict.reached, " ".join((verdict.evidence, *verdict.advice))


def test_the_host_answers(bench):
    said = "The node reached the host over Wi-Fi, at -55 dBm."
    assert ending(bench, bench.add_node(wifi=True)) == (True, said)
    assert bench.now_s < 5


@pytest.mark.parametrize(
    ("stand_in", "words"), [(True, "reached this computer"), (False, "no host answers")]
)
def test_only_a_broker_answers(bench, stand_in, words):
    host = bench.add_node(wifi=True)
    host.receive = lambda _kind, payload: host.heartbeats.append(json.loads(payload)) or []
    reached, said = ending(bench, host, stand_in=stand_in)
    assert (reached, words in said, bench.now_s < 10) == (stand_in, True, True)


def test_the_broker_refuses_the_password(bench):
    reached, said = ending(bench, bench.add_node(wifi=True, password="another folder's"))
    assert (reached, "--data" in said, bench.now_s < 5) == (False, True, True)


@pytest.mark.parametrize("board", ["pico2w", "esp32s3"])
def test_the_router_refuses_the_password(bench, board):
    host = bench.add_node(wifi=True, board=board)
    host.node.wifi.password = "changed"
    reached, said = ending(bench, host)
    assert (reached, "refused the password" in said, bench.now_s < 15) == (False, True, True)


@pytest.mark.parametrize(
    ("networks", "words", "not_words"),
    [
        (["Next door"], ['It sees "Next door"', "5 GHz", "hidden", "--country"], "WPA3"),
        ([], ["no network at all"], "WPA3"),
        (["games room "], ['sees "games room ", not "Games Room"'], "5 GHz"),
        (["Games Room"], ["WPA3-only", "sign-in page"], "5 GHz"),
        (None, ["5 GHz", "WPA3-only"], "It sees"),
    ],
)
def test_the_network_is_not_joined(bench, networks, words, not_words):
    host = bench.add_node(wifi=True)
    host.node.wifi.in_range = False
    reached, said = ending(bench, host, networks)
    assert (reached, [each for each in words if each not in said]) == (False, [])
    assert not_words not in said


@pytest.mark.parametrize(
    ("fault", "words"), [("gives_addresses", "DHCP"), ("radio_works", "Replug")]
)
def test_the_router_gives_no_address_or_the_radio_fails(bench, fault, words):
    host = bench.add_node(wifi=True)
    setattr(host.node.wifi, fault, False)
    host.node.reboot()
    reached, said = ending(bench, host)
    assert (reached, words in said) == (False, True)


@pytest.mark.parametrize(
    ("own", "words"),
    [
        (["127.0.0.2/24"], ["firewall", "ufw allow", "isolation"]),
        (["127.0.0.2/32"], ["another network"]),
        (["127.0.0.2/32", "127.0.0.9/24"], ["127.0.0.9", "--address"]),
        (["127.0.0.9/24"], ["broker there is running", "--broker here"]),
    ],
)
def test_the_node_joins_but_nothing_answers(bench, own, words):
    host = bench.add_node(wifi=True, broker=Broker("127.0.0.2", bench.broker.port, "secret"))
    reached, said = ending(bench, host, own=own)
    assert (reached, [each for each in words if each not in said]) == (False, [])
    assert "on the Wi-Fi as 127.0.0.200" in said
