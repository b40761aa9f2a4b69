"""Virtual nodes on a bench, each with a listener that follows docs/protocol.md to the letter."""

import base64
import json
import zlib

import numpy as np

from tests.firmware.broker import SteppedBroker
from trestle.sim.board import Broker, VirtualNode, VirtualRadio
from trestle.sim.board.loader import Loader

STEP_S = 0.05


def firmware_module(name):
    """One of the modules that need no hardware."""
    return Loader({}, {}).load(f"trestle_node.{name}")


def frame(address, payload):
    body = address.encode() + b" " + payload
    return b"@%s %08x\n" % (body, zlib.crc32(body))


class Ramps:
    """Free-running converters. Each counts its conversions, unless given a `shape`."""

    def __init__(self, rates_hz=(70, 80, 84, 93, 100), shape=lambda channel, n: n):
        self.rates_hz = rates_hz
        self.shape = shape
        self._done = [0] * len(rates_hz)

    def samples(self, until_s):
        rows = []
        for channel, rate_hz in enumerate(self.rates_hz):
            due = int(until_s * rate_hz)
            new = range(self._done[channel] + 1, due + 1)
            rows += [(n / rate_hz, channel, self.shape(channel, n)) for n in new]
            self._done[channel] = due
        table = np.array(sorted(rows)).reshape(-1, 3)
        return table[:, 0], table[:, 1].astype(int), table[:, 2].astype(int)


class Listener:
    def __init__(self, node):
        self.node = node
        self.heartbeats = []
        self.events = []
        self.samples = []  # (t_ms, channel, counts)
        self.noise = []
        self.connect = []
        self.repeats = 0
        self.acknowledges = True
        self.answers_on_usb = True
        self.loses = lambda: False
        self.orders = {}  # more keys for each sync
        self._partial = b""
        self._taken = {}  # by boot

    @property
    def heartbeat(self):
        return self.heartbeats[-1]

    @property
    def problems(self):
        return {problem["code"]: problem for problem in self.heartbeat["problems"]}

    def story(self, die):
        return [(event["state"], event["face"]) for event in self.events if event["die"] == die.id]

    def status(self, die):
        return next(entry for entry in self.heartbeat["dice"] if entry["die"] == die.id)

    def counts(self, channel):
        return [counts for _, number, counts in self.samples if number == channel]

    def serve_usb(self):
        lines, newline, self._partial = (self._partial + self.node.cable.read()).rpartition(b"\n")
        for line in (lines + newline).splitlines(keepends=True):
            address, _, rest = line[1:].decode().partition(" ")
            payload = rest.rpartition(" ")[0].encode()
            if line != frame(address, payload):
                self.noise.append(line)
                continue
            device, kind = address.split("/")
            for answer_kind, answer in self.receive(kind, payload):
                if self.answers_on_usb:
                    self.node.cable.write(frame(f"{device}/{answer_kind}", answer))

    def receive(self, kind, payload):
        if self.loses():
            return []
        message = json.loads(payload)
        assert message["v"] == 1
        answer = self._answer(kind, message)
        if answer is None or self.loses():
            return []
        return [(answer[0], json.dumps({"v": 1, **answer[1]}).encode())]

    def _answer(self, kind, message):
        if kind == "heartbeat":
            self.heartbeats.append(message)
            self._taken.setdefault(message["boot"], {"events": 0, "samples": 0})
            return "sync", {"token": len(self.heartbeats), "connect": self.connect, **self.orders}
        taken, series = self._taken[message["boot"]], "events" if kind == "event" else kind
        if message["seq"] == max(taken[series] + 1, message["oldest"]):
            taken[series] = message["seq"]
            (self.events.append if kind == "event" else self.keep_batch)(message)
        else:
            self.repeats += 1
        return ("ack", {"boot": message["boot"], **taken}) if self.acknowledges else None

    def keep_batch(self, message):
        data = base64.b64decode(message["data"], validate=True)
        for at in range(0, len(data), 6):
            t_ms = message["t_ms"] + int.from_bytes(data[at + 1 : at + 3], "little") / 10
            counts = int.from_bytes(data[at + 3 : at + 6], "little", signed=True)
            self.samples.append((t_ms, data[at], counts))


class Workbench:
    def __init__(self):
        self.now_s = 0.0
        self.radio = VirtualRadio()
        self.listeners = {}
        self.broker = SteppedBroker(self._on_publish)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.broker.stop()
        for listener in self.listeners.values():
            listener.node.close()
            assert not listener.node.errors

    def add_node(self, *, wifi=False, password=SteppedBroker.PASSWORD, broker=None, **options):
        """A node on USB or, with `wifi`, one whose USB port is only watched."""
        device = f"node-{len(self.listeners) + 1}"
        if wifi:
            options["broker"] = broker or Broker("127.0.0.1", self.broker.port, password)
        node = VirtualNode(device, radio=self.radio, start_s=self.now_s, **options)
        listener = self.listeners[device] = Listener(node)
        listener.answers_on_usb = not wifi
        return listener

    def wait(self, seconds):
        for _ in range(round(seconds / STEP_S)):
            self.now_s += STEP_S
            for listener in self.listeners.values():
                listener.node.run_until(self.now_s)
                listener.serve_usb()
            self.broker.serve()

    def _on_publish(self, topic, payload):
        prefix, _, kind = topic.rpartition("/")
        listener = self.listeners[prefix.removeprefix("trestle/v1/")]
        return [(f"{prefix}/{kind}", answer) for kind, answer in listener.receive(kind, payload)]
