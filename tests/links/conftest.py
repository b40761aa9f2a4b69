from contextlib import ExitStack, closing
from queue import Queue

import pytest
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from trestle.links.broker import EmbeddedBroker


@pytest.fixture
def broker():
    refused = []
    with closing(EmbeddedBroker("127.0.0.1", 0, "sesame", refused.append)) as broker:
        broker.refused = refused
        yield broker


@pytest.fixture
def connect():
    """Returns a client with `.answer`, the broker's verdict, and `.inbox`, what it hears."""
    with ExitStack() as clients:

        def connect(port, user, password, topic="#", client_id=""):
            client = Client(CallbackAPIVersion.VERSION2, client_id, reconnect_on_failure=False)
            client.inbox, answers = Queue(), Queue()
            client.on_connect = lambda *args: answers.put(args[3])
            client.on_subscribe = lambda *_: answers.put("subscribed")
            client.on_message = lambda *args: client.inbox.put(args[2])
            client.username_pw_set(user, password)
            client.connect("127.0.0.1", port)
            client.loop_start()
            clients.callback(client.loop_stop)
            clients.callback(client.disconnect)
            client.answer = answers.get(timeout=30)
            if not client.answer.is_failure:
                client.subscribe(topic)
                answers.get(timeout=30)
            return client

        yield connect
