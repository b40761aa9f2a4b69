"""Clients of MQTT 5, as Home Assistant is, on the embedded broker."""

import socket
from contextlib import ExitStack, suppress
from queue import Queue

import pytest
from hypothesis import given
from hypothesis import strategies as st
from paho.mqtt.client import Client, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode
from paho.mqtt.subscribeoptions import SubscribeOptions

from trestle.links.broker import MAX_PACKET_BYTES
from trestle.links.mqtt5 import Mqtt5Translator


def properties(packet_type, **values):
    made = Properties(packet_type)
    for name, value in values.items():
        setattr(made, name, value)
    return made


@pytest.fixture
def connect5(broker):
    """Returns a client whose `.next()` is the broker's next answer or message."""
    with ExitStack() as clients:

        def connect(password="sesame"):
            client = Client(
                CallbackAPIVersion.VERSION2, protocol=MQTTv5, reconnect_on_failure=False
            )
            heard = Queue()
            client.next = lambda: heard.get(timeout=30)
            client.on_connect = lambda *args: heard.put(args[3:])
            client.on_subscribe = client.on_unsubscribe = lambda *args: heard.put(args[3])
            client.on_message = lambda *args: heard.put(args[2])
            client.username_pw_set("house", password)
            will = properties(PacketTypes.WILLMESSAGE, ContentType="text/plain")
            client.will_set("house/status", "offline", properties=will)
            wishes = properties(PacketTypes.CONNECT, SessionExpiryInterval=60)
            client.connect("127.0.0.1", broker.port, clean_start=False, properties=wishes)
            client.loop_start()
            clients.callback(client.loop_stop)
            clients.callback(client.disconnect)
            client.answer, client.terms = client.next()
            return client

        yield connect


@pytest.mark.parametrize("qos", [0, 1, 2])
def test_the_two_versions_talk_to_each_other(broker, connect, connect5, qos):
    old, new = connect(broker.port, "node-1", "sesame", "up/#"), connect5()
    assert (new.answer, new.terms.MaximumPacketSize) == ("Success", MAX_PACKET_BYTES)
    assert new.terms.AssignedClientIdentifier
    assert new.terms.SessionExpiryInterval == 0

    options = SubscribeOptions(qos, retainAsPublished=True)
    numbered = properties(PacketTypes.SUBSCRIBE, SubscriptionIdentifier=300)
    new.subscribe([("down/+", options), ("else", options)], properties=numbered)
    assert [code.value for code in new.next()] == [qos, qos]
    new.subscribe("plain")
    new.next()
    old.publish("down/é", b"x" * 200)
    heard = new.next()
    assert (heard.topic, heard.payload, heard.qos) == ("down/é", b"x" * 200, qos)
    assert heard.properties.SubscriptionIdentifier == [300]

    extras = properties(PacketTypes.PUBLISH, UserProperty=("long", "y" * 200))
    sent = new.publish("up/1", "hello", qos, properties=extras)
    sent.wait_for_publish(30)
    assert sent.is_published()
    assert old.inbox.get(timeout=30).payload == b"hello"

    new.unsubscribe(["down/+", "never/asked"])
    assert new.next() == ["Success", "Success"]
    old.publish("down/1")
    old.publish("plain")
    heard = new.next()
    assert (heard.topic, heard.payload, heard.properties.isEmpty()) == ("plain", b"", True)


def test_a_wrong_password_is_refused_in_words_that_it_knows(broker, connect5):
    assert connect5("barley").answer == "Not authorized"
    assert broker.refused == ["house"]


def test_a_will_is_sent_only_if_it_is_asked_for(broker, connect, connect5):
    watcher = connect(broker.port, "lamp", "sesame")
    quiet, loud = connect5(), connect5()
    quiet.disconnect(ReasonCode(PacketTypes.DISCONNECT, "Normal disconnection"))
    quiet.loop_stop()
    loud.publish("house/status", "online")
    loud.disconnect(ReasonCode(PacketTypes.DISCONNECT, "Disconnect with will message"))
    assert [watcher.inbox.get(timeout=30).payload for _ in range(2)] == [b"online", b"offline"]


def test_a_garbled_packet_drops_only_its_sender(broker, connect5):
    login = b"\0\4MQTT\5\xc2\0\0" + b"\0" + b"\0\0" + b"\0\1u" + b"\0\6sesame"
    with socket.create_connection(("127.0.0.1", broker.port), timeout=30) as garbler:
        garbler.sendall(bytes([0x10, len(login)]) + login)
        assert garbler.recv(200)[3] == 0
        garbler.sendall(b"\x30\x04\0\1t\x7f")  # its properties run past its end
        with suppress(ConnectionError):
            assert garbler.recv(200) == b""
    assert connect5().answer == "Success"


@given(st.integers(0, 255), st.binary(max_size=40))
def test_any_packet_is_translated_whole_or_hung_up_on(first_byte, body):
    with suppress(ConnectionResetError):
        packet = Mqtt5Translator(100).from_client(bytes([first_byte, len(body)]) + body)
        assert (packet[0], packet[1]) == (first_byte, len(packet) - 2)
