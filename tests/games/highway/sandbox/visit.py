"""A visitor at the sandbox's plate, with the real detector and referee but no nodes or log."""

from contextlib import suppress

from trestle.games.highway.game import GAME
from trestle.games.highway.sandbox import DEMO
from trestle.sdk import IllegalMove, MemoryTable, Sensors
from trestle.sensing.detector import Detector
from trestle.sensing.rig_file import default_rig
from trestle.sim.plate import VirtualPlate

STEP_S = 0.2


class Visit:
    def __init__(self, seed, **options):
        rig = default_rig()
        self.plate, self.detector = VirtualPlate(rig, seed), Detector(rig)
        self.table = MemoryTable(GAME, DEMO.players, options, Sensors(rig=rig, weighing=True))
        self.sandbox = DEMO.gather(self.plate, self.table.view, seed)
        self.sandbox.visited = True
        self.now_s = 0.0
        self.taps, self.observed = [], []
        self.wait_until(lambda: self.sandbox.ready)

    @property
    def players(self):
        return self.sandbox.players

    @property
    def hint(self):
        return self.sandbox.regions(self.table.view)["hint"].striptags()

    def do(self, kind, **fields):
        """Returns the kinds of all that the detector made of it."""
        earlier = len(self.observed)
        self.sandbox.touch({"type": kind, **fields})
        self.wait_until(lambda: not self.players.touches and self.players.doing == "nothing")
        return [seen.kind for seen in self.observed[earlier:]]

    def build(self, spot):
        turn, is_exit = self.players.turn, self.players.spots[spot].road.is_exit
        self.do("column", turn=turn, spot=spot)
        if not is_exit:
            self.do("lay", turn=turn)

    def leave(self):
        self.sandbox.visited = False
        self.wait_until(lambda: self.sandbox.given_up, 1500)

    def wait_until(self, condition, within_s=300):
        until_s = self.now_s + within_s
        while not condition():
            assert self.now_s < until_s, "the sandbox is stuck"
            self.step()

    def step(self):
        table = self.table
        self.now_s += STEP_S
        for seen in self.detector.feed(*self.plate.samples(self.now_s)):
            self.observed.append(seen)
            table.observe(seen)
        table.tick(self.now_s)
        for tap in self.sandbox.act(self.now_s, table.view, False):
            self.taps.append(tap.body["type"])
            with suppress(IllegalMove):
                (table.play if tap.kind == "play" else table.command)(tap.body)
