"""A game evening: the real firmware, protocol, tables and database, on a clock that tests turn."""

import logging
from logging.handlers import BufferingHandler
from random import Random

import pytest

from trestle.hosting.host import history_of
from trestle.hosting.node_orders import NodeOrders
from trestle.hosting.plugins import installed_games
from trestle.links.exchange import Exchange
from trestle.play.access import OWNER, Caller
from trestle.play.venue import Venue
from trestle.play.workers import think_here
from trestle.protocol.framing import Deframer, frame
from trestle.sdk import to_json
from trestle.sensing.rig_file import default_rig
from trestle.sim.board import VirtualNode, VirtualRadio
from trestle.sim.plate import VirtualPlate
from trestle.store.clock import Clock
from trestle.store.store import Store
from trestle.web.app import create_app
from trestle.web.server import WebServer

GAMES = installed_games()
EPOCH_S = 1_800_000_000.0
STEP_S = 0.1


class Cable:
    """A node's USB lead. `up` and `down` may be replaced to lose, repeat or hold back frames."""

    name = "serial"

    def __init__(self, node):
        self.node = node
        self.up = self.down = lambda frames: frames
        self._deframer = Deframer()
        self._replies = []

    def send(self, device, kind, payload):
        self._replies.append((device, kind, payload))

    def hush(self, device):
        pass

    def carry(self, exchange):
        for message in self.up(self._deframer.feed(self.node.cable.read())):
            if exchange:
                exchange.receive(self, *message)
        replies, self._replies = self._replies, []
        for message in self.down(replies):
            self.node.cable.write(frame(*message))


class Evening:
    def __init__(self, folder, seed=0, games=GAMES):
        self.games = games
        self.folder = folder
        self.seed = seed
        self.now_s = 0.0  # the nodes' and plates' time; the host's clock adds EPOCH_S
        self.date_ahead_s = 0.0
        self.run_aside = self.replay_aside = lambda job: job()
        self.think = think_here
        self.cables = {}
        self.url = None
        self.store = self.venue = self.exchange = self._web = None
        self._port = 0
        self._random = Random(seed)
        self.start_host()

    def date(self):
        """What the computer's own clock says."""
        return self.clock() + self.date_ahead_s

    def clock(self):
        return EPOCH_S + self.now_s

    @property
    def table(self):
        return self.venue.table("1")

    @property
    def game(self):
        return self.table.view.game

    @property
    def report(self):
        """The referee's, as the API gives it."""
        return to_json(self.game.report or {})

    @property
    def notices(self):
        return [notice.code for notice in self.table.view.notices]

    def start(self, game, names, table_id="1", computers=None, **options):
        """Start a game, and return each player's phone, already seated. `computers` is by seat."""
        table, computers = self.venue.table(table_id), computers or {}
        table.start(OWNER, game, names, options, computers=list(computers.items()))
        phones = [Caller(f"phone-{seat}-of-table-{table_id}") for seat in range(len(names))]
        for seat, phone in enumerate(phones):
            if seat not in computers:
                table.claim(phone, seat)
        return phones

    def add_node(self, name, table_id="1", **hardware):
        """Plug in a VirtualNode and adopt it, unless `table_id` is None."""
        node = VirtualNode(name, seed=self.seed + len(self.cables), start_s=self.now_s, **hardware)
        self.cables[name] = Cable(node)
        self.advance_until(lambda: any(each.id == name for each in self.venue.devices.nodes()))
        if table_id:
            self.venue.devices.adopt(name, table_id)
        return node

    def add_dice(self, table_id="1", radio=None, count=5):
        """Enrolled Pixels dice, by slot, on a node called dice-TABLE."""
        radio = radio or VirtualRadio(seed=self.seed + int(table_id))
        dice = [radio.add_pixels() for _ in range(count)]
        self.add_node(f"dice-{table_id}", table_id, radio=radio, channels=0)
        ids = {die.id for die in dice}
        self.advance_until(lambda: ids <= {die.id for die in self.venue.devices.dice()})
        for slot, die in enumerate(dice):
            self.venue.devices.enrol(die.id, table_id, slot)
        self.advance(1)
        return dice

    def add_plate(self, table_id="1", rig=None, **room):
        """A calibrated VirtualPlate, on the rig's nodes or on one called plate-TABLE."""
        rig = rig or default_rig()
        plate = VirtualPlate(rig, **{"seed": self.seed + int(table_id), **room})
        plate.samples(self.now_s)
        self.venue.devices.set_rig(table_id, rig)
        for name in sorted(rig.nodes, key=str):
            cells = plate.wired_to(name) if name else plate
            self.add_node(name or f"plate-{table_id}", table_id, cells=cells, channels=5)
        self.advance_until(
            lambda: (health := self.venue.devices.health(table_id)) and health.trusted
        )
        self.advance(2)
        return plate

    def advance(self, seconds):
        for _ in range(round(seconds / STEP_S)):
            self.now_s = round(self.now_s + STEP_S, 6)
            for cable in self.cables.values():
                cable.node.run_until(self.now_s)
                cable.carry(self.exchange)
            if self.venue:
                self.exchange.tick()
                self.venue.tick()

    def advance_until(self, condition, within_s=30):
        deadline_s = self.now_s + within_s
        while not condition():
            assert self.now_s < deadline_s, f"still waiting after {within_s} s of the evening"
            self.advance(STEP_S)

    def app(self, **options):
        return create_app(self.venue, self.history, **options)

    def serve(self):
        """Serve the pages on loopback, at the same address after each restart."""
        self._web = WebServer("127.0.0.1", self._port)
        self._web.start(self.app())
        self._port = self._web.port
        self.url = f"http://127.0.0.1:{self._port}"
        return self.url

    def start_host(self):
        self.store = Store(self.folder)
        self.venue = Venue(
            self.store,
            self.games,
            Clock(self.clock, self.date),
            self._random,
            self.run_aside,
            self.replay_aside,
            lambda job: self.think(job),
        )
        self.history = history_of(self.venue)
        self.exchange = Exchange(self.venue.devices)
        NodeOrders(self.venue, self.exchange)
        if self.url:
            self.serve()

    def stop_host(self):
        """As a crash would: whatever is not committed is gone."""
        if self._web:
            self._web.close()
        if self.store:
            self.store.close()
        self.store = self.venue = self.exchange = self._web = None

    def restart_host(self, down_s=0):
        self.stop_host()
        self.advance(down_s)
        self.start_host()

    def close(self):
        self.stop_host()
        for cable in self.cables.values():
            cable.node.close()


@pytest.fixture
def evening(tmp_path):
    """The host survives its referees' and handlers' bugs by logging them; a test must not."""
    errors = BufferingHandler(capacity=10**6)
    errors.setLevel(logging.ERROR)
    logging.getLogger("trestle").addHandler(errors)
    evening = Evening(tmp_path / "data")
    evening.errors = errors.buffer
    yield evening
    evening.close()
    logging.getLogger("trestle").removeHandler(errors)
    assert not errors.buffer, errors.format(errors.buffer[0])
