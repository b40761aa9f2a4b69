"""A game told in weights: each verb is the observation that a quiet plate would report."""

from dataclasses import replace

from tests.games.highway.table import HighwayTable
from trestle.sdk import Observation
from trestle.sensing.observation import Trace
from trestle.sensing.rig_file import default_rig

BLUE, PINK, GREEN = range(3)
# Blue's entrance is road 0 and Pink's is road 1. Each is a foot and a column.
ENTRANCES = [((-225, 0), (-75, 0)), ((0, -250), (0, -100)), ((120, 260), (120, 110))]
BLUE_1, PINK_1, GREEN_1 = (column for _, column in ENTRANCES)
# Blue builds east to a column of 2, and Pink north, over that road, for a car.
BLUE_2, PINK_2 = (75, 0), (-39, 45)
BLUE_3 = (181, -106)
TRACE = (0.0, -1.8, 6.0, 0.0)


class Scene(HighwayTable):
    def __init__(
        self, players=2, rig=None, pieces=None, entrances=True, asks_who_began=False, **options
    ):
        """`pieces` are those really used, if the rig does not know them."""
        rig = rig or default_rig()
        super().__init__(players, rig, **options)
        pieces = pieces or rig.pieces
        self.disc_g, self.stick_g = pieces.disc.mass_g, pieces.stick.mass_g
        self.car_g = pieces.car.mass_g
        if not asks_who_began:
            self.command({"type": "dismiss", "what": "owners"})
        for foot, column in ENTRANCES[: players * entrances]:
            self.road(foot, column, 1, cars=1)

    def weigh(self, *loads, after=None, pause_s=2.0, lasted_s=0.0, rested_s=None, tremor=None):
        """One step, made of (grams, place) pairs."""
        self.wait(pause_s + lasted_s)
        g = sum(g for g, _ in loads)
        moment = tuple(sum(g * at[axis] for g, at in loads) for axis in (0, 1))
        kind = "moved" if abs(g) < 0.1 else "added" if g > 0 else "removed"
        until_s = self.now_s - 1
        seen = Observation(kind, until_s - lasted_s, self.now_s, "plate", change_g=g, sd_g=0.04)
        seen = replace(seen, until_s=until_s, rested_s=rested_s, tremor=tremor)
        self.observe(replace(seen, moment_g_mm=moment, sd_g_mm=6.0, after=after))

    def wait(self, seconds):
        self.tick(self.now_s + seconds)

    def discs(self, at, count=1):
        self.weigh((count * self.disc_g, at))

    def stick(self, start, end, count=1):
        self.weigh((count * self.stick_g, middle(start, end)))

    def car(self, start, end, count=1):
        self.weigh((count * self.car_g, middle(start, end)))

    def slide(self, g, start, end):
        self.weigh((-g, start), (g, end))

    def road(self, start, end, height, cars=0):
        if height:
            self.discs(end, height)
        self.stick(start, end)
        for _ in range(cars):
            self.car(start, end)

    def loads(self, start, end, height, cars=0):
        """A whole road, for a step that takes in more than one action."""
        carried_g = self.stick_g + cars * self.car_g
        return (height * self.disc_g, end), (carried_g, middle(start, end))

    def alarm(self, at, missing_g, kind="fall", pause_s=5.0, surface="plate"):
        self.wait(pause_s)
        at_s = self.now_s - 0.2
        trace = Trace(at_s - 0.025, 0.0125, TRACE)
        self.observe(Observation(kind, at_s, self.now_s, surface, missing_g, at, trace=trace))

    def enter(self, start, end, height, **fields):
        self.play({"type": "road", "start": start, "to_mm": end, "height": height, **fields})

    def press(self, buttons, label):
        self.command(next(button["command"] for button in buttons if button["label"] == label))

    @property
    def roads(self):
        """Those after the entrances, as (player, start, height, cars)."""
        built = self.city.roads[self.city.players :]
        return [(road.player, road.start, road.to_height, len(road.cars)) for road in built]

    @property
    def notes(self):
        return [note["code"] for note in self.report["notes"]]


def middle(start, end):
    return (start[0] + end[0]) / 2, (start[1] + end[1]) / 2


def crossed():
    """Blue's road east stands, with Pink's over it and its car. It is Blue's turn."""
    scene = Scene()
    scene.road(BLUE_1, BLUE_2, 2)
    scene.road(PINK_1, PINK_2, 2, cars=1)
    return scene
