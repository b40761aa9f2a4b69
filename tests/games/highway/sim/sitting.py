"""Virtual hands at a virtual plate, with the real detector and referee but no nodes or log."""

from random import Random

from tests.games.highway.table import HighwayTable
from trestle.games.highway.rules import default_options
from trestle.games.highway.sim import Hands, habits_named, plan_game
from trestle.sensing.detector import Detector
from trestle.sim.plate import VirtualPlate

STEP_S = 0.5


class Sitting:
    def __init__(self, rig, seed, players, collapses=(), connected=True, habits=(), **options):
        chosen = habits_named(habits).for_one_game(Random(seed))
        first = seed % players if chosen.any_seat else 0
        self.plan = plan_game(seed, players, default_options() | options, rig, chosen, first)
        self.plate = VirtualPlate(rig, seed)
        self.hands = Hands(self.plan, self.plate, seed, collapses, chosen)
        self.table = HighwayTable(players, rig if connected else None, **options)
        self.detector = Detector(rig) if connected else None
        self.now_s = 0.0
        self.taps = []
        self.reports = [self.table.report]

    def play(self, until=lambda: False):
        while not (self.hands.done or until()):
            assert self.now_s < 3000, "the game is stuck"
            self.step()
        return self.table.city

    def step(self):
        table = self.table
        self.now_s += STEP_S
        if self.detector:
            for seen in self.detector.feed(*self.plate.samples(self.now_s)):
                table.observe(seen)
        table.tick(self.now_s)
        if table.report != self.reports[-1]:
            self.reports.append(table.report)
        for tap in self.hands.act(self.now_s, table.city, table.typed_report):
            self.taps.append(tap)
            (table.play if tap.kind == "play" else table.command)(tap.body)

    def tapped(self, kind):
        return [tap.body["type"] for tap in self.taps if tap.kind == kind]
