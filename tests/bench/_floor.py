"""The floor under the latency: the same broker, commit and stream, with no rules or rendering.

Run as a program, it stands in for `trestle serve`. Each die at rest, and every third batch of
samples, is committed and then sent to the page as its bare sequence number.
"""

import time
from pathlib import Path
from queue import SimpleQueue
from threading import Event

import click
from flask import Flask, Response

from trestle.links.broker import EmbeddedBroker
from trestle.links.mqtt import HOST_USER, BrokerAddress, MqttLink
from trestle.protocol import wire
from trestle.protocol.messages import Ack, DieEvent, Heartbeat, Sync
from trestle.store.games import Entry, StoredGame
from trestle.store.secrets import secret
from trestle.store.store import Store
from trestle.web.limits import Limits
from trestle.web.server import WebServer
from trestle.web.site import EXTENSION, Site
from trestle.web.streams import Streams

PAGE = """<!doctype html><link rel="icon" href="data:,"><p></p><script>
const stream = new EventSource("/stream");
stream.onopen = () => { document.body.dataset.live = ""; };
stream.onmessage = ({ data }) => { document.querySelector("p").textContent = data; };
</script>"""


class BareExchange:
    clock = staticmethod(time.monotonic)

    def __init__(self, store, shown):
        self._store, self._shown, self._entries = store, shown, 0
        self._taken = {"event": 0, "samples": 0}
        with store.transaction():
            store.games.add(StoredGame("floor", "none", {}, "", 0, ()))

    def receive(self, link, device, kind, payload):
        said = wire.decode(kind, payload)
        if isinstance(said, Heartbeat):
            link.send(device, *wire.encode(Sync(0, ())))
            return
        fresh, self._taken[kind] = said.seq > self._taken[kind], said.seq
        is_event = isinstance(said, DieEvent)
        if fresh and (said.state == "rolled" if is_event else said.seq % 3 == 0):
            with self._store.transaction():
                self._entries += 1
                entry = Entry(time.time(), kind, {"message": payload.decode()})
                self._store.games.append("floor", self._entries, entry)
            self._shown.put(f"data: {kind} {said.seq}\n\n")
        if is_event or said.seq % 3 == 0:
            link.send(device, *wire.encode(Ack(said.boot, *self._taken.values())))


@click.command()
@click.option("--bind")
@click.option("--data", type=Path)
@click.option("--port", type=int)
@click.option("--mqtt-port", type=int)
def floor(bind, data, port, mqtt_port):
    shown, password = SimpleQueue(), secret(data, "broker-password")
    broker = EmbeddedBroker(bind, mqtt_port, password, lambda _: None)
    address = BrokerAddress(bind, broker.port, HOST_USER, password)
    MqttLink(address, BareExchange(Store(data), shown))
    shown.put(": open\n\n")
    app = Flask(__name__)
    app.extensions[EXTENSION] = Site(None, None, None, Streams(Limits()), None)
    app.add_url_rule("/", "page", lambda: PAGE)
    app.add_url_rule(
        "/stream", "stream", lambda: Response(iter(shown.get, None), mimetype="text/event-stream")
    )
    web = WebServer(bind, port)
    web.start(app)
    click.echo(f"The floor is at http://{bind}:{web.port}\nIt has no owner.\nBroker: {address}")
    Event().wait()


if __name__ == "__main__":
    floor()
