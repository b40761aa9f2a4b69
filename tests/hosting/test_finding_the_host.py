"""A node whose host has a new address. Its broadcasts reach only the loopback addresses named."""

import hmac
import json
import socket
from contextlib import closing
from ipaddress import IPv4Address, IPv4Interface

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.firmware.workbench import Workbench
from tests.support.processes import HostProcess, wait_for
from trestle.hosting import responder
from trestle.protocol import discovery
from trestle.sim.board import Broker
from trestle.sim.board.loader import Loader

OLD, NEW = "127.0.0.2", "127.0.0.1"


@pytest.fixture
def bench():
    with Workbench() as bench:
        yield bench


def lost_node(bench, port=None, password=None, **options):
    login = Broker(OLD, port or bench.broker.port, password or bench.broker.PASSWORD)
    host = bench.add_node(wifi=True, broker=login, **options)
    host.node.wifi.neighbours = (NEW,)
    return host


class Neighbour:
    """Hears the node's questions, and answers each as the test likes."""

    def __init__(self, bench):
        self.bench = bench
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.bind((NEW, bench.broker.port))
        self.socket.setblocking(False)
        self.close = self.socket.close

    def true_answer(self, question, host=NEW, password=None):
        broker = self.bench.broker
        return discovery.answer(question, host, broker.port, password or broker.PASSWORD)

    def answer_for(self, seconds, answer):
        questions = []
        for _ in range(seconds * 2):
            self.bench.wait(0.5)
            try:
                question, asker = self.socket.recvfrom(1000)
            except BlockingIOError:
                continue
            questions.append(question)
            self.socket.sendto(answer(question), asker)
        return questions


@pytest.fixture
def neighbour(bench):
    with closing(Neighbour(bench)) as neighbour:
        yield neighbour


@pytest.mark.parametrize("board", ["picow", "esp32s3"])
def test_a_node_follows_its_host_delivers_what_it_held_and_stops_asking(bench, neighbour, board):
    die, host = bench.radio.add_pixels(), lost_node(bench, board=board)
    bench.wait(1)
    die.roll(4)
    neighbour.answer_for(5, neighbour.true_answer)
    assert (host.story(die)[-1], host.problems) == (("rolled", 4), {})
    assert host.heartbeat["counters"]["host_moves"] == 1
    assert neighbour.answer_for(5, neighbour.true_answer) == []


def asked_as(question, **changes):
    return json.dumps(json.loads(question) | changes).encode()


@pytest.mark.parametrize(
    "forge",
    [
        lambda true, question: true(question, password="a guess"),
        lambda true, question: true(question, host="127.0.0.3").replace(b"127.0.0.3", NEW.encode()),
        lambda true, question: true(asked_as(question, nonce="0" * 32)),
        lambda true, question: true(asked_as(question, device="another")),
        lambda true, question: b'{"v":1,"host":"127.0.0.1"}',
        lambda true, question: b'{"v":1,"host":["\\ud800"],"proof":null}',
        lambda true, question: b'{"v":1,"host":"\\ud800","proof":""}',
        lambda true, question: b"\xff[" * 200,
    ],
    ids=["password", "address", "replay", "device", "unsigned", "shape", "text", "noise"],
)
def test_a_false_host_never_gets_a_connection(bench, neighbour, forge):
    host = lost_node(bench)
    questions = neighbour.answer_for(4, lambda question: forge(neighbour.true_answer, question))
    bench.wait(1)
    assert (bench.broker.sessions, host.heartbeat["counters"]["false_hosts"] > 0) == ([], True)
    assert not any(bench.broker.PASSWORD.encode() in question for question in questions)
    neighbour.answer_for(3, neighbour.true_answer)
    assert len(bench.broker.sessions) == 1


def test_each_search_has_a_new_nonce(bench, neighbour):
    lost_node(bench)
    first = neighbour.answer_for(3, neighbour.true_answer)
    bench.broker.stop()
    second = neighbour.answer_for(3, lambda _: b"")
    assert json.loads(first[0])["nonce"] != json.loads(second[-1])["nonce"]


@pytest.mark.slow
def test_trestle_serve_answers_a_lost_node(bench, tmp_path):
    with HostProcess(tmp_path / "data") as served:
        host = lost_node(bench, served.mqtt_port, served.broker_password)
        wait_for(lambda: bench.wait(0.2) or "token" in host.heartbeat)
    assert host.heartbeat["counters"]["host_moves"] == 1


@pytest.mark.parametrize(
    ("asker", "bind", "told"),
    [
        ("192.168.1.77", "0.0.0.0", "192.168.1.20"),
        ("10.42.0.9", "0.0.0.0", "10.42.0.1"),
        ("10.9.9.9", "0.0.0.0", "10.8.0.2"),
        ("203.0.113.9", "0.0.0.0", None),
        ("192.168.1.77", "192.168.1.20", "192.168.1.20"),
        ("10.42.0.9", "192.168.1.20", None),
    ],
)
def test_the_host_names_its_address_on_the_askers_network(monkeypatch, asker, bind, told):
    own = [IPv4Interface(each) for each in ("10.8.0.2/8", "192.168.1.20/24", "10.42.0.1/24")]
    monkeypatch.setattr(responder, "own_interfaces", lambda: own)
    assert responder.address_for(IPv4Address(asker), IPv4Address(bind)) == told


@given(st.binary(max_size=300) | st.just(b"[" * 300) | st.just(b'{"v":2,"device":"a","nonce":""}'))
def test_the_host_answers_nothing_but_a_question(datagram):
    assert discovery.answer(datagram, NEW, 1883, "secret") is None


@given(st.binary(max_size=130), st.binary(max_size=130))
def test_the_firmwares_signature_is_hmac_sha256(password, text):
    search = Loader({"os": None, "socket": None}, {}).load("trestle_node.search")
    assert search.sign(password, text) == hmac.new(password, text, "sha256").hexdigest()
